/* What reading rules and lining up text ask of Unicode, answered by ICU whatever the locale. */
#ifndef FY_SYNTAX_UNICODE_H
#define FY_SYNTAX_UNICODE_H

#include "base/text.h"

enum { FY_REPLACEMENT_CHARACTER = 0xFFFD };

typedef struct {
    uint32_t code;
    uint32_t length; /* In bytes: never 0. */
    bool valid;      /* Otherwise `code` is a byte that is not UTF-8. */
} fy_character;

/* The first character of `bytes`. `size` is not 0. */
fy_character fy_utf8_next(const char *bytes, size_t size);
void fy_utf8_add(fy_text *text, uint32_t code);

static inline bool fy_utf8_continues(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Whether `code` may be encoded: it is in range, and no surrogate. */
bool fy_is_scalar(uint32_t code);
uint32_t fy_lower_case(uint32_t code);
/* Whether a character beyond ASCII is a sign or a picture, such as a chess piece, rather than a letter. */
bool fy_is_sign(uint32_t code);
bool fy_is_curly_quote(uint32_t code);
/* Whether it moves the cursor, starts an escape sequence or reorders text. */
bool fy_is_control(uint32_t code);
/* The ASCII space or line feed that a typographic blank stands for, or 0 for one that takes no room. Any other
 * character stands for itself. */
uint32_t fy_plain_blank(uint32_t code);

/* The number of terminal cells that it takes. */
unsigned fy_character_width(uint32_t code);
size_t fy_display_width(const char *bytes, size_t size);

#endif
