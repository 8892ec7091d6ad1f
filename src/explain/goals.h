/* Taking rule bodies apart and putting new ones together. */
#ifndef FY_EXPLAIN_GOALS_H
#define FY_EXPLAIN_GOALS_H

#include "rules/program.h"

typedef FY_VECTOR(const fy_goal *) fy_goal_list;

/* These three allocate in `arena`, and return NULL when memory runs out or when given NULL. */
const fy_goal *fy_goal_copy(fy_arena *arena, const fy_goal *goal);
const fy_goal *fy_goal_join(fy_arena *arena, fy_goal_kind kind, const fy_goal *const *parts, size_t count);
/* A goal that holds just when `goal`, which contains a cut, gets as far as one. */
const fy_goal *fy_goal_up_to_cut(fy_arena *arena, const fy_goal *goal);

bool fy_goal_cuts(const fy_goal *goal); /* Accepts NULL. */

static inline bool fy_goal_is_false(const fy_goal *goal) {
    return goal->kind == FY_GOAL_OR && goal->part_count == 0;
}

/* Whether it was written as one goal, as setof or memberchk is, though lowering has made several of it. */
bool fy_goal_is_one_call(const fy_goal *goal);

/* Appends the parts of nested conjunctions in order. False when memory runs out. */
bool fy_goal_conjuncts(const fy_goal *goal, fy_goal_list *conjuncts);

/* Gives a copy of a rule one more variable, and returns it. NULL when memory runs out. */
const fy_term *fy_rule_add_variable(fy_rule *rule, fy_terms *terms, fy_arena *arena);

#endif
