/* Reads back what fy_print_prefix writes. That is a data format, with no variables, operators or comments. */
#include "syntax/parse.h"

#include "syntax/names.h"

#include <string.h>

typedef struct {
    const char *at, *end;
    fy_syntax syntax;
    fy_terms *terms;
    fy_term_vector stack; /* Each term that has been read and is not yet part of another. */
    fy_text name;
    fy_error *error;
} prefix_reader;

static fy_status read_term(prefix_reader *reader, unsigned depth);

static fy_status refuse(prefix_reader *reader, const char *problem) {
    return fy_fail(reader->error, FY_INVALID, FY_NOWHERE, "%s", problem);
}

static fy_status push(prefix_reader *reader, const fy_term *term) {
    return term && FY_PUSH(&reader->stack, term) ? FY_OK : fy_out_of_memory(reader->error);
}

static bool is_blank(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool at_end(prefix_reader *reader) {
    while (reader->at < reader->end && is_blank(*reader->at))
        reader->at++;
    return reader->at == reader->end;
}

static bool take(prefix_reader *reader, char mark) {
    bool found = !at_end(reader) && *reader->at == mark;
    reader->at += found;
    return found;
}

/* An escape such as \x1B\ ends in a backslash, which does not escape the quote after it. */
static const char *closing_quote(const char *at, const char *end, char quote) {
    while (at < end && (*at != quote || (at + 1 < end && at[1] == quote))) {
        bool numbered = *at == '\\' && at + 1 < end && at[1] == 'x';
        const char *last = numbered ? memchr(at + 1, '\\', (size_t)(end - at - 1)) : at + (*at == '\\' || *at == quote);
        if (!last || last >= end)
            return NULL;
        at = last + 1;
    }
    return at < end ? at : NULL;
}

static fy_status read_quoted(prefix_reader *reader) {
    const char *body = reader->at + 1;
    bool escapes = reader->syntax == FY_SYNTAX_PROLOG;
    const char *close =
        escapes ? closing_quote(body, reader->end, *reader->at) : memchr(body, '"', (size_t)(reader->end - body));
    if (!close)
        return refuse(reader, "a quote is never closed");
    if (!escapes)
        fy_text_add_bytes(&reader->name, reader->at, (size_t)(close + 1 - reader->at));
    else if (fy_prolog_unquote(&reader->name, body, (size_t)(close - body), *close))
        return refuse(reader, "a quoted name has an unknown escape");
    reader->at = close + 1;
    return FY_OK;
}

static fy_status read_word(prefix_reader *reader) {
    const char *marks = reader->syntax == FY_SYNTAX_KIF ? "()" : "()[]|";
    const char *start = reader->at;
    while (reader->at < reader->end && !is_blank(*reader->at) && !strchr(marks, *reader->at))
        reader->at++;
    size_t length = (size_t)(reader->at - start);
    if (length == 0)
        return fy_fail(reader->error, FY_INVALID, FY_NOWHERE, "expected a name before '%c'", *start);
    if (reader->syntax != FY_SYNTAX_KIF)
        fy_text_add_bytes(&reader->name, start, length);
    else if (*start == '?')
        return refuse(reader, "a variable cannot stand here");
    else
        fy_add_lower_case(&reader->name, start, length);
    return FY_OK;
}

static fy_status read_constant(prefix_reader *reader) {
    if (at_end(reader))
        return refuse(reader, reader->stack.count > 0 ? "a bracket is never closed" : "expected a term");
    bool is_prolog = reader->syntax == FY_SYNTAX_PROLOG, in_double_quotes = *reader->at == '"';
    bool quoted = (in_double_quotes && reader->syntax != FY_SYNTAX_KIF) || (is_prolog && *reader->at == '\'');
    fy_text_truncate(&reader->name, 0);
    FY_TRY(quoted ? read_quoted(reader) : read_word(reader));
    FY_NEED(!reader->name.failed, reader->error);
    const char *name = fy_text_string(&reader->name);
    if (is_prolog && in_double_quotes)
        return push(reader, fy_string(reader->terms, name, reader->name.length));
    int64_t value;
    bool is_integer = !quoted && fy_canonical_integer(name, reader->name.length, &value);
    return push(reader, is_integer ? fy_integer(reader->terms, value) : fy_atom(reader->terms, name));
}

static fy_status read_compound(prefix_reader *reader, unsigned depth) {
    size_t base = reader->stack.count;
    FY_TRY(read_constant(reader));
    const fy_term *functor = fy_atom(reader->terms, fy_text_string(&reader->name)); /* Even if it is a numeral. */
    while (!take(reader, ')'))
        FY_TRY(read_term(reader, depth + 1));
    size_t arity = reader->stack.count - base - 1;
    const fy_term *const *parts = reader->stack.items + base;
    reader->stack.count = base;
    return push(reader, arity == 0 ? parts[0] : fy_compound(reader->terms, functor, arity, parts + 1));
}

static fy_status read_list(prefix_reader *reader, unsigned depth) {
    size_t base = reader->stack.count;
    const fy_term *list = fy_nil(reader->terms);
    while (!take(reader, ']')) {
        bool is_tail = reader->stack.count > base && take(reader, '|');
        FY_TRY(read_term(reader, depth + 1));
        if (!is_tail)
            continue;
        list = reader->stack.items[--reader->stack.count];
        if (!take(reader, ']'))
            return refuse(reader, "expected ']' after the tail of a list");
        break;
    }
    while (reader->stack.count > base)
        list = fy_cons(reader->terms, reader->stack.items[--reader->stack.count], list);
    return push(reader, list);
}

static fy_status read_term(prefix_reader *reader, unsigned depth) {
    if (depth > FY_MAX_TERM_DEPTH)
        return fy_fail(reader->error, FY_LIMIT, FY_NOWHERE, "a term is nested more than %d deep", FY_MAX_TERM_DEPTH);
    if (take(reader, '('))
        return read_compound(reader, depth);
    return reader->syntax != FY_SYNTAX_KIF && take(reader, '[') ? read_list(reader, depth) : read_constant(reader);
}

fy_status fy_parse_prefix(const char *text, size_t length, fy_syntax syntax, fy_terms *terms, const fy_term **term,
                          fy_error *error) {
    prefix_reader reader = {text, text + length, syntax, terms, .error = error};
    fy_status status = memchr(text, '\0', length) ? refuse(&reader, "a term holds a zero byte") : read_term(&reader, 0);
    if (status == FY_OK && !at_end(&reader))
        status = refuse(&reader, "expected one term, such as (mark 1 1), and nothing after it");
    *term = status == FY_OK && reader.stack.items ? reader.stack.items[0] : NULL;
    free((void *)reader.stack.items);
    fy_text_free(&reader.name);
    return status;
}
