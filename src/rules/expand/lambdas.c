/* call/N, and the lambdas of library(yall).
 *
 * Prolog copies a lambda each time that it calls it, so a variable with a value by then is shared with the rule, and
 * any other is the lambda's own. A lambda is *closed* where it is written: its own variables become placeholders, which
 * makes it a term like any other. Each call opens it again, with fresh variables. */
#include "rules/expand/expand.h"

typedef struct {
    fy_builder *builder;
    const fy_node *whole, *lambda;
    bool early; /* The lambda is within a passed goal whose other parts may yet bind its variables. */
    /* Of the variables that may or may not have values, as those of the head do: */
    fy_variables awaited;     /* These are shared, so they must have one. */
    const fy_node *undecided; /* This is also a parameter, so either may be meant. */
} closer;

static const fy_node *placeholder(fy_builder *builder, const fy_node *variable) {
    fy_node like = {FY_NODE_CONSTANT, .span = variable->span, .symbol = fy_functor(variable->symbol)};
    const fy_node *spelling = fy_remake_node(builder, &like, 0, NULL);
    like.symbol = variable->symbol;
    const fy_node *identity = fy_remake_node(builder, &like, 0, NULL);
    like.symbol = fy_nil(builder->program->terms);
    return fy_remake_node(builder, &like, FY_NODES(spelling, identity));
}

static bool is_shared(closer *self, const fy_node *variable) {
    const fy_node *head = self->lambda->children[0];
    if (fy_is_anonymous(variable))
        return false;
    if (fy_node_has_form(head, "/", 2) && fy_count_variable(head->children[0], variable->symbol) > 0)
        return true;
    const fy_open_rule *rule = &self->builder->rule;
    uint32_t number = fy_variable_number(self->builder, variable->symbol);
    if (self->early && fy_spend(self->builder, self->whole->depth) &&
        fy_count_variable(self->whole, variable->symbol) > fy_count_variable(self->lambda, variable->symbol))
        return true;
    if (number == rule->variable_count)
        return false;
    if (self->early)
        return fy_has(&rule->bound, number) || fy_has(&rule->perhaps_bound, number);
    if (fy_has(&rule->bound, number))
        return true;
    if (fy_has(&rule->perhaps_bound, number) && fy_count_variable(head, variable->symbol) > 0)
        self->undecided = variable;
    else if (fy_has(&rule->perhaps_bound, number))
        fy_include(&self->awaited, number);
    return fy_has(&rule->perhaps_bound, number);
}

static const fy_node *close_part(closer *self, const fy_node *node) {
    if (node->kind == FY_NODE_VARIABLE)
        return is_shared(self, node) ? node : placeholder(self->builder, node);
    if (node->closed || node->count == 0)
        return node;
    const fy_node **parts = FY_NEW(&self->builder->expansion->arena, const fy_node *, node->count);
    for (uint32_t i = 0; parts && i < node->count; i++)
        parts[i] = close_part(self, node->children[i]);
    return parts ? fy_remake_node(self->builder, node, node->count, parts) : NULL;
}

/* Within a control construct, only the variables that are surely a lambda's own are replaced. It is closed later, when
 * it is known what the goals before it bind. */
static const fy_node *close_lambdas(closer *self, const fy_node *goal, int use, bool early) {
    fy_builder *builder = self->builder;
    if (goal->count == 0 || goal->closed)
        return goal;
    early |= fy_is_control_construct(builder, goal, use) && !fy_node_named(goal, ":");
    bool is_lambda = fy_is_lambda(goal);
    const fy_node **parts = FY_NEW(&builder->expansion->arena, const fy_node *, goal->count);
    for (uint32_t i = 0; parts && i < goal->count; i++) {
        int part_use = is_lambda ? FY_AS_DATA : fy_use_of(builder, goal, use, i);
        self->lambda = goal;
        self->early = early;
        if (is_lambda && i < 2)
            parts[i] = close_part(self, goal->children[i]);
        else
            parts[i] =
                part_use == FY_AS_DATA ? goal->children[i] : close_lambdas(self, goal->children[i], part_use, early);
    }
    fy_node *closed = parts ? fy_remake_node(builder, goal, goal->count, parts) : NULL;
    if (closed)
        closed->closed = is_lambda && !early;
    return closed;
}

static const fy_goal *lower_both_ways(fy_builder *builder, const fy_node *node, fy_goal_lowering *lower,
                                      const fy_node *variable) {
    fy_open_rule *rule = &builder->rule;
    fy_variables bound = rule->bound, perhaps_bound = rule->perhaps_bound, only = {0};
    fy_include(&only, fy_variable_number(builder, variable->symbol));
    rule->perhaps_bound = fy_without(perhaps_bound, only);
    const fy_goal *own = fy_lower_closed(builder, node, lower);
    rule->perhaps_bound = perhaps_bound;
    rule->bound = fy_union(bound, only);
    const fy_goal *shared = fy_lower_closed(builder, node, lower);
    rule->bound = bound;
    const fy_term *test = fy_make_term(builder, "var", FY_TERMS(fy_lower_term(builder, variable)));
    return fy_make_branch(builder, FY_GOAL_IF, node->span,
                          FY_GOALS(fy_make_leaf(builder, FY_GOAL_IS_FREE, FY_NOWHERE, test), own, shared));
}

const fy_goal *fy_lower_closed(fy_builder *builder, const fy_node *node, fy_goal_lowering *lower) {
    closer self = {.builder = builder, .whole = node};
    const fy_node *closed = fy_spend(builder, node->count) ? close_lambdas(&self, node, 0, false) : NULL;
    if (!closed)
        return NULL;
    if (self.undecided)
        return lower_both_ways(builder, node, lower, self.undecided);
    const fy_goal *goal = lower(builder, closed);
    if (fy_within(self.awaited, (fy_variables){0}))
        return goal;
    const fy_term *known = fy_make_term(builder, "$known", FY_TERMS(fy_make_tuple(builder, "shared", &self.awaited)));
    /* As a condition, since the goal could go ahead of a mere conjunct. */
    return fy_make_branch(
        builder, FY_GOAL_IF, FY_NOWHERE,
        FY_GOALS(fy_make_builtin(builder, FY_NOWHERE, known), goal, fy_make_truth(builder, FY_NOWHERE, false)));
}

static const fy_goal *refuse_lambda(fy_builder *builder, const fy_node *lambda, const char *problem) {
    fy_suggest(fy_report_error(builder->diagnostics, lambda->span, "%s", problem),
               "write a lambda as in [X, Y]>>(Y is X + 1), with a parameter for each argument that it is given");
    return NULL;
}

/* A parameter that is a variable of its own is replaced by its argument. Any other is unified with it. */
static const fy_goal *apply_lambda(fy_builder *builder, const fy_node *call) {
    const fy_node *parameters = fy_lambda_parameters(call);
    uint32_t count = parameters->count > 0 ? parameters->count - 1 : 0, given = call->count - 2;
    if (count > 0 ? parameters->kind != FY_NODE_LIST || !fy_is_nil(parameters->children[count]->symbol)
                  : !fy_is_nil(parameters->symbol))
        return refuse_lambda(builder, call, "the parameters of a lambda must be a list");
    if (count > given)
        return refuse_lambda(builder, call, "this lambda has more parameters than it is given arguments");
    const fy_node **goals = FY_NEW(&builder->expansion->arena, const fy_node *, count + 1);
    if (!goals)
        return NULL;
    fy_copier opener = {.builder = builder, .renames = true, .opens = true, .passed = true};
    size_t goal_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const fy_node *parameter = parameters->children[i];
        const fy_node *argument =
            fy_copy_once(&(fy_copier){.builder = builder, .names_anonymous = true}, call->children[2 + i]);
        const fy_term *own =
            parameter->count > 0 && fy_is_nil(parameter->symbol) ? parameter->children[1]->symbol : NULL;
        if (own && !fy_map_find(&opener.values, FY_KEY(own)) &&
            (fy_term_is(own, "_", 0) || fy_set_value(&opener, own, argument)))
            continue;
        fy_node *equation =
            fy_make_node(builder, "=", parameter->span, FY_NODES(fy_copy_node(&opener, parameter), argument));
        if (equation)
            equation->passed = true;
        goals[goal_count++] = equation;
    }
    const fy_node *body = fy_make_node(builder, "call", call->span, FY_NODES(fy_copy_once(&opener, call->children[1])));
    goals[goal_count++] =
        fy_add_arguments(builder, body, given - count, (const fy_node *const *)call->children + 2 + count);
    for (size_t i = 0; i < goal_count; i++)
        if (!goals[i])
            return NULL;
    return fy_lower_conjunction(builder, FY_NOWHERE, goal_count, (fy_node *const *)goals);
}

const fy_goal *fy_lower_lambda(fy_builder *builder, const fy_node *node) {
    return node->count < 2 ? fy_make_lookup(builder, node->span, fy_lower_term(builder, node))
                           : fy_lower_closed(builder, node, apply_lambda);
}

const fy_goal *fy_lower_call(fy_builder *builder, const fy_node *node) {
    if (node->count == 0)
        return fy_make_lookup(builder, node->span, node->symbol);
    const fy_node *closure = node->children[0], *name = closure;
    while (fy_node_has_form(name, ":", 2))
        name = name->children[1];
    if (name->kind == FY_NODE_VARIABLE)
        return fy_lower_goal(builder, name);
    if (name->kind == FY_NODE_LIST || name->symbol->kind != FY_ATOM || (name->count > 0 && fy_is_nil(name->symbol)))
        return fy_lower_goal(builder, name); /* Which refuses it. */
    fy_node *goal = fy_add_arguments(builder, closure, node->count - 1, (const fy_node *const *)node->children + 1);
    if (!goal)
        return NULL;
    goal->passed = true;
    return fy_lower_enclosed(builder, goal);
}
