/* How high a puzzle's goal can be. A line that reaches the ceiling is proven best, however it was found. */
#ifndef FY_SEARCH_BOUNDS_GOAL_BOUND_H
#define FY_SEARCH_BOUNDS_GOAL_BOUND_H

#include "game/engine.h"

/* Replaces *ceilings by what the circuit, if there is one, shows in a moment: no line of i moves has a goal
 * above entry i. The last entry holds for all longer lines too. */
fy_status fy_find_goal_bounds(const fy_engine *engine, const uint64_t *root, const fy_budget *budget,
                              fy_int_vector *ceilings, fy_error *error);

/* The ceiling of the lines of `least` to `most` moves, or INT32_MIN if there are none. */
int fy_goal_bound_between(const fy_int_vector *ceilings, size_t least, size_t most);

#endif
