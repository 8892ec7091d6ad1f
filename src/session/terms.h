/* What a session asks of sets of terms, and of their store. */
#ifndef FY_SESSION_TERMS_H
#define FY_SESSION_TERMS_H

#include "syntax/term.h"

bool fy_terms_have(const fy_term_vector *terms, const fy_term *term);
bool fy_terms_same(const fy_term_vector *left, const fy_term_vector *right); /* And in the same order. */
/* Sorts into the standard order, and drops repeats. */
void fy_terms_make_set(fy_term_vector *terms);

/* Whether the terms that were made since the mark take enough of `cap` bytes to be worth a rewind. */
bool fy_terms_crowded(const fy_terms *terms, const fy_terms_mark *mark, size_t cap);

#endif
