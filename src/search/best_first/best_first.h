/* Looks for any winning line through a large puzzle, on a circuit, by always going on from the states that promise
 * most. It proves nothing. */
#ifndef FY_SEARCH_BEST_FIRST_BEST_FIRST_H
#define FY_SEARCH_BEST_FIRST_BEST_FIRST_H

#include "search/solve/context.h"

#define FY_BEST_FIRST "best-first search"

typedef struct {
    int goal; /* That it aims at. */
    double work;
    size_t bytes;
    bool spent; /* It has no state left to try. */
    bool walks; /* It has passed over a walker's steps, each of which costs the other searches a state. */
    struct fy_best_first_inside *inside;
} fy_best_first;

/* It borrows the context. Free *search whatever the result. */
fy_status fy_best_first_start(fy_best_first *search, fy_solve_context *context, fy_error *error);
/* Expands a batch of states, with all the context's threads, and records any better line there. After a failure it can
 * only be freed. */
fy_status fy_best_first_step(fy_best_first *search, fy_error *error);
void fy_best_first_free(fy_best_first *search);

#endif
