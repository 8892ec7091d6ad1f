/* ferry bench: what it counts. How fast it is belongs in scripts/benchmark. */
#include "harness.h"
#include "samples.h"

#include <jansson.h>

#define ENDLESS "role(a). init(x). legal(a, wait). next(x) :- true(x). terminal :- \\+ true(x). goal(a, 30)."
#define STUCK "role(a). init(x). legal(a, go) :- true(x). terminal :- true(x), \\+ true(x). goal(a, 30)."

static double figure(run_result result, const char *key) {
    ASSERT_EXIT(result, 0);
    json_t *object = json_loads(result.out, 0, NULL);
    const json_t *value = json_object_get(object, key);
    value = json_is_array(value) ? json_array_get(value, 0) : value;
    ck_assert_msg(json_is_number(value), "no %s in %s", key, result.out);
    double number = json_number_value(value);
    json_decref(object);
    return number;
}

static const char *const setups[] = {
    "--engine rules --threads 1",
    "--engine rules --threads 3",
    "--engine circuit --threads 1",
    "--isa portable --threads 3",
};

static run_result bench(const char *rules, const char *setup, const char *options) {
    return run_ferry(rules, test_format("bench - --json %s %s", setup, options));
}

/* Of the lines 1111, 112, 121, 211 and 22, with chances 1/8, 1/8, 1/4, 1/4 and 1/4, Ann wins those of three moves. */
START_TEST(finds_the_means) {
    run_result result = bench(TAKE_AWAY_KIF, setups[_i], "--games 10000");
    ck_assert(figure(result, "playouts") == 10000 && figure(result, "unfinished") == 0);
    ck_assert_double_eq_tol(figure(result, "mean_length"), 2.875, 0.03);
    ck_assert_double_eq_tol(figure(result, "mean_goals"), 62.5, 2.5);
    ck_assert_double_eq_tol(figure(result, "states_per_s") / figure(result, "playouts_per_s"),
                            figure(result, "mean_length"), 1e-6);
    ck_assert_str_eq(result.err, "");
}
END_TEST

START_TEST(carries_on_past_the_horizon) {
    run_result result = bench(LONG_WALK_PROLOG, setups[_i], "--games 50");
    ck_assert(figure(result, "playouts") == 50);
    ck_assert(figure(result, "mean_length") == 70 && figure(result, "mean_goals") == 100);
}
END_TEST

START_TEST(says_when_games_do_not_end) {
    run_result endless = bench(ENDLESS, setups[_i], "--games 5 --depth 40");
    ck_assert(figure(endless, "unfinished") == 5 && figure(endless, "mean_length") == 40);
    ASSERT_CONTAINS(endless.err, "5 of the 5 games");
    ASSERT_CONTAINS(endless.err, "cut short at 40 moves");
    run_result stuck = bench(STUCK, setups[_i], "--games 5");
    ck_assert(figure(stuck, "stuck") == 5 && figure(stuck, "mean_length") == 1);
    ASSERT_CONTAINS(stuck.err, "no legal move");
}
END_TEST

START_TEST(gives_up_when_no_game_ends_in_time) {
    run_result result = bench(ENDLESS, setups[_i], "--seconds 0.01 --depth 2000000000");
    ASSERT_EXIT(result, 4);
    ASSERT_CONTAINS(result.err, "the first games had not ended");
}
END_TEST

START_TEST(follows_its_seed) {
    double first = figure(bench(TAKE_AWAY_KIF, setups[_i], "--games 3001 --seed 5"), "mean_length");
    ck_assert(figure(bench(TAKE_AWAY_KIF, setups[_i], "--games 3001 --seed 5"), "mean_length") == first);
    ck_assert(figure(bench(TAKE_AWAY_KIF, setups[_i], "--games 3001 --seed 6"), "mean_length") != first);
}
END_TEST

START_TEST(describes_the_circuit) {
    run_result result = run_ferry(TAKE_AWAY_KIF, "bench - --games 10 --isa portable --verbose");
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, "circuit (portable)");
    ASSERT_CONTAINS(result.out, "% occupied");
    ASSERT_CONTAINS(result.out, "gates");
    ck_assert_int_eq(run_ferry(TAKE_AWAY_KIF, "bench - --isa portable --engine rules").status, 2);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, finds_the_means, setups);
    ADD_TABLE_TEST(tests, carries_on_past_the_horizon, setups);
    ADD_TABLE_TEST(tests, says_when_games_do_not_end, setups);
    ADD_TABLE_TEST(tests, gives_up_when_no_game_ends_in_time, setups);
    ADD_TABLE_TEST(tests, follows_its_seed, setups);
    tcase_add_test(tests, describes_the_circuit);
}
