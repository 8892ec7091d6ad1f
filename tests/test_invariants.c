/* Groups of facts: that those of a puzzle are found, and that each holds in every state that play reaches. */
#include "harness.h"
#include "puzzles.h"

#include "search/bounds/invariants.h"
#include "search/core/breadth_first.h"

typedef struct {
    const fy_invariants *invariants;
    size_t words;
} observer;

static fy_status check_groups(void *context, const fy_discovery *discovery, fy_error *error) {
    const observer *self = context;
    (void)error;
    bool kept = true;
    for (size_t state = 0; state < discovery->count; state++)
        for (size_t i = 0; i < self->invariants->groups.count; i++) {
            const fy_fact_group *group = &self->invariants->groups.items[i];
            uint32_t count = 0;
            for (size_t at = 0; at < group->facts.count; at++)
                count += fy_bit(discovery->states + state * self->words, group->facts.items[at]);
            kept &= group->least <= count && count <= group->most;
        }
    ck_assert(kept);
    return FY_OK;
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

    observer seen = {&invariants, engine->state_words};
    fy_exploration exploration;
    fy_exploration_options options = {.discovered = check_groups, .context = &seen};
    ASSERT_OK(fy_exploration_start(&exploration, engine, &options, &error), error);
    while (!fy_exploration_complete(&exploration) && exploration.count < 5000)
        ASSERT_OK(fy_exploration_step(&exploration, &error), error);
    fy_exploration_free(&exploration);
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

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, finds_the_groups_that_hold_and_no_others, games);
    tcase_add_test(tests, a_counter_without_end_is_not_closed);
}
