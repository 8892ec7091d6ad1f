/* How a player, or a role, has done over several games. */
#ifndef FY_SESSION_STANDING_H
#define FY_SESSION_STANDING_H

#include "game/winner.h"

typedef enum { FY_NO_FAULT, FY_LATE, FY_ILLEGAL, FY_UNREACHABLE, FY_FAULT_COUNT } fy_fault;

typedef struct {
    size_t games;
    double goal_sum;
    int lowest, highest; /* Of its goals and 0. */
    size_t results[FY_RESULT_COUNT];
    size_t faults[FY_FAULT_COUNT]; /* By kind: moves for which a random one was played. */
} fy_standing;

/* What a match comes to. Its arrays belong to whoever holds the match. */
typedef struct {
    size_t games, unfinished;        /* Completed so far, and those of them that were cut short. */
    size_t moves, shortest, longest; /* In all of them, and in one. */
    fy_standing *seats, *roles;
} fy_tally;

typedef struct {
    double low, high;
} fy_interval;

void fy_standing_add(fy_standing *standing, int goal, fy_result result);
double fy_standing_mean(const fy_standing *standing); /* Of at least one game. */
/* The mean's 95% confidence interval, for goals from 0 to 100 or as far beyond as they went. Of at least one game. */
fy_interval fy_standing_interval(const fy_standing *standing);
size_t fy_standing_errors(const fy_standing *standing);

#endif
