/* Help, from the tables of commands and options. */
#ifndef FY_CLI_COMMANDS_HELP_H
#define FY_CLI_COMMANDS_HELP_H

#include "cli/commands/commands.h"

/* For one command or, given NULL, for the program. */
void fy_print_help(FILE *stream, const fy_command *command);

/* ferry.1, on standard output. */
void fy_print_manual(void);
/* Fills lines to the width of a page. */
void fy_print_paragraph(FILE *stream, const char *text);

#endif
