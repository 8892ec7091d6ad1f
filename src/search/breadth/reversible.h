/* Whether a puzzle can be searched from its wins as well. No search sees the moves that lead into a state, so this is
 * sound only where each move is proven to have another that undoes it: the moves out then lead to the same states. */
#ifndef FY_SEARCH_BREADTH_REVERSIBLE_H
#define FY_SEARCH_BREADTH_REVERSIBLE_H

#include "search/bounds/invariants.h"

/* Replaces *states by all that keep the invariants and have a move that ends the game with `goal` or more, which is
 * above 0. It leaves none unless they are few, and every other move from such a state that does not end the game can be
 * undone. Only the facts in `mask` count, or all if that is NULL. Its work is bounded by counting. */
fy_status fy_find_near_wins(const fy_engine *engine, const fy_invariants *invariants, const uint64_t *mask, int goal,
                            const fy_budget *budget, fy_u64_vector *states, fy_error *error);

#endif
