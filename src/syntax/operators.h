/* The operators of Prolog and of infix, with their priorities. */
#ifndef FY_SYNTAX_OPERATORS_H
#define FY_SYNTAX_OPERATORS_H

#include "syntax/tree.h"

enum { FY_ARGUMENT_PRIORITY = 999, FY_DECLARATION_PRIORITY = 1150, FY_CLAUSE_PRIORITY = 1200 };

typedef enum { FY_XFX, FY_XFY, FY_YFX, FY_FX, FY_FY, FY_XF, FY_YF } fy_fixity; /* As in op/3. */
typedef enum { FY_PREFIX, FY_INFIX, FY_POSTFIX, FY_PLACEMENT_COUNT } fy_placement;

static inline fy_placement fy_placement_of(fy_fixity fixity) {
    return fixity < FY_FX ? FY_INFIX : fixity < FY_XF ? FY_PREFIX : FY_POSTFIX;
}

typedef struct {
    const char *name;
    uint16_t priority; /* A higher one binds more loosely. */
    fy_fixity fixity;
} fy_operator;

/* What op/3 has said of one atom. One that it has not mentioned has no name, and one that it has removed no priority.
 */
struct fy_operator_set {
    fy_operator placed[FY_PLACEMENT_COUNT];
};

/* The operator in `declared`, which may be NULL, or else the standard one, or NULL. */
const fy_operator *fy_operator_among(const fy_operator_set *declared, fy_syntax syntax, const char *name,
                                     fy_placement placement);

/* The standard prefix operator (of arity 1) or infix one (of arity 2) with this name, or NULL. */
const fy_operator *fy_operator_find(fy_syntax syntax, const char *name, size_t length, size_t arity);

#endif
