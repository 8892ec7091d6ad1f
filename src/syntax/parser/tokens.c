#include "syntax/parser/tokens.h"

#include "syntax/names.h"
#include "syntax/parser/faults.h"
#include "syntax/parser/notation.h"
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
    const char *wrong = fy_prolog_unquote(&reader->spelling, body, length, body[-1]);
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

fy_node *fy_prolog_float(fy_reader *reader) {
    fy_fault(reader, reader->match, "scale the quantity to a whole number", "floating-point numbers are not supported");
    return integer(reader, 0);
}

fy_node *fy_prolog_text(fy_reader *reader) {
    const char *match = fy_reader_text(reader, reader->match);
    fy_quoting quoting = match[0] == '`' ? FY_AS_CODES : fy_reader_quoting(reader);
    unquote(reader, match + 1, fy_span_length(reader->match) - 2);
    if (quoting == FY_AS_ATOM || reader->spelling.failed)
        return spelt_name(reader, FY_NODE_CONSTANT);
    const char *text = fy_text_string(&reader->spelling);
    size_t length = reader->spelling.length, mark = reader->pending.count;
    if (quoting == FY_AS_STRING)
        return fy_reader_leaf(reader, FY_NODE_CONSTANT, fy_string(reader->terms, text, length));
    for (size_t at = 0; at < length;) {
        fy_character character = fy_utf8_next(text + at, length - at);
        fy_reader_push(reader, quoting == FY_AS_CODES
                                   ? integer(reader, character.code)
                                   : fy_reader_name(reader, FY_NODE_CONSTANT, text + at, character.length));
        at += character.length;
    }
    return fy_reader_list(reader, mark, NULL, reader->match);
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

/* The operator that the signs or the word at `at` would be. */
static const fy_operator *operator_at(fy_reader *reader, const char *at, size_t length, fy_placement placement) {
    const fy_term *atom = fy_atom_sized(reader->terms, at, length);
    if (!atom)
        fy_reader_out_of_memory(reader);
    return fy_reader_operator(reader, atom, placement);
}

bool fy_prolog_term_follows(fy_reader *reader, const char *at) {
    at = skip_layout(at);
    size_t signs = strspn(at, FY_PROLOG_SIGNS);
    if (signs == 0)
        return !strchr(",)]}|;", *at);
    if (at[signs] == '(' || operator_at(reader, at, signs, FY_PREFIX))
        return true;
    return !operator_at(reader, at, signs, FY_INFIX) && (signs > 1 || *at != '.');
}

const fy_operator *fy_prolog_operator(fy_reader *reader, const fy_term *atom) {
    const char *after = reader->source->text + reader->match.end;
    if (fy_reader_after_operand(reader)) {
        const fy_operator *infix = fy_reader_operator(reader, atom, FY_INFIX);
        const fy_operator *postfix = fy_reader_operator(reader, atom, FY_POSTFIX);
        if (infix || postfix)
            return infix && (!postfix || fy_prolog_term_follows(reader, after)) ? infix : postfix;
    }
    const fy_operator *found = *after == '(' ? NULL : fy_reader_operator(reader, atom, FY_PREFIX);
    if (!found || !fy_prolog_term_follows(reader, after))
        return NULL;
    if (found != fy_operator_among(NULL, FY_SYNTAX_PROLOG, atom->name, FY_PREFIX)) /* The file declared it. */
        return found;
    /* SWI-Prolog has no operator `not`, so not-a is a pair. */
    const char *next = skip_layout(after);
    if (strcmp(found->name, "not") == 0 && operator_at(reader, next, strspn(next, FY_PROLOG_SIGNS), FY_INFIX))
        return NULL;
    /* Words such as `table` are operators only in a directive, so that games may use them freely. */
    bool in_directive = reader->token.role == FY_TOKEN_PREFIX && reader->previous.role == FY_TOKEN_STOP;
    return found->priority != FY_DECLARATION_PRIORITY || in_directive ? found : NULL;
}

bool fy_prolog_in_list(const fy_reader *reader) {
    size_t open = reader->brackets.count;
    return open > 0 && fy_closer_of(reader, reader->brackets.items[open - 1]) == ']';
}

bool fy_prolog_in_arguments(const fy_reader *reader) {
    size_t open = reader->brackets.count;
    return fy_prolog_in_list(reader) || (open > 0 && fy_span_length(reader->brackets.items[open - 1]) > 1);
}
