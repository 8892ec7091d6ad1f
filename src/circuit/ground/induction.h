/* Proves claims about all play, by induction. They must be true at the start. A SAT solver looks for a move from a
 * state that keeps every claim to one that breaks some, and those are dropped. When there is none, the rest hold. */
#ifndef FY_CIRCUIT_GROUND_INDUCTION_H
#define FY_CIRCUIT_GROUND_INDUCTION_H

#include "base/budget.h"
#include "eval/formula.h"

typedef struct {
    fy_condition holds;  /* In the state before the move. */
    fy_condition breaks; /* By the move. FY_NEVER for a claim that is taken on trust. */
    bool dropped;
} fy_claim;

typedef FY_VECTOR(fy_claim) fy_claims;

/* Adds its work to *steps as it goes, and sets *settled unless that reaches `last_step` first. */
fy_status fy_induce(const fy_formula *formula, fy_claims *claims, uint64_t *steps, uint64_t last_step,
                    const fy_budget *budget, bool *settled, fy_error *error);

#endif
