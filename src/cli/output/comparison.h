/* The result of a comparison, for people. */
#ifndef FY_CLI_OUTPUT_COMPARISON_H
#define FY_CLI_OUTPUT_COMPARISON_H

#include "check/check.h"
#include "cli/output/console.h"
#include "design/compare.h"

/* All are by side. */
typedef struct {
    const char *const *names;
    const fy_game *games[FY_SIDES];
    const fy_check_report *summaries[FY_SIDES]; /* Either may be NULL. */
} fy_compared_games;

/* Prints the verdict, with its line from the start and its cause. */
fy_exit fy_print_comparison(const fy_compared_games *compared, const fy_comparison *comparison);
/* Prints the games' figures side by side. */
fy_exit fy_print_summaries(const fy_compared_games *compared);

#endif
