#include "cli/program.h"

#include "base/host.h"
#include "cli/commands/help.h"
#include "cli/limits/allocator.h"
#include "cli/output/inputs.h"

#include <errno.h>
#include <ferry/ferry.h>
#include <limits.h>
#include <malloc.h>
#include <string.h>

/* glibc would reserve addresses for every thread that allocates, even for those beside a search's own. */
static void limit_malloc_arenas(void) {
#ifdef M_ARENA_MAX
    unsigned most = fy_most_threads();
    if (most < INT_MAX)
        mallopt(M_ARENA_MAX, (int)most);
#endif
}

static fy_exit dispatch(const fy_command *command, const fy_options *options, fy_command_runner *run) {
    if (options->version) {
        printf("ferry %s\n", ferry_version());
        return FY_EXIT_YES;
    }
    if (options->help || !command) {
        fy_print_help(options->help ? stdout : stderr, command);
        return options->help ? FY_EXIT_YES : FY_EXIT_USAGE;
    }
    fy_error error;
    return fy_protect_input("-", &error) == FY_OK ? run(command, options) : fy_complain(&error);
}

static fy_exit finish_output(fy_exit verdict) {
    errno = 0;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return verdict;
    fy_error error;
    fy_fail(&error, FY_INVALID, FY_NOWHERE, "cannot write to standard output%s%s", errno ? ": " : "",
            errno ? strerror(errno) : "");
    return fy_complain(&error);
}

void fy_prepare_process(void) {
    limit_malloc_arenas();
    fy_allocator_start();
}

fy_exit fy_run_program(char **arguments, fy_command_runner *run) {
    fy_prepare_process();
    const fy_command *command;
    fy_options options;
    fy_error error;
    fy_status status = fy_parse_arguments(arguments, &command, &options, &error);
    fy_exit verdict;
    if (status == FY_OK)
        verdict = dispatch(command, &options, run);
    else if (status == FY_INVALID)
        verdict = fy_usage_error(command ? command->name : NULL, "%s", error.message);
    else
        verdict = fy_complain(&error);
    fy_options_free(&options);
    return finish_output(verdict);
}
