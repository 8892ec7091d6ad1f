/* The program: parses the command line, runs the command, and makes sure that its output arrived. */
#include "base/host.h"
#include "cli/commands/help.h"
#include "cli/limits/allocator.h"
#include "cli/options/arguments.h"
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

static fy_exit dispatch(const fy_command *command, const fy_options *options) {
    if (options->version) {
        printf("ferry %s\n", ferry_version());
        return FY_EXIT_YES;
    }
    if (options->help || !command) {
        fy_print_help(options->help ? stdout : stderr, command);
        return options->help ? FY_EXIT_YES : FY_EXIT_USAGE;
    }
    fy_error error;
    return fy_protect_input("-", &error) == FY_OK ? command->run(options) : fy_complain(&error);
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

int main(int count, char **arguments) {
    limit_malloc_arenas();
    fy_allocator_start();
    const fy_command *command;
    fy_options options;
    fy_error error;
    fy_status status = fy_parse_arguments(arguments + (count > 0), &command, &options, &error);
    fy_exit verdict;
    if (status == FY_OK)
        verdict = dispatch(command, &options);
    else if (status == FY_INVALID)
        verdict = fy_usage_error(command ? command->name : NULL, "%s", error.message);
    else
        verdict = fy_complain(&error);
    fy_options_free(&options);
    return (int)finish_output(verdict);
}
