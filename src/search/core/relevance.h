/* Which facts can matter to how play goes. The rest, such as a counter that no rule consults, may be set aside. */
#ifndef FY_SEARCH_CORE_RELEVANCE_H
#define FY_SEARCH_CORE_RELEVANCE_H

#include "search/core/merge.h"

/* A zeroed one is empty, and `free(relevance.patterns.items)` releases it. */
typedef struct {
    fy_term_vector patterns; /* Every fact that matters may unify with one of them. */
    bool total;              /* Every `init` and `next` rule may give such a fact, so there is little to set aside. */
    bool decides_winning;    /* They also settle whether a goal of 100 is given. */
} fy_relevance;

/* Finds the facts that `terminal`, `legal`, perhaps `goal`, or the `next` of any such fact depends on. */
fy_status fy_find_relevance(const fy_program *program, bool with_goals, fy_relevance *relevance, fy_error *error);

/* Adds the facts that one more rule depends on. */
fy_status fy_relevance_add_rule(const fy_program *program, fy_relevance *relevance, const fy_rule *rule,
                                fy_error *error);

/* Sets *decides to whether those facts settle what a rule gives. */
fy_status fy_relevance_decides(const fy_program *program, const fy_relevance *relevance, const fy_rule *rule,
                               bool *decides, fy_error *error);

/* Ignores all other facts. It borrows *relevance. */
fy_fact_filter fy_relevance_filter(const fy_relevance *relevance);

#endif
