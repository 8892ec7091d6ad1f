/* Timed random play on several threads. Only whole batches of games count, since cutting a batch off at the deadline
 * would favour short games; their sizes are chosen so that the last one ends at about that time. */
#ifndef FY_SESSION_MEASURE_H
#define FY_SESSION_MEASURE_H

#include "session/session.h"

typedef struct {
    uint64_t games; /* How many to play, or 0 to play until the time is up. */
    uint32_t max_length;

    /* From the session. */
    unsigned threads;
    uint64_t seed;
    double finish;   /* When the last batch should end, or 0. */
    fy_budget limit; /* A little later, a batch is abandoned. */

    /* Results, as in fy_playouts. */
    fy_engine_kind kind;
    int64_t *goal_sums; /* By role, for the caller to free. */
    uint64_t played, unfinished, stuck, moves, lane_steps;
    double seconds;

    /* For the caller to add. */
    double load_seconds;
    uint64_t peak_bytes;
} fy_measurement;

/* CPU time for one thread, and wall time for more. */
double fy_measuring_clock(unsigned threads);

/* Opens the engine, within a budget of its own. */
fy_status fy_session_prepare_to_measure(fy_session *session, fy_error *error);
/* Set the first two fields and zero the rest. FY_STOPPED if no batch was finished. */
fy_status fy_session_measure(fy_session *session, fy_measurement *measurement, fy_error *error);

static inline double fy_per_second(const fy_measurement *measured, uint64_t count) {
    return (double)count / FY_MAX(measured->seconds, 1e-9);
}

static inline double fy_per_game(const fy_measurement *measured, double total) {
    return total / (double)measured->played;
}

static inline double fy_occupancy(const fy_measurement *measured) {
    return measured->lane_steps > 0 ? (double)measured->moves / (double)measured->lane_steps : 1;
}

#endif
