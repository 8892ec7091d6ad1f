/* Terms as text. */
#ifndef FY_SYNTAX_PRINT_H
#define FY_SYNTAX_PRINT_H

#include "base/text.h"
#include "syntax/tree.h"

/* As an author would write it in `syntax`, with control characters escaped. `variable_names` is indexed by variable
 * number, and may be NULL. */
void fy_print_term(fy_text *out, const fy_term *term, fy_syntax syntax, const char *const *variable_names);

/* In the prefix form that JSON output uses, for a game written in `syntax`: (mark 1 1), [a b], (- x y), 'Up 2'. */
void fy_print_prefix(fy_text *out, const fy_term *term, fy_syntax syntax);

/* A term cut to fit in a message, with no allocation to release: fy_fail(..., "%s", fy_brief(term, syntax).text). */
typedef struct {
    char text[120];
} fy_brief_text;

fy_brief_text fy_brief(const fy_term *term, fy_syntax syntax);

#endif
