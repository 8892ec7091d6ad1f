/* Built-ins on single characters: their codes, classes and case. */
#include "builtin/text.h"

#include "syntax/unicode.h"

#include <unicode/uchar.h>

enum { NO_VALUE = -1 };

static bool is_ascii_in(UChar32 code, const char *set) {
    return code < 0x80 && strchr(set, code);
}

/* As in the C library, a digit of another script is a letter. */
static bool is_alnum(UChar32 code) {
    return u_isUAlphabetic(code) || u_isdigit(code);
}

static bool is_digit(UChar32 code) {
    return code >= '0' && code <= '9';
}

static bool is_alpha(UChar32 code) {
    return is_alnum(code) && !is_digit(code);
}

static bool is_csym(UChar32 code) {
    return is_alnum(code) || code == '_';
}

static bool is_csymf(UChar32 code) {
    return is_alpha(code) || code == '_';
}

static bool is_space(UChar32 code) {
    return code < 0x80 ? is_ascii_in(code, " \t\n\v\f\r") : u_isWhitespace(code);
}

static bool is_print(UChar32 code) {
    return u_charType(code) != U_CONTROL_CHAR && u_charType(code) != U_UNASSIGNED;
}

static bool is_graph(UChar32 code) {
    return is_print(code) && !is_space(code);
}

static bool is_punct(UChar32 code) {
    return is_graph(code) && !is_alnum(code);
}

static bool is_cntrl(UChar32 code) {
    return u_charType(code) == U_CONTROL_CHAR;
}

static bool is_ascii(UChar32 code) {
    return code < 0x80;
}

static bool is_upper(UChar32 code) {
    return u_isUUppercase(code);
}

static bool is_lower(UChar32 code) {
    return u_isULowercase(code);
}

static UChar32 lower_of_upper(UChar32 code) {
    return is_upper(code) ? u_tolower(code) : NO_VALUE;
}

static UChar32 upper_of_lower(UChar32 code) {
    return is_lower(code) ? u_toupper(code) : NO_VALUE;
}

static UChar32 digit_weight(UChar32 code) {
    return is_digit(code) ? code - '0' : NO_VALUE;
}

static UChar32 hex_weight(UChar32 code) {
    return is_ascii(code) ? u_digit(code, 16) : NO_VALUE;
}

static UChar32 decimal_weight(UChar32 code) {
    return u_charDigitValue(code);
}

static UChar32 closing_bracket(UChar32 code) {
    return is_ascii_in(code, "([{") ? u_charMirror(code) : NO_VALUE;
}

static UChar32 opening_bracket(UChar32 code) {
    return is_ascii_in(code, ")]}") ? u_charMirror(code) : NO_VALUE;
}

typedef struct {
    const char *name;
    bool (*holds)(UChar32 code); /* Of a type with no argument, unless it is a list of `members`. */
    const char *members;
    UChar32 (*value)(UChar32 code);   /* Of a type with one. */
    UChar32 (*inverse)(UChar32 code); /* If the value is a character and not a weight, the one that has it. */
    bool only_ascii;
} character_type;

static const character_type types[] = {
    {"alnum", .holds = is_alnum},
    {"alpha", .holds = is_alpha},
    {"csym", .holds = is_csym},
    {"csymf", .holds = is_csymf},
    {"ascii", .holds = is_ascii, .only_ascii = true},
    {"white", .members = " \t"},
    {"cntrl", .holds = is_cntrl},
    {"digit", .holds = is_digit, .only_ascii = true},
    {"space", .holds = is_space},
    {"print", .holds = is_print},
    {"graph", .holds = is_graph},
    {"upper", .holds = is_upper},
    {"lower", .holds = is_lower},
    {"punct", .holds = is_punct},
    {"end_of_line", .members = "\n\r"},
    {"newline", .members = "\n"},
    {"period", .members = ".?!"},
    {"quote", .members = "'\"`"},
    {"upper", .value = lower_of_upper, .inverse = upper_of_lower},
    {"lower", .value = upper_of_lower, .inverse = lower_of_upper},
    {"to_lower", .value = u_toupper, .inverse = u_tolower},
    {"to_upper", .value = u_tolower, .inverse = u_toupper},
    {"paren", .value = closing_bracket, .inverse = opening_bracket},
    {"digit", .value = digit_weight, .only_ascii = true},
    {"xdigit", .value = hex_weight, .only_ascii = true},
    {"decimal", .value = decimal_weight},
};

static bool is_member(const character_type *type, UChar32 code) {
    return type->members ? is_ascii_in(code, type->members) : type->holds(code);
}

static const fy_term *character_term(const fy_builtin_call *call, UChar32 code, bool as_code) {
    return as_code ? fy_integer(call->terms, code) : fy_character_atom(call->terms, (uint32_t)code);
}

/* The type is known. So is the character, unless `code` is NO_VALUE. */
static fy_status match_type(fy_builtin_call *call, UChar32 code, bool as_codes) {
    const fy_term *asked = call->args[1];
    const character_type *type = types, *end = types + FY_COUNT(types);
    while (type < end && !fy_term_is(asked, type->name, type->value != NULL))
        type++;
    if (type == end)
        return fy_wrong_type(call, "a type of character, such as alpha or digit(Weight)", asked);
    const fy_term *given = type->value ? asked->args[0] : asked;
    if (type->inverse) {
        uint32_t other;
        FY_TRY(fy_character_code(call, given, &other));
        UChar32 inverse = type->inverse((UChar32)other);
        if (code != NO_VALUE)
            return fy_answer_if(call, type->value(code) == (UChar32)other || inverse == code);
        return inverse == NO_VALUE ? FY_OK : fy_answer_at(call, 0, character_term(call, inverse, as_codes));
    }
    if (type->value && (given->kind != FY_INTEGER || given->value < 0))
        return FY_OK;
    UChar32 last = code != NO_VALUE ? code : type->members || type->only_ascii ? 0x7F : UCHAR_MAX_VALUE;
    for (UChar32 each = code != NO_VALUE ? code : 1; each <= last; each++)
        if (fy_is_scalar((uint32_t)each) && (type->value ? type->value(each) == given->value : is_member(type, each)) &&
            !call->yield(call, FY_SOLUTION(call->args[0] ? call->args[0] : character_term(call, each, as_codes))))
            break;
    return FY_OK;
}

static fy_status classify(fy_builtin_call *call, bool as_codes) {
    if (!call->args[0])
        return match_type(call, NO_VALUE, as_codes);
    uint32_t code;
    FY_TRY(fy_character_code(call, call->args[0], &code));
    if (call->args[1])
        return match_type(call, (UChar32)code, as_codes);
    for (const character_type *type = types; type < types + FY_COUNT(types); type++) {
        UChar32 value = type->value ? type->value((UChar32)code) : 0;
        if (type->value ? value == NO_VALUE : !is_member(type, (UChar32)code))
            continue;
        const fy_term *argument = character_term(call, value, as_codes || !type->inverse);
        const fy_term *found =
            fy_compound(call->terms, fy_atom(call->terms, type->name), type->value != NULL, &argument);
        if (!call->yield(call, FY_SOLUTION(NULL, found)))
            break;
    }
    return FY_OK;
}

static fy_status char_type(fy_builtin_call *call) {
    return classify(call, false);
}

static fy_status code_type(fy_builtin_call *call) {
    return classify(call, true);
}

static fy_status char_code(fy_builtin_call *call) {
    const fy_term *known = call->args[0] ? call->args[0] : call->args[1];
    uint32_t code;
    FY_TRY(fy_require_integers(call, ARG2));
    if (call->args[0] && known->kind != FY_ATOM)
        return fy_wrong_type(call, "a character", known);
    FY_TRY(fy_character_code(call, known, &code));
    return fy_answer(
        call, FY_SOLUTION(call->args[0] ? known : fy_character_atom(call->terms, code), fy_integer(call->terms, code)));
}

static fy_status change_case(fy_builtin_call *call, UChar32 (*change)(UChar32 code), fy_text_form form) {
    const char *text;
    FY_TRY(fy_atomic_text(call, call->args[0], &text));
    fy_text changed = {0};
    for (size_t at = 0, length = strlen(text); at < length;) {
        fy_character character = fy_utf8_next(text + at, length - at);
        fy_utf8_add(&changed, (uint32_t)change((UChar32)character.code));
        at += character.length;
    }
    const fy_term *result;
    FY_TRY(fy_finish_text(call, FY_OK, &changed, form, &result));
    return fy_answer_text(call, 1, form, result->name);
}

static fy_status upcase_atom(fy_builtin_call *call) {
    return change_case(call, u_toupper, FY_ATOM_FORM);
}

static fy_status downcase_atom(fy_builtin_call *call) {
    return change_case(call, u_tolower, FY_ATOM_FORM);
}

static fy_status string_upper(fy_builtin_call *call) {
    return change_case(call, u_toupper, FY_STRING_FORM);
}

static fy_status string_lower(fy_builtin_call *call) {
    return change_case(call, u_tolower, FY_STRING_FORM);
}

const fy_builtin fy_character_builtins[] = {
    {"char_code", 2, {ARG1, ARG2}, 0, char_code},   {"char_type", 2, {ARG1, ARG2}, 0, char_type},
    {"code_type", 2, {ARG1, ARG2}, 0, code_type},   {"upcase_atom", 2, {ARG1}, 0, upcase_atom},
    {"downcase_atom", 2, {ARG1}, 0, downcase_atom}, {"string_upper", 2, {ARG1}, 0, string_upper},
    {"string_lower", 2, {ARG1}, 0, string_lower},   {0},
};
