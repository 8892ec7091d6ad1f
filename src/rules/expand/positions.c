/* Which arguments are goals. Those of a game's relations are found from what its rules do with them. */
#include "rules/expand/expand.h"

enum { EVERY = 0xFF, ANY_ARITY = 0 };

typedef struct {
    const char *name;
    uint32_t arity;
    uint8_t goals;   /* Bit i for argument i. */
    bool inherits;   /* They are used as the whole is, and otherwise as plain goals. */
    bool sequential; /* Each runs only once those before it hold. */
} control;

static const control controls[] = {
    {",", ANY_ARITY, EVERY, true, true},
    {";", ANY_ARITY, EVERY, true, false},
    {"|", ANY_ARITY, EVERY, true, false},
    {"->", ANY_ARITY, EVERY, true, true},
    {"*->", ANY_ARITY, EVERY, true, true},
    {"\\+", ANY_ARITY, 1, true, false},
    {":", ANY_ARITY, 2, true, false},
    {"{}", 3, 1, false, false}, /* In a grammar, where it has two more arguments. */
    {"not", 1, 1, false, false},
    {"once", 1, 1, false, false},
    {"ignore", 1, 1, false, false},
    {"forall", 2, 3, false, true},
    {"^", 2, 2, false, false},
    {"findall", 3, 2, false, false},
    {"bagof", 3, 2, false, false},
    {"setof", 3, 2, false, false},
    {"aggregate_all", 3, 2, false, false},
    {"aggregate_all", 4, 4, false, false},
};

static size_t arity_as(const fy_node *goal, int use) {
    return goal->count + (size_t)(use == FY_AS_GRAMMAR ? 2 : use);
}

static bool is_games_own(const fy_builder *builder, const fy_node *name, size_t arity) {
    const fy_relation *relation = name->library ? NULL : fy_program_relation(builder->program, name->symbol, arity);
    return relation && relation->defined;
}

static const control *control_of(const fy_builder *builder, const fy_node *goal, int use) {
    if (goal->kind != FY_NODE_COMPOUND || is_games_own(builder, goal, arity_as(goal, use)))
        return NULL;
    for (const control *row = controls; row < controls + FY_COUNT(controls); row++)
        if ((row->arity == ANY_ARITY || row->arity == arity_as(goal, use)) && row->name[0] == goal->symbol->name[0] &&
            fy_node_named(goal, row->name))
            return row;
    return NULL;
}

bool fy_is_control_construct(const fy_builder *builder, const fy_node *goal, int use) {
    return control_of(builder, goal, use) != NULL;
}

bool fy_is_sequence(const fy_builder *builder, const fy_node *goal, int use) {
    const control *row = control_of(builder, goal, use);
    return row && row->sequential && use == 0;
}

bool fy_is_lambda(const fy_node *node) {
    return node->count >= 2 && fy_node_named(node, ">>");
}

const fy_node *fy_lambda_parameters(const fy_node *lambda) {
    const fy_node *head = lambda->children[0];
    return fy_node_has_form(head, "/", 2) ? head->children[1] : head;
}

const fy_definition *fy_definition_of(fy_builder *builder, const fy_node *name, size_t arity) {
    if (!is_games_own(builder, name, arity))
        return name->library || name->symbol->name[0] != '$' ? fy_prelude_definition(builder, name->symbol, arity)
                                                             : NULL;
    const fy_map_entry *entry = fy_map_find(&builder->program->generics, fy_signature(name->symbol, arity));
    return entry ? entry->pointer : NULL;
}

int fy_use_of(fy_builder *builder, const fy_node *goal, int use, uint32_t position) {
    if (goal->kind == FY_NODE_LIST) /* Of goals, for a helper to take apart; or in a grammar, of terminals. */
        return use == FY_AS_GRAMMAR ? FY_AS_DATA : use;
    const control *row = control_of(builder, goal, use);
    if (row && (row->goals == EVERY || (position < 8 && (row->goals >> position & 1))))
        return row->inherits ? use : 0;
    size_t arity = arity_as(goal, use);
    if (row || fy_is_nil(goal->symbol))
        return FY_AS_DATA;
    if (!is_games_own(builder, goal, arity)) {
        if (fy_node_named(goal, "call"))
            return position == 0 ? (int)arity - 1 : FY_AS_DATA;
        if (fy_node_named(goal, "phrase"))
            return position == 0 ? FY_AS_GRAMMAR : FY_AS_DATA;
        if (fy_is_lambda(goal)) {
            uint32_t listed = fy_lambda_parameters(goal)->count; /* With the list's tail. */
            return position == 1 ? FY_MAX((int)arity - 2 - (listed > 0 ? (int)listed - 1 : 0), 0) : FY_AS_DATA;
        }
    }
    const fy_definition *definition = fy_definition_of(builder, goal, arity);
    return definition ? definition->uses[position] : FY_AS_DATA;
}

static bool is_listed_before(fy_builder *builder, const fy_node *sequence, uint32_t position, const fy_term *symbol) {
    for (uint32_t i = 0; i < position && fy_spend(builder, 1); i++)
        if (fy_lists_goals(builder, sequence->children[i], symbol))
            return true;
    return false;
}

void fy_list_called(fy_builder *builder, const fy_node *goal, int use, fy_called_vector *called) {
    if (goal->kind == FY_NODE_VARIABLE) {
        builder->expansion->met_variable = true;
        if (!FY_PUSH(called, (fy_called){goal->symbol, use}))
            fy_report_out_of_memory(builder->diagnostics);
    }
    for (uint32_t i = 0; i < goal->count; i++) {
        const fy_node *part = goal->children[i];
        int part_use = part->kind == FY_NODE_CONSTANT ? FY_AS_DATA : fy_use_of(builder, goal, use, i);
        if (part_use == FY_AS_DATA)
            continue;
        size_t kept = called->count;
        fy_list_called(builder, part, part_use, called);
        for (size_t next = kept; next < called->count; next++)
            if (!fy_is_sequence(builder, goal, use) || !is_listed_before(builder, goal, i, called->items[next].symbol))
                called->items[kept++] = called->items[next];
        called->count = kept;
    }
}

fy_definition *fy_new_definition(fy_arena *arena, size_t arity) {
    fy_definition *definition = FY_NEW(arena, fy_definition, 1);
    int *uses = definition ? FY_NEW(arena, int, arity) : NULL;
    if (!uses)
        return NULL;
    for (size_t i = 0; i < arity; i++)
        uses[i] = FY_AS_DATA;
    definition->uses = uses;
    return definition;
}

bool fy_add_clause(fy_definition *definition, fy_arena *arena, const fy_node *sentence) {
    fy_clause_node *clause = definition && sentence ? FY_NEW(arena, fy_clause_node, 1) : NULL;
    if (!clause)
        return false;
    clause->sentence = sentence;
    *(definition->last ? &definition->last->next : &definition->first) = clause;
    definition->last = clause;
    definition->clause_count++;
    return true;
}

bool fy_note_uses(fy_builder *builder, fy_definition *definition, const fy_node *head, const fy_node *body) {
    fy_called_vector called = {0};
    fy_list_called(builder, body, 0, &called);
    bool is_news = false;
    for (size_t i = 0; i < called.count && fy_spend(builder, head->count); i++) {
        for (uint32_t position = 0; position < head->count; position++) {
            if ((definition && definition->uses[position] != FY_AS_DATA) ||
                fy_term_is(called.items[i].symbol, "_", 0) ||
                fy_count_variable(head->children[position], called.items[i].symbol) == 0)
                continue;
            is_news = true;
            if (definition) {
                definition->uses[position] = called.items[i].use;
                definition->takes_goals = true;
            }
        }
    }
    free(called.items);
    return is_news;
}
