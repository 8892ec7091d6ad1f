#define _GNU_SOURCE /* NOLINT: the C library's switch for spawning in another folder. */
#include "cli/output/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const struct timespec poll_interval = {.tv_nsec = 2000000};

/* Before the change of folder, which would give another meaning to a relative entry of the PATH. */
static bool find_program(const char *name, char program[PATH_MAX]) {
    const char *entry = getenv("PATH");
    for (entry = entry ? entry : "/bin:/usr/bin";; entry++) {
        int length = (int)strcspn(entry, ":");
        char candidate[PATH_MAX];
        struct stat status;
        snprintf(candidate, sizeof candidate, "%.*s%s%s", length, entry, length > 0 ? "/" : "", name);
        if (stat(candidate, &status) == 0 && S_ISREG(status.st_mode) && access(candidate, X_OK) == 0)
            return realpath(candidate, program) != NULL;
        entry += length;
        if (!*entry)
            return false;
    }
}

/* 0, or an error number. */
static int spawn(const fy_tool *tool, pid_t *child) {
    char program[PATH_MAX];
    if (!find_program(tool->arguments[0], program))
        return ENOENT;
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    failure = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!failure)
        failure =
            posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, tool->log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (!failure)
        failure = posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    if (!failure)
        failure = posix_spawn_file_actions_addchdir_np(&actions, tool->folder);
    if (!failure)
        failure = posix_spawn(child, program, &actions, NULL, (char *const *)tool->arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static fy_status report_failure(const fy_tool *tool, int outcome, fy_error *error) {
    char line[200] = "", last[sizeof line] = "";
    FILE *log = fopen(tool->log, "r");
    while (log && fgets(line, sizeof line, log))
        if (strcspn(line, "\n") > 0)
            snprintf(last, sizeof last, "%.*s", (int)strcspn(line, "\n"), line);
    if (log)
        fclose(log);
    bool exited = WIFEXITED(outcome);
    return fy_fail(error, FY_INVALID, FY_NOWHERE, "%s %s %d%s%s", tool->arguments[0],
                   exited ? "failed with status" : "was ended by signal",
                   exited ? WEXITSTATUS(outcome) : WTERMSIG(outcome), *last ? ": " : "", last);
}

fy_status fy_run_tool(const fy_tool *tool, const fy_budget *budget, fy_error *error) {
    pid_t child = 0, ended = 0;
    int failure = spawn(tool, &child), outcome = 0;
    if (failure) {
        fy_fail(error, FY_INVALID, FY_NOWHERE, "cannot run %s: %s", tool->arguments[0], strerror(failure));
        fy_suggest(error, "it comes in the package %s: sudo apt install %s", tool->package, tool->package);
        return FY_INVALID;
    }
    while ((ended = waitpid(child, &outcome, WNOHANG)) == 0) {
        if (fy_budget_spent(budget))
            kill(child, SIGKILL);
        nanosleep(&poll_interval, NULL);
    }
    FY_TRY(fy_budget_check(budget, error));
    if (ended < 0)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "cannot wait for %s: %s", tool->arguments[0], strerror(errno));
    return WIFEXITED(outcome) && WEXITSTATUS(outcome) == 0 ? FY_OK : report_failure(tool, outcome, error);
}
