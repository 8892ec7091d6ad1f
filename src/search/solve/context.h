/* What the methods behind fy_solve share: the question, and the best answer so far. */
#ifndef FY_SEARCH_SOLVE_CONTEXT_H
#define FY_SEARCH_SOLVE_CONTEXT_H

#include "game/position.h"
#include "search/core/relevance.h"
#include "search/solve/solve.h"

typedef struct {
    const fy_engine *engine;
    const fy_solve_options *options;
    fy_budget budget; /* With the defaults filled in. */
    fy_solution *solution;
    fy_term_vector start;
    fy_u64_vector root;   /* The same, packed. */
    bool timed;           /* The deadline is the caller's, and not the default. */
    fy_position position; /* For playing lines on the evaluator. */
    fy_relevance relevance;
    fy_term_vector line; /* Where a method builds the line that it offers. */
    fy_endings endings;
    struct fy_knowledge *knowledge; /* See knowledge.h. */
    bool ambiguous;                 /* An ending with several goals for a role has been tolerated. */
    int goal_bound;                 /* In a puzzle, no goal is higher. */
    unsigned proof_turns;
    bool proof_unfinished; /* The proof search could go on. */
    bool suits_table;      /* It has seen something that the graph table deals with better. */
} fy_solve_context;

/* Makes `context->line` the solution's one line, whether or not it is better. */
fy_status fy_solve_record(fy_solve_context *context, const char *method, const int *goals, fy_error *error);

/* Whether a line of a puzzle would reach a higher goal than the solution's, or the same goal sooner. */
bool fy_solve_improves(const fy_solve_context *context, int goal, size_t length);
/* Whether the solution's line reaches `goal_bound`. */
bool fy_solve_won(const fy_solve_context *context);

enum { FY_NO_LINE = INT32_MAX }; /* More moves than any line has. */

/* Note proofs about a puzzle: that no line has a goal above `most`; and that none of fewer than `moves` moves has
 * `goal` or more. The solution's `fewest_moves` is about `goal_bound`. */
void fy_solve_limit_goal(fy_solve_context *context, int most);
void fy_solve_rule_out(fy_solve_context *context, int goal, uint32_t moves);

/* The goal that methods steer by: `goal_bound` or, where no bound is known, a win until one is found. */
int fy_solve_aim(const fy_solve_context *context);
/* Whether the options let a method of this name run. */
bool fy_solve_uses(const fy_solve_context *context, const char *method);

void fy_solve_report(const fy_solve_context *context, const char *method);

/* Replays a line that is as long as the solution's, and must have its goals. */
fy_status fy_solve_confirm(fy_solve_context *context, const fy_term *const *line, fy_error *error);

/* Records the line of best play through a valued table, if it ends. */
fy_status fy_solve_record_best_play(fy_solve_context *context, const fy_graph *graph, fy_error *error);
/* Replaces that line by all the lines that are as good, as far as the budget allows. */
fy_status fy_solve_list_best_play(fy_solve_context *context, const fy_graph *graph, fy_error *error);

/* A row of the table in solve.c. It improves the solution and sets its `end`, or gives FY_STOPPED if the budget ends
 * it. */
typedef fy_status fy_solver(fy_solve_context *context, fy_error *error);
fy_solver fy_solve_puzzle, fy_solve_on_small_table, fy_solve_by_proof, fy_solve_on_table, fy_solve_in_expectation,
    fy_solve_by_self_play;

#endif
