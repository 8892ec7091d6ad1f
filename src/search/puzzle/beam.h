/* Beam search: breadth first, but keeping only the most promising states of each depth. The width doubles with the
 * attempt's level. */
#ifndef FY_SEARCH_PUZZLE_BEAM_H
#define FY_SEARCH_PUZZLE_BEAM_H

#include "search/puzzle/attempt.h"

/* What makes a state promising. Ties are broken at random. */
typedef struct {
    /* Gives each state of a surveyed batch a merit, where more is better. */
    fy_status (*rate)(void *context, const uint64_t *states, const fy_survey *survey, uint32_t *merits,
                      fy_error *error);
    /* Sees each depth's states once they have been chosen. May be NULL. */
    void (*kept)(void *context, const uint64_t *states, size_t count);
    void *context;
    double work; /* Of rating a state. */
} fy_guide;

fy_status fy_beam_search(fy_attempt *attempt, const fy_guide *guide, fy_error *error);

#endif
