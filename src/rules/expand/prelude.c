/* Reads a paragraph of prelude.pl when a game first uses its name, so a game pays only for what it calls. */
#include "rules/expand/expand.h"

#include "src/rules/expand/prelude_text.h"
#include "syntax/parse.h"

static const char *const paragraphs[] = {FY_PRELUDE_PARAGRAPHS};

const char *fy_prelude_at(size_t index) {
    return index < FY_COUNT(paragraphs) ? paragraphs[index] : NULL;
}

static const char *find_paragraph(const char *name) {
    for (size_t i = 0; i < FY_COUNT(paragraphs); i++) {
        const char *start = paragraphs[i] + (paragraphs[i][0] == '\'');
        if (start[0] == name[0] && strncmp(start, name, strlen(name)) == 0 && strchr("('", start[strlen(name)]))
            return paragraphs[i];
    }
    return NULL;
}

static const fy_node *head_of(const fy_node *clause) {
    return fy_node_has_form(clause, ":-", 2) || fy_node_has_form(clause, "=>", 2) ? clause->children[0] : clause;
}

static fy_definition *definition_for(fy_builder *builder, const fy_node *head) {
    struct fy_expansion *expansion = builder->expansion;
    fy_map_entry *entry = fy_map_insert(&expansion->library, fy_signature(head->symbol, head->count));
    if (entry && !entry->pointer)
        entry->pointer = fy_new_definition(&expansion->arena, head->count);
    return entry ? entry->pointer : NULL;
}

static bool add_clauses(fy_builder *builder, fy_tree *tree) {
    for (size_t i = 0; i < tree->sentences.count; i++) {
        fy_copier copier = {.builder = builder, .library = true, .span = &FY_NOWHERE};
        const fy_node *clause = fy_copy_once(&copier, tree->sentences.items[i]);
        if (!clause || !fy_add_clause(definition_for(builder, head_of(clause)), &builder->expansion->arena, clause))
            return false;
        tree->sentences.items[i] = (fy_node *)clause;
    }
    bool met_variable = builder->expansion->met_variable; /* Which speaks of the game's rules. */
    for (size_t i = 0; i < tree->sentences.count; i++) {
        const fy_node *clause = tree->sentences.items[i];
        fy_definition *definition = definition_for(builder, head_of(clause));
        if (definition && head_of(clause) != clause)
            fy_note_uses(builder, definition, head_of(clause), clause->children[1]);
    }
    builder->expansion->met_variable = met_variable;
    return true;
}

static bool read_paragraph(fy_builder *builder, const char *text) {
    fy_source source = {.text = (char *)text, .size = strlen(text)};
    fy_diagnostics diagnostics = {0};
    fy_tree tree;
    bool complete = fy_parse_rules(&source, FY_SYNTAX_PROLOG, builder->program->terms, &tree, &diagnostics) == FY_OK &&
                    add_clauses(builder, &tree);
    fy_tree_free(&tree);
    fy_diagnostics_free(&diagnostics);
    return complete;
}

const fy_definition *fy_prelude_definition(fy_builder *builder, const fy_term *name, size_t arity) {
    struct fy_expansion *expansion = builder->expansion;
    if (!fy_map_find(&expansion->library_names, FY_KEY(name))) {
        const char *text = find_paragraph(name->name);
        if ((!fy_map_insert(&expansion->library_names, FY_KEY(name)) || (text && !read_paragraph(builder, text))) &&
            !expansion->exhausted)
            fy_report_out_of_memory(builder->diagnostics);
    }
    const fy_map_entry *entry = fy_map_find(&expansion->library, fy_signature(name, arity));
    const fy_definition *definition = entry ? entry->pointer : NULL;
    return definition && definition->first ? definition : NULL;
}

bool fy_is_in_prelude(fy_builder *builder, const fy_node *goal) {
    return fy_prelude_definition(builder, goal->symbol, goal->count) != NULL;
}
