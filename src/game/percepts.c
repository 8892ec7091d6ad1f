/* What roles are told after a step. Only the evaluator knows, so a circuit has no gates for it and plays no slower. */
#include "game/backend.h"
#include "game/position.h"

/* The evaluator holds the state and the joint move. */
static fy_status perceive(const fy_game *game, fy_eval *eval, const fy_term *const *joint_move, size_t role,
                          fy_term_vector *percepts, fy_error *error) {
    percepts->count = 0;
    if (game->has_percepts)
        FY_TRY(fy_eval_ask(eval, FY_SEES, game->roles.items[role], percepts, error));
    for (size_t mover = 0; !game->has_percepts && mover < game->roles.count; mover++) {
        const fy_term *args[] = {game->roles.items[mover], joint_move[mover]};
        const fy_term *did = fy_compound(game->terms, fy_atom(game->terms, "did"), 2, args);
        FY_NEED(did && FY_PUSH(percepts, did), error);
    }
    fy_terms_sort(percepts->items, percepts->count);
    return FY_OK;
}

fy_status fy_position_percepts(const fy_position *position, const fy_term *const *joint_move, size_t role,
                               fy_term_vector *percepts, fy_error *error) {
    const fy_term_vector *roles = &position->game->roles;
    FY_TRY(fy_eval_set_state(position->eval, position->facts.items, position->facts.count, error));
    FY_TRY(fy_eval_set_moves(position->eval, roles->items, joint_move, roles->count, error));
    return perceive(position->game, position->eval, joint_move, role, percepts, error);
}

static fy_status list_percepts(fy_machine *machine, const fy_term **lists, fy_error *error) {
    const fy_game *game = machine->engine->game;
    fy_term_vector *percepts = &machine->facts; /* The evaluator has its own copy of them. */
    for (size_t role = 0; role < game->roles.count; role++) {
        percepts->count = 0;
        if (role != game->chance)
            FY_TRY(perceive(game, machine->eval, machine->moves.items, role, percepts, error));
        lists[role] = fy_list(game->terms, percepts->count, percepts->items);
        FY_NEED(lists[role], error);
    }
    return FY_OK;
}

fy_status fy_machine_percepts(fy_machine *machine, const uint64_t *states, const fy_move *joint_moves, size_t count,
                              const fy_term **percepts, fy_error *error) {
    size_t words = machine->engine->state_words, roles = machine->engine->roles;
    for (size_t i = 0; i < count; i++) {
        const uint64_t *state = states + i * words;
        if (i == 0 || memcmp(state, state - words, words * sizeof *state) != 0)
            FY_TRY(fy_machine_look_at(machine, state, NULL, error));
        FY_TRY(fy_machine_suppose(machine, joint_moves + i * roles, error));
        FY_TRY(list_percepts(machine, percepts + i * roles, error));
    }
    return FY_OK;
}
