/* A solution as people read it. */
#ifndef FY_CLI_OUTPUT_SOLUTION_H
#define FY_CLI_OUTPUT_SOLUTION_H

#include "cli/options/options.h"
#include "cli/output/console.h"
#include "session/solve.h"

/* Prints each move with its utility and the state that it leads to, then perhaps every line, and then what is known. */
fy_exit fy_print_solution(const fy_session *session, const fy_solution *solution, const fy_options *options);

/* A clause in lower case, such as "the depth limit of 6 moves was reached". Empty if the search finished. */
typedef struct {
    char text[96];
} fy_reason_text;

fy_reason_text fy_why_search_ended(const fy_solution *solution, const fy_options *options);

#endif
