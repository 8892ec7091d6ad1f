/* The state machine on the evaluator. A state is interned as one term, and packed as that term's number. A move is
 * the number of its term. */
#include "game/backend.h"

typedef struct {
    fy_term_vector answers;
    fy_u32_vector ids;
    int goals[]; /* By role. */
} workspace;

static void free_engine(void *data) {
    fy_terms_free(data);
}

/* Terms outlast the search that made them, so it must leave room for whatever is tried next. */
static size_t bytes(const fy_engine *engine) {
    enum { SPARE_PERCENT = 30 };
    return fy_terms_forecast(engine->inside->data, SPARE_PERCENT) +
           fy_terms_forecast(engine->game->terms, SPARE_PERCENT);
}

/* Reorders `facts`, so that equal sets make equal terms. */
static bool intern_state(const fy_engine *engine, fy_term_vector *facts, fy_u32_vector *ids, uint64_t *state) {
    if (!FY_RESERVE(ids, facts->count))
        return false;
    for (size_t i = 0; i < facts->count; i++)
        ids->items[i] = facts->items[i]->id;
    facts->count = fy_sort_unique_u32(ids->items, facts->count);
    for (size_t i = 0; i < facts->count; i++)
        facts->items[i] = fy_term_by_id(engine->game->terms, ids->items[i]);
    fy_terms *states = engine->inside->data;
    const fy_term *term = fy_compound(states, fy_nil(states), facts->count, facts->items);
    *state = term ? term->id : 0;
    return term != NULL;
}

static bool copy_terms(fy_term_vector *into, const fy_term *const *terms, size_t count) {
    if (!FY_RESIZE(into, count))
        return false;
    for (size_t i = 0; i < count; i++)
        into->items[i] = terms[i];
    return true;
}

static fy_status pack(const fy_engine *engine, const fy_term *const *facts, size_t count, uint64_t *state,
                      fy_error *error) {
    fy_term_vector copy = {0};
    fy_u32_vector ids = {0};
    bool packed = copy_terms(&copy, facts, count) && intern_state(engine, &copy, &ids, state);
    free((void *)copy.items);
    free(ids.items);
    return packed ? FY_OK : fy_out_of_memory(error);
}

static bool unpack(const fy_engine *engine, const uint64_t *state, fy_term_vector *facts) {
    const fy_term *term = fy_term_by_id(engine->inside->data, (uint32_t)*state);
    return copy_terms(facts, term->args, term->arity);
}

static const fy_term *move_term(const fy_engine *engine, fy_move move) {
    return fy_term_by_id(engine->game->terms, move);
}

static bool find_move(const fy_engine *engine, size_t role, const fy_term *term, fy_move *move) {
    *move = term->id;
    return role < engine->roles;
}

static void *new_machine(fy_machine *machine) {
    return calloc(1, sizeof(workspace) + machine->engine->roles * sizeof(int));
}

static void free_machine(void *data) {
    workspace *space = data;
    if (!space)
        return;
    free((void *)space->answers.items);
    free(space->ids.items);
    free(space);
}

static fy_status ask(fy_machine *machine, fy_keyword keyword, const fy_term *role, fy_error *error) {
    return fy_eval_ask(machine->eval, keyword, role, &((workspace *)machine->data)->answers, error);
}

static fy_status best_goal(fy_machine *machine, size_t role, int *goal, fy_error *error) {
    fy_int_vector *scores = &machine->scores;
    FY_TRY(fy_eval_scores(machine->eval, FY_GOAL, machine->engine->game->roles.items[role], scores, error));
    *goal = scores->count ? scores->items[scores->count - 1] : 0;
    return FY_OK;
}

static fy_status list_moves(fy_machine *machine, size_t role, fy_u32_vector *moves, fy_error *error) {
    fy_term_vector *legal = &((workspace *)machine->data)->answers;
    FY_TRY(ask(machine, FY_LEGAL, machine->engine->game->roles.items[role], error));
    fy_terms_sort(legal->items, legal->count);
    for (size_t i = 0; i < legal->count; i++)
        if (!FY_PUSH(moves, legal->items[i]->id))
            return fy_out_of_memory(error);
    return FY_OK;
}

static fy_status survey(fy_machine *machine, const uint64_t *states, size_t count, fy_survey *out, fy_error *error) {
    const workspace *space = machine->data;
    for (size_t i = 0, place = 0; i < count; i++) {
        FY_TRY(fy_machine_look_at(machine, &states[i], NULL, error));
        FY_TRY(ask(machine, FY_TERMINAL, NULL, error));
        out->terminal.items[i] = space->answers.count > 0;
        for (size_t role = 0; role < machine->engine->roles; role++, place++) {
            if (out->terminal.items[i]) {
                FY_TRY(best_goal(machine, role, &out->goals.items[place], error));
                out->goal_counts.items[place] = (uint32_t)machine->scores.count;
            } else {
                FY_TRY(list_moves(machine, role, &out->moves, error));
            }
            out->first_move.items[place + 1] = (uint32_t)out->moves.count;
        }
    }
    return FY_OK;
}

static fy_status advance(fy_machine *machine, const uint64_t *states, const fy_move *joint_moves, size_t count,
                         uint64_t *children, fy_error *error) {
    workspace *space = machine->data;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || states[i] != states[i - 1]) /* Siblings share what was derived from their parent. */
            FY_TRY(fy_machine_look_at(machine, &states[i], NULL, error));
        FY_TRY(fy_machine_suppose(machine, joint_moves + i * machine->engine->roles, error));
        FY_TRY(ask(machine, FY_NEXT, NULL, error));
        if (!intern_state(machine->engine, &space->answers, &space->ids, &children[i]))
            return fy_out_of_memory(error);
    }
    return FY_OK;
}

static fy_status goals(fy_machine *machine, const uint64_t *state, size_t role, fy_int_vector *values,
                       fy_error *error) {
    FY_TRY(fy_machine_look_at(machine, state, NULL, error));
    return fy_eval_scores(machine->eval, FY_GOAL, machine->engine->game->roles.items[role], values, error);
}

/* Makes a random joint move, unless some role has none. */
static fy_status play_at_random(fy_machine *machine, bool *stuck, fy_error *error) {
    const fy_term_vector *roles = &machine->engine->game->roles;
    const fy_term_vector *answers = &((workspace *)machine->data)->answers;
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

static fy_status play_out(fy_machine *machine, fy_playouts *playouts, size_t start, fy_error *error) {
    const fy_term_vector *terminal = &((workspace *)machine->data)->answers;
    size_t roles = machine->engine->roles;
    uint64_t length = 0;
    bool ended = false, stuck = false;
    FY_TRY(fy_machine_look_at(machine, &playouts->starts[start], NULL, error));
    for (; !stuck; length += !stuck) {
        FY_TRY(ask(machine, FY_TERMINAL, NULL, error));
        ended = terminal->count > 0;
        if (ended || (playouts->max_length && length == playouts->max_length))
            break;
        FY_TRY(play_at_random(machine, &stuck, error));
    }
    int *scores = ((workspace *)machine->data)->goals;
    for (size_t role = 0; role < roles; role++)
        FY_TRY(best_goal(machine, role, &scores[role], error));
    for (size_t role = 0; role < roles; role++) /* Only now, so that a game that is stopped counts for nothing. */
        fy_record_goal(playouts, start * roles + role, scores[role], 1);
    playouts->played++;
    playouts->unfinished += !ended;
    playouts->stuck += stuck;
    playouts->moves += length;
    playouts->lane_steps += length;
    return FY_OK;
}

static fy_status playouts(fy_machine *machine, fy_playouts *request, fy_error *error) {
    if (!FY_RESIZE(&machine->moves, machine->engine->roles))
        return fy_out_of_memory(error);
    for (size_t start = 0; start < request->count; start++)
        for (uint64_t game = 0; game < request->games; game++)
            FY_TRY(play_out(machine, request, start, error));
    return FY_OK;
}

static const fy_backend backend = {free_engine, bytes,        pack,   unpack,  move_term, find_move,
                                   new_machine, free_machine, survey, advance, goals,     playouts};

fy_status fy_open_rules_backend(fy_engine *engine, fy_error *error) {
    engine->kind = FY_ENGINE_RULES;
    engine->isa = FY_ISA_NONE;
    engine->lanes = engine->state_words = 1;
    engine->inside->backend = &backend;
    engine->inside->data = fy_terms_new();
    return engine->inside->data ? FY_OK : fy_out_of_memory(error);
}
