/* Shares work, threads and memory among the heuristics. */
#ifndef FY_SEARCH_PUZZLE_PORTFOLIO_H
#define FY_SEARCH_PUZZLE_PORTFOLIO_H

#include "search/best_first/best_first.h"
#include "search/puzzle/attempt.h"
#include "search/puzzle/shorten.h"

enum { FY_HEURISTIC_COUNT = 5 };

/* How far each has got. Zeroed at first. */
typedef struct {
    struct {
        unsigned level;
        double work;
        bool retired;
    } records[FY_HEURISTIC_COUNT];
    fy_best_first best_first;
    fy_shortening shortening;
    bool best_first_halted, shortening_halted; /* By a limit. */
    bool idle;
} fy_portfolio;

/* Runs each until it has done about `amount` of work in all, and records any better line in the context. After a win it
 * only looks for a shorter one. `used` bytes of the context's memory are taken, apart from the portfolio's own. */
fy_status fy_portfolio_run(fy_portfolio *portfolio, fy_solve_context *context, double amount, size_t used,
                           fy_error *error);

/* Whether none had more to try, when they last ran. */
bool fy_portfolio_retired(const fy_portfolio *portfolio);
/* Gives another chance to those that ran out of memory. */
void fy_portfolio_revive(fy_portfolio *portfolio);
/* What it holds between runs. */
size_t fy_portfolio_bytes(const fy_portfolio *portfolio);
void fy_portfolio_free(fy_portfolio *portfolio);

#endif
