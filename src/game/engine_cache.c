#include "game/engine_cache.h"

#include "base/parallel.h"

#include <stdatomic.h>
#include <time.h>

typedef enum { WANTED, BUILDING, SETTLED } stage;

struct fy_supply {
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

fy_supply *fy_supply_new(const fy_game *game, fy_engine_kind kind, const fy_term_vector *start) {
    fy_supply *self = FY_ALLOCATE(fy_supply, 1);
    if (!self || (start && !FY_ASSIGN(&self->start, start))) {
        free(self);
        return NULL;
    }
    self->game = game;
    self->options = (fy_engine_options){.kind = kind, .wary = true, .start = start ? &self->start : NULL};
    self->stage = kind == FY_ENGINE_RULES ? SETTLED : WANTED;
    return self;
}

void fy_supply_free(fy_supply *supply) {
    if (!supply)
        return;
    supply->abandoned = true;
    if (supply->stage == BUILDING)
        pthread_join(supply->builder, NULL);
    fy_engine_free(supply->circuit);
    fy_engine_free(supply->evaluator);
    free(supply->start.items);
    free(supply);
}

static bool is_abandoned(void *context) {
    return ((fy_supply *)context)->abandoned;
}

static void *build(void *context) {
    fy_supply *self = context;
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

static void await_circuit(fy_supply *self, const fy_budget *patience) {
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

fy_status fy_supply_engine(fy_supply *supply, const fy_budget *patience, fy_engine **engine, fy_error *error) {
    await_circuit(supply, patience);
    bool settled = supply->stage == SETTLED;
    if (settled && supply->status != FY_OK && supply->options.kind == FY_ENGINE_CIRCUIT) {
        supply->stage = supply->status == FY_MEMORY ? WANTED : SETTLED; /* There may be more memory next time. */
        *error = supply->error;
        return supply->status;
    }
    if (settled && supply->circuit) {
        *engine = supply->circuit;
        return FY_OK;
    }
    fy_engine_options options = {.kind = FY_ENGINE_RULES, .start = supply->options.start};
    if (!supply->evaluator)
        FY_TRY(fy_engine_open(supply->game, &options, &supply->evaluator, error));
    *engine = supply->evaluator;
    return FY_OK;
}

void fy_supply_renew(fy_supply *supply, const fy_engine *engine) {
    if (engine == supply->evaluator) {
        fy_engine_free(supply->evaluator);
        supply->evaluator = NULL;
    } else {
        supply->stage = WANTED;
    }
}
