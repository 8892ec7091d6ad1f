#include "game/handover.h"

#include "base/parallel.h"
#include "circuit/ground/ground.h"

#include <stdatomic.h>

enum {
    HEAD_START = 1 << 20,   /* The job's steps before any go to building: a few hundredths of a second. */
    JOB_STEPS_PER_STEP = 3, /* Grounding fills large tables, so each of its steps takes about this much longer. */
    LEAST_TURN = 1 << 15,
    LEAST_SPEEDUP = 16, /* What a circuit is taken to gain, in judging whether there is time to start again. */
};

struct fy_handover {
    const fy_game *game;
    fy_engine_options options;
    fy_budget budget;
    fy_ground_meter meter;

    atomic_bool counting;
    _Atomic uint64_t job_steps;
    double last_chance; /* On the wall clock, or 0. */

    pthread_mutex_t giving; /* Held by the thread that gives the builder a turn. */
    pthread_mutex_t lock;   /* Held by whichever of those two is running. */
    pthread_cond_t changed;
    pthread_t builder;
    bool started, builders_turn, abandoned;
    uint64_t allowed; /* The steps at which the builder's turn ends. */

    atomic_bool ended;
    fy_engine *engine;
    fy_error refusal;
};

static void pass_turn(fy_handover *self, bool to_builder) {
    self->builders_turn = to_builder;
    pthread_cond_signal(&self->changed);
    while (self->builders_turn == to_builder)
        pthread_cond_wait(&self->changed, &self->lock);
}

/* Building polls this often, so it is where the builder's turn ends. */
static bool is_abandoned(void *context) {
    fy_handover *self = context;
    while (!self->abandoned && fy_ground_steps(&self->meter) >= self->allowed)
        pass_turn(self, false);
    return self->abandoned;
}

static void *build(void *context) {
    fy_handover *self = context;
    pthread_mutex_lock(&self->lock);
    if (fy_engine_open(self->game, &self->options, &self->engine, &self->refusal) == FY_OK && !self->engine->circuit) {
        self->refusal = self->engine->report.refusal;
        fy_engine_free(self->engine);
        self->engine = NULL;
    }
    self->ended = true;
    self->builders_turn = false;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

/* Returns when the builder has taken `allowed` steps in all, or has ended. */
static void give_turn(fy_handover *self, uint64_t allowed) {
    pthread_mutex_lock(&self->lock);
    self->allowed = allowed;
    if (!self->started && !self->ended) {
        self->started = fy_thread_start(&self->builder, build, self);
        if (!self->started)
            fy_fail(&self->refusal, FY_LIMIT, FY_NOWHERE, "no thread could be started to build one");
        self->ended = !self->started;
    }
    if (!self->ended)
        pass_turn(self, true);
    pthread_mutex_unlock(&self->lock);
}

fy_handover *fy_handover_new(const fy_game *game, const fy_engine_options *options) {
    fy_handover *self = FY_ALLOCATE(fy_handover, 1);
    if (!self)
        return NULL;
    *self = (fy_handover){.game = game,
                          .options = *options,
                          .budget = options->budget ? *options->budget : (fy_budget){0},
                          .giving = PTHREAD_MUTEX_INITIALIZER,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER};
    self->budget.deadline = 0;
    self->budget.cancelled = is_abandoned;
    self->budget.context = self;
    self->options.gradual = self->options.alone = false;
    self->options.budget = &self->budget;
    self->options.meter = &self->meter;
    return self;
}

void fy_handover_free(fy_handover *handover) {
    if (!handover)
        return;
    if (handover->started) {
        handover->abandoned = true;
        give_turn(handover, 0);
        pthread_join(handover->builder, NULL);
    }
    fy_engine_free(handover->engine);
    free(handover);
}

void fy_handover_begin_job(fy_handover *handover, const fy_budget *budget) {
    double deadline = budget ? budget->deadline : 0;
    handover->last_chance = deadline > 0 ? deadline - (deadline - fy_wall_seconds()) / LEAST_SPEEDUP : 0;
    handover->counting = true;
}

void fy_handover_end_job(fy_handover *handover) {
    handover->counting = false;
}

bool fy_handover_work(fy_handover *handover, uint64_t steps) {
    if (!handover->counting || (handover->last_chance > 0 && fy_wall_seconds() > handover->last_chance))
        return false;
    uint64_t total = atomic_fetch_add(&handover->job_steps, steps) + steps;
    if (!handover->ended && total > HEAD_START && pthread_mutex_trylock(&handover->giving) == 0) {
        uint64_t allowed = (total - HEAD_START) / JOB_STEPS_PER_STEP;
        if (allowed >= handover->allowed + LEAST_TURN)
            give_turn(handover, allowed);
        pthread_mutex_unlock(&handover->giving);
    }
    return handover->ended && handover->engine;
}

bool fy_handover_failed(fy_handover *handover, fy_error *why) {
    if (!handover->ended || handover->engine)
        return false;
    *why = handover->refusal;
    return true;
}

fy_status fy_handover_take(fy_handover *handover, const fy_budget *budget, fy_engine **engine, fy_error *error) {
    while (!handover->ended) {
        FY_TRY(fy_budget_check(budget, error));
        give_turn(handover, handover->allowed + LEAST_TURN);
    }
    *engine = handover->engine;
    handover->engine = NULL;
    return FY_OK;
}
