#include "format/format.h"

#include "format/layout.h"
#include "format/restore.h"

typedef struct {
    fy_terms *terms;
    fy_tree tree;
    fy_token_vector tokens;
    fy_pieces pieces;
} parsed_text;

static fy_status parse(parsed_text *parsed, const fy_source *source, fy_syntax syntax, fy_diagnostics *diagnostics) {
    *parsed = (parsed_text){.terms = fy_terms_new(), .pieces.source = source};
    if (!parsed->terms)
        return fy_report_out_of_memory(diagnostics);
    FY_TRY(fy_parse_tokens(source, syntax, parsed->terms, &parsed->tree, &parsed->tokens, diagnostics));
    if (!fy_pieces_make(&parsed->pieces, source, &parsed->tree, &parsed->tokens))
        return fy_report_out_of_memory(diagnostics);
    return FY_OK;
}

static void release(parsed_text *parsed) {
    free(parsed->pieces.items);
    free(parsed->tokens.items);
    fy_tree_free(&parsed->tree);
    if (parsed->terms)
        fy_terms_free(parsed->terms);
}

static bool same_text(const fy_pieces *old, fy_span old_span, const fy_pieces *new, fy_span new_span) {
    return fy_span_length(old_span) == fy_span_length(new_span) &&
           memcmp(old->source->text + old_span.start, new->source->text + new_span.start, fy_span_length(old_span)) ==
               0;
}

/* Whether a piece and the comments before it are the same in both. */
static bool same_piece(const fy_pieces *old, const fy_pieces *new, uint32_t index) {
    const fy_piece *was = &old->items[index], *is = &new->items[index];
    bool same =
        was->role == is->role && was->comment_count == is->comment_count && same_text(old, was->span, new, is->span);
    for (uint32_t i = 0; same && i < was->comment_count; i++)
        same = same_text(old, fy_comment_before(old, index, i), new, fy_comment_before(new, index, i));
    return same;
}

static fy_status refuse(fy_diagnostics *diagnostics, fy_span span, const char *help, const char *message) {
    fy_suggest(fy_report_error(diagnostics, span, "%s", message), "%s", help);
    return diagnostics->status;
}

static fy_status compare(const fy_pieces *old, const fy_pieces *new, fy_diagnostics *diagnostics) {
    /* A text that ends early differs at its end, so neither index runs out. */
    for (uint32_t i = 0; i < old->count; i++)
        if (old->tree->syntax != new->tree->syntax || !same_piece(old, new, i))
            return refuse(diagnostics, old->items[i].span, "put spaces or brackets around it, or give --syntax",
                          "formatting would change how this is read");
    return FY_OK;
}

/* `warnings` is how many the input drew. Some, such as that of a missing '&', rest on the layout alone. */
static fy_status verify(const fy_pieces *old, const fy_text *text, fy_syntax syntax, size_t warnings,
                        fy_diagnostics *diagnostics) {
    fy_source source;
    fy_diagnostics findings = {0};
    parsed_text new = {0};
    fy_status status = fy_source_decode(&source, "", text->bytes, text->length, &findings);
    if (status == FY_OK)
        status = parse(&new, &source, syntax, &findings);
    if (status == FY_OK)
        status = compare(old, &new.pieces, diagnostics);
    else if (status == FY_INVALID)
        status =
            refuse(diagnostics, FY_NOWHERE, "try giving --syntax", "formatting would change how this file is read");
    else
        status = status == FY_MEMORY ? fy_report_out_of_memory(diagnostics)
                                     : fy_report(diagnostics, &findings.list.items[0].detail);
    if (status == FY_OK && findings.warnings < warnings)
        status = refuse(diagnostics, FY_NOWHERE, "attend to the warnings first",
                        "formatting would hide what looks like a mistake");
    release(&new);
    fy_diagnostics_free(&findings);
    fy_source_free(&source);
    return status;
}

static fy_status format_pieces(const fy_pieces *pieces, const char *bytes, size_t size, fy_formatted *formatted,
                               fy_diagnostics *diagnostics) {
    fy_text plain = {0};
    fy_error error;
    fy_status status;
    fy_lay_out(pieces, &plain);
    if (plain.failed)
        status = fy_out_of_memory(&error);
    else if (plain.length > FY_MAX_SOURCE_BYTES)
        status = fy_fail(&error, FY_LIMIT, FY_NOWHERE, "the formatted text would be larger than the limit of %d MiB",
                         FY_MAX_SOURCE_BYTES >> 20);
    else
        status = fy_restore(pieces, bytes, size, &plain, formatted, &error);
    fy_text_free(&plain);
    return status == FY_OK ? FY_OK : fy_report(diagnostics, &error);
}

static bool differ(const fy_text *left, const fy_text *right) {
    return left->length != right->length || memcmp(fy_text_string(left), fy_text_string(right), left->length) != 0;
}

static fy_status format_once(const fy_source *source, const char *bytes, size_t size, fy_syntax syntax,
                             fy_formatted *formatted, fy_diagnostics *diagnostics) {
    *formatted = (fy_formatted){0};
    size_t earlier_warnings = diagnostics->warnings;
    parsed_text old;
    fy_status status = parse(&old, source, syntax, diagnostics);
    size_t warnings = diagnostics->warnings - earlier_warnings;
    if (status == FY_OK)
        status = format_pieces(&old.pieces, bytes, size, formatted, diagnostics);
    if (status == FY_OK)
        status = verify(&old.pieces, &formatted->text, syntax, warnings, diagnostics);
    if (status == FY_OK && differ(&formatted->saved, &formatted->text))
        status = verify(&old.pieces, &formatted->saved, syntax, warnings, diagnostics);
    if (status != FY_OK)
        fy_formatted_free(formatted);
    release(&old);
    return status;
}

/* Formats a result again, and takes the new one if that differs. The first pass has given any warnings. */
static bool improve(fy_formatted *formatted, fy_syntax syntax, fy_diagnostics *diagnostics) {
    const fy_text *saved = &formatted->saved;
    fy_source source;
    fy_diagnostics repeated = {0};
    fy_formatted next = {0};
    fy_status status = fy_source_decode(&source, "", saved->bytes, saved->length, &repeated);
    if (status == FY_OK)
        status = format_once(&source, saved->bytes, saved->length, syntax, &next, &repeated);
    if (status == FY_MEMORY)
        fy_report_out_of_memory(diagnostics);
    bool better = next.changed;
    fy_formatted_free(better ? formatted : &next);
    if (better)
        *formatted = next;
    fy_diagnostics_free(&repeated);
    fy_source_free(&source);
    return better;
}

fy_status fy_format(const fy_source *source, const char *bytes, size_t size, fy_syntax syntax, fy_formatted *formatted,
                    fy_diagnostics *diagnostics) {
    enum { MOST_PASSES = 8 };
    FY_TRY(format_once(source, bytes, size, syntax, formatted, diagnostics));
    /* The layout keeps line breaks, its own too. Where a line cannot be made to fit, those may lead it to make more. */
    for (int pass = 1; formatted->changed && pass < MOST_PASSES && improve(formatted, syntax, diagnostics); pass++)
        continue;
    return diagnostics->status == FY_MEMORY ? FY_MEMORY : FY_OK;
}

void fy_formatted_free(fy_formatted *formatted) {
    fy_text_free(&formatted->text);
    fy_text_free(&formatted->saved);
    *formatted = (fy_formatted){0};
}
