/* Finds the best line from a position, by whichever method suits the game. */
#ifndef FY_SEARCH_SOLVE_SOLVE_H
#define FY_SEARCH_SOLVE_SOLVE_H

#include "search/graph/graph.h"

typedef struct {
    uint32_t depth;   /* The most moves in a line, or FY_ANY_DEPTH. */
    bool all;         /* Find every shortest line. */
    bool shortest;    /* Spend the whole budget, if need be, to prove the length of the line too. */
    bool tolerant;    /* An ending with several goals for a role is no error, though nothing is proven after it. */
    bool strategy;    /* All of a strategy is wanted, and not only its start. */
    unsigned threads; /* 0 counts as 1. */
    uint64_t seed;
    const fy_budget *budget;
    void (*progress)(void *context, const fy_solve_progress *progress); /* May be NULL. Called on this thread. */
    void *context;
    const fy_term_vector *root; /* A position that play can reach from the engine's origin, or NULL for that. */
    const char *method; /* In a puzzle, the name of the one method to use however small it is, or NULL for all. */
    const struct fy_cluster *cluster; /* Processes that follow this one's orders, or NULL. See breadth/orders.h. */
} fy_solve_options;

/* Replaces *solution. A spent budget is no failure: the solution is then the best so far. FY_INVALID if it meets an
 * ending with several goals for a role. May return FY_HORIZON. */
fy_status fy_solve(const fy_engine *engine, const fy_solve_options *options, fy_solution *solution, fy_error *error);
/* The same, but widens *engine as often as the search needs, within one budget. */
fy_status fy_solve_widening(fy_engine **engine, const fy_solve_options *options, fy_solution *solution,
                            fy_error *error);

#endif
