/* Every thread searches from the root, and the table and a list of busy states steer them apart. They run in slices,
 * between which the table can grow, so that a small proof never pays for a large table. */
#include "search/proof/worker.h"

#include "base/parallel.h"

#include <math.h>

/* Guesses. Work is for each lane. */
enum {
    FIRST_TABLE_BYTES = 1 << 16,
    GROWTH = 4,
    LEAST_LANES = 8,
    FIRST_SLICE = 8, /* It is brief, and on one thread, since most questions are easy. */
    LONGEST_SLICE = 128,
    MOST_OVERTIME = 32, /* In slices. */
    TRIAL_WORK = 4000,
    UNAIDED_WORK = 100, /* Most questions are answered in less time than the aids take to build. */
    AIDS_BACKOFF = 8,
    LEAST_FORECAST_WORK = 4000, /* In all lanes. */
    EVALUATOR_SLOWNESS = 100,   /* Of a random game, beside an edge. */
};

typedef struct fy_prover_inside {
    fy_prover_options options;
    fy_budget budget;
    fy_proof_commons commons;
    fy_proof_worker *workers;
    fy_thread_pool *pool;
    bool equipped;
    uint64_t aids_due; /* The work at which they are built. */
    uint64_t slice;
    atomic_bool pause;
    bool full; /* The table may grow no more. */
} inside;

bool fy_prover_applies(const fy_endings *endings) {
    for (size_t role = 0; role < endings->roles; role++)
        if (endings->ranges[role].most > FY_MOST_LEAD / 2 || endings->ranges[role].least < -FY_MOST_LEAD / 2)
            return false;
    return endings->roles == 2 && endings->provable;
}

static fy_status equip_workers(inside *self, fy_error *error) {
    for (unsigned i = 0; i < self->options.threads; i++) {
        self->workers[i].commons = &self->commons;
        self->workers[i].number = i;
        FY_TRY(fy_worker_equip(&self->workers[i], self->options.seed, &self->budget, error));
    }
    self->equipped = true;
    return FY_OK;
}

/* What the table holds stays true, since a key is itself a state. If the budget runs out first, as it may for one move
 * of a match, the aids are tried again much later. */
static fy_status build_aids(fy_prover *prover, fy_error *error) {
    inside *self = prover->inside;
    unsigned wanted = self->options.forced ? self->options.forced : FY_ALL_AIDS;
    fy_proof_aids aids = {.playing = self->commons.aids.playing};
    fy_status status = fy_proof_aids_build(&aids, prover->engine,
                                           self->options.builds_wary ? wanted : wanted & ~(unsigned)FY_AID_WARY_MOVES,
                                           &self->budget, error);
    self->aids_due = status == FY_OK ? UINT64_MAX : AIDS_BACKOFF * (prover->work + 1);
    if (status != FY_OK) {
        fy_proof_aids_free(&aids);
        return status;
    }
    self->commons.aids = aids;
    self->equipped = false;
    return FY_OK;
}

static float least_forecast_work(const fy_engine *engine, unsigned forced) {
    if (forced)
        return forced & FY_AID_FORECASTS ? 0 : INFINITY;
    return (float)(LEAST_FORECAST_WORK * (engine->circuit ? 1 : EVALUATOR_SLOWNESS));
}

fy_status fy_prover_start(fy_prover *prover, const fy_engine *engine, const fy_prover_options *options,
                          fy_error *error) {
    *prover = (fy_prover){.engine = engine, .inside = FY_ALLOCATE(inside, 1)};
    inside *self = prover->inside;
    FY_NEED(self && fy_endings_find(&prover->endings, engine), error);
    if (!fy_prover_applies(&prover->endings))
        return FY_OK;
    self->options = *options;
    self->options.threads = FY_MAX(options->threads, 1);
    self->aids_due = options->forced ? 0 : engine->circuit ? fy_prover_work(prover, UNAIDED_WORK) : UINT64_MAX;
    fy_proof_commons *commons = &self->commons;
    const fy_goal_range *ranges = prover->endings.ranges;
    commons->aids.playing = engine->wary ? engine->wary : engine;
    commons->tolerant = options->tolerant;
    commons->goal_span = (float)(FY_MAX(ranges[0].most, ranges[1].most) - FY_MIN(ranges[0].least, ranges[1].least));
    commons->least_forecast_work = least_forecast_work(engine, options->forced);
    commons->table = (fy_proof_table){engine->state_words, .threads = self->options.threads};
    FY_NEED(fy_proof_table_resize(&commons->table, FY_MIN(FIRST_TABLE_BYTES, options->memory)) &&
                (self->workers = FY_ALLOCATE(fy_proof_worker, self->options.threads)) &&
                (self->pool = fy_thread_pool_new(self->options.threads)) &&
                (prover->machine = fy_machine_new(engine, options->seed, &self->budget)),
            error);
    return FY_OK;
}

void fy_prover_free(fy_prover *prover) {
    inside *self = prover->inside;
    if (!self)
        return;
    for (unsigned i = 0; self->workers && i < self->options.threads; i++)
        fy_worker_free(&self->workers[i]);
    free(self->workers);
    fy_thread_pool_free(self->pool);
    fy_machine_free(prover->machine);
    fy_proof_table_free(&self->commons.table);
    fy_proof_aids_free(&self->commons.aids);
    fy_endings_free(&prover->endings);
    free(self);
    *prover = (fy_prover){0};
}

uint64_t fy_prover_work(const fy_prover *prover, uint64_t each_lane) {
    return each_lane * FY_MAX(prover->engine->lanes, LEAST_LANES);
}

bool fy_prover_gives_way(const fy_prover *prover) {
    const fy_proof_sightings *seen = &prover->seen;
    return seen->simultaneous ||
           ((seen->cycles || seen->other_sums) && prover->work > fy_prover_work(prover, TRIAL_WORK));
}

bool fy_prover_gives_up(const fy_prover *prover, const fy_proof_limits *limits) {
    return prover->seen.simultaneous || (limits->most_work && prover->work >= limits->most_work) ||
           (limits->most_cyclic_work && prover->seen.cycles && prover->work >= limits->most_cyclic_work) ||
           (limits->on_trial && fy_prover_gives_way(prover));
}

void fy_prover_limit(fy_prover *prover, const fy_budget *budget) {
    prover->inside->budget = budget ? *budget : (fy_budget){0};
}

/* A slice ends when any worker has done its part. While another is in a forecast it goes on rather than wait. */
static bool is_slice_over(inside *self, uint64_t done) {
    return (self->pause || done >= self->slice) &&
           (self->commons.forecasting == 0 || done >= MOST_OVERTIME * self->slice);
}

static fy_status work(void *context, unsigned number, fy_error *error) {
    inside *self = context;
    fy_proof_worker *worker = &self->workers[number];
    fy_status status = FY_OK;
    for (uint64_t start = worker->work; status == FY_OK && !is_slice_over(self, worker->work - start) &&
                                        !worker->answered && !worker->seen.simultaneous;)
        if ((status = fy_budget_check(&self->budget, error)) == FY_OK)
            status = fy_worker_step(worker, error);
    self->pause = true;
    return status;
}

/* The old table and the new one are both held for a moment. If there is no room, the search makes do. */
static void grow_table(inside *self, uint64_t stored) {
    fy_proof_table *table = &self->commons.table;
    if (self->full || stored < table->count * FY_BUCKET_WAYS / 4 * 3)
        return;
    size_t bytes = fy_proof_table_bytes(table), room = self->options.memory - FY_MIN(bytes, self->options.memory);
    self->full = room < bytes * GROWTH * 2;
    if (room <= bytes || !fy_proof_table_resize(table, self->full ? room : bytes * GROWTH))
        self->full = true;
}

/* Threads that prefer the same moves reach the same states, and so gain most from each other's results. */
static void pool_orders(inside *self) {
    fy_move_order *mean = self->workers[0].order;
    for (unsigned i = 1; i < self->options.threads; i++)
        fy_order_approach(mean, self->workers[i].order, self->commons.alone ? 0 : 1 / (float)(i + 1));
    for (unsigned i = 1; i < self->options.threads; i++)
        fy_order_approach(self->workers[i].order, mean, 1);
}

/* Returns a worker that has the answer, or NULL. */
static const fy_proof_worker *gather(fy_prover *prover) {
    inside *self = prover->inside;
    const fy_proof_worker *answering = NULL;
    uint64_t stored = prover->work = 0;
    for (const fy_proof_worker *worker = self->workers; worker < self->workers + self->options.threads; worker++) {
        prover->seen.simultaneous |= worker->seen.simultaneous;
        prover->seen.ambiguous |= worker->seen.ambiguous;
        prover->seen.cycles |= worker->seen.cycles;
        prover->seen.other_sums |= worker->seen.other_sums;
        prover->work += worker->work;
        stored += worker->stored;
        answering = worker->answered ? worker : answering;
    }
    grow_table(self, stored);
    return answering;
}

static bool looks_like_no(const inside *self) {
    const fy_proof_node *root = self->workers[0].root;
    return root->failed > 0 && root->mover == self->commons.question.role;
}

static fy_status begin(fy_prover *prover, const uint64_t *root, fy_error *error) {
    inside *self = prover->inside;
    if (prover->work >= self->aids_due)
        FY_TRY(build_aids(prover, error));
    if (!self->equipped)
        FY_TRY(equip_workers(self, error));
    for (unsigned i = 0; i < self->options.threads; i++)
        FY_TRY(fy_worker_begin(&self->workers[i], root, error));
    return FY_OK;
}

fy_status fy_prover_ask(fy_prover *prover, const uint64_t *root, fy_proof_question question,
                        const fy_proof_limits *limits, fy_proof_answer *answer, bool *answered, fy_error *error) {
    inside *self = prover->inside;
    fy_prover_limit(prover, limits->budget);
    self->commons.question = question;
    self->slice = fy_prover_work(prover, FIRST_SLICE);
    *answered = false;
    FY_TRY(begin(prover, root, error));
    for (unsigned threads = 1; !prover->seen.simultaneous; threads = self->options.threads) {
        self->pause = false;
        self->commons.alone = threads == 1;
        fy_status status = fy_thread_pool_run(self->pool, threads, work, self, error);
        const fy_proof_worker *answering = gather(prover);
        if (answering && (status == FY_OK || status == FY_STOPPED)) {
            *answer = answering->answer;
            *answered = true;
            return FY_OK;
        }
        FY_TRY(status);
        FY_TRY(fy_budget_check_memory(
            &self->budget, fy_engine_bytes(prover->engine) + fy_proof_table_bytes(&self->commons.table), error));
        pool_orders(self);
        if (limits->progress)
            limits->progress(limits->context);
        if (fy_prover_gives_up(prover, limits) || (limits->wants_yes && looks_like_no(self)))
            break;
        if (prover->work >= self->aids_due)
            FY_TRY(begin(prover, root, error));
        self->slice = FY_MIN(2 * self->slice, fy_prover_work(prover, LONGEST_SLICE));
    }
    return FY_OK;
}
