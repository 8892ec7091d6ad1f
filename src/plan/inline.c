/* A relation such as occupied(X, Y) only looks a row or two up, which costs less than remembering its answer would. So
 * in play its steps are copied into the caller. On a relaxed game the answer is kept, since it stands for gates. */
#include "plan/draft.h"

#include "syntax/pattern.h"

enum { MOST_STEPS = 10 }; /* Enough for three lookups, of which two are negated. */

typedef struct {
    fy_planner *planner;
    const fy_term *arguments[FY_MAX_SLOTS]; /* By the callee's slot. */
    fy_step *success;
    size_t steps;
    bool branches;
} inlining;

/* Whether the steps are few, fill no slot, and cannot raise an error. */
static bool is_short_test(inlining *self, const fy_step *step) {
    if (!step)
        return true;
    bool is_lookup = step->kind == FY_STEP_CALL && step->callee->rows && step->callee->listing == FY_ANSWERS;
    bool is_plain = step->kind == FY_STEP_MATCH || step->kind == FY_STEP_DISTINCT || step->kind == FY_STEP_EITHER ||
                    step->kind == FY_STEP_IF || step->kind == FY_STEP_FOUND || step->kind == FY_STEP_ANSWER;
    self->branches |= step->kind == FY_STEP_EITHER;
    return (is_lookup || is_plain) && step->slot_count == 0 && !step->binds && ++self->steps <= MOST_STEPS &&
           is_short_test(self, step->inner) && is_short_test(self, step->next) && is_short_test(self, step->otherwise);
}

static fy_step *new_step(inlining *self, fy_step contents) {
    fy_step *step = fy_planner_keep(self->planner, fy_arena_copy(&self->planner->arena, &contents, 1, sizeof contents));
    return step ? step : &self->planner->spare;
}

static fy_step *copy(inlining *self, const fy_step *step) {
    if (!step || step->kind == FY_STEP_ANSWER)
        return step ? self->success : NULL;
    fy_planner *planner = self->planner;
    fy_step result = *step;
    result.terms = fy_planner_keep(planner, (const void *)FY_NEW(&planner->arena, const fy_term *, step->term_count));
    for (uint32_t i = 0; result.terms && i < step->term_count; i++)
        result.terms[i] =
            fy_planner_keep(planner, fy_substitute(planner->program->terms, step->terms[i], self->arguments));
    result.inner = copy(self, step->inner);
    result.next = copy(self, step->next);
    result.otherwise = copy(self, step->otherwise);
    return new_step(self, result);
}

fy_step *fy_inlined(fy_planner *planner, fy_step *call) {
    const fy_procedure *callee = call->callee;
    if (planner->relaxed || fy_planner_failed(planner) || callee->progress != FY_PLANNED || !callee->first ||
        callee->output_count > 0 || callee->listing != FY_ANSWERS || callee->uses_holes)
        return call;
    inlining self = {planner, .success = call->next};
    if (!is_short_test(&self, callee->first))
        return call;
    for (uint32_t i = 0; i < callee->input_count; i++)
        self.arguments[callee->inputs[i]] = call->terms[i];
    if (!self.branches)
        return copy(&self, callee->first);

    /* Several of the branches may hold, but the call has one answer. */
    self.success = new_step(&self, (fy_step){FY_STEP_FOUND, .rule = call->rule, .span = call->span});
    fy_step *inner = copy(&self, callee->first);
    return new_step(&self,
                    (fy_step){FY_STEP_IF, .next = call->next, .inner = inner, .rule = call->rule, .span = call->span});
}
