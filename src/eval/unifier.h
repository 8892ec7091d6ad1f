/* Unification of partial terms. Terms never change, so a unifier's bindings last only until new terms have been made
 * from them, and there is nothing to undo. A unifier that is zeroed but for `terms` is ready. */
#ifndef FY_EVAL_UNIFIER_H
#define FY_EVAL_UNIFIER_H

#include "base/error.h"
#include "syntax/term.h"

typedef struct {
    fy_terms *terms;
    fy_term_vector bindings, new_names; /* By hole. Either may be short, or hold NULL. */
    fy_term_vector stack;
    uint32_t holes;   /* The number that the next new name gets. */
    uint64_t work;    /* Symbols visited since the last reset. */
    fy_status status; /* FY_LIMIT or FY_MEMORY if an operation gave up since then. */
} fy_unifier;

void fy_unifier_reset(fy_unifier *unifier);
void fy_unifier_free(fy_unifier *unifier);

/* Binds holes so that the two are equal. False if they cannot be, as when a term would have to contain itself. */
bool fy_unify(fy_unifier *unifier, const fy_term *left, const fy_term *right);

/* `term` with its bound holes filled, and the others renamed in the order in which they are met, so that terms of one
 * shape become the same term. They are met from right to left, so a list and its tail agree. NULL if it gives up. */
const fy_term *fy_resolve(fy_unifier *unifier, const fy_term *term);

/* Raises `holes` above every hole of `term`. */
void fy_avoid_holes(fy_unifier *unifier, const fy_term *term);

#endif
