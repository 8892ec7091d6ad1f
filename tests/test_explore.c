/* Breadth-first exploration and perft, on both engines and with several threads. */
#include "harness.h"
#include "puzzles.h"

#include "search/core/breadth_first.h"
#include "search/core/perft.h"
#include "search/core/relevance.h"

static const struct {
    fy_engine_kind kind;
    unsigned threads;
} setups[] = {{FY_ENGINE_RULES, 1}, {FY_ENGINE_RULES, 3}, {FY_ENGINE_CIRCUIT, 1}, {FY_ENGINE_CIRCUIT, 3}};

static fy_status explore(fy_exploration *exploration, const fy_engine *engine, const fy_exploration_options *options) {
    fy_error error;
    fy_status status = fy_exploration_start(exploration, engine, options, &error);
    while (status == FY_OK && !fy_exploration_complete(exploration))
        status = fy_exploration_deepen(exploration, &error);
    return status;
}

typedef struct {
    size_t states, terminals, edges;
} tally;

static fy_status count_states(void *context, const fy_discovery *discovery, fy_error *error) {
    tally *seen = context;
    (void)error;
    ck_assert_uint_eq(discovery->first, seen->states);
    seen->states += discovery->count;
    for (size_t i = 0; i < discovery->count; i++)
        seen->terminals += discovery->survey->terminal.items[i];
    return FY_OK;
}

static fy_status count_edges(void *context, const fy_links *links, fy_error *error) {
    tally *seen = context;
    for (size_t i = 0; i < links->count; i++)
        if (links->children[i] >= seen->states)
            return fy_fail(error, FY_INVALID, FY_NOWHERE, "an edge came before its child");
    seen->edges += links->count;
    return FY_OK;
}

START_TEST(visits_each_state_once_by_its_first_shortest_line) {
    enum { COUNT = 12 };
    const fy_engine *engine = engine_for(load_rules(SWITCHES(12)), setups[_i].kind);
    tally seen = {0};
    fy_exploration_options options = {
        .threads = setups[_i].threads, .discovered = count_states, .linked = count_edges, .context = &seen};
    fy_exploration exploration;
    ck_assert_int_eq(explore(&exploration, engine, &options), FY_OK);
    ck_assert_uint_eq(seen.states, 1 << COUNT);
    ck_assert_uint_eq(seen.terminals, 1);
    ck_assert_uint_eq(seen.edges, COUNT * (seen.states - 1));
    ck_assert_uint_eq(exploration.depth, COUNT);
    ck_assert_uint_eq(fy_exploration_depth_of(&exploration, COUNT), 1);
    ck_assert_uint_eq(fy_exploration_depth_of(&exploration, COUNT + 1), 2);

    fy_term_vector line = {0};
    fy_error error;
    ASSERT_OK(fy_exploration_line(&exploration, (1 << COUNT) - 1, &line, &error), error);
    ck_assert_uint_eq(line.count, COUNT);
    for (size_t ply = 0; ply < COUNT; ply++)
        ck_assert_int_eq(line.items[ply]->args[0]->value, ply + 1);
    free((void *)line.items);
    fy_exploration_free(&exploration);
}
END_TEST

START_TEST(keeps_a_state_in_32_bytes_beyond_its_bits_and_stops_at_the_memory_limit) {
    const fy_engine *engine = engine_for(load_rules(SWITCHES(24)), FY_ENGINE_CIRCUIT);
    fy_budget budget = {.memory = 2 << 20};
    fy_exploration exploration;
    ck_assert_int_eq(explore(&exploration, engine, &(fy_exploration_options){.budget = &budget}), FY_STOPPED);
    ck_assert(exploration.full);
    ck_assert_uint_le(fy_exploration_bytes(&exploration), budget.memory);
    ck_assert_uint_le(fy_exploration_bytes(&exploration), exploration.count * (24 / 8 + 32));
    fy_exploration_free(&exploration);
}
END_TEST

#define CLOCK "init(tick(0)). next(tick(N)) :- true(tick(M)), N is (M + 1) mod 3.\n"

static const struct {
    const char *more_rules;
    size_t states;
} clocks[] = {
    {CLOCK, 8},
    {CLOCK "goal(p, 0) :- true(tick(1)).", 24},
    {CLOCK "next(on(9)) :- true(tick(1)). terminal :- true(on(9)), true(tick(0)).", 12},
};

START_TEST(sets_aside_only_facts_that_cannot_matter) {
    const fy_game *game = load_rules(test_format(SWITCHES(3) "%s", clocks[_i].more_rules));
    fy_relevance relevance = {0};
    ck_assert_int_eq(fy_find_relevance(&game->program, true, &relevance, &(fy_error){0}), FY_OK);
    for (fy_engine_kind kind = FY_ENGINE_RULES; kind <= FY_ENGINE_CIRCUIT; kind++) {
        fy_exploration exploration;
        fy_exploration_options options = {.filter = fy_relevance_filter(&relevance)};
        ck_assert_int_eq(explore(&exploration, engine_for(game, kind), &options), FY_OK);
        ck_assert_uint_eq(exploration.count, clocks[_i].states);
        fy_exploration_free(&exploration);
    }
    free((void *)relevance.patterns.items);
}
END_TEST

/* The switches have 12^n lines until the 12! that win drop out. */
/* The row has so many values that a circuit holds it in pieces, and the lamp cannot matter. */
START_TEST(keeps_the_pieces_of_a_fact_that_matters) {
    const fy_game *game = load_rules("role(p). init(row([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])). init(lamp).\n"
                                     "legal(p, set(I)) :- true(row(R)), nth1(I, R, 0).\n"
                                     "put(1, [_|T], [1|T]). put(I, [H|T], [H|U]) :- I > 1, J is I - 1, put(J, T, U).\n"
                                     "next(row(S)) :- does(p, set(I)), true(row(R)), put(I, R, S).\n"
                                     "terminal :- \\+ legal(p, _). goal(p, 100).");
    const fy_engine *engine = engine_for(game, FY_ENGINE_CIRCUIT);
    ck_assert_uint_lt(engine->circuit->facts.count, 100);
    fy_relevance relevance = {0};
    ck_assert_int_eq(fy_find_relevance(&game->program, true, &relevance, &(fy_error){0}), FY_OK);
    fy_exploration exploration;
    fy_exploration_options options = {.filter = fy_relevance_filter(&relevance)};
    ck_assert_int_eq(explore(&exploration, engine, &options), FY_OK);
    ck_assert_uint_eq(exploration.count, 1 << 12);
    fy_exploration_free(&exploration);
    free((void *)relevance.patterns.items);
}
END_TEST

START_TEST(perft_counts_lines_that_meet) {
    uint64_t counts[13], expected = 1;
    fy_error error;
    size_t depth = setups[_i].kind == FY_ENGINE_RULES ? 6 : 13;
    const fy_engine *engine = engine_for(load_rules(SWITCHES(12)), setups[_i].kind);
    ASSERT_OK(fy_perft(engine, engine->start, (uint32_t)depth, setups[_i].threads, NULL, counts, &error), error);
    for (size_t ply = 0; ply < depth; ply++) {
        expected = 12 * (expected - (ply == 12 ? 479001600 : 0));
        ck_assert_uint_eq(counts[ply], expected);
    }
}
END_TEST

START_TEST(perft_shares_wide_layers_among_threads) {
    uint64_t counts[6];
    fy_error error;
    const fy_engine *engine = engine_for(load_rules(SWITCHES(25)), FY_ENGINE_CIRCUIT);
    ASSERT_OK(fy_perft(engine, engine->start, FY_COUNT(counts), 3, NULL, counts, &error), error);
    ck_assert_uint_eq(counts[5], 244140625);
}
END_TEST

static const struct {
    const char *rules, *arguments;
    int status;
    const char *says;
} perfts[] = {
    {TAKING(4), "5 --json", 0, "[2,4,4,1,0]"},
    {PENNIES, "2 --json", 0, "[4,0]"},
    {PENNIES, "0 --json", 0, "[]"},
    {COUNTING(-1), "62 --engine circuit", 0, "4,611,686,018,427,387,904\n"},
    {COUNTING(-1), "63", 4, "more lines of 63 moves than"},
    {SWITCHES(30), "9 --memory 1K", 4, "the memory limit was reached"},
    {SWITCHES(50), "11 --seconds 0.05", 4, "the time limit was reached"},
    {SWITCHES(2), "many", 2, "DEPTH"},
};

START_TEST(perft_answers_or_says_why_not) {
    write_text("game.gdl", perfts[_i].rules);
    run_result result = run_ferry(NULL, test_format("perft game.gdl %s", perfts[_i].arguments));
    ASSERT_EXIT(result, perfts[_i].status);
    ASSERT_CONTAINS(result.status == 0 ? result.out : result.err, perfts[_i].says);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, visits_each_state_once_by_its_first_shortest_line, setups);
    tcase_add_test(tests, keeps_a_state_in_32_bytes_beyond_its_bits_and_stops_at_the_memory_limit);
    ADD_TABLE_TEST(tests, sets_aside_only_facts_that_cannot_matter, clocks);
    tcase_add_test(tests, keeps_the_pieces_of_a_fact_that_matters);
    ADD_TABLE_TEST(tests, perft_counts_lines_that_meet, setups);
    tcase_add_test(tests, perft_shares_wide_layers_among_threads);
    ADD_TABLE_TEST(tests, perft_answers_or_says_why_not, perfts);
}
