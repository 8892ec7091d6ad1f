/* The evaluator's shortcuts give the same answers, and its join orders are sensible. Effort is counted in steps. */
#include "base/random.h"
#include "base/text.h"
#include "harness.h"

#define GAME "role(r). init(start). next(stop). terminal :- true(stop). goal(r, 100).\n"

static const fy_term *pair(const fy_game *game, const char *name, int first, int second) {
    const fy_term *args[] = {fy_integer(game->terms, first), fy_integer(game->terms, second)};
    return fy_compound(game->terms, fy_atom(game->terms, name), 2, args);
}

/* Adds up the legal moves, which are numbers. */
static int64_t sum_of_moves(const fy_game *game, fy_eval *eval) {
    fy_term_vector moves = {0};
    fy_error error;
    int64_t sum = 0;
    ASSERT_OK(fy_eval_ask(eval, FY_LEGAL, game->roles.items[0], &moves, &error), error);
    for (size_t i = 0; i < moves.count; i++)
        sum += moves.items[i]->value;
    free((void *)moves.items);
    return sum;
}

enum { SIDE = 12 };

/* What the moves of the rules below add up to on a board. */
static int64_t expected_sum(bool board[SIDE][SIDE], int offset) {
    int64_t sum = 0;
    for (int x = 0; x < SIDE; x++) {
        int count = 0, least = SIDE;
        for (int y = SIDE; y-- > 0;) {
            count += board[x][y];
            least = board[x][y] ? y : least;
        }
        sum += count > 0 ? x : 0;                                            /* A projection, whose answers repeat. */
        sum += count > 0 ? 100 * (x + 1) + 10000 * count : 0;                /* A count. */
        sum += count > 0 ? 1000000 * (int64_t)(x + 1) + least : 0;           /* The first in order. */
        sum += count == 0 || board[x][0] ? 100000000 * (int64_t)(x + 1) : 0; /* A test that is inlined. */
    }
    return sum + ((int64_t)offset << 32);
}

/* Boards grow, shrink and empty, so that joins are planned afresh. One fact is always new, so that in time the index
 * forgets those that it has seen. */
START_TEST(each_state_has_only_its_own_facts) {
    const fy_game *game = load_rules(
        GAME "row(X) :- between(0, 11, X). legal(r, X) :- true(at(X, _)).\n"
             "legal(r, M) :- true(at(X, _)), aggregate_all(count, true(at(X, _)), N), M is 100 * (X + 1) + 10000 * N.\n"
             "legal(r, M) :- row(X), once(true(at(X, Y))), M is 1000000 * (X + 1) + Y.\n"
             "open(X) :- \\+ true(at(X, _)). open(X) :- true(at(X, 0)).\n"
             "legal(r, M) :- row(X), open(X), M is 100000000 * (X + 1).\n"
             "legal(r, M) :- true(clock(T, _)), T > 0, M is T * 4294967296.");
    fy_eval *eval = fy_game_evaluator(game);
    fy_random random = {1};
    fy_error error;
    for (int round = 0; round < 400; round++) {
        bool board[SIDE][SIDE] = {0};
        const fy_term *facts[SIDE * SIDE + 100];
        size_t count = 0;
        for (int cell = SIDE * SIDE; cell-- > 0;)
            if ((board[cell / SIDE][cell % SIDE] = (int)fy_random_below(&random, 400) < round * (round % 4) / 3))
                facts[count++] = pair(game, "at", cell / SIDE, cell % SIDE);
        int clock = round % 4 ? round : 0;
        for (int i = 0; clock > 200 && i < 99; i++)
            facts[count++] = pair(game, "clock", clock, i + 1);
        if (clock > 0)
            facts[count++] = pair(game, "clock", clock, 0);
        ASSERT_OK(fy_eval_set_state(eval, facts, count, &error), error);
        ck_assert_int_eq(sum_of_moves(game, eval), expected_sum(board, clock));
    }
    fy_eval_free(eval);
}
END_TEST

#define ARITHMETIC                                                                                                     \
    GAME "init(a(17)). init(b(23)). n(0). n(Y) :- s(_, Y).\n"                                                          \
         "add(X, 0, X) :- n(X). add(X, Y, Z) :- s(V, Y), add(X, V, W), s(W, Z).\n"                                     \
         "mul(X, 0, 0) :- n(X). mul(X, Y, Z) :- s(V, Y), mul(X, V, P), add(P, X, Z).\n"                                \
         "below(X, Y) :- s(X, Y). below(X, Z) :- s(Y, Z), below(X, Y).\n"                                              \
         "apart(X, X, 0) :- n(X). apart(X, Y, D) :- below(Y, X), s(W, X), apart(W, Y, C), s(C, D).\n"                  \
         "apart(X, Y, D) :- below(X, Y), apart(Y, X, D). area(Z) :- true(a(X)), true(b(Y)), mul(X, Y, Z).\n"

static const struct {
    const char *rule;
    int64_t answer;
} calculations[] = {
    {"legal(r, D) :- area(Z), true(a(X)), add(D, X, Z), below(100, D).", 374},
    {"legal(r, D) :- true(b(Y)), area(Z), apart(Z, Y, D).", 368},
    {"legal(r, T) :- true(a(X)), true(b(Y)), add(X, Y, S), area(Z), add(S, Z, T).", 431},
};

/* A bad order lists a table of sums or of differences, which has hundreds of thousands of rows. */
START_TEST(arithmetic_by_successors_runs_forwards) {
    fy_text rules = {0};
    fy_text_format(&rules, "%s%s\n", ARITHMETIC, calculations[_i].rule);
    for (int i = 0; i < 800; i++)
        fy_text_format(&rules, "s(%d, %d). ", i, i + 1);
    const fy_game *game = load_rules(fy_text_string(&rules));
    fy_text_free(&rules);
    fy_eval *eval = fy_game_evaluator(game);
    ck_assert_int_eq(sum_of_moves(game, eval), calculations[_i].answer);
    ck_assert_uint_lt(fy_eval_steps(eval), 250000);
    fy_eval_free(eval);
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_test(tests, each_state_has_only_its_own_facts);
    ADD_TABLE_TEST(tests, arithmetic_by_successors_runs_forwards, calculations);
}
