/* From the normal form of a rule to a clause in the target's own words. */
#include "convert/converter.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    fy_variables bound;
    fy_variables visible; /* Bound by the caller or by some goal, and so not local to a negation. */
} scope;

static const fy_term *translate(fy_converter *converter, const fy_goal *goal, scope at);

void fy_cannot_express(fy_converter *converter, fy_span span, const char *help, const char *format, ...) {
    if (converter->obstacle.status != FY_OK)
        return;
    char what[320];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    fy_fail(&converter->obstacle, FY_INVALID, span, "%s cannot express %s", converter->dialect->title, what);
    fy_suggest(&converter->obstacle, "%s", help);
}

const fy_term *fy_apply(fy_converter *converter, const char *name, size_t arity, const fy_term *const *args) {
    fy_terms *terms = converter->program->terms;
    return fy_checked(converter, fy_compound(terms, fy_atom(terms, name), arity, args));
}

static const fy_term *negate(fy_converter *converter, const fy_term *goal) {
    return FY_APPLY(converter, converter->dialect->negation, goal);
}

static const fy_term *literal(fy_converter *converter, const fy_term *name, const fy_term *term, fy_span span) {
    if (!fy_checked(converter, term))
        return NULL;
    fy_check_arguments(converter, term, span);
    return fy_checked(converter, fy_compound(converter->program->terms, name, term->arity, term->args));
}

static const fy_term *distinct(fy_converter *converter, const fy_goal *goal) {
    return literal(converter, fy_atom(converter->program->terms, converter->dialect->distinct), goal->term, goal->span);
}

static const fy_term *join(fy_converter *converter, bool all, size_t count, const fy_term *const *parts) {
    const char *name = all ? converter->dialect->conjunction : converter->dialect->disjunction;
    if (converter->target == FY_SYNTAX_KIF && count != 1)
        return fy_apply(converter, name, count, parts);
    if (count == 0)
        return all ? fy_apply(converter, "true", 0, NULL) : negate(converter, fy_apply(converter, "true", 0, NULL));
    const fy_term *rest = parts[--count];
    while (count > 0)
        rest = FY_APPLY(converter, name, parts[--count], rest);
    return rest;
}

static const fy_term *connective(fy_converter *converter, const fy_goal *goal, scope at) {
    bool all = goal->kind == FY_GOAL_AND;
    const fy_goal **order = all ? fy_order_goals(converter, goal, at.bound, at.visible) : NULL;
    const fy_term **parts = FY_ALLOCATE(const fy_term *, goal->part_count);
    bool ready = parts && (order || !all);
    for (size_t i = 0; ready && i < goal->part_count; i++) {
        parts[i] = translate(converter, all ? order[i] : goal->parts[i], at);
        if (all)
            at.bound = fy_union(at.bound, fy_goal_binds(order[i]));
    }
    const fy_term *whole = ready ? join(converter, all, goal->part_count, parts) : NULL;
    free((void *)order);
    free((void *)parts);
    return fy_checked(converter, whole);
}

void fy_add_helper(fy_converter *converter, const fy_term *head, const fy_term *body) {
    converter->out_of_memory |= !head || !FY_PUSH(&converter->helpers, (fy_clause){head, body});
}

static const fy_term *negation(fy_converter *converter, const fy_goal *goal, scope at) {
    const fy_goal *part = goal->parts[0];
    fy_variables mentioned = fy_goal_mentions(part);
    bool has_locals = !fy_within(mentioned, at.visible);
    if (part->kind == FY_GOAL_UNIFY && !has_locals)
        return distinct(converter, part);
    at.bound = at.visible;
    if (part->kind == FY_GOAL_NOT && !has_locals && converter->target == FY_SYNTAX_KIF)
        return translate(converter, part->parts[0], at);
    return negate(converter, translate(converter, part, at));
}

static const fy_term *unification(fy_converter *converter, const fy_goal *goal, scope at) {
    fy_terms *terms = converter->program->terms;
    if (converter->target == FY_SYNTAX_PROLOG)
        return literal(converter, fy_atom(terms, "="), goal->term, goal->span);
    if (converter->target == FY_SYNTAX_KIF || fy_within(fy_variables_of(goal->term), at.bound))
        return negate(converter, distinct(converter, goal));
    if (!converter->same)
        converter->same = fy_fresh_name(converter, "equal");
    return literal(converter, converter->same, goal->term, goal->span);
}

static const fy_term *inexpressible(fy_converter *converter, const fy_goal *goal, const char *what, const char *help) {
    fy_cannot_express(converter, goal->span, help, "%s", what);
    return fy_apply(converter, "true", 0, NULL);
}

/* Infix has sums, differences and one comparison, all of plain numbers. NULL if that is not enough. */
static const fy_term *infix_arithmetic(fy_converter *converter, const fy_term *goal) {
    if (fy_term_is(goal, "plus", 3))
        return goal;
    if (goal->arity != 2 || goal->args[0]->arity > 0)
        return NULL;
    const fy_term *left = goal->args[0], *right = goal->args[1];
    bool adds = fy_term_is(right, "+", 2);
    if (fy_term_is(goal, "is", 2) && (adds || fy_term_is(right, "-", 2)) && right->depth == 1)
        return FY_APPLY(converter, adds ? "plus" : "minus", right->args[0], right->args[1], left);
    bool rising = fy_term_is(goal, "=<", 2) || fy_term_is(goal, ">", 2);
    if (right->arity > 0 || !(rising || fy_term_is(goal, ">=", 2) || fy_term_is(goal, "<", 2)))
        return NULL;
    const fy_term *test = rising ? FY_APPLY(converter, "leq", left, right) : FY_APPLY(converter, "leq", right, left);
    return strchr(goal->functor->name, '=') ? test : negate(converter, test);
}

/* Of infix's plus, minus and leq. */
static const fy_term *prolog_arithmetic(fy_converter *converter, const fy_term *goal) {
    const fy_term *const *args = goal->args;
    if (fy_term_is(goal, "leq", 2))
        return FY_APPLY(converter, "=<", args[0], args[1]);
    return fy_term_is(goal, "minus", 3) ? FY_APPLY(converter, "plus", args[1], args[2], args[0]) : goal;
}

/* A choice among constants, as in between(1, 3, X) or member(X, [a, b]), becomes a relation with a fact for each.
 * NULL if `goal` is no such thing. */
static const fy_term *tabulate(fy_converter *converter, const fy_goal *goal) {
    enum { MOST_NUMBERS = 1000 };
    fy_terms *terms = converter->program->terms;
    const fy_term *const *args = goal->term->args;
    bool is_list = fy_term_is(goal->term, "member", 2) && args[1]->ground && fy_term_is(args[1], FY_CONS_NAME, 2);
    bool is_range = fy_term_is(goal->term, "between", 3) && args[0]->kind == FY_INTEGER &&
                    args[1]->kind == FY_INTEGER && args[0]->value <= args[1]->value &&
                    (uint64_t)args[1]->value - (uint64_t)args[0]->value < MOST_NUMBERS;
    if (!is_list && !is_range)
        return NULL;
    const fy_term *name = fy_helper_name(converter, is_list ? "choice" : "range");
    for (const fy_term *list = args[1]; fy_term_is(list, FY_CONS_NAME, 2); list = list->args[1])
        fy_add_helper(converter, literal(converter, name, fy_compound(terms, name, 1, list->args), goal->span), NULL);
    for (int64_t i = 0; is_range && i <= args[1]->value - args[0]->value; i++)
        fy_add_helper(converter,
                      fy_compound(terms, name, 1, (const fy_term *[]){fy_integer(terms, args[0]->value + i)}), NULL);
    return literal(converter, name, fy_compound(terms, name, 1, is_list ? args : args + 2), goal->span);
}

static const fy_term *builtin(fy_converter *converter, const fy_goal *goal) {
    if (converter->target == FY_SYNTAX_PROLOG)
        return prolog_arithmetic(converter, goal->term);
    const fy_term *term = tabulate(converter, goal);
    if (!term && converter->target == FY_SYNTAX_INFIX)
        term = infix_arithmetic(converter, goal->term);
    if (term)
        return term;
    char what[64];
    snprintf(what, sizeof what, "the built-in `%s/%u`", goal->builtin->name, goal->builtin->arity);
    return inexpressible(converter, goal, what, "define the relation by facts, as a table of successors does for sums");
}

static const fy_term *aggregate(fy_converter *converter, const fy_goal *goal, scope at) {
    if (converter->target == FY_SYNTAX_KIF || goal->aggregate != FY_COUNT_OF || goal->term->arity != 3)
        return inexpressible(converter, goal, "this aggregate", "count or collect with a recursive relation");
    const fy_term *part = translate(converter, goal->parts[0], at);
    const fy_term *count = goal->term->args[1], *counted = goal->term->args[2];
    fy_check_arguments(converter, goal->term, goal->span);
    if (converter->target == FY_SYNTAX_INFIX)
        return FY_APPLY(converter, "countofall", counted, part, count);
    return FY_APPLY(converter, "aggregate_all", fy_apply(converter, "count", 0, NULL), counted, part, count);
}

static const fy_term *translate(fy_converter *converter, const fy_goal *goal, scope at) {
    at.visible = fy_union(at.visible, fy_goal_binds(goal));
    switch (goal->kind) {
    case FY_GOAL_CALL:
        if (goal->relation->library || goal->relation->specialised)
            return inexpressible(converter, goal,
                                 goal->relation->specialised ? "a goal that is passed as a value" : "Prolog's library",
                                 "write out the rules that it stands for");
        return literal(converter, fy_relation_name(converter, goal->relation), goal->term, goal->span);
    case FY_GOAL_DISTINCT:
        return distinct(converter, goal);
    case FY_GOAL_UNIFY:
        return unification(converter, goal, at);
    case FY_GOAL_AND:
    case FY_GOAL_OR:
        return connective(converter, goal, at);
    case FY_GOAL_NOT:
        return negation(converter, goal, at);
    case FY_GOAL_BUILTIN:
        return builtin(converter, goal);
    case FY_GOAL_AGGREGATE:
        return aggregate(converter, goal, at);
    case FY_GOAL_IS_FREE:
        return inexpressible(converter, goal, "a test for an unbound variable", "write a relation for each case");
    case FY_GOAL_CUT:
        return inexpressible(converter, goal, "a cut", "give each later rule the negation of this one's condition");
    case FY_GOAL_IF:
        break;
    }
    return inexpressible(converter, goal, "a commitment to the first solution",
                         "write a rule for each case, and negate the condition in the second");
}

fy_clause fy_translate_rule(fy_converter *converter, const fy_rule *rule) {
    converter->rule = rule;
    converter->helpers.count = 0;
    converter->obstacle.status = FY_OK;
    if (fy_is_moded(rule->relation))
        fy_cannot_express(converter, rule->relation->table_span,
                          "derive every value, and negate the existence of a better one",
                          "a table with `min` or `max`");
    fy_clause clause = {literal(converter, fy_relation_name(converter, rule->relation), rule->head, rule->head_span),
                        NULL};
    if (rule->body)
        clause.body =
            translate(converter, rule->body, (scope){fy_given_variables(converter, rule), fy_variables_of(rule->head)});
    if (converter->target == FY_SYNTAX_KIF && converter->obstacle.status == FY_OK && !converter->out_of_memory)
        clause = fy_standard_kif(converter, clause);
    if (converter->obstacle.status != FY_OK && converter->obstacle.span.end == 0)
        converter->obstacle.span = rule->head_span;
    return clause;
}
