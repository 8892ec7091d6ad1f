#include "base/parallel.h"

#include "base/host.h"
#include "base/vector.h"

#include <errno.h>
#include <sched.h>
#include <semaphore.h>

/* Waking a thread takes longer than many a task, so it looks for work this often before it sleeps. A guess. */
enum { POLLS = 500 };

typedef struct {
    fy_task *task; /* NULL to end the thread. */
    void *context;
    unsigned number;
    bool tried, started;
    pthread_t thread;
    sem_t given, done;
    fy_status status;
    fy_error error;
} member;

struct fy_thread_pool {
    unsigned count;
    member members[];
};

static void await(sem_t *signal) {
    for (int poll = 0; poll < POLLS; poll++) {
        if (sem_trywait(signal) == 0)
            return;
        sched_yield();
    }
    while (sem_wait(signal) != 0 && errno == EINTR) {
    }
}

bool fy_thread_start(pthread_t *thread, void *(*run)(void *argument), void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, FY_THREAD_STACK_BYTES);
    bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static void *serve(void *argument) {
    member *self = argument;
    for (await(&self->given); self->task; await(&self->given)) {
        self->status = self->task(self->context, self->number, &self->error);
        sem_post(&self->done);
    }
    return NULL;
}

static void start(member *self) {
    sem_init(&self->given, 0, 0);
    sem_init(&self->done, 0, 0);
    self->tried = true;
    self->started = fy_thread_start(&self->thread, serve, self);
}

fy_thread_pool *fy_thread_pool_new(unsigned most_workers) {
    fy_thread_pool *pool = calloc(1, sizeof *pool + most_workers * sizeof(member));
    for (; pool && pool->count < most_workers; pool->count++)
        pool->members[pool->count].number = pool->count;
    return pool;
}

void fy_thread_pool_free(fy_thread_pool *pool) {
    for (unsigned i = 0; pool && i < pool->count; i++) {
        member *self = &pool->members[i];
        if (self->started) {
            self->task = NULL;
            sem_post(&self->given);
            pthread_join(self->thread, NULL);
        }
        if (self->tried) {
            sem_destroy(&self->given);
            sem_destroy(&self->done);
        }
    }
    free(pool);
}

fy_status fy_thread_pool_run(fy_thread_pool *pool, unsigned workers, fy_task *task, void *context, fy_error *error) {
    for (member *self = pool->members + 1; self < pool->members + workers; self++) {
        self->task = task;
        self->context = context;
        if (!self->tried)
            start(self);
        if (self->started)
            sem_post(&self->given);
    }
    fy_status status = task(context, 0, error);
    for (member *self = pool->members + 1; self < pool->members + workers; self++) {
        if (self->started)
            await(&self->done);
        else
            self->status = task(context, self->number, &self->error);
        if (status == FY_OK && self->status != FY_OK) {
            status = self->status;
            *error = self->error;
        }
    }
    return status;
}

fy_status fy_parallel(unsigned workers, fy_task *task, void *context, fy_error *error) {
    if (workers <= 1)
        return task(context, 0, error);
    fy_thread_pool *pool = fy_thread_pool_new(workers);
    FY_NEED(pool, error);
    fy_status status = fy_thread_pool_run(pool, workers, task, context, error);
    fy_thread_pool_free(pool);
    return status;
}

unsigned fy_core_count(void) {
    unsigned cores = fy_usable_cores(), most = fy_most_threads();
    return FY_MIN(cores, most);
}
