/* Shows why something holds. */
#include "explain/explainer.h"

static fy_status show_steps(fy_explainer *self, fy_reason *parent, const fy_derivation *derivation, bool explain) {
    for (const fy_proof_step *step = derivation->steps; step; step = step->next) {
        size_t count = self->reasons.count;
        FY_TRY(fy_add_goal(self, parent, derivation->instance, step->goal, step->holds));
        if (self->reasons.count > count)
            parent->last_child->taken_as_read = !explain;
    }
    return FY_OK;
}

fy_status fy_show_solution(fy_explainer *self, fy_reason *parent, fy_instance solution, const fy_goal *goal,
                           bool explain) {
    fy_derivation derivation;
    FY_TRY(fy_derive_goal(self, solution, goal, &derivation));
    return show_steps(self, parent, &derivation, explain);
}

static bool is_fallback(const fy_rule *rule) {
    const fy_rule_vector *rules = &rule->relation->rules;
    for (size_t i = 0; i < rules->count && rules->items[i] != rule; i++)
        if (fy_goal_cuts(rules->items[i]->body))
            return true;
    return false;
}

/* A static goal is of interest in itself if it was asked about, or is part of one that was, or of one that fails. */
static bool is_static_lookup(const fy_reason *reason, const fy_relation *relation) {
    const fy_relation *caller = reason->instance.rule->relation;
    return relation->scope == FY_STATIC && !relation->library && caller && caller->scope != FY_STATIC;
}

fy_status fy_show_proof(fy_explainer *self, fy_reason *reason, const fy_relation *relation, const fy_term *literal) {
    const fy_derivation *derivation = NULL;
    FY_TRY(fy_derive_literal(self, relation, literal, &derivation));
    if (!derivation)
        return FY_OK;
    const fy_rule *rule = derivation->instance.rule;
    fy_word_rule(self, rule);
    if (!derivation->steps && is_fallback(rule))
        fy_text_add(&self->words, ", as no rule before it reached a cut");
    bool folded = self->question->folds_static && derivation->steps && is_static_lookup(reason, relation);
    fy_text_add(&self->words, folded ? ", in every position" : "");
    FY_TRY(fy_set_remark(self, reason));
    return folded ? FY_OK : show_steps(self, reason, derivation, true);
}
