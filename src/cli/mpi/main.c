/* ferry-mpi: `ferry solve` in the first of several processes, which shares its breadth-first search with the others. */
#include "cli/limits/interrupt.h"
#include "cli/load.h"
#include "cli/mpi/transport.h"
#include "cli/program.h"
#include "session/solve.h"

#include <unistd.h>

#define NOTICEABLE_SECONDS 5

static const fy_cluster *cluster;
static char **arguments; /* After the program's name. */
static bool followed;

/* The defaults are for a process that has its host to itself. */
static fy_options share_host(const fy_options *given) {
    fy_options options = *given, stated = {0};
    fy_parse_options(arguments, "solve", &stated, &(fy_error){0});
    unsigned processes = fy_mpi_processes_on_host(), cores = (unsigned)sysconf(_SC_NPROCESSORS_ONLN);
    if (stated.memory == 0)
        options.memory /= processes;
    if (stated.threads == 0)
        options.threads = FY_MIN(options.threads, (int)FY_MAX(cores / processes, 1));
    fy_options_free(&stated);
    return options;
}

static fy_exit solve(fy_session *session, const fy_options *options) {
    double began = fy_wall_seconds();
    session->settings.cluster = cluster->size > 1 ? cluster : NULL;
    fy_exit verdict = fy_solve_command(session, options);
    if (cluster->size > 1 && !fy_mpi_has_traded() && fy_wall_seconds() - began > NOTICEABLE_SECONDS)
        fy_remark("only one process searched; the others help with puzzles that run on a circuit");
    return verdict;
}

static fy_exit lead(const fy_command *command, const fy_options *given) {
    if (command->run != fy_run_solve)
        return fy_usage_error(NULL, "ferry-mpi has only the command solve; run `ferry %s` instead", command->name);
    fy_options options = share_host(given);
    return fy_with_session(&options, FY_SHOW_WARNINGS, solve);
}

static fy_exit help_to_solve(fy_session *session, const fy_options *options) {
    session->budget = fy_budget_from(options, 0);
    fy_session_follow(session, cluster);
    followed = true;
    return FY_EXIT_YES;
}

/* Whatever it might have to say, the first process says too. That also keeps the time. */
static void follow(void) {
    fy_text unsaid = {0};
    const fy_command *command;
    fy_options given;
    fy_error error;
    fy_divert_output(&unsaid);
    fy_prepare_process();
    if (fy_parse_arguments(arguments, &command, &given, &error) == FY_OK && command && command->run == fy_run_solve &&
        !given.help && !given.version) {
        fy_options options = share_host(&given);
        options.seconds = 0;
        options.json = false;
        fy_with_session(&options, FY_HIDE_WARNINGS, help_to_solve);
    }
    if (!followed)
        fy_session_follow(NULL, cluster);
    fy_options_free(&given);
    fy_divert_output(NULL);
    fy_text_free(&unsaid);
}

int main(int count, char **words) {
    cluster = fy_mpi_start();
    arguments = words + (count > 0);
    fy_exit verdict = FY_EXIT_YES;
    if (cluster->rank == 0) {
        setenv("NO_COLOR", "1", 1); /* mpirun gives it a terminal wherever the output goes. */
        verdict = fy_run_program(arguments, lead);
        fy_dismiss_followers(cluster);
    } else {
        follow();
    }
    fy_mpi_finish();
    return (int)verdict;
}
