#include "session/measure.h"

#include "base/parallel.h"
#include "base/random.h"
#include "game/machine.h"
#include "session/search.h"

#include <pthread.h>
#include <stdatomic.h>

/* A batch is at most this many times the one before, so that a lucky first timing does no harm. */
enum { MOST_GROWTH = 8 };

static const double LAST_BATCH_SECONDS = 0.35;

typedef struct {
    const fy_engine *engine;
    fy_measurement *measurement; /* Under `lock`, but for its settings. */
    pthread_mutex_t lock;
    uint64_t seed;
    uint64_t games_left; /* When this attempt began. */
    fy_terms_mark mark;  /* Likewise. */
    atomic_bool failed, crowded;
} attempt;

double fy_measuring_clock(unsigned threads) {
    return threads == 1 ? fy_cpu_seconds() : fy_wall_seconds();
}

static bool should_stop(void *context) {
    attempt *self = context;
    return self->failed || fy_budget_spent(&self->measurement->limit);
}

static void count_batch(attempt *self, const fy_playouts *batch, double seconds) {
    fy_measurement *total = self->measurement;
    pthread_mutex_lock(&self->lock);
    total->played += batch->played;
    total->unfinished += batch->unfinished;
    total->stuck += batch->stuck;
    total->moves += batch->moves;
    total->lane_steps += batch->lane_steps;
    total->seconds += seconds / total->threads;
    for (size_t role = 0; role < self->engine->roles; role++)
        total->goal_sums[role] += batch->goal_sums[role];
    pthread_mutex_unlock(&self->lock);
}

/* Aims at half of the time left, and at no more than a second so that Ctrl-C loses little. */
static uint64_t next_batch_size(const attempt *self, uint64_t previous, double took) {
    double finish = self->measurement->finish;
    double left = finish > 0 ? finish - fy_wall_seconds() : 2;
    if (left <= 0)
        return 0;
    double aim = left < 0.1 ? left : FY_MIN(left / 2, 1);
    double growth = finish > 0 ? aim / FY_MAX(took, 1e-6) : 2; /* Without a clock, the seed decides everything. */
    uint64_t size = (uint64_t)((double)previous * FY_MIN(growth, MOST_GROWTH));
    return FY_MAX(size, self->engine->lanes);
}

static fy_status play_batches(attempt *self, fy_machine *machine, int64_t *goal_sums, uint64_t quota, fy_error *error) {
    unsigned threads = self->measurement->threads;
    fy_terms *terms = self->engine->game->terms;
    for (uint64_t size = FY_MIN(self->engine->lanes, quota); size > 0 && !self->crowded; size = FY_MIN(size, quota)) {
        uint32_t term_count = fy_terms_now(terms).count;
        memset(goal_sums, 0, self->engine->roles * sizeof *goal_sums);
        fy_playouts batch = {.starts = self->engine->start,
                             .count = 1,
                             .games = size,
                             .max_length = self->measurement->max_length,
                             .goal_sums = goal_sums};
        double wall_start = fy_wall_seconds(), start = fy_measuring_clock(threads);
        FY_TRY(fy_machine_playouts(machine, &batch, error));
        if (batch.played < size)
            return FY_STOPPED;
        count_batch(self, &batch, fy_measuring_clock(threads) - start);
        quota -= size;
        size = next_batch_size(self, size, fy_wall_seconds() - wall_start);
        if (fy_terms_now(terms).count > term_count) { /* A long batch of such games might not fit. */
            size = FY_MIN(size, self->engine->lanes);
            if (size > 0 && fy_terms_crowded(terms, &self->mark, self->measurement->limit.cap.bytes))
                self->crowded = true;
        }
    }
    return FY_OK;
}

static fy_status work(void *context, unsigned worker, fy_error *error) {
    attempt *self = context;
    unsigned threads = self->measurement->threads;
    uint64_t quota = self->games_left / threads + (worker < self->games_left % threads);
    const fy_budget *limit = &self->measurement->limit;
    fy_budget budget = {.memory = limit->memory, .cancelled = should_stop, .context = self, .cap = limit->cap};
    fy_machine *machine = fy_machine_new(self->engine, fy_random_next(&(fy_random){self->seed + worker}), &budget);
    int64_t *goal_sums = FY_ALLOCATE(int64_t, self->engine->roles);
    fy_status status =
        machine && goal_sums ? play_batches(self, machine, goal_sums, quota, error) : fy_out_of_memory(error);
    fy_machine_free(machine);
    free(goal_sums);
    if (status == FY_OK || (status == FY_STOPPED && should_stop(self)))
        return FY_OK;
    self->failed = true;
    return fy_budget_explain(limit, status, error);
}

/* Figures from a circuit say nothing about the evaluator that replaced it. */
static fy_status start_afresh(fy_measurement *measurement, const fy_engine *engine, fy_error *error) {
    free(measurement->goal_sums);
    measurement->goal_sums = FY_ALLOCATE(int64_t, engine->roles);
    measurement->played = measurement->unfinished = measurement->stuck = 0;
    measurement->moves = measurement->lane_steps = 0;
    measurement->seconds = 0;
    measurement->kind = engine->kind;
    FY_NEED(measurement->goal_sums, error);
    return FY_OK;
}

/* Plays until the end, or until the terms that the games made have to be freed. Neither kind of engine keeps any of
 * them, since a playout packs no state. */
static fy_status play_a_while(const fy_engine *engine, fy_measurement *measurement, bool *more, fy_error *error) {
    uint64_t before = measurement->played;
    attempt self = {.engine = engine,
                    .measurement = measurement,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .seed = fy_random_next(&(fy_random){measurement->seed}) + before,
                    .games_left = measurement->games > 0 ? measurement->games - before : UINT64_MAX,
                    .mark = fy_terms_now(engine->game->terms)};
    fy_status status = fy_parallel(measurement->threads, work, &self, error);
    fy_terms_rewind(engine->game->terms, &self.mark);
    bool filled = status == FY_STOPPED && measurement->played > before;
    bool in_time = measurement->finish == 0 || fy_wall_seconds() < measurement->finish;
    *more = (self.crowded || filled) && in_time && !fy_budget_spent(&measurement->limit);
    return filled ? FY_OK : status;
}

/* Carries on after a widening. */
static fy_status measure(const fy_engine *engine, void *context, fy_error *error) {
    fy_measurement *measurement = context;
    if (measurement->kind != engine->kind)
        FY_TRY(start_afresh(measurement, engine, error));
    for (bool more = true; more;)
        FY_TRY(play_a_while(engine, measurement, &more, error));
    if (measurement->played > 0)
        return FY_OK;
    fy_fail(error, FY_STOPPED, FY_NOWHERE, "the first games had not ended when the time was up");
    fy_suggest(error,
               "allow more --seconds, or cut games short with --depth; 'ferry check' tells whether they can end");
    return FY_STOPPED;
}

/* A circuit that takes too long to build would leave no time to measure anything, so the evaluator stands in. */
fy_status fy_session_prepare_to_measure(fy_session *session, fy_error *error) {
    const fy_budget *budget = &session->budget;
    fy_status status = fy_session_need_best_engine(session, fy_history_now(&session->history), error);
    if (status != FY_STOPPED || session->settings.engine != FY_ENGINE_AUTO ||
        (budget->cancelled && budget->cancelled(budget->context)))
        return status;
    if (session->settings.remark)
        session->settings.remark(
            "playing on the evaluator, since there was no time to build a circuit; allow more --seconds", NULL, NULL);
    fy_engine_options options = {.kind = FY_ENGINE_RULES, .start = fy_history_now(&session->history)};
    return fy_engine_open(session->game, &options, &session->engine, error);
}

fy_status fy_session_measure(fy_session *session, fy_measurement *measurement, fy_error *error) {
    measurement->threads = session->settings.threads;
    measurement->seed = session->settings.seed;
    measurement->finish = session->budget.deadline;
    session->budget.deadline += measurement->finish > 0 ? LAST_BATCH_SECONDS : 0;
    measurement->limit = session->budget;
    return fy_session_run(session, measure, measurement, error);
}
