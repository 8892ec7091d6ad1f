/* Depth-first search with iterative deepening and a transposition table, for games whose roles take turns. It picks
 * moves by alpha-beta for as long as there are two roles and every ending that it has seen has one sum, and otherwise
 * by max-n. What alpha-beta finds is a proof only if endings.h vouches for it; failing that, max-n tries to make one.
 */
#ifndef FY_SEARCH_ALPHABETA_MINIMAX_H
#define FY_SEARCH_ALPHABETA_MINIMAX_H

#include "search/core/valuation.h"

enum { FY_MAX_MINIMAX_DEPTH = 1000 };

typedef struct {
    uint32_t depth;  /* The deepest round, or 0 for FY_MAX_MINIMAX_DEPTH. */
    uint64_t states; /* Stops once it has made about this many. 0 for no limit. */
    const fy_budget *budget;
} fy_minimax_limits;

typedef struct fy_minimax fy_minimax;

/* The table takes at most `memory` bytes, and is kept from one search to the next. A `blind` search skips the rules'
 * estimates, which are slow, and so looks only for proofs. NULL when memory runs out. */
fy_minimax *fy_minimax_new(const fy_engine *engine, size_t memory, bool blind, uint64_t seed);
void fy_minimax_free(fy_minimax *minimax);

/* Deepens until the result is settled or a limit is reached, which is no failure. *result is what the last complete
 * round found for the role. May return FY_HORIZON. */
fy_status fy_minimax_search(fy_minimax *minimax, const uint64_t *state, size_t role, const fy_minimax_limits *limits,
                            fy_decision *result, fy_error *error);

#endif
