#include "syntax/tokens.h"

#include "syntax/faults.h"
#include "syntax/names.h"
#include "syntax/unicode.h"

#include <string.h>

static fy_node *spelt_name(fy_reader *reader, fy_node_kind kind) {
    return fy_reader_name(reader, kind, fy_text_string(&reader->spelling), reader->spelling.length);
}

fy_node *fy_kif_word(fy_reader *reader, fy_node_kind kind) {
    fy_fault_odd_characters(reader);
    fy_text_truncate(&reader->spelling, 0);
    fy_add_lower_case(&reader->spelling, fy_reader_text(reader, reader->match), fy_span_length(reader->match));
    return spelt_name(reader, kind);
}

static void unquote(fy_reader *reader, const char *body, size_t length) {
    fy_text_truncate(&reader->spelling, 0);
    const char *wrong = fy_prolog_unquote(&reader->spelling, body, length);
    if (!wrong)
        return;
    uint32_t offset = (uint32_t)(wrong - reader->source->text);
    fy_fault(reader, (fy_span){offset, offset + 1}, "a backslash itself is written '\\\\'", "unknown escape");
}

fy_node *fy_prolog_atom(fy_reader *reader) {
    const char *text = fy_reader_text(reader, reader->match);
    size_t length = fy_span_length(reader->match);
    if (text[0] != '\'')
        return fy_reader_name(reader, FY_NODE_CONSTANT, text, length);
    unquote(reader, text + 1, length - 2);
    return spelt_name(reader, FY_NODE_CONSTANT);
}

static fy_node *integer(fy_reader *reader, int64_t value) {
    return fy_reader_leaf(reader, FY_NODE_CONSTANT, fy_integer(reader->terms, value));
}

fy_node *fy_prolog_integer(fy_reader *reader, size_t digits_at, int base) {
    const char *text = fy_reader_text(reader, reader->match);
    bool negative = text[0] == '-';
    int64_t value = 0;
    for (size_t i = negative + digits_at; i < fy_span_length(reader->match); i++) {
        int digit = text[i] <= '9' ? text[i] - '0' : (text[i] | 0x20) - 'a' + 10;
        if (text[i] != '_' && digit >= base) {
            fy_fault(reader, reader->match, NULL, "'%c' is not a digit in base %d", text[i], base);
            break;
        }
        if (text[i] != '_' && (__builtin_mul_overflow(value, base, &value) ||
                               __builtin_add_overflow(value, negative ? -digit : digit, &value))) {
            fy_fault(reader, reader->match, "integers run from -9223372036854775808 to 9223372036854775807",
                     "this integer does not fit in 64 bits");
            break;
        }
    }
    return integer(reader, value);
}

fy_node *fy_prolog_radix_integer(fy_reader *reader) {
    const char *text = fy_reader_text(reader, reader->match), *base = text + (text[0] == '-');
    char *quote;
    int radix = (int)strtol(base, &quote, 10);
    return fy_prolog_integer(reader, (size_t)(quote + 1 - base), radix);
}

fy_node *fy_prolog_character_code(fy_reader *reader) {
    bool negative = *fy_reader_text(reader, reader->match) == '-';
    size_t lead = negative + strlen("0'");
    unquote(reader, fy_reader_text(reader, reader->match) + lead, fy_span_length(reader->match) - lead);
    if (reader->spelling.failed)
        fy_reader_out_of_memory(reader);
    int64_t code = fy_utf8_next(fy_text_string(&reader->spelling), reader->spelling.length + 1).code;
    return integer(reader, negative ? -code : code);
}

fy_node *fy_prolog_unsupported(fy_reader *reader, const char *what, const char *help) {
    fy_fault(reader, reader->match, help, "%s are not supported", what);
    return integer(reader, 0);
}

static const char *skip_layout(const char *at) {
    for (;;) {
        at += strspn(at, " \t\n\v\f");
        const char *comment_end = at[0] == '/' && at[1] == '*' ? fy_comment_end(at) : NULL;
        if (*at == '%')
            at += strcspn(at, "\n");
        else if (comment_end)
            at = comment_end;
        else
            return at;
    }
}

/* Whether a term starts at `at`: in `- = X` and `f(-)` none follows the minus sign. */
static bool term_follows(const char *at) {
    at = skip_layout(at);
    size_t signs = strspn(at, FY_PROLOG_SIGNS);
    if (signs == 0)
        return !strchr(",)]|;", *at);
    if (at[signs] == '(' || fy_operator_find(FY_SYNTAX_PROLOG, at, signs, 1))
        return true;
    return !fy_operator_find(FY_SYNTAX_PROLOG, at, signs, 2) && (signs > 1 || *at != '.');
}

const fy_operator *fy_prolog_operator(const fy_reader *reader) {
    const char *name = fy_reader_text(reader, reader->match);
    size_t length = fy_span_length(reader->match);
    const fy_operator *found =
        fy_reader_after_operand(reader) ? fy_operator_find(FY_SYNTAX_PROLOG, name, length, 2) : NULL;
    if (found || name[length] == '(')
        return found;
    found = fy_operator_find(FY_SYNTAX_PROLOG, name, length, 1);
    if (!found || !term_follows(name + length))
        return NULL;
    /* SWI-Prolog has no operator `not`, so not-a is a pair. */
    const char *next = skip_layout(name + length);
    if (strcmp(found->name, "not") == 0 && fy_operator_find(FY_SYNTAX_PROLOG, next, strspn(next, FY_PROLOG_SIGNS), 2))
        return NULL;
    /* Words such as `table` are operators only in a directive, so that games may use them freely. */
    bool in_directive = reader->token.role == FY_TOKEN_PREFIX && reader->previous.role == FY_TOKEN_STOP;
    return found->fixity == FY_FY || found->priority == FY_CLAUSE_PRIORITY || in_directive ? found : NULL;
}

bool fy_prolog_in_list(const fy_reader *reader) {
    size_t open = reader->brackets.count;
    return open > 0 && fy_closer_of(reader, reader->brackets.items[open - 1]) == ']';
}

bool fy_prolog_in_arguments(const fy_reader *reader) {
    size_t open = reader->brackets.count;
    return fy_prolog_in_list(reader) || (open > 0 && fy_span_length(reader->brackets.items[open - 1]) > 1);
}
