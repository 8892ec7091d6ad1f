/* Work that runs the rules is done by a child process. It has its own copy of the documents, so it needs no lock, and
 * when it has gone stale it can be ended at once, wherever it is, and leaves no memory behind. */
#ifndef FY_LSP_JOBS_H
#define FY_LSP_JOBS_H

#include "lsp/transport.h"

#include <sys/types.h>

typedef struct {
    pid_t process;
    int output; /* It writes its messages here, a line each. */
    fy_text received;
    const void *subject; /* Either the document that it checks, */
    json_t *id;          /* or the request that it answers, until it has. */
} fy_job;

typedef FY_VECTOR(fy_job) fy_jobs;

typedef void fy_job_work(void *context, FILE *out);
/* For the work to call. Releases the message. */
void fy_job_send(FILE *out, json_t *message);

fy_status fy_job_start(fy_jobs *jobs, fy_job job, fy_job_work *work, void *context, fy_error *error);
/* Passes on the messages of a job that has something to read. False once it has finished. */
bool fy_job_forward(fy_job *job, FILE *out);
/* Ends the job if need be, and removes it. A request that it has not answered gets an error with this code. */
void fy_job_end(fy_jobs *jobs, size_t index, int code, FILE *out);

#endif
