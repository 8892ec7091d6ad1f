/* Evaluates part of a rule by making it the body of another, whose head lists the variables that the part binds. */
#include "explain/explainer.h"

#include "base/hash.h"
#include "rules/variables.h"
#include "syntax/pattern.h"

static fy_variables mentioned_by(const fy_goal *goal) {
    fy_variables mentioned = goal->term ? fy_variables_of(goal->term) : (fy_variables){0};
    for (size_t i = 0; i < goal->part_count; i++)
        mentioned = fy_union(mentioned, mentioned_by(goal->parts[i]));
    return mentioned;
}

/* The variables that have values in every solution of the goal. */
static fy_variables bound_by(const fy_goal *goal) {
    const fy_goal *const *parts = goal->parts;
    fy_variables bound = {0};
    switch (goal->kind) {
    case FY_GOAL_CALL:
    case FY_GOAL_BUILTIN:
    case FY_GOAL_UNIFY:
        return fy_variables_of(goal->term);
    case FY_GOAL_AGGREGATE:
        return fy_variables_of(goal->term->args[1]);
    case FY_GOAL_IF:
        bound = fy_union(bound_by(parts[0]), bound_by(parts[1]));
        return fy_goal_is_false(parts[2]) ? bound : fy_common(bound, bound_by(parts[2]));
    case FY_GOAL_AND:
    case FY_GOAL_OR:
        for (size_t i = 0; i < goal->part_count; i++)
            bound = (i > 0 && goal->kind == FY_GOAL_OR ? fy_common : fy_union)(bound, bound_by(parts[i]));
        return bound;
    default:
        return bound;
    }
}

static fy_variables with_values(fy_instance instance) {
    fy_variables known = {0};
    for (uint32_t v = 0; v < instance.rule->variable_count; v++)
        if (instance.values[v])
            fy_include(&known, v);
    return known;
}

bool fy_goal_waits(const fy_goal *const *goals, size_t count, size_t index, fy_instance instance) {
    const fy_goal *goal = goals[index];
    if (goal->kind == FY_GOAL_AGGREGATE || goal->kind == FY_GOAL_IS_FREE)
        return false;
    fy_variables untried = fy_without(mentioned_by(goal), fy_union(bound_by(goal), with_values(instance)));
    for (size_t i = 0; i < count; i++)
        if (!fy_within(untried, fy_without(untried, bound_by(goals[i]))))
            return true;
    return false;
}

uint64_t fy_goal_fingerprint(const fy_goal *goal, fy_instance instance) {
    fy_variables shown = fy_common(mentioned_by(goal), with_values(instance));
    uint64_t hash = 0;
    FY_EACH_VARIABLE (v, &shown)
        hash = fy_hash_mix(hash, instance.values[v]->id);
    return hash | 1;
}

static const fy_term *list_unknowns(fy_terms *terms, fy_instance instance, const fy_goal *goal) {
    fy_variables found = fy_without(bound_by(goal), with_values(instance));
    const fy_term *unknowns[FY_MAX_VARIABLES];
    size_t count = 0;
    FY_EACH_VARIABLE (v, &found)
        unknowns[count++] = fy_variable(terms, v);
    return fy_compound(terms, fy_atom(terms, "solution"), count, unknowns);
}

fy_status fy_find_solutions(fy_explainer *self, fy_instance instance, const fy_goal *goal, fy_solutions *solutions) {
    fy_rule part = *instance.rule;
    part.body = goal;
    part.head = list_unknowns(self->program->terms, instance, goal);
    *solutions = (fy_solutions){.from = instance, .shape = part.head};
    FY_NEED(part.head, self->error);
    FY_TRY(fy_budget_check(self->budget, self->error));
    if (part.relation) {
        part.relation = NULL;
        FY_TRY(fy_eval_rule_partly(self->eval, &part, instance.values, &self->rows, self->error));
    } else {
        FY_TRY(fy_question_solve(self->question, self->eval, &part, instance.values, &self->rows, self->error));
    }
    const fy_term **rows = FY_NEW(&self->arena, const fy_term *, self->rows.count);
    FY_NEED(rows, self->error);
    for (size_t i = 0; i < self->rows.count; i++)
        rows[i] = self->rows.items[i];
    solutions->rows = rows;
    solutions->count = self->rows.count;
    return FY_OK;
}

fy_status fy_fill_in(fy_explainer *self, fy_instance *instance, const fy_term *pattern, const fy_term *value) {
    const fy_term **values =
        fy_arena_copy(&self->arena, instance->values, instance->rule->variable_count, sizeof *values);
    FY_NEED(values, self->error);
    fy_match(pattern, value, values);
    for (uint32_t v = 0; v < instance->rule->variable_count; v++)
        if (values[v] && !values[v]->ground) /* Until a later goal completes it, it is shown by its name. */
            values[v] = NULL;
    instance->values = values;
    return FY_OK;
}

fy_status fy_solution_at(fy_explainer *self, const fy_solutions *solutions, size_t index, fy_instance *solution) {
    *solution = solutions->from;
    return fy_fill_in(self, solution, solutions->shape, solutions->rows[index]);
}

fy_status fy_first_solution(fy_explainer *self, fy_instance instance, const fy_goal *goal, fy_instance *solution) {
    *solution = goal ? (fy_instance){0} : instance;
    if (!goal)
        return FY_OK;
    fy_solutions solutions;
    FY_TRY(fy_find_solutions(self, instance, goal, &solutions));
    return solutions.count > 0 ? fy_solution_at(self, &solutions, 0, solution) : FY_OK;
}

/* Binds the head's variables to the ground parts of a call. The two number their variables apart. */
static bool bind_head(const fy_term *head, const fy_term *call, const fy_term **values) {
    while (!call->ground && call->kind == FY_COMPOUND && head->kind != FY_VARIABLE) {
        if (head->arity != call->arity || head->functor != call->functor)
            return false;
        uint32_t last = call->arity - 1;
        for (uint32_t i = 0; i < last; i++)
            if (!bind_head(head->args[i], call->args[i], values))
                return false;
        head = head->args[last];
        call = call->args[last];
    }
    return !call->ground || fy_match(head, call, values);
}

fy_status fy_enter_rule(fy_explainer *self, const fy_rule *rule, const fy_term *literal, fy_instance *instance) {
    *instance = (fy_instance){0};
    if (!fy_may_unify(rule->head, literal))
        return FY_OK;
    const fy_term **values = FY_NEW(&self->arena, const fy_term *, rule->variable_count);
    FY_NEED(values, self->error);
    if (bind_head(rule->head, literal, values))
        *instance = (fy_instance){rule, values};
    return FY_OK;
}

fy_status fy_reach_cut(fy_explainer *self, fy_instance instance, const fy_goal **before, fy_instance *solution) {
    *solution = (fy_instance){0};
    if (!instance.rule || !fy_goal_cuts(instance.rule->body))
        return FY_OK;
    *before = fy_goal_up_to_cut(&self->arena, instance.rule->body);
    return *before ? fy_first_solution(self, instance, *before, solution) : fy_out_of_memory(self->error);
}
