/* Why a goal holds, or why it does not, as a tree of reasons in the syntax of the rule file. */
#ifndef FY_EXPLAIN_EXPLAIN_H
#define FY_EXPLAIN_EXPLAIN_H

#include "explain/question.h"

/* A rule with values for some of its variables. */
typedef struct {
    const fy_rule *rule;
    const fy_term *const *values; /* By variable number; NULL where one is free. */
} fy_instance;

typedef struct fy_reason fy_reason;
struct fy_reason {
    const char *text;
    const char *remark; /* May be NULL. */
    fy_span rule;       /* The rule that the text or the remark names, if any. */
    bool is_goal;       /* Otherwise it is a heading or a note, and neither holds nor fails. */
    bool holds;
    bool unfinished;          /* There is more to say about it. */
    size_t number;            /* Its place in reading order, from 1. */
    const fy_reason *same_as; /* Where this goal is explained instead, or NULL. */
    fy_reason *parent, *first_child, *last_child, *next;

    /* Only for the explainer, while the tree grows. */
    const fy_goal *goal; /* Of `instance`. */
    fy_instance instance;
    bool taken_as_read; /* It only sets the scene, and is not explained. */
};

/* It outlives its question, and its texts are harmless to a terminal. A zeroed explanation is empty. */
typedef struct {
    const fy_reason *first; /* Of the reasons at the top, whose parent has no text and no parent. */
    bool unfinished;        /* Some reason is. */
    fy_arena arena;
} fy_explanation;

/* Explains the position that `eval` is at. For a goal that holds, that is a proof of the first answer, and is never
 * circular. For one that fails, it gives each rule that might have applied with the condition that stopped it. It goes
 * deeper until it fills about a screen or the budget is spent. The evaluator should have the same budget, which may be
 * NULL. Free *explanation whatever the result. */
fy_status fy_explain(const fy_question *question, fy_eval *eval, const fy_budget *budget, fy_explanation *explanation,
                     fy_error *error);
void fy_explanation_free(fy_explanation *explanation);

/* Appends the tree for a terminal, a line to a reason. */
void fy_draw_explanation(fy_text *out, const fy_explanation *explanation, bool colour);

#endif
