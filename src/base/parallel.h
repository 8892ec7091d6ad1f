/* Fork and join. */
#ifndef FY_BASE_PARALLEL_H
#define FY_BASE_PARALLEL_H

#include "base/error.h"

#include <pthread.h>

/* The evaluator recurses, and some C libraries give a thread far less than this. */
enum { FY_THREAD_STACK_BYTES = 8 << 20 };

typedef fy_status fy_task(void *context, unsigned worker, fy_error *error);

/* Calls `task` once for each worker, at the same time, and returns the failure of the lowest-numbered worker that had
 * one. Worker 0 is the calling thread. A worker whose thread cannot be started runs after it, so no task may wait for
 * another to begin. */
fy_status fy_parallel(unsigned workers, fy_task *task, void *context, fy_error *error);

/* Threads that stay from one fork and join to the next, for tasks too brief to pay for starting them. */
typedef struct fy_thread_pool fy_thread_pool;

/* Each thread starts when it is first needed. NULL when memory runs out. */
fy_thread_pool *fy_thread_pool_new(unsigned most_workers);
void fy_thread_pool_free(fy_thread_pool *pool); /* Accepts NULL. */
/* As fy_parallel. */
fy_status fy_thread_pool_run(fy_thread_pool *pool, unsigned workers, fy_task *task, void *context, fy_error *error);

/* Starts a joinable thread whose stack is deep enough for the evaluator. */
bool fy_thread_start(pthread_t *thread, void *(*run)(void *argument), void *argument);

/* The default number of threads: one for each usable core, as far as there is room for them. */
unsigned fy_core_count(void);

#endif
