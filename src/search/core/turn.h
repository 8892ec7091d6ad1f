/* Whose turn it is, and what that role wants. */
#ifndef FY_SEARCH_CORE_TURN_H
#define FY_SEARCH_CORE_TURN_H

#include "search/graph/graph.h"

typedef struct {
    uint32_t mover;    /* The first role that has a choice, or else role 0. */
    uint32_t widest;   /* The most moves that any role has. 0 if the state is terminal, or some role has none. */
    bool simultaneous; /* More than one role has a choice. */
} fy_turn;

fy_turn fy_turn_in(const fy_survey *survey, size_t roles, size_t state);

/* What a role makes of a result. More is better in each, and the first that differs decides. */
typedef struct {
    int64_t own, others, haste;
} fy_merit;

#define FY_NO_MERIT ((fy_merit){.own = INT64_MIN})

/* Orders results as fy_graph_compare orders edges. `ended` says that the utilities are the goals of a terminal state,
 * `distance` moves away. */
fy_merit fy_merit_of(const int *utilities, size_t roles, size_t role, bool ended, uint32_t distance);

/* Whether only their distances tell them apart. */
static inline bool fy_merits_tie(fy_merit left, fy_merit right) {
    return left.own == right.own && left.others == right.others;
}

static inline bool fy_merit_exceeds(fy_merit left, fy_merit right) {
    if (left.own != right.own)
        return left.own > right.own;
    return left.others != right.others ? left.others > right.others : left.haste > right.haste;
}

/* The same in one number, for two roles with opposed interests: what is x to one is -x to the other. */
int64_t fy_rival_merit(const int *utilities, size_t role, bool ended, uint32_t distance);

#endif
