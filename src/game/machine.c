#include "game/backend.h"

enum { NEUTRAL_ESTIMATE = 50 };

static const fy_backend *backend_of(const fy_machine *machine) {
    return machine->engine->inside->backend;
}

fy_machine *fy_machine_new(const fy_engine *engine, uint64_t seed, const fy_budget *budget) {
    fy_machine *machine = FY_ALLOCATE(fy_machine, 1);
    if (!machine)
        return NULL;
    *machine = (fy_machine){engine, budget, .random = {seed}};
    machine->random.state = fy_random_next(&machine->random); /* Neighbouring seeds get unrelated streams. */
    machine->data = backend_of(machine)->new_machine(machine);
    if (machine->data)
        return machine;
    fy_machine_free(machine);
    return NULL;
}

void fy_machine_free(fy_machine *machine) {
    if (!machine)
        return;
    backend_of(machine)->free_machine(machine->data);
    fy_eval_free(machine->eval);
    free((void *)machine->facts.items);
    free((void *)machine->moves.items);
    free((void *)machine->answers.items);
    free(machine->scores.items);
    free(machine->goals.items);
    free(machine);
}

void fy_survey_free(fy_survey *survey) {
    free(survey->terminal.items);
    free(survey->goals.items);
    free(survey->goal_counts.items);
    free(survey->first_move.items);
    free(survey->moves.items);
    *survey = (fy_survey){0};
}

fy_status fy_machine_survey(fy_machine *machine, const uint64_t *states, size_t count, fy_survey *survey,
                            fy_error *error) {
    size_t places = count * machine->engine->roles;
    FY_NEED(FY_RESIZE(&survey->terminal, count), error);
    FY_NEED(FY_RESIZE(&survey->goals, places), error);
    FY_NEED(FY_RESIZE(&survey->goal_counts, places), error);
    FY_NEED(FY_RESIZE(&survey->first_move, places + 1), error);
    for (size_t i = 0; i < places; i++) {
        survey->goals.items[i] = 0;
        survey->goal_counts.items[i] = 0;
    }
    survey->moves.count = 0;
    survey->first_move.items[0] = 0;
    return backend_of(machine)->survey(machine, states, count, survey, error);
}

fy_status fy_machine_advance(fy_machine *machine, const uint64_t *states, const fy_move *joint_moves, size_t count,
                             uint64_t *children, fy_error *error) {
    return backend_of(machine)->advance(machine, states, joint_moves, count, children, error);
}

fy_status fy_machine_goals(fy_machine *machine, const uint64_t *state, size_t role, fy_int_vector *goals,
                           fy_error *error) {
    return backend_of(machine)->goals(machine, state, role, goals, error);
}

fy_status fy_machine_playouts(fy_machine *machine, fy_playouts *playouts, fy_error *error) {
    return playouts->games > 0 ? backend_of(machine)->playouts(machine, playouts, error) : FY_OK;
}

fy_status fy_machine_suppose(fy_machine *machine, const fy_move *joint_move, fy_error *error) {
    const fy_engine *engine = machine->engine;
    FY_NEED(FY_RESIZE(&machine->moves, engine->roles), error);
    for (size_t role = 0; role < engine->roles; role++)
        machine->moves.items[role] = fy_engine_move_term(engine, joint_move[role]);
    return fy_eval_set_moves(machine->eval, engine->game->roles.items, machine->moves.items, engine->roles, error);
}

fy_status fy_machine_look_at(fy_machine *machine, const uint64_t *state, const fy_move *joint_move, fy_error *error) {
    const fy_game *game = machine->engine->game;
    if (!machine->eval && (machine->eval = fy_eval_new(&game->program, &game->statics)))
        fy_eval_set_budget(machine->eval, machine->budget);
    FY_NEED(machine->eval && backend_of(machine)->unpack(machine->engine, state, &machine->facts), error);
    FY_TRY(fy_eval_set_state(machine->eval, machine->facts.items, machine->facts.count, error));
    return joint_move ? fy_machine_suppose(machine, joint_move, error) : FY_OK;
}

fy_status fy_machine_estimate(fy_machine *machine, const uint64_t *state, const fy_move *joint_move, int *values,
                              fy_error *error) {
    const fy_term_vector *roles = &machine->engine->game->roles;
    fy_int_vector *scores = &machine->scores;
    FY_TRY(fy_machine_look_at(machine, state, joint_move, error));
    for (size_t role = 0; role < roles->count; role++) {
        FY_TRY(fy_eval_scores(machine->eval, FY_UTILITY, roles->items[role], scores, error));
        if (scores->count == 0)
            FY_TRY(fy_eval_scores(machine->eval, FY_GOAL, roles->items[role], scores, error));
        values[role] = scores->count ? scores->items[scores->count - 1] : NEUTRAL_ESTIMATE;
    }
    return FY_OK;
}
