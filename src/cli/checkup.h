/* The result of a check, for people. */
#ifndef FY_CLI_CHECKUP_H
#define FY_CLI_CHECKUP_H

#include "cli/console.h"
#include "workbench/check.h"

/* Prints each finding with its line of play from `start`, and then the figures. */
fy_exit fy_print_checkup(const fy_game *game, const fy_term_vector *start, const fy_checkup *checkup);

#endif
