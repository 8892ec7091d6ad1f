/* Prepares a file or a query for lowering: translates its grammar rules, and sets its generic relations aside. */
#include "rules/expand/expand.h"

enum { MOST_ROUNDS = 64 }; /* Each may find that one more helper in a chain passes a goal on. */

static void report_unless_reported(fy_builder *builder, size_t earlier_errors) {
    if (builder->diagnostics->errors == earlier_errors && !builder->expansion->exhausted)
        fy_report_out_of_memory(builder->diagnostics);
}

bool fy_start_expansion(fy_builder *builder) {
    builder->expansion = FY_ALLOCATE(struct fy_expansion, 1);
    return builder->expansion != NULL;
}

void fy_end_expansion(fy_builder *builder) {
    struct fy_expansion *expansion = builder->expansion;
    if (!expansion)
        return;
    fy_map_free(&expansion->library);
    fy_map_free(&expansion->library_names);
    fy_map_free(&expansion->instances);
    free(expansion->requests.items);
    fy_arena_free(&expansion->arena);
    free(expansion);
}

bool fy_translate_grammar(fy_builder *builder, fy_tree *tree) {
    const fy_node **sentences = FY_NEW(&builder->expansion->arena, const fy_node *, tree->sentences.count);
    size_t count = 0;
    for (size_t i = 0; sentences && i < tree->sentences.count; i++) {
        const fy_node *sentence = tree->sentences.items[i];
        size_t errors = builder->diagnostics->errors;
        sentences[count] =
            fy_node_has_form(sentence, "-->", 2) ? fy_translate_grammar_rule(builder, sentence) : sentence;
        if (sentences[count])
            count++;
        else
            report_unless_reported(builder, errors);
    }
    tree->sentences.items = (fy_node **)sentences;
    tree->sentences.count = count;
    return sentences != NULL;
}

/* The relation that `sentence` defines, unless it is a keyword: the engine passes those no goals. */
static const fy_relation *defined_by(const fy_builder *builder, const fy_node *sentence) {
    const fy_node *head = fy_sentence_head(FY_SYNTAX_PROLOG, sentence);
    const fy_relation *relation = head && head->kind == FY_NODE_COMPOUND
                                      ? fy_program_relation(builder->program, head->symbol, head->count)
                                      : NULL;
    return relation && relation->index >= FY_KEYWORD_COUNT ? relation : NULL;
}

static fy_definition *generic_of(const fy_builder *builder, const fy_relation *relation) {
    const fy_map_entry *entry =
        relation ? fy_map_find(&builder->program->generics, fy_signature(relation->name, relation->arity)) : NULL;
    return entry ? entry->pointer : NULL;
}

static bool learn_from(fy_builder *builder, const fy_node *rule) {
    const fy_relation *relation = defined_by(builder, rule);
    const fy_node *head = fy_sentence_head(FY_SYNTAX_PROLOG, rule), *body = rule->children[1];
    fy_definition *definition = generic_of(builder, relation);
    if (definition)
        return fy_note_uses(builder, definition, head, body);
    if (!fy_note_uses(builder, NULL, head, body) || !relation)
        return false;
    definition = fy_new_definition(builder->arena, relation->arity);
    fy_map_entry *entry =
        definition ? fy_map_insert(&builder->growing->generics, fy_signature(relation->name, relation->arity)) : NULL;
    if (!entry) {
        fy_report_out_of_memory(builder->diagnostics);
        return false;
    }
    entry->pointer = definition;
    definition->declared = relation;
    return fy_note_uses(builder, definition, head, body);
}

static const fy_node *resolved(fy_builder *builder, const fy_node *sentence) {
    if (!fy_node_has_form(sentence, ":-", 2))
        return sentence;
    const fy_node *body = fy_resolve_goals(builder, sentence, sentence->children[1]);
    return body == sentence->children[1] ? sentence
                                         : fy_remake_node(builder, sentence, FY_NODES(sentence->children[0], body));
}

/* The program keeps a generic relation's clauses, since a query may pass it a new goal. */
static void set_aside(fy_builder *builder, fy_tree *tree) {
    fy_tree written = *tree;
    builder->expansion->tree = &written;
    const fy_node **sentences = FY_NEW(&builder->expansion->arena, const fy_node *, written.sentences.count);
    size_t count = 0, errors = builder->diagnostics->errors;
    bool complete = sentences != NULL;
    for (size_t i = 0; complete && i < written.sentences.count; i++) {
        builder->rule.sentence = written.sentences.items[i];
        const fy_node *sentence = resolved(builder, written.sentences.items[i]);
        fy_definition *definition = sentence ? generic_of(builder, defined_by(builder, sentence)) : NULL;
        if (definition)
            complete = fy_add_clause(definition, builder->arena,
                                     fy_copy_once(&(fy_copier){.builder = builder, .arena = builder->arena}, sentence));
        else
            complete = (sentences[count++] = sentence) != NULL;
    }
    if (!complete)
        report_unless_reported(builder, errors);
    tree->sentences.items = (fy_node **)sentences;
    tree->sentences.count = complete ? count : 0;
    builder->expansion->tree = NULL;
}

void fy_find_generics(fy_builder *builder, fy_tree *tree) {
    builder->expansion->tree = tree;
    bool learnt = true;
    for (int round = 0; learnt && round < MOST_ROUNDS; round++) {
        learnt = false;
        for (size_t i = 0; i < tree->sentences.count; i++) {
            builder->rule.sentence = tree->sentences.items[i];
            learnt |= fy_node_has_form(builder->rule.sentence, ":-", 2) && learn_from(builder, builder->rule.sentence);
        }
    }
    if (builder->expansion->met_variable)
        set_aside(builder, tree);
    builder->expansion->tree = NULL;
    builder->growing->symbols_made = builder->expansion->symbols_made;
}

const fy_node *fy_prepare_query(fy_builder *builder, const fy_node *goal) {
    builder->expansion->symbols_made = builder->program->symbols_made; /* Those are in the generics' clauses. */
    return fy_resolve_goals(builder, goal, goal);
}

bool fy_expansion_exhausted(const fy_builder *builder) {
    return builder->expansion && builder->expansion->exhausted;
}
