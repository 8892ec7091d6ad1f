#include "base/parallel.h"

#include "base/host.h"
#include "base/vector.h"

typedef struct {
    fy_task *task;
    void *context;
    unsigned number;
    bool started;
    pthread_t thread;
    fy_status status;
    fy_error error;
} worker;

static void *work(void *argument) {
    worker *self = argument;
    self->status = self->task(self->context, self->number, &self->error);
    return NULL;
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

fy_status fy_parallel(unsigned workers, fy_task *task, void *context, fy_error *error) {
    if (workers <= 1)
        return task(context, 0, error);
    worker *crew = FY_ALLOCATE(worker, workers);
    FY_NEED(crew, error);
    for (unsigned i = 0; i < workers; i++) {
        crew[i] = (worker){.task = task, .context = context, .number = i};
        crew[i].started = i > 0 && fy_thread_start(&crew[i].thread, work, &crew[i]);
    }
    fy_status status = FY_OK;
    for (unsigned i = 0; i < workers; i++) {
        if (crew[i].started)
            pthread_join(crew[i].thread, NULL);
        else
            work(&crew[i]);
        if (status == FY_OK && crew[i].status != FY_OK) {
            status = crew[i].status;
            *error = crew[i].error;
        }
    }
    free(crew);
    return status;
}

unsigned fy_core_count(void) {
    unsigned cores = fy_usable_cores(), most = fy_most_threads();
    return FY_MIN(cores, most);
}
