/* A solution as people read it. */
#ifndef FY_CLI_SOLUTION_H
#define FY_CLI_SOLUTION_H

#include "cli/console.h"
#include "search/solve.h"

/* Prints each move with its utility and the state that it leads to, then perhaps every line, and then what is known. */
fy_exit fy_print_solution(const fy_engine *engine, const fy_term_vector *start, const fy_solution *solution, bool all);

#endif
