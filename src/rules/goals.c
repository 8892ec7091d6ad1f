/* Rule bodies: the control constructs of each syntax, built-ins and calls. */
#include "rules/lower.h"

#include "syntax/print.h"

static const fy_term *argument(fy_builder *builder, const fy_node *node, size_t position) {
    return fy_lower_term(builder, node->children[position]);
}

/* The arguments of `node` under another name. */
static const fy_term *renamed(fy_builder *builder, const fy_node *node, const char *name) {
    const fy_term *term = fy_lower_term(builder, node);
    return term ? fy_make_term(builder, name, term->arity, term->args) : NULL;
}

static const fy_goal *negate(fy_builder *builder, fy_span span, const fy_goal *part, bool strict) {
    fy_goal *goal = fy_make_branch(builder, FY_GOAL_NOT, span, FY_GOALS(part));
    if (goal)
        goal->strict = strict;
    return goal;
}

static const fy_goal *first_solution(fy_builder *builder, fy_span span, const fy_goal *part) {
    const fy_goal *then = fy_make_truth(builder, FY_NOWHERE, true);
    return fy_make_branch(builder, FY_GOAL_IF, span, FY_GOALS(part, then, fy_make_truth(builder, FY_NOWHERE, false)));
}

const fy_goal *fy_lower_enclosed(fy_builder *builder, const fy_node *node) {
    const fy_goal *goal = fy_lower_goal(builder, node);
    return goal ? fy_confine_cuts(builder, goal) : NULL;
}

const fy_goal *fy_lower_conjunction(fy_builder *builder, fy_span span, size_t count, fy_node *const *nodes) {
    const fy_goal **parts = FY_ALLOCATE(const fy_goal *, count);
    if (!parts)
        return NULL;
    fy_variables before = builder->rule.bound, perhaps_before = builder->rule.perhaps_bound;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (parts[i]) /* An earlier aggregate has taken this goal in. */
            continue;
        const fy_goal *part = NULL;
        size_t later = fy_lower_summary(builder, count - i, nodes + i, &part);
        if (later > 0)
            parts[i + later] = part;
        else
            part = fy_lower_goal(builder, nodes[i]);
        builder->rule.bound = fy_union(builder->rule.bound, fy_bound_by(part));
        if (part && part->part_count > 0 && builder->expansion)
            builder->rule.perhaps_bound = fy_union(builder->rule.perhaps_bound, fy_bound_in_some_branch(part));
        parts[kept++] = part;
    }
    builder->rule.bound = before;
    builder->rule.perhaps_bound = perhaps_before;
    const fy_goal *goal = fy_join_goals(builder, span, kept, parts);
    free((void *)parts);
    return goal;
}

static const fy_goal *conjunction(fy_builder *builder, const fy_node *node) {
    return fy_lower_conjunction(builder, node->span, node->count, node->children);
}

static const fy_goal *if_then(fy_builder *builder, const fy_node *node) {
    fy_variables before = builder->rule.bound;
    const fy_goal *condition = fy_lower_enclosed(builder, node->children[0]);
    builder->rule.bound = fy_union(before, fy_bound_by(condition));
    const fy_goal *then = fy_lower_goal(builder, node->children[1]);
    builder->rule.bound = before;
    if (fy_node_named(node, "*->"))
        return fy_make_branch(builder, FY_GOAL_AND, node->span, FY_GOALS(condition, then));
    const fy_goal *otherwise = fy_make_truth(builder, FY_NOWHERE, false);
    return fy_make_branch(builder, FY_GOAL_IF, node->span, FY_GOALS(condition, then, otherwise));
}

/* `test` is what if_then made. With `*->`, every solution of the condition leads on. */
static const fy_goal *with_else(fy_builder *builder, fy_span span, const fy_goal *test, const fy_goal *otherwise) {
    if (test->kind == FY_GOAL_IF)
        return fy_make_branch(builder, FY_GOAL_IF, span, FY_GOALS(test->parts[0], test->parts[1], otherwise));
    const fy_goal *nothing = fy_make_truth(builder, FY_NOWHERE, false);
    const fy_goal *unless = fy_make_branch(builder, FY_GOAL_IF, span, FY_GOALS(test->parts[0], nothing, otherwise));
    return fy_make_branch(builder, FY_GOAL_OR, span, FY_GOALS(test, unless));
}

static bool is_arrow(const fy_builder *builder, const fy_node *node) {
    return fy_node_has_form(node, "->", 2) || (fy_node_has_form(node, "*->", 2) && !fy_game_defines(builder, node));
}

/* In Prolog, the branches after `If -> Then` are its else. */
static const fy_goal *disjunction(fy_builder *builder, const fy_node *node) {
    const fy_goal **parts = FY_ALLOCATE(const fy_goal *, node->count);
    if (!parts)
        return NULL;
    for (uint32_t i = 0; i < node->count; i++)
        parts[i] = fy_lower_goal(builder, node->children[i]);
    size_t end = node->count;
    for (size_t next = builder->program->syntax == FY_SYNTAX_PROLOG ? end : 0; next-- > 1;) {
        const fy_goal *test = parts[next - 1];
        if (!test || !is_arrow(builder, node->children[next - 1]))
            continue;
        fy_span rest = {node->children[next]->span.start, node->children[node->count - 1]->span.end};
        const fy_goal *otherwise = fy_make_chain(builder, FY_GOAL_OR, rest, end - next, parts + next);
        parts[next - 1] = with_else(builder, (fy_span){test->span.start, rest.end}, test, otherwise);
        end = next;
    }
    const fy_goal *goal = fy_make_chain(builder, FY_GOAL_OR, node->span, end, parts);
    free((void *)parts);
    return goal;
}

static const fy_goal *negation(fy_builder *builder, const fy_node *node) {
    if (node->count != 1) {
        fy_suggest(fy_report_error(builder->diagnostics, node->span, "`%s` takes one goal, but this has %u",
                                   node->symbol->name, node->count),
                   "put brackets round the goal that is negated");
        return NULL;
    }
    bool strict = builder->program->syntax == FY_SYNTAX_KIF && builder->growing;
    return negate(builder, node->span, fy_lower_enclosed(builder, node->children[0]), strict);
}

static const fy_goal *cut(fy_builder *builder, const fy_node *node) {
    return fy_make_branch(builder, FY_GOAL_CUT, node->span, 0, NULL);
}

static const fy_goal *always(fy_builder *builder, const fy_node *node) {
    return fy_make_truth(builder, node->span, true);
}

static const fy_goal *never(fy_builder *builder, const fy_node *node) {
    return fy_make_truth(builder, node->span, false);
}

static const fy_goal *once(fy_builder *builder, const fy_node *node) {
    return first_solution(builder, node->span, fy_lower_enclosed(builder, node->children[0]));
}

static const fy_goal *ignore(fy_builder *builder, const fy_node *node) {
    const fy_goal *part = fy_lower_enclosed(builder, node->children[0]);
    const fy_goal *nothing = fy_make_truth(builder, FY_NOWHERE, true);
    return fy_make_branch(builder, FY_GOAL_IF, node->span, FY_GOALS(part, nothing, nothing));
}

static const fy_goal *forall(fy_builder *builder, const fy_node *node) {
    fy_variables before = builder->rule.bound;
    const fy_goal *condition = fy_lower_enclosed(builder, node->children[0]);
    builder->rule.bound = fy_union(before, fy_bound_by(condition));
    const fy_goal *failure = negate(builder, FY_NOWHERE, fy_lower_enclosed(builder, node->children[1]), false);
    builder->rule.bound = before;
    const fy_goal *exception = fy_make_branch(builder, FY_GOAL_AND, FY_NOWHERE, FY_GOALS(condition, failure));
    return negate(builder, node->span, exception, false);
}

/* Variable^Goal */
static const fy_goal *second_argument(fy_builder *builder, const fy_node *node) {
    return fy_lower_goal(builder, node->children[1]);
}

/* Module:Goal. A library's module has the built-in, even if the game has a relation of that name. */
static const fy_goal *qualified(fy_builder *builder, const fy_node *node) {
    fy_node goal = *node->children[1];
    goal.library |= fy_is_library(node->children[0]) && goal.kind == FY_NODE_COMPOUND &&
                    (fy_is_built_in(FY_SYNTAX_PROLOG, &goal) || fy_is_in_prelude(builder, &goal));
    return fy_lower_goal(builder, &goal);
}

/* In f(X, b) = f(a, Y) neither side is known, but each pair of arguments has one that is. */
static const fy_goal *equate(fy_builder *builder, fy_span span, const fy_term *left, const fy_term *right) {
    enum { LARGEST_SPLIT = 64 };
    if (!left || !right || left->ground || right->ground || left->arity == 0 || left->arity != right->arity ||
        left->functor != right->functor || left->size > LARGEST_SPLIT)
        return fy_make_leaf(builder, FY_GOAL_UNIFY, span, fy_make_term(builder, "=", FY_TERMS(left, right)));
    const fy_goal **pairs = FY_NEW(builder->arena, const fy_goal *, left->arity);
    for (uint32_t i = 0; pairs && i < left->arity; i++)
        pairs[i] = equate(builder, span, left->args[i], right->args[i]);
    return pairs ? fy_make_chain(builder, FY_GOAL_AND, span, left->arity, pairs) : NULL;
}

static const fy_goal *unify(fy_builder *builder, const fy_node *node) {
    const fy_term *left = argument(builder, node, 0);
    return equate(builder, node->span, left, argument(builder, node, 1));
}

static const fy_goal *cannot_unify(fy_builder *builder, const fy_node *node) {
    return negate(builder, node->span, unify(builder, node), false);
}

static const fy_goal *distinct(fy_builder *builder, const fy_node *node) {
    return fy_make_leaf(builder, FY_GOAL_DISTINCT, node->span, fy_lower_term(builder, node));
}

/* Unlike unification, this binds neither side. */
static const fy_goal *identical(fy_builder *builder, const fy_node *node) {
    const fy_goal *differ = fy_make_leaf(builder, FY_GOAL_DISTINCT, node->span, renamed(builder, node, "\\=="));
    return negate(builder, node->span, differ, true);
}

static const fy_goal *is_free(fy_builder *builder, fy_span span, const fy_term *term) {
    if (term && term->kind != FY_VARIABLE)
        return fy_make_truth(builder, span, false);
    return fy_make_leaf(builder, FY_GOAL_IS_FREE, span, fy_make_term(builder, "var", FY_TERMS(term)));
}

static const fy_goal *var(fy_builder *builder, const fy_node *node) {
    return is_free(builder, node->span, argument(builder, node, 0));
}

static const fy_goal *nonvar(fy_builder *builder, const fy_node *node) {
    return negate(builder, node->span, is_free(builder, FY_NOWHERE, argument(builder, node, 0)), false);
}

static const fy_goal *ground(fy_builder *builder, const fy_node *node) {
    const fy_term *term = argument(builder, node, 0);
    if (!term)
        return NULL;
    fy_variables variables = fy_variables_of(term);
    const fy_term *tuple = fy_make_tuple(builder, "ground", &variables);
    const fy_goal **tests = tuple ? FY_NEW(builder->arena, const fy_goal *, tuple->arity) : NULL;
    if (!tests)
        return NULL;
    for (uint32_t i = 0; i < tuple->arity; i++)
        tests[i] = fy_make_leaf(builder, FY_GOAL_IS_FREE, FY_NOWHERE,
                                fy_make_term(builder, "nonground", FY_TERMS(tuple->args[i])));
    return negate(builder, node->span, fy_make_chain(builder, FY_GOAL_OR, FY_NOWHERE, tuple->arity, tests), false);
}

static const fy_goal *memberchk(fy_builder *builder, const fy_node *node) {
    return first_solution(builder, node->span, fy_make_builtin(builder, node->span, renamed(builder, node, "member")));
}

/* Infix plus(X1, ..., Xn, Sum), as a chain of additions. */
static const fy_goal *sum_of_many(fy_builder *builder, const fy_node *node) {
    const fy_term *term = fy_lower_term(builder, node);
    if (!term || term->arity == 0)
        return fy_make_lookup(builder, node->span, term);
    const fy_goal **steps = FY_NEW(builder->arena, const fy_goal *, term->arity);
    if (!steps)
        return NULL;
    const fy_term *zero = fy_integer(builder->program->terms, 0);
    uint32_t addends = term->arity - 1, count = 0;
    const fy_term *total = addends > 0 ? term->args[0] : zero;
    do {
        const fy_term *addend = count + 1 < addends ? term->args[count + 1] : zero;
        const fy_term *sum = count + 2 < addends ? fy_new_variable(builder, "_", FY_NOWHERE) : term->args[addends];
        steps[count] =
            fy_make_builtin(builder, node->span, fy_make_term(builder, "plus", FY_TERMS(total, addend, sum)));
        total = sum;
    } while (++count + 1 < addends);
    return fy_make_chain(builder, FY_GOAL_AND, node->span, count, steps);
}

enum { PROLOG = 1 << FY_SYNTAX_PROLOG, KIF = 1 << FY_SYNTAX_KIF, INFIX = 1 << FY_SYNTAX_INFIX };
enum { ANY_ARITY = -1 };

typedef struct {
    const char *name;
    int arity;
    unsigned syntaxes;
    bool reserved; /* Otherwise a game's own definition wins. */
    const fy_goal *(*lower)(fy_builder *builder, const fy_node *node);
} construct;

static const construct constructs[] = {
    {",", ANY_ARITY, PROLOG, true, conjunction},
    {"&", ANY_ARITY, INFIX, true, conjunction},
    {"and", ANY_ARITY, KIF, true, conjunction},
    {";", ANY_ARITY, PROLOG, true, disjunction},
    {"|", ANY_ARITY, PROLOG | INFIX, true, disjunction},
    {"or", ANY_ARITY, KIF, true, disjunction},
    {"\\+", ANY_ARITY, PROLOG, true, negation},
    {"~", 1, INFIX, true, negation},
    {"not", ANY_ARITY, KIF, true, negation},
    {"not", 1, PROLOG, true, negation},
    {"not", 1, INFIX, false, negation},
    {"->", 2, PROLOG, true, if_then},
    {"*->", 2, PROLOG, false, if_then},
    {"!", 0, PROLOG, true, cut},
    {"true", 0, PROLOG, true, always},
    {"true", 0, INFIX, false, always},
    {"fail", 0, PROLOG, false, never},
    {"false", 0, PROLOG, false, never},
    {"once", 1, PROLOG, false, once},
    {"ignore", 1, PROLOG, false, ignore},
    {"forall", 2, PROLOG, false, forall},
    {"^", 2, PROLOG, false, second_argument},
    {":", 2, PROLOG, false, qualified},
    {"=", 2, PROLOG, false, unify},
    {"\\=", 2, PROLOG, false, cannot_unify},
    {"==", 2, PROLOG, false, identical},
    {"\\==", 2, PROLOG, false, distinct},
    {"dif", 2, PROLOG, false, distinct},
    {"distinct", 2, PROLOG | KIF | INFIX, false, distinct},
    {"var", 1, PROLOG, false, var},
    {"nonvar", 1, PROLOG, false, nonvar},
    {"ground", 1, PROLOG, false, ground},
    {"memberchk", 2, PROLOG, false, memberchk},
    {"append", 2, PROLOG, false, fy_lower_append_all},
    {"call", ANY_ARITY, PROLOG, false, fy_lower_call},
    {">>", ANY_ARITY, PROLOG, false, fy_lower_lambda},
    {"phrase", 2, PROLOG, false, fy_lower_phrase},
    {"phrase", 3, PROLOG, false, fy_lower_phrase},
    {"delete", 3, PROLOG, false, fy_lower_delete},
    {"findall", 3, PROLOG, false, fy_lower_collection},
    {"bagof", 3, PROLOG, false, fy_lower_collection},
    {"setof", 3, PROLOG, false, fy_lower_collection},
    {"aggregate_all", 3, PROLOG, false, fy_lower_aggregate_all},
    {"aggregate_all", 4, PROLOG, false, fy_lower_aggregate_all},
    {"countofall", 3, INFIX, false, fy_lower_countofall},
    {"plus", ANY_ARITY, INFIX, false, sum_of_many},
};

static const construct *find_construct(fy_syntax syntax, const fy_node *node) {
    for (const construct *row = constructs; row < constructs + FY_COUNT(constructs); row++)
        if ((row->syntaxes >> syntax & 1) && (row->arity == ANY_ARITY || (uint32_t)row->arity == node->count) &&
            fy_node_named(node, row->name))
            return row;
    return NULL;
}

bool fy_is_reserved(fy_syntax syntax, const fy_node *head) {
    const construct *row = find_construct(syntax, head);
    return row && row->reserved;
}

bool fy_is_built_in(fy_syntax syntax, const fy_node *literal) {
    return find_construct(syntax, literal) || fy_builtin_find(syntax, literal->symbol->name, literal->count);
}

/* A relation that the file lacks is false, unless a library that ferry does not know may have been meant to give it. */
static const fy_goal *refuse_import(fy_builder *builder, const fy_node *node) {
    fy_suggest(fy_report_error(builder->diagnostics, node->span, "`%s/%u` is not defined",
                               fy_brief(node->symbol, FY_SYNTAX_PROLOG).text, node->count),
               "define it, or declare it `dynamic` if it is always false");
    fy_report_note(builder->diagnostics, builder->unknown_library->span, "ferry does not have this library");
    return NULL;
}

static const fy_goal *lower_named(fy_builder *builder, const fy_node *node) {
    fy_syntax syntax = builder->program->syntax;
    const construct *row = find_construct(syntax, node);
    if (!row && !fy_require_literal(builder, node, "a goal"))
        return NULL;
    bool own =
        fy_game_defines(builder, node) || fy_map_find(&builder->state_facts, fy_signature(node->symbol, node->count));
    if (row && (row->reserved || !own))
        return row->lower(builder, node);
    if (!own && node->symbol->kind == FY_ATOM && fy_builtin_find(syntax, node->symbol->name, node->count))
        return fy_make_builtin(builder, node->span, fy_lower_term(builder, node));
    const fy_goal *goal = NULL;
    if (builder->expansion && fy_lower_defined(builder, node, &goal))
        return goal;
    return builder->unknown_library && !own ? refuse_import(builder, node)
                                            : fy_make_lookup(builder, node->span, fy_lower_literal(builder, node));
}

const fy_goal *fy_with_wording(fy_builder *builder, const fy_goal *goal, const fy_node *node) {
    fy_goal *copy = goal ? fy_arena_copy(builder->arena, goal, 1, sizeof *goal) : NULL;
    if (copy)
        copy->written = goal->term && fy_functor(goal->term) == node->symbol && goal->part_count == 0
                            ? goal->term
                            : fy_lower_term(builder, node);
    return copy && copy->written ? copy : NULL;
}

/* Whether a goal that was passed is shown by the goals within it. */
static bool is_shown_in_parts(const fy_node *node) {
    static const char *const names[] = {",", ";", "|", "->", "*->", "!", ":", "call", ">>", "phrase"};
    for (size_t i = 0; i < FY_COUNT(names); i++)
        if (fy_node_named(node, names[i]))
            return true;
    return false;
}

const fy_goal *fy_lower_goal(fy_builder *builder, const fy_node *node) {
    enum { DEEPEST = FY_MAX_NESTING + 200 }; /* Only goals that are passed can take it past the limit on a text. */
    if (!builder->expansion)
        return lower_named(builder, node);
    if (node->kind == FY_NODE_VARIABLE) /* Reported with the built-ins that are missing. */
        return fy_make_lookup(builder, node->span,
                              fy_make_term(builder, "call", FY_TERMS(fy_lower_term(builder, node))));
    if (builder->rule.depth == DEEPEST && !fy_exhaust(builder, node->span))
        return NULL;
    builder->rule.depth++;
    const fy_goal *goal = fy_expansion_exhausted(builder) ? NULL : lower_named(builder, node);
    builder->rule.depth--;
    return node->passed && !is_shown_in_parts(node) ? fy_with_wording(builder, goal, node) : goal;
}
