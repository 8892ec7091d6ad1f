/* How low and how high a role's goal can be, to judge by the rules alone. */
#ifndef FY_SEARCH_BOUNDS_GOAL_RANGE_H
#define FY_SEARCH_BOUNDS_GOAL_RANGE_H

#include "game/game.h"

#include <limits.h>

typedef struct {
    int least, most;
} fy_goal_range;

#define FY_ANY_GOAL ((fy_goal_range){-INT_MAX, INT_MAX})

static inline void fy_goal_range_include(fy_goal_range *range, int goal) {
    range->least = FY_MIN(range->least, goal);
    range->most = FY_MAX(range->most, goal);
}

/* Covers all play from the facts in `start`, and the 0 that stands for no goal. A goal that arithmetic computes gives
 * FY_ANY_GOAL. False when memory runs out. */
bool fy_goal_range_in_rules(const fy_game *game, const fy_term_vector *start, size_t role, fy_goal_range *range);

#endif
