#include "cli/interrupt.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_bool interrupted;

static void note_interrupt(int signal_number) {
    (void)signal_number;
    interrupted = true;
}

bool fy_interrupted(void) {
    return interrupted;
}

static bool cancelled(void *context) {
    (void)context;
    return interrupted;
}

fy_budget fy_budget_from(const fy_options *options, double default_seconds) {
    double seconds = options->seconds > 0 ? options->seconds : default_seconds;
    return (fy_budget){
        .deadline = seconds > 0 ? fy_wall_seconds() + seconds : 0,
        .memory = (size_t)FY_MIN(options->memory, (uint64_t)SIZE_MAX),
        .cancelled = cancelled,
    };
}

fy_budget fy_start_budget(const fy_options *options, double default_seconds) {
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    interrupted = false;
    sigaction(SIGINT, &action, NULL);
    return fy_budget_from(options, default_seconds);
}
