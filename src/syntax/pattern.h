/* Terms with variables. `bindings` is indexed by variable number, and holds NULL for a variable that is free. */
#ifndef FY_SYNTAX_PATTERN_H
#define FY_SYNTAX_PATTERN_H

#include "syntax/term.h"

/* `pattern` with its bound variables replaced. NULL when memory runs out. */
const fy_term *fy_substitute(fy_terms *terms, const fy_term *pattern, const fy_term *const *bindings);

/* Whether `ground` is an instance of `pattern`. Binds free variables on the way, even if it then fails. */
bool fy_match(const fy_term *pattern, const fy_term *ground, const fy_term **bindings);

/* Whether the two could be equal if every occurrence of a variable were a fresh one. */
bool fy_may_unify(const fy_term *left, const fy_term *right);

#endif
