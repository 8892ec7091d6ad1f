/* The directive `:- table`. */
#include "rules/lower.h"

static void declare(fy_builder *builder, const fy_node *node, const fy_term *name, size_t arity, fy_tabling tabling,
                    uint32_t moded_argument) {
    fy_relation *relation = fy_define_relation(builder, name, arity);
    if (!relation) {
        fy_report_out_of_memory(builder->diagnostics);
        return;
    }
    if (relation->scope != FY_STATIC && tabling != FY_TABLE_ALL) {
        fy_report_error(builder->diagnostics, node->span, "the engine supplies `%s`, so it cannot have a moded table",
                        name->name);
        return;
    }
    if (relation->tabling != FY_UNTABLED &&
        (relation->tabling != tabling || relation->moded_argument != moded_argument)) {
        fy_report_error(builder->diagnostics, node->span, "this relation is already tabled in another way");
        fy_report_note(builder->diagnostics, relation->table_span, "it is declared here");
        return;
    }
    relation->tabling = tabling;
    relation->moded_argument = moded_argument;
    relation->table_span = node->span;
}

static void refuse(fy_builder *builder, const fy_node *node) {
    fy_suggest(fy_report_error(builder->diagnostics, node->span, "this does not name a relation to table"),
               "write `:- table path/2.` or `:- table cost(_, _, min).`");
}

/* name/arity, or name//arity for a grammar rule, which has two more arguments. */
static void declare_indicator(fy_builder *builder, const fy_node *node) {
    const fy_node *name = node->children[0], *arity = node->children[1];
    if (fy_node_has_form(name, ":", 2))
        name = name->children[1];
    if (name->kind != FY_NODE_CONSTANT || name->symbol->kind != FY_ATOM || arity->kind != FY_NODE_CONSTANT ||
        arity->symbol->kind != FY_INTEGER || (uint64_t)arity->symbol->value > UINT16_MAX) {
        refuse(builder, node);
        return;
    }
    size_t hidden = fy_node_named(node, "//") ? 2 : 0;
    declare(builder, node, name->symbol, (size_t)arity->symbol->value + hidden, FY_TABLE_ALL, 0);
}

static void declare_modes(fy_builder *builder, const fy_node *head) {
    fy_tabling tabling = FY_TABLE_ALL;
    uint32_t moded_argument = 0;
    for (uint32_t i = 0; i < head->count; i++) {
        const fy_node *mode = head->children[i];
        if (mode->kind == FY_NODE_VARIABLE || fy_node_has_form(mode, "index", 0) || fy_node_has_form(mode, "+", 0))
            continue;
        if (!fy_node_has_form(mode, "min", 0) && !fy_node_has_form(mode, "max", 0)) {
            fy_suggest(fy_report_error(builder->diagnostics, mode->span, "ferry does not have this mode of tabling"),
                       "use `min` or `max` for one argument, and `_` for the others");
            return;
        }
        if (tabling != FY_TABLE_ALL) {
            fy_suggest(fy_report_error(builder->diagnostics, mode->span, "only one argument may be `min` or `max`"),
                       "join the two in a pair such as `Cost-Path`, or give each a relation of its own");
            return;
        }
        tabling = fy_node_named(mode, "min") ? FY_TABLE_MIN : FY_TABLE_MAX;
        moded_argument = i;
    }
    declare(builder, head, head->symbol, head->count, tabling, moded_argument);
}

/* These say how Prolog stores a table, and leave its answers alone. */
static void check_options(fy_builder *builder, const fy_node *node) {
    static const char *const harmless[] = {"variant", "subsumptive", "incremental", "opaque", "monotonic",
                                           "lazy",    "dynamic",     "shared",      "private"};
    if (fy_node_named(node, ",")) {
        for (uint32_t i = 0; i < node->count; i++)
            check_options(builder, node->children[i]);
        return;
    }
    for (size_t i = 0; i < FY_COUNT(harmless); i++)
        if (fy_node_has_form(node, harmless[i], 0))
            return;
    fy_suggest(fy_report_error(builder->diagnostics, node->span, "ferry does not have this option for a table"),
               "remove it");
}

void fy_lower_table(fy_builder *builder, const fy_node *specification) {
    if (fy_is_nil(specification->symbol) && specification->kind == FY_NODE_CONSTANT)
        return;
    if (specification->kind == FY_NODE_LIST || fy_node_named(specification, ",")) {
        for (uint32_t i = 0; i < specification->count; i++)
            fy_lower_table(builder, specification->children[i]);
    } else if (fy_node_has_form(specification, "as", 2)) {
        fy_lower_table(builder, specification->children[0]);
        check_options(builder, specification->children[1]);
    } else if (fy_node_has_form(specification, ":", 2)) {
        fy_lower_table(builder, specification->children[1]);
    } else if (fy_node_has_form(specification, "/", 2) || fy_node_has_form(specification, "//", 2)) {
        declare_indicator(builder, specification);
    } else if (specification->kind == FY_NODE_VARIABLE || specification->symbol->kind != FY_ATOM) {
        refuse(builder, specification);
    } else {
        declare_modes(builder, specification);
    }
}
