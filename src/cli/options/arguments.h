/* From the words of a command line to options. */
#ifndef FY_CLI_OPTIONS_ARGUMENTS_H
#define FY_CLI_OPTIONS_ARGUMENTS_H

#include "cli/commands/commands.h"

/* Finds the command, which is NULL if there are only options, and parses the rest. `arguments` ends with NULL, and is
 * borrowed. Free *options whatever the result. */
fy_status fy_parse_arguments(char *const *arguments, const fy_command **command, fy_options *options, fy_error *error);
/* Adds a command's options and operands to those that *options has already. */
fy_status fy_parse_options(char *const *words, const char *command, fy_options *options, fy_error *error);
void fy_options_free(fy_options *options);

/* Fails, naming the command that `word` may be a misspelling of. */
fy_status fy_refuse_command(const char *word, fy_error *error);

/* Reads a whole number from `least` to `most`. The error says that `what` needs one. */
fy_status fy_parse_number(const char *what, const char *word, int least, int most, int *number, fy_error *error);

#endif
