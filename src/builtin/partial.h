/* Built-ins on partial terms: values that hold variables, called holes, which later goals may fill. */
#ifndef FY_BUILTIN_PARTIAL_H
#define FY_BUILTIN_PARTIAL_H

#include "builtin/builtin.h"

enum { FY_MOST_HOLES = 10000 }; /* In the values of one rule at one time. */

typedef struct fy_partial_call fy_partial_call;

/* How a built-in that never looks inside the elements that it moves deals with holes. The sets are of arguments. */
typedef struct {
    const char *name;
    uint8_t arity;
    uint8_t lists;    /* Where a mode needs one of these, it needs only its length. */
    uint8_t subjects; /* And of these, only the outermost symbol. */
    uint8_t sizes;    /* These are numbers or names. If they are known, they say what to make. */
    uint8_t makes;    /* Prolog may give these a shape while they are unknown. */
    /* Gives a shape to the arguments, when no mode fits them. NULL if it cannot. */
    fy_status (*make)(fy_partial_call *partial);
} fy_partial_form;

/* NULL if the built-in needs ground terms. */
const fy_partial_form *fy_partial_form_of(const fy_builtin *builtin);

struct fy_partial_call {
    fy_builtin_call
        *call; /* Its `yield` must unify `args` with the solution, or with the call's own where it has them. */
    const bool *satisfied; /* Whether `yield` has asked for no more. */
    const fy_builtin *builtin;
    const fy_partial_form *form;
    const fy_term *args[FY_MAX_BUILTIN_ARITY];
    uint32_t holes;   /* Those from this number up are unused. */
    unsigned lacking; /* Set, with no failure and no solution, to the arguments that are not known well enough. */
};

fy_status fy_solve_partial(fy_partial_call *partial);

#endif
