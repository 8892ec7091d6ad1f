#include "cli/commands.h"

#include <string.h>

/* In the order that help lists them. */
const fy_command fy_command_table[] = {
    /* Playing and solving. */

    /* Writing rules. */
    {.name = "new",
     .operands = "NAME",
     .run = fy_run_new,
     .summary = "start a puzzle of your own",
     .details = "Writes a small working puzzle to NAME.gdl and its test script to NAME.test, to be edited into your "
                "own. It never overwrites a file.",
     .example = "ferry new my_puzzle"},

    /* Measuring and comparing engines. */

    /* Meeting other players. */

    /* About ferry itself. */
    {.name = "games",
     .operands = "",
     .run = fy_run_games,
     .summary = "list the bundled games",
     .details = "Lists the games that come with ferry, and where they are. Any command takes one by name in place of "
                "a file.",
     .example = "ferry games"},
    {.name = "completions",
     .operands = "bash|zsh",
     .run = fy_run_completions,
     .summary = "print a script for Tab completion",
     .details = "Prints the script that completes commands, options and games in that shell. Installing ferry "
                "installs both scripts.",
     .example = "source <(ferry completions bash)"},
    {.name = "help",
     .operands = "[COMMAND]",
     .run = fy_run_help,
     .summary = "list the commands, or describe one",
     .details = "The same as --help, alone or after a command.",
     .example = "ferry help solve"},
    {0},
};

const fy_command *fy_find_command(const char *name) {
    for (const fy_command *command = fy_command_table; command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return NULL;
}
