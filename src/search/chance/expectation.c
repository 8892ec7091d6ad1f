/* Solves ever more of the game, by whichever method suits what has been seen of it. Each player assumes the worst of
 * whatever lies beyond, so the bounds hold for the whole game. */
#include "search/chance/expectation.h"

#include "search/chance/methods.h"

#include <math.h>

enum { FIRST_EDGES = 1 << 14, GROWTH = 4, HISTORIES_AN_EDGE = 32 };

#define ROUNDING 1e-9 /* Far more than sums of doubles lose, and enough for printing ten digits. */

typedef struct {
    fy_model *model;
    const fy_expectation_options *options;
    fy_expectation *result;
    fy_endings endings;
} search;

static const char *find_obstacle(const fy_model *model) {
    if (model->players > 2)
        return "with more than two players, a game has no single value";
    if (model->players == 2 && model->least_sum != model->most_sum)
        return "the players' goals do not always have the same sum, so the game has no single value";
    return NULL;
}

/* Endings that have not been seen may have any sum, so the range must cover the worst for both players. */
static fy_trial plan_trial(const search *self, size_t edges) {
    const fy_model *model = self->model;
    const fy_expectation_options *options = self->options;
    fy_trial trial = {.model = model,
                      .most_histories = FY_MIN(edges * HISTORIES_AN_EDGE, (size_t)FY_NONE / 4),
                      .tolerance = options->tolerance > 0 ? options->tolerance : FY_VALUE_TOLERANCE,
                      .sum = model->has_ending ? (double)model->least_sum : FY_WIN};
    bool complete = fy_model_complete(model);
    fy_goal_range first = complete ? model->seen : self->endings.ranges[fy_player_role(model->game, 0)];
    trial.range = (fy_bounds){first.least, first.most};
    trial.endless.least = trial.endless.most = fy_stuck_utility(model->players);
    if (model->players == 1)
        return trial;
    fy_goal_range second =
        complete ? (fy_goal_range){FY_DRAW, FY_DRAW} : self->endings.ranges[fy_player_role(model->game, 1)];
    trial.range.least = fmin(trial.range.least, trial.sum - second.most);
    trial.range.most = fmax(trial.range.most, trial.sum - second.least);
    trial.endless = (fy_bounds){fmin(FY_DRAW, trial.sum - FY_DRAW), fmax(FY_DRAW, trial.sum - FY_DRAW)};
    return trial;
}

static double width(fy_bounds bounds) {
    return bounds.most - bounds.least;
}

/* The strategy's expected goal lies within the bounds, so once those are narrow their middle will do for it. */
static bool state_bounds(const search *self, fy_trial *trial, fy_expectation *found) {
    fy_goal_range seen = self->model->seen;
    double scale = fabs((double)seen.least) + fabs((double)seen.most);
    fy_bounds first = {fmax(trial->bounds.least - ROUNDING * (scale + fabs(trial->bounds.least)), trial->range.least),
                       fmin(trial->bounds.most + ROUNDING * (scale + fabs(trial->bounds.most)), trial->range.most)};
    double middle = (trial->bounds.least + trial->bounds.most) / 2;
    bool narrow = found->values.count == 0 && width(first) <= trial->tolerance;
    for (size_t player = 0; player < self->model->players; player++) {
        fy_bounds own = player == 0 ? first : (fy_bounds){trial->sum - first.most, trial->sum - first.least};
        if (!FY_PUSH(&found->bounds, own) ||
            (narrow && !FY_PUSH(&found->values, player == 0 ? middle : trial->sum - middle)))
            return false;
    }
    if (found->values.count > 0)
        found->error = fmax(fmax(found->values.items[0] - first.least, first.most - found->values.items[0]), 0);
    return true;
}

static fy_status try_method(search *self, fy_trial *trial, fy_chance_method *method, const char *name,
                            fy_error *error) {
    fy_expectation *result = self->result;
    fy_status status = method(trial, error);
    fy_expectation found = {.values = trial->values, .strategy = trial->strategy, .method = name};
    if (trial->confused)
        found.obstacle = "a player cannot tell its legal moves from what it has seen; `check` shows how";
    if (trial->bounded && !state_bounds(self, trial, &found)) {
        fy_expectation_free(&found);
        return fy_out_of_memory(error);
    }
    /* A trial that was stopped half way may know less than the one before it. */
    bool better = status == FY_OK ||
                  (found.bounds.count > 0 &&
                   (result->bounds.count == 0 || width(found.bounds.items[0]) < width(result->bounds.items[0])));
    fy_expectation_free(better ? result : &found);
    if (better)
        *result = found;
    return status;
}

static bool is_close(const fy_expectation *expectation, double tolerance) {
    return fy_expectation_has_error(expectation) && expectation->error <= tolerance;
}

/* *finished says that more edges and histories would add nothing. */
static fy_status solve_so_far(search *self, size_t edges, bool *finished, fy_error *error) {
    const fy_model *model = self->model;
    bool complete = fy_model_complete(model),
         deep = self->options->limited && model->exploration.depth >= self->options->depth;
    fy_trial trial = plan_trial(self, edges);
    const char *obstacle = find_obstacle(model);
    if (obstacle) {
        bool in_turns = !model->hidden && !model->simultaneous;
        *finished = complete || deep || !in_turns;
        fy_expectation_free(self->result);
        fy_status status =
            complete && in_turns ? try_method(self, &trial, fy_solve_by_induction, "backward induction", error) : FY_OK;
        self->result->obstacle = obstacle;
        return status;
    }
    if (!model->hidden)
        FY_TRY(try_method(self, &trial, fy_solve_by_states, "value iteration over states", error));
    else if (model->players == 1)
        FY_TRY(try_method(self, &trial, fy_solve_by_beliefs, "value iteration over beliefs", error));
    else
        FY_TRY(try_method(self, &trial, fy_solve_by_regret, "regret minimisation", error));
    /* Where play may go on and on, what lies beyond can cease to matter. But a small game is worth solving exactly. */
    bool close = is_close(self->result, edges > FIRST_EDGES ? trial.tolerance : trial.tolerance / 100);
    *finished = trial.confused || close || ((complete || deep) && !trial.cut);
    self->result->too_large = *finished && !complete && !close && !trial.confused;
    if (*finished && !close && complete && !trial.confused && !is_close(self->result, trial.tolerance))
        self->result->obstacle = "the bounds ceased to come nearer";
    return FY_OK;
}

static fy_status run(search *self, fy_error *error) {
    const fy_expectation_options *options = self->options;
    size_t most = options->most_edges ? options->most_edges : FY_NONE;
    FY_NEED(fy_endings_find(&self->endings, self->model->exploration.engine), error);
    for (size_t edges = FY_MIN(FIRST_EDGES, most);; edges = FY_MIN(edges * GROWTH, most)) {
        fy_status grown = fy_model_grow(self->model, edges, FY_MIN(2 * most, FY_NONE),
                                        options->limited ? options->depth : UINT32_MAX, error);
        self->result->too_large = grown == FY_LIMIT && self->model->exploration.full;
        if (grown != FY_OK)
            return self->result->too_large ? FY_OK : grown;
        if (options->progress)
            options->progress(options->context, self->model);
        bool finished = false;
        FY_TRY(solve_so_far(self, edges, &finished, error));
        self->result->too_large |= !finished && edges == most;
        if (finished || edges == most)
            return FY_OK;
    }
}

fy_status fy_find_expectation(fy_model *model, const fy_expectation_options *options, fy_expectation *expectation,
                              fy_error *error) {
    search self = {model, options, expectation, {0}};
    fy_expectation_free(expectation);
    fy_status status = run(&self, error);
    fy_endings_free(&self.endings);
    if (model->ambiguous) {
        expectation->bounds.count = 0;
        expectation->obstacle = "the game can end with several goals for a player";
    }
    return status;
}
