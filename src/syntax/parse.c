#include "syntax/parse.h"

#include "syntax/detect.h"
#include "syntax/faults.h"
#include "syntax/hybrids.h"

static const struct {
    const char *name;
    const fy_grammar *grammar;
} syntaxes[] = {
    [FY_SYNTAX_DETECT] = {"auto", NULL},
    [FY_SYNTAX_PROLOG] = {"prolog", &fy_prolog_grammar},
    [FY_SYNTAX_KIF] = {"kif", &fy_kif_grammar},
    [FY_SYNTAX_INFIX] = {"infix", &fy_infix_grammar},
};

const char *fy_syntax_name(fy_syntax syntax) {
    return syntaxes[syntax].name;
}

static void start_at(fy_reader *reader, uint32_t offset) {
    reader->fed = offset;
    reader->match = (fy_span){offset, offset};
    reader->token = (fy_token){FY_TOKEN_STOP, reader->match, NULL};
    reader->brackets.count = reader->pending.count = reader->waiting.count = 0;
    reader->skipping = reader->in_rule = false;
    reader->resume = 0;
    fy_arena_clear(&reader->scratch);
    reader->grammar->start_scanner(reader, &reader->scanner);
}

/* Where to go on after an error, or 0 at the end of the text. */
static uint32_t next_sentence(fy_reader *reader) {
    reader->skipping = true;
    while (reader->resume == 0 && reader->token.role != FY_TOKEN_END) {
        reader->grammar->scan(reader->scanner);
        if (reader->resume == 0 && fy_starts_sentence(reader))
            return reader->token.span.start;
    }
    return reader->resume;
}

static void read_sentences(fy_reader *reader) {
    if (setjmp(reader->abandon))
        return;
    start_at(reader, 0);
    while (reader->grammar->parse(reader) != 0 && !reader->phrases && reader->diagnostics->omitted == 0) {
        uint32_t offset = next_sentence(reader);
        if (offset == 0)
            return;
        start_at(reader, offset);
    }
}

static fy_status parse(const fy_source *source, bool phrases, fy_terms *terms, fy_tree *tree, fy_token_vector *tokens,
                       fy_diagnostics *diagnostics) {
    fy_reader reader = {source, syntaxes[tree->syntax].grammar, terms, tree, diagnostics, phrases, .tokens = tokens};
    read_sentences(&reader);
    free(reader.brackets.items);
    free(reader.waiting.items);
    free((void *)reader.pending.items);
    fy_text_free(&reader.spelling);
    fy_arena_free(&reader.scratch);
    return reader.failed ? diagnostics->status : FY_OK;
}

fy_status fy_parse_rules(const fy_source *source, fy_syntax syntax, fy_terms *terms, fy_tree *tree,
                         fy_diagnostics *diagnostics) {
    return fy_parse_tokens(source, syntax, terms, tree, NULL, diagnostics);
}

fy_status fy_parse_tokens(const fy_source *source, fy_syntax syntax, fy_terms *terms, fy_tree *tree,
                          fy_token_vector *tokens, fy_diagnostics *diagnostics) {
    *tree = (fy_tree){.syntax = syntax == FY_SYNTAX_DETECT ? fy_detect_syntax(source) : syntax};
    FY_TRY(fy_refuse_markup(source, diagnostics));
    FY_TRY(parse(source, false, terms, tree, tokens, diagnostics));
    fy_warn_of_hybrids(source, tree, diagnostics);
    if (tree->sentences.count > 0)
        return diagnostics->status == FY_MEMORY ? FY_MEMORY : FY_OK;
    fy_report_error(diagnostics, FY_NOWHERE,
                    tree->comments.count > 0 ? "this file has no rules, only comments" : "this file is empty");
    return diagnostics->status;
}

fy_status fy_parse_phrases(const fy_source *source, fy_syntax syntax, fy_terms *terms, fy_tree *tree,
                           fy_diagnostics *diagnostics) {
    *tree = (fy_tree){.syntax = syntax};
    return parse(source, true, terms, tree, NULL, diagnostics);
}

static const fy_term *note_variable(void *context, const fy_node *variable) {
    *(const fy_node **)context = variable;
    return NULL;
}

fy_status fy_node_ground_term(const fy_node *node, fy_terms *terms, const fy_term **term, fy_error *error) {
    const fy_node *variable = NULL;
    *term = fy_node_term(node, terms, note_variable, (void *)&variable);
    if (variable)
        return fy_fail(error, FY_INVALID, variable->span, "the variable %s cannot stand here", variable->symbol->name);
    if (!*term)
        return fy_out_of_memory(error);
    if ((*term)->depth > FY_MAX_TERM_DEPTH)
        return fy_fail(error, FY_LIMIT, node->span, "this term is nested more than %d deep", FY_MAX_TERM_DEPTH);
    return FY_OK;
}
