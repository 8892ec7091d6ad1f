/* The tree of reasons that an explanation is made of, and how it is drawn. */
#ifndef FY_EXPLAIN_REASONS_H
#define FY_EXPLAIN_REASONS_H

#include "base/text.h"
#include "rules/program.h"

/* A rule with values for some of its variables. */
typedef struct {
    const fy_rule *rule;
    const fy_term *const *values; /* By variable number; NULL where one is free. */
} fy_instance;

typedef struct fy_reason fy_reason;
struct fy_reason {
    const char *text;
    const char *remark;  /* May be NULL. */
    const fy_goal *goal; /* Of `instance`. NULL if the line is not about a goal, and so has no verdict. */
    fy_instance instance;
    bool holds;
    bool taken_as_read;       /* It only sets the scene, and is not explained. */
    bool unfinished;          /* There is more to say about it. */
    const fy_reason *same_as; /* Where this goal is explained instead, or NULL. */
    fy_reason *parent, *first_child, *last_child, *next;
    bool drawn;
};

/* Draws the descendants of `root`, a line each. */
void fy_draw_reasons(fy_text *out, fy_reason *root, bool colour);

#endif
