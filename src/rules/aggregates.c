/* findall, bagof, setof, aggregate_all and countofall. */
#include "rules/lower.h"

enum { MOST_GROUPINGS = 8 }; /* Each uses its goal twice, so nesting them doubles the work. */

typedef struct {
    fy_aggregate_kind kind;
    const fy_term *template, *result;
    const fy_term *discriminator;
    bool discriminates;
} summary;

static const fy_goal *make_aggregate(fy_builder *builder, const fy_node *node, summary wanted, const fy_goal *part) {
    fy_terms *terms = builder->program->terms;
    const fy_term *template = wanted.kind == FY_COUNT_OF && wanted.template ? fy_integer(terms, 1) : wanted.template;
    const fy_term *args[] = {template, wanted.result, wanted.discriminator};
    const fy_term *term = fy_compound(terms, node->symbol, wanted.discriminates ? 3 : 2, args);
    fy_goal *goal = term ? fy_make_branch(builder, FY_GOAL_AGGREGATE, node->span, FY_GOALS(part)) : NULL;
    if (goal) {
        goal->term = term;
        goal->aggregate = wanted.kind;
    }
    return goal;
}

static const fy_goal *both(fy_builder *builder, fy_span span, const fy_goal *first, const fy_goal *second) {
    return fy_make_branch(builder, FY_GOAL_AND, span, FY_GOALS(first, second));
}

/* The variables that bagof and setof give one list for each value of, as a term. */
static const fy_term *grouping_key(fy_builder *builder, const fy_node *node, const fy_term *template,
                                   const fy_goal *part) {
    fy_variables fixed = fy_union(builder->rule.bound, fy_variables_of(template));
    for (const fy_node *goal = node->children[1]; fy_node_has_form(goal, "^", 2); goal = goal->children[1]) {
        const fy_term *hidden = fy_lower_term(builder, goal->children[0]);
        if (!hidden)
            return NULL;
        fixed = fy_union(fixed, fy_variables_of(hidden));
    }
    for (uint32_t i = 0; i < builder->rule.variable_count; i++)
        if (builder->variable_spans[i].end == 0) /* Lowering invented it. */
            fy_include(&fixed, i);
    fy_variables loose = fy_without(fy_bound_in_some_branch(part), fixed);
    fy_variables partial = fy_without(loose, fy_union(fy_bound_by(part), builder->rule.in_head));
    uint32_t culprit = fy_next_variable(&partial, 0);
    if (culprit < FY_MAX_SLOTS) {
        const char *name = builder->variable_names[culprit];
        fy_suggest(fy_report_error(builder->diagnostics, builder->variable_spans[culprit],
                                   "%s makes a list for each value of %s, but only some branches give it one",
                                   node->symbol->name, name),
                   "for a single list, use `findall`, or name the variable and hide it with `Variable^Goal`");
        return NULL;
    }
    return fy_make_tuple(builder, "group", &loose);
}

/* bagof and setof fail where findall gives [], and group by the variables that are neither bound nor hidden. */
static const fy_goal *group(fy_builder *builder, const fy_node *node, summary wanted, const fy_goal *part) {
    fy_terms *terms = builder->program->terms;
    const fy_goal *collect = make_aggregate(builder, node, wanted, part);
    const fy_term *key = collect ? grouping_key(builder, node, wanted.template, part) : NULL;
    if (key && key->ground) {
        const fy_term *nothing = wanted.kind == FY_COUNT_OF ? fy_integer(terms, 0) : fy_nil(terms);
        const fy_term *test = fy_make_term(builder, "\\==", FY_TERMS(wanted.result, nothing));
        return both(builder, node->span, collect, fy_make_leaf(builder, FY_GOAL_DISTINCT, node->span, test));
    }
    const fy_term *keys = fy_new_variable(builder, "_", FY_NOWHERE);
    const fy_goal *find = make_aggregate(builder, node, (summary){FY_SET_OF, key, keys, NULL, false}, part);
    const fy_goal *choose = fy_make_builtin(builder, node->span, fy_make_term(builder, "member", FY_TERMS(key, keys)));
    return fy_make_branch(builder, FY_GOAL_AND, node->span, FY_GOALS(find, choose, collect));
}

static bool is_collection(const fy_node *node) {
    return node->count == 3 &&
           (fy_node_named(node, "findall") || fy_node_named(node, "bagof") || fy_node_named(node, "setof"));
}

static const fy_goal *collect(fy_builder *builder, const fy_node *node, fy_aggregate_kind kind, const fy_node *result) {
    bool groups = !fy_node_named(node, "findall");
    if (groups && builder->rule.groupings == MOST_GROUPINGS) {
        fy_report_error(builder->diagnostics, node->span, "setof and bagof are nested more than %d deep here",
                        MOST_GROUPINGS);
        return NULL;
    }
    summary wanted = {.kind = kind, .discriminates = kind == FY_COUNT_OF && fy_node_named(node, "setof")};
    wanted.template = wanted.discriminator = fy_lower_term(builder, node->children[0]);
    builder->rule.groupings += groups;
    const fy_goal *part = fy_lower_enclosed(builder, node->children[1]);
    builder->rule.groupings -= groups;
    wanted.result = fy_lower_term(builder, result);
    return groups ? group(builder, node, wanted, part) : make_aggregate(builder, node, wanted, part);
}

const fy_goal *fy_lower_collection(fy_builder *builder, const fy_node *node) {
    return collect(builder, node, fy_node_named(node, "setof") ? FY_SET_OF : FY_BAG_OF, node->children[2]);
}

static size_t occurrences(const fy_node *node, fy_node_kind kind, const fy_term *symbol) {
    size_t count = node->kind == kind && node->symbol == symbol;
    for (uint32_t i = 0; i < node->count; i++)
        count += occurrences(node->children[i], kind, symbol);
    return count;
}

static bool summarises(const fy_builder *builder, const fy_node *node, fy_aggregate_kind *kind) {
    static const struct {
        const char *name;
        fy_aggregate_kind kind;
    } summaries[] = {
        {"length", FY_COUNT_OF}, {"sum_list", FY_SUM_OF}, {"sumlist", FY_SUM_OF},
        {"max_list", FY_MAX_OF}, {"min_list", FY_MIN_OF}, {"sort", FY_SET_OF},
    };
    for (size_t i = 0; i < FY_COUNT(summaries); i++) {
        *kind = summaries[i].kind;
        if (fy_node_has_form(node, summaries[i].name, 2))
            return !fy_game_defines(builder, node) && node->children[1]->count == 0;
    }
    return false;
}

/* Whether nothing in `nodes` could tell that `result` was settled before them rather than after. */
static bool can_settle_early(const fy_builder *builder, const fy_node *result, size_t count, fy_node *const *nodes) {
    const fy_term *cut = fy_atom(builder->program->terms, "!");
    for (size_t i = 0; i < count; i++)
        if (occurrences(nodes[i], FY_NODE_VARIABLE, result->symbol) || occurrences(nodes[i], FY_NODE_CONSTANT, cut))
            return false;
    return true;
}

/* A circuit can count and sum, but cannot hold every list that a goal might collect. */
size_t fy_lower_summary(fy_builder *builder, size_t count, fy_node *const *nodes, const fy_goal **goal) {
    const fy_node *source = nodes[0];
    if (builder->program->syntax != FY_SYNTAX_PROLOG || !builder->growing || !is_collection(source) ||
        fy_game_defines(builder, source))
        return 0;
    const fy_node *list = source->children[2];
    size_t uses = list->library ? 0 : occurrences(builder->rule.sentence, FY_NODE_VARIABLE, list->symbol);
    for (size_t i = 0; list->library && i < count; i++) /* The prelude keeps such a list to one conjunction. */
        uses += occurrences(nodes[i], FY_NODE_VARIABLE, list->symbol);
    if (list->kind != FY_NODE_VARIABLE || fy_term_is(list->symbol, "_", 0) || uses != 2)
        return 0;
    for (size_t i = 1; i < count; i++) {
        fy_aggregate_kind kind;
        if (!summarises(builder, nodes[i], &kind) || nodes[i]->children[0]->kind != FY_NODE_VARIABLE ||
            nodes[i]->children[0]->symbol != list->symbol)
            continue;
        bool hides_emptiness = kind == FY_SUM_OF && !fy_node_named(source, "findall");
        if (hides_emptiness || !can_settle_early(builder, nodes[i]->children[1], i, nodes))
            return 0;
        *goal = collect(builder, source, kind, nodes[i]->children[1]);
        return i;
    }
    return 0;
}

/* With a discriminator, a bag comes in the order of the discriminator's values. */
static const fy_goal *ordered_bag(fy_builder *builder, const fy_node *node, summary wanted, const fy_goal *part) {
    const fy_term *pair = fy_make_term(builder, "-", FY_TERMS(wanted.discriminator, wanted.template));
    const fy_term *pairs = fy_new_variable(builder, "_", FY_NOWHERE);
    const fy_term *values = fy_make_term(builder, "pairs_values", FY_TERMS(pairs, wanted.result));
    const fy_goal *gather = make_aggregate(builder, node, (summary){FY_SET_OF, pair, pairs, NULL, false}, part);
    return both(builder, node->span, gather, fy_make_builtin(builder, node->span, values));
}

/* max(Value, Witness) is the first solution in a stable sort by value. */
static const fy_goal *with_witness(fy_builder *builder, const fy_node *node, summary wanted, const fy_goal *part) {
    fy_terms *terms = builder->program->terms;
    const fy_node *operation = node->children[0];
    const fy_term *value = fy_new_variable(builder, "_", FY_NOWHERE), *all = fy_new_variable(builder, "_", FY_NOWHERE);
    const fy_term *entry =
        fy_compound(terms, operation->symbol, FY_TERMS(value, fy_lower_term(builder, operation->children[1])));
    const fy_term *evaluation = fy_make_term(builder, "is", FY_TERMS(value, wanted.template));
    part = both(builder, FY_NOWHERE, part, fy_make_builtin(builder, operation->span, evaluation));

    const fy_term *order = fy_atom(terms, wanted.kind == FY_MAX_OF ? "@>=" : "@=<");
    const fy_term *sorted = fy_cons(terms, wanted.result, fy_new_variable(builder, "_", FY_NOWHERE));
    const fy_term *sort = fy_make_term(builder, "sort", FY_TERMS(fy_integer(terms, 1), order, all, sorted));
    const fy_goal *gather =
        wanted.discriminates
            ? ordered_bag(builder, node, (summary){FY_BAG_OF, entry, all, wanted.discriminator, true}, part)
            : make_aggregate(builder, node, (summary){FY_BAG_OF, entry, all, entry, true}, part);
    return both(builder, node->span, gather, fy_make_builtin(builder, node->span, sort));
}

static bool find_operation(const fy_node *operation, fy_aggregate_kind *kind) {
    static const struct {
        const char *name;
        size_t arity;
        fy_aggregate_kind kind;
    } operations[] = {
        {"count", 0, FY_COUNT_OF}, {"count", 1, FY_COUNT_OF}, {"sum", 1, FY_SUM_OF},
        {"max", 1, FY_MAX_OF},     {"max", 2, FY_MAX_OF},     {"min", 1, FY_MIN_OF},
        {"min", 2, FY_MIN_OF},     {"bag", 1, FY_BAG_OF},     {"set", 1, FY_SET_OF},
    };
    for (size_t i = 0; i < FY_COUNT(operations); i++) {
        *kind = operations[i].kind;
        if (fy_node_has_form(operation, operations[i].name, operations[i].arity))
            return true;
    }
    return false;
}

const fy_goal *fy_lower_aggregate_all(fy_builder *builder, const fy_node *node) {
    const fy_node *operation = node->children[0];
    summary wanted = {0};
    if (!find_operation(operation, &wanted.kind)) {
        fy_suggest(fy_report_error(builder->diagnostics, operation->span, "aggregate_all has no such operation"),
                   "use count, sum(X), max(X), min(X), bag(X) or set(X)");
        return NULL;
    }
    bool repeats_matter = wanted.kind == FY_COUNT_OF || wanted.kind == FY_SUM_OF || wanted.kind == FY_BAG_OF;
    wanted.template = fy_lower_term(builder, operation->count > 0 ? operation->children[0] : operation);
    wanted.discriminates = (repeats_matter || operation->count == 2) && node->count == 4;
    if (wanted.discriminates)
        wanted.discriminator = fy_lower_term(builder, node->children[1]);
    const fy_goal *part = fy_lower_enclosed(builder, node->children[node->count - 2]);
    wanted.result = fy_lower_term(builder, node->children[node->count - 1]);
    if (operation->count == 2)
        return with_witness(builder, node, wanted, part);
    if (wanted.kind == FY_BAG_OF && wanted.discriminates)
        return ordered_bag(builder, node, wanted, part);
    return make_aggregate(builder, node, wanted, part);
}

/* delete(List, key-_, Rest) deletes by a pattern, which no built-in can be given. */
const fy_goal *fy_lower_delete(fy_builder *builder, const fy_node *node) {
    const fy_term *term = fy_lower_term(builder, node), *anonymous = fy_atom(builder->program->terms, "_");
    if (!term || !anonymous || !occurrences(node->children[1], FY_NODE_VARIABLE, anonymous))
        return fy_make_builtin(builder, node->span, anonymous ? term : NULL);
    const fy_term *place = fy_new_variable(builder, "_", FY_NOWHERE),
                  *element = fy_new_variable(builder, "_", FY_NOWHERE);
    const fy_goal *each =
        fy_make_builtin(builder, node->span, fy_make_term(builder, "nth0", FY_TERMS(place, term->args[0], element)));
    const fy_goal *fits =
        fy_make_leaf(builder, FY_GOAL_UNIFY, node->span, fy_make_term(builder, "=", FY_TERMS(element, term->args[1])));
    const fy_goal *kept =
        both(builder, FY_NOWHERE, each, fy_make_branch(builder, FY_GOAL_NOT, FY_NOWHERE, FY_GOALS(fits)));
    return make_aggregate(builder, node, (summary){FY_BAG_OF, element, term->args[2], NULL, false}, kept);
}

const fy_goal *fy_lower_countofall(fy_builder *builder, const fy_node *node) {
    summary wanted = {.kind = FY_COUNT_OF, .discriminates = true};
    wanted.template = wanted.discriminator = fy_lower_term(builder, node->children[0]);
    const fy_goal *part = fy_lower_enclosed(builder, node->children[1]);
    wanted.result = fy_lower_term(builder, node->children[2]);
    return make_aggregate(builder, node, wanted, part);
}
