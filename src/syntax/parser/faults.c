#include "syntax/parser/faults.h"

#include "syntax/names.h"
#include "syntax/parser/tokens.h"
#include "syntax/unicode.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Marks from another language, or from another of the three syntaxes. */
static const struct {
    fy_syntax syntax;
    const char *start, *help;
} borrowed_marks[] = {
    {FY_SYNTAX_PROLOG, "<=", "write '=<' to compare numbers, or ':-' for a rule"},
    {FY_SYNTAX_PROLOG, "<-", "a rule is written 'head :- body.'"},
    {FY_SYNTAX_PROLOG, "!=", "write '\\=' for different terms, or '=\\=' for different numbers"},
    {FY_SYNTAX_PROLOG, "/=", "write '\\=' for different terms, or '=\\=' for different numbers"},
    {FY_SYNTAX_PROLOG, "<>", "write '\\=' for different terms, or '=\\=' for different numbers"},
    {FY_SYNTAX_PROLOG, "=-", "put a space before the minus sign"},
    {FY_SYNTAX_PROLOG, "=\\+", "put a space before '\\+'"},
    {FY_SYNTAX_PROLOG, ":-\\+", "put a space after ':-'"},
    {FY_SYNTAX_PROLOG, "&", "in Prolog style, goals are joined by commas"},
    {FY_SYNTAX_PROLOG, "and ", "in Prolog style, goals are joined by commas"},
    {FY_SYNTAX_PROLOG, "or ", "in Prolog style, 'or' is written ';'"},
    {FY_SYNTAX_PROLOG, "~", "in Prolog style, negation is written '\\+'"},
    {FY_SYNTAX_PROLOG, "?", "in Prolog style, a variable starts with a capital letter and has no '?'"},
    {FY_SYNTAX_PROLOG, "#=", "constraints are not supported; use 'is' and the comparisons"},
    {FY_SYNTAX_PROLOG, "#", "comments start with '%'"},
    {FY_SYNTAX_PROLOG, "//", "comments start with '%'"},
    {FY_SYNTAX_PROLOG, "\xE2\x80\x93", "this is a typographic dash; type '-'"},
    {FY_SYNTAX_PROLOG, "\xE2\x88\x92", "this is a typographic minus sign; type '-'"},
    {FY_SYNTAX_INFIX, ",", "in infix, conditions are joined by '&'; commas only separate arguments"},
    {FY_SYNTAX_INFIX, ";", "in infix, 'or' is written '|', and comments start with '%'"},
    {FY_SYNTAX_INFIX, "\\+", "in infix, negation is written '~'"},
    {FY_SYNTAX_INFIX, "\\=", "in infix, inequality is written distinct(X,Y)"},
    {FY_SYNTAX_INFIX, "=>", "the arrow before the effects is '==>'"},
    {FY_SYNTAX_INFIX, "=", "infix has no '='; use one variable twice, or ~distinct(X,Y)"},
    {FY_SYNTAX_INFIX, "<", "in infix, numbers are compared by leq(X,Y), and a rule is 'head :- body'"},
    {FY_SYNTAX_INFIX, ">", "in infix, numbers are compared by leq(X,Y)"},
    {FY_SYNTAX_INFIX, "?", "in infix, a variable starts with a capital letter and has no '?'"},
    {FY_SYNTAX_INFIX, "'", "in infix, text goes between double quotes"},
    {FY_SYNTAX_INFIX, "#", "comments start with '%'"},
};

static const char *help_for_mark(const fy_reader *reader, fy_span span) {
    for (size_t i = 0; i < FY_COUNT(borrowed_marks); i++)
        if (borrowed_marks[i].syntax == reader->tree->syntax &&
            strncmp(fy_reader_text(reader, span), borrowed_marks[i].start, strlen(borrowed_marks[i].start)) == 0)
            return borrowed_marks[i].help;
    return NULL;
}

typedef struct {
    char text[48];
} quotation;

static quotation quote(const fy_reader *reader, fy_span span) {
    enum { LONGEST = 40 };
    const char *text = fy_reader_text(reader, span);
    size_t length = FY_MIN(fy_span_length(span), (size_t)LONGEST);
    while (fy_utf8_continues(text[length]))
        length--;
    quotation result;
    snprintf(result.text, sizeof result.text, "'%.*s%s'", (int)length, text,
             length < fy_span_length(span) ? "..." : "");
    return result;
}

static bool spelt(const fy_reader *reader, fy_token token, const char *text) {
    return fy_span_length(token.span) == strlen(text) &&
           memcmp(fy_reader_text(reader, token.span), text, strlen(text)) == 0;
}

static fy_span just_after(fy_span span) {
    return (fy_span){span.end, span.end};
}

void fy_fault(fy_reader *reader, fy_span span, const char *help, const char *format, ...) {
    if (reader->skipping)
        return;
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fy_suggest(fy_report_error(reader->diagnostics, span, "%s", message), "%s", help ? help : "");
    reader->failed = true;
}

uint32_t fy_indentation(const fy_source *source, uint32_t offset) {
    uint32_t start = offset;
    while (start > 0 && (source->text[start - 1] == ' ' || source->text[start - 1] == '\t'))
        start--;
    return start == 0 || source->text[start - 1] == '\n' ? offset - start : FY_MID_LINE;
}

bool fy_at_margin(const fy_reader *reader, fy_span span) {
    return fy_indentation(reader->source, span.start) <= reader->margin;
}

static bool starts_term(fy_token token) {
    return token.role == FY_TOKEN_OPERAND || token.role == FY_TOKEN_OPEN || token.role == FY_TOKEN_PREFIX;
}

static bool ends_term(fy_token token) {
    return token.role == FY_TOKEN_OPERAND || token.role == FY_TOKEN_CLOSE;
}

bool fy_starts_sentence(const fy_reader *reader) {
    if (reader->tree->syntax == FY_SYNTAX_PROLOG)
        return reader->previous.role == FY_TOKEN_STOP && reader->token.role != FY_TOKEN_STOP;
    if (reader->tree->syntax == FY_SYNTAX_KIF)
        return reader->token.role == FY_TOKEN_OPEN && reader->brackets.count == 1;
    return reader->token.role == FY_TOKEN_OPERAND && reader->previous.role != FY_TOKEN_BINARY &&
           fy_at_margin(reader, reader->token.span);
}

static void report_character(fy_reader *reader, uint32_t offset, fy_character character) {
    fy_span span = {offset, offset + character.length};
    if (fy_is_curly_quote(character.code))
        fy_fault(reader, span,
                 reader->tree->syntax == FY_SYNTAX_KIF
                     ? "KIF has no quotes; remove it"
                     : "type a straight quote, and turn off your editor's smart quotes",
                 "this is a curly quote, as word processors and web pages write them");
    else if (strncmp(fy_reader_text(reader, span), "\x1B[", 2) == 0)
        fy_fault(reader, span, "save the rules without colour", "this is a terminal's colour code");
    else if (fy_is_control(character.code))
        fy_fault(reader, span, "delete it", "stray control character U+%04X", character.code);
    else
        fy_fault(reader, span, help_for_mark(reader, span), "unexpected character %s", quote(reader, span).text);
}

void fy_fault_character(fy_reader *reader) {
    uint32_t offset = reader->match.start;
    report_character(reader, offset, fy_utf8_next(reader->source->text + offset, reader->source->size - offset));
}

void fy_fault_odd_characters(fy_reader *reader) {
    for (uint32_t at = reader->match.start; at < reader->match.end;) {
        fy_character character = fy_utf8_next(reader->source->text + at, reader->match.end - at);
        if (fy_is_control(character.code) || fy_is_curly_quote(character.code)) {
            report_character(reader, at, character);
            return;
        }
        at += character.length;
    }
}

static fy_span bracket_of(fy_span opener) {
    return (fy_span){opener.end - 1, opener.end};
}

/* KIF's brackets all look alike, so the one left over is the sentence's own. Its layout may show which really lacks a
 * partner: the first that is still open when a line starts no further in than it does. */
static fy_span suspect_by_layout(const fy_source *source, fy_span sentence) {
    struct {
        uint32_t offset, column;
    } open[FY_MAX_NESTING + 1];
    size_t depth = 0;
    uint32_t column = FY_MIN(fy_indentation(source, sentence.start), sentence.start);
    for (uint32_t at = sentence.start; at < sentence.end && depth <= FY_MAX_NESTING; at++, column++) {
        char byte = source->text[at];
        if (byte == ';')
            at += (uint32_t)strcspn(source->text + at, "\n") - 1;
        else if (byte == '\n')
            column = UINT32_MAX;
        else if (byte == '\t')
            column |= 7;
        else if (byte == ')' && depth > 0)
            depth--;
        else if (byte == '(' && depth > 0 && column <= open[depth - 1].column &&
                 fy_indentation(source, at) != FY_MID_LINE)
            return (fy_span){open[depth - 1].offset, open[depth - 1].offset + 1};
        else if (byte == '(')
            open[depth].offset = at, open[depth++].column = column;
    }
    return FY_NOWHERE;
}

void fy_fault_unclosed(fy_reader *reader, size_t open_count) {
    bool is_kif = reader->tree->syntax == FY_SYNTAX_KIF;
    fy_span opener = bracket_of(reader->brackets.items[is_kif ? 0 : open_count - 1]);
    fy_fault(reader, opener, NULL, "this %s is never closed", quote(reader, opener).text);
    if (reader->skipping || reader->phrases)
        return;
    if (!is_kif) {
        fy_report_note(reader->diagnostics, just_after(reader->previous.span), "expected '%c' by here",
                       fy_closer_of(reader, opener));
        return;
    }
    fy_span suspect = suspect_by_layout(reader->source, (fy_span){opener.start, reader->token.span.start});
    if (suspect.start > opener.start)
        fy_report_note(reader->diagnostics, suspect, "by the indentation, it is this one that lacks its ')'");
}

static void explain_stray_close(fy_reader *reader) {
    fy_span stray = reader->token.span;
    if (reader->brackets.count == 0) {
        fy_fault(reader, stray, "remove it, or look for a bracket before it that closes too soon",
                 "this %s closes nothing", quote(reader, stray).text);
        return;
    }
    fy_span opener = bracket_of(reader->brackets.items[reader->brackets.count - 1]);
    fy_fault(reader, stray, NULL, "expected '%c', but found %s", fy_closer_of(reader, opener),
             quote(reader, stray).text);
    fy_report_note(reader->diagnostics, opener, "to match this %s", quote(reader, opener).text);
}

/* Whether a bracket touches a name before it, as in role(?p). */
static bool follows_name(const fy_reader *reader, fy_span bracket) {
    return bracket.start > 0 && !strchr(" \t\n\v\f()", reader->source->text[bracket.start - 1]);
}

static void explain_missing_name(fy_reader *reader) {
    fy_token token = reader->token;
    if (token.role == FY_TOKEN_CLOSE)
        fy_fault(reader, (fy_span){reader->previous.span.start, token.span.end}, NULL, "these brackets hold nothing");
    else if (token.role == FY_TOKEN_OPEN)
        fy_fault(reader, token.span, "KIF has no brackets for grouping; remove one pair", "expected a name after '('");
    else if (follows_name(reader, reader->previous.span))
        fy_fault(reader, token.span, "KIF puts the name inside the bracket and has no commas, as in (cell ?x ?y)",
                 "this is Prolog style or infix, but is read as KIF");
    else
        fy_fault(reader, token.span, "a relation or a function must be named by a constant",
                 "expected a name after '(', but found the variable %s", quote(reader, token.span).text);
}

static void explain_missing_stop(fy_reader *reader, fy_span last, const char *help) {
    fy_fault(reader, just_after(last), help, "missing full stop at the end of this clause");
}

/* Whether the latest token is a bare word with another term after it on its line, as in `sword beats goblin`. */
static bool stands_between_terms(fy_reader *reader) {
    const char *start = fy_reader_text(reader, reader->token.span),
               *after = reader->source->text + reader->token.span.end;
    return reader->tree->syntax == FY_SYNTAX_PROLOG && reader->token.role == FY_TOKEN_OPERAND && *start >= 'a' &&
           !strchr("\n%", after[strspn(after, " \t")]) && fy_prolog_term_follows(reader, after);
}

/* Two terms stand side by side. */
static void explain_missing_link(fy_reader *reader, size_t open_count) {
    static const char declare[] = "declare it above, as in ':- op(700, xfx, name).', or write it before its arguments";
    fy_token token = reader->token, previous = reader->previous;
    const char *help = help_for_mark(reader, token.span);
    help = help ? help : help_for_mark(reader, previous.span);
    bool is_sign = token.role != FY_TOKEN_PREFIX && strchr(FY_PROLOG_SIGNS, *fy_reader_text(reader, token.span));
    bool new_line = fy_indentation(reader->source, token.span.start) != FY_MID_LINE;
    bool could_be_head = token.node && !spelt(reader, token, "{") && token.node->kind != FY_NODE_VARIABLE &&
                         !spelt(reader, token, "\\+");
    bool new_sentence = could_be_head && fy_at_margin(reader, token.span);
    if (help || (is_sign && !new_sentence)) {
        fy_span culprit = is_sign || help_for_mark(reader, token.span) ? token.span : previous.span;
        fy_fault(reader, culprit, help ? help : declare, "%s is not an operator", quote(reader, culprit).text);
    } else if (!new_line && stands_between_terms(reader)) {
        fy_fault(reader, token.span, declare, "%s is not an operator", quote(reader, token.span).text);
    } else if (spelt(reader, token, "(") && previous.role == FY_TOKEN_OPERAND) {
        bool is_variable = previous.node->kind == FY_NODE_VARIABLE;
        fy_fault(reader, previous.span, is_variable ? "start the name with a small letter" : "remove the space",
                 is_variable ? "%s is a variable, and cannot take arguments"
                             : "%s must be followed directly by its '('",
                 quote(reader, previous.span).text);
    } else if (new_sentence && open_count > 0) {
        fy_fault_unclosed(reader, open_count);
    } else if (new_sentence || (open_count == 0 && !new_line && could_be_head && !reader->in_rule)) {
        explain_missing_stop(reader, previous.span,
                             reader->in_rule ? "add '.', or ',' if the rule goes on" : "add '.'");
        reader->resume = token.span.start;
    } else {
        fy_fault(reader, just_after(previous.span),
                 open_count == 0 ? "add ',', or a full stop if the clause ends here" : NULL, "missing comma before %s",
                 quote(reader, token.span).text);
    }
}

static void explain_missing_term(fy_reader *reader) {
    fy_token token = reader->token, previous = reader->previous;
    if (previous.role == FY_TOKEN_STOP)
        fy_fault(reader, token.span, NULL, "a sentence cannot start with %s", quote(reader, token.span).text);
    else if (token.role == FY_TOKEN_END && spelt(reader, previous, ","))
        fy_fault(reader, previous.span, "the last goal takes a full stop", "expected a term after ','");
    else if (token.role == FY_TOKEN_END)
        fy_fault(reader, previous.span, NULL, "expected a term after %s", quote(reader, previous.span).text);
    else
        fy_fault(reader, token.span, NULL, "expected a term between %s and %s", quote(reader, previous.span).text,
                 quote(reader, token.span).text);
}

static void explain_misplaced_operator(fy_reader *reader, size_t open_count) {
    fy_token token = reader->token;
    bool is_neck = spelt(reader, token, ":-") || spelt(reader, token, "::");
    if (is_neck && open_count > 0)
        fy_fault_unclosed(reader, open_count);
    else if (is_neck && reader->tree->syntax == FY_SYNTAX_PROLOG)
        fy_fault(reader, token.span, "the clause before this one may end in ',' where it needs a full stop",
                 "a second ':-' in one clause: missing full stop");
    else if (is_neck)
        fy_fault(reader, token.span, "the rule before this one may end in an operator, such as '&'",
                 "%s in the middle of a rule", quote(reader, token.span).text);
    else if (help_for_mark(reader, token.span))
        fy_fault(reader, token.span, help_for_mark(reader, token.span), "unexpected %s",
                 quote(reader, token.span).text);
    else
        fy_fault(reader, token.span, "add brackets to show what belongs together",
                 "%s cannot follow the operator before it", quote(reader, token.span).text);
}

void fy_fault_unexpected(fy_reader *reader) {
    fy_token token = reader->token;
    size_t open_count = reader->brackets.count - (token.role == FY_TOKEN_OPEN);
    bool at_finish = token.role == FY_TOKEN_END || token.role == FY_TOKEN_STOP;
    if (token.role == FY_TOKEN_STRAY_CLOSE)
        explain_stray_close(reader);
    else if (at_finish && open_count > 0)
        fy_fault_unclosed(reader, open_count);
    else if (reader->tree->syntax == FY_SYNTAX_KIF)
        explain_missing_name(reader);
    else if (!ends_term(reader->previous))
        explain_missing_term(reader);
    else if (at_finish)
        explain_missing_stop(reader, reader->previous.span, "add '.'");
    else if (starts_term(token))
        explain_missing_link(reader, open_count);
    else
        explain_misplaced_operator(reader, open_count);
}
