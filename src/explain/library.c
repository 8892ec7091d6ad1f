/* The author never wrote the prelude's rules, so an explanation follows them only to reach the goals that were passed.
 */
#include "explain/explainer.h"

static bool calls_library(const fy_reason *reason) {
    return reason->goal && reason->goal->kind == FY_GOAL_CALL && reason->goal->relation->library;
}

bool fy_is_unwritten(const fy_explainer *self, const fy_reason *reason) {
    const fy_goal *goal = reason->goal;
    if (!goal)
        return calls_library(reason->parent);
    const fy_relation *relation = reason->instance.rule->relation;
    bool links =
        self->program->syntax == FY_SYNTAX_PROLOG && goal->span.end == 0 &&
        (goal->kind == FY_GOAL_IF || (reason->holds && (goal->kind == FY_GOAL_UNIFY || goal->kind == FY_GOAL_BUILTIN)));
    return !goal->written && ((relation && relation->library) || links);
}

/* Appends to `parent` those of `first` and its siblings that are written, and in place of any other its own reasons. */
static void adopt_written(const fy_explainer *self, fy_reason *parent, fy_reason *first) {
    for (fy_reason *reason = first, *next; reason; reason = next) {
        next = reason->next;
        if (fy_is_unwritten(self, reason)) {
            parent->unfinished |= reason->unfinished;
            adopt_written(self, parent, reason->first_child);
            continue;
        }
        if (reason->same_as && fy_is_unwritten(self, reason->same_as))
            reason->same_as = NULL;
        if (calls_library(reason))
            reason->remark = NULL;
        reason->parent = parent;
        reason->next = NULL;
        *(parent->last_child ? &parent->last_child->next : &parent->first_child) = reason;
        parent->last_child = reason;
        fy_drop_unwritten(self, reason);
    }
}

void fy_drop_unwritten(const fy_explainer *self, fy_reason *parent) {
    fy_reason *first = parent->first_child;
    parent->first_child = parent->last_child = NULL;
    adopt_written(self, parent, first);
}
