/* Playouts, solving and choosing a move, which run on whichever engine suits the game. */
#include "api/objects.h"

#include "search/player/agent.h"

enum { DEFAULT_PLAYOUT_LENGTH = 10000 };

static const fy_player_kind player_kinds[] = {
    [FERRY_PLAYER_AUTO] = FY_PLAYER_AUTO,
    [FERRY_PLAYER_RANDOM] = FY_PLAYER_RANDOM,
    [FERRY_PLAYER_DEEPENING] = FY_PLAYER_DEEPENING,
    [FERRY_PLAYER_MCTS] = FY_PLAYER_MCTS,
};

fy_player_kind fy_api_player(const ferry_machine *machine) {
    return player_kinds[machine->options[FERRY_OPTION_PLAYER]];
}

uint32_t fy_api_depth(const ferry_machine *machine, uint32_t otherwise) {
    uint64_t depth = machine->options[FERRY_OPTION_DEPTH];
    return depth > 0 ? (uint32_t)depth : otherwise;
}

/* Leaves the origin's facts in `terms`. */
static fy_status list_facts(ferry_machine *machine, const fy_term *origin, fy_error *error) {
    machine->terms.count = 0;
    for (; origin->kind == FY_COMPOUND; origin = origin->args[1])
        FY_NEED(FY_PUSH(&machine->terms, origin->args[0]), error);
    return FY_OK;
}

void fy_api_drop_lanes(ferry_machine *machine) {
    fy_machine_free(machine->lanes);
    machine->lanes = NULL;
}

static fy_status open_engine(ferry_machine *machine, const fy_term *origin, fy_error *error) {
    if (machine->lanes && machine->lanes_origin == origin)
        return FY_OK;
    fy_api_drop_lanes(machine);
    machine->lanes_origin = origin;
    FY_TRY(list_facts(machine, origin, error));
    return fy_session_need_best_engine(&machine->session, &machine->terms, error);
}

/* States of one origin. */
typedef struct {
    ferry_machine *machine;
    const ferry_state *const *states;
    size_t count;
    uint32_t games;
} batch;

static fy_status play_packed(const batch *self, uint64_t *starts, int64_t *goal_sums, fy_error *error) {
    ferry_machine *machine = self->machine;
    const fy_engine *engine = machine->session.engine;
    for (size_t i = 0; i < self->count; i++) {
        const fy_term_vector *facts = &self->states[i]->facts;
        FY_TRY(fy_engine_pack(engine, facts->items, facts->count, starts + i * engine->state_words, error));
    }
    fy_playouts playouts = {.starts = starts,
                            .count = self->count,
                            .games = self->games,
                            .max_length = fy_api_depth(machine, DEFAULT_PLAYOUT_LENGTH),
                            .goal_sums = goal_sums};
    FY_TRY(fy_machine_playouts(machine->lanes, &playouts, error));
    if (playouts.played < self->count * (uint64_t)self->games)
        return fy_fail(error, FY_STOPPED, FY_NOWHERE, "stopped before all of the games were played");
    for (size_t i = 0; i < self->count * engine->roles; i++)
        FY_NEED(FY_PUSH(&machine->mean_goals, (double)goal_sums[i] / self->games), error);
    machine->tally.moves += playouts.moves;
    machine->tally.unfinished += playouts.unfinished;
    return FY_OK;
}

static fy_status play_batch(const fy_engine *engine, void *context, fy_error *error) {
    const batch *self = context;
    ferry_machine *machine = self->machine;
    if (!machine->lanes)
        machine->lanes = fy_machine_new(engine, fy_random_next(&machine->random), &machine->session.budget);
    uint64_t *starts = FY_ALLOCATE(uint64_t, self->count * engine->state_words);
    int64_t *goal_sums = FY_ALLOCATE(int64_t, self->count * engine->roles);
    fy_status status =
        machine->lanes && starts && goal_sums ? play_packed(self, starts, goal_sums, error) : fy_out_of_memory(error);
    free(starts);
    free(goal_sums);
    if (status != FY_OK)
        fy_api_drop_lanes(machine);
    return status;
}

static fy_status playouts(ferry_machine *machine, const ferry_state *const *states, size_t count, uint32_t games,
                          fy_error *error) {
    if (games == 0)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "a mean needs at least one game");
    for (size_t i = 0; i < count; i++)
        FY_TRY(fy_api_begin(machine, states[i], 0, error));
    machine->tally = (ferry_tally){0};
    machine->mean_goals.count = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && states[end]->origin == states[first]->origin)
            end++;
        FY_TRY(open_engine(machine, states[first]->origin, error));
        batch run = {.machine = machine, .states = states + first, .count = end - first, .games = games};
        FY_TRY(fy_session_run(&machine->session, play_batch, &run, error));
    }
    machine->tally.mean_goals = machine->mean_goals.items;
    return FY_OK;
}

ferry_status ferry_playouts(ferry_machine *machine, const ferry_state *const *states, size_t count, uint32_t games,
                            const ferry_tally **tally, ferry_error *error) {
    fy_error cause;
    fy_status status = playouts(machine, states, count, games, &cause);
    *tally = status == FY_OK ? &machine->tally : NULL;
    return fy_api_result(machine->game->rules->source, status, &cause, error);
}

static void lend_values(ferry_machine *machine) {
    const fy_expectation *found = &machine->best.expectation;
    for (size_t player = 0; player < found->bounds.count; player++) {
        machine->value_bounds[2 * player] = found->bounds.items[player].least;
        machine->value_bounds[2 * player + 1] = found->bounds.items[player].most;
    }
    machine->solution.values = found->values.count > 0 ? found->values.items : NULL;
    machine->solution.value_error = fy_expectation_has_error(found) ? found->error : -1;
    machine->solution.value_bounds = found->bounds.count > 0 ? machine->value_bounds : NULL;
}

fy_status fy_api_solve(ferry_machine *machine, const ferry_state *state, bool strategy, fy_error *error) {
    FY_TRY(fy_api_begin(machine, state, 0, error));
    machine->positioned = false;
    FY_TRY(fy_history_start_at(&machine->session.history, &state->facts, error));
    fy_api_drop_lanes(machine);
    fy_solve_request options = {.depth = fy_api_depth(machine, FY_ANY_DEPTH), .strategy = strategy};
    const fy_solution *best = &machine->best;
    FY_TRY(fy_session_solve(&machine->session, options, &machine->best, error));
    machine->solution = (ferry_solution){.found = best->found,
                                         .proven = best->proven,
                                         .shortest = best->shortest,
                                         .goals = best->found ? best->goals.items : NULL,
                                         .length = best->length,
                                         .line = best->found ? best->lines.items : NULL,
                                         .states = best->states};
    lend_values(machine);
    return FY_OK;
}

ferry_status ferry_solve(ferry_machine *machine, const ferry_state *state, const ferry_solution **solution,
                         ferry_error *error) {
    fy_error cause;
    fy_status status = fy_api_solve(machine, state, false, &cause);
    *solution = status == FY_OK ? &machine->solution : NULL;
    return fy_api_result(machine->game->rules->source, status, &cause, error);
}

static fy_status choose(ferry_machine *machine, const ferry_state *state, size_t role, fy_error *error) {
    fy_decision choice;
    FY_TRY(fy_api_begin(machine, state, role, error));
    FY_TRY(list_facts(machine, state->origin, error));
    fy_session *session = &machine->session;
    FY_TRY(fy_session_need_player(session, fy_api_player(machine), &machine->terms, error));
    if (machine->game->rules->has_percepts) {
        fy_fail(error, FY_INVALID, FY_NOWHERE, "the game has percepts, so a player may not be shown the state");
        fy_suggest(error, "use ferry_choose_by_percepts");
        return FY_INVALID;
    }
    FY_TRY(session->agent
               ? fy_agent_choose_openly(session->agent, role, &state->facts, &session->budget, &choice, error)
               : fy_player_choose(session->player, &state->facts, role, &session->budget, &choice, error));
    machine->choice = (ferry_choice){
        .move = choice.best.move, .value = choice.best.value.utility, .proven = choice.best.value.proven};
    return FY_OK;
}

ferry_status ferry_choose_move(ferry_machine *machine, const ferry_state *state, size_t role,
                               const ferry_choice **choice, ferry_error *error) {
    fy_error cause;
    fy_status status = choose(machine, state, role, &cause);
    *choice = status == FY_OK ? &machine->choice : NULL;
    return fy_api_result(machine->game->rules->source, status, &cause, error);
}
