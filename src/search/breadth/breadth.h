/* Breadth-first search of a puzzle, on any number of threads and processes. Of the states with one key it expands the
 * first that it meets, as it is. So a line is one of the game as written, and the first in the standard order among the
 * shortest to its goal, whatever the space and however the work is divided.
 *
 * If the space has near wins, it searches from those too, and always deepens the side whose layer is smaller. Its line
 * is then a shortest win, but not always the first, and it may miss the other endings. */
#ifndef FY_SEARCH_BREADTH_BREADTH_H
#define FY_SEARCH_BREADTH_BREADTH_H

#include "search/breadth/children.h"
#include "search/breadth/layers.h"
#include "search/breadth/visited.h"

typedef struct {
    unsigned threads;          /* 0 counts as 1. */
    const fy_budget *budget;   /* Its memory is for this process's tables and the engine. */
    bool tolerant;             /* Of endings with several goals. */
    const fy_cluster *cluster; /* If not NULL, every process makes the same calls on the same space. */
} fy_breadth_options;

/* It must stay where it is. */
typedef struct {
    const fy_space *space;
    fy_breadth_options options;
    const fy_lost *lost; /* The states not to expand, or NULL. The owner may change it between steps. */

    fy_tally tally;     /* Of all that it has met. */
    uint32_t depth;     /* It has met every state within this many moves, unless it only aims at a win. */
    uint32_t reach;     /* No win that it has missed is within this many. */
    bool exhausted;     /* Nor is there any. */
    fy_u32_vector line; /* The moves to the tally's best ending. */
    /* After FY_HORIZON: the state, as the engine packs it, that broke a group of the encoding. Empty if none did. */
    fy_u64_vector misfit;

    fy_visited visited;
    fy_layers sides[FY_SIDES];
    fy_side side; /* That is being expanded. */
    fy_thread_pool *pool;
    fy_children *children; /* By thread. */
    fy_budget buffers;     /* For each of those. */
    unsigned workers;      /* In this round. */
    fy_tally *tallies;     /* Of this round: by process to send, and then by process as received. */
    uint64_t layer_states; /* New ones at the next depth. */
    size_t lost_sets_sent; /* By orders.c. */
} fy_breadth;

/* Meets the root. Free *search whatever the result. */
fy_status fy_breadth_start(fy_breadth *search, const fy_space *space, const fy_breadth_options *options,
                           fy_error *error);
void fy_breadth_free(fy_breadth *search); /* Leaves it zeroed. */

/* Expands the next few states, all of one depth, in some milliseconds. FY_STOPPED when the budget's time or memory has
 * run out. After a failure what it has found can still be read, but it cannot go on. */
fy_status fy_breadth_step(fy_breadth *search, fy_error *error);

static inline bool fy_breadth_from_both_ends(const fy_breadth *search) {
    return search->space && search->space->near_wins.count > 0;
}

/* Whether it may have passed over some endings that are no wins. */
static inline bool fy_breadth_aims(const fy_breadth *search) {
    return search->tally.lost > 0 || fy_breadth_from_both_ends(search);
}

size_t fy_breadth_bytes(const fy_breadth *search); /* In this process. */

#endif
