#include "syntax/print.h"

#include "syntax/names.h"
#include "syntax/operators.h"
#include "syntax/unicode.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    fy_text *out;
    size_t room; /* In bytes. Printing stops when it is used up, since a small term may be vast when written out. */
    fy_syntax syntax;
    bool prefix;
    const char *const *variable_names;
    unsigned depth;
    bool after_sign; /* A Prolog operator has just been written, and must not run into what follows. */
} printer;

static void print(printer *to, const fy_term *term, unsigned priority);

static void emit_bytes(printer *to, const char *bytes, size_t length) {
    length = FY_MIN(length, to->room);
    fy_text_add_bytes(to->out, bytes, length);
    to->room = to->out->failed ? 0 : to->room - length;
}

static void emit(printer *to, const char *text) {
    if (text[0] == '\0')
        return;
    if (to->after_sign && fy_starts_with_sign(text))
        emit_bytes(to, " ", 1);
    to->after_sign = false;
    emit_bytes(to, text, strlen(text));
}

/* `quote` may be "". A foreign name that then cannot be escaped in full must still do no harm. */
static void print_escaped(printer *to, const char *text, const char *quote) {
    emit(to, quote);
    for (size_t left = strlen(text); left > 0 && to->room > 0;) {
        fy_character character = fy_utf8_next(text, left);
        fy_escape escape = fy_prolog_escape(character.code, quote[0]);
        if (escape.text[0] != '\0' && (quote[0] != '\0' || fy_is_control(character.code)))
            emit(to, escape.text);
        else
            emit_bytes(to, text, character.length);
        text += character.length;
        left -= character.length;
    }
    emit(to, quote);
}

/* Only Prolog has quotes. */
static void print_name(printer *to, const char *name) {
    if (fy_spells_atom(name, to->syntax))
        emit(to, name);
    else
        print_escaped(to, name, to->syntax == FY_SYNTAX_PROLOG ? "'" : "");
}

static void print_number(printer *to, const char *lead, int64_t value) {
    char digits[32];
    snprintf(digits, sizeof digits, "%s%" PRId64, lead, value);
    emit(to, digits);
}

static void print_variable(printer *to, uint32_t number) {
    if (to->variable_names && to->variable_names[number])
        emit(to, to->variable_names[number]);
    else
        print_number(to, to->syntax == FY_SYNTAX_KIF ? "?v" : "V", number);
}

static const char *separator(const printer *to) {
    if (to->prefix)
        return " ";
    return to->syntax == FY_SYNTAX_PROLOG ? ", " : ",";
}

/* Infix has no bracket form for a list with a tail: it is H!T. */
static bool needs_cells(const printer *to, const fy_term *list) {
    if (to->prefix || to->syntax != FY_SYNTAX_INFIX)
        return false;
    while (fy_term_is(list, FY_CONS_NAME, 2))
        list = list->args[1];
    return !fy_is_nil(list);
}

static void print_cells(printer *to, const fy_term *list, unsigned priority) {
    emit(to, priority == 0 ? "(" : "");
    for (; fy_term_is(list, FY_CONS_NAME, 2) && to->room > 0; list = list->args[1]) {
        print(to, list->args[0], 0);
        emit(to, "!");
    }
    print(to, list, 0);
    emit(to, priority == 0 ? ")" : "");
}

static void print_list(printer *to, const fy_term *list) {
    for (const char *lead = "["; fy_term_is(list, FY_CONS_NAME, 2) && to->room > 0; lead = separator(to)) {
        emit(to, lead);
        print(to, list->args[0], FY_ARGUMENT_PRIORITY);
        list = list->args[1];
    }
    if (!fy_is_nil(list)) {
        emit(to, to->prefix ? " | " : "|");
        print(to, list, FY_ARGUMENT_PRIORITY);
    }
    emit(to, "]");
}

static void print_application(printer *to, const fy_term *term) {
    emit(to, to->prefix ? "(" : "");
    print_name(to, term->functor->name);
    for (uint32_t i = 0; i < term->arity && to->room > 0; i++) {
        emit(to, i == 0 && !to->prefix ? "(" : separator(to));
        print(to, term->args[i], FY_ARGUMENT_PRIORITY);
    }
    emit(to, ")");
}

static void print_braces(printer *to, const fy_term *content) {
    emit(to, "{");
    print(to, content, FY_CLAUSE_PRIORITY);
    emit(to, "}");
}

static const fy_operator *find_operator(const printer *to, const fy_term *name, size_t arity) {
    if (to->prefix || arity > 2)
        return NULL;
    const fy_operator_set *declared = fy_spells_atom(name->name, to->syntax) ? fy_atom_operators(name) : NULL;
    return fy_operator_among(declared, to->syntax, name->name, arity == 1 ? FY_PREFIX : FY_INFIX);
}

/* An atom that is an operator, or made of signs, is bracketed to keep it apart from the operator beside it. */
static void print_operand(printer *to, const fy_term *term, unsigned priority) {
    bool bracketed = to->syntax == FY_SYNTAX_PROLOG && term->kind == FY_ATOM &&
                     (fy_starts_with_sign(term->name) || find_operator(to, term, 1) || find_operator(to, term, 2));
    emit(to, bracketed ? "(" : "");
    print(to, term, priority);
    emit(to, bracketed ? ")" : "");
}

static void print_binary(printer *to, const fy_term *term, const fy_operator *operation) {
    enum { SPACED_FROM = 700 };
    bool spaced = operation->priority >= SPACED_FROM || !fy_starts_with_sign(operation->name);
    const fy_term *functor = term->functor;
    do {
        print_operand(to, term->args[0], operation->priority - (operation->fixity != FY_YFX));
        emit(to, spaced && strcmp(operation->name, ",") != 0 ? " " : "");
        emit(to, operation->name);
        emit(to, spaced ? " " : "");
        to->after_sign = !spaced;
        term = term->args[1];
    } while (operation->fixity == FY_XFY && term->arity == 2 && term->functor == functor && to->room > 0);
    print_operand(to, term, operation->priority - (operation->fixity != FY_XFY));
}

/* The operator to write `term` with, if any. Most of Prolog's prefix operators are plainer as functors: -(1) is not
 * -1, and -(a+b) cannot be misread. */
static const fy_operator *operator_of(const printer *to, const fy_term *term) {
    const fy_operator *operation = find_operator(to, term->functor, term->arity);
    if (!operation || term->arity == 2 || to->syntax == FY_SYNTAX_INFIX || strcmp(operation->name, "\\+") == 0)
        return operation;
    const fy_term *operand = term->args[0];
    bool simple = operand->kind == FY_VARIABLE || (operand->kind == FY_ATOM && !fy_starts_with_sign(operand->name) &&
                                                   !find_operator(to, operand, 1) && !find_operator(to, operand, 2));
    return simple && operation->fixity == FY_FY && fy_starts_with_sign(operation->name) ? operation : NULL;
}

static void print_operation(printer *to, const fy_term *term, const fy_operator *operation, unsigned priority) {
    bool bracketed = operation->priority > priority;
    emit(to, bracketed ? "(" : "");
    if (term->arity == 2) {
        print_binary(to, term, operation);
    } else {
        emit(to, operation->name);
        emit(to, strcmp(operation->name, "\\+") == 0 ? " " : "");
        print_operand(to, term->args[0], operation->priority);
    }
    emit(to, bracketed ? ")" : "");
}

static void print_compound(printer *to, const fy_term *term, unsigned priority) {
    const fy_operator *operation = operator_of(to, term);
    if (fy_is_placeholder(term))
        emit(to, term->args[0]->name);
    else if (operation)
        print_operation(to, term, operation, priority);
    else if (to->syntax == FY_SYNTAX_PROLOG && !to->prefix && fy_term_is(term, "{}", 1))
        print_braces(to, term->args[0]);
    else if (to->syntax == FY_SYNTAX_KIF || !fy_term_is(term, FY_CONS_NAME, 2))
        print_application(to, term);
    else if (needs_cells(to, term))
        print_cells(to, term, priority);
    else
        print_list(to, term);
}

static void print(printer *to, const fy_term *term, unsigned priority) {
    if (to->room == 0)
        return;
    if (++to->depth > 2 * FY_MAX_TERM_DEPTH) /* The term that passed the limit is named in a message. */
        emit(to, "...");
    else if (term->kind == FY_VARIABLE)
        print_variable(to, term->variable);
    else if (term->kind == FY_INTEGER)
        print_number(to, "", term->value);
    else if (term->kind == FY_STRING)
        print_escaped(to, term->name, "\"");
    else if (fy_is_nil(term))
        emit(to, FY_NIL_NAME);
    else if (term->kind == FY_ATOM)
        print_name(to, term->name);
    else
        print_compound(to, term, priority);
    to->depth--;
}

static printer printer_for(fy_text *out, fy_syntax syntax, const char *const *variable_names) {
    return (printer){out, SIZE_MAX, syntax, .prefix = syntax == FY_SYNTAX_KIF, .variable_names = variable_names};
}

void fy_print_term(fy_text *out, const fy_term *term, fy_syntax syntax, const char *const *variable_names) {
    printer to = printer_for(out, syntax, variable_names);
    print(&to, term, FY_ARGUMENT_PRIORITY);
}

void fy_print_prefix(fy_text *out, const fy_term *term, fy_syntax syntax) {
    printer to = printer_for(out, syntax, NULL);
    to.prefix = true;
    print(&to, term, FY_ARGUMENT_PRIORITY);
}

fy_brief_text fy_brief(const fy_term *term, fy_syntax syntax) {
    fy_brief_text brief = {""};
    fy_text out = {.bytes = brief.text, .capacity = sizeof brief.text};
    printer to = printer_for(&out, syntax, NULL);
    to.room = sizeof brief.text - 1; /* So `out` never grows. */
    print(&to, term, FY_ARGUMENT_PRIORITY);
    if (to.room > 0)
        return brief;
    size_t end = sizeof brief.text - sizeof "...";
    while (end > 0 && fy_utf8_continues(brief.text[end]))
        end--;
    memcpy(brief.text + end, "...", sizeof "...");
    return brief;
}
