/* The open states of a breadth-first search, in the order of their shortest lines. Only the layer that is being
 * expanded and the next are kept; of the earlier ones there is just each state's arrival. A layer is dealt out to the
 * processes in blocks, so that a round of one block each takes its states in order. */
#ifndef FY_SEARCH_BREADTH_LAYERS_H
#define FY_SEARCH_BREADTH_LAYERS_H

#include "search/breadth/exchange.h"

typedef struct {
    const fy_cluster *cluster;
    size_t words, block;                /* To a state, and states to a block. */
    uint64_t size, expanded, next_size; /* In all the processes. */

    /* This process's share. */
    fy_u64_vector states, next_states;
    fy_u64_vector arrivals, starts; /* Of every layer in turn; and by layer, the next included, where they begin. */
    fy_exchange dealt;
} fy_layers;

/* The roots are then the next layer. False when memory runs out. Free *layers whatever the result. */
bool fy_layers_start(fy_layers *layers, size_t words, size_t block, const fy_cluster *cluster);
void fy_layers_free(fy_layers *layers);
size_t fy_layers_bytes(const fy_layers *layers);

/* A run of the layer that is being expanded. */
typedef struct {
    const uint64_t *states;
    size_t first, count;
} fy_block;

/* The states that the processes take in a round between them. */
static inline uint64_t fy_layers_round(const fy_layers *layers) {
    return (uint64_t)layers->block * fy_cluster_size(layers->cluster);
}

/* This process's block, which may be empty, in the round that begins after `done` states. */
fy_block fy_layers_block(const fy_layers *layers, uint64_t done);

/* Adds states to the next layer, where the first has that place. False when memory runs out. */
bool fy_layers_add(fy_layers *layers, uint64_t place, const uint64_t *states, const uint64_t *arrivals, size_t count);
/* For all the processes, which agree on `status`. Ends a round in which they added so many states between them, and
 * moves on to the next layer if that was the last round of this one. */
fy_status fy_layers_end_round(fy_layers *layers, fy_status status, uint64_t added, fy_error *error);

/* The depth of the next layer. */
static inline uint32_t fy_layers_next_depth(const fy_layers *layers) {
    return (uint32_t)layers->starts.count - 1;
}

/* For all the processes. Replaces *moves by those that lead to an arrival at that depth, and sets *root to the number
 * of the root that they begin at. */
fy_status fy_layers_trace(const fy_layers *layers, uint32_t depth, uint64_t arrival, fy_u32_vector *moves, size_t *root,
                          fy_error *error);

#endif
