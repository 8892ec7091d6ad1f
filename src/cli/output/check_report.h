/* The result of a check, for people. */
#ifndef FY_CLI_OUTPUT_CHECK_REPORT_H
#define FY_CLI_OUTPUT_CHECK_REPORT_H

#include "check/check.h"
#include "cli/output/console.h"

/* Prints each finding with its line of play from `start`, and then the figures. */
fy_exit fy_print_check_report(const fy_game *game, const fy_term_vector *start, const fy_check_report *report);

/* Appends what the solver has proven of a game, as "white wins 100:0". */
void fy_describe_best_play(fy_text *out, const fy_game *game, const fy_solution *solution);

#endif
