/* Terms as SWI-Prolog writes them. Rules can compare and measure this text, so unlike syntax/print.c, which is for
 * people to read, it has a space only where two tokens would run together. */
#include "builtin/text.h"

#include "syntax/names.h"
#include "syntax/operators.h"
#include "syntax/print.h"
#include "syntax/unicode.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    fy_text *out;
    size_t start; /* Of this term's text. */
    bool quoted;
} writer;

static void write_term(writer *to, const fy_term *term, unsigned priority);

static bool is_full(const writer *to) {
    return to->out->length > FY_MAX_TEXT_BYTES || to->out->failed;
}

typedef enum { SOLO, ALPHANUMERIC, SIGN } character_class;

static character_class class_of(const char *character) {
    char byte = character[0], letter = (char)(byte | 0x20);
    if (fy_starts_with_sign(character))
        return SIGN;
    return byte == '_' || (byte & 0x80) || (byte >= '0' && byte <= '9') || (letter >= 'a' && letter <= 'z')
               ? ALPHANUMERIC
               : SOLO;
}

/* Adds a space if `token` would join the one before. */
static void separate(writer *to, const char *token) {
    size_t last = to->out->length;
    while (last > to->start && fy_utf8_continues(to->out->bytes[--last]))
        ;
    if (to->out->length > to->start && class_of(token) != SOLO && class_of(token) == class_of(to->out->bytes + last))
        fy_text_add_char(to->out, ' ');
}

static void write_token(writer *to, const char *token) {
    separate(to, token);
    fy_text_add(to->out, token);
}

static void write_constant(writer *to, const fy_term *term) {
    if (term->kind == FY_INTEGER) {
        char digits[24];
        snprintf(digits, sizeof digits, "%" PRId64, term->value);
        write_token(to, digits);
    } else if (to->quoted && (term->kind == FY_STRING || !fy_spells_atom(term->name, FY_SYNTAX_PROLOG))) {
        fy_print_term(to->out, term, FY_SYNTAX_PROLOG, NULL);
    } else {
        write_token(to, term->name);
    }
}

/* ferry reads `not` as an operator, which SWI-Prolog does not unless it is declared. */
static const fy_operator *operator_named(const fy_term *atom, fy_placement placement) {
    const fy_operator_set *declared = fy_atom_operators(atom);
    if (!declared && strcmp(atom->name, "not") == 0)
        return NULL;
    return fy_operator_among(declared, FY_SYNTAX_PROLOG, atom->name, placement);
}

static void write_operand(writer *to, const fy_term *term, unsigned priority) {
    bool bracketed = term->kind == FY_ATOM && (operator_named(term, FY_PREFIX) || operator_named(term, FY_INFIX) ||
                                               operator_named(term, FY_POSTFIX));
    fy_text_add(to->out, bracketed ? "(" : "");
    write_term(to, term, priority);
    fy_text_add(to->out, bracketed ? ")" : "");
}

static void write_list(writer *to, const fy_term *list) {
    for (char lead = '['; fy_is_cons(list) && !is_full(to); lead = ',', list = list->args[1]) {
        fy_text_add_char(to->out, lead);
        write_term(to, list->args[0], FY_ARGUMENT_PRIORITY);
    }
    if (!fy_is_nil(list)) {
        fy_text_add_char(to->out, '|');
        write_term(to, list, FY_ARGUMENT_PRIORITY);
    }
    fy_text_add_char(to->out, ']');
}

static void write_infix(writer *to, const fy_term *term, const fy_operator *operation) {
    write_operand(to, term->args[0], operation->priority - (operation->fixity != FY_YFX));
    size_t before = to->out->length;
    if (strchr(",|", operation->name[0]) && operation->name[1] == '\0')
        fy_text_add(to->out, operation->name);
    else
        write_constant(to, term->functor);
    if (to->out->length > before && to->out->bytes[before] == ' ') /* A space before it gets one after it. */
        fy_text_add_char(to->out, ' ');
    write_operand(to, term->args[1], operation->priority - (operation->fixity != FY_XFY));
}

/* A space keeps a bracket from making the operator a functor, and a digit from making it a sign. */
static void write_prefix(writer *to, const fy_term *term, const fy_operator *operation) {
    write_constant(to, term->functor);
    size_t before = to->out->length;
    write_operand(to, term->args[0], operation->priority - (operation->fixity != FY_FY));
    char first = fy_text_string(to->out)[before];
    if (first != '(' && first != '{' && !(first >= '0' && first <= '9' && strcmp(operation->name, "-") == 0))
        return;
    fy_text_add_char(to->out, ' ');
    if (!to->out->failed) {
        memmove(to->out->bytes + before + 1, to->out->bytes + before, to->out->length - before - 1);
        to->out->bytes[before] = ' ';
    }
}

static void write_operation(writer *to, const fy_term *term, const fy_operator *operation, unsigned priority) {
    fy_text_add(to->out, operation->priority > priority ? "(" : "");
    if (term->arity == 2) {
        write_infix(to, term, operation);
    } else if (fy_placement_of(operation->fixity) == FY_PREFIX) {
        write_prefix(to, term, operation);
    } else {
        write_operand(to, term->args[0], operation->priority - (operation->fixity != FY_YF));
        write_constant(to, term->functor);
    }
    fy_text_add(to->out, operation->priority > priority ? ")" : "");
}

static void write_compound(writer *to, const fy_term *term, unsigned priority) {
    const fy_operator *operation =
        term->arity <= 2 ? operator_named(term->functor, term->arity == 2 ? FY_INFIX : FY_PREFIX) : NULL;
    if (!operation && term->arity == 1)
        operation = operator_named(term->functor, FY_POSTFIX);
    if (operation) {
        write_operation(to, term, operation, priority);
    } else if (fy_term_is(term, "{}", 1)) {
        fy_text_add_char(to->out, '{');
        write_term(to, term->args[0], FY_CLAUSE_PRIORITY);
        fy_text_add_char(to->out, '}');
    } else {
        write_constant(to, term->functor);
        for (uint32_t i = 0; i < term->arity; i++) {
            fy_text_add_char(to->out, i == 0 ? '(' : ',');
            write_term(to, term->args[i], FY_ARGUMENT_PRIORITY);
        }
        fy_text_add_char(to->out, ')');
    }
}

static void write_term(writer *to, const fy_term *term, unsigned priority) {
    if (is_full(to))
        return;
    if (term->kind != FY_COMPOUND)
        write_constant(to, term);
    else if (fy_is_cons(term))
        write_list(to, term);
    else
        write_compound(to, term, priority);
}

void fy_write_term(fy_text *out, const fy_term *term, bool quoted) {
    write_term(&(writer){out, out->length, quoted}, term, FY_CLAUSE_PRIORITY);
}
