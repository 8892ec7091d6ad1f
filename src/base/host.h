/* What the host lets this process use, from which the default budgets come. */
#ifndef FY_BASE_HOST_H
#define FY_BASE_HOST_H

#include <stddef.h>

/* Half of RAM or of the cgroup's limit, and at most a third of what RLIMIT_AS and RLIMIT_DATA leave. Never 0. */
size_t fy_default_memory(void);

/* The processors that the affinity mask and the cgroup's quota allow. */
unsigned fy_usable_cores(void);

/* How many threads, the caller included, RLIMIT_AS and RLIMIT_DATA have room for beside the default memory budget.
 * UINT_MAX if neither is set. */
unsigned fy_most_threads(void);

/* For a block from malloc that may be a large table. With small pages, each look-up would miss the address cache. */
void fy_prefer_huge_pages(void *block);

#endif
