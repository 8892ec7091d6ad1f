/* Solves a puzzle. Breadth-first search goes first, and settles a small puzzle alone. On a large one it takes turns
 * with the other exact methods, which prove how long a win must be, and with the heuristics, which just look for a good
 * line. Each turn is twice as long as the last, and is measured in work rather than time, so that results are
 * repeatable. */
#include "search/puzzle/exact.h"
#include "search/puzzle/exhaustive.h"
#include "search/puzzle/portfolio.h"

/* These and the shares are guesses. */
#define FIRST_TURN (0.05 * FY_WORK_SECOND)
#define MOMENT (0.2 * FY_WORK_SECOND)
#define CLOSE_AT_HAND (3 * FY_WORK_SECOND)
#define WITHIN_REACH (30 * FY_WORK_SECOND)

enum { LOOKAHEAD = 4 }; /* Moves. */

/* How many times a heuristic's turn breadth-first search gets. */
#define SHARE_IF_OUTRUN 0.25
enum {
    SHARE_IF_HOPELESS = 1,
    SHARE_UNFORECAST = 4,
    SHARE_AT_FIRST = 8, /* If any win will do. */
    SHARE_LATER = 2,
    SHARE_FOR_PROOF = 24,  /* If it must be shortest. */
    SHARE_IF_LEADING = 48, /* For each thread, since much of the others' first turns runs on one alone. */
    MOST_THREADS = 4,
};

typedef struct {
    fy_solve_context *context;
    fy_exhaustive exhaustive;
    fy_exact_searches exact;
    fy_portfolio portfolio;
    double last_turn;          /* Once there is a win, and if any win will do. */
    fy_int_vector goal_bounds; /* By length of line. Empty until the puzzle has turned out to be large. */
    int least_goal;            /* No ending has less. */
} puzzle;

/* The best goal is one that breadth-first search has seen, or one of the lines that are longer than any it has covered.
 */
static void apply_goal_bounds(const puzzle *self) {
    fy_solve_context *context = self->context;
    const fy_int_vector *bounds = &self->goal_bounds;
    if (bounds->count == 0)
        return;
    int beyond = fy_goal_bound_between(bounds, (size_t)self->exhaustive.depth + 1, SIZE_MAX);
    int seen = self->exhaustive.found ? self->exhaustive.best_goal : 0;
    fy_solve_limit_goal(context, FY_MAX(beyond, seen));
    uint32_t length = 0;
    while (length < bounds->count && bounds->items[length] < context->goal_bound)
        length++;
    fy_solve_rule_out(context, context->goal_bound, length);
}

static fy_status find_goal_bounds(puzzle *self, fy_error *error) {
    fy_solve_context *context = self->context;
    if (self->goal_bounds.count == 0) {
        int most = context->endings.ranges[0].most;
        bool only_wins;
        FY_TRY(fy_find_goal_bounds(context->engine, context->root.items, most, &context->budget, &self->goal_bounds,
                                   error));
        FY_TRY(fy_prove_every_ending_reaches(context->engine, most, &context->budget, &only_wins, error));
        self->least_goal = only_wins ? most : self->least_goal;
    }
    apply_goal_bounds(self);
    return FY_OK;
}

/* Whether each line shorter than the solution's has been searched, or is known to have a lower goal. */
static bool none_shorter(const puzzle *self) {
    const fy_solution *solution = self->context->solution;
    size_t unsearched = (size_t)self->exhaustive.depth + 1;
    if (solution->exhausted || solution->length <= unsearched || fy_exact_none_shorter(&self->exact, solution))
        return true;
    if (fy_solve_won(self->context) && solution->length <= solution->fewest_moves)
        return true;
    return self->goal_bounds.count > 0 &&
           fy_goal_bound_between(&self->goal_bounds, unsearched, solution->length - 1) < solution->goals.items[0];
}

/* Every goal that an ending could have has been ruled out. */
static bool never_ends(const puzzle *self) {
    return self->context->goal_bound < self->least_goal;
}

/* So there is no lesser goal to look for, once the best is known to be out of reach. */
static bool no_line_is_left(const puzzle *self) {
    const fy_solve_context *context = self->context;
    return never_ends(self) ||
           (context->goal_bound == self->least_goal && context->solution->fewest_moves > context->options->depth);
}

static bool is_settled(const puzzle *self) {
    return fy_exhaustive_settled(&self->exhaustive) || no_line_is_left(self);
}

static bool length_matters(const puzzle *self) {
    return self->context->options->shortest || self->context->options->all;
}

static bool exhaustive_goes_on(const puzzle *self) {
    const fy_exhaustive *exhaustive = &self->exhaustive;
    bool allowed = fy_solve_uses(self->context, FY_BREADTH_FIRST) || fy_solve_uses(self->context, FY_FROM_BOTH_ENDS);
    if (!allowed || exhaustive->dropped || is_settled(self))
        return false;
    if (!fy_solve_won(self->context))
        return true;
    double work = fy_exhaustive_forecast(exhaustive, self->context->solution->length);
    if (none_shorter(self))
        return work < MOMENT; /* All that it can still gain is a line that is the same on every engine. */
    return length_matters(self) || exhaustive->work + work < WITHIN_REACH;
}

static bool others_go_on(const puzzle *self, double turn) {
    if (is_settled(self) || (fy_exact_retired(&self->exact) && fy_portfolio_retired(&self->portfolio)))
        return false;
    return !fy_solve_won(self->context) || (!none_shorter(self) && (length_matters(self) || turn <= self->last_turn));
}

/* Whether another method has proven more, for less work than it would take only to catch up. If that one stalls, its
 * work soon outgrows the forecast, so little is lost. */
static bool is_outrun(const puzzle *self) {
    uint32_t proven = self->exact.fewest_moves;
    return !fy_exact_retired(&self->exact) && proven > self->exhaustive.search.reach + 1 &&
           fy_exhaustive_forecast(&self->exhaustive, proven - 1) > fy_exact_work(&self->exact);
}

static double exhaustive_share(const puzzle *self) {
    size_t length = FY_MAX((size_t)self->exhaustive.search.reach + LOOKAHEAD, self->context->solution->fewest_moves);
    if (is_outrun(self))
        return SHARE_IF_OUTRUN;
    if (fy_exhaustive_forecast(&self->exhaustive, length) >= WITHIN_REACH)
        return SHARE_IF_HOPELESS;
    if (self->goal_bounds.count == 0) /* The others have not had a turn, so there is no bound to forecast by. */
        return SHARE_UNFORECAST;
    bool leads = self->exhaustive.search.reach + 1 >= self->context->solution->fewest_moves;
    if (length_matters(self))
        return leads ? SHARE_IF_LEADING * FY_MIN(FY_MAX(self->context->options->threads, 1), MOST_THREADS)
                     : SHARE_FOR_PROOF;
    return self->exhaustive.work < CLOSE_AT_HAND ? SHARE_AT_FIRST : SHARE_LATER;
}

/* Until it has had its share of the turn, or to its end if it is the last method left. */
static fy_status run_exhaustive(puzzle *self, double turn, fy_error *error) {
    fy_exhaustive *exhaustive = &self->exhaustive;
    while (exhaustive_goes_on(self) &&
           (exhaustive->work < turn * exhaustive_share(self) || !others_go_on(self, turn))) {
        FY_TRY(
            fy_exhaustive_step(exhaustive, fy_exact_bytes(&self->exact) + fy_portfolio_bytes(&self->portfolio), error));
        apply_goal_bounds(self);
        if (exhaustive->dropped)
            fy_portfolio_revive(&self->portfolio);
    }
    return FY_OK;
}

static fy_status run_exact(puzzle *self, double turn, fy_error *error) {
    fy_solve_context *context = self->context;
    return fy_exact_run(&self->exact, context, turn,
                        FY_MAX(context->solution->depth, self->exhaustive.search.reach) + 1,
                        fy_exhaustive_bytes(&self->exhaustive) + fy_portfolio_bytes(&self->portfolio), error);
}

static fy_status run_heuristics(puzzle *self, double turn, fy_error *error) {
    size_t used = fy_exhaustive_bytes(&self->exhaustive) + fy_exact_bytes(&self->exact);
    return fy_portfolio_run(&self->portfolio, self->context, turn, used, error);
}

static fy_status run_others(puzzle *self, double turn, fy_error *error) {
    static fy_status (*const others[])(puzzle *, double, fy_error *) = {run_exact, run_heuristics};
    const fy_solution *solution = self->context->solution;
    if (others_go_on(self, turn))
        FY_TRY(find_goal_bounds(self, error));
    for (size_t i = 0; i < FY_COUNT(others) && others_go_on(self, turn); i++) {
        bool won = fy_solve_won(self->context);
        size_t length = solution->length;
        FY_TRY(others[i](self, turn, error));
        /* In many puzzles all wins are as long. So a win earns one more turn, and only a shorter win earns the rest. */
        if (!won)
            self->last_turn = FY_MIN(2 * turn, CLOSE_AT_HAND);
        else if (solution->length < length)
            self->last_turn = CLOSE_AT_HAND;
    }
    return FY_OK;
}

static fy_status take_turns(puzzle *self, fy_error *error) {
    double turn = FIRST_TURN;
    while (exhaustive_goes_on(self) || others_go_on(self, turn)) {
        FY_TRY(run_exhaustive(self, turn, error));
        FY_TRY(run_others(self, turn, error));
        turn *= 2;
    }
    if (self->exhaustive.dropped && !fy_solve_won(self->context) && !no_line_is_left(self))
        return fy_fail(error, FY_STOPPED, FY_NOWHERE, "the memory limit was reached");
    return FY_OK;
}

/* Breadth-first search keeps one edge to each state, so listing every line takes the graph table. */
static fy_status list_lines(fy_solve_context *context, fy_error *error) {
    fy_graph_options options = {context->options->threads, &context->budget, fy_relevance_filter(&context->relevance),
                                .blind = true, .root = context->root.items};
    fy_graph graph;
    fy_status status = fy_graph_start(&graph, context->engine, &options, error);
    while (status == FY_OK && graph.exploration.depth < context->solution->length && !fy_graph_complete(&graph)) {
        fy_solve_report(context, "listing lines");
        status = fy_exploration_deepen(&graph.exploration, error);
    }
    if (status == FY_OK)
        status = fy_graph_value(&graph, error);
    if (status == FY_OK && context->solution->goals.items[0] >= 0)
        status = fy_solve_list_best_play(context, &graph, error);
    fy_graph_free(&graph);
    return status;
}

/* Where the rules give no highest goal, there is nothing that the bound on the length could be about. */
static void report_bounds(const fy_solve_context *context) {
    fy_solution *solution = context->solution;
    bool bounded = context->goal_bound < FY_ANY_GOAL.most && !solution->exhausted && !solution->endless;
    solution->fewest_moves = bounded ? solution->fewest_moves : 0;
    solution->most_moves = bounded && fy_solve_won(context) ? (uint32_t)solution->length : 0;
    solution->goal_bounds.count = bounded;
    solution->goal_bounds.items[0] = (fy_goal_range){
        solution->found ? solution->goals.items[0] : context->endings.ranges[0].least, context->goal_bound};
}

static void conclude(const puzzle *self) {
    fy_solution *solution = self->context->solution;
    solution->proven = solution->found && (solution->exhausted || fy_solve_won(self->context));
    solution->shortest = solution->found && none_shorter(self);
    solution->length_proven = solution->proven && solution->shortest;
    solution->endless = !solution->found && (solution->exhausted || never_ends(self));
    if (solution->exhausted || solution->endless || solution->length_proven)
        solution->end = FY_SEARCH_FINISHED;
    else if (is_settled(self))
        solution->end = FY_DEPTH_REACHED;
    else
        solution->end = self->exhaustive.dropped ? FY_MEMORY_SPENT : FY_TOO_LARGE;
    report_bounds(self->context);
}

fy_status fy_solve_puzzle(fy_solve_context *context, fy_error *error) {
    fy_solution *solution = context->solution;
    puzzle self = {.context = context, .least_goal = context->endings.ranges[0].least};
    FY_NEED(FY_RESERVE(&solution->goal_bounds, 1), error);
    context->goal_bound = context->endings.ranges[0].most;
    solution->depth = solution->fewest_moves = solution->most_moves = 0;
    fy_status status = fy_exhaustive_start(&self.exhaustive, context, error);
    if (status == FY_OK)
        status = take_turns(&self, error);
    conclude(&self);
    fy_exhaustive_free(&self.exhaustive);
    fy_exact_free(&self.exact);
    fy_portfolio_free(&self.portfolio);
    free(self.goal_bounds.items);
    if (status == FY_STOPPED && solution->end == FY_SEARCH_FINISHED)
        status = FY_OK; /* All that it had left to do was to find the same answer itself. */
    return status == FY_OK && context->options->all && solution->shortest ? list_lines(context, error) : status;
}
