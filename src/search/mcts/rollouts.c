#include "search/mcts/rollouts.h"

#include "search/core/ambiguity.h"

#include <string.h>

enum {
    MAX_GAME_LENGTH = 500, /* Random play need not end. */
    MAX_PROBE_GAMES = 32,  /* More say little about a forced move. */
    GAMES_A_LANE = 32,     /* In one call, whose results are all lost if the budget runs out during it. */
};

bool fy_rollouts_start(fy_rollouts *rollouts, const fy_engine *engine, fy_random *seeds, const fy_budget *budget) {
    *rollouts = (fy_rollouts){.engine = engine, .random = {fy_random_next(seeds)}};
    rollouts->machine = fy_machine_new(engine, fy_random_next(seeds), budget);
    return rollouts->machine && (!engine->circuit || fy_move_model_start(&rollouts->model, engine));
}

void fy_rollouts_free(fy_rollouts *rollouts) {
    fy_machine_free(rollouts->machine);
    fy_survey_free(&rollouts->survey);
    fy_survey_free(&rollouts->outcomes);
    free(rollouts->first_rollout.items);
    free(rollouts->kinds.items);
    free(rollouts->picks.items);
    free(rollouts->values.items);
    free(rollouts->joint_moves.items);
    free(rollouts->unended.items);
    free(rollouts->parents.items);
    free(rollouts->children.items);
    free(rollouts->goal_sums.items);
    free(rollouts->gains.items);
    fy_move_model_free(&rollouts->model);
}

static bool make_room(fy_rollouts *rollouts, size_t count) {
    size_t roles = rollouts->engine->roles, words = rollouts->engine->state_words;
    if (!FY_RESIZE(&rollouts->first_rollout, count + 1))
        return false;
    uint32_t *first_rollout = rollouts->first_rollout.items;
    first_rollout[0] = 0;
    for (size_t state = 0; state < count; state++)
        first_rollout[state + 1] = first_rollout[state] + fy_turn_in(&rollouts->survey, roles, state).widest;
    size_t total = first_rollout[count];
    return FY_RESIZE(&rollouts->kinds, total) && FY_RESIZE(&rollouts->picks, total * roles) &&
           FY_RESIZE(&rollouts->values, total * roles) && FY_RESIZE(&rollouts->joint_moves, total * roles) &&
           FY_RESIZE(&rollouts->parents, total * words) && FY_RESIZE(&rollouts->children, total * words) &&
           FY_RESERVE(&rollouts->unended, total) && FY_RESIZE(&rollouts->goal_sums, total * roles) &&
           FY_RESIZE(&rollouts->gains, total * roles);
}

/* Each role goes round its moves from a random one, so that the pairings and the order favour none. */
static void plan_rollouts(fy_rollouts *rollouts, const uint64_t *states, size_t state) {
    size_t roles = rollouts->engine->roles, words = rollouts->engine->state_words;
    size_t first = rollouts->first_rollout.items[state], end = rollouts->first_rollout.items[state + 1];
    for (size_t role = 0; role < roles && first < end; role++) {
        const uint32_t *first_move = rollouts->survey.first_move.items + state * roles + role;
        uint32_t count = first_move[1] - first_move[0];
        uint32_t pick = fy_random_below(&rollouts->random, count);
        for (size_t rollout = first; rollout < end; rollout++) {
            rollouts->picks.items[rollout * roles + role] = pick;
            rollouts->joint_moves.items[rollout * roles + role] = rollouts->survey.moves.items[*first_move + pick];
            pick = pick + 1 == count ? 0 : pick + 1;
        }
    }
    for (size_t rollout = first; rollout < end; rollout++)
        memcpy(rollouts->parents.items + rollout * words, states + state * words, words * sizeof *states);
}

/* Scores the rollouts that end the game, and gathers the other children at the front. */
static void sort_out_endings(fy_rollouts *rollouts) {
    size_t roles = rollouts->engine->roles, words = rollouts->engine->state_words;
    uint64_t *children = rollouts->children.items;
    rollouts->unended.count = 0;
    for (size_t rollout = 0; rollout < rollouts->kinds.count; rollout++) {
        bool ended = rollouts->outcomes.terminal.items[rollout];
        rollouts->kinds.items[rollout] = ended ? FY_ROLLOUT_ENDED : FY_ROLLOUT_UNPLAYED;
        if (ended) {
            for (size_t i = rollout * roles; i < (rollout + 1) * roles; i++)
                rollouts->values.items[i] = (float)rollouts->outcomes.goals.items[i];
        } else {
            memmove(children + rollouts->unended.count * words, children + rollout * words, words * sizeof *children);
            rollouts->unended.items[rollouts->unended.count++] = (uint32_t)rollout;
        }
    }
}

static fy_status play_from(fy_rollouts *rollouts, size_t first, size_t count, uint32_t games, fy_error *error) {
    size_t roles = rollouts->engine->roles;
    fy_playouts playouts = {.starts = rollouts->children.items + first * rollouts->engine->state_words,
                            .count = count,
                            .games = games,
                            .max_length = MAX_GAME_LENGTH,
                            .goal_sums = rollouts->goal_sums.items};
    memset(playouts.goal_sums, 0, count * roles * sizeof(int64_t));
    FY_TRY(fy_machine_playouts(rollouts->machine, &playouts, error));
    if (playouts.played < count * games)
        return FY_STOPPED;
    rollouts->games += playouts.played;
    rollouts->moves += playouts.moves;
    for (size_t i = 0; i < count; i++) {
        size_t rollout = rollouts->unended.items[first + i];
        rollouts->kinds.items[rollout] = FY_ROLLOUT_PLAYED;
        for (size_t role = 0; role < roles; role++)
            rollouts->values.items[rollout * roles + role] = (float)playouts.goal_sums[i * roles + role] / (float)games;
    }
    return FY_OK;
}

static fy_status play_games(fy_rollouts *rollouts, uint32_t games, fy_error *error) {
    size_t lanes = rollouts->engine->lanes, count = rollouts->unended.count;
    size_t run = lanes == 1 ? 1 : FY_MAX(lanes * GAMES_A_LANE / games, (size_t)1);
    fy_status status = FY_OK;
    for (size_t first = 0; first < count && status == FY_OK; first += run)
        status = play_from(rollouts, first, FY_MIN(run, count - first), games, error);
    return status == FY_STOPPED ? FY_OK : status;
}

/* The model knows only a circuit's facts, and the moves of one role at a time. */
static bool add_model_gains(fy_rollouts *rollouts, const uint64_t *states, size_t count) {
    const fy_engine *engine = rollouts->engine;
    const fy_u32_vector *unended = &rollouts->unended;
    memset(rollouts->gains.items, 0, rollouts->gains.count * sizeof(float));
    for (size_t state = 0, end = 0; engine->circuit && state < count; state++) {
        size_t first = end;
        while (end < unended->count && unended->items[end] < rollouts->first_rollout.items[state + 1])
            end++;
        fy_turn turn = fy_turn_in(&rollouts->survey, engine->roles, state);
        if (end - first < 2 || turn.simultaneous || rollouts->kinds.items[unended->items[end - 1]] != FY_ROLLOUT_PLAYED)
            continue;
        fy_siblings siblings = {.mover = turn.mover,
                                .parent = states + state * engine->state_words,
                                .children = rollouts->children.items + first * engine->state_words,
                                .count = end - first,
                                .rows = unended->items + first,
                                .values = rollouts->values.items,
                                .gains = rollouts->gains.items};
        if (!fy_move_model_update(&rollouts->model, &siblings))
            return false;
    }
    return true;
}

fy_status fy_roll_out(fy_rollouts *rollouts, const uint64_t *states, size_t count, uint32_t games, fy_error *error) {
    FY_TRY(fy_machine_survey(rollouts->machine, states, count, &rollouts->survey, error));
    FY_NEED(make_room(rollouts, count), error);
    size_t total = rollouts->kinds.count;
    if (total == 0)
        return FY_OK;
    for (size_t state = 0; state < count; state++)
        plan_rollouts(rollouts, states, state);
    FY_TRY(fy_machine_advance(rollouts->machine, rollouts->parents.items, rollouts->joint_moves.items, total,
                              rollouts->children.items, error));
    FY_TRY(fy_machine_survey(rollouts->machine, rollouts->children.items, total, &rollouts->outcomes, error));
    rollouts->ambiguous |= fy_first_ambiguous(&rollouts->outcomes, rollouts->engine->roles) != SIZE_MAX;
    rollouts->games += total;
    rollouts->moves += total;
    sort_out_endings(rollouts);
    size_t share = (games * count + total / 2) / total;
    FY_TRY(play_games(rollouts, (uint32_t)FY_MAX(FY_MIN(share, (size_t)MAX_PROBE_GAMES), (size_t)1), error));
    return add_model_gains(rollouts, states, count) ? FY_OK : fy_out_of_memory(error);
}
