/* Built-ins that turn one form of text into another. */
#include "builtin/text.h"

#include "syntax/names.h"
#include "syntax/parse.h"
#include "syntax/unicode.h"

#include <inttypes.h>

size_t fy_count_characters(const char *bytes, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += !fy_utf8_continues(bytes[i]);
    return count;
}

const fy_term *fy_text_term(fy_terms *terms, fy_text_form form, const char *bytes, size_t length) {
    if (form == FY_ATOM_FORM || form == FY_STRING_FORM)
        return form == FY_ATOM_FORM ? fy_atom_sized(terms, bytes, length) : fy_string(terms, bytes, length);
    const fy_term *list = fy_nil(terms);
    for (size_t end = length, start = end; start-- > 0;) {
        if (fy_utf8_continues(bytes[start]))
            continue;
        const fy_term *element = form == FY_CHARS_FORM
                                     ? fy_atom_sized(terms, bytes + start, end - start)
                                     : fy_integer(terms, fy_utf8_next(bytes + start, end - start).code);
        list = fy_cons(terms, element, list);
        end = start;
    }
    return list;
}

const fy_term *fy_character_atom(fy_terms *terms, uint32_t code) {
    fy_text text = {0};
    fy_utf8_add(&text, code);
    const fy_term *atom = text.failed ? NULL : fy_atom_sized(terms, text.bytes, text.length);
    fy_text_free(&text);
    return atom;
}

fy_status fy_finish_text(const fy_builtin_call *call, fy_status status, fy_text *built, fy_text_form form,
                         const fy_term **term) {
    if (status == FY_OK && built->length > FY_MAX_TEXT_BYTES)
        status =
            fy_fail(call->error, FY_LIMIT, call->span, "this makes a text of more than %d bytes", FY_MAX_TEXT_BYTES);
    *term = status == FY_OK && !built->failed ? fy_text_term(call->terms, form, fy_text_string(built), built->length)
                                              : NULL;
    fy_text_free(built);
    return status == FY_OK && !*term ? fy_out_of_memory(call->error) : status;
}

static fy_status keep_text(const fy_builtin_call *call, fy_status status, fy_text *built, const char **text) {
    const fy_term *string;
    status = fy_finish_text(call, status, built, FY_STRING_FORM, &string);
    *text = string ? string->name : "";
    return status;
}

fy_status fy_atomic_text(const fy_builtin_call *call, const fy_term *term, const char **text) {
    if (term->kind == FY_INTEGER) {
        fy_text digits = {0};
        fy_text_format(&digits, "%" PRId64, term->value);
        return keep_text(call, FY_OK, &digits, text);
    }
    bool is_text = term->kind != FY_COMPOUND && !fy_is_nil(term);
    *text = is_text ? term->name : "";
    return is_text ? FY_OK : fy_wrong_type(call, "an atom, a string or a number", term);
}

fy_status fy_character_code(const fy_builtin_call *call, const fy_term *term, uint32_t *code) {
    *code = 0;
    if (term->kind == FY_INTEGER && term->value > 0 && term->value <= UINT32_MAX && fy_is_scalar((uint32_t)term->value))
        *code = (uint32_t)term->value;
    if (term->kind == FY_ATOM || term->kind == FY_STRING) {
        size_t length = strnlen(term->name, 5);
        fy_character first = fy_utf8_next(term->name, length + 1);
        *code = first.length == length ? first.code : 0;
    }
    return *code ? FY_OK : fy_wrong_type(call, "a character", term);
}

fy_status fy_any_text(const fy_builtin_call *call, const fy_term *term, const char **text) {
    if (!fy_is_list(term))
        return fy_atomic_text(call, term, text);
    fy_text built = {0};
    fy_status status = FY_OK;
    for (; status == FY_OK && fy_is_cons(term); term = term->args[1]) {
        uint32_t code;
        status = fy_character_code(call, term->args[0], &code);
        fy_utf8_add(&built, code);
    }
    return keep_text(call, status, &built, text);
}

fy_status fy_answer_text(fy_builtin_call *call, size_t position, fy_text_form form, const char *text) {
    if (!call->args[position])
        return fy_answer_at(call, position, fy_text_term(call->terms, form, text, strlen(text)));
    const char *known;
    fy_error ignored; /* What is not text is just not the answer. */
    fy_builtin_call quiet = *call;
    quiet.error = &ignored;
    fy_status status = fy_any_text(&quiet, call->args[position], &known);
    return status == FY_MEMORY ? fy_out_of_memory(call->error)
                               : fy_answer_if(call, status == FY_OK && strcmp(known, text) == 0);
}

/* The two arguments are the same text, and either may be asked for. */
static fy_status convert(fy_builtin_call *call, fy_text_form first, fy_text_form second) {
    size_t from = call->args[0] ? 0 : 1;
    const char *text;
    FY_TRY(fy_any_text(call, call->args[from], &text));
    return fy_answer_text(call, 1 - from, from == 0 ? second : first, text);
}

static fy_status atom_chars(fy_builtin_call *call) {
    return convert(call, FY_ATOM_FORM, FY_CHARS_FORM);
}

static fy_status atom_codes(fy_builtin_call *call) {
    return convert(call, FY_ATOM_FORM, FY_CODES_FORM);
}

static fy_status atom_string(fy_builtin_call *call) {
    return convert(call, FY_ATOM_FORM, FY_STRING_FORM);
}

static fy_status string_chars(fy_builtin_call *call) {
    return convert(call, FY_STRING_FORM, FY_CHARS_FORM);
}

static fy_status string_codes(fy_builtin_call *call) {
    return convert(call, FY_STRING_FORM, FY_CODES_FORM);
}

static fy_status string_to_atom(fy_builtin_call *call) {
    return convert(call, FY_STRING_FORM, FY_ATOM_FORM);
}

static fy_status text_length(fy_builtin_call *call) {
    const char *text;
    FY_TRY(fy_any_text(call, call->args[0], &text));
    FY_TRY(fy_require_integers(call, ARG2));
    return fy_answer_at(call, 1, fy_integer(call->terms, (int64_t)fy_count_characters(text, strlen(text))));
}

/* The rarer ways to write a number are left to the parser. It gives no sentence for a number that rules cannot hold. */
static fy_status parse_number(const fy_builtin_call *call, const char *text, const fy_term **number) {
    fy_source source = {.text = (char *)text, .size = strlen(text)};
    fy_diagnostics diagnostics = {0};
    fy_tree tree;
    fy_status status = fy_parse_phrases(&source, FY_SYNTAX_PROLOG, call->terms, &tree, &diagnostics);
    const fy_node *node = tree.sentences.count == 1 ? tree.sentences.items[0] : NULL;
    bool is_whole = node && node->symbol->kind == FY_INTEGER && node->span.end == source.size;
    *number = is_whole ? node->symbol : NULL;
    fy_tree_free(&tree);
    fy_diagnostics_free(&diagnostics);
    if (status == FY_MEMORY)
        return fy_out_of_memory(call->error);
    if (status != FY_OK && is_whole)
        return fy_fail(call->error, FY_INVALID, call->span, "%.40s is not an integer of 64 bits", text);
    return FY_OK;
}

/* *number is NULL if the text spells none. */
static fy_status read_number(const fy_builtin_call *call, const char *text, const fy_term **number) {
    const char *digits = text + (text[0] == '+' || text[0] == '-');
    int64_t value;
    *number = NULL;
    if (*digits < '0' || *digits > '9')
        return FY_OK;
    if (!fy_canonical_integer(text, strlen(text), &value))
        return parse_number(call, text + (text[0] == '+'), number);
    *number = fy_integer(call->terms, value);
    return *number ? FY_OK : fy_out_of_memory(call->error);
}

/* The text is read if it is known, so that 007 is 7. `strict` makes it an error if it spells no number. */
static fy_status number_as_text(fy_builtin_call *call, size_t number_at, fy_text_form form, bool strict) {
    const fy_term *spelling = call->args[1 - number_at], *number;
    const char *text;
    if (!spelling) {
        FY_TRY(fy_require_integers(call, ARG1 | ARG2));
        FY_TRY(fy_atomic_text(call, call->args[number_at], &text));
        return fy_answer_text(call, 1 - number_at, form, text);
    }
    FY_TRY(fy_any_text(call, spelling, &text));
    FY_TRY(read_number(call, text + (strict ? strspn(text, " \t\n\v\f\r") : 0), &number));
    if (!number)
        return strict ? fy_wrong_type(call, "the text of a number", spelling) : FY_OK;
    return fy_answer_at(call, number_at, number);
}

static fy_status number_codes(fy_builtin_call *call) {
    return number_as_text(call, 0, FY_CODES_FORM, true);
}

static fy_status number_chars(fy_builtin_call *call) {
    return number_as_text(call, 0, FY_CHARS_FORM, true);
}

static fy_status number_string(fy_builtin_call *call) {
    return number_as_text(call, 0, FY_STRING_FORM, false);
}

static fy_status atom_number(fy_builtin_call *call) {
    return number_as_text(call, 1, FY_ATOM_FORM, false);
}

static fy_status name(fy_builtin_call *call) {
    if (call->args[0])
        return atom_codes(call);
    const char *text;
    const fy_term *number;
    FY_TRY(fy_any_text(call, call->args[1], &text));
    FY_TRY(read_number(call, text, &number));
    return fy_answer_at(call, 0, number ? number : fy_atom(call->terms, text));
}

/* Prolog reads a text that is known, so its spaces and brackets do not matter. */
static fy_status read_term(fy_builtin_call *call) {
    const char *text;
    FY_TRY(fy_any_text(call, call->args[1], &text));
    fy_source source = {.text = (char *)text, .size = strlen(text)};
    fy_diagnostics diagnostics = {0};
    fy_tree tree;
    const fy_term *term = NULL;
    fy_status status = fy_parse_phrases(&source, FY_SYNTAX_PROLOG, call->terms, &tree, &diagnostics);
    if (status == FY_OK && tree.sentences.count == 1)
        status = fy_node_ground_term(tree.sentences.items[0], call->terms, &term, call->error);
    fy_tree_free(&tree);
    fy_diagnostics_free(&diagnostics);
    if (status == FY_MEMORY)
        return fy_out_of_memory(call->error);
    return status == FY_OK && term ? fy_answer_at(call, 0, term)
                                   : fy_wrong_type(call, "the text of a term without variables", call->args[1]);
}

static fy_status term_as_text(fy_builtin_call *call, fy_text_form form) {
    if (call->args[1])
        return read_term(call);
    fy_text written = {0};
    const fy_term *text;
    fy_write_term(&written, call->args[0], true);
    FY_TRY(fy_finish_text(call, FY_OK, &written, form, &text));
    return fy_answer_at(call, 1, text);
}

static fy_status term_to_atom(fy_builtin_call *call) {
    return term_as_text(call, FY_ATOM_FORM);
}

static fy_status term_string(fy_builtin_call *call) {
    return term_as_text(call, FY_STRING_FORM);
}

const fy_builtin fy_text_builtins[] = {
    {"atom_chars", 2, {ARG1, ARG2}, 0, atom_chars},
    {"atom_codes", 2, {ARG1, ARG2}, 0, atom_codes},
    {"atom_string", 2, {ARG1, ARG2}, 0, atom_string},
    {"string_chars", 2, {ARG1, ARG2}, 0, string_chars},
    {"string_codes", 2, {ARG1, ARG2}, 0, string_codes},
    {"string_to_atom", 2, {ARG1, ARG2}, 0, string_to_atom},
    {"text_to_string", 2, {ARG1}, 0, atom_string},
    {"atom_length", 2, {ARG1}, 0, text_length},
    {"string_length", 2, {ARG1}, 0, text_length},
    {"number_codes", 2, {ARG1, ARG2}, 0, number_codes},
    {"number_chars", 2, {ARG1, ARG2}, 0, number_chars},
    {"number_string", 2, {ARG1, ARG2}, 0, number_string},
    {"atom_number", 2, {ARG1, ARG2}, 0, atom_number},
    {"name", 2, {ARG1, ARG2}, 0, name},
    {"term_to_atom", 2, {ARG1, ARG2}, 0, term_to_atom},
    {"term_string", 2, {ARG1, ARG2}, 0, term_string},
    {0},
};
