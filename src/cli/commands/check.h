/* `check`, for the command line and the REPL. */
#ifndef FY_CLI_COMMANDS_CHECK_H
#define FY_CLI_COMMANDS_CHECK_H

#include "cli/load.h"

/* Checks play from `start`, or from the initial state if that is NULL, and prints the findings, among them the file's
 * own warnings. It starts its own budget, and says on standard error whatever goes wrong. */
fy_exit fy_check_file(const fy_rule_file *file, const fy_term_vector *start, const fy_options *options);

#endif
