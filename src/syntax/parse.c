#include "syntax/parse.h"

#include "syntax/parser/detect.h"
#include "syntax/parser/faults.h"
#include "syntax/parser/hybrids.h"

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
    start_at(reader, fy_source_get(reader->source, reader->part).span.start);
    while (reader->grammar->parse(reader) != 0 && !reader->phrases && reader->diagnostics->omitted == 0) {
        uint32_t offset = next_sentence(reader);
        if (offset == 0)
            return;
        start_at(reader, offset);
    }
}

static fy_status parse(fy_reader reader) {
    reader.grammar = syntaxes[reader.tree->syntax].grammar;
    read_sentences(&reader);
    free(reader.brackets.items);
    free(reader.waiting.items);
    free((void *)reader.pending.items);
    fy_text_free(&reader.spelling);
    fy_arena_free(&reader.scratch);
    return reader.failed ? reader.diagnostics->status : FY_OK;
}

fy_status fy_parse_part(const fy_reader *outer, size_t part) {
    FY_TRY(fy_refuse_markup(outer->source, fy_source_get(outer->source, part).span.start, outer->diagnostics));
    return parse((fy_reader){outer->source, .terms = outer->terms, outer->tree, outer->diagnostics,
                             .tokens = outer->tokens, outer->growing, part});
}

/* A few facts show too little to tell Prolog from infix, but KIF is plain. */
static fy_status refuse_other_syntax(const fy_reader *reader, fy_source_part part) {
    fy_syntax own = reader->tree->syntax, other = fy_detect_syntax(fy_reader_text(reader, part.span));
    if (other != (own == FY_SYNTAX_KIF ? FY_SYNTAX_PROLOG : FY_SYNTAX_KIF))
        return FY_OK;
    fy_suggest(fy_report_error(reader->diagnostics, (fy_span){part.span.start, part.span.start + 1},
                               "these rules look like %s, but those of %s are %s", syntaxes[other].name,
                               reader->source->name, syntaxes[own].name),
               "write all the rules of a game in one syntax");
    return reader->diagnostics->status;
}

static fy_status parse_given_parts(const fy_reader *reader, bool detected) {
    fy_status status = FY_OK;
    for (size_t i = 0; i <= reader->source->more.count && (status == FY_OK || status == FY_INVALID); i++) {
        fy_source_part part = fy_source_get(reader->source, i);
        if (part.kind == FY_PART_GIVEN &&
            ((detected && i > 0 && refuse_other_syntax(reader, part) != FY_OK) || fy_parse_part(reader, i) != FY_OK))
            status = reader->diagnostics->status;
    }
    return status;
}

static fy_status parse_rules(const fy_reader *reader, fy_syntax syntax) {
    const fy_source *source = reader->source;
    fy_diagnostics *diagnostics = reader->diagnostics;
    fy_tree *tree = reader->tree;
    *tree = (fy_tree){.syntax = syntax == FY_SYNTAX_DETECT ? fy_detect_syntax(source->text) : syntax, .source = source};
    FY_TRY(parse_given_parts(reader, syntax == FY_SYNTAX_DETECT));
    fy_warn_of_hybrids(source, tree, diagnostics);
    if (tree->sentences.count > 0)
        return diagnostics->status == FY_MEMORY ? FY_MEMORY : FY_OK;
    fy_report_error(diagnostics, FY_NOWHERE,
                    tree->comments.count > 0 ? "this file has no rules, only comments" : "this file is empty");
    return diagnostics->status;
}

fy_status fy_parse_tokens(const fy_source *source, fy_syntax syntax, fy_terms *terms, fy_tree *tree,
                          fy_token_vector *tokens, fy_diagnostics *diagnostics) {
    return parse_rules(&(fy_reader){source, .terms = terms, tree, diagnostics, .tokens = tokens}, syntax);
}

fy_status fy_parse_rules(const fy_source *source, fy_syntax syntax, fy_terms *terms, fy_tree *tree,
                         fy_diagnostics *diagnostics) {
    return fy_parse_tokens(source, syntax, terms, tree, NULL, diagnostics);
}

fy_status fy_parse_files(fy_source *source, fy_syntax syntax, fy_terms *terms, fy_tree *tree,
                         fy_diagnostics *diagnostics) {
    return parse_rules(&(fy_reader){source, .terms = terms, tree, diagnostics, .growing = source}, syntax);
}

fy_status fy_parse_phrases(const fy_source *source, fy_syntax syntax, fy_terms *terms, fy_tree *tree,
                           fy_diagnostics *diagnostics) {
    *tree = (fy_tree){.syntax = syntax};
    return parse((fy_reader){source, .terms = terms, tree, diagnostics, .phrases = true});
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
    FY_NEED(*term, error);
    if ((*term)->depth > FY_MAX_TERM_DEPTH)
        return fy_fail(error, FY_LIMIT, node->span, "this term is nested more than %d deep", FY_MAX_TERM_DEPTH);
    return FY_OK;
}
