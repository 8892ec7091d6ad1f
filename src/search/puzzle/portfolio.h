/* Shares work, threads and memory among the heuristics. */
#ifndef FY_SEARCH_PUZZLE_PORTFOLIO_H
#define FY_SEARCH_PUZZLE_PORTFOLIO_H

#include "search/puzzle/attempt.h"
#include "search/solve/context.h"

enum { FY_HEURISTIC_COUNT = 5 };

/* How far each has got. Zeroed at first. */
typedef struct {
    struct {
        unsigned level;
        double work;
        bool retired;
    } records[FY_HEURISTIC_COUNT];
} fy_portfolio;

/* Runs each until it has done `amount` of work in all, or one has won, and records any better line in the context.
 * `used` bytes of the context's memory are taken. */
fy_status fy_portfolio_run(fy_portfolio *portfolio, fy_solve_context *context, double amount, size_t used,
                           fy_error *error);

/* Whether none has more to try. */
bool fy_portfolio_retired(const fy_portfolio *portfolio);

#endif
