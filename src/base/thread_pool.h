/* Threads that stay from one fork and join to the next, for tasks too brief to pay for starting them. */
#ifndef FY_BASE_THREAD_POOL_H
#define FY_BASE_THREAD_POOL_H

#include "base/parallel.h"

typedef struct fy_thread_pool fy_thread_pool;

/* Each thread starts when it is first needed. NULL when memory runs out. */
fy_thread_pool *fy_thread_pool_new(unsigned most_workers);
void fy_thread_pool_free(fy_thread_pool *pool); /* Accepts NULL. */

/* As fy_parallel. */
fy_status fy_thread_pool_run(fy_thread_pool *pool, unsigned workers, fy_task *task, void *context, fy_error *error);

#endif
