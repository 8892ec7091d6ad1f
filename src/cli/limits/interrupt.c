#include "cli/limits/interrupt.h"

#include "cli/limits/deadline.h"
#include "cli/limits/memory.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_bool interrupted;
static atomic_int waiting_signal;
static unsigned holds;

static void note_interrupt(int signal_number) {
    (void)signal_number;
    interrupted = true;
}

bool fy_interrupted(void) {
    return interrupted || waiting_signal != 0;
}

static bool cancelled(void *context) {
    (void)context;
    return fy_interrupted();
}

fy_budget fy_budget_from(const fy_options *options, double default_seconds) {
    double seconds = options->seconds > 0 ? options->seconds : default_seconds;
    double deadline = seconds > 0 ? fy_wall_seconds() + seconds : 0;
    return (fy_budget){
        .deadline = fy_deadline() > 0 ? fy_deadline() : deadline,
        .memory = (size_t)FY_MIN(options->memory, (uint64_t)SIZE_MAX),
        .cancelled = cancelled,
        .cap = fy_memory_limit(options->memory),
    };
}

fy_budget fy_start_budget(const fy_options *options, double default_seconds) {
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    interrupted = false;
    sigaction(SIGINT, &action, NULL);
    return fy_budget_from(options, default_seconds);
}

static void note_signal(int signal_number) {
    atomic_compare_exchange_strong(&waiting_signal, &(int){0}, signal_number);
}

/* Leaves alone a signal that has another handler, or is ignored as under nohup. */
static void swap_handler(int signal_number, void (*from)(int), void (*to)(int)) {
    struct sigaction action;
    if (sigaction(signal_number, NULL, &action) != 0 || action.sa_handler != from)
        return;
    action = (struct sigaction){.sa_handler = to};
    sigemptyset(&action.sa_mask);
    sigaction(signal_number, &action, NULL);
}

/* For the signals that end a process, but for those of a crash, after which it cannot go on. */
static void swap_handlers(void (*from)(int), void (*to)(int)) {
    static const int endings[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,   SIGPIPE, SIGALRM, SIGUSR1,
                                  SIGUSR2, SIGXCPU, SIGXFSZ, SIGVTALRM, SIGPROF, SIGPOLL, SIGPWR};
    for (size_t i = 0; i < FY_COUNT(endings); i++)
        swap_handler(endings[i], from, to);
    for (int signal_number = SIGRTMIN; signal_number <= SIGRTMAX; signal_number++)
        swap_handler(signal_number, from, to);
}

void fy_hold_signals(void) {
    if (holds++ == 0)
        swap_handlers(SIG_DFL, note_signal);
}

void fy_release_signals(void) {
    if (--holds > 0)
        return;
    swap_handlers(note_signal, SIG_DFL);
    int signal_number = atomic_exchange(&waiting_signal, 0);
    if (signal_number == 0)
        return;
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}
