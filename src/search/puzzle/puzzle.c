/* Solves a puzzle. Only breadth-first search proves a line shortest or a goal unbeatable, so it goes first, and settles
 * a small puzzle alone. On a large one it takes turns with the heuristics, which just look for a good line. Each turn
 * is twice as long as the last, and is measured in work rather than time, so that results are repeatable. */
#include "search/core/ambiguity.h"
#include "search/puzzle/exact.h"
#include "search/puzzle/portfolio.h"

/* These and the two below are guesses. */
#define FIRST_TURN (0.05 * FY_WORK_SECOND)
#define CLOSE_AT_HAND (3 * FY_WORK_SECOND)
#define WITHIN_REACH (30 * FY_WORK_SECOND)
#define METHOD "breadth-first search"

enum {
    FORECAST_DEPTH = 4,
    /* While the next few depths are within reach, the exploration's turn is this many times a heuristic's. */
    FAVOUR = 8,
};

typedef struct {
    fy_solve_context *context;
    fy_exploration exploration;
    bool abandoned;  /* It outgrew the memory, and has been freed. */
    size_t open_end; /* No state from here on has a move. */
    double edges;    /* Out of all the states that it has found. */
    double work;
    bool found;
    int best_goal;             /* That it has found itself. */
    fy_int_vector goal_bounds; /* Empty until the puzzle has turned out to be large. */
    fy_portfolio portfolio;
    fy_exact_searches exact;
} puzzle;

static fy_status inspect(void *argument, const fy_discovery *discovery, fy_error *error) {
    puzzle *self = argument;
    fy_solve_context *context = self->context;
    const fy_survey *survey = discovery->survey;
    if (!context->options->tolerant)
        FY_TRY(fy_refuse_ambiguous_in(context->engine, discovery->states, survey, error));
    context->ambiguous |= fy_has_ambiguous(survey);
    uint32_t best = FY_NO_STATE;
    for (uint32_t i = 0; i < discovery->count; i++) {
        if (survey->first_move.items[i + 1] > survey->first_move.items[i])
            self->open_end = discovery->first + i + 1;
        if (survey->terminal.items[i] && (!self->found || survey->goals.items[i] > self->best_goal)) {
            self->found = true;
            self->best_goal = survey->goals.items[i];
            best = discovery->first + i;
        }
    }
    self->edges += (double)survey->moves.count;
    context->solution->states += discovery->count;
    /* A heuristic's line that is only as good gives way, since this one is the same on every engine. */
    if (best == FY_NO_STATE ||
        (!fy_solve_improves(context, self->best_goal, discovery->depth) &&
         (self->best_goal != context->solution->goals.items[0] || discovery->depth != context->solution->length)))
        return FY_OK;
    FY_TRY(fy_exploration_line(&self->exploration, best, &context->line, error));
    return fy_solve_record(context, METHOD, &self->best_goal, error);
}

static bool settled(const puzzle *self) {
    const fy_solution *solution = self->context->solution;
    return solution->exhausted || solution->depth >= self->context->options->depth ||
           (self->found && self->best_goal == self->context->goal_bound);
}

static double work_per_state(const puzzle *self) {
    return fy_edge_work(self->context->engine) * (1 + self->edges / (double)self->exploration.count);
}

/* The work of the next layers, if the first few grow as the last one did and the rest grow no more. */
static double forecast(const puzzle *self, size_t layers) {
    const uint32_t *ends = self->exploration.layer_ends.items;
    uint32_t depth = self->exploration.depth;
    if (depth < 2)
        return 0;
    double size = ends[depth] - ends[depth - 1], growth = size / (ends[depth - 1] - ends[depth - 2]);
    double states = (double)(ends[depth] - self->exploration.expanded);
    for (size_t i = 1; i < layers; i++) {
        size *= i < FORECAST_DEPTH ? growth : 1;
        states += size;
    }
    return states * work_per_state(self);
}

/* The best goal is one that the exploration has seen, or one of the lines that are longer than any it has covered. */
static void lower_bound_on_goal(const puzzle *self) {
    if (self->goal_bounds.count == 0)
        return;
    int beyond = fy_goal_bound_between(&self->goal_bounds, (size_t)self->context->solution->depth + 1, SIZE_MAX);
    int seen = self->found ? self->best_goal : 0;
    self->context->goal_bound = FY_MIN(self->context->goal_bound, FY_MAX(beyond, seen));
}

static bool exploring(const puzzle *self) {
    return !self->abandoned && !settled(self) && fy_solve_uses(self->context, METHOD);
}

static fy_status explore(puzzle *self, fy_error *error) {
    fy_exploration *exploration = &self->exploration;
    fy_solution *solution = self->context->solution;
    size_t expanded = exploration->expanded;
    exploration->extra_bytes = fy_portfolio_bytes(&self->portfolio);
    fy_status status = fy_exploration_step(exploration, error);
    if (status == FY_MEMORY)
        exploration->full = fy_budget_explain(&self->context->budget, status, error) == FY_STOPPED;
    if (status != FY_OK && !exploration->full)
        return status;
    self->work += (double)(exploration->expanded - expanded) * work_per_state(self);
    solution->depth = exploration->depth;
    solution->exhausted = status == FY_OK && exploration->expanded >= self->open_end;
    lower_bound_on_goal(self);
    self->abandoned = exploration->full;
    if (self->abandoned) {
        fy_exploration_free(exploration);
        fy_portfolio_revive(&self->portfolio);
    }
    fy_solve_report(self->context, METHOD);
    return FY_OK;
}

/* Whether each line shorter than the solution's has been explored, or is known to have a lower goal. */
static bool none_shorter(const puzzle *self) {
    const fy_solution *solution = self->context->solution;
    size_t unexplored = (size_t)solution->depth + 1;
    if (solution->exhausted || solution->length <= unexplored || fy_exact_none_shorter(&self->exact, solution))
        return true;
    return self->goal_bounds.count > 0 &&
           fy_goal_bound_between(&self->goal_bounds, unexplored, solution->length - 1) < solution->goals.items[0];
}

static bool worth_shortening(const puzzle *self) {
    const fy_solution *solution = self->context->solution;
    double work = forecast(self, solution->length - solution->depth);
    if (none_shorter(self))
        return work < CLOSE_AT_HAND; /* All that it can still gain is a line that is the same on every engine. */
    return self->context->options->shortest || self->context->options->all || self->work + work < WITHIN_REACH;
}

static size_t explored_bytes(const puzzle *self) {
    return self->abandoned ? fy_engine_bytes(self->context->engine) : fy_exploration_bytes(&self->exploration);
}

static fy_status run_portfolio(puzzle *self, double turn, fy_error *error) {
    self->exploration.extra_bytes = 0;
    return fy_portfolio_run(&self->portfolio, self->context, turn, explored_bytes(self) + fy_exact_bytes(&self->exact),
                            error);
}

static fy_status run_exact(puzzle *self, double turn, fy_error *error) {
    fy_solve_context *context = self->context;
    return fy_exact_run(&self->exact, context, turn, context->solution->depth + 1, explored_bytes(self), error);
}

static fy_status take_turns(puzzle *self, fy_error *error) {
    fy_solve_context *context = self->context;
    double turn = FIRST_TURN / 2;
    while (!fy_solve_won(context)) {
        turn *= 2;
        while (exploring(self) && self->work < turn * (forecast(self, FORECAST_DEPTH) < WITHIN_REACH ? FAVOUR : 1))
            FY_TRY(explore(self, error));
        if (self->goal_bounds.count == 0 && !settled(self))
            FY_TRY(fy_find_goal_bounds(context->engine, context->root.items, context->endings.ranges[0].most,
                                       &context->budget, &self->goal_bounds, error));
        lower_bound_on_goal(self);
        if (settled(self) || fy_solve_won(context))
            break;
        FY_TRY(run_exact(self, turn, error));
        FY_TRY(run_portfolio(self, turn, error));
        if (exploring(self) || !fy_portfolio_retired(&self->portfolio) || !fy_exact_retired(&self->exact))
            continue;
        if (self->abandoned && !fy_solve_won(context))
            return fy_fail(error, FY_STOPPED, FY_NOWHERE, "the memory limit was reached");
        break;
    }
    while (context->solution->found && !settled(self) && !none_shorter(self) && 
           !(fy_exact_retired(&self->exact) && fy_portfolio_retired(&self->portfolio)) &&
           (context->options->shortest || turn < CLOSE_AT_HAND)) {
        turn *= 2;
        while (exploring(self) && self->work < turn)
            FY_TRY(explore(self, error));
        FY_TRY(run_exact(self, turn, error));
        if (!settled(self) && !none_shorter(self))
            FY_TRY(run_portfolio(self, turn, error));
    }
    while (exploring(self) && context->solution->found && worth_shortening(self))
        FY_TRY(explore(self, error));
    return FY_OK;
}

/* The exploration keeps one edge to each state, so listing every line takes the graph table. */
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

static void conclude(const puzzle *self) {
    fy_solution *solution = self->context->solution;
    solution->proven = solution->found && (solution->exhausted || fy_solve_won(self->context));
    solution->shortest = solution->found && none_shorter(self);
    solution->length_proven = solution->proven && solution->shortest;
    solution->endless = !solution->found && solution->exhausted;
    if (solution->exhausted || (solution->proven && solution->shortest))
        solution->end = FY_SEARCH_FINISHED;
    else
        solution->end = settled(self) ? FY_DEPTH_REACHED : self->abandoned ? FY_MEMORY_SPENT : FY_TOO_LARGE;
}

fy_status fy_solve_puzzle(fy_solve_context *context, fy_error *error) {
    fy_solution *solution = context->solution;
    puzzle self = {.context = context};
    fy_exploration_options options = {.threads = context->options->threads,
                                      .budget = &context->budget,
                                      .filter = fy_relevance_filter(&context->relevance),
                                      .discovered = inspect,
                                      .context = &self,
                                      .root = context->root.items};
    context->goal_bound = context->endings.ranges[0].most;
    solution->depth = 0;
    fy_status status = fy_exploration_start(&self.exploration, context->engine, &options, error);
    solution->exhausted = status == FY_OK && self.open_end == 0;
    if (status == FY_OK)
        status = take_turns(&self, error);
    fy_exploration_free(&self.exploration);
    conclude(&self);
    fy_exact_free(&self.exact);
    fy_portfolio_free(&self.portfolio);
    free(self.goal_bounds.items);
    if (status == FY_STOPPED && solution->end == FY_SEARCH_FINISHED)
        status = FY_OK; /* All that it had left to do was to find the same answer itself. */
    return status == FY_OK && context->options->all && solution->shortest ? list_lines(context, error) : status;
}
