#include "cli/commands.h"

#include <string.h>

/* In the order that help lists them. */
const fy_command fy_command_table[] = {
    /* Playing and solving. */

    /* Writing rules. */

    /* Measuring and comparing engines. */

    /* Meeting other players. */

    /* About ferry itself. */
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
