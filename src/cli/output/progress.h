/* A count of states that grows on the terminal while a job runs. */
#ifndef FY_CLI_OUTPUT_PROGRESS_H
#define FY_CLI_OUTPUT_PROGRESS_H

#include <stddef.h>

typedef struct {
    const char *job; /* Such as "checking". */
    double due;      /* 0 at first. */
} fy_state_progress;

/* A job's hook, whose context is an fy_state_progress. A quick job shows nothing. */
void fy_show_state_progress(void *context, size_t states);

#endif
