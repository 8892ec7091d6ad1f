/* The operators as a pattern sees them, turned round into steps that lead from an entry to one before it. A place is a
 * few neighbouring variables of the pattern, whose digits are read as one, and a slot is one digit of one place. */
#ifndef FY_SEARCH_PATTERNS_PROJECTION_H
#define FY_SEARCH_PATTERNS_PROJECTION_H

#include "search/patterns/selection.h"

typedef struct {
    uint32_t size, first_slot;
    uint64_t reciprocal; /* Of the size, times 2^64. */
} fy_pattern_place;

typedef struct {
    size_t count, slots;
    fy_pattern_place places[FY_WIDEST_PATTERN];
    size_t steps, words; /* The second is of a set of steps. */
    uint64_t *allowed;   /* By slot: the steps that may have led to it. */
    uint64_t *paid;      /* Likewise: those that cost a move if they have. */
    uint32_t *sources;   /* By slot, then step: what the digit before adds to the entry. */
    double work;
} fy_pattern_projection;

/* FY_LIMIT if the operators leave so much unknown that there would be too many steps. Free *projection whatever the
 * result. */
fy_status fy_pattern_project(fy_pattern_projection *projection, const fy_operators *operators,
                             const fy_pattern *pattern, bool additive, fy_error *error);
void fy_pattern_projection_free(fy_pattern_projection *projection);

#endif
