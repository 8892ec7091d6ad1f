#include "session/standing.h"

#include "base/vector.h"

#include <math.h>

void fy_standing_add(fy_standing *standing, int goal, fy_result result) {
    standing->games++;
    standing->goal_sum += goal;
    standing->lowest = FY_MIN(standing->lowest, goal);
    standing->highest = FY_MAX(standing->highest, goal);
    standing->results[result]++;
}

double fy_standing_mean(const fy_standing *standing) {
    return standing->goal_sum / (double)standing->games;
}

/* The Kullback-Leibler divergence between two coins. */
static double divergence(double seen, double supposed) {
    return (seen > 0 ? seen * log(seen / supposed) : 0) +
           (seen < 1 ? (1 - seen) * log((1 - seen) / (1 - supposed)) : 0);
}

/* How far the true mean may lie from the one seen towards `end`, which is 0 or 1. Hoeffding's first theorem bounds the
 * chance of so large a gap by exp(-games * divergence), for any independent results from 0 to 1, however few. */
static double confidence_limit(double seen, size_t games, double end) {
    double likely = seen, unlikely = end, most = -log(0.025) / (double)games;
    while (fabs(unlikely - likely) > 1e-9) {
        double middle = (likely + unlikely) / 2;
        *(divergence(seen, middle) <= most ? &likely : &unlikely) = middle;
    }
    return unlikely;
}

fy_interval fy_standing_interval(const fy_standing *standing) {
    double least = standing->lowest, range = FY_MAX(standing->highest, 100) - least;
    double seen = (fy_standing_mean(standing) - least) / range;
    return (fy_interval){least + range * confidence_limit(seen, standing->games, 0),
                         least + range * confidence_limit(seen, standing->games, 1)};
}

size_t fy_standing_errors(const fy_standing *standing) {
    size_t errors = 0;
    for (size_t fault = FY_LATE; fault < FY_FAULT_COUNT; fault++)
        errors += standing->faults[fault];
    return errors;
}
