/* A job that begins on the evaluator moves to a circuit when, and only when, it has earned one. */
#include "game/machine.h"
#include "harness.h"
#include "search/core/perft.h"

typedef struct {
    uint32_t depth;
    unsigned threads, attempts;
    uint64_t counts[16];
} counting;

static fy_status count(const fy_engine *engine, void *context, fy_error *error) {
    counting *self = context;
    self->attempts++;
    return fy_perft(engine, engine->start, self->depth, self->threads, NULL, self->counts, error);
}

static fy_engine *open_gradually(const fy_game *game) {
    fy_engine *engine;
    fy_error error;
    ASSERT_OK(fy_engine_open(game, &(fy_engine_options){.gradual = true}, &engine, &error), error);
    ck_assert_str_eq(fy_engine_name(engine), "rules");
    return engine;
}

static const struct {
    uint32_t depth;
    unsigned threads, attempts;
    uint64_t lines;
} jobs[] = {{3, 1, 1, 343}, {7, 1, 2, 823536}, {7, 3, 2, 823536}};

START_TEST(only_a_large_job_moves) {
    fy_engine *engine = open_gradually(load_bundled("connect_four.gdl"));
    counting job = {jobs[_i].depth, .threads = jobs[_i].threads};
    fy_error error;
    ASSERT_OK(fy_engine_run(&engine, count, &job, NULL, &error), error);
    ck_assert_uint_eq(job.counts[job.depth - 1], jobs[_i].lines);
    ck_assert_uint_eq(job.attempts, jobs[_i].attempts);
    ck_assert_str_eq(fy_engine_name(engine), job.attempts == 1 ? "rules" : "circuit");
    fy_engine_free(engine);
}
END_TEST

typedef struct {
    uint64_t games, played;
} playing;

/* Stops at the move, and counts the games before it. */
static fy_status play(const fy_engine *engine, void *context, fy_error *error) {
    playing *self = context;
    if (engine->circuit)
        return FY_OK;
    int64_t goals[2] = {0};
    fy_playouts playouts = {engine->start, 1, self->games, .max_length = 10, .goal_sums = goals};
    fy_machine *machine = fy_machine_new(engine, 7, NULL);
    fy_status status = fy_machine_playouts(machine, &playouts, error);
    fy_machine_free(machine);
    self->played += playouts.played;
    return status;
}

static uint64_t games_on_the_evaluator(uint64_t games, const char *in_the_end) {
    fy_engine *engine = open_gradually(load_bundled("breakthrough.gdl"));
    playing job = {.games = games};
    fy_error error;
    ASSERT_OK(fy_engine_run(&engine, play, &job, NULL, &error), error);
    ck_assert_str_eq(fy_engine_name(engine), in_the_end);
    fy_engine_free(engine);
    return job.played;
}

/* The last of these ends while the circuit is half built. */
START_TEST(the_move_comes_at_the_same_point_each_time) {
    uint64_t games = games_on_the_evaluator(1000000, "circuit");
    ck_assert_uint_eq(games_on_the_evaluator(1000000, "circuit"), games);
    ck_assert_uint_eq(games_on_the_evaluator(games, "rules"), games);
}
END_TEST

START_TEST(a_job_carries_on_if_there_is_no_circuit) {
    fy_engine *engine = open_gradually(
        load_rules("role(r). legal(r, pick(X)) :- between(1, 30, X). next(has(X)) :- does(r, pick(X)) ; true(has(X)).\n"
                   "next(first(X)) :- findall(Y, true(has(Y)), [X, _|_])."));
    fy_error error;
    for (playing job = {.games = 1000}; engine->report.refusal.status == FY_OK; job.played = 0) {
        ASSERT_OK(fy_engine_run(&engine, play, &job, NULL, &error), error);
        ck_assert_uint_eq(job.played, job.games);
    }
    ASSERT_CONTAINS(engine->report.refusal.message, "this aggregate");
    fy_engine_free(engine);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, only_a_large_job_moves, jobs);
    tcase_add_test(tests, the_move_comes_at_the_same_point_each_time);
    tcase_add_test(tests, a_job_carries_on_if_there_is_no_circuit);
}
