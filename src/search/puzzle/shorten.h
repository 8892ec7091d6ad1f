/* Improves a puzzle's line by a breadth-first search that keeps to the states near it. It proves nothing. */
#ifndef FY_SEARCH_PUZZLE_SHORTEN_H
#define FY_SEARCH_PUZZLE_SHORTEN_H

#include "search/solve/context.h"

#define FY_SHORTENING "search near a line"

/* Zeroed at first. */
typedef struct {
    int goal; /* Of the line as the last pass left it. */
    size_t length;
    unsigned level;     /* Each doubles the neighbourhood. */
    double work;        /* In all, */
    double useful_work; /* and up to the last pass that gained something. */
    bool clock_matters; /* A pass that ignored the clock missed even the line that it began with. */
    bool complete;      /* The last neighbourhood held every state. */
} fy_shortening;

/* Makes one pass over the solution's line, with all the context's threads, and records any better one. FY_STOPPED if
 * that needs more than `room` bytes. */
fy_status fy_shorten(fy_shortening *shortening, fy_solve_context *context, size_t room, fy_error *error);

#endif
