#include "lsp/jobs.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void fy_job_send(FILE *out, json_t *message) {
    if (json_dumpf(message, out, JSON_COMPACT) == 0)
        fputc('\n', out);
    fflush(out);
    json_decref(message);
}

static void run_child(int output, fy_job_work *work, void *context) {
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* Editors kill their servers. */
    FILE *out = fdopen(output, "w");
    if (out)
        work(context, out);
    _exit(0);
}

fy_status fy_job_start(fy_jobs *jobs, fy_job job, fy_job_work *work, void *context, fy_error *error) {
    FY_NEED(FY_RESERVE(jobs, jobs->count + 1), error);
    int ends[2] = {-1, -1};
    if (pipe(ends) != 0 || (job.process = fork()) < 0) {
        fy_fail(error, FY_LIMIT, FY_NOWHERE, "cannot start a process: %s", strerror(errno));
        close(ends[0]);
        close(ends[1]);
        return FY_LIMIT;
    }
    if (job.process == 0)
        run_child(ends[1], work, context);
    close(ends[1]);
    job.output = ends[0];
    json_incref(job.id);
    jobs->items[jobs->count++] = job;
    return FY_OK;
}

bool fy_job_forward(fy_job *job, FILE *out) {
    bool going = fy_read_some(job->output, &job->received);
    for (const char *end; (end = memchr(fy_text_string(&job->received), '\n', job->received.length));) {
        size_t length = (size_t)(end - job->received.bytes);
        fy_lsp_send(out, json_loadb(job->received.bytes, length, JSON_ALLOW_NUL, NULL));
        fy_drop_front(&job->received, length + 1);
        json_decref(job->id);
        job->id = NULL;
    }
    return going;
}

void fy_job_end(fy_jobs *jobs, size_t index, int code, FILE *out) {
    fy_job *job = &jobs->items[index];
    kill(job->process, SIGKILL);
    waitpid(job->process, NULL, 0);
    close(job->output);
    if (job->id)
        fy_lsp_send(out, fy_lsp_error(job->id, code, "the request was not finished"));
    json_decref(job->id);
    fy_text_free(&job->received);
    *job = jobs->items[--jobs->count];
}
