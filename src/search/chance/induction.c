/* Backward induction where interests are not simply opposed: each player takes the move with its own highest expected
 * goal. Other equilibria may be worth more or less, so this proves no value. */
#include "search/chance/methods.h"

#include <math.h>

enum { MOST_SWEEPS = 5000 };

typedef struct {
    fy_trial *trial;
    const fy_model *model;
    double *values; /* By node, then player. */
    double change;  /* The greatest in this sweep. */
} induction;

/* A player's expected goal after the players' moves on that edge, on which chance makes its first. */
static double expect(const induction *self, uint32_t node, uint32_t first_edge, size_t player) {
    const fy_model *model = self->model;
    uint32_t rolls = fy_model_move_count(model, node, model->game->chance);
    uint32_t stride = fy_model_stride(model, node, model->game->chance);
    double total = 0;
    for (uint32_t roll = 0; roll < rolls; roll++)
        total += self->values[model->children.items[first_edge + roll * stride] * model->players + player];
    return total / rolls;
}

/* A player keeps its move unless another is clearly better, lest rounding make it waver. */
static uint32_t choose(induction *self, uint32_t node, size_t player) {
    const fy_strategy *strategy = &self->trial->strategy;
    const fy_situation *situation = &strategy->situations.items[node * strategy->players + player];
    fy_mixed_move *moves = strategy->moves.items + situation->first_move;
    uint32_t stride = fy_model_stride(self->model, node, situation->role), best = 0;
    for (uint32_t i = 0; i < situation->move_count; i++) {
        moves[i].utility = expect(self, node, self->model->nodes.items[node].first_edge + i * stride, player);
        best = moves[i].probability > 0 ? i : best;
        moves[i].probability = 0;
    }
    for (uint32_t i = 0; i < situation->move_count; i++)
        best = moves[i].utility > moves[best].utility + 1e-9 ? i : best;
    moves[best].probability = 1;
    return best * stride;
}

static void update(induction *self, uint32_t node) {
    const fy_model *model = self->model;
    uint32_t edge = model->nodes.items[node].first_edge;
    for (size_t player = 0; player < model->players; player++)
        edge += choose(self, node, player);
    for (size_t player = 0; player < model->players; player++) {
        double value = expect(self, node, edge, player), *kept = &self->values[node * model->players + player];
        self->change = fmax(self->change, fabs(value - *kept));
        *kept = value;
    }
}

static fy_status induce(induction *self, fy_error *error) {
    const fy_model *model = self->model;
    size_t players = model->players;
    FY_TRY(fy_lay_out_by_state(self->trial, error));
    for (size_t i = 0; i < model->nodes.count * players; i++) {
        uint32_t node = (uint32_t)(i / players);
        self->values[i] = model->nodes.items[node].ends
                              ? fy_model_goal(model, node, fy_player_role(model->game, i % players))
                              : fy_stuck_utility(players);
    }
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        FY_TRY(fy_model_afford(model, 0, error));
        self->change = 0;
        for (uint32_t node = (uint32_t)model->nodes.count; node-- > 0;)
            if (!model->nodes.items[node].ends)
                update(self, node);
        if (self->change < 1e-11)
            return FY_APPEND(&self->trial->values, self->values, players) ? FY_OK : fy_out_of_memory(error);
    }
    return FY_OK;
}

fy_status fy_solve_by_induction(fy_trial *trial, fy_error *error) {
    induction self = {trial, trial->model, FY_ALLOCATE(double, trial->model->nodes.count * trial->model->players), 0};
    fy_status status = self.values ? induce(&self, error) : fy_out_of_memory(error);
    free(self.values);
    return status;
}
