#include "circuit/ground/ground.h"
#include "circuit/wary_moves.h"
#include "game/backend.h"

#include <string.h>

enum {
    FARTHEST_HORIZON = 4096,
    LEAST_SHARED_MEMORY = 256 << 20,
    MOST_WARY_COST = 12, /* Of a random move, in plain ones. */
};

/* A job and the builder each need room, so with little memory the circuit is built first. */
static bool has_room_for_both(const fy_budget *budget) {
    return !budget || budget->memory == 0 || budget->memory >= LEAST_SHARED_MEMORY;
}

static fy_status begin_on_rules(fy_engine *engine, const fy_budget *budget, fy_error *error) {
    fy_engine_options options = engine->inside->options;
    options.budget = budget;
    FY_NEED(engine->inside->handover = fy_handover_new(engine->game, &options), error);
    return fy_open_rules_backend(engine, error);
}

/* With a `reason`, it does not try for a circuit. */
static fy_status choose_backend(fy_engine *engine, uint32_t horizon, const fy_error *reason, const fy_budget *budget,
                                fy_error *error) {
    const fy_engine_options *options = &engine->inside->options;
    bool optional = options->kind == FY_ENGINE_AUTO;
    if (options->kind == FY_ENGINE_RULES || (optional && options->brief))
        return fy_open_rules_backend(engine, error);
    if (optional && options->gradual && horizon == FY_FIRST_HORIZON && has_room_for_both(budget))
        return begin_on_rules(engine, budget, error);
    fy_error *refusal = &engine->report.refusal;
    fy_terms_mark mark = fy_terms_now(engine->game->terms);
    fy_budget building = budget ? *budget : (fy_budget){0};
    if (optional && !options->alone) /* If it fails, its terms stay, and the evaluator needs room too. */
        building.cap.bytes /= 2;
    if (reason)
        *refusal = *reason;
    else if (fy_open_circuit_backend(engine, horizon, &building, refusal) == FY_OK)
        return FY_OK;
    if (options->alone)
        fy_terms_rewind(engine->game->terms, &mark);
    /* What is stopped while there is still time has run out of memory, and the evaluator may need less. */
    if (fy_budget_outgrown(budget, refusal->status, refusal))
        refusal->status = FY_LIMIT;
    /* An error in the rules is reported if the job comes to it. */
    if (optional && (refusal->status == FY_LIMIT || refusal->status == FY_INVALID))
        return fy_open_rules_backend(engine, error);
    *error = *refusal;
    return error->status;
}

static fy_status start_at(fy_engine *engine, const fy_term_vector *facts, fy_error *error) {
    engine->start = engine->inside->start = FY_ALLOCATE(uint64_t, engine->state_words);
    FY_NEED(engine->start, error);
    return fy_engine_pack(engine, facts->items, facts->count, engine->inside->start, error);
}

static fy_engine *new_engine(const fy_game *game) {
    fy_engine *engine = FY_ALLOCATE(fy_engine, 1);
    struct fy_engine_inside *inside = FY_ALLOCATE(struct fy_engine_inside, 1);
    if (engine && inside) {
        *engine = (fy_engine){.game = game, .roles = game->roles.count, .inside = inside};
        return engine;
    }
    free(engine);
    free(inside);
    return NULL;
}

fy_status fy_engine_open_wary(const fy_engine *engine, const fy_budget *budget, fy_engine **result, fy_error *error) {
    if (!engine->circuit || !fy_wary_moves_apply(engine->circuit))
        return FY_OK;
    fy_engine *wary = new_engine(engine->game);
    FY_NEED(wary, error);
    fy_status status = fy_open_wary_backend(wary, engine, budget, error);
    if (status == FY_OK && wary->report.step_operations <= MOST_WARY_COST * engine->report.step_operations)
        *result = wary;
    else
        fy_engine_free(wary);
    bool too_large = fy_budget_outgrown(budget, status, error);
    return too_large ? FY_OK : status;
}

/* Builds an engine that covers play from `options->start`. */
static fy_status build(const fy_game *game, const fy_engine_options *options, uint32_t horizon, const fy_error *reason,
                       fy_engine **result, fy_error *error) {
    fy_engine *engine = new_engine(game);
    if (!engine || !FY_ASSIGN(&engine->inside->origin, options->start)) {
        fy_engine_free(engine);
        return fy_out_of_memory(error);
    }
    engine->inside->options = *options;
    engine->inside->options.start = &engine->inside->origin;
    engine->inside->options.budget = NULL;

    fy_status status = choose_backend(engine, horizon, reason, options->budget, error);
    engine->inside->options.meter = NULL;
    if (status == FY_OK)
        status = start_at(engine, options->start, error);
    if (status == FY_OK && options->wary)
        status = fy_engine_open_wary(engine, options->budget, &engine->wary, error);
    if (status == FY_OK)
        *result = engine;
    else
        fy_engine_free(engine);
    return status;
}

fy_status fy_engine_open(const fy_game *game, const fy_engine_options *options, fy_engine **engine, fy_error *error) {
    fy_engine_options complete = *options;
    if (!complete.start)
        complete.start = &game->initial;
    *engine = NULL;
    return build(game, &complete, FY_FIRST_HORIZON, NULL, engine, error);
}

void fy_engine_free(fy_engine *engine) {
    if (!engine)
        return;
    fy_handover_free(engine->inside->handover);
    fy_engine_free(engine->wary);
    if (engine->inside->backend)
        engine->inside->backend->free_engine(engine->inside->data);
    free((void *)engine->inside->origin.items);
    free(engine->inside->start);
    free(engine->inside);
    free(engine);
}

const fy_term_vector *fy_engine_origin(const fy_engine *engine) {
    return &engine->inside->origin;
}

static size_t atom_count(const fy_engine *engine) {
    return engine->circuit->facts.count + engine->circuit->moves.count;
}

/* Doubles the horizon, unless that adds nothing. */
static fy_status build_wider(const fy_engine *narrow, const fy_budget *budget, fy_engine **wider, fy_error *error) {
    fy_engine_options options = narrow->inside->options;
    options.budget = budget;
    uint32_t horizon = 2 * narrow->report.horizon;
    if (horizon > 0 && horizon <= FARTHEST_HORIZON) {
        FY_TRY(build(narrow->game, &options, horizon, NULL, wider, error));
        if (!(*wider)->circuit || atom_count(*wider) != atom_count(narrow))
            return FY_OK;
        fy_engine_free(*wider);
    }
    fy_error reason = narrow->report.border;
    if (reason.status == FY_OK)
        fy_fail(&reason, FY_LIMIT, FY_NOWHERE, "play has come to a state that the circuit cannot answer for");
    return build(narrow->game, &options, 0, &reason, wider, error);
}

fy_status fy_engine_widen(fy_engine **engine, const fy_budget *budget, fy_error *error) {
    fy_engine *wider = NULL;
    fy_handover *handover = (*engine)->inside->handover;
    FY_TRY(handover ? fy_handover_take(handover, budget, &wider, error) : build_wider(*engine, budget, &wider, error));
    if (wider) {
        fy_engine_free(*engine);
        *engine = wider;
    }
    return FY_OK;
}

/* Drops the handover if it has failed. */
static void note_refusal(fy_engine *engine) {
    if (engine->inside->handover && fy_handover_failed(engine->inside->handover, &engine->report.refusal)) {
        fy_handover_free(engine->inside->handover);
        engine->inside->handover = NULL;
    }
}

fy_status fy_engine_run(fy_engine **engine, fy_engine_job *job, void *context, const fy_budget *budget,
                        fy_error *error) {
    for (;;) {
        fy_handover *handover = (*engine)->inside->handover;
        if (handover)
            fy_handover_begin_job(handover, budget);
        fy_status status = job(*engine, context, error);
        if (handover)
            fy_handover_end_job(handover);
        note_refusal(*engine);
        if (status != FY_HORIZON)
            return status;
        FY_TRY(fy_engine_widen(engine, budget, error));
    }
}

const char *fy_engine_name(const fy_engine *engine) {
    return engine->kind == FY_ENGINE_CIRCUIT ? "circuit" : "rules";
}

size_t fy_engine_bytes(const fy_engine *engine) {
    return engine->inside->backend->bytes(engine);
}

fy_status fy_engine_pack(const fy_engine *engine, const fy_term *const *facts, size_t count, uint64_t *state,
                         fy_error *error) {
    return engine->inside->backend->pack(engine, facts, count, state, error);
}

fy_status fy_engine_unpack(const fy_engine *engine, const uint64_t *state, fy_term_vector *facts, fy_error *error) {
    FY_NEED(engine->inside->backend->unpack(engine, state, facts), error);
    if (engine->kind == FY_ENGINE_RULES) /* A circuit's facts are in order already. */
        fy_terms_sort(facts->items, facts->count);
    return FY_OK;
}

const fy_term *fy_engine_move_term(const fy_engine *engine, fy_move move) {
    return engine->inside->backend->move_term(engine, move);
}

bool fy_engine_find_move(const fy_engine *engine, size_t role, const fy_term *term, fy_move *move) {
    return engine->inside->backend->find_move(engine, role, term, move);
}
