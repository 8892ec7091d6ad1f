#include "explain/explain.h"

#include "explain/explainer.h"
#include "syntax/pattern.h"

/* A call that no rule with conditions can answer. */
static bool is_lookup(const fy_goal *goal) {
    return goal->kind == FY_GOAL_CALL && (goal->relation->rules.count == 0 || goal->relation->only_facts);
}

/* Whether explaining the goal takes no further lines. */
static bool is_simple(const fy_goal *goal) {
    if (goal->kind == FY_GOAL_CALL)
        return is_lookup(goal) || (goal->relation->library && !goal->relation->specialised);
    return goal->part_count == 0 || goal->kind == FY_GOAL_AGGREGATE || fy_goal_is_one_call(goal);
}

static bool is_leaf(const fy_reason *reason) {
    const fy_goal *goal = reason->goal;
    if (goal->kind != FY_GOAL_NOT)
        return is_simple(goal);
    /* Below a negation, a fact that holds and the result of an aggregate are worth a line. */
    fy_goal_kind negated = goal->parts[0]->kind;
    return is_simple(goal->parts[0]) && negated != (reason->holds ? FY_GOAL_AGGREGATE : FY_GOAL_CALL);
}

static fy_status explain_failed_lookup(fy_explainer *self, fy_reason *reason, const fy_term *literal) {
    const fy_relation *relation = reason->goal->relation;
    if (relation == self->program->keywords[FY_TRUE])
        return fy_show_missing_fact(self, reason, literal->args[0]);
    if (relation == self->program->keywords[FY_DOES])
        reason->remark = "no such move is being made";
    else
        reason->remark = relation->rules.count > 0 ? "there is no such fact" : "nothing defines this relation";
    return FY_OK;
}

static bool is_ancestor(const fy_reason *ancestor, const fy_reason *reason) {
    while (reason && reason != ancestor)
        reason = reason->parent;
    return reason != NULL;
}

static fy_status explain_each_role(fy_explainer *self, fy_reason *reason, const fy_term *variable) {
    const fy_term_vector *roles = &self->question->game->roles;
    for (size_t i = 0; i < roles->count; i++) {
        fy_instance instance = reason->instance;
        FY_TRY(fy_fill_in(self, &instance, variable, roles->items[i]));
        FY_TRY(fy_add_goal(self, reason, instance, reason->goal, false));
    }
    return FY_OK;
}

static fy_status explain_call(fy_explainer *self, fy_reason *reason) {
    const fy_relation *relation = reason->goal->relation;
    const fy_term *literal = fy_substitute(self->program->terms, reason->goal->term, reason->instance.values);
    fy_map_entry *entry = literal ? fy_map_insert(&self->explained, FY_KEY(literal)) : NULL;
    FY_NEED(entry, self->error);
    if (!reason->holds && !reason->instance.rule->relation && fy_question_asks_by_role(self->program, relation) &&
        literal->args[0]->kind == FY_VARIABLE)
        return explain_each_role(self, reason, literal->args[0]);
    const fy_reason *earlier = entry->pointer;
    if (!earlier || !earlier->first_child || earlier->holds != reason->holds) {
        entry->pointer = reason;
        if (reason->holds)
            return fy_show_proof(self, reason, relation, literal);
        return is_lookup(reason->goal) ? explain_failed_lookup(self, reason, literal)
                                       : fy_show_failure(self, reason, relation, literal);
    }
    if (!reason->holds && is_ancestor(earlier, reason))
        reason->remark = "it would rest on itself";
    else
        reason->same_as = earlier;
    return FY_OK;
}

static fy_status explain_either_way(fy_explainer *self, fy_reason *parent, fy_instance instance, const fy_goal *goal) {
    fy_instance solution;
    FY_TRY(fy_first_solution(self, instance, goal, &solution));
    return solution.rule ? fy_show_solution(self, parent, solution, goal, true)
                         : fy_show_obstacle(self, parent, instance, goal);
}

static fy_status explain_failed_condition(fy_explainer *self, fy_reason *reason) {
    const fy_goal *const *parts = reason->goal->parts;
    fy_instance met;
    FY_TRY(fy_first_solution(self, reason->instance, parts[0], &met));
    if (met.rule) {
        FY_TRY(fy_show_solution(self, reason, met, parts[0], true));
        return fy_show_obstacle(self, reason, met, parts[1]);
    }
    FY_TRY(fy_show_obstacle(self, reason, reason->instance, parts[0]));
    return fy_goal_is_false(parts[2]) ? FY_OK : fy_show_obstacle(self, reason, reason->instance, parts[2]);
}

/* Runs the aggregate again with its result free. */
static fy_status explain_failed_aggregate(fy_explainer *self, fy_reason *reason) {
    fy_rule rule = *reason->instance.rule;
    fy_goal goal = *reason->goal;
    uint32_t result = rule.variable_count;
    if (result == FY_MAX_VARIABLES)
        return FY_OK;
    const fy_term *values[FY_MAX_VARIABLES] = {0};
    for (uint32_t v = 0; v < result; v++)
        values[v] = reason->instance.values[v];
    const fy_term *arguments[] = {goal.term->args[0], fy_rule_add_variable(&rule, self->program->terms, &self->arena),
                                  goal.term->args[goal.term->arity - 1]};
    goal.term = fy_compound(self->program->terms, goal.term->functor, goal.term->arity, arguments);
    FY_NEED(goal.term, self->error);
    fy_instance solution;
    FY_TRY(fy_first_solution(self, (fy_instance){&rule, values}, &goal, &solution));
    fy_text_add(&self->words, solution.rule ? "the result is " : "its goal has no solution");
    if (solution.rule)
        fy_word_literal(self, solution.values[result], NULL);
    return fy_set_remark(self, reason);
}

static fy_status expand(fy_explainer *self, fy_reason *reason) {
    const fy_goal *goal = reason->goal;
    if (goal->kind == FY_GOAL_CALL && (is_lookup(goal) || !is_simple(goal)))
        return explain_call(self, reason);
    if (goal->kind == FY_GOAL_AGGREGATE && !reason->holds)
        return explain_failed_aggregate(self, reason);
    if (goal->kind == FY_GOAL_NOT && !is_leaf(reason))
        return explain_either_way(self, reason, reason->instance, goal->parts[0]);
    if (is_leaf(reason) || reason->holds)
        return FY_OK;
    if (goal->kind == FY_GOAL_IF)
        return explain_failed_condition(self, reason);
    if (goal->kind == FY_GOAL_AND)
        return fy_show_obstacle(self, reason, reason->instance, goal);
    for (size_t i = 0; i < goal->part_count; i++)
        FY_TRY(fy_show_obstacle(self, reason, reason->instance, goal->parts[i]));
    return FY_OK;
}

/* Part of a body, taken alone, may be unsafe or too large though the whole is not. That only ends one branch. */
static fy_status grow(fy_explainer *self) {
    bool stopped = false;
    for (size_t i = 0; i < self->reasons.count; i++) {
        fy_reason *reason = self->reasons.items[i];
        if (!reason->goal || reason->taken_as_read)
            continue;
        if (!is_leaf(reason) && (stopped || fy_explainer_full(self))) {
            reason->unfinished = true;
            continue;
        }
        fy_status status = expand(self, reason);
        if (status == FY_MEMORY)
            return status;
        if (status == FY_OK)
            continue;
        stopped |= status == FY_STOPPED;
        fy_text_truncate(&self->words, 0);
        fy_text_format(&self->words, "not explained: %s", self->error->message);
        FY_TRY(fy_set_remark(self, reason));
    }
    if (self->reasons.count > self->unwritten)
        fy_drop_unwritten(self, self->reasons.items[0]->parent);
    return FY_OK;
}

static void number_reasons(fy_explanation *explanation, fy_reason *reason, size_t *count) {
    for (; reason; reason = reason->next) {
        reason->number = ++*count;
        explanation->unfinished |= reason->unfinished;
        number_reasons(explanation, reason->first_child, count);
    }
}

static fy_status build(fy_explainer *self, fy_explanation *explanation) {
    static const fy_term *const free_variables[FY_MAX_VARIABLES];
    const fy_rule *asked = &self->question->rule;
    fy_reason *root = FY_NEW(&self->arena, fy_reason, 1);
    FY_NEED(root, self->error);
    FY_TRY(explain_either_way(self, root, (fy_instance){asked, free_variables}, asked->body));
    if (!root->first_child) /* It has no conditions at all. */
        FY_TRY(fy_add_goal(self, root, (fy_instance){asked, free_variables}, asked->body, true));
    FY_TRY(grow(self));
    number_reasons(explanation, root->first_child, &(size_t){0});
    explanation->first = root->first_child;
    return FY_OK;
}

fy_status fy_explain(const fy_question *question, fy_eval *eval, const fy_budget *budget, fy_explanation *explanation,
                     fy_error *error) {
    fy_explainer self = {
        .question = question, .program = &question->game->program, .eval = eval, .budget = budget, .error = error};
    *explanation = (fy_explanation){0};
    fy_status status = build(&self, explanation);
    explanation->arena = self.arena;
    free(self.reasons.items);
    fy_map_free(&self.explained);
    fy_map_free(&self.proofs);
    free(self.rows.items);
    fy_text_free(&self.words);
    return status;
}

void fy_explanation_free(fy_explanation *explanation) {
    fy_arena_free(&explanation->arena);
    *explanation = (fy_explanation){0};
}
