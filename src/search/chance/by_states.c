/* When every player always knows the state, nothing else in the history can help it against a rival, so each state is a
 * stage. */
#include "search/chance/methods.h"

#include <math.h>

fy_status fy_lay_out_by_state(fy_trial *trial, fy_error *error) {
    const fy_model *model = trial->model;
    fy_strategy *strategy = &trial->strategy;
    *strategy = (fy_strategy){.players = model->players, .by_state = true};
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        for (size_t player = 0; player < model->players; player++) {
            FY_NEED(fy_strategy_add(strategy, fy_player_role(model->game, player)), error);
            if (model->nodes.items[node].edge_count > 0)
                FY_NEED(fy_strategy_add_moves(strategy, (uint32_t)strategy->situations.count - 1, model, node), error);
        }
        if (node % 1024 == 0)
            FY_TRY(fy_model_afford(model, fy_strategy_bytes(strategy), error));
    }
    return FY_OK;
}

fy_status fy_solve_stages_for(fy_trial *trial, fy_stages *game, fy_error *error) {
    fy_status status = fy_stages_solve(game, trial->model->exploration.options.budget, error);
    fy_strategy *strategy = &trial->strategy;
    for (size_t i = 0; i < strategy->situations.count; i++) {
        const fy_situation *situation = &strategy->situations.items[i];
        uint32_t stage = (uint32_t)(i / strategy->players);
        int side = (int)(i % strategy->players);
        for (uint32_t move = 0; move < situation->move_count; move++) {
            fy_mixed_move *mixed = &strategy->moves.items[situation->first_move + move];
            fy_bounds bounds = fy_stages_move_bounds(game, stage, side, move);
            double payoff = bounds.most - bounds.least <= trial->tolerance ? (bounds.least + bounds.most) / 2 : NAN;
            mixed->probability = game->mixes[side].items[game->nodes.items[stage].first_move[side] + move];
            mixed->utility = side ? trial->sum - payoff : payoff;
        }
    }
    trial->bounds = fy_stages_bounds(game, 0);
    trial->bounded = true;
    return status;
}

static bool add_cell(const fy_model *model, uint32_t node, uint32_t first_edge, fy_stages *game) {
    size_t chance = model->game->chance;
    uint32_t rolls = fy_model_move_count(model, node, chance), stride = fy_model_stride(model, node, chance);
    if (!fy_stages_add_cell(game))
        return false;
    for (uint32_t roll = 0; roll < rolls; roll++) {
        uint32_t child = model->children.items[first_edge + roll * stride];
        if (model->nodes.items[child].ends)
            fy_stages_add_ending(game, 1.0 / rolls, fy_model_goal(model, child, fy_player_role(model->game, 0)));
        else if (!fy_stages_add_outcome(game, 1.0 / rolls, child))
            return false;
    }
    return true;
}

static bool add_stage(const fy_model *model, uint32_t number, fy_stages *game) {
    const fy_model_node *node = &model->nodes.items[number];
    size_t first = fy_player_role(model->game, 0);
    size_t second = model->players > 1 ? fy_player_role(model->game, 1) : FY_NO_ROLE;
    uint32_t rows = node->edge_count > 0 ? fy_model_move_count(model, number, first) : 0;
    uint32_t columns = node->edge_count > 0 ? fy_model_move_count(model, number, second) : 0;
    if (!fy_stages_add(game, rows, columns))
        return false;
    if (node->ends) {
        game->nodes.items[number].sure[0] = fy_model_goal(model, number, first);
        game->nodes.items[number].sure[1] = -game->nodes.items[number].sure[0];
    }
    uint32_t down = fy_model_stride(model, number, first), across = fy_model_stride(model, number, second);
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++)
            if (!add_cell(model, number, node->first_edge + row * down + column * across, game))
                return false;
    return true;
}

static fy_status solve(fy_trial *trial, fy_stages *game, fy_error *error) {
    const fy_model *model = trial->model;
    FY_TRY(fy_lay_out_by_state(trial, error));
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        FY_NEED(add_stage(model, node, game), error);
        if (node % 1024 == 0)
            FY_TRY(fy_model_afford(model, fy_strategy_bytes(&trial->strategy) + fy_stages_bytes(game), error));
    }
    return fy_solve_stages_for(trial, game, error);
}

fy_status fy_solve_by_states(fy_trial *trial, fy_error *error) {
    fy_stages game = {.range = trial->range, .endless = trial->endless};
    fy_status status = solve(trial, &game, error);
    fy_stages_free(&game);
    return status;
}
