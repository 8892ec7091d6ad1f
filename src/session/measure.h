/* Timed random play on several threads. Only whole batches of games count, since cutting a batch off at the deadline
 * would favour short games; their sizes are chosen so that the last one ends at about that time. */
#ifndef FY_SESSION_MEASURE_H
#define FY_SESSION_MEASURE_H

#include "game/engine.h"

typedef struct {
    unsigned threads;
    uint64_t seed;
    uint64_t games; /* How many to play, or 0 to play until the time is up. */
    uint32_t max_length;

    /* Set by fy_measurement_start. */
    double finish;   /* When the last batch should end, or 0. */
    fy_budget limit; /* A little later, a batch is abandoned. */

    /* Results, as in fy_playouts. */
    fy_engine_kind kind;
    int64_t *goal_sums; /* By role, for the caller to free. */
    uint64_t played, unfinished, stuck, moves, lane_steps;
    double seconds;
} fy_measurement;

/* CPU time for one thread, and wall time for more. */
double fy_measuring_clock(unsigned threads);

void fy_measurement_start(fy_measurement *measurement, fy_budget budget);

/* Its context is a measurement, which it carries on after a widening. FY_STOPPED if no batch was finished. */
fy_engine_job fy_measure_playouts;

#endif
