/* Holds the whole process to --memory, by measuring what is resident. That counts everything alike: tables, terms,
 * stacks, machine code, and what the C library keeps after free.
 *
 * There are two lines. At the budget, jobs are told to stop, and give the best that they have. A little beyond it,
 * allocations fail, which stops whatever does not poll; see allocator.c. */
#ifndef FY_CLI_LIMITS_MEMORY_H
#define FY_CLI_LIMITS_MEMORY_H

#include "base/budget.h"

/* Call this first, before any thread starts: what the process holds then is the bare program, which is not charged. */
void fy_memory_start(void);
/* Moves the lines, and returns the cap for budgets to carry. Until this is called there is no limit. */
fy_memory_cap fy_memory_limit(uint64_t bytes);
/* Whether the process may take this much more. */
bool fy_memory_admits(size_t bytes);

#endif
