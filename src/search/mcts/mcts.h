/* Monte Carlo tree search, for any number of roles, taking turns or not. Its threads share one tree. Each picks many
 * leaves at a time, and tries all their moves in one batch. Proven results are backed up as such. */
#ifndef FY_SEARCH_MCTS_MCTS_H
#define FY_SEARCH_MCTS_MCTS_H

#include "search/core/valuation.h"

typedef struct {
    uint64_t moves; /* Stops once it has simulated about this many. 0 for no limit. */
    size_t memory;  /* When the tree has this many bytes, the parts that were visited longest ago are dropped. */
    const fy_budget *budget;
} fy_mcts_limits;

typedef struct fy_mcts fy_mcts;

/* Keeps to the wary moves if the engine knows them, in the tree and in random games. NULL when memory runs out. */
fy_mcts *fy_mcts_new(const fy_engine *engine, unsigned threads, uint64_t seed);
void fy_mcts_free(fy_mcts *mcts);

/* Searches until the state's value is proven or a limit is reached, which is no failure. It carries on from what
 * earlier searches found, if the state is a few moves after theirs. A settled result's distance is that of its proof,
 * and there may be a shorter one. May return FY_HORIZON. */
fy_status fy_mcts_search(fy_mcts *mcts, const uint64_t *state, size_t role, const fy_mcts_limits *limits,
                         fy_decision *result, fy_error *error);

#endif
