/* Every thread searches from the root, and the table and a list of busy states steer them apart. They run in slices,
 * between which the table can grow, so that a small proof never pays for a large table. */
#include "search/proof/worker.h"

#include "base/parallel.h"

/* Guesses. Work is for each lane. */
enum {
    FIRST_TABLE_BYTES = 1 << 16,
    GROWTH = 4,
    LEAST_LANES = 8,
    FIRST_SLICE = 8, /* It is brief, and on one thread, since most questions are easy. */
    LONGEST_SLICE = 2048,
    TRIAL_WORK = 4000,
};

typedef struct fy_prover_inside {
    fy_prover_options options;
    fy_engine *own_wary;
    fy_budget budget;
    fy_proof_commons commons;
    fy_proof_worker *workers;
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

fy_status fy_prover_start(fy_prover *prover, const fy_engine *engine, const fy_prover_options *options,
                          const fy_budget *budget, fy_error *error) {
    *prover = (fy_prover){.engine = engine, .inside = FY_ALLOCATE(inside, 1)};
    inside *self = prover->inside;
    FY_NEED(self && fy_endings_find(&prover->endings, engine), error);
    self->options = *options;
    self->options.threads = FY_MAX(options->threads, 1);
    if (options->builds_wary && !engine->wary && fy_prover_applies(&prover->endings))
        FY_TRY(fy_engine_open_wary(engine, budget, &self->own_wary, error));
    prover->playing = engine->wary ? engine->wary : self->own_wary ? self->own_wary : engine;
    self->commons.engine = prover->playing;
    self->commons.tolerant = options->tolerant;
    self->commons.table.words = engine->state_words;
    FY_NEED(fy_proof_table_resize(&self->commons.table, FY_MIN(FIRST_TABLE_BYTES, options->memory)), error);
    FY_NEED(prover->machine = fy_machine_new(prover->playing, options->seed, &self->budget), error);
    FY_NEED(self->workers = FY_ALLOCATE(fy_proof_worker, self->options.threads), error);
    const fy_goal_range *ranges = prover->endings.ranges;
    for (unsigned i = 0; i < self->options.threads; i++) {
        self->workers[i].commons = &self->commons;
        self->workers[i].goal_span =
            (float)FY_MAX(ranges[0].most, ranges[1].most) - (float)FY_MIN(ranges[0].least, ranges[1].least);
        FY_NEED(self->workers[i].machine = fy_machine_new(prover->playing, options->seed + i, &self->budget), error);
    }
    return FY_OK;
}

void fy_prover_free(fy_prover *prover) {
    inside *self = prover->inside;
    if (!self)
        return;
    for (unsigned i = 0; self->workers && i < self->options.threads; i++)
        fy_worker_free(&self->workers[i]);
    free(self->workers);
    fy_machine_free(prover->machine);
    fy_proof_table_free(&self->commons.table);
    fy_engine_free(self->own_wary);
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

void fy_prover_limit(fy_prover *prover, const fy_budget *budget) {
    prover->inside->budget = budget ? *budget : (fy_budget){0};
}

static fy_status work(void *context, unsigned number, fy_error *error) {
    inside *self = context;
    fy_proof_worker *worker = &self->workers[number];
    fy_status status = FY_OK;
    for (uint64_t end = worker->work + self->slice;
         status == FY_OK && !self->pause && worker->work < end && !worker->answered && !worker->seen.simultaneous;)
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

fy_status fy_prover_ask(fy_prover *prover, const uint64_t *root, fy_proof_question question,
                        const fy_proof_limits *limits, fy_proof_answer *answer, bool *answered, fy_error *error) {
    inside *self = prover->inside;
    fy_prover_limit(prover, limits->budget);
    self->commons.question = question;
    self->slice = fy_prover_work(prover, FIRST_SLICE);
    for (unsigned i = 0; i < self->options.threads; i++)
        FY_TRY(fy_worker_begin(&self->workers[i], root, error));
    *answered = false;
    for (unsigned threads = 1; !prover->seen.simultaneous; threads = self->options.threads) {
        self->pause = false;
        self->commons.alone = threads == 1;
        fy_status status = fy_parallel(threads, work, self, error);
        const fy_proof_worker *answering = gather(prover);
        if (answering && (status == FY_OK || status == FY_STOPPED)) {
            *answer = answering->answer;
            *answered = true;
            return FY_OK;
        }
        FY_TRY(status);
        FY_TRY(fy_budget_check_memory(
            &self->budget, fy_engine_bytes(prover->engine) + fy_proof_table_bytes(&self->commons.table), error));
        if (limits->progress)
            limits->progress(limits->context);
        if ((limits->most_work && prover->work >= limits->most_work) ||
            (limits->on_trial && fy_prover_gives_way(prover)))
            break;
        self->slice = FY_MIN(2 * self->slice, fy_prover_work(prover, LONGEST_SLICE));
    }
    return FY_OK;
}
