/* Guesses at a game's invariants, for invariants.c to prove. */
#ifndef FY_SEARCH_BOUNDS_CANDIDATES_H
#define FY_SEARCH_BOUNDS_CANDIDATES_H

#include "search/bounds/invariants.h"

/* Fills a zeroed *candidates with distinct groups that hold at the root, and in some random play from it. Free it
 * whatever the result. */
fy_status fy_guess_invariants(fy_invariants *candidates, const fy_engine *engine, const uint64_t *root,
                              const fy_budget *budget, fy_error *error);

#endif
