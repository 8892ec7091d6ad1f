#include "plan/project.h"

#include "plan/draft.h"

#include <assert.h>
#include <stdio.h>

enum { MOST_GOALS = 32 };

typedef struct {
    fy_planner *planner;
    const fy_rule *rule;
    size_t count;
    const fy_goal *goals[MOST_GOALS];
    fy_variables mentions[MOST_GOALS];
    unsigned helpers;
} projection;

/* Some goals of the body, with bit i for goal i. */
typedef struct {
    uint32_t goals;
    fy_variables inside, shared;
} group;

static void tally_goal(const fy_goal *goal, fy_variables *variables) {
    if (goal->term)
        fy_tally_variables(goal->term, variables, variables);
    for (size_t i = 0; i < goal->part_count; i++)
        tally_goal(goal->parts[i], variables);
}

static fy_scope scope_of(const fy_goal *goal) {
    fy_scope scope = goal->kind == FY_GOAL_CALL ? goal->relation->scope : FY_STATIC;
    for (size_t i = 0; i < goal->part_count; i++) {
        fy_scope part = scope_of(goal->parts[i]);
        scope = FY_MAX(scope, part);
    }
    return scope;
}

static unsigned count_of(fy_variables variables) {
    unsigned count = 0;
    for (int i = 0; i < FY_VARIABLE_WORDS; i++)
        count += (unsigned)__builtin_popcountll(variables.words[i]);
    return count;
}

/* False if the goals gain nothing by standing apart, since the rest has no variable that they lack. */
static bool make_group(const projection *self, uint32_t goals, group *made) {
    fy_variables outside = fy_variables_of(self->rule->head);
    *made = (group){.goals = goals};
    for (size_t i = 0; i < self->count; i++) {
        fy_variables *side = goals >> i & 1 ? &made->inside : &outside;
        *side = fy_union(*side, self->mentions[i]);
    }
    made->shared = fy_common(made->inside, outside);
    return !fy_within(outside, made->inside);
}

/* Of the groups that hide some variable, the one that shares the fewest. */
static bool choose_group(const projection *self, group *best) {
    fy_variables head = fy_variables_of(self->rule->head);
    *best = (group){0};
    for (uint32_t variable = 0; variable < self->rule->variable_count; variable++) {
        uint32_t goals = 0;
        for (size_t i = 0; i < self->count && !fy_has(&head, variable); i++)
            goals |= (uint32_t)fy_has(&self->mentions[i], variable) << i;
        group candidate;
        if (__builtin_popcount(goals) > 1 && make_group(self, goals, &candidate) &&
            (!best->goals || count_of(candidate.shared) < count_of(best->shared)))
            *best = candidate;
    }
    return best->goals != 0;
}

static const fy_goal *conjunction_of(projection *self, const fy_goal *const *goals, size_t count) {
    fy_arena *arena = &self->planner->arena;
    fy_goal *all = FY_NEW(arena, fy_goal, 1);
    const fy_goal **parts = fy_arena_copy(arena, (const void *)goals, count, sizeof(const fy_goal *));
    if (!all || !parts)
        return fy_planner_keep(self->planner, NULL);
    *all = (fy_goal){.kind = FY_GOAL_AND, .depth = self->rule->body->depth, .part_count = count, .parts = parts};
    return all;
}

static const fy_term *head_for(projection *self, fy_variables shared) {
    fy_terms *terms = self->planner->program->terms;
    const fy_term *args[FY_MAX_VARIABLES];
    size_t arity = 0;
    FY_EACH_VARIABLE (variable, &shared)
        args[arity++] = fy_variable(terms, variable);
    char name[48];
    snprintf(name, sizeof name, "part %u of rule %u", ++self->helpers, self->rule->index);
    return fy_compound(terms, fy_atom(terms, name), arity, args);
}

/* Such a rule has an entry with no value. */
static bool note_made(fy_planner *planner, const fy_rule *rule) {
    return fy_planner_keep(planner, fy_map_insert(&planner->projections, FY_KEY(rule)));
}

bool fy_is_projection(const fy_planner *planner, const fy_rule *rule) {
    const fy_map_entry *entry = fy_map_find(&planner->projections, FY_KEY(rule));
    return entry && !entry->pointer;
}

/* Replaces the goals by a call. The new relation takes after the rule's own, which never has stored rows. */
static bool extract(projection *self, const group *chosen) {
    struct helper {
        fy_relation relation;
        fy_rule rule;
        const fy_rule *rules[1];
        fy_goal call;
    } *helper = FY_NEW(&self->planner->arena, struct helper, 1);
    const fy_goal *taken[MOST_GOALS];
    size_t count = 0, kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (chosen->goals >> i & 1)
            taken[count++] = self->goals[i];
        self->goals[kept] = self->goals[i];
        self->mentions[kept] = self->mentions[i];
        kept += !(chosen->goals >> i & 1) || count == 1;
    }
    assert(count > 0);
    const fy_term *head = head_for(self, chosen->shared);
    const fy_goal *body = conjunction_of(self, taken, count);
    if (!helper || !head || !body)
        return fy_planner_keep(self->planner, NULL);

    helper->rule = *self->rule;
    helper->rule.head = head;
    helper->rule.body = body;
    helper->rule.relation = &helper->relation;
    helper->rules[0] = &helper->rule;
    helper->relation = *self->rule->relation;
    helper->relation.name = fy_functor(head);
    helper->relation.arity = head->arity;
    helper->relation.rules = (fy_rule_vector){helper->rules, 1, 1};
    helper->relation.heads.keys = NULL;
    helper->relation.heads.count = 0;
    helper->relation.scope = scope_of(body);
    helper->call = (fy_goal){.kind = FY_GOAL_CALL, .span = taken[0]->span, .term = head, .relation = &helper->relation};
    self->goals[__builtin_ctz(chosen->goals)] = &helper->call;
    self->mentions[__builtin_ctz(chosen->goals)] = chosen->shared;
    self->count = kept;
    return note_made(self->planner, &helper->rule);
}

static const fy_rule *project(fy_planner *planner, const fy_rule *rule) {
    projection self = {planner, rule, .count = rule->body->part_count};
    for (size_t i = 0; i < self.count; i++)
        tally_goal(self.goals[i] = rule->body->parts[i], &self.mentions[i]);
    group chosen;
    for (size_t i = 0; i < self.count; i++) /* The branches of a choice may give the same answers. */
        if (self.goals[i]->kind == FY_GOAL_OR && make_group(&self, 1U << i, &chosen) && count_of(chosen.shared) > 2 &&
            scope_of(self.goals[i]) != FY_STATIC && !extract(&self, &chosen))
            return rule;
    while (choose_group(&self, &chosen))
        if (!extract(&self, &chosen))
            return rule;
    fy_rule *projected = self.helpers ? fy_planner_keep(planner, FY_NEW(&planner->arena, fy_rule, 1)) : NULL;
    if (!projected)
        return rule;
    *projected = *rule;
    projected->body = conjunction_of(&self, self.goals, self.count);
    return projected->body && note_made(planner, projected) ? projected : rule;
}

const fy_rule *fy_project(fy_planner *planner, const fy_rule *rule) {
    const fy_relation *relation = rule->relation;
    if (!relation || !relation->pure || relation->scope == FY_STATIC || !rule->body ||
        rule->body->kind != FY_GOAL_AND || rule->body->part_count > MOST_GOALS)
        return rule;
    const fy_map_entry *known = fy_map_find(&planner->projections, FY_KEY(rule));
    if (known)
        return known->pointer ? known->pointer : rule;
    const fy_rule *projected = project(planner, rule);
    fy_map_entry *entry = fy_planner_keep(planner, fy_map_insert(&planner->projections, FY_KEY(rule)));
    if (entry)
        entry->pointer = (void *)projected;
    return projected;
}
