/* The state machine on the evaluator. A state is interned as one term, and packed as that term's number. A move is
 * the number of its term. */
#include "game/backend.h"
#include "kernel/kernel.h"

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

/* Room for the numbers of a state's facts. */
static void *new_machine(fy_machine *machine) {
    (void)machine;
    return FY_ALLOCATE(fy_u32_vector, 1);
}

static void free_machine(void *data) {
    if (data)
        free(((fy_u32_vector *)data)->items);
    free(data);
}

/* FY_HORIZON once there is a circuit to move to. */
static fy_status report_work(fy_machine *machine, fy_error *error) {
    enum { STEPS_A_REPORT = 1 << 14 };
    fy_handover *handover = machine->engine->inside->handover;
    uint64_t steps = handover && machine->eval ? fy_eval_steps(machine->eval) - machine->reported_steps : 0;
    if (steps < STEPS_A_REPORT)
        return FY_OK;
    machine->reported_steps += steps;
    return fy_handover_work(handover, steps) ? fy_escaped(error) : FY_OK;
}

static fy_status survey(fy_machine *machine, const uint64_t *states, size_t count, fy_survey *out, fy_error *error) {
    for (size_t i = 0; i < count; i++) {
        FY_TRY(report_work(machine, error));
        FY_TRY(fy_machine_look_at(machine, &states[i], NULL, error));
        FY_TRY(fy_survey_moves_by_rules(machine, i, out, error));
        if (out->terminal.items[i])
            FY_TRY(fy_survey_goals_by_rules(machine, i, out, error));
    }
    return FY_OK;
}

static fy_status advance(fy_machine *machine, const uint64_t *states, const fy_move *joint_moves, size_t count,
                         uint64_t *children, fy_error *error) {
    for (size_t i = 0; i < count; i++) {
        FY_TRY(report_work(machine, error));
        if (i == 0 || states[i] != states[i - 1]) /* Siblings share what was derived from their parent. */
            FY_TRY(fy_machine_look_at(machine, &states[i], NULL, error));
        FY_TRY(fy_machine_suppose(machine, joint_moves + i * machine->engine->roles, error));
        FY_TRY(fy_eval_ask(machine->eval, FY_NEXT, NULL, &machine->answers, error));
        FY_NEED(intern_state(machine->engine, &machine->answers, machine->data, &children[i]), error);
    }
    return FY_OK;
}

static fy_status goals(fy_machine *machine, const uint64_t *state, size_t role, fy_int_vector *values,
                       fy_error *error) {
    FY_TRY(fy_machine_look_at(machine, state, NULL, error));
    return fy_eval_scores(machine->eval, FY_GOAL, machine->engine->game->roles.items[role], values, error);
}

static fy_status playouts(fy_machine *machine, fy_playouts *request, fy_error *error) {
    for (size_t start = 0; start < request->count; start++) {
        for (uint64_t game = 0; game < request->games; game++) {
            FY_TRY(report_work(machine, error));
            FY_TRY(fy_play_out_by_rules(machine, request, start, &request->starts[start], 0, error));
        }
    }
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
