#include "cli/limits/deadline.h"

#include "base/budget.h"
#include "base/parallel.h"
#include "base/vector.h"
#include "cli/output/console.h"

#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

static const double TICK_SECONDS = 0.02, OVERTIME_SECONDS = 0.8;

static double deadline;
static atomic_bool spared;

static void rest(double seconds) {
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

/* Only time at work counts, so that an answer is not lost to Ctrl-Z, a pager or a busy machine. */
static void allow_overtime(void) {
    for (double worked = 0; worked < OVERTIME_SECONDS;) {
        double wall = fy_wall_seconds(), cpu = fy_cpu_seconds();
        rest(TICK_SECONDS);
        wall = fy_wall_seconds() - wall;
        cpu = fy_cpu_seconds() - cpu;
        worked += FY_MIN(wall, cpu);
    }
}

static void *watch(void *unused) {
    for (double left; (left = deadline - fy_wall_seconds()) > 0;)
        rest(FY_MIN(left, 3600));
    allow_overtime();
    if (spared)
        return unused;
    flockfile(stdout); /* A line of JSON is written in one call, so none is cut. */
    fy_complain(&(fy_error){.status = FY_STOPPED, .message = "the time limit was reached"});
    _exit(FY_EXIT_LIMIT);
}

void fy_deadline_start(double seconds) {
    deadline = fy_wall_seconds() + seconds;
    pthread_t watcher;
    if (fy_thread_start(&watcher, watch, NULL))
        pthread_detach(watcher);
}

double fy_deadline(void) {
    return deadline;
}

void fy_deadline_spare_process(void) {
    spared = true;
}
