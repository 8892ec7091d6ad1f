/* Built-in relations. Each works on ground terms alone: it is told which arguments are known, and yields the rest. */
#ifndef FY_BUILTIN_BUILTIN_H
#define FY_BUILTIN_BUILTIN_H

#include "base/error.h"
#include "syntax/tree.h"

enum { FY_MAX_BUILTIN_ARITY = 5, FY_MAX_LIST_LENGTH = 1000000 /* Of a list that a built-in makes. */ };

typedef struct fy_builtin_call fy_builtin_call;
struct fy_builtin_call {
    fy_terms *terms;
    fy_syntax syntax; /* For messages. */
    fy_span span;     /* Of the goal, for errors. */
    fy_error *error;

    /* The arguments: ground, or NULL where the caller wants to be told and beyond the arity. An argument marked in
     * `expressions` comes as it was written, with its variables in `bindings`, so that arithmetic builds no terms. */
    const fy_term *args[FY_MAX_BUILTIN_ARITY];
    const fy_term *const *bindings;
    bool counted; /* Solutions must be repeated as often as in Prolog. Otherwise repeats may be left out. */

    /* Takes one solution, in Prolog's order, and returns whether the caller wants another. It reads only the arguments
     * that were NULL, so the built-in must have checked the others. A NULL among those is taken as a failed
     * allocation, so constructors need no check. */
    bool (*yield)(fy_builtin_call *call, const fy_term *const *solution);
};

typedef struct {
    const char *name;
    uint8_t arity;
    /* The ways in which it has finitely many solutions: each a set of arguments that must be known, with bit i for
     * argument i. The list ends at the first 0. */
    uint8_t modes[4];
    uint8_t expressions; /* The arguments that are evaluated as arithmetic. Every mode includes them. */
    fy_status (*solve)(fy_builtin_call *call);
} fy_builtin;

/* The built-in that `syntax` knows by this name, or NULL. */
const fy_builtin *fy_builtin_find(fy_syntax syntax, const char *name, size_t arity);

/* Each of them in turn, and then NULL. */
const fy_builtin *fy_builtin_at(fy_syntax syntax, size_t index);

/* Evaluates an integer expression, whose variables are in `call->bindings`. Reads neither `args` nor `yield`. */
fy_status fy_arithmetic(const fy_builtin_call *call, const fy_term *expression, int64_t *value);

/* Whether `term` is a function that Prolog evaluates and ferry does not, as sin and random are. */
bool fy_arithmetic_lacks(const fy_term *term);

#endif
