/* What is learnt about a program after lowering. Private to this folder. */
#ifndef FY_RULES_ANALYSIS_H
#define FY_RULES_ANALYSIS_H

#include "rules/program.h"

/* One goal of one rule, at any depth. */
typedef struct {
    const fy_rule *rule;
    const fy_goal *goal;
    const fy_goal *barrier; /* The innermost negation or aggregate around it, or NULL. */
} fy_use;

typedef struct {
    fy_program *program;
    fy_diagnostics *diagnostics;
    FY_VECTOR(fy_use) uses;   /* Rule by rule. */
    fy_u32_vector first_uses; /* By rule index, with one more at the end. */
    uint32_t *components;     /* Of the calls between relations, by relation index. */
} fy_analysis;

static inline const fy_use *fy_uses_begin(const fy_analysis *analysis, const fy_rule *rule) {
    return analysis->uses.items + analysis->first_uses.items[rule->index];
}

static inline const fy_use *fy_uses_end(const fy_analysis *analysis, const fy_rule *rule) {
    return analysis->uses.items + analysis->first_uses.items[rule->index + 1];
}

/* Whether `use` calls a relation that calls its own in turn. */
static inline bool fy_use_recurs(const fy_analysis *analysis, const fy_use *use) {
    return use->goal->kind == FY_GOAL_CALL &&
           analysis->components[use->goal->relation->index] == analysis->components[use->rule->relation->index];
}

/* Orders the relations and fills in their properties, reporting what makes the game invalid. */
void fy_analyse(fy_program *program, fy_diagnostics *diagnostics);

/* By relation index, whether one of these keywords leads to it. The caller frees it. NULL when memory runs out. */
bool *fy_reachable_from(const fy_analysis *analysis, const fy_keyword *roots, size_t root_count);

/* Its steps. Each is false when memory runs out. */
bool fy_index_heads(fy_relation *relation, fy_arena *arena);
/* Reports recursion through negation, and marks as impure the relations whose recursion may build terms. */
bool fy_check_recursion(fy_analysis *analysis);
bool fy_check_keywords(const fy_analysis *analysis);
bool fy_check_missing(const fy_analysis *analysis);

#endif
