/* Lost states: that the usual traps are seen, and that no state from which a win can be reached is ever called lost. */
#include "crates.h"
#include "planted_game.h"
#include "puzzles.h"

#include "game/results.h"
#include "search/core/wins.h"
#include "search/lost/lost.h"

#include <math.h>

typedef struct {
    size_t hopeless, called_lost; /* By the sets. */
    size_t relaxed_lost;
    bool relaxes; /* Of its own accord. */
} census;

static fy_status add_states(void *wins, const fy_discovery *discovery, fy_error *error) {
    return fy_wins_add_states(wins, discovery) ? FY_OK : fy_out_of_memory(error);
}

static fy_status add_links(void *wins, const fy_links *links, fy_error *error) {
    return fy_wins_add_links(wins, links) ? FY_OK : fy_out_of_memory(error);
}

/* Whether or not relaxation would be worth its cost. */
static const bool *open_when_relaxed(const fy_exploration *exploration, bool closed) {
    const fy_engine *engine = exploration->engine;
    fy_lost lost = {.goal = FY_WIN, .sets.words = engine->state_words, .relaxed = closed ? engine->circuit : NULL};
    fy_lost_judge judge = {0};
    bool *open = memset(test_keep(malloc(exploration->count)), true, exploration->count);
    ck_assert(fy_close_lost(&lost, &judge, fy_exploration_state(exploration, 0), exploration->count, open));
    fy_lost_judge_free(&judge);
    return open;
}

static census compare_with_exploration(const char *rules) {
    const fy_engine *engine = engine_for(load_rules(rules), FY_ENGINE_CIRCUIT);
    fy_error error;
    fy_invariants invariants;
    fy_lost lost;
    ASSERT_OK(fy_invariants_find(&invariants, engine, engine->start, NULL, &error), error);
    ASSERT_OK(fy_lost_start(&lost, engine, engine->start, &invariants, FY_WIN, NULL, &error), error);
    ASSERT_OK(fy_lost_learn(&lost, INFINITY, NULL, &error), error);

    fy_wins wins = {0};
    fy_exploration exploration;
    fy_exploration_options options = {.discovered = add_states, .linked = add_links, .context = &wins};
    ASSERT_OK(fy_exploration_start(&exploration, engine, &options, &error), error);
    while (!fy_exploration_complete(&exploration))
        ASSERT_OK(fy_exploration_step(&exploration, &error), error);
    ASSERT_OK(fy_wins_measure(&wins, NULL, NULL, &error), error);
    census counts = {.relaxes = lost.relaxed != NULL};
    const bool *open = open_when_relaxed(&exploration, invariants.closed);
    bool sound = true;
    for (uint32_t state = 0; state < exploration.count; state++) {
        bool called_lost = fy_is_lost(&lost, fy_exploration_state(&exploration, state));
        sound &= (!called_lost && open[state]) || wins.distances.items[state] == FY_NO_WIN;
        counts.hopeless += wins.distances.items[state] == FY_NO_WIN;
        counts.called_lost += called_lost;
        counts.relaxed_lost += !open[state];
    }
    ck_assert_msg(sound, "a state that can win is called lost in:\n%s", rules);
    fy_exploration_free(&exploration);
    fy_wins_free(&wins);
    fy_lost_free(&lost);
    fy_invariants_free(&invariants);
    return counts;
}

/* With so few crates the largest sets are whole states. */
START_TEST(sees_every_trap_among_a_few_crates) {
    census counts = compare_with_exploration(
        test_format(CRATES "%s%s", _i ? EVERY_CRATE : EVERY_PAD, crate_facts(".   #/ $$  /. $@ /#.   ")));
    ck_assert_uint_gt(counts.hopeless, 1000);
    ck_assert_uint_eq(counts.called_lost, counts.hopeless);
    ck_assert(!counts.relaxes);
}
END_TEST

START_TEST(sees_a_fatal_fact_that_comes_from_nowhere) {
    census counts = compare_with_exploration(
        "role(p). legal(p, take(N)) :- between(1, 4, N). next(has(N)) :- does(p, take(N)) ; true(has(N)).\n"
        "terminal :- true(has(4)). goal(p, 100) :- true(has(1)), \\+ true(has(2)).");
    ck_assert_uint_eq(counts.called_lost, 8);
}
END_TEST

/* Carts on a single track go forward, and may pass one other. Two pairs that meet are stuck. */
#define CARTS                                                                                                          \
    "role(p). cart(C, 1) :- between(1, 4, C). cart(C, -1) :- between(6, 9, C). init(at(C, C)) :- cart(C, _).\n"        \
    "free(S) :- between(1, 9, S), \\+ true(at(_, S)).\n"                                                               \
    "legal(p, roll(C)) :- true(at(C, S)), cart(C, Way), between(1, 2, K), T is S + K * Way, free(T).\n"                \
    "next(at(C, T)) :- does(p, roll(C)), free(T) ; true(at(C, T)), \\+ does(p, roll(C)).\n"                            \
    "behind :- true(at(C, S)), cart(C, Way), (S - 5) * Way =< 0.\n"                                                    \
    "terminal :- \\+ behind. goal(p, 100).\n"

static const char *const rescues[] = {
    "",
    "legal(p, roll(C)) :- true(at(C, 5)), free(1).",
    "terminal :- true(at(4, 5)), true(at(6, 6)), free(1).",
};

START_TEST(relaxation_sees_pieces_that_block_each_other) {
    census counts = compare_with_exploration(test_format(CARTS "%s", rescues[_i]));
    ck_assert_uint_gt(counts.relaxed_lost, _i == 0 ? counts.hopeless * 3 / 4 : 0);
}
END_TEST

START_TEST(relaxation_is_sound_on_planted_puzzles) {
    size_t relaxed_lost = 0;
    for (uint64_t seed = 0; seed < 12; seed++)
        relaxed_lost += compare_with_exploration(random_planted_game(seed, 1)->rules).relaxed_lost;
    ck_assert_uint_gt(relaxed_lost, 0);
}
END_TEST

/* Each may save a crate that seems lost, or hide what a few tokens would show. `spots` gives two squares. */
static const char *const twists[] = {
    "",
    /* A winch, which may need another crate as its weight. */
    "legal(p, winch) :- spots(A, B), true(crate(A)), \\+ true(crate(B)). shifts(A, B) :- spots(A, B), does(p, winch).",
    "legal(p, winch) :- spots(A, B), true(crate(A)), \\+ true(crate(B)), pad(S), true(crate(S)).\n"
    "shifts(A, B) :- spots(A, B), does(p, winch).",
    /* Crates vanish, or appear. */
    "legal(p, burn) :- spots(_, B), true(porter(B)). shifts(A, 99) :- spots(A, _), does(p, burn).",
    "legal(p, order) :- spots(A, _), true(porter(A)), \\+ true(spent). next(crate(B)) :- spots(_, B), does(p, order).\n"
    "next(spent) :- does(p, order) ; true(spent).",
    /* Another ending. */
    "terminal :- spots(A, B), (true(crate(A)) ; true(porter(B))).",
    /* Recursion, in a move and in the goal. */
    "joined(S) :- true(porter(S)) ; joined(T), beside(T, _, S), \\+ true(crate(S)).\n"
    "legal(p, jump(B)) :- spots(A, B), joined(A), \\+ true(crate(B)). next(porter(S)) :- does(p, jump(S)).",
    "joined(S) :- spots(S, _) ; joined(T), beside(T, _, S), \\+ true(crate(S)).\n"
    "stored :- spots(_, B), true(porter(B)), pad(S), \\+ joined(S), \\+ true(crate(S)).",
    /* A key lets the porter pull. */
    "next(key) :- true(key) ; spots(A, B), true(porter(A)), true(crate(B)).\n"
    "shifts(C, A) :- true(key), does(p, go(Way)), true(porter(A)), beside(C, Way, A), true(crate(C)).",
    /* Any crate that is out of view may win. */
    "stored :- spots(A, B), true(crate(A)), true(porter(B)).",
};

/* After the last twists a few tokens can show nothing. */
enum { BLIND_TWISTS = 2 };

/* Four rows of four. The crates start in the middle, so that they can be moved. */
static const char *random_yard(fy_random *random, const char *contents) {
    char map[] = "    /    /    /    ";
    int spots[2] = {0};
    for (; *contents; contents++) {
        uint32_t margin = strchr("$*", *contents) != NULL, row, column;
        do {
            row = margin + fy_random_below(random, 4 - 2 * margin);
            column = margin + fy_random_below(random, 4 - 2 * margin);
        } while (map[5 * row + column] != ' ');
        map[5 * row + column] = *contents;
        if (strchr("AB", *contents))
            spots[*contents - 'A'] = (int)(10 * row + column);
    }
    return test_format("%s spots(%d, %d).", crate_facts(map), spots[0], spots[1]);
}

START_TEST(calls_no_state_lost_that_can_win) {
    static const struct {
        const char *goal, *contents;
    } yards[] = {{EVERY_PAD, "$*.@AB"}, {EVERY_CRATE, "$$...@#AB"}, {EVERY_PAD, "$$*.@#AB"}, {EVERY_PAD, "$$$...@AB"}};
    fy_random random = {(uint64_t)_i};
    size_t called_lost = 0;
    for (size_t i = 0; i < FY_COUNT(yards); i++) {
        const char *facts = random_yard(&random, yards[i].contents);
        called_lost +=
            compare_with_exploration(test_format(CRATES "%s%s%s", yards[i].goal, twists[_i], facts)).called_lost;
    }
    ck_assert(called_lost > 0 || (size_t)_i + BLIND_TWISTS >= FY_COUNT(twists));
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_loop_test(tests, sees_every_trap_among_a_few_crates, 0, 2);
    tcase_add_test(tests, sees_a_fatal_fact_that_comes_from_nowhere);
    ADD_TABLE_TEST(tests, relaxation_sees_pieces_that_block_each_other, rescues);
    tcase_add_test(tests, relaxation_is_sound_on_planted_puzzles);
    ADD_TABLE_TEST(tests, calls_no_state_lost_that_can_win, twists);
}
