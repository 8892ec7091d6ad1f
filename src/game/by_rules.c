/* What a machine answers on the evaluator: everything if that is its engine, and otherwise what its circuit cannot. */
#include "game/backend.h"
#include "kernel/kernel.h"

static fy_status ask(fy_machine *machine, fy_keyword keyword, const fy_term *role, fy_error *error) {
    return fy_eval_ask(machine->eval, keyword, role, &machine->answers, error);
}

static fy_status best_goal(fy_machine *machine, size_t role, int *goal, fy_error *error) {
    fy_int_vector *scores = &machine->scores;
    FY_TRY(fy_eval_scores(machine->eval, FY_GOAL, machine->engine->game->roles.items[role], scores, error));
    *goal = scores->count ? scores->items[scores->count - 1] : 0;
    return FY_OK;
}

static fy_status list_moves(fy_machine *machine, size_t role, fy_u32_vector *moves, fy_error *error) {
    fy_term_vector *legal = &machine->answers;
    FY_TRY(ask(machine, FY_LEGAL, machine->engine->game->roles.items[role], error));
    fy_terms_sort(legal->items, legal->count);
    FY_NEED(FY_RESERVE(moves, moves->count + legal->count), error);
    for (size_t i = 0; i < legal->count; i++)
        if (!fy_engine_find_move(machine->engine, role, legal->items[i], &moves->items[moves->count++]))
            return fy_escaped(error);
    return FY_OK;
}

fy_status fy_survey_moves_by_rules(fy_machine *machine, size_t index, fy_survey *survey, fy_error *error) {
    size_t roles = machine->engine->roles;
    FY_TRY(ask(machine, FY_TERMINAL, NULL, error));
    survey->terminal.items[index] = machine->answers.count > 0;
    for (size_t role = 0; role < roles; role++) {
        if (!survey->terminal.items[index])
            FY_TRY(list_moves(machine, role, &survey->moves, error));
        survey->first_move.items[index * roles + role + 1] = (uint32_t)survey->moves.count;
    }
    return FY_OK;
}

fy_status fy_survey_goals_by_rules(fy_machine *machine, size_t index, fy_survey *survey, fy_error *error) {
    size_t roles = machine->engine->roles;
    for (size_t role = 0; role < roles; role++) {
        FY_TRY(best_goal(machine, role, &survey->goals.items[index * roles + role], error));
        survey->goal_counts.items[index * roles + role] = (uint32_t)machine->scores.count;
    }
    return FY_OK;
}

/* Makes a random joint move, unless some role has none. */
static fy_status play_at_random(fy_machine *machine, bool *stuck, fy_error *error) {
    const fy_term_vector *roles = &machine->engine->game->roles, *answers = &machine->answers;
    for (size_t role = 0; role < roles->count; role++) {
        FY_TRY(ask(machine, FY_LEGAL, roles->items[role], error));
        *stuck = answers->count == 0;
        if (*stuck)
            return FY_OK;
        machine->moves.items[role] = answers->items[fy_random_below(&machine->random, (uint32_t)answers->count)];
    }
    FY_TRY(fy_eval_set_moves(machine->eval, roles->items, machine->moves.items, roles->count, error));
    FY_TRY(ask(machine, FY_NEXT, NULL, error));
    return fy_eval_set_state(machine->eval, answers->items, answers->count, error);
}

fy_status fy_play_out_by_rules(fy_machine *machine, fy_playouts *playouts, size_t start, const uint64_t *state,
                               uint64_t length, fy_error *error) {
    size_t roles = machine->engine->roles;
    FY_NEED(FY_RESIZE(&machine->moves, roles) && FY_RESIZE(&machine->goals, roles), error);
    uint64_t moves = 0;
    bool ended = false, stuck = false;
    FY_TRY(fy_machine_look_at(machine, state, NULL, error));
    for (; !stuck; moves += !stuck) {
        FY_TRY(ask(machine, FY_TERMINAL, NULL, error));
        ended = machine->answers.count > 0;
        if (ended || (playouts->max_length && length + moves == playouts->max_length))
            break;
        FY_TRY(play_at_random(machine, &stuck, error));
    }
    for (size_t role = 0; role < roles; role++)
        FY_TRY(best_goal(machine, role, &machine->goals.items[role], error));
    for (size_t role = 0; role < roles; role++) /* Only now, so that a game that is stopped counts for nothing. */
        fy_record_goal(playouts, start * roles + role, machine->goals.items[role], 1);
    machine->moves_by_rules += moves;
    playouts->played++;
    playouts->unfinished += !ended;
    playouts->stuck += stuck;
    playouts->moves += moves;
    playouts->lane_steps += moves;
    return FY_OK;
}
