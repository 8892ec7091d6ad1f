/* What a long job may spend, and how it is stopped. A zeroed budget, or NULL, sets no limit. */
#ifndef FY_BASE_BUDGET_H
#define FY_BASE_BUDGET_H

#include "base/error.h"

#include <stddef.h>

/* The limit on everything at once, which all the parts of a job carry unchanged. */
typedef struct {
    size_t bytes;           /* An evaluator keeps its tables and the game's terms within this. */
    bool (*exceeded)(void); /* Given by a program that measures what it holds, and refuses to allocate much more. */
} fy_memory_cap;

typedef struct {
    double deadline;                  /* On the clock of fy_wall_seconds. */
    size_t memory;                    /* The bytes that a search may plan to fill. */
    bool (*cancelled)(void *context); /* Polled often, from any of the job's threads. */
    void *context;
    fy_memory_cap cap;
} fy_budget;

/* Work that has no best so far, such as loading or printing, may go on for this long after a deadline. */
#define FY_GRACE_SECONDS 0.5

/* Whether the deadline has passed or the job was cancelled. */
bool fy_budget_spent(const fy_budget *budget);
/* FY_STOPPED, saying why, if the budget is spent or its cap is exceeded, or FY_OK. */
fy_status fy_budget_check(const fy_budget *budget, fy_error *error);
/* FY_STOPPED if `bytes` is more memory than the budget allows, or FY_OK. */
fy_status fy_budget_check_memory(const fy_budget *budget, size_t bytes, fy_error *error);
/* Likewise for the cap. */
fy_status fy_budget_check_cap(const fy_budget *budget, size_t bytes, fy_error *error);
/* Returns `status`, unless that is an allocation which the cap refused: then FY_STOPPED, with *error to match. */
fy_status fy_budget_explain(const fy_budget *budget, fy_status status, fy_error *error);
/* Whether a job stopped only for want of room, so that a smaller one may still go on. Explains `status` as above. */
bool fy_budget_outgrown(const fy_budget *budget, fy_status status, fy_error *error);

/* The same budget, but it ends when that share of the time that is left has passed. */
fy_budget fy_budget_share(const fy_budget *budget, double share);
/* For what must be done even when `budget` is spent: it has a little more time and memory, and cannot be cancelled. */
fy_budget fy_budget_with_grace(const fy_budget *budget);

double fy_wall_seconds(void);
double fy_cpu_seconds(void); /* Of the whole process. */

#endif
