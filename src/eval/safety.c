/* A rule is safe if it can be planned for the way in which it is called. */
#include "eval/prepare.h"

typedef struct {
    const fy_program *program;
    fy_eval *eval;
    fy_diagnostics *diagnostics;
    bool *called; /* By relation index. */
    fy_map reported;
} inspection;

static void note_calls(bool *called, const fy_relation *caller, const fy_goal *goal) {
    if (goal->kind == FY_GOAL_CALL && goal->relation != caller)
        called[goal->relation->index] = true;
    for (size_t i = 0; i < goal->part_count; i++)
        note_calls(called, caller, goal->parts[i]);
}

static bool is_within(fy_span span, const fy_rule *rule) {
    return span.start >= rule->span.start && span.start < rule->span.end;
}

/* A relation that nothing calls may have been meant to be given its arguments. KIF asks more of a rule's own goals. */
static bool is_idle_helper(const inspection *self, const fy_rule *rule, const fy_error *error) {
    const fy_program *program = self->program;
    for (int keyword = 0; keyword < FY_KEYWORD_COUNT; keyword++)
        if (rule->relation == program->keywords[keyword])
            return false;
    return program->syntax == FY_SYNTAX_PROLOG || !is_within(error->span, rule);
}

static void inspect(inspection *self, const fy_rule *rule, size_t given) {
    fy_error error;
    if ((!rule->body && rule->head->ground) || fy_eval_check_rule(self->eval, rule, given, &error) == FY_OK)
        return;
    if (error.status == FY_INVALID && is_idle_helper(self, rule, &error) &&
        fy_eval_check_rule(self->eval, rule, rule->head->arity, &error) == FY_OK)
        return;
    size_t before = self->reported.count;
    if (error.status == FY_MEMORY || !fy_map_insert(&self->reported, (uint64_t)error.span.start + 1)) {
        fy_report_out_of_memory(self->diagnostics);
        return;
    }
    if (self->reported.count == before)
        return;
    if (rule->relation->in_play)
        fy_report(self->diagnostics, &error);
    else
        *fy_report_warning(self->diagnostics, "unsafe-rule", error.span, "unsafe") = error;
    if (!is_within(error.span, rule))
        fy_report_note(self->diagnostics, rule->head_span,
                       "this rule leads to that call, with the value still unknown");
}

/* How many leading arguments the engine binds when it calls the relation, or -1 if only rules call it. */
static int given_by_engine(const inspection *self, const fy_program *program, const fy_relation *relation) {
    if (relation == program->keywords[FY_SEES] && program->calls_sees)
        return -1;
    for (int keyword = 0; keyword < FY_KEYWORD_COUNT; keyword++)
        if (relation == program->keywords[keyword])
            return keyword == FY_BASE || keyword == FY_INPUT ? -1 : relation->arity == 2;
    return self->called[relation->index] ? -1 : 0;
}

fy_status fy_check_safety(const fy_program *program, const fy_statics *statics, const fy_budget *budget,
                          fy_diagnostics *diagnostics) {
    inspection self = {program, fy_eval_new(program, statics), diagnostics,
                       .called = FY_ALLOCATE(bool, program->relations.count)};
    if (self.eval && self.called) {
        const fy_rule *const *rules = program->rules.items;
        for (size_t i = 0; i < program->rules.count; i++)
            if (rules[i]->body)
                note_calls(self.called, rules[i]->relation, rules[i]->body);
        for (int in_play = 1; in_play >= 0; in_play--) { /* Errors first, lest one be taken for a warning. */
            for (size_t i = 0; i < program->rules.count && !fy_budget_spent(budget); i++) {
                int given = given_by_engine(&self, program, rules[i]->relation);
                if (given >= 0 && rules[i]->relation->in_play == in_play)
                    inspect(&self, rules[i], (size_t)given);
            }
        }
    } else {
        fy_report_out_of_memory(diagnostics);
    }
    fy_map_free(&self.reported);
    free(self.called);
    fy_eval_free(self.eval);
    return diagnostics->status;
}
