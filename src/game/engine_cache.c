#include "game/engine_cache.h"

#include "base/parallel.h"

#include <stdatomic.h>
#include <time.h>

typedef enum { WANTED, BUILDING, SETTLED } stage;

struct fy_engine_cache {
    const fy_game *game;
    fy_engine_options options;
    fy_term_vector start;
    fy_engine *evaluator;

    stage stage;
    pthread_t builder;
    atomic_bool built, abandoned;
    size_t memory;
    fy_memory_cap cap;
    /* These belong to the builder while there is one. */
    fy_engine *circuit;
    fy_status status;
    fy_error error;
};

fy_engine_cache *fy_engine_cache_new(const fy_game *game, fy_engine_kind kind, const fy_term_vector *start) {
    fy_engine_cache *self = FY_ALLOCATE(fy_engine_cache, 1);
    if (!self || (start && !FY_ASSIGN(&self->start, start))) {
        free(self);
        return NULL;
    }
    self->game = game;
    self->options = (fy_engine_options){.kind = kind, .wary = true, .start = start ? &self->start : NULL};
    self->stage = kind == FY_ENGINE_RULES ? SETTLED : WANTED;
    return self;
}

void fy_engine_cache_free(fy_engine_cache *engines) {
    if (!engines)
        return;
    engines->abandoned = true;
    if (engines->stage == BUILDING)
        pthread_join(engines->builder, NULL);
    fy_engine_free(engines->circuit);
    fy_engine_free(engines->evaluator);
    free(engines->start.items);
    free(engines);
}

static bool is_abandoned(void *context) {
    return ((fy_engine_cache *)context)->abandoned;
}

static void *build(void *context) {
    fy_engine_cache *self = context;
    fy_budget budget = {.memory = self->memory, .cancelled = is_abandoned, .context = self, .cap = self->cap};
    fy_engine_options options = self->options;
    options.budget = &budget;
    self->status = self->circuit ? fy_engine_widen(&self->circuit, &budget, &self->error)
                                 : fy_engine_open(self->game, &options, &self->circuit, &self->error);
    if (self->status != FY_OK || self->circuit->kind != FY_ENGINE_CIRCUIT) {
        fy_engine_free(self->circuit);
        self->circuit = NULL;
    }
    self->built = true;
    return NULL;
}

static void await_circuit(fy_engine_cache *self, const fy_budget *patience) {
    if (self->stage == WANTED) {
        self->built = false;
        self->memory = patience ? patience->memory : 0;
        self->cap = patience ? patience->cap : (fy_memory_cap){0};
        self->stage = fy_thread_start(&self->builder, build, self) ? BUILDING : SETTLED;
        if (self->stage == SETTLED)
            build(self);
    }
    /* A budget can only be polled. */
    while (self->stage == BUILDING && !self->built && !fy_budget_spent(patience))
        nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
    if (self->stage == BUILDING && self->built) {
        pthread_join(self->builder, NULL);
        self->stage = SETTLED;
    }
}

fy_status fy_engine_cache_get(fy_engine_cache *engines, const fy_budget *patience, fy_engine **engine,
                              fy_error *error) {
    await_circuit(engines, patience);
    bool settled = engines->stage == SETTLED;
    if (settled && engines->status != FY_OK && engines->options.kind == FY_ENGINE_CIRCUIT) {
        engines->stage = engines->status == FY_MEMORY ? WANTED : SETTLED; /* There may be more memory next time. */
        *error = engines->error;
        return engines->status;
    }
    if (settled && engines->circuit) {
        *engine = engines->circuit;
        return FY_OK;
    }
    fy_engine_options options = {.kind = FY_ENGINE_RULES, .start = engines->options.start};
    if (!engines->evaluator)
        FY_TRY(fy_engine_open(engines->game, &options, &engines->evaluator, error));
    *engine = engines->evaluator;
    return FY_OK;
}

void fy_engine_cache_renew(fy_engine_cache *engines, const fy_engine *engine) {
    if (engine == engines->evaluator) {
        fy_engine_free(engines->evaluator);
        engines->evaluator = NULL;
    } else {
        engines->stage = WANTED;
    }
}
