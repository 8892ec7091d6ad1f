/* What a move is worth to a role, and which of two results that role prefers. Every search reports in these terms. */
#ifndef FY_SEARCH_CORE_VALUATION_H
#define FY_SEARCH_CORE_VALUATION_H

#include "game/results.h"
#include "search/bounds/endings.h"

/* What a search that must move makes of a position. */
typedef struct {
    fy_edge best;      /* Its move is NULL if none was found. */
    uint64_t work;     /* States searched and random games played. */
    bool settled;      /* The value rests on no estimate, though it may rest on too much else to be proven. */
    bool simultaneous; /* The search stopped at a state in which several roles have a choice. */
} fy_decision;

/* `utilities` is by role. Nothing is proven yet, so the bounds are those of the role's goals. */
fy_valuation fy_valuation_of(const fy_endings *endings, size_t role, const int *utilities, fy_outcome outcome,
                             uint32_t distance);
/* The same for one of two rivals, who cares only for its lead, so that what one gains the other loses. */
fy_valuation fy_rival_valuation(size_t role, const int *utilities, fy_outcome outcome, uint32_t distance);
/* Closes the bounds on the utility if it is `proven`. */
fy_valuation fy_valuation_claim(fy_valuation value, bool proven, bool exact);

/* Positive if the role prefers `left`, negative if `right`, and 0 if neither. It wants a win that is reached, then a
 * higher utility, then a lower sum for the others, then to win sooner or lose later. */
int fy_valuation_compare(const fy_valuation *left, const fy_valuation *right);
/* Whether no more than their distances and outcomes tell them apart. */
bool fy_valuations_tie(const fy_valuation *left, const fy_valuation *right);
/* That order as a key for a heap, best first, for whole utilities and a role that is in haste. */
uint64_t fy_valuation_key(const fy_valuation *value);

#endif
