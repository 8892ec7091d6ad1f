/* Groups of facts: that those of a puzzle are found, and that each holds in every state that play reaches. */
#include "harness.h"
#include "planted_game.h"
#include "puzzles.h"

#include "base/random.h"
#include "search/bounds/candidates.h"
#include "search/bounds/claims.h"
#include "search/core/breadth_first.h"

enum { MOST_GROUPS = 256, MOST_STATES = 5000, FALSE_CLAIMS = 24 };

typedef struct {
    const fy_invariants *invariants;
    size_t words;
} observer;

static fy_status check_groups(void *context, const fy_discovery *discovery, fy_error *error) {
    const observer *self = context;
    (void)error;
    bool kept = true;
    for (size_t state = 0; state < discovery->count; state++) {
        bool has_gap[MOST_GROUPS] = {0}; /* By a board's first group. */
        for (size_t i = 0; i < self->invariants->groups.count; i++) {
            const fy_fact_group *group = &self->invariants->groups.items[i];
            uint32_t count = 0;
            for (size_t at = 0; at < group->facts.count; at++)
                count += fy_bit(discovery->states + state * self->words, group->facts.items[at]);
            kept &= group->least <= count && count <= group->most;
            if (group->board && count == 0) {
                kept &= !has_gap[fy_first_of_board(self->invariants, i)];
                has_gap[fy_first_of_board(self->invariants, i)] = true;
            }
        }
    }
    ck_assert(kept);
    return FY_OK;
}

static void check_play(const fy_engine *engine, const fy_invariants *invariants) {
    observer seen = {invariants, engine->state_words};
    fy_exploration exploration;
    fy_exploration_options options = {.discovered = check_groups, .context = &seen};
    fy_error error;
    ck_assert_uint_le(invariants->groups.count, MOST_GROUPS);
    ASSERT_OK(fy_exploration_start(&exploration, engine, &options, &error), error);
    while (!fy_exploration_complete(&exploration) && exploration.count < MOST_STATES)
        ASSERT_OK(fy_exploration_step(&exploration, &error), error);
    fy_exploration_free(&exploration);
}

/* A token that steps from 0 to N. */
#define STEPS(N)                                                                                                       \
    "role(p). init(at(0)). legal(p, step). step(A, B) :- between(1, " #N ", B), A is B - 1.\n"                         \
    "next(at(B)) :- true(at(A)), step(A, B). terminal :- true(at(" #N ")). goal(p, 100).\n"
#define WALK STEPS(9)
#define LONG_WALK STEPS(99)

/* Three lamps of six are lit, and a move passes the light from one to another. */
#define LAMPS                                                                                                          \
    "role(p). init(lit(L)) :- between(1, 3, L). terminal :- true(lit(5)), true(lit(6)). goal(p, 100).\n"               \
    "legal(p, pass(A, B)) :- true(lit(A)), between(1, 6, B), \\+ true(lit(B)).\n"                                      \
    "next(lit(L)) :- does(p, pass(_, L)) ; true(lit(L)), \\+ does(p, pass(L, _)).\n"

/* Three tiles on a row of four squares, with no fact for the gap. That a tile has one square rests on there being one.
 */
#define TILES                                                                                                          \
    "role(p). init(at(T, T)) :- between(1, 3, T). terminal :- true(at(1, 4)). goal(p, 100).\n"                         \
    "gap(S) :- between(1, 4, S), \\+ true(at(_, S)). legal(p, hop(T)) :- between(1, 3, T).\n"                          \
    "next(at(T, S)) :- does(p, hop(T)), gap(S) ; true(at(T, S)), \\+ does(p, hop(T)).\n"

/* Too many states to ground one by one, so the lists are split. */
#define TALL_STACKS STACKS(4, "1, 2, 3, 4, 5, 6, 7, 8")

static const struct {
    const char *bundled, *rules;
    size_t exactly_one, at_most_one, counted;
} games[] = {
    {"eight_puzzle.gdl", NULL, 19, 0, 0},
    {NULL, TILES, 3, 4, 0},
    {NULL, LAMPS, 0, 0, 1},
    {NULL, LAMPS "next(lit(1)) :- does(p, pass(4, 5)).", 0, 0, 0},
    {NULL, WALK, 1, 0, 0},
    {NULL, WALK "next(at(2)) :- true(at(7)).", 0, 0, 0},
    {NULL, WALK "next(flag(A)) :- true(at(A)), A > 5.", 1, 1, 0},
    /* The flags exclude each other only while the token's places do. */
    {NULL, WALK "next(flag(A)) :- true(at(A)). next(at(2)) :- true(at(7)).", 0, 0, 0},
    {NULL, SWITCHES(4), 0, 0, 0},
    /* For each peg: that it is there, its places, and where it ends. For each disc: its places. */
    {NULL, TALL_STACKS, 4 * (1 + 19 + 2) + 8, 0, 0},
    /* Random play from the start never gets as far as what breaks these. */
    {NULL, LONG_WALK, 1, 0, 0},
    {NULL, LONG_WALK "next(at(2)) :- true(at(90)).", 0, 0, 0},
    {NULL, LONG_WALK "next(flag(1)) :- true(at(1)) ; true(at(90)). next(flag(2)) :- true(at(2)) ; true(at(90)).", 1, 0,
     0},
};

START_TEST(finds_the_groups_that_hold_and_no_others) {
    const fy_game *game = games[_i].bundled ? load_bundled(games[_i].bundled) : load_rules(games[_i].rules);
    const fy_engine *engine = engine_for(game, FY_ENGINE_CIRCUIT);
    fy_invariants invariants;
    fy_error error;
    ASSERT_OK(fy_invariants_find(&invariants, engine, engine->start, NULL, &error), error);
    size_t kinds[3] = {0};
    for (size_t i = 0; i < invariants.groups.count; i++)
        kinds[FY_MIN(invariants.groups.items[i].least, 2)]++;
    ck_assert_uint_eq(kinds[1], games[_i].exactly_one);
    ck_assert_uint_eq(kinds[0], games[_i].at_most_one);
    ck_assert_uint_eq(kinds[2], games[_i].counted);
    ck_assert(invariants.closed);

    check_play(engine, &invariants);
    fy_invariants_free(&invariants);
}
END_TEST

START_TEST(a_counter_without_end_is_not_closed) {
    const fy_engine *engine = engine_for(load_rules(COUNTING(1000001)), FY_ENGINE_CIRCUIT);
    fy_invariants invariants;
    fy_error error;
    ASSERT_OK(fy_invariants_find(&invariants, engine, engine->start, NULL, &error), error);
    ck_assert_uint_eq(invariants.groups.count, 1);
    ck_assert(!invariants.closed);
    fy_invariants_free(&invariants);
}
END_TEST

/* A guess with a fact put in, taken out or changed for another, as long as it still holds at the start. */
static void add_near_miss(fy_invariants *guessed, const fy_engine *engine, fy_random *random) {
    const fy_fact_group *model = &guessed->groups.items[fy_random_below(random, (uint32_t)guessed->groups.count)];
    fy_fact_group group = {0};
    uint32_t change = fy_random_below(random, 3), at_start = 0;
    ck_assert(FY_ASSIGN(&group.facts, &model->facts));
    if (change > 0 && group.facts.count > 1) {
        uint32_t dropped = fy_random_below(random, (uint32_t)group.facts.count--);
        group.facts.items[dropped] = group.facts.items[group.facts.count];
    }
    if (change < 2)
        ck_assert(FY_PUSH(&group.facts, fy_random_below(random, (uint32_t)engine->circuit->facts.count)));
    group.facts.count = fy_sort_unique_u32(group.facts.items, group.facts.count);
    for (size_t i = 0; i < group.facts.count; i++)
        at_start += fy_bit(engine->start, group.facts.items[i]);
    group.least = at_start;
    group.most = FY_MAX(at_start, 1);
    ck_assert(FY_PUSH(&guessed->groups, group));
}

/* A token leaps to each place that it is joined to by lit places, which takes a loop. */
#define LEAPS                                                                                                          \
    "role(p). init(at(1)). init(lit(2)). init(lit(5)). next_to(A, B) :- between(1, 6, A), between(1, 6, B), abs(A - "  \
    "B) =:= 1.\n"                                                                                                      \
    "joined(A) :- true(at(A)) ; joined(B), next_to(A, B), true(lit(A)).\n"                                             \
    "legal(p, leap(A)) :- joined(A). legal(p, pass(A, B)) :- true(lit(A)), next_to(A, B), \\+ true(lit(B)).\n"         \
    "next(at(A)) :- does(p, leap(A)) ; true(at(A)), does(p, pass(_, _)).\n"                                            \
    "next(lit(A)) :- does(p, pass(_, A)) ; true(lit(A)), \\+ does(p, pass(A, _)).\n"                                   \
    "terminal :- true(at(6)). goal(p, 100).\n"

/* Play refutes most false guesses before any proof is tried, so here they are put in afterwards. */
static void check_method(const char *rules, uint64_t seed, bool by_solver) {
    const fy_engine *engine = engine_for(load_rules(rules), FY_ENGINE_CIRCUIT);
    fy_invariants guessed = {0};
    fy_random random = {seed};
    fy_error error;
    ASSERT_OK(fy_guess_invariants(&guessed, engine, engine->start, NULL, &error), error);
    size_t true_guesses = guessed.groups.count, proven_guesses = 0;
    for (int i = 0; i < FALSE_CLAIMS; i++)
        add_near_miss(&guessed, engine, &random);
    fy_claims_proven proven[MOST_GROUPS] = {0};
    fy_group_proof proof = {engine->circuit, &guessed, .proven = proven};
    ASSERT_OK(by_solver ? fy_prove_by_solver(&proof, &error) : fy_prove_by_cases(&proof, &error), error);
    for (size_t i = 0; i < guessed.groups.count; i++) {
        fy_fact_group *group = &guessed.groups.items[i];
        group->least = proven[i].counted ? group->most : proven[i].at_least_one;
        group->most = proven[i].counted || proven[i].at_most_one ? group->most : UINT32_MAX;
        group->board = proven[i].one_gap ? group->board : 0;
        proven_guesses += i < true_guesses && group->most != UINT32_MAX;
    }
    ck_assert_uint_gt(proven_guesses, 0);
    check_play(engine, &guessed);
    fy_invariants_free(&guessed);
}

START_TEST(each_method_proves_only_what_holds) {
    static const char *const rules[] = {TILES, LAMPS, LEAPS};
    int kind = _i / 2 % (int)(FY_COUNT(rules) + 2);
    uint64_t seed = (uint64_t)_i;
    check_method(kind < 2 ? random_planted_game(seed, 1 + kind)->rules : rules[kind - 2], seed, _i % 2);
}
END_TEST

START_TEST(counting_proves_only_what_holds) {
    static const char *const more[] = {"", "init(peg(5, [8]))."};
    check_method(test_format("%s%s", TALL_STACKS, more[_i]), (uint64_t)_i, false);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, finds_the_groups_that_hold_and_no_others, games);
    tcase_add_loop_test(tests, each_method_proves_only_what_holds, 0, 20);
    tcase_add_loop_test(tests, counting_proves_only_what_holds, 0, 2);
    tcase_add_test(tests, a_counter_without_end_is_not_closed);
}
