/* Standard KIF has only atoms, negated atoms, distinct, and disjunctions of those three, and it wants each variable of
 * a head or a test to occur in a positive atom. This rewrites a clause in which and, or and not nest freely, and in
 * which (not (distinct a b)) unifies: equalities are substituted away, and any other goal moves into a helper. */
#include "convert/converter.h"

#include "syntax/pattern.h"

enum { MOST_SYMBOLS = 1 << 20 }; /* In a clause. Each substitution may double it. */

static const fy_term *standard_clause(fy_converter *converter, const fy_term **head, const fy_term *body);

static bool is_a(const fy_term *goal, const char *connective) {
    return fy_term_is(goal, connective, goal->arity);
}

static bool is_equality(const fy_term *goal) {
    return is_a(goal, "not") && is_a(goal->args[0], "distinct");
}

static bool is_atom(const fy_term *goal) {
    return !is_a(goal, "and") && !is_a(goal, "or") && !is_a(goal, "not") && !is_a(goal, "distinct");
}

static const fy_term *join(fy_converter *converter, const char *connective, const fy_term_vector *parts) {
    return parts->count == 1 ? parts->items[0] : fy_apply(converter, connective, parts->count, parts->items);
}

static void push(fy_converter *converter, fy_term_vector *goals, const fy_term *goal) {
    converter->out_of_memory |= !goal || !FY_PUSH(goals, goal);
}

static bool plainly_fails(const fy_term *goal) {
    if (is_a(goal, "not"))
        return fy_term_is(goal->args[0], "and", 0);
    bool all = is_a(goal, "and"), any = is_a(goal, "or");
    for (uint32_t i = 0; (all || any) && i < goal->arity; i++)
        if (plainly_fails(goal->args[i]) == all)
            return all;
    return any;
}

static void flatten(fy_converter *converter, const fy_term *goal, const char *connective, fy_term_vector *parts) {
    for (uint32_t i = 0; is_a(goal, connective) && i < goal->arity; i++)
        flatten(converter, goal->args[i], connective, parts);
    if (!is_a(goal, connective) && !plainly_fails(goal))
        push(converter, parts, goal);
}

/* The variables of a goal but for those that occur only under a negation, where they may be local. */
static fy_variables exposed(const fy_term *goal) {
    if (!is_a(goal, "and") && !is_a(goal, "or"))
        return is_a(goal, "not") && !is_equality(goal) ? (fy_variables){0} : fy_variables_of(goal);
    fy_variables all = {0};
    for (uint32_t i = 0; i < goal->arity; i++)
        all = fy_union(all, exposed(goal->args[i]));
    return all;
}

/* What is bound after `goal`. Adds to *early the variables that it tests while they are unbound. */
static fy_variables run(const fy_term *goal, fy_variables bound, fy_variables *early) {
    fy_variables own = fy_variables_of(goal);
    if (is_a(goal, "and")) {
        for (uint32_t i = 0; i < goal->arity; i++)
            bound = run(goal->args[i], bound, early);
        return bound;
    }
    if (is_a(goal, "or")) {
        for (uint32_t i = 0; i < goal->arity; i++)
            own = fy_common(own, run(goal->args[i], bound, early));
        return fy_union(bound, own);
    }
    bool binds = is_atom(goal);
    for (int side = 0; is_equality(goal) && side < 2; side++)
        binds |= fy_within(fy_variables_of(goal->args[0]->args[side]), bound);
    if (!binds)
        *early = fy_union(*early, fy_without(own, bound));
    return binds ? fy_union(bound, own) : bound;
}

static fy_variables binds(const fy_term *goal) {
    return run(goal, (fy_variables){0}, &(fy_variables){0});
}

/* Those of `wanted` that the goal does not bind in time by itself. */
static fy_variables lacks(const fy_term *goal, fy_variables wanted) {
    fy_variables early = {0}, bound = run(goal, (fy_variables){0}, &early);
    return fy_union(fy_without(wanted, bound), fy_common(wanted, early));
}

static bool overlap(fy_variables left, fy_variables right) {
    return !fy_within(fy_common(left, right), (fy_variables){0});
}

/* Whether the goal may lead back to the rule in hand. */
static bool may_recur(const fy_converter *converter, const fy_term *goal) {
    if (is_atom(goal))
        return fy_map_find(&converter->recursive, FY_KEY(fy_functor(goal))) != NULL;
    for (uint32_t i = 0; !is_a(goal, "distinct") && i < goal->arity; i++)
        if (may_recur(converter, goal->args[i]))
            return true;
    return false;
}

/* Where a goal stands in its clause. */
typedef struct {
    const fy_term_vector *before; /* The goals that run first, already standard. */
    fy_variables bound;           /* By those. */
    fy_variables shared;          /* The variables that are not the goal's own. */
} place;

/* Moves `goal` into a new relation, and returns the call. To be safe alone, the helper repeats the earlier goals that
 * bind what it only tests. It takes their variables as arguments, so they are known to hold and change nothing. A goal
 * that may recur is not repeated under a negation, which would put that on a cycle. */
static const fy_term *extract(fy_converter *converter, const fy_term *goal, const place *at, bool negated) {
    fy_variables kept = fy_common(fy_variables_of(goal), at->shared), needed = lacks(goal, kept), given = {0};
    bool avoids_cycles = negated && converter->rule->relation->recursive;
    for (size_t i = at->before->count; goal && i-- > 0;) {
        const fy_term *binder = at->before->items[i];
        if (!overlap(binds(binder), needed) || (avoids_cycles && may_recur(converter, binder)))
            continue;
        fy_variables more = fy_common(fy_variables_of(binder), at->bound);
        kept = fy_union(kept, more);
        given = fy_union(given, binds(binder));
        needed = fy_without(fy_union(needed, more), given);
        goal = FY_APPLY(converter, "and", binder, goal);
    }
    fy_terms *terms = converter->program->terms;
    fy_term_vector args = {0};
    FY_EACH_VARIABLE (variable, &kept)
        push(converter, &args, fy_variable(terms, variable));
    const fy_term *name = fy_helper_name(converter, negated ? "exists" : "branch");
    const fy_term *call = fy_checked(converter, fy_compound(terms, name, args.count, args.items)), *head = call;
    free((void *)args.items);
    if (!goal || converter->out_of_memory)
        return NULL;
    converter->out_of_memory |= may_recur(converter, goal) && !fy_map_insert(&converter->recursive, FY_KEY(name));
    const fy_term *body = standard_clause(converter, &head, goal);
    fy_add_helper(converter, head, body);
    return call;
}

static const fy_term *standard_literal(fy_converter *converter, const fy_term *goal, const place *at) {
    if (is_atom(goal) || is_a(goal, "distinct"))
        return goal;
    if (!is_a(goal, "not") || is_equality(goal))
        return extract(converter, goal, at, false);
    if (is_atom(goal->args[0]) && fy_within(fy_variables_of(goal), at->shared))
        return goal;
    return FY_APPLY(converter, "not", extract(converter, goal->args[0], at, true));
}

static const fy_term *standard_goal(fy_converter *converter, const fy_term *goal, const place *at) {
    fy_term_vector branches = {0};
    flatten(converter, goal, "or", &branches);
    for (size_t i = 0; i < branches.count && !converter->out_of_memory; i++)
        branches.items[i] = standard_literal(converter, branches.items[i], at);
    const fy_term *whole = join(converter, "or", &branches);
    free((void *)branches.items);
    return whole;
}

static fy_variables shared_with(const fy_term *head, const fy_term_vector *goals, size_t index) {
    fy_variables shared = fy_variables_of(head), own = exposed(goals->items[index]);
    for (size_t i = 0; i < goals->count; i++)
        if (i != index)
            shared =
                fy_union(fy_union(shared, exposed(goals->items[i])), fy_common(own, fy_variables_of(goals->items[i])));
    return shared;
}

static bool too_large(fy_converter *converter) {
    fy_cannot_express(converter, FY_NOWHERE, "split the rule", "an equality of such large terms");
    return false;
}

/* Extends `bindings`, whose values hold no bound variable, to make two terms equal. False if nothing does. */
static bool unify(fy_converter *converter, const fy_term *left, const fy_term *right, const fy_term **bindings) {
    fy_terms *terms = converter->program->terms;
    left = fy_checked(converter, fy_substitute(terms, left, bindings));
    right = fy_checked(converter, fy_substitute(terms, right, bindings));
    if (!left || !right || left == right)
        return true;
    if (FY_MAX(left->size, right->size) > MOST_SYMBOLS / FY_MAX_VARIABLES)
        return too_large(converter);
    if (left->kind != FY_VARIABLE && right->kind == FY_VARIABLE)
        return unify(converter, right, left, bindings);
    if (left->kind != FY_VARIABLE) {
        bool equal = left->arity > 0 && left->arity == right->arity && left->functor == right->functor;
        for (uint32_t i = 0; equal && i < left->arity; i++)
            equal = unify(converter, left->args[i], right->args[i], bindings);
        return equal;
    }
    fy_variables within = fy_variables_of(right);
    if (fy_has(&within, left->variable))
        return false;
    bindings[left->variable] = right;
    for (uint32_t i = 0; i < converter->rule->variable_count && !converter->out_of_memory; i++) {
        if (!bindings[i])
            continue;
        bindings[i] = fy_checked(converter, fy_substitute(terms, bindings[i], bindings));
        if (bindings[i] && (bindings[i]->size > MOST_SYMBOLS || bindings[i]->depth > FY_MAX_NESTING / 2))
            return too_large(converter);
    }
    return true;
}

/* Fills *goals with the conjuncts of `body` but for its equalities, which are substituted there and in *head. A clause
 * that can never hold stays, so that its relation is still defined, as a ground one with a test that fails. */
static void solve_equalities(fy_converter *converter, const fy_term **head, const fy_term *body,
                             fy_term_vector *goals) {
    fy_terms *terms = converter->program->terms;
    const fy_term **bindings = FY_ALLOCATE(const fy_term *, FY_MAX_VARIABLES);
    converter->out_of_memory |= !bindings;
    if (!bindings)
        return;
    bool holds = !plainly_fails(body);
    flatten(converter, body, "and", goals);
    size_t kept = 0;
    for (size_t i = 0; holds && i < goals->count; i++) {
        const fy_term *goal = goals->items[i];
        if (is_equality(goal))
            holds = unify(converter, goal->args[0]->args[0], goal->args[0]->args[1], bindings);
        else
            goals->items[kept++] = goal;
    }
    goals->count = holds ? kept : 0;
    for (size_t i = 0; i < goals->count; i++)
        goals->items[i] = fy_checked(converter, fy_substitute(terms, goals->items[i], bindings));
    if (!holds) {
        const fy_term *zero = fy_integer(terms, 0);
        for (size_t i = 0; i < FY_MAX_VARIABLES; i++)
            bindings[i] = zero;
        push(converter, goals, FY_APPLY(converter, "distinct", zero, zero));
    }
    *head = fy_checked(converter, fy_substitute(terms, *head, bindings));
    free((void *)bindings);
}

/* Returns the body, or NULL if the clause has become a fact. */
static const fy_term *standard_clause(fy_converter *converter, const fy_term **head, const fy_term *body) {
    fy_term_vector goals = {0}, done = {0};
    solve_equalities(converter, head, body, &goals);
    place at = {.before = &done};
    for (size_t i = 0; i < goals.count && !converter->out_of_memory; i++) {
        const fy_term *goal = goals.items[i];
        if (!is_atom(goal)) {
            at.shared = shared_with(*head, &goals, i);
            goal = standard_goal(converter, goal, &at);
        }
        push(converter, &done, goal);
        at.bound = goal ? run(goal, at.bound, &(fy_variables){0}) : at.bound;
    }
    body = done.count > 0 ? join(converter, "and", &done) : NULL;
    free((void *)goals.items);
    free((void *)done.items);
    return body;
}

fy_clause fy_standard_kif(fy_converter *converter, fy_clause clause) {
    const fy_relation *const *keywords = converter->program->keywords, *relation = converter->rule->relation;
    const fy_term *body = clause.body ? clause.body : fy_apply(converter, "and", 0, NULL);
    /* ferry supplies the role of these two, which elsewhere the rule must bind. */
    if (body && (relation == keywords[FY_LEGAL] || relation == keywords[FY_GOAL])) {
        fy_variables role = fy_variables_of(clause.head->args[0]);
        if (overlap(role, lacks(body, role)))
            body = FY_APPLY(converter, "and", FY_APPLY(converter, "role", clause.head->args[0]), body);
    }
    if (body && (clause.body || body->arity > 0))
        clause.body = standard_clause(converter, &clause.head, body);
    return clause;
}
