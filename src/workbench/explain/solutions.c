/* Evaluates part of a rule by making it the body of another, whose head lists the variables that the part binds. */
#include "workbench/explain/explainer.h"

#include "base/hash.h"
#include "syntax/pattern.h"

#include <string.h>

typedef struct {
    uint64_t words[FY_MAX_VARIABLES / 64];
} variable_set;

static bool contains(const variable_set *set, uint32_t variable) {
    return set->words[variable / 64] >> (variable % 64) & 1;
}

static void add_term(variable_set *set, const fy_term *term) {
    for (; !term->ground && term->kind == FY_COMPOUND; term = term->args[term->arity - 1])
        for (uint32_t i = 0; i + 1 < term->arity; i++)
            add_term(set, term->args[i]);
    if (term->kind == FY_VARIABLE)
        set->words[term->variable / 64] |= (uint64_t)1 << (term->variable % 64);
}

static void add_mentioned(variable_set *set, const fy_goal *goal) {
    if (goal->term)
        add_term(set, goal->term);
    for (size_t i = 0; i < goal->part_count; i++)
        add_mentioned(set, goal->parts[i]);
}

static void add_bound(variable_set *set, const fy_goal *goal);

/* What every branch of a disjunction binds. The condition of an if belongs to its first branch. */
static void add_bound_by_every_branch(variable_set *set, const fy_goal *goal) {
    size_t first = goal->kind == FY_GOAL_IF;
    variable_set common = {0};
    if (goal->kind == FY_GOAL_IF)
        add_bound(&common, goal->parts[0]);
    for (size_t i = first; i < goal->part_count; i++) {
        const fy_goal *part = goal->parts[i];
        variable_set branch = {0};
        add_bound(&branch, part);
        bool impossible = part->kind == FY_GOAL_OR && part->part_count == 0;
        for (size_t w = 0; w < FY_COUNT(common.words) && !impossible; w++)
            common.words[w] = i == first ? common.words[w] | branch.words[w] : common.words[w] & branch.words[w];
    }
    for (size_t w = 0; w < FY_COUNT(common.words); w++)
        set->words[w] |= common.words[w];
}

/* The variables that have values in every solution of the goal. */
static void add_bound(variable_set *set, const fy_goal *goal) {
    if (goal->kind == FY_GOAL_CALL || goal->kind == FY_GOAL_BUILTIN || goal->kind == FY_GOAL_UNIFY)
        add_term(set, goal->term);
    else if (goal->kind == FY_GOAL_AGGREGATE)
        add_term(set, goal->term->args[1]);
    else if (goal->kind == FY_GOAL_OR || goal->kind == FY_GOAL_IF)
        add_bound_by_every_branch(set, goal);
    else if (goal->kind == FY_GOAL_AND)
        for (size_t i = 0; i < goal->part_count; i++)
            add_bound(set, goal->parts[i]);
}

bool fy_goal_waits(const fy_goal *const *goals, size_t count, size_t index, fy_instance instance) {
    if (goals[index]->kind == FY_GOAL_AGGREGATE || goals[index]->kind == FY_GOAL_IS_FREE)
        return false;
    variable_set mentioned = {0};
    variable_set own = {0};
    add_mentioned(&mentioned, goals[index]);
    add_bound(&own, goals[index]);
    if (memcmp(&mentioned, &own, sizeof own) == 0)
        return false;
    variable_set awaited = {0};
    for (size_t i = 0; i < count; i++)
        add_bound(&awaited, goals[i]);
    for (uint32_t v = 0; v < instance.rule->variable_count; v++)
        if (!instance.values[v] && contains(&mentioned, v) && !contains(&own, v) && contains(&awaited, v))
            return true;
    return false;
}

uint64_t fy_goal_fingerprint(const fy_goal *goal, fy_instance instance) {
    variable_set mentioned = {0};
    add_mentioned(&mentioned, goal);
    uint64_t hash = 0;
    for (uint32_t v = 0; v < instance.rule->variable_count; v++)
        if (instance.values[v] && contains(&mentioned, v))
            hash = fy_hash_mix(hash, instance.values[v]->id);
    return hash | 1;
}

static const fy_term *list_unknowns(fy_terms *terms, fy_instance instance, const fy_goal *goal) {
    variable_set bound = {0};
    add_bound(&bound, goal);
    const fy_term *unknowns[FY_MAX_VARIABLES];
    size_t count = 0;
    for (uint32_t v = 0; v < instance.rule->variable_count; v++)
        if (!instance.values[v] && contains(&bound, v))
            unknowns[count++] = fy_variable(terms, v);
    return fy_compound(terms, fy_atom(terms, "solution"), count, unknowns);
}

fy_status fy_find_solutions(fy_explainer *self, fy_instance instance, const fy_goal *goal, fy_solutions *solutions) {
    fy_rule part = *instance.rule;
    part.body = goal;
    part.head = list_unknowns(self->program->terms, instance, goal);
    *solutions = (fy_solutions){.from = instance, .shape = part.head};
    if (!part.head)
        return fy_out_of_memory(self->error);
    if (part.relation) {
        part.relation = NULL;
        FY_TRY(fy_eval_rule(self->eval, &part, instance.values, &self->rows, self->error));
    } else {
        FY_TRY(fy_question_solve(self->question, self->eval, &part, instance.values, &self->rows, self->error));
    }
    const fy_term **rows = FY_NEW(&self->arena, const fy_term *, self->rows.count);
    if (!rows)
        return fy_out_of_memory(self->error);
    for (size_t i = 0; i < self->rows.count; i++)
        rows[i] = self->rows.items[i];
    solutions->rows = rows;
    solutions->count = self->rows.count;
    return FY_OK;
}

fy_status fy_solution_at(fy_explainer *self, const fy_solutions *solutions, size_t index, fy_instance *solution) {
    const fy_rule *rule = solutions->from.rule;
    const fy_term **values = FY_NEW(&self->arena, const fy_term *, rule->variable_count);
    if (!values)
        return fy_out_of_memory(self->error);
    for (uint32_t v = 0; v < rule->variable_count; v++)
        values[v] = solutions->from.values[v];
    fy_match(solutions->shape, solutions->rows[index], values);
    *solution = (fy_instance){rule, values};
    return FY_OK;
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
    if (!values)
        return fy_out_of_memory(self->error);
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
