/* ferry lets a test wait for its variables. Most other engines run a body from left to right, so converted rules have
 * each test, and each call of a relation that only tests, after the goals that bind its variables. A test waits for no
 * variable that every caller binds, so a guard stays ahead of the recursion that it bounds. */
#include "convert/converter.h"

enum { MOST_INPUTS = 64 };

static bool is_empty(fy_variables set) {
    return fy_within(set, (fy_variables){0});
}

static bool is_test(const fy_goal *goal) {
    return goal->kind == FY_GOAL_NOT || goal->kind == FY_GOAL_DISTINCT;
}

fy_variables fy_goal_mentions(const fy_goal *goal) {
    fy_variables all = goal->term ? fy_variables_of(goal->term) : (fy_variables){0};
    for (size_t i = 0; i < goal->part_count; i++)
        all = fy_union(all, fy_goal_mentions(goal->parts[i]));
    return all;
}

fy_variables fy_goal_binds(const fy_goal *goal) {
    if (is_test(goal))
        return (fy_variables){0};
    if (goal->term)
        return fy_variables_of(goal->kind == FY_GOAL_AGGREGATE ? goal->term->args[1] : goal->term);
    fy_variables bound = {0};
    for (size_t i = 0; i < goal->part_count; i++) {
        fy_variables more = fy_goal_binds(goal->parts[i]);
        bound = goal->kind == FY_GOAL_OR && i > 0 ? fy_common(bound, more) : fy_union(bound, more);
    }
    return bound;
}

static fy_variables argument_variables(const fy_term *literal, uint64_t arguments) {
    fy_variables set = {0};
    for (uint32_t i = 0; i < literal->arity && i < MOST_INPUTS; i++)
        if (arguments >> i & 1)
            set = fy_union(set, fy_variables_of(literal->args[i]));
    return set;
}

/* The variables that should be bound before `goal` runs, and those that it can bind without help. */
typedef struct {
    fy_variables needs, gives;
} flow;

static flow flow_of(const fy_converter *converter, const fy_goal *goal) {
    flow result = {0};
    if (goal->kind == FY_GOAL_AND || goal->kind == FY_GOAL_OR) {
        for (size_t i = 0; i < goal->part_count; i++) {
            flow part = flow_of(converter, goal->parts[i]);
            result.needs = fy_union(result.needs, part.needs);
            result.gives = goal->kind == FY_GOAL_OR && i > 0 ? fy_common(result.gives, part.gives)
                                                             : fy_union(result.gives, part.gives);
        }
        return (flow){fy_without(result.needs, result.gives), result.gives};
    }
    if (goal->kind == FY_GOAL_CALL)
        result.needs = argument_variables(goal->term, converter->inputs[goal->relation->index]);
    else if (goal->kind == FY_GOAL_BUILTIN)
        result.needs = argument_variables(goal->term, goal->builtin->modes[0]);
    else if (goal->kind == FY_GOAL_AGGREGATE)
        result.needs = fy_goal_mentions(goal->parts[0]);
    else if (is_test(goal))
        result.needs = fy_goal_mentions(goal);
    result.gives = fy_without(fy_goal_binds(goal), result.needs);
    return result;
}

/* The arguments with a variable that the body cannot bind. */
static uint64_t rule_inputs(const fy_converter *converter, const fy_rule *rule) {
    fy_variables given = rule->body ? flow_of(converter, rule->body).gives : (fy_variables){0};
    uint64_t inputs = 0;
    for (uint32_t i = 0; i < rule->head->arity && i < MOST_INPUTS; i++)
        if (!fy_within(fy_variables_of(rule->head->args[i]), given))
            inputs |= (uint64_t)1 << i;
    return inputs;
}

/* The order of a pure rule cannot matter, so there each test follows its binders however the rule is called. */
fy_variables fy_given_variables(const fy_converter *converter, const fy_rule *rule) {
    if (rule->relation->pure)
        return (fy_variables){0};
    return argument_variables(rule->head, converter->given[rule->relation->index]);
}

/* Follows a goal in the order in which it will be written, and strikes off the arguments that its calls leave free.
 * True if there were any. */
static bool strike_free(fy_converter *converter, const fy_rule *rule, const fy_goal *goal, fy_variables bound,
                        fy_variables visible) {
    bool struck = false;
    if (goal->kind == FY_GOAL_CALL && (rule->relation->in_play || !goal->relation->in_play)) {
        uint64_t *given = &converter->given[goal->relation->index], before = *given;
        for (uint32_t i = 0; i < goal->term->arity && i < MOST_INPUTS; i++)
            if (!fy_within(fy_variables_of(goal->term->args[i]), bound))
                *given &= ~((uint64_t)1 << i);
        struck = *given != before;
    }
    visible = fy_union(visible, fy_goal_binds(goal));
    const fy_goal **order = goal->kind == FY_GOAL_AND ? fy_order_goals(converter, goal, bound, visible) : NULL;
    for (size_t i = 0; i < goal->part_count; i++) {
        struck |= strike_free(converter, rule, order ? order[i] : goal->parts[i], bound, visible);
        if (order)
            bound = fy_union(bound, fy_goal_binds(order[i]));
    }
    free((void *)order);
    return struck;
}

static void presume_given(fy_converter *converter, const fy_rule *rule, const fy_goal *goal) {
    if (goal->kind == FY_GOAL_CALL && goal->relation != rule->relation)
        converter->given[goal->relation->index] = UINT64_MAX;
    for (size_t i = 0; i < goal->part_count; i++)
        presume_given(converter, rule, goal->parts[i]);
}

/* A greatest fixed point. Of a keyword, engines bind only the role of legal, goal and sees. */
static void find_given(fy_converter *converter) {
    const fy_program *program = converter->program;
    for (size_t i = 0; i < program->rules.count; i++)
        if (program->rules.items[i]->body)
            presume_given(converter, program->rules.items[i], program->rules.items[i]->body);
    for (int i = 0; i < FY_KEYWORD_COUNT; i++)
        converter->given[program->keywords[i]->index] =
            i == FY_LEGAL || i == FY_GOAL || (i == FY_SEES && !program->calls_sees);
    for (bool struck = true; struck && !converter->out_of_memory;) {
        struck = false;
        for (size_t i = program->relations.count; i-- > 0;) {
            const fy_relation *relation = program->relations.items[i];
            for (size_t j = 0; !relation->pure && j < relation->rules.count; j++) {
                const fy_rule *rule = relation->rules.items[j];
                struck |= rule->body && strike_free(converter, rule, rule->body, fy_given_variables(converter, rule),
                                                    fy_variables_of(rule->head));
            }
        }
    }
}

void fy_find_inputs(fy_converter *converter) {
    const fy_program *program = converter->program;
    converter->inputs = FY_ALLOCATE(uint64_t, program->relations.count);
    converter->given = FY_ALLOCATE(uint64_t, program->relations.count);
    converter->out_of_memory |= !converter->inputs || !converter->given;
    for (size_t i = 0; converter->inputs && i < program->relations.count; i++) {
        const fy_relation *relation = program->relations.items[i];
        for (size_t j = 0; j < relation->rules.count; j++)
            converter->inputs[i] |= rule_inputs(converter, relation->rules.items[j]);
    }
    if (!converter->out_of_memory)
        find_given(converter);
}

typedef struct {
    const fy_goal *goal; /* NULL once it is placed. */
    fy_variables needs;
} candidate;

/* The first that is ready; failing that, the first that may bind something; failing that, `first`. */
static size_t choose(const candidate *candidates, size_t first, size_t count, fy_variables bound) {
    size_t binder = count;
    for (size_t i = first; i < count; i++) {
        if (candidates[i].goal && fy_within(candidates[i].needs, bound))
            return i;
        if (candidates[i].goal && binder == count && !is_empty(fy_without(fy_goal_binds(candidates[i].goal), bound)))
            binder = i;
    }
    return binder < count ? binder : first;
}

const fy_goal **fy_order_goals(fy_converter *converter, const fy_goal *conjunction, fy_variables bound,
                               fy_variables visible) {
    size_t count = conjunction->part_count;
    candidate *candidates = FY_ALLOCATE(candidate, count);
    const fy_goal **order = candidates ? FY_ALLOCATE(const fy_goal *, count) : NULL;
    converter->out_of_memory |= !order;
    for (size_t i = 0; order && i < count; i++)
        candidates[i] =
            (candidate){conjunction->parts[i], fy_common(flow_of(converter, conjunction->parts[i]).needs, visible)};
    for (size_t placed = 0, first = 0; order && placed < count; placed++) {
        while (!candidates[first].goal)
            first++;
        candidate *chosen = &candidates[choose(candidates, first, count, bound)];
        order[placed] = chosen->goal;
        bound = fy_union(fy_union(bound, chosen->needs), fy_goal_binds(chosen->goal));
        chosen->goal = NULL;
    }
    free(candidates);
    return order;
}
