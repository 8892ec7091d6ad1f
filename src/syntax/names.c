#include "syntax/names.h"

#include "syntax/unicode.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

bool fy_canonical_integer(const char *text, size_t length, int64_t *value) {
    bool negative = length > 0 && text[0] == '-';
    if (length == negative || (text[negative] == '0' && length > 1))
        return false;
    int64_t total = 0;
    for (size_t i = negative; i < length; i++) {
        int digit = text[i] - '0';
        if (digit < 0 || digit > 9 || __builtin_mul_overflow(total, 10, &total) ||
            __builtin_add_overflow(total, negative ? -digit : digit, &total))
            return false;
    }
    *value = total;
    return true;
}

bool fy_names_variable(const char *name, size_t length) {
    uint32_t first = fy_utf8_next(name, length).code;
    return first == '_' || fy_lower_case(first) != first;
}

void fy_add_lower_case(fy_text *out, const char *name, size_t length) {
    for (size_t at = 0; at < length;) {
        fy_character character = fy_utf8_next(name + at, length - at);
        fy_utf8_add(out, fy_lower_case(character.code));
        at += character.length;
    }
}

static bool is_one_of(uint32_t code, const char *characters) {
    return code < 0x80 && strchr(characters, (int)code);
}

static bool is_visible(uint32_t code) {
    return !fy_is_control(code) && fy_plain_blank(code) == code;
}

static bool is_bare(uint32_t code) {
    return is_visible(code) && !fy_is_curly_quote(code);
}

static bool in_prolog_word(uint32_t code) {
    if (code >= 0x80)
        return is_bare(code) && !fy_is_sign(code);
    return code == '_' || (code >= '0' && code <= '9') || ((code | 0x20) >= 'a' && (code | 0x20) <= 'z');
}

static bool in_prolog_sign(uint32_t code) {
    return is_one_of(code, FY_PROLOG_SIGNS) || (fy_is_sign(code) && is_bare(code));
}

bool fy_starts_with_sign(const char *name) {
    return name[0] != '\0' && in_prolog_sign(fy_utf8_next(name, strlen(name)).code);
}

static bool in_kif_name(uint32_t code) {
    return is_bare(code) && !is_one_of(code, " ();") && fy_lower_case(code) == code;
}

static bool in_infix_name(uint32_t code) {
    return code >= 0x80 ? is_bare(code) : in_prolog_word(code) || is_one_of(code, "./+-*");
}

static bool in_infix_string(uint32_t code) {
    return is_visible(code) && code != '"';
}

static bool all_are(const char *name, size_t length, bool (*test)(uint32_t code)) {
    for (size_t at = 0; at < length;) {
        fy_character character = fy_utf8_next(name + at, length - at);
        if (!character.valid || !test(character.code))
            return false;
        at += character.length;
    }
    return true;
}

static bool spells_prolog_atom(const char *name, size_t length) {
    if (all_are(name, length, in_prolog_word))
        return !fy_names_variable(name, length) && (name[0] < '0' || name[0] > '9');
    if (all_are(name, length, in_prolog_sign))
        return strcmp(name, ".") != 0 && strncmp(name, "/*", 2) != 0;
    return strcmp(name, "!") == 0 || strcmp(name, ";") == 0 || strcmp(name, "{}") == 0;
}

static bool spells_infix_atom(const char *name, size_t length) {
    if (length >= 2 && name[0] == '"' && name[length - 1] == '"')
        return all_are(name + 1, length - 2, in_infix_string);
    return strcmp(name, FY_NIL_NAME) == 0 ||
           (all_are(name, length, in_infix_name) && !fy_names_variable(name, length) && name[0] != '.');
}

bool fy_spells_atom(const char *name, fy_syntax syntax) {
    size_t length = strlen(name);
    int64_t value;
    if (length == 0 || fy_canonical_integer(name, length, &value))
        return false;
    if (syntax == FY_SYNTAX_KIF)
        return name[0] != '?' && all_are(name, length, in_kif_name);
    return syntax == FY_SYNTAX_PROLOG ? spells_prolog_atom(name, length) : spells_infix_atom(name, length);
}

const char *fy_comment_end(const char *start) {
    enum { DEEPEST = 16 }; /* Bounds how many comments can each be read to the end of the text. */
    const char *first_end = NULL;
    int depth = 1;
    for (const char *at = start + 2; *at != '\0' && (depth < DEEPEST || !first_end); at++) {
        if (at[0] == '/' && at[1] == '*' && at[2] != '/') {
            depth++;
            at++;
        } else if (at[0] == '*' && at[1] == '/') {
            at++;
            first_end = first_end ? first_end : at + 1;
            if (--depth == 0)
                return at + 1;
        }
    }
    return first_end;
}

/* The first few are written as well as read. */
static const char escape_letters[] = "abtnvfr\\'es\"`", escaped_characters[] = "\a\b\t\n\v\f\r\\'\x1B \"`";
enum { ESCAPES_WRITTEN = 8 };

fy_escape fy_prolog_escape(uint32_t code, char quote) {
    fy_escape escape = {""};
    const char *known = code < 0x80 ? memchr(escaped_characters, (int)code, ESCAPES_WRITTEN) : NULL;
    if (known)
        snprintf(escape.text, sizeof escape.text, "\\%c", escape_letters[known - escaped_characters]);
    else if (code == (uint32_t)quote)
        snprintf(escape.text, sizeof escape.text, "\\%c", quote);
    else if (!is_visible(code))
        snprintf(escape.text, sizeof escape.text, "\\x%X\\", code);
    return escape;
}

/* Reads from `least` to `most` digits as a character. Returns what follows them, or NULL. */
static const char *add_numbered(fy_text *out, const char *at, const char *end, unsigned base, int least, int most) {
    static const char digits[] = "0123456789abcdef";
    uint32_t code = 0;
    int count = 0;
    for (; at < end && count < most; at++, count++) {
        const char *digit = memchr(digits, (int)fy_lower_case((unsigned char)*at), base);
        if (!digit)
            break;
        code = FY_MIN(code, (uint32_t)1 << 24) * base + (uint32_t)(digit - digits); /* Saturates, far out of range. */
    }
    if (count < least || code == 0 || !fy_is_scalar(code))
        return NULL;
    fy_utf8_add(out, code);
    return at + (least != most && at < end && *at == '\\');
}

/* `at` is just past a backslash. Returns what follows the escape, or NULL. */
static const char *add_escaped(fy_text *out, const char *at, const char *end) {
    const char *known = memchr(escape_letters, *at, sizeof escape_letters - 1);
    if (known)
        fy_text_add_char(out, escaped_characters[known - escape_letters]);
    if (known)
        return at + 1;
    if (*at == '\n' || *at == 'c') /* These continue the text after the blanks that follow. */
        return at + 1 + strspn(at + 1, *at == 'c' ? " \t\v\f\n" : " \t\v\f");
    if (*at == 'u' || *at == 'U')
        return add_numbered(out, at + 1, end, 16, *at == 'u' ? 4 : 8, *at == 'u' ? 4 : 8);
    return *at == 'x' ? add_numbered(out, at + 1, end, 16, 1, INT_MAX) : add_numbered(out, at, end, 8, 1, INT_MAX);
}

const char *fy_prolog_unquote(fy_text *out, const char *body, size_t length, char quote) {
    const char *end = body + length;
    for (const char *at = body; at < end;) {
        if (*at != '\\') {
            fy_text_add_char(out, *at);
            at += *at == quote ? 2 : 1;
            continue;
        }
        const char *next = at + 1 < end ? add_escaped(out, at + 1, end) : NULL;
        if (!next)
            return at;
        at = next;
    }
    return NULL;
}
