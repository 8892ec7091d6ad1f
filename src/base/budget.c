#include "base/budget.h"

#include <time.h>

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double fy_wall_seconds(void) {
    return read_clock(CLOCK_MONOTONIC);
}

double fy_cpu_seconds(void) {
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

static bool out_of_time(const fy_budget *budget) {
    return budget->deadline > 0 && fy_wall_seconds() >= budget->deadline;
}

bool fy_budget_spent(const fy_budget *budget) {
    return budget && (out_of_time(budget) || (budget->cancelled && budget->cancelled(budget->context)));
}

fy_status fy_budget_check(const fy_budget *budget, fy_error *error) {
    if (!fy_budget_spent(budget))
        return FY_OK;
    return fy_fail(error, FY_STOPPED, FY_NOWHERE, "%s", out_of_time(budget) ? "the time limit was reached" : "stopped");
}

fy_status fy_budget_check_memory(const fy_budget *budget, size_t bytes, fy_error *error) {
    if (!budget || budget->memory == 0 || bytes <= budget->memory)
        return FY_OK;
    return fy_fail(error, FY_STOPPED, FY_NOWHERE, "the memory limit was reached");
}
