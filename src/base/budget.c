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

static fy_status memory_spent(fy_error *error) {
    return fy_fail(error, FY_STOPPED, FY_NOWHERE, "the memory limit was reached");
}

fy_status fy_budget_check(const fy_budget *budget, fy_error *error) {
    if (!fy_budget_spent(budget))
        return budget && budget->cap.exceeded && budget->cap.exceeded() ? memory_spent(error) : FY_OK;
    return fy_fail(error, FY_STOPPED, FY_NOWHERE, "%s", out_of_time(budget) ? "the time limit was reached" : "stopped");
}

fy_status fy_budget_check_memory(const fy_budget *budget, size_t bytes, fy_error *error) {
    return budget && budget->memory > 0 && bytes > budget->memory ? memory_spent(error) : FY_OK;
}

fy_status fy_budget_check_cap(const fy_budget *budget, size_t bytes, fy_error *error) {
    return budget && budget->cap.bytes > 0 && bytes > budget->cap.bytes ? memory_spent(error) : FY_OK;
}

fy_status fy_budget_explain(const fy_budget *budget, fy_status status, fy_error *error) {
    return status == FY_MEMORY && budget && budget->cap.exceeded ? memory_spent(error) : status;
}

bool fy_budget_outgrown(const fy_budget *budget, fy_status status, fy_error *error) {
    return fy_budget_explain(budget, status, error) == FY_STOPPED && !fy_budget_spent(budget);
}

fy_budget fy_budget_share(const fy_budget *budget, double share) {
    fy_budget part = budget ? *budget : (fy_budget){0};
    double now = fy_wall_seconds();
    if (part.deadline > now)
        part.deadline = now + share * (part.deadline - now);
    return part;
}

fy_budget fy_budget_with_grace(const fy_budget *budget) {
    if (!budget)
        return (fy_budget){0};
    return (fy_budget){.deadline = budget->deadline > 0 ? budget->deadline + FY_GRACE_SECONDS : 0,
                       .memory = budget->memory,
                       .cap.bytes = budget->cap.bytes + budget->cap.bytes / 16};
}
