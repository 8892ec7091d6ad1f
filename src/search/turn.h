/* Whose turn it is, and what that role wants. */
#ifndef FY_SEARCH_TURN_H
#define FY_SEARCH_TURN_H

#include "search/graph.h"

typedef struct {
    uint32_t mover;    /* The first role that has a choice, or else role 0. */
    uint32_t widest;   /* The most moves that any role has. 0 if the state is terminal, or some role has none. */
    bool simultaneous; /* More than one role has a choice. */
} fy_turn;

fy_turn fy_turn_in(const fy_survey *survey, size_t roles, size_t state);

/* What a state that is not terminal is worth when some role has no move in it. */
static inline int fy_stuck_utility(size_t roles) {
    return roles == 1 ? 0 : FY_DRAW;
}

/* Orders results as fy_graph_compare orders edges, in one number that is higher for what `role` prefers. `ended` says
 * that the utilities are the goals of a terminal state, `distance` moves away. */
int64_t fy_merit(const int *utilities, size_t roles, size_t role, bool ended, uint32_t distance);

/* The same for two roles with opposed interests: what is x to one is -x to the other. */
int64_t fy_rival_merit(const int *utilities, size_t role, bool ended, uint32_t distance);

#endif
