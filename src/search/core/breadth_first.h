/* Breadth-first exploration from a root, which keeps each state with the edge that first reached it.
 * States are numbered in the order of their shortest lines, whatever the engine and the number of threads. */
#ifndef FY_SEARCH_CORE_BREADTH_FIRST_H
#define FY_SEARCH_CORE_BREADTH_FIRST_H

#include "game/machine.h"
#include "search/core/merge.h"
#include "search/core/trail.h"

/* States that have just been found. They are numbered from `first`, and all lie `depth` moves from the root. */
typedef struct {
    uint32_t first, depth;
    size_t count;
    const uint64_t *states;
    const fy_survey *survey;
} fy_discovery;

/* Edges that have just been played, in order of parent. All of a parent's edges come in one call. */
typedef struct {
    size_t count;
    const uint32_t *parents, *children;
    const fy_move *moves; /* By edge, then role. */
} fy_links;

typedef struct {
    unsigned threads; /* 0 counts as 1. */
    const fy_budget *budget;
    fy_fact_filter filter;
    /* Either may be NULL. They run on the calling thread and see everything once, in order, and a state before any
     * edge that leads to it. A failure ends the exploration with that status. */
    fy_status (*discovered)(void *context, const fy_discovery *discovery, fy_error *error);
    fy_status (*linked)(void *context, const fy_links *links, fy_error *error);
    void *context;
    const uint64_t *root; /* NULL for the engine's start. */
} fy_exploration_options;

typedef struct {
    const fy_engine *engine;
    fy_exploration_options options;
    size_t count;       /* Of states found. State 0 is the root. */
    size_t expanded;    /* The states numbered below this have had all their edges played. */
    uint32_t depth;     /* Every state within this many moves of the root has been found. */
    size_t extra_bytes; /* The owner's own memory, which counts against the budget too. */
    bool full;          /* It ended for want of room: in the memory budget, or in its numbering. */

    fy_merged_states states;
    fy_trail trail;
    fy_u32_vector layer_ends; /* By depth, up to `depth`: the number of states within it. */
    struct fy_explorer *explorers;
    size_t stride; /* The states that one thread expands in a step. */
} fy_exploration;

/* Finds the root. Free *exploration whatever the result. */
fy_status fy_exploration_start(fy_exploration *exploration, const fy_engine *engine,
                               const fy_exploration_options *options, fy_error *error);
void fy_exploration_free(fy_exploration *exploration);

/* Expands the next few states, all of one depth, in some milliseconds. FY_STOPPED when the budget's time or memory has
 * run out. After any failure what has been found can still be read, but not extended. */
fy_status fy_exploration_step(fy_exploration *exploration, fy_error *error);
/* Steps until `depth` has grown by one, or the exploration is complete. */
fy_status fy_exploration_deepen(fy_exploration *exploration, fy_error *error);

static inline bool fy_exploration_complete(const fy_exploration *exploration) {
    return exploration->expanded == exploration->count;
}

/* Valid until the next step. */
const uint64_t *fy_exploration_state(const fy_exploration *exploration, uint32_t state);
uint32_t fy_exploration_depth_of(const fy_exploration *exploration, uint32_t state);
size_t fy_exploration_bytes(const fy_exploration *exploration);

/* Replaces *line by a shortest line to a state: terms by ply, then role. Works in a hook, and with the budget spent. */
fy_status fy_exploration_line(const fy_exploration *exploration, uint32_t state, fy_term_vector *line, fy_error *error);

#endif
