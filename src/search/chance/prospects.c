/* Play by a strategy is a Markov chain, whose points are a state together with each player's situation. */
#include "search/chance/prospects.h"

#include <math.h>

enum { MOST_EDGES = 1 << 17, MOST_ARCS = 4 << 20, MOST_SWEEPS = 10000 };

#define SLIP 1e-9 /* The chance of any move, so that a state which the strategy avoids has a mean too. */

typedef struct {
    uint32_t node, situations[2], padding; /* The situations are 0 if the strategy is by state. */
} point;

typedef struct {
    uint32_t from, to, edge;
    double probability, with_slips;
} arc;

typedef struct {
    const fy_model *model;
    const fy_strategy *strategy;
    fy_states points;
    FY_VECTOR(arc) arcs; /* In order of `from`. */
    fy_real_vector values, weights, node_weights;
    bool covered;
} chain;

static point point_at(const chain *self, size_t number) {
    point at;
    memcpy(&at, fy_states_at(&self->points, number), sizeof at);
    return at;
}

static bool add_point(chain *self, point at, uint32_t *number) {
    uint64_t words[2];
    memcpy(words, &at, sizeof words);
    return fy_states_add(&self->points, words, 1, number);
}

static bool add_arc(chain *self, uint32_t number, uint32_t choice) {
    const fy_model *model = self->model;
    const fy_strategy *strategy = self->strategy;
    point from = point_at(self, number);
    double odds = 1.0 / fy_model_move_count(model, from.node, model->game->chance);
    arc added = {number, 0, model->nodes.items[from.node].first_edge + choice, odds, odds};
    point to = {.node = model->children.items[added.edge]};
    for (size_t player = 0; player < model->players; player++) {
        const fy_situation *own =
            &strategy->situations
                 .items[strategy->by_state ? from.node * model->players + player : from.situations[player]];
        self->covered &= own->move_count > 0;
        if (!self->covered)
            return true;
        uint32_t move = own->first_move + fy_model_move_made(model, from.node, choice, own->role);
        added.probability *= strategy->moves.items[move].probability;
        added.with_slips *= strategy->moves.items[move].probability + SLIP;
        if (strategy->by_state || model->nodes.items[to.node].ends)
            continue;
        to.situations[player] =
            fy_strategy_follow(strategy, move, model->percepts.items[added.edge * model->roles + own->role]);
        self->covered &= to.situations[player] != FY_NONE;
    }
    return add_point(self, to, &added.to) && FY_PUSH(&self->arcs, added);
}

static fy_status build(chain *self, fy_error *error) {
    uint32_t number;
    FY_NEED(add_point(self, (point){.situations = {0, !self->strategy->by_state && self->model->players > 1}}, &number),
            error);
    for (number = 0; self->covered && number < self->points.count; number++) {
        uint32_t node = point_at(self, number).node;
        self->covered = !fy_model_is_frontier(self->model, node) && self->arcs.count < MOST_ARCS;
        for (uint32_t choice = 0; self->covered && choice < self->model->nodes.items[node].edge_count; choice++)
            FY_NEED(add_arc(self, number, choice), error);
        if (number % 1024 == 0)
            FY_TRY(fy_model_afford(self->model, 2 * self->arcs.capacity * sizeof(arc), error));
    }
    return FY_OK;
}

/* Returns the greatest change. */
static double sweep(chain *self) {
    double *values = self->values.items, change = 0, value = 0;
    for (size_t i = self->arcs.count; i-- > 0;) {
        const arc *along = &self->arcs.items[i];
        value += along->probability * values[along->to];
        if (i > 0 && along[-1].from == along->from)
            continue;
        change = fmax(change, fabs(value - values[along->from]));
        values[along->from] = value;
        value = 0;
    }
    return change;
}

/* Points from which play never ends keep the value that they start with. */
static fy_status find_values(chain *self, size_t player, fy_error *error) {
    const fy_model *model = self->model;
    for (size_t i = 0; i < self->points.count; i++) {
        uint32_t node = point_at(self, i).node;
        self->values.items[i] = model->nodes.items[node].ends
                                    ? fy_model_goal(model, node, fy_player_role(model->game, player))
                                    : fy_stuck_utility(model->players);
    }
    for (int sweeps = 0; sweep(self) > 1e-10; sweeps++) {
        FY_TRY(fy_model_afford(model, 0, error));
        if (!(self->covered &= sweeps < MOST_SWEEPS))
            break;
    }
    return FY_OK;
}

/* Only the ways of reaching a point before it is first left are counted. */
static void find_weights(chain *self) {
    memset(self->weights.items, 0, self->weights.count * sizeof(double));
    memset(self->node_weights.items, 0, self->node_weights.count * sizeof(double));
    self->weights.items[0] = 1;
    for (size_t i = 0; i < self->arcs.count; i++) {
        const arc *along = &self->arcs.items[i];
        if (along->to > along->from)
            self->weights.items[along->to] += fmax(self->weights.items[along->from] * along->with_slips, 1e-300);
    }
    for (size_t i = 0; i < self->points.count; i++)
        self->node_weights.items[point_at(self, i).node] += self->weights.items[i];
}

static fy_status run(chain *self, fy_real_vector *goals, fy_error *error) {
    const fy_model *model = self->model;
    FY_TRY(build(self, error));
    if (!self->covered)
        return FY_OK;
    FY_NEED(FY_RESIZE(&self->values, self->points.count) && FY_RESIZE(&self->weights, self->points.count) &&
                FY_RESIZE(&self->node_weights, model->nodes.count) &&
                FY_RESIZE(goals, model->children.count * model->players),
            error);
    memset(goals->items, 0, goals->count * sizeof *goals->items);
    find_weights(self);
    for (size_t player = 0; player < model->players; player++) {
        FY_TRY(find_values(self, player, error));
        for (size_t i = 0; i < self->arcs.count; i++) {
            const arc *along = &self->arcs.items[i];
            double share =
                self->weights.items[along->from] / self->node_weights.items[point_at(self, along->from).node];
            goals->items[along->edge * model->players + player] += share * self->values.items[along->to];
        }
    }
    return FY_OK;
}

static fy_status follow(const fy_model *model, const fy_strategy *strategy, fy_real_vector *goals, fy_error *error) {
    chain self = {model, strategy, .points.words = 2, .covered = true};
    fy_status status = run(&self, goals, error);
    if (status != FY_OK || !self.covered)
        goals->count = 0;
    fy_states_free(&self.points);
    free(self.arcs.items);
    free(self.values.items);
    free(self.weights.items);
    free(self.node_weights.items);
    return status;
}

fy_status fy_prospects_find(fy_prospects *prospects, const fy_engine *engine, const fy_budget *budget,
                            fy_error *error) {
    *prospects = (fy_prospects){.budget = fy_budget_share(budget, 0.5)};
    if (fy_player_count(engine->game) == 0)
        return FY_OK;
    fy_expectation solution = {0};
    fy_model *model = &prospects->model;
    fy_status status = fy_model_start(model, engine, &(fy_model_options){.budget = &prospects->budget}, error);
    if (status == FY_OK)
        status = fy_find_expectation(model, &(fy_expectation_options){.most_edges = MOST_EDGES}, &solution, error);
    if (status == FY_OK && solution.values.count > 0)
        status = follow(model, &solution.strategy, &prospects->goals, error);
    fy_expectation_free(&solution);
    status = fy_budget_explain(budget, status, error);
    return status == FY_STOPPED ? FY_OK : status;
}

void fy_prospects_free(fy_prospects *prospects) {
    fy_model_free(&prospects->model);
    free(prospects->goals.items);
    *prospects = (fy_prospects){0};
}

double fy_prospect(const fy_prospects *prospects, const uint64_t *state, uint32_t choice, size_t player) {
    const fy_model *model = &prospects->model;
    uint32_t node = prospects->goals.count > 0 ? fy_model_find(model, state) : FY_NONE;
    if (node == FY_NONE || choice >= model->nodes.items[node].edge_count)
        return NAN;
    return prospects->goals.items[(model->nodes.items[node].first_edge + choice) * model->players + player];
}
