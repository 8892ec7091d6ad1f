/* The facts that can affect how play goes: those on which terminal or legal depends, or the next of another such fact.
 * It errs towards too many, so two states that agree on these facts have exactly the same lines of play. */
#ifndef FY_WORKBENCH_CHECK_RELEVANCE_H
#define FY_WORKBENCH_CHECK_RELEVANCE_H

#include "search/merge.h"

typedef struct {
    fy_term_vector patterns; /* In which each variable stands for anything. */
    bool decides_winning;    /* They also settle whether a goal of 100 is given. */
} fy_relevance;

/* False when memory runs out. Free *relevance whatever the result. */
bool fy_relevance_find(const fy_program *program, fy_relevance *relevance);
void fy_relevance_free(fy_relevance *relevance);

/* Ignores the other facts, and borrows `relevance`. It has no function if play on this engine can have none of them. */
fy_fact_filter fy_relevance_filter(const fy_relevance *relevance, const fy_engine *engine);

/* Whether a rule of goal/2 could give 100, to judge by its head. */
bool fy_rule_may_win(const fy_rule *rule);

#endif
