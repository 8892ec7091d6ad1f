/* Why a goal holds, or why it does not, in the syntax of the rule file and with its line numbers. */
#ifndef FY_EXPLAIN_EXPLAIN_H
#define FY_EXPLAIN_EXPLAIN_H

#include "explain/question.h"

/* Appends a tree of lines about the position that `eval` is at. For a goal that holds, it is a proof of the first
 * answer, and is never circular. For one that fails, it gives each rule that might have applied with the condition that
 * stopped it. It goes deeper until it fills about a screen or the budget is spent, and marks where it
 * stopped. The evaluator should have the same budget, which may be NULL. */
fy_status fy_explain(const fy_question *question, fy_eval *eval, const fy_budget *budget, bool colour, fy_text *out,
                     fy_error *error);

#endif
