/* The operators of Prolog and of infix, with the priorities that the grammars give them. */
#ifndef FY_SYNTAX_OPERATORS_H
#define FY_SYNTAX_OPERATORS_H

#include "syntax/tree.h"

enum { FY_ARGUMENT_PRIORITY = 999, FY_CLAUSE_PRIORITY = 1200 };

typedef enum { FY_XFX, FY_XFY, FY_YFX, FY_FX, FY_FY } fy_fixity; /* As in op/3. */

typedef struct {
    const char *name;
    uint16_t priority; /* A higher one binds more loosely. */
    fy_fixity fixity;
} fy_operator;

/* The prefix operator (of arity 1) or the infix one (of arity 2) with this name, or NULL. */
const fy_operator *fy_operator_find(fy_syntax syntax, const char *name, size_t length, size_t arity);

#endif
