#include "search/mcts/simulation.h"

#include "search/core/ambiguity.h"

#include <string.h>

/* Guesses. */
enum {
    MAX_GAME_LENGTH = 500, /* Random play need not end. */
    MAX_BRANCH_GAMES = 32, /* More say little about a forced move. */
    GAMES_A_LANE = 32,     /* In one call, whose results are all lost if the budget runs out during it. */
};

bool fy_simulation_start(fy_simulation *simulation, const fy_engine *engine, fy_random *seeds,
                         const fy_budget *budget) {
    *simulation = (fy_simulation){.engine = engine, .random = {fy_random_next(seeds)}};
    simulation->machine = fy_machine_new(engine, fy_random_next(seeds), budget);
    return simulation->machine && (!engine->circuit || fy_move_model_start(&simulation->model, engine));
}

void fy_simulation_free(fy_simulation *simulation) {
    fy_machine_free(simulation->machine);
    fy_survey_free(&simulation->survey);
    fy_survey_free(&simulation->outcomes);
    free(simulation->first_branch.items);
    free(simulation->kinds.items);
    free(simulation->picks.items);
    free(simulation->values.items);
    free(simulation->joint_moves.items);
    free(simulation->unended.items);
    free(simulation->parents.items);
    free(simulation->children.items);
    free(simulation->goal_sums.items);
    free(simulation->gains.items);
    fy_move_model_free(&simulation->model);
}

static bool make_room(fy_simulation *simulation, size_t count) {
    size_t roles = simulation->engine->roles, words = simulation->engine->state_words;
    if (!FY_RESIZE(&simulation->first_branch, count + 1))
        return false;
    uint32_t *first_branch = simulation->first_branch.items;
    first_branch[0] = 0;
    for (size_t state = 0; state < count; state++)
        first_branch[state + 1] = first_branch[state] + fy_turn_in(&simulation->survey, roles, state).widest;
    size_t total = first_branch[count];
    return FY_RESIZE(&simulation->kinds, total) && FY_RESIZE(&simulation->picks, total * roles) &&
           FY_RESIZE(&simulation->values, total * roles) && FY_RESIZE(&simulation->joint_moves, total * roles) &&
           FY_RESIZE(&simulation->parents, total * words) && FY_RESIZE(&simulation->children, total * words) &&
           FY_RESERVE(&simulation->unended, total) && FY_RESIZE(&simulation->goal_sums, total * roles) &&
           FY_RESIZE(&simulation->gains, total * roles);
}

/* Each role goes round its moves from a random one, so that the pairings and the order favour none. */
static void plan_branches(fy_simulation *simulation, const uint64_t *states, size_t state) {
    size_t roles = simulation->engine->roles, words = simulation->engine->state_words;
    size_t first = simulation->first_branch.items[state], end = simulation->first_branch.items[state + 1];
    for (size_t role = 0; role < roles && first < end; role++) {
        const uint32_t *first_move = simulation->survey.first_move.items + state * roles + role;
        uint32_t count = first_move[1] - first_move[0];
        uint32_t pick = fy_random_below(&simulation->random, count);
        for (size_t branch = first; branch < end; branch++) {
            simulation->picks.items[branch * roles + role] = pick;
            simulation->joint_moves.items[branch * roles + role] = simulation->survey.moves.items[*first_move + pick];
            pick = pick + 1 == count ? 0 : pick + 1;
        }
    }
    for (size_t branch = first; branch < end; branch++)
        memcpy(simulation->parents.items + branch * words, states + state * words, words * sizeof *states);
}

/* Scores the branches that end the game, and gathers the other children at the front. */
static void sort_out_endings(fy_simulation *simulation) {
    size_t roles = simulation->engine->roles, words = simulation->engine->state_words;
    uint64_t *children = simulation->children.items;
    simulation->unended.count = 0;
    for (size_t branch = 0; branch < simulation->kinds.count; branch++) {
        bool ended = simulation->outcomes.terminal.items[branch];
        simulation->kinds.items[branch] = ended ? FY_MOVE_ENDED : FY_MOVE_UNPLAYED;
        if (ended) {
            for (size_t i = branch * roles; i < (branch + 1) * roles; i++)
                simulation->values.items[i] = (float)simulation->outcomes.goals.items[i];
        } else {
            memmove(children + simulation->unended.count * words, children + branch * words, words * sizeof *children);
            simulation->unended.items[simulation->unended.count++] = (uint32_t)branch;
        }
    }
}

static fy_status play_from(fy_simulation *simulation, size_t first, size_t count, uint32_t games, fy_error *error) {
    size_t roles = simulation->engine->roles;
    fy_playouts playouts = {.starts = simulation->children.items + first * simulation->engine->state_words,
                            .count = count,
                            .games = games,
                            .max_length = MAX_GAME_LENGTH,
                            .goal_sums = simulation->goal_sums.items};
    memset(playouts.goal_sums, 0, count * roles * sizeof(int64_t));
    FY_TRY(fy_machine_playouts(simulation->machine, &playouts, error));
    if (playouts.played < count * games)
        return fy_fail(error, FY_STOPPED, FY_NOWHERE, "the games were cut short");
    simulation->games += playouts.played;
    simulation->moves += playouts.moves;
    for (size_t i = 0; i < count; i++) {
        size_t branch = simulation->unended.items[first + i];
        simulation->kinds.items[branch] = FY_MOVE_PLAYED;
        for (size_t role = 0; role < roles; role++)
            simulation->values.items[branch * roles + role] =
                (float)playouts.goal_sums[i * roles + role] / (float)games;
    }
    return FY_OK;
}

static fy_status play_games(fy_simulation *simulation, uint32_t games, fy_error *error) {
    size_t lanes = simulation->engine->lanes, count = simulation->unended.count;
    size_t run = lanes == 1 ? 1 : FY_MAX(lanes * GAMES_A_LANE / games, (size_t)1);
    fy_status status = FY_OK;
    for (size_t first = 0; first < count && status == FY_OK; first += run)
        status = play_from(simulation, first, FY_MIN(run, count - first), games, error);
    return status == FY_STOPPED ? FY_OK : status;
}

/* The model knows only a circuit's facts, and the moves of one role at a time. */
static fy_status add_model_gains(fy_simulation *simulation, const uint64_t *states, size_t count, fy_error *error) {
    const fy_engine *engine = simulation->engine;
    const fy_u32_vector *unended = &simulation->unended;
    memset(simulation->gains.items, 0, simulation->gains.count * sizeof(float));
    for (size_t state = 0, end = 0; engine->circuit && state < count; state++) {
        size_t first = end;
        while (end < unended->count && unended->items[end] < simulation->first_branch.items[state + 1])
            end++;
        fy_turn turn = fy_turn_in(&simulation->survey, engine->roles, state);
        if (end - first < 2 || turn.simultaneous || simulation->kinds.items[unended->items[end - 1]] != FY_MOVE_PLAYED)
            continue;
        fy_siblings siblings = {.mover = turn.mover,
                                .parent = states + state * engine->state_words,
                                .children = simulation->children.items + first * engine->state_words,
                                .count = end - first,
                                .rows = unended->items + first,
                                .values = simulation->values.items,
                                .gains = simulation->gains.items};
        FY_TRY(fy_move_model_update(&simulation->model, &siblings, error));
    }
    return FY_OK;
}

fy_status fy_simulate(fy_simulation *simulation, const uint64_t *states, size_t count, uint32_t games,
                      fy_error *error) {
    FY_TRY(fy_machine_survey(simulation->machine, states, count, &simulation->survey, error));
    FY_NEED(make_room(simulation, count), error);
    size_t total = simulation->kinds.count;
    if (total == 0)
        return FY_OK;
    for (size_t state = 0; state < count; state++)
        plan_branches(simulation, states, state);
    FY_TRY(fy_machine_advance(simulation->machine, simulation->parents.items, simulation->joint_moves.items, total,
                              simulation->children.items, error));
    FY_TRY(fy_machine_survey(simulation->machine, simulation->children.items, total, &simulation->outcomes, error));
    simulation->ambiguous |= fy_has_ambiguous(&simulation->outcomes);
    simulation->games += total;
    simulation->moves += total;
    sort_out_endings(simulation);
    size_t share = (games * count + total / 2) / total;
    FY_TRY(play_games(simulation, (uint32_t)FY_MAX(FY_MIN(share, (size_t)MAX_BRANCH_GAMES), (size_t)1), error));
    return add_model_gains(simulation, states, count, error);
}
