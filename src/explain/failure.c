/* Shows why a call fails, rule by rule. */
#include "explain/explainer.h"

#include "syntax/pattern.h"

enum { RULES_ALWAYS_SHOWN = 40 }; /* Of the goal that was asked about. Those of others are shown if there is room. */

typedef struct {
    fy_explainer *explainer;
    fy_reason *reason;
    const fy_term *wanted;
    const fy_term *call; /* `wanted`, unless play would leave an argument of it free. */
    size_t candidates;   /* Rules whose heads fit `wanted`. */
    size_t shown;

    /* The rule that reached a cut, if one has, and how. */
    fy_instance cutter;
    const fy_goal *before_cut;
    bool cutter_shown;
} inquiry;

/* A lone rule needs no line of its own. */
static fy_status add_heading(inquiry *self, fy_reason **heading) {
    self->shown++;
    *heading = self->reason;
    if (self->candidates == 1)
        return fy_set_remark(self->explainer, self->reason);
    FY_TRY(fy_add_words(self->explainer, self->reason));
    *heading = self->reason->last_child;
    return FY_OK;
}

static fy_status show_cut_off(inquiry *self, const fy_rule *rule) {
    fy_explainer *explainer = self->explainer;
    fy_word_rule(explainer, rule);
    fy_text_add(&explainer->words, " is cut off by the ");
    fy_word_rule(explainer, self->cutter.rule);
    fy_reason *heading = NULL;
    FY_TRY(add_heading(self, &heading));
    if (self->cutter_shown)
        return FY_OK;
    self->cutter_shown = true;
    return fy_show_solution(explainer, heading, self->cutter, self->before_cut, true);
}

/* With the wanted answer filled in, a body fails at the most telling place. But one that holds even so has to
 * be followed as it is really called. */
static fy_status show_rule(inquiry *self, fy_instance as_wanted, fy_instance as_called) {
    fy_explainer *explainer = self->explainer;
    const fy_rule *rule = as_wanted.rule;
    fy_instance instance = as_wanted;
    fy_instance solution;
    FY_TRY(fy_first_solution(explainer, instance, rule->body, &solution));
    if (solution.rule && self->call != self->wanted) {
        instance = as_called;
        FY_TRY(fy_first_solution(explainer, instance, rule->body, &solution));
    }
    fy_word_rule(explainer, rule);
    if (solution.rule) {
        fy_text_add(&explainer->words, " gives ");
        fy_word_literal(explainer, fy_substitute(explainer->program->terms, rule->head, solution.values), rule);
        fy_text_add(&explainer->words, " instead");
    }
    fy_reason *heading = NULL;
    FY_TRY(add_heading(self, &heading));
    return solution.rule ? fy_show_solution(explainer, heading, solution, rule->body, true)
                         : fy_show_obstacle(explainer, heading, instance, rule->body);
}

static fy_status try_rule(inquiry *self, const fy_rule *rule) {
    fy_instance as_wanted;
    fy_instance as_called;
    FY_TRY(fy_enter_rule(self->explainer, rule, self->wanted, &as_wanted));
    FY_TRY(fy_enter_rule(self->explainer, rule, self->call, &as_called));
    if (self->cutter.rule)
        return as_wanted.rule ? show_cut_off(self, rule) : FY_OK;
    if (as_wanted.rule)
        FY_TRY(show_rule(self, as_wanted, as_called));
    return fy_reach_cut(self->explainer, as_called, &self->before_cut, &self->cutter);
}

static fy_status count_candidates(inquiry *self, const fy_rule_vector *rules) {
    for (size_t i = 0; i < rules->count; i++) {
        fy_instance instance;
        FY_TRY(fy_enter_rule(self->explainer, rules->items[i], self->wanted, &instance));
        self->candidates += instance.rule != NULL;
    }
    return FY_OK;
}

fy_status fy_show_failure(fy_explainer *self, fy_reason *reason, const fy_relation *relation, const fy_term *literal) {
    inquiry search = {.explainer = self, .reason = reason, .wanted = literal, .call = literal};
    if (!reason->instance.rule->relation && fy_question_asks_freely(self->program, relation)) {
        const fy_term *arguments[] = {literal->args[0], fy_variable(self->program->terms, 0)};
        search.call = fy_compound(self->program->terms, literal->functor, 2, arguments);
        FY_NEED(search.call, self->error);
    }
    FY_TRY(count_candidates(&search, &relation->rules));
    if (search.candidates == 0)
        reason->remark = "it fits the head of no rule";
    size_t least = reason->instance.rule->relation ? 1 : RULES_ALWAYS_SHOWN;
    for (size_t i = 0; search.shown < search.candidates && (search.shown < least || !fy_explainer_full(self)); i++)
        FY_TRY(try_rule(&search, relation->rules.items[i]));
    if (search.shown == search.candidates)
        return FY_OK;
    fy_text_format(&self->words, "and %zu more", search.candidates - search.shown);
    reason->unfinished = true;
    return fy_add_words(self, reason);
}
