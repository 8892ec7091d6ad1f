#include "rules/program.h"

#include "rules/analysis.h"
#include "rules/lower.h"
#include "syntax/parse.h"

static const struct {
    const char *name;
    uint32_t arity;
    fy_scope scope;
    bool classic; /* An ordinary name in an operator-style game, where lowering writes the keyword's rules. */
} keywords[FY_KEYWORD_COUNT] = {
    [FY_ROLE] = {"role", 1, FY_STATIC, false},
    [FY_INIT] = {"init", 1, FY_STATIC, false},
    [FY_TRUE] = {"true", 1, FY_PER_STATE, true},
    [FY_DOES] = {"does", 2, FY_PER_MOVE, true},
    [FY_LEGAL] = {"legal", 2, FY_STATIC, true},
    [FY_NEXT] = {"next", 1, FY_STATIC, true},
    [FY_GOAL] = {"goal", 2, FY_STATIC, false},
    [FY_TERMINAL] = {"terminal", 0, FY_STATIC, false},
    [FY_UTILITY] = {"utility", 2, FY_STATIC, false},
    [FY_SEES] = {"sees", 2, FY_STATIC, false},
    [FY_BASE] = {"base", 1, FY_STATIC, false},
    [FY_INPUT] = {"input", 2, FY_STATIC, true},
    [FY_VIEW] = {"view", 3, FY_STATIC, false},
    [FY_MOVE_LABEL] = {"move_label", 2, FY_STATIC, false},
    [FY_VIEW_COLOUR] = {"view_colour", 2, FY_STATIC, false},
};

static bool add_keywords(fy_builder *builder) {
    fy_program *program = builder->growing;
    for (size_t i = 0; i < FY_KEYWORD_COUNT; i++) {
        fy_relation *relation = fy_new_relation(builder, fy_atom(program->terms, keywords[i].name), keywords[i].arity);
        bool hidden = keywords[i].classic && program->operator_style;
        if (!relation || (!hidden && !fy_publish_relation(builder, relation)))
            return false;
        relation->scope = keywords[i].scope;
        relation->defined = relation->scope != FY_STATIC;
        program->keywords[i] = relation;
    }
    return true;
}

/* Lets queries use the keywords whose names the game has left free. */
static bool publish_keywords(fy_builder *builder) {
    for (size_t i = 0; i < FY_KEYWORD_COUNT; i++)
        if (!fy_publish_relation(builder, builder->growing->relations.items[i]))
            return false;
    return true;
}

fy_status fy_program_build(fy_program *program, const fy_tree *tree, fy_terms *terms, fy_diagnostics *diagnostics) {
    *program = (fy_program){.terms = terms, .syntax = tree->syntax};
    for (size_t i = 0; i < tree->sentences.count; i++)
        program->operator_style |= fy_is_operation(tree->syntax, tree->sentences.items[i]);
    fy_builder builder = {.program = program, .growing = program, .arena = &program->arena, .diagnostics = diagnostics};
    program->query_relations = FY_NEW(&program->arena, _Atomic(uint32_t), 1);
    if (!program->query_relations || !fy_adopt_notation(terms, tree) || !add_keywords(&builder))
        return fy_report_out_of_memory(diagnostics);
    builder.source = tree->source;
    fy_lower_sentences(&builder, tree);
    fy_map_free(&builder.loaded_modules);
    fy_map_free(&builder.state_facts);
    if (!publish_keywords(&builder))
        return fy_report_out_of_memory(diagnostics);
    if (diagnostics->status == FY_OK)
        fy_analyse(program, diagnostics);
    return diagnostics->status;
}

void fy_program_free(fy_program *program) {
    for (size_t i = 0; i < program->relations.count; i++)
        free((void *)program->relations.items[i]->rules.items);
    free((void *)program->relations.items);
    free((void *)program->rules.items);
    fy_map_free(&program->relations_by_name);
    fy_map_free(&program->generics);
    fy_arena_free(&program->arena);
    *program = (fy_program){0};
}

const fy_relation *fy_program_relation(const fy_program *program, const fy_term *name, size_t arity) {
    const fy_map_entry *entry = fy_map_find(&program->relations_by_name, fy_signature(name, arity));
    return entry ? entry->pointer : NULL;
}

/* A variable within a negation or an aggregate has no value afterwards. One that starts with _ is not wanted, and nor
 * is one that expansion made, whose symbol is no atom. */
static const fy_term *answer_head(fy_builder *builder, const fy_goal *body) {
    fy_variables unwanted = {0};
    for (uint32_t i = 0; i < builder->rule.variable_count; i++)
        if (builder->variable_names[i][0] == '_' ||
            (builder->variable_symbols[i] && builder->variable_symbols[i]->kind != FY_ATOM))
            fy_include(&unwanted, i);
    fy_variables shown = fy_without(fy_bound_by(body), unwanted);
    return fy_make_tuple(builder, "answer", &shown);
}

static bool lower_query(fy_builder *builder, const fy_node *written, fy_rule *query) {
    fy_span span = written->span;
    fy_start_rule(builder, written);
    const fy_node *goal = builder->expansion ? fy_prepare_query(builder, written) : written;
    builder->rule.sentence = goal ? goal : written;
    *query = (fy_rule){.body = goal ? fy_lower_goal(builder, goal) : NULL, .span = span, .head_span = span};
    query->head = query->body ? answer_head(builder, query->body) : NULL;
    if (!fy_finish_rule(builder, query, query->head != NULL))
        return false;
    if (builder->expansion)
        fy_lower_instances(builder);
    return builder->diagnostics->status == FY_OK;
}

fy_status fy_program_query(const fy_program *program, const fy_node *goal, fy_arena *arena, fy_rule *query,
                           fy_diagnostics *diagnostics) {
    fy_builder builder = {.program = program, .arena = arena, .diagnostics = diagnostics};
    if (program->syntax == FY_SYNTAX_PROLOG && !fy_start_expansion(&builder))
        return fy_report_out_of_memory(diagnostics);
    bool complete = lower_query(&builder, goal, query);
    fy_end_expansion(&builder);
    return complete ? FY_OK : diagnostics->status;
}
