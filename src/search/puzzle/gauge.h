/* Estimates how far states are from a goal, by reading the circuit. A wire's distance is roughly the number of changes
 * that would make it high: the sum of its inputs' for an AND, and the least for an OR. */
#ifndef FY_SEARCH_PUZZLE_GAUGE_H
#define FY_SEARCH_PUZZLE_GAUGE_H

#include "search/best_first/routes.h"

enum { FY_FAR = INT16_MAX / 2 };

typedef struct {
    uint16_t distance;  /* Up to FY_FAR. */
    uint16_t score;     /* If `scores` was asked for: the place of the highest goal that holds now, plus 1. */
    uint32_t vacancies; /* With routes: how remote the places are, in all, that like tokens have yet to fill. */
} fy_reading;

typedef struct {
    const fy_engine *engine;
    int goal;
    bool scores;
    /* If these are given, a fact is as far as its token is from it, rather than 1 away. They are borrowed. */
    const fy_routes *routes;
    const fy_tokens *tokens;
} fy_gauge_options;

/* It belongs to one thread. NULL when memory runs out. */
typedef struct fy_gauge fy_gauge;
fy_gauge *fy_gauge_new(const fy_gauge_options *options);
void fy_gauge_free(fy_gauge *gauge); /* Accepts NULL. */

size_t fy_gauge_bytes(const fy_circuit *circuit);
double fy_gauge_work(const fy_gauge *gauge); /* Of one state. */

void fy_gauge_read(fy_gauge *gauge, const uint64_t *states, size_t count, fy_reading *readings);

#endif
