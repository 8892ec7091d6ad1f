/* How each syntax spells its constants. */
#ifndef FY_SYNTAX_NAMES_H
#define FY_SYNTAX_NAMES_H

#include "base/text.h"
#include "syntax/tree.h"

/* Whether the text is an integer as it would be printed: no plus sign, no leading zero, and within 64 bits. */
bool fy_canonical_integer(const char *text, size_t length, int64_t *value);

/* Whether a name of Prolog or infix is a variable's: it starts with a capital or an underscore. */
bool fy_names_variable(const char *name, size_t length);
void fy_add_lower_case(fy_text *out, const char *name, size_t length);

/* The ASCII characters that run together into one Prolog atom, as in =\=. */
#define FY_PROLOG_SIGNS "+-*/\\^<>=~:.?@#&$"

/* Whether `name` starts with one of those, or with a sign beyond ASCII. */
bool fy_starts_with_sign(const char *name);

/* Whether `name`, written as it stands, reads back as that atom. */
bool fy_spells_atom(const char *name, fy_syntax syntax);

/* What follows the block comment at `start`, or NULL if it is never closed. Comments nest, as in SWI-Prolog. One that
 * would then never end stops at its first closing mark, as in other Prologs. */
const char *fy_comment_end(const char *start);

/* The escape that stands for a character between Prolog's quotes, or "" if it needs none. */
typedef struct {
    char text[12];
} fy_escape;

fy_escape fy_prolog_escape(uint32_t code, char quote);

/* Appends the name that `body`, the text between Prolog's quotes, stands for. Returns NULL, or an escape that is
 * wrong. */
const char *fy_prolog_unquote(fy_text *out, const char *body, size_t length, char quote);

#endif
