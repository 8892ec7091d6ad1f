/* Splits a wide rule for grounding. On a relaxed game a join has as many instances as all of its variables have values
 * together, so goals that share a variable which nothing else needs become a relation of their own. It is derived once
 * for each value of the variables that it has in common with the rest. */
#ifndef FY_PLAN_PROJECT_H
#define FY_PLAN_PROJECT_H

#include "plan/plan.h"

/* A rule that gives the same set of answers as `rule`, which it may be. It lives as long as the planner's plans. */
const fy_rule *fy_project(fy_planner *planner, const fy_rule *rule);
/* Whether fy_project made the rule, for the whole or for a part. */
bool fy_is_projection(const fy_planner *planner, const fy_rule *rule);

#endif
