/* How a player has done over several games. */
#ifndef FY_SESSION_STANDING_H
#define FY_SESSION_STANDING_H

#include <stddef.h>

typedef enum { FY_NO_FAULT, FY_LATE, FY_ILLEGAL, FY_UNREACHABLE, FY_FAULT_COUNT } fy_fault;

typedef struct {
    size_t games;
    double goal_sum;
    int lowest, highest;           /* Of its goals and 0. */
    size_t faults[FY_FAULT_COUNT]; /* By kind: moves for which a random one was played. */
} fy_standing;

typedef struct {
    double low, high;
} fy_interval;

double fy_standing_mean(const fy_standing *standing); /* Of at least one game. */
/* The mean's 95% confidence interval, for goals from 0 to 100 or as far beyond as they went. Of at least one game. */
fy_interval fy_standing_interval(const fy_standing *standing);
size_t fy_standing_errors(const fy_standing *standing);

#endif
