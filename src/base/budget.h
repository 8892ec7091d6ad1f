/* What a long job may spend, and how it is stopped. A zeroed budget, or NULL, sets no limit. */
#ifndef FY_BASE_BUDGET_H
#define FY_BASE_BUDGET_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
    double deadline;                  /* On the clock of fy_wall_seconds. */
    size_t memory;                    /* Bytes. */
    bool (*cancelled)(void *context); /* Polled often, from any of the job's threads. */
    void *context;
} fy_budget;

/* Whether the deadline has passed or the job was cancelled. */
bool fy_budget_spent(const fy_budget *budget);
/* FY_STOPPED, saying which of the two it was, or FY_OK. */
fy_status fy_budget_check(const fy_budget *budget, fy_error *error);
/* FY_STOPPED if `bytes` is more memory than the budget allows, or FY_OK. */
fy_status fy_budget_check_memory(const fy_budget *budget, size_t bytes, fy_error *error);

double fy_wall_seconds(void);
double fy_cpu_seconds(void); /* Of the whole process. */

#endif
