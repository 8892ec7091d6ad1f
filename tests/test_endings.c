/* What is known of all endings, and what is said when that is not enough. */
#include "harness.h"
#include "puzzles.h"

#include "search/bounds/endings.h"
#include "search/player/player.h"
#include "syntax/print.h"

#define SOLO "role(p). legal(p, go). next(over) :- does(p, go). terminal :- true(over).\n"
#define DUEL ROADS "role(a). role(b).\n"
#define ENDS(place, a, b) " prize(" #place ", a, " #a "). prize(" #place ", b, " #b ").\n"

static const struct {
    const char *rules;
    fy_goal_range range;
} ranges[] = {
    {SOLO "goal(p, 40) :- true(over). goal(q, 90).", {0, 40}},
    {SOLO "goal(p, G) :- ( true(over) -> G = 300 ; G = -5 ).", {-5, 300}},
    {SOLO "init(score(p, 3)). next(score(R, M)) :- true(score(R, N)), up(N, M). up(3, 4). up(4, 120).\n"
          "next(F) :- true(F), does(p, stay). goal(R, G) :- true(score(R, G)).",
     {0, 120}},
    {SOLO "init(held(pair(7, 900))). goal(p, G) :- true(held(X)), first(X, G). first(pair(A, _), A).",
     {-INT_MAX, INT_MAX}},
    {SOLO "legal(p, bid(250)). next(got(G)) :- does(p, bid(G)). goal(p, G) :- true(got(G)).", {0, 250}},
    {SOLO "init(n(1)). next(n(M)) :- true(n(N)), M is N * 200. goal(p, G) :- true(n(G)).", {-INT_MAX, INT_MAX}},
};

START_TEST(follows_goals_through_the_rules) {
    fy_endings endings;
    ck_assert(fy_endings_find(&endings, engine_for(load_rules(ranges[_i].rules), FY_ENGINE_RULES)));
    ck_assert_int_eq(endings.ranges[0].least, ranges[_i].range.least);
    ck_assert_int_eq(endings.ranges[0].most, ranges[_i].range.most);
    fy_endings_free(&endings);
}
END_TEST

#define FORK DUEL "owner(0, a). owner(2, b). road(0, 1). road(0, 2). road(2, 3). road(2, 4).\n" ENDS(1, 60, 40)

static const struct {
    const char *bundled, *rules;
    bool zero_sum;
} sums[] = {
    {"tic_tac_toe.gdl", NULL, true},
    {"connect_four.gdl", NULL, true},
    {"breakthrough.gdl", NULL, true},
    {NULL, FORK ENDS(3, 0, 100) ENDS(4, 100, 0), true},
    {NULL, FORK ENDS(3, 0, 100) ENDS(4, 90, 90), false},
    {NULL, FORK ENDS(3, 0, 100) "prize(4, b, 40).", false},
    {NULL, FORK ENDS(3, 0, 100) ENDS(4, 30, 70) "goal(a, 60) :- true(at(4)).", false},
};

START_TEST(proves_a_game_zero_sum_only_if_it_is) {
    const fy_game *game = sums[_i].bundled ? load_bundled(sums[_i].bundled) : load_rules(sums[_i].rules);
    bool proven;
    fy_error error;
    ASSERT_OK(fy_prove_zero_sum(engine_for(game, FY_ENGINE_CIRCUIT), NULL, &proven, &error), error);
    ck_assert_int_eq(proven, sums[_i].zero_sum);
}
END_TEST

/* Role a wins either way. The way that a shallow table proves first is one that b can drag out. */
#define DETOUR                                                                                                         \
    DUEL "owner(1, b). owner(P, a) :- between(0, 60, P), P \\== 1. road(0, 1). road(0, 20).\n"                         \
         "road(1, P) :- between(2, 9, P). road(P, Q) :- between(2, 9, P), Q is P + 1.\n"                               \
         "road(P, Q) :- between(20, 23, P), Q is P + 1. road(10, P) :- between(24, 60, P).\n"                          \
         "prize(P, a, 100) :- between(24, 60, P).\n"
#define TWO_GOALS SOLO "goal(p, 10) :- true(over).\n  goal(p, 100)."
#define AMBIGUOUS "several goals for p, 10 by the rule at game.gdl:2:1 and 100 by the rule at game.gdl:3:3"
#define COIN                                                                                                           \
    ROADS "role(a). role(random). owner(0, a). owner(1, random). road(0, 1). road(0, 2). road(1, 3). road(1, 4).\n"    \
          "prize(2, a, 10). prize(3, a, 0). prize(4, a, 100)."

static const struct {
    const char *rules, *command, *input, *said, *unsaid;
} answers[] = {
    {DETOUR, "solve", NULL, "in 5 moves. This is proven", "not"},
    {DETOUR, "solve --depth 4", NULL, "in 11 moves. These goals are proven to be those of best play, but", "This is"},
    {DETOUR, "play", "hint\n", "100 in 5\n", "estimate"},
    {ROADS ALONE "road(0, 1). road(0, 2). road(2, 3). prize(1, p, 100). prize(3, p, G) :- G is 3 * 100.", "solve", NULL,
     "Goal 300 in 2 moves. Proven", "Goal 100"},
    {TWO_GOALS, "solve", NULL, AMBIGUOUS, "Proven"},
    {TWO_GOALS, "graph", NULL, AMBIGUOUS, "digraph"},
    {TWO_GOALS, "play", "hint\n", AMBIGUOUS, "100 in 1"},
    {COIN, "solve", NULL, "Value ", "is proven"},
    {COIN, "graph --json", NULL, "\"sure\":false", "\"sure\":true"},
    {COIN, "play", "expect solve 10\n", "but the value is", "the best line"},
    {TAKING(4) "sees(a, nothing).", "solve --json", NULL, "\"proven\":false,\"shortest\":false", "true"},
};

START_TEST(says_what_is_known) {
    write_text("game.gdl", answers[_i].rules);
    for (size_t i = 0; i < 2; i++) {
        run_result result = run_ferry(
            answers[_i].input, test_format("%s game.gdl --engine %s", answers[_i].command, i ? "circuit" : "rules"));
        const char *all = test_format("%s%s", result.out, result.err);
        ASSERT_CONTAINS(all, answers[_i].said);
        ck_assert_msg(!strstr(result.out, answers[_i].unsaid), "%s", result.out);
    }
}
END_TEST

static const struct {
    const char *rules, *move;
    bool proven;
} choices[] = {
    /* Alpha-beta cuts off before it sees the one ending with another sum. */
    {FORK ENDS(3, 20, 80) "owner(P, a) :- between(4, 7, P). road(P, Q) :- between(4, 7, P), Q is P + 1." ENDS(8, 90,
                                                                                                              90),
     "go(2)", true},
    /* Of b's two wins, it takes the one that leaves a something. */
    {FORK "role(c). prize(1, c, 0)." ENDS(3, 70, 100) ENDS(4, 0, 100) "prize(4, c, 100).", "go(2)", true},
    {FORK ENDS(3, 0, 100) ENDS(4, 80, 200), "go(2)", true},
    {FORK ENDS(3, 0, 100) ENDS(4, 100, 0) "prize(1, a, 5).", "go(1)", false},
    {ROADS ALONE "road(0, 1). road(0, 2). prize(1, p, 0). prize(1, p, 100). prize(2, p, 50).", "go(1)", false},
    {COIN, "go(2)", false},
};

START_TEST(every_player_finds_the_best_move) {
    const fy_game *game = load_rules(choices[_i].rules);
    static const fy_player_kind kinds[] = {FY_PLAYER_AUTO, FY_PLAYER_DEEPENING, FY_PLAYER_MCTS};
    for (size_t i = 0; i < 2 * FY_COUNT(kinds); i++) {
        fy_player_options options = {kinds[i / 2], i % 2 ? FY_ENGINE_CIRCUIT : FY_ENGINE_RULES, .threads = 1};
        fy_player *player = fy_player_new(game, &options);
        fy_decision choice;
        fy_error error;
        ASSERT_OK(fy_player_choose(player, &game->initial, 0, NULL, &choice, &error), error);
        ck_assert_str_eq(fy_brief(choice.best.move, FY_SYNTAX_PROLOG).text, choices[_i].move);
        ck_assert_int_eq(choice.best.value.proven, choices[_i].proven);
        fy_player_free(player);
    }
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, follows_goals_through_the_rules, ranges);
    ADD_TABLE_TEST(tests, proves_a_game_zero_sum_only_if_it_is, sums);
    ADD_TABLE_TEST(tests, says_what_is_known, answers);
    ADD_TABLE_TEST(tests, every_player_finds_the_best_move, choices);
}
