/* One thread's part in a round of breadth-first search: the children of a run of states. */
#ifndef FY_SEARCH_BREADTH_CHILDREN_H
#define FY_SEARCH_BREADTH_CHILDREN_H

#include "kernel/kernel.h"
#include "search/breadth/space.h"
#include "search/core/expand.h"

/* An *arrival* is the edge that reached a state: its parent's place in the layer before, and the move. */
static inline uint64_t fy_arrival_by(size_t parent, fy_move move) {
    return (uint64_t)parent << 32 | move;
}

/* What a stretch of the search has met. It is all words, so that it can be sent to other processes. */
typedef struct {
    uint64_t edges, states; /* The states are the new ones. */
    uint64_t open, lost;    /* Of those: the ones to expand, and the ones set aside. */
    uint64_t ambiguous;     /* Not 0 if an ending had several goals. */
    uint64_t best;          /* The number of states up to the first ending with the highest goal, or 0. */
    int64_t goal;           /* That ending's. */
    uint64_t arrival;
    uint64_t met, meeting; /* Likewise for the first open state that the other side has too; and its arrival. */
} fy_tally;

/* Adds the stretch that follows. */
void fy_tally_add(fy_tally *tally, const fy_tally *next);

/* Set the first three in an otherwise zeroed one. It must stay where it is. */
typedef struct {
    const fy_space *space;
    const fy_budget *budget; /* Its memory is what these buffers and the engine may take. */
    bool tolerant;           /* Of endings with several goals. */

    /* In order of parent, and then of move. */
    size_t count;
    fy_u64_vector states, arrivals;
    fy_tally tally;
    bool misfit; /* FY_HORIZON was only a state that breaks a group of the encoding. It is the first in `whole`. */

    fy_expander expander;
    fy_code code; /* The engine's, with more slots. */
    fy_lanes lanes;
    fy_reducer *reducer;
    fy_lost_judge judge;
    fy_u32_vector places;
    fy_u64_vector keys, whole, rows;
    FY_VECTOR(bool) open;
    char apart[64]; /* So that two threads do not write to one cache line. */
} fy_children;

void fy_children_free(fy_children *children);
/* The memory that a child takes until its round is over. */
size_t fy_child_bytes(const fy_space *space);

/* These replace the children. The parents' places in their layer begin at `first`. */
fy_status fy_children_of(fy_children *children, const uint64_t *parents, size_t count, size_t first, fy_error *error);
/* With states that have no parent, packed as the engine does. */
fy_status fy_children_begin(fy_children *children, const uint64_t *roots, size_t count, fy_error *error);
/* With encoded states, only so as to get their keys. */
fy_status fy_children_copy(fy_children *children, const uint64_t *states, size_t count, fy_error *error);

static inline const uint64_t *fy_children_keys(const fy_children *children) {
    return fy_space_merges(children->space) ? children->keys.items : children->states.items;
}

/* Tallies the children that are new by their verdicts (see visited.h), or all if that is NULL. Keeps those of them that
 * have a move and are not `lost`, which may be NULL. The keys are left behind. */
fy_status fy_children_sift(fy_children *children, const uint8_t *verdicts, const fy_lost *lost, fy_error *error);

#endif
