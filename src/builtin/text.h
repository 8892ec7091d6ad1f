/* What the built-ins on text share. They take text in any of its forms, and give it in the one that their name says. */
#ifndef FY_BUILTIN_TEXT_H
#define FY_BUILTIN_TEXT_H

#include "base/text.h"
#include "builtin/solve.h"

enum { FY_MAX_TEXT_BYTES = 1000000 }; /* Of a text that a built-in makes. */

typedef enum { FY_ATOM_FORM, FY_STRING_FORM, FY_CHARS_FORM, FY_CODES_FORM } fy_text_form;

/* The text of an atom, a string or an integer. It lives as long as the terms. */
fy_status fy_atomic_text(const fy_builtin_call *call, const fy_term *term, const char **text);
/* The same, or of a list of characters or of their codes. */
fy_status fy_any_text(const fy_builtin_call *call, const fy_term *term, const char **text);
/* The code of a character that is given as a code, or as a text of length 1. */
fy_status fy_character_code(const fy_builtin_call *call, const fy_term *term, uint32_t *code);

/* Both are NULL when memory runs out. */
const fy_term *fy_text_term(fy_terms *terms, fy_text_form form, const char *bytes, size_t length);
const fy_term *fy_character_atom(fy_terms *terms, uint32_t code);

/* Makes a term of *built, unless `status` is already a failure, and frees it either way. */
fy_status fy_finish_text(const fy_builtin_call *call, fy_status status, fy_text *built, fy_text_form form,
                         const fy_term **term);
/* Answers with `text` in the argument at `position`. If that is known, it may have the text in any form. */
fy_status fy_answer_text(fy_builtin_call *call, size_t position, fy_text_form form, const char *text);

size_t fy_count_characters(const char *bytes, size_t length);

/* write.c: as SWI-Prolog's write/1 or, if `quoted`, writeq/1. Stops soon after FY_MAX_TEXT_BYTES. */
void fy_write_term(fy_text *out, const fy_term *term, bool quoted);

#endif
