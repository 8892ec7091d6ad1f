/* Random play is uniform on every engine: seeded frequencies are compared with exact probabilities. */
#include "engines.h"

#include <math.h>

enum { MOST_STARTS = 400 };

typedef struct {
    fy_playouts playouts;
    int64_t sums[2 * MOST_STARTS];
    int best[2 * MOST_STARTS];
    uint64_t wins[2 * MOST_STARTS];
} results;

static const results *play(const fy_engine *engine, fy_playouts request) {
    results *out = test_keep(calloc(1, sizeof *out));
    out->playouts = request;
    out->playouts.goal_sums = out->sums;
    out->playouts.best_goals = out->best;
    out->playouts.wins = out->wins;
    fy_error error;
    fy_machine *machine = fy_machine_new(engine, 7, NULL);
    ASSERT_OK(fy_machine_playouts(machine, &out->playouts, &error), error);
    fy_machine_free(machine);
    ck_assert_uint_eq(out->playouts.played, request.games * request.count);
    return out;
}

static const results *play_from_start(const fy_engine *engine, uint32_t max_length) {
    uint64_t games = engine->circuit ? 200000 : 3000;
    return play(engine, (fy_playouts){engine->start, 1, games, .max_length = max_length});
}

/* Within four and a half standard deviations. */
static void assert_frequency(uint64_t hits, uint64_t trials, double chance) {
    double expected = chance * (double)trials;
    ck_assert_msg(fabs((double)hits - expected) <= 4.5 * sqrt(expected * (1 - chance)), "%llu hits, expected %.1f",
                  (unsigned long long)hits, expected);
}

/* Of `possible` moves, those that `gap` does not divide are legal. The sizes straddle the kernel's blocks. */
static const struct {
    int possible, gap;
} menus[] = {{2, 9}, {3, 9}, {7, 9}, {9, 4}, {16, 99}, {17, 99}, {40, 3}, {70, 99}};

/* Each possible move has a role that wins if it is played, so the wins count the first moves. */
START_TEST(first_moves_are_uniform) {
    int possible = menus[_i / engine_kinds()].possible, gap = menus[_i / engine_kinds()].gap;
    const fy_game *game = load_rules(test_format(
        "role(N) :- between(1, %d, N). init(open(N)) :- role(N), N mod %d =\\= 0.\n"
        "legal(1, pick(N)) :- true(open(N)). legal(R, wait) :- role(R), R > 1. next(open(N)) :- role(N).\n"
        "next(picked(N)) :- does(1, pick(N)). terminal :- true(picked(_)). goal(R, 100) :- true(picked(R)).",
        possible, gap));
    fy_engine *engine = open_engine(game, _i % engine_kinds());
    const results *out = play_from_start(engine, 0);
    int legal = possible - possible / gap;
    for (int move = 1; move <= possible; move++)
        assert_frequency(out->wins[move - 1], out->playouts.played, move % gap ? 1.0 / legal : 0);
    ck_assert_uint_eq(out->playouts.moves, out->playouts.played);
    fy_engine_free(engine);
}
END_TEST

/* The second move is one of 4, 150 or 300, so that lanes need different numbers of bits, and some more than usual.
 * Twenty roles each win on one digit of it, in a base of ten or thirty. */
START_TEST(long_menus_are_uniform) {
    fy_engine *engine = open_engine(
        load_rules(
            "role(R) :- between(0, 19, R). legal(R, wait) :- role(R), R > 0. init(start). gap(1). gap(2). gap(75).\n"
            "legal(0, gap(G)) :- true(start), gap(G). next(gap(G)) :- does(0, gap(G)).\n"
            "option(G, N) :- gap(G), between(0, 299, N), N mod G =:= 0. legal(0, pick(N)) :- true(gap(G)), option(G, "
            "N).\n"
            "next(won(R)) :- does(0, pick(N)), ( R is N mod 10 ; R is 10 + N // 30 ).\n"
            "terminal :- true(won(_)). goal(R, 100) :- true(won(R))."),
        _i);
    const results *out = play_from_start(engine, 0);
    static const int gaps[] = {1, 2, 75};
    double chances[20] = {0};
    for (size_t i = 0; i < FY_COUNT(gaps); i++) {
        for (int move = 0; move < 300; move += gaps[i]) {
            chances[move % 10] += gaps[i] / 900.0;
            chances[10 + move / 30] += gaps[i] / 900.0;
        }
    }
    for (size_t role = 0; role < FY_COUNT(chances); role++)
        assert_frequency(out->wins[role], out->playouts.played, chances[role]);
    fy_engine_free(engine);
}
END_TEST

START_TEST(tic_tac_toe_ends_as_often_as_it_should) {
    fy_engine *engine = open_engine(load_bundled("tic_tac_toe.gdl"), _i);
    const results *out = play_from_start(engine, 0);
    uint64_t games = out->playouts.played;
    assert_frequency(out->wins[0], games, 737.0 / 1260);
    assert_frequency(out->wins[1], games, 121.0 / 420);
    ck_assert_int_eq(out->sums[0] + out->sums[1], 100 * (int64_t)games);
    ck_assert_double_eq_tol((double)out->playouts.moves / (double)games, 3203.0 / 420, 6 / sqrt((double)games));
    ck_assert_uint_eq(out->playouts.unfinished, 0);
    fy_engine_free(engine);
}
END_TEST

/* A coin is tossed until it shows heads. The walker is stuck after five tails. Two coins take
 * turns, which gives the game phases. */
static const char coin[] =
    "(role r) (init (tails 0)) (init even) (s 0 1) (s 1 2) (s 2 3) (s 3 4) (s 4 5)\n"
    "(<= (legal r (toss ?side ?coin)) (true (tails ?n)) (s ?n ?m) (side ?side) (coin ?coin))\n"
    "(side heads) (side tails) (<= (coin gold) (true even)) (<= (coin tin) (not (true even)))\n"
    "(<= (next (tails ?m)) (does r (toss tails ?c)) (true (tails ?n)) (s ?n ?m)) (<= (next even) (not (true even)))\n"
    "(<= (next (won ?n)) (does r (toss heads ?c)) (true (tails ?n))) (<= terminal (true (won ?n)))\n"
    "(<= (goal r 100) (true (won ?n))) (<= (goal r ?n) (true (tails ?n)))";

START_TEST(games_that_do_not_end_are_counted) {
    fy_engine *engine = open_engine(load_rules(coin), _i);
    const results *out = play_from_start(engine, 0);
    assert_frequency(out->playouts.stuck, out->playouts.played, 1.0 / 32);
    ck_assert_uint_eq(out->playouts.unfinished, out->playouts.stuck);
    ck_assert_uint_eq((uint64_t)out->sums[0], 100 * out->wins[0] + 5 * out->playouts.stuck);

    out = play_from_start(engine, 2);
    assert_frequency(out->playouts.unfinished, out->playouts.played, 1.0 / 4);
    ck_assert_uint_eq(out->playouts.stuck, 0);
    ck_assert_uint_eq((uint64_t)out->sums[0], 100 * out->wins[0] + 2 * out->playouts.unfinished);
    fy_engine_free(engine);
}
END_TEST

START_TEST(each_start_gets_its_own_games) {
    const fy_game *game = load_rules(coin);
    fy_engine *engine = open_engine(game, _i);
    ck_assert_uint_eq(engine->report.phases, engine->circuit ? 2 : 0);
    uint64_t starts[MOST_STARTS], wins[6] = {0};
    fy_error error;
    for (int i = 0; i < MOST_STARTS; i++) {
        const fy_term *count = fy_integer(game->terms, i % 6);
        const fy_term *facts[] = {fy_compound(game->terms, fy_atom(game->terms, "tails"), 1, &count),
                                  fy_atom(game->terms, "even")};
        ASSERT_OK(fy_engine_pack(engine, facts, i % 2 ? 1 : 2, &starts[i], &error), error);
    }
    const results *out = play(engine, (fy_playouts){starts, MOST_STARTS - MOST_STARTS % 6, .games = 21});
    for (size_t i = 0; i < out->playouts.count; i++) {
        wins[i % 6] += out->wins[i];
        ck_assert_int_eq(out->best[i], i % 6 == 5 ? 5 : 100);
        ck_assert_uint_eq((uint64_t)out->sums[i], 100 * out->wins[i] + 5 * (21 - out->wins[i]));
    }
    for (int tails = 0; tails < 6; tails++)
        assert_frequency(wins[tails], out->playouts.played / 6, 1 - pow(0.5, 5 - tails));
    fy_engine_free(engine);
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_loop_test(tests, first_moves_are_uniform, 0, engine_kinds() * (int)FY_COUNT(menus));
    tcase_add_loop_test(tests, long_menus_are_uniform, FY_ISA_PORTABLE, engine_kinds());
    tcase_add_loop_test(tests, tic_tac_toe_ends_as_often_as_it_should, 0, engine_kinds());
    tcase_add_loop_test(tests, games_that_do_not_end_are_counted, 0, engine_kinds());
    tcase_add_loop_test(tests, each_start_gets_its_own_games, 0, engine_kinds());
}
