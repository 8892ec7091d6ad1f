#include "circuit/wary_moves.h"
#include "game/backend.h"

#include <string.h>

enum {
    FIRST_HORIZON = 32,
    FARTHEST_HORIZON = 4096,
    MOST_WARY_COST = 12, /* Of a random move, in plain ones. */
};

static fy_status choose_backend(fy_engine *engine, uint32_t horizon, const fy_budget *budget, fy_error *error) {
    const fy_engine_options *options = &engine->inside->options;
    bool optional = options->kind == FY_ENGINE_AUTO;
    if (options->kind == FY_ENGINE_RULES || (optional && options->brief))
        return fy_open_rules_backend(engine, error);
    fy_error *refusal = &engine->report.refusal;
    fy_terms_mark mark = fy_terms_now(engine->game->terms);
    fy_budget building = budget ? *budget : (fy_budget){0};
    if (optional && !options->alone) /* If it fails, its terms stay, and the evaluator needs room too. */
        building.cap.bytes /= 2;
    if (horizon == 0 || horizon > FARTHEST_HORIZON)
        fy_fail(refusal, FY_LIMIT, FY_NOWHERE, "play goes beyond what a circuit can cover");
    else if (fy_open_circuit_backend(engine, horizon, &building, refusal) == FY_OK)
        return FY_OK;
    if (options->alone)
        fy_terms_rewind(engine->game->terms, &mark);
    /* What is stopped while there is still time has run out of memory, and the evaluator may need less. */
    if (fy_budget_explain(budget, refusal->status, refusal) == FY_STOPPED && !fy_budget_spent(budget))
        refusal->status = FY_LIMIT;
    if (optional && refusal->status == FY_LIMIT)
        return fy_open_rules_backend(engine, error);
    *error = *refusal;
    return error->status;
}

static fy_status start_at(fy_engine *engine, const fy_term_vector *facts, fy_error *error) {
    engine->start = engine->inside->start = FY_ALLOCATE(uint64_t, engine->state_words);
    if (!engine->start)
        return fy_out_of_memory(error);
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

static fy_status add_wary(fy_engine *engine, const fy_budget *budget, fy_error *error) {
    if (!engine->circuit || !fy_can_foresee(engine->circuit))
        return FY_OK;
    fy_engine *wary = new_engine(engine->game);
    if (!wary)
        return fy_out_of_memory(error);
    fy_status status = fy_open_wary_backend(wary, engine, budget, error);
    if (status == FY_OK && wary->report.step_operations <= MOST_WARY_COST * engine->report.step_operations)
        engine->wary = wary;
    else
        fy_engine_free(wary);
    bool too_large = fy_budget_explain(budget, status, error) == FY_STOPPED && !fy_budget_spent(budget);
    return too_large ? FY_OK : status;
}

/* Builds an engine that covers play from `options->start`, and stands at `here`. */
static fy_status build(const fy_game *game, const fy_engine_options *options, uint32_t horizon,
                       const fy_term_vector *here, fy_engine **result, fy_error *error) {
    fy_engine *engine = new_engine(game);
    if (!engine || !FY_ASSIGN(&engine->inside->origin, options->start)) {
        fy_engine_free(engine);
        return fy_out_of_memory(error);
    }
    engine->inside->options = *options;
    engine->inside->options.start = &engine->inside->origin;
    engine->inside->options.budget = NULL;

    fy_status status = choose_backend(engine, horizon, options->budget, error);
    if (status == FY_OK)
        status = start_at(engine, here, error);
    if (status == FY_OK && options->wary)
        status = add_wary(engine, options->budget, error);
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
    return build(game, &complete, FIRST_HORIZON, complete.start, engine, error);
}

void fy_engine_free(fy_engine *engine) {
    if (!engine)
        return;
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

fy_status fy_engine_widen(fy_engine **engine, const fy_budget *budget, fy_error *error) {
    fy_engine *narrow = *engine;
    fy_engine_options options = narrow->inside->options;
    options.budget = budget;
    fy_term_vector here = {0};
    fy_status status = fy_engine_unpack(narrow, narrow->start, &here, error);
    uint32_t horizon = narrow->report.horizon;
    if (status == FY_OK) {
        do
            status = build(narrow->game, &options, horizon *= 2, &here, engine, error);
        while (status == FY_HORIZON);
    }
    free((void *)here.items);
    if (status == FY_OK)
        fy_engine_free(narrow);
    return status;
}

fy_status fy_engine_run(fy_engine **engine, fy_engine_job *job, void *context, const fy_budget *budget,
                        fy_error *error) {
    for (;;) {
        fy_status status = job(*engine, context, error);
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
    if (!engine->inside->backend->unpack(engine, state, facts))
        return fy_out_of_memory(error);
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
