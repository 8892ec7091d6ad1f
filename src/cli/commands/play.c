/* `play`: the REPL, at a terminal or on a pipe. */
#include "cli/commands/commands.h"
#include "cli/limits/interrupt.h"
#include "cli/repl/commands.h"
#include "cli/repl/prompt.h"
#include "cli/repl/show.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static fy_status open_named_game(fy_repl *repl) {
    return fy_repl_open(repl, repl->options->operands.items[0]);
}

static fy_exit converse(fy_repl *repl) {
    fy_prompt prompt;
    fy_error error;
    fy_status status = fy_prompt_open(&prompt, repl, &error);
    if (status == FY_OK) {
        printf("Type a move or its number to play it, and 'help' for the commands.\n");
        fy_repl_perform(repl, fy_repl_arrive);
        for (const char *line; !repl->quitting && (line = fy_prompt_read(&prompt));)
            fy_repl_run(repl, line, 1);
    }
    fy_prompt_free(&prompt);
    return status == FY_OK ? FY_EXIT_YES : fy_complain(&error);
}

/* Goes on after a failure, and ends with the status of the first. */
static fy_exit obey_pipe(fy_repl *repl) {
    fy_exit first = FY_EXIT_YES;
    char *line = NULL;
    size_t capacity = 0;
    for (size_t number = 1; !repl->quitting && !fy_interrupted() && !ferror(stdout); number++) {
        signal(SIGINT, SIG_DFL); /* There is no search to stop while waiting. */
        if (getline(&line, &capacity, stdin) < 0)
            break;
        fy_exit verdict = fy_repl_run(repl, line + (strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0), number);
        first = first == FY_EXIT_YES ? verdict : first;
    }
    free(line);
    return first == FY_EXIT_YES && fy_interrupted() ? FY_EXIT_LIMIT : first;
}

fy_exit fy_run_play(const fy_options *options) {
    if (options->json)
        return fy_usage_error("play", "play has no JSON form; 'ferry replay' plays moves for a program");
    bool terminal = isatty(STDIN_FILENO);
    fy_repl repl = {.options = options,
                    .mode = terminal ? FY_FROM_TERMINAL : FY_FROM_PIPE,
                    .input_name = terminal ? "input" : "<stdin>"};
    fy_exit verdict = fy_repl_perform(&repl, open_named_game);
    if (verdict == FY_EXIT_YES)
        verdict = terminal ? converse(&repl) : obey_pipe(&repl);
    fy_repl_free(&repl);
    return verdict;
}
