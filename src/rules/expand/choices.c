/* A variable may be called if the text lists the goals that it can be: `G = p(X)`, `member(G, [p, q])`, or a column of
 * the game's own clauses, as in `action(up, climb)`. The call becomes a choice among them. */
#include "rules/expand/expand.h"

static bool is_variable(const fy_node *node, const fy_term *symbol) {
    return node->kind == FY_NODE_VARIABLE && node->symbol == symbol;
}

static bool is_callable(const fy_node *node) {
    return node->kind == FY_NODE_COMPOUND ||
           (node->kind == FY_NODE_CONSTANT && node->symbol->kind == FY_ATOM && !fy_is_nil(node->symbol));
}

/* What `goal` says that the variable is equal to, or NULL. */
static const fy_node *equated_with(const fy_builder *builder, const fy_node *goal, const fy_term *symbol) {
    for (int side = 0; fy_node_has_form(goal, "=", 2) && !fy_game_defines(builder, goal) && side < 2; side++) {
        const fy_node *value = goal->children[!side];
        if (is_variable(goal->children[side], symbol) && (is_callable(value) || value->kind == FY_NODE_LIST))
            return value;
    }
    return NULL;
}

/* Whether `goal` is `G =.. [Name, Arguments...]`, after which to call G is to call(Name, Arguments...). */
static bool assembles(const fy_builder *builder, const fy_node *goal, const fy_term *symbol) {
    const fy_node *list =
        fy_node_has_form(goal, "=..", 2) && !fy_game_defines(builder, goal) ? goal->children[1] : NULL;
    return list && is_variable(goal->children[0], symbol) && list->kind == FY_NODE_LIST &&
           fy_is_nil(list->children[list->count - 1]->symbol);
}

static bool add_choice(fy_builder *builder, fy_node_vector *choices, const fy_node *choice) {
    if (is_callable(choice) && !FY_PUSH(choices, choice))
        fy_report_out_of_memory(builder->diagnostics);
    return is_callable(choice);
}

static bool list_column(fy_builder *builder, const fy_node *goal, uint32_t position, fy_node_vector *choices) {
    const fy_tree *tree = builder->expansion->tree;
    bool complete = tree && fy_spend(builder, tree->sentences.count / 64);
    for (size_t i = 0; complete && i < tree->sentences.count; i++) {
        const fy_node *head = fy_sentence_head(tree->syntax, tree->sentences.items[i]);
        if (head && head->kind == FY_NODE_COMPOUND && head->symbol == goal->symbol && head->count == goal->count)
            complete = add_choice(builder, choices, head->children[position]);
    }
    return complete;
}

/* Finds the goal within the conjunction `goal` that lists the variable's values, and replaces *choices by them. */
static const fy_node *find_list(fy_builder *builder, const fy_node *goal, const fy_term *symbol,
                                fy_node_vector *choices) {
    if (goal->kind != FY_NODE_COMPOUND)
        return NULL;
    if (equated_with(builder, goal, symbol) || assembles(builder, goal, symbol))
        return goal;
    for (uint32_t i = 0; i < goal->count; i++) {
        const fy_node *found = fy_node_named(goal, ",") ? find_list(builder, goal->children[i], symbol, choices) : NULL;
        if (found)
            return found;
        if (!is_variable(goal->children[i], symbol))
            continue;
        choices->count = 0;
        bool complete = false;
        if (fy_game_defines(builder, goal)) {
            complete = list_column(builder, goal, i, choices);
        } else if (i == 0 && fy_node_has_form(goal, "member", 2) && goal->children[1]->kind == FY_NODE_LIST) {
            const fy_node *list = goal->children[1];
            complete = fy_is_nil(list->children[list->count - 1]->symbol);
            for (uint32_t member = 0; complete && member + 1 < list->count; member++)
                complete = add_choice(builder, choices, list->children[member]);
        }
        if (complete && choices->count > 0)
            return goal;
    }
    return NULL;
}

bool fy_lists_goals(fy_builder *builder, const fy_node *goal, const fy_term *symbol) {
    fy_node_vector choices = {0};
    bool lists = !fy_term_is(symbol, "_", 0) && find_list(builder, goal, symbol, &choices);
    free((void *)choices.items);
    return lists;
}

static const fy_node *with_value(fy_builder *builder, const fy_node *goal, const fy_term *symbol,
                                 const fy_node *value) {
    fy_copier copier = {.builder = builder};
    const fy_node *passed = fy_copy_once(&(fy_copier){.builder = builder, .passed = true}, value);
    return fy_copy_once(&copier, fy_set_value(&copier, symbol, passed) ? goal : NULL);
}

/* A choice with fresh variables for all of its data, so that climb(1) and climb(2) are one. */
static const fy_node *outline(fy_builder *builder, const fy_node *choice, int use) {
    const fy_node **parts = FY_NEW(&builder->expansion->arena, const fy_node *, choice->count);
    for (uint32_t i = 0; parts && i < choice->count; i++) {
        const fy_node *part = choice->children[i];
        int part_use = is_callable(part) ? fy_use_of(builder, choice, use, i) : FY_AS_DATA;
        parts[i] = part_use != FY_AS_DATA
                       ? outline(builder, part, part_use)
                       : fy_fresh_variable(builder, fy_atom(builder->program->terms, "_"), part->span);
    }
    return parts ? fy_remake_node(builder, choice, choice->count, parts) : NULL;
}

static const fy_term *any_variable(void *terms, const fy_node *variable) {
    (void)variable;
    return fy_variable(terms, 0);
}

/* (G = first, Goal with first for G ; G = second, ...). Outlines that differ exclude each other, so no proof is counted
 * twice, unless one leaves open a goal that it passes, and that is refused anyway. */
static const fy_node *choose_among(fy_builder *builder, const fy_node *goal, fy_called called,
                                   const fy_node_vector *choices) {
    fy_terms *terms = builder->program->terms;
    const fy_node **branches = FY_NEW(&builder->expansion->arena, const fy_node *, choices->count);
    const fy_node *variable =
        fy_remake_node(builder, &(fy_node){FY_NODE_VARIABLE, .span = goal->span, .symbol = called.symbol}, 0, NULL);
    fy_map seen = {0};
    size_t count = 0;
    bool complete = branches != NULL;
    for (size_t i = 0; complete && i < choices->count; i++) {
        const fy_node *shape = outline(builder, choices->items[i], called.use);
        const fy_term *key = shape ? fy_node_term(shape, terms, any_variable, terms) : NULL;
        complete = key && fy_map_insert(&seen, FY_KEY(key));
        if (!complete || seen.count == count)
            continue;
        const fy_node *test = fy_make_node(builder, "=", FY_NOWHERE, FY_NODES(variable, shape));
        branches[count++] =
            fy_make_node(builder, ",", FY_NOWHERE, FY_NODES(test, with_value(builder, goal, called.symbol, shape)));
    }
    fy_map_free(&seen);
    if (!complete)
        return NULL;
    return count == 1 ? branches[0] : fy_make_node(builder, ";", goal->span, count, branches);
}

/* Settles one variable that the last of `parts` calls and an earlier one lists. False if there is none. */
static bool resolve_one(fy_builder *builder, const fy_node **parts, uint32_t last) {
    fy_called_vector called = {0};
    fy_node_vector choices = {0};
    const fy_node *source = NULL;
    fy_list_called(builder, parts[last], 0, &called);
    for (size_t i = 0; !source && i < called.count; i++) {
        const fy_term *symbol = called.items[i].symbol;
        for (uint32_t earlier = 0; !source && earlier < last && !fy_term_is(symbol, "_", 0) && fy_spend(builder, 1);
             earlier++)
            source = find_list(builder, parts[earlier], symbol, &choices);
        const fy_node *value = source ? equated_with(builder, source, symbol) : NULL;
        if (source && assembles(builder, source, symbol)) {
            const fy_node *list = source->children[1];
            value = fy_make_node(builder, "call", list->span, list->count - 1, (const fy_node *const *)list->children);
            source = value && fy_count_variable(parts[last], symbol) == 1 ? source : NULL; /* It is not also data. */
        }
        if (source)
            parts[last] = value ? with_value(builder, parts[last], symbol, value)
                                : choose_among(builder, parts[last], called.items[i], &choices);
    }
    free(called.items);
    free((void *)choices.items);
    return source != NULL;
}

/* `G = Goal` is dropped once nothing else has G, since the goal's variables need have no values there. */
static void drop_definitions(fy_builder *builder, const fy_node *whole, const fy_node *written, const fy_node **parts) {
    for (uint32_t i = written->count; i-- > 0;) {
        const fy_node *name = fy_node_has_form(parts[i], "=", 2) ? parts[i]->children[0] : NULL;
        if (!name || name->kind != FY_NODE_VARIABLE || !equated_with(builder, parts[i], name->symbol) ||
            !fy_spend(builder, written->count))
            continue;
        size_t before = fy_count_variable(written, name->symbol), after = 0;
        for (uint32_t j = 0; j < written->count; j++)
            after += fy_count_variable(parts[j], name->symbol);
        const fy_node *nothing = after == 1 && before > 1 && fy_count_variable(whole, name->symbol) == before
                                     ? fy_make_node(builder, "true", FY_NOWHERE, 0, NULL)
                                     : NULL;
        parts[i] = nothing ? nothing : parts[i];
    }
}

/* A variable that stands for a goal becomes call(G), so that a cut or an arrow in its value stays there. */
static const fy_node *resolve(fy_builder *builder, const fy_node *whole, const fy_node *goal, int use, bool is_run) {
    if (goal->kind == FY_NODE_VARIABLE)
        return is_run ? fy_make_node(builder, "call", goal->span, FY_NODES(goal)) : goal;
    if (goal->count == 0)
        return goal;
    bool is_sequence = fy_is_sequence(builder, goal, use), changed = false;
    bool runs_parts = use == 0 && (fy_node_named(goal, ",") || fy_node_named(goal, ";") || fy_node_named(goal, "|") ||
                                   fy_node_named(goal, "->") || fy_node_named(goal, "*->"));
    const fy_node **parts = FY_ALLOCATE(const fy_node *, goal->count);
    bool complete = parts != NULL;
    for (uint32_t i = 0; complete && i < goal->count; i++) {
        int part_use = fy_use_of(builder, goal, use, i);
        parts[i] = part_use == FY_AS_DATA ? goal->children[i]
                                          : resolve(builder, whole, goal->children[i], part_use, runs_parts);
        while (is_sequence && parts[i] && resolve_one(builder, parts, i))
            ;
        complete = parts[i] != NULL;
        changed |= parts[i] != goal->children[i];
    }
    if (complete && changed && fy_node_named(goal, ","))
        drop_definitions(builder, whole, goal, parts);
    const fy_node *resolved = !complete ? NULL : changed ? fy_remake_node(builder, goal, goal->count, parts) : goal;
    free((void *)parts);
    return resolved;
}

const fy_node *fy_resolve_goals(fy_builder *builder, const fy_node *whole, const fy_node *body) {
    return resolve(builder, whole, body, 0, true);
}
