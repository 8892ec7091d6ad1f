/* A* on pattern databases, or a beam search, a batch at a time and on every thread. It only looks for lines that are
 * shorter than the solution's. One number of threads gives one result. */
#ifndef FY_SEARCH_PATTERNS_ASTAR_H
#define FY_SEARCH_PATTERNS_ASTAR_H

#include "search/patterns/databases.h"
#include "search/puzzle/exact.h"

#define FY_PATTERN_METHOD "pattern databases"

/* Set the first four fields in an otherwise zeroed one. The first two are borrowed. */
typedef struct {
    fy_solve_context *context;
    const fy_databases *databases;
    int goal;
    size_t
        width; /* If not 0, it is a beam search, which expands only so many states of each depth and proves nothing. */

    uint32_t fewest_moves; /* No shorter line reaches the goal. */
    bool over;
    double work;
    size_t bytes; /* That it holds, or will after the next step. */

    struct fy_astar_shard *shards;
    unsigned shard_count, round;
    fy_thread_pool *pool;
    double round_work;              /* Of the last. */
    size_t states, states_at_bound; /* Now, and when `fewest_moves` last rose. */
    size_t largest_shard;           /* In states, after the next round at most. */
    size_t quota;                   /* The states that each shard expands in a round. */
    uint32_t depth;                 /* That a beam has come to. */
    uint32_t too_long;              /* No line of so many moves is of use. */
    bool partial;
} fy_astar;

/* Records a line in the context if it finds one. FY_STOPPED if `bytes` is more than `room`. */
fy_status fy_astar_step(fy_astar *search, size_t room, fy_error *error);
/* Leaves it zeroed. */
void fy_astar_free(fy_astar *search);

#endif
