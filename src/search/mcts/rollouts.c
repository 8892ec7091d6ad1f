#include "search/mcts/rollouts.h"

#include "search/core/ambiguity.h"

#include <string.h>

enum {
    MAX_GAME_LENGTH = 500, /* Random play need not end. */
    MAX_PROBE_GAMES = 32,  /* More say little about a forced move. */
    GAMES_A_LANE = 32,     /* In one call, whose results are all lost if the budget runs out during it. */
};

bool fy_prober_start(fy_prober *prober, const fy_engine *engine, fy_random *seeds, const fy_budget *budget) {
    *prober = (fy_prober){.engine = engine, .random = {fy_random_next(seeds)}};
    prober->machine = fy_machine_new(engine, fy_random_next(seeds), budget);
    return prober->machine && (!engine->circuit || fy_hunch_model_start(&prober->model, engine));
}

void fy_prober_free(fy_prober *prober) {
    fy_machine_free(prober->machine);
    fy_survey_free(&prober->survey);
    fy_survey_free(&prober->outcomes);
    free(prober->first_probe.items);
    free(prober->kinds.items);
    free(prober->picks.items);
    free(prober->values.items);
    free(prober->joint_moves.items);
    free(prober->unended.items);
    free(prober->parents.items);
    free(prober->children.items);
    free(prober->goal_sums.items);
    free(prober->gains.items);
    fy_hunch_model_free(&prober->model);
}

static bool make_room(fy_prober *prober, size_t count) {
    size_t roles = prober->engine->roles, words = prober->engine->state_words;
    if (!FY_RESIZE(&prober->first_probe, count + 1))
        return false;
    uint32_t *first_probe = prober->first_probe.items;
    first_probe[0] = 0;
    for (size_t state = 0; state < count; state++)
        first_probe[state + 1] = first_probe[state] + fy_turn_in(&prober->survey, roles, state).widest;
    size_t probes = first_probe[count];
    return FY_RESIZE(&prober->kinds, probes) && FY_RESIZE(&prober->picks, probes * roles) &&
           FY_RESIZE(&prober->values, probes * roles) && FY_RESIZE(&prober->joint_moves, probes * roles) &&
           FY_RESIZE(&prober->parents, probes * words) && FY_RESIZE(&prober->children, probes * words) &&
           FY_RESERVE(&prober->unended, probes) && FY_RESIZE(&prober->goal_sums, probes * roles) &&
           FY_RESIZE(&prober->gains, probes * roles);
}

/* Each role goes round its moves from a random one, so that the pairings and the order favour none. */
static void plan_probes(fy_prober *prober, const uint64_t *states, size_t state) {
    size_t roles = prober->engine->roles, words = prober->engine->state_words;
    size_t first = prober->first_probe.items[state], end = prober->first_probe.items[state + 1];
    for (size_t role = 0; role < roles && first < end; role++) {
        const uint32_t *first_move = prober->survey.first_move.items + state * roles + role;
        uint32_t count = first_move[1] - first_move[0];
        uint32_t pick = fy_random_below(&prober->random, count);
        for (size_t probe = first; probe < end; probe++) {
            prober->picks.items[probe * roles + role] = pick;
            prober->joint_moves.items[probe * roles + role] = prober->survey.moves.items[*first_move + pick];
            pick = pick + 1 == count ? 0 : pick + 1;
        }
    }
    for (size_t probe = first; probe < end; probe++)
        memcpy(prober->parents.items + probe * words, states + state * words, words * sizeof *states);
}

/* Scores the probes that end the game, and gathers the other children at the front. */
static void sort_out_endings(fy_prober *prober) {
    size_t roles = prober->engine->roles, words = prober->engine->state_words;
    uint64_t *children = prober->children.items;
    prober->unended.count = 0;
    for (size_t probe = 0; probe < prober->kinds.count; probe++) {
        bool ended = prober->outcomes.terminal.items[probe];
        prober->kinds.items[probe] = ended ? FY_PROBE_ENDED : FY_PROBE_UNPLAYED;
        if (ended) {
            for (size_t i = probe * roles; i < (probe + 1) * roles; i++)
                prober->values.items[i] = (float)prober->outcomes.goals.items[i];
        } else {
            memmove(children + prober->unended.count * words, children + probe * words, words * sizeof *children);
            prober->unended.items[prober->unended.count++] = (uint32_t)probe;
        }
    }
}

static fy_status play_from(fy_prober *prober, size_t first, size_t count, uint32_t games, fy_error *error) {
    size_t roles = prober->engine->roles;
    fy_playouts playouts = {.starts = prober->children.items + first * prober->engine->state_words,
                            .count = count,
                            .games = games,
                            .max_length = MAX_GAME_LENGTH,
                            .goal_sums = prober->goal_sums.items};
    memset(playouts.goal_sums, 0, count * roles * sizeof(int64_t));
    FY_TRY(fy_machine_playouts(prober->machine, &playouts, error));
    if (playouts.played < count * games)
        return FY_STOPPED;
    prober->games += playouts.played;
    prober->moves += playouts.moves;
    for (size_t i = 0; i < count; i++) {
        size_t probe = prober->unended.items[first + i];
        prober->kinds.items[probe] = FY_PROBE_PLAYED;
        for (size_t role = 0; role < roles; role++)
            prober->values.items[probe * roles + role] = (float)playouts.goal_sums[i * roles + role] / (float)games;
    }
    return FY_OK;
}

static fy_status play_games(fy_prober *prober, uint32_t games, fy_error *error) {
    size_t lanes = prober->engine->lanes, count = prober->unended.count;
    size_t run = lanes == 1 ? 1 : FY_MAX(lanes * GAMES_A_LANE / games, (size_t)1);
    fy_status status = FY_OK;
    for (size_t first = 0; first < count && status == FY_OK; first += run)
        status = play_from(prober, first, FY_MIN(run, count - first), games, error);
    return status == FY_STOPPED ? FY_OK : status;
}

/* The model knows only a circuit's facts, and the moves of one role at a time. */
static bool add_hunches(fy_prober *prober, const uint64_t *states, size_t count) {
    const fy_engine *engine = prober->engine;
    const fy_u32_vector *unended = &prober->unended;
    memset(prober->gains.items, 0, prober->gains.count * sizeof(float));
    for (size_t state = 0, end = 0; engine->circuit && state < count; state++) {
        size_t first = end;
        while (end < unended->count && unended->items[end] < prober->first_probe.items[state + 1])
            end++;
        fy_turn turn = fy_turn_in(&prober->survey, engine->roles, state);
        if (end - first < 2 || turn.simultaneous || prober->kinds.items[unended->items[end - 1]] != FY_PROBE_PLAYED)
            continue;
        fy_siblings siblings = {.mover = turn.mover,
                                .parent = states + state * engine->state_words,
                                .children = prober->children.items + first * engine->state_words,
                                .count = end - first,
                                .rows = unended->items + first,
                                .values = prober->values.items,
                                .gains = prober->gains.items};
        if (!fy_hunch(&prober->model, &siblings))
            return false;
    }
    return true;
}

fy_status fy_probe(fy_prober *prober, const uint64_t *states, size_t count, uint32_t games, fy_error *error) {
    FY_TRY(fy_machine_survey(prober->machine, states, count, &prober->survey, error));
    if (!make_room(prober, count))
        return fy_out_of_memory(error);
    size_t probes = prober->kinds.count;
    if (probes == 0)
        return FY_OK;
    for (size_t state = 0; state < count; state++)
        plan_probes(prober, states, state);
    FY_TRY(fy_machine_advance(prober->machine, prober->parents.items, prober->joint_moves.items, probes,
                              prober->children.items, error));
    FY_TRY(fy_machine_survey(prober->machine, prober->children.items, probes, &prober->outcomes, error));
    prober->ambiguous |= fy_first_ambiguous(&prober->outcomes, prober->engine->roles) != SIZE_MAX;
    prober->games += probes;
    prober->moves += probes;
    sort_out_endings(prober);
    size_t share = (games * count + probes / 2) / probes;
    FY_TRY(play_games(prober, (uint32_t)FY_MAX(FY_MIN(share, (size_t)MAX_PROBE_GAMES), (size_t)1), error));
    return add_hunches(prober, states, count) ? FY_OK : fy_out_of_memory(error);
}
