/* ferry generate: its levels against plain search and known counts, and the files that it writes. */
#include "graph_game.h"
#include "puzzles.h"

#include "design/generate.h"
#include "game/results.h"
#include "session/terms.h"

#include <unistd.h>

/* Five discs on three pegs, with no limit on the moves. */
#define TOWERS                                                                                                         \
    "role(p). peg(a). peg(b). peg(c). init(on(D, a)) :- between(1, 5, D).\n"                                           \
    "covered(D, P) :- between(1, 5, D), true(on(E, P)), E < D.\n"                                                      \
    "legal(p, put(D, To)) :- true(on(D, From)), peg(To), To \\= From, \\+ covered(D, From), \\+ covered(D, To).\n"     \
    "next(on(D, P)) :- does(p, put(D, P)) ; true(on(D, P)), \\+ does(p, put(D, _)).\n"                                 \
    "terminal :- \\+ true(on(_, a)), \\+ true(on(_, b)). goal(p, 100).\n"

static void release_levels(void *levels) {
    fy_generation_free(levels);
}

static const fy_generation *generate(const fy_game *game, fy_generate_options options) {
    fy_generation *levels = test_keep(calloc(1, sizeof *levels));
    fy_error error;
    test_defer(release_levels, levels);
    options.engine.budget = options.engine.budget ? options.engine.budget : &(fy_budget){0};
    ASSERT_OK(fy_generate(game, &options, levels, &error), error);
    return levels;
}

/* The lines of exactly so many moves that win from a node. */
static double count_wins(const graph_game *game, int number, int moves) {
    const graph_node *node = &game->nodes[number];
    double count = node->terminal && moves == 0 && node->value.goals[0] >= FY_WIN;
    for (int i = 0; !node->terminal && moves > 0 && i < node->edge_count; i++)
        count += count_wins(game, node->edges[i], moves - 1);
    return count;
}

static bool wins_in(const graph_game *game, int number, int moves) {
    for (int fewer = 0; fewer < moves; fewer++)
        if (count_wins(game, number, fewer) > 0)
            return false;
    return game->nodes[number].fewest_moves >= 0 && count_wins(game, number, moves) > 0;
}

static size_t check_levels(const graph_game *game, const fy_generation *levels, int moves, bool unique) {
    bool listed[GRAPH_NODES] = {0};
    for (size_t i = 0; i < levels->list.count; i++) {
        const fy_generated_level *level = &levels->list.items[i];
        const fy_term *const *fact = level->facts.items;
        while (!fy_term_is(*fact, "at", 1))
            fact++;
        int number = (int)(*fact)->args[0]->value;
        ck_assert(!listed[number] && level->solutions == count_wins(game, number, moves));
        listed[number] = true;
    }
    for (int number = 0; number < GRAPH_NODES; number++)
        ck_assert_int_eq(listed[number],
                         wins_in(game, number, moves) && (!unique || count_wins(game, number, moves) == 1));
    return levels->list.count;
}

START_TEST(lists_what_plain_search_does) {
    size_t listed = 0;
    for (uint64_t seed = 0; seed < 90; seed++) {
        graph_game game = random_graph_game(seed);
        const fy_game *rules = game.roles == 1 ? load_rules(game.rules) : NULL;
        for (uint32_t moves = 1; rules && moves <= 5; moves++) {
            fy_generate_options options = {.engine.kind = (seed + moves) % 5 ? FY_ENGINE_RULES : FY_ENGINE_CIRCUIT,
                                           .moves = moves,
                                           .unique = (seed + moves) % 2};
            const fy_generation *levels = generate(rules, options);
            ck_assert(levels->exhaustive);
            listed += check_levels(&game, levels, (int)moves, options.unique);
        }
    }
    ck_assert_uint_gt(listed, 50);
}
END_TEST

/* The largest disc is on one of two wrong pegs, and each smaller one is on either peg where it should not yet be. */
START_TEST(finds_the_hardest_towers) {
    const fy_game *game = load_rules(TOWERS);
    const fy_generation *levels = generate(game, (fy_generate_options){0});
    ck_assert(levels->exhaustive && levels->moves == 31 && levels->list.count == 32);
    levels = generate(game, (fy_generate_options){.distinct = true});
    ck_assert(levels->list.count == 16 && levels->symmetries == 2);
    levels = generate(game, (fy_generate_options){.count = 5});
    ck_assert(levels->list.count == 5 && levels->total == 32);
}
END_TEST

/* A position is a set of cells to press. By Burnside's lemma, this many of each size differ by more than a turn or a
 * reflection. The clock makes none of them distinct. */
START_TEST(counts_symmetric_positions_once) {
    static const size_t patterns[] = {3, 8, 16, 23};
    const fy_game *game =
        load_rules("role(p). cell(X, Y) :- between(1, 3, X), between(1, 3, Y). init(lit(1, 2)).\n"
                   "near(X, Y, A, B) :- cell(X, Y), cell(A, B), abs(X - A) + abs(Y - B) =< 1.\n"
                   "legal(p, press(X, Y)) :- cell(X, Y). hit(A, B) :- does(p, press(X, Y)), near(X, Y, A, B).\n"
                   "next(lit(X, Y)) :- hit(X, Y), \\+ true(lit(X, Y)) ; true(lit(X, Y)), \\+ hit(X, Y).\n"
                   "init(clock(0)). next(clock(U)) :- true(clock(T)), U is T + 1, U =< 20.\n"
                   "terminal :- \\+ true(lit(_, _)) ; true(clock(20)).\n"
                   "goal(p, 100) :- \\+ true(lit(_, _)). goal(p, 0) :- true(lit(_, _)).");
    const fy_generation *levels = generate(game, (fy_generate_options){.moves = (uint32_t)_i + 1, .distinct = true});
    ck_assert_uint_eq(levels->list.count, patterns[_i]);
}
END_TEST

/* A position with N switches off takes N moves, in any order. */
START_TEST(samples_a_puzzle_that_does_not_fit) {
    fy_generate_options options = {.engine.budget = &(fy_budget){.memory = 4 << 20}, .moves = 3, .count = 4};
    const fy_generation *levels = generate(load_rules(SWITCHES(20)), options);
    ck_assert(!levels->exhaustive && levels->moves == 3 && levels->list.count == 4);
    for (size_t i = 0; i < levels->list.count; i++) {
        const fy_generated_level *level = &levels->list.items[i];
        ck_assert(level->facts.count == 17 && level->solutions == 6);
        for (size_t other = 0; other < i; other++)
            ck_assert(!fy_terms_same(&level->facts, &levels->list.items[other].facts));
    }
}
END_TEST

/* A walk along a corridor, beside a side door to more states than fit. Stepping back makes it longer. */
START_TEST(a_sample_climbs_to_harder_levels) {
    const fy_game *game = load_rules(
        "role(p). init(at(3)). legal(p, go(M)) :- true(at(N)), (M is N - 1 ; M is N + 1), M =< 9.\n"
        "legal(p, stray(1)) :- true(at(9)). legal(p, stray(M)) :- true(lost(N)), (M is 2 * N ; M is 2 * N + 1).\n"
        "next(at(M)) :- does(p, go(M)). next(lost(M)) :- does(p, stray(M)).\n"
        "terminal :- true(at(0)) ; true(lost(N)), N > 1000000. goal(p, 100) :- true(at(0)).");
    fy_generate_options options = {
        .engine = {FY_ENGINE_RULES, .alone = true, .budget = &(fy_budget){.memory = 1 << 20}}};
    const fy_generation *levels = generate(game, options);
    ck_assert_uint_eq(levels->moves, 9);
    ck_assert(!levels->exhaustive && levels->list.count == 1);
    ck_assert(levels->list.items[0].solutions == 1);
    ck_assert_int_eq(levels->list.items[0].facts.items[0]->args[0]->value, 9);
}
END_TEST

/* The bundled puzzle limits its moves, so a level must bring its step with it. */
START_TEST(start_reads_what_it_writes) {
    run_result result = run_ferry(NULL, "generate hanoi --moves 6 --count 2 -o levels");
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, "levels/level-02.json: 6 moves, 1 solution\n");
    ASSERT_EXIT(run_ferry(NULL, "generate hanoi --moves 6 -o one.json"), 0);
    write_text("printed.json", run_ferry(NULL, "generate hanoi --moves 6 --count 1 --json").out);
    static const char *const files[] = {"levels/level-01.json", "levels/level-02.json", "one.json", "printed.json"};
    for (size_t i = 0; i < FY_COUNT(files); i++)
        ASSERT_CONTAINS(FERRY(NULL, "solve", "hanoi", "--start", files[i]).out, "Goal 100 in 6 moves. Proven");

    result = run_ferry(run_ferry(NULL, "generate hanoi --moves 6 --count 2 --json").out, "solve hanoi --start -");
    ASSERT_EXIT(result, 3);
    ASSERT_CONTAINS(result.err, "'ferry generate -o FOLDER'");

    const char *first = read_text(files[0]);
    result = run_ferry(NULL, "generate hanoi --moves 3 -o levels");
    ASSERT_EXIT(result, 3);
    ASSERT_CONTAINS(result.err, "levels has levels already");
    ck_assert_str_eq(read_text(files[0]), first);
    result = run_ferry(NULL, "generate hanoi --start one.json -o one.json");
    ASSERT_EXIT(result, 3);
    ASSERT_CONTAINS(result.err, "would overwrite an input");
}
END_TEST

static const struct {
    const char *rules, *arguments;
    int status;
    const char *out, *err;
} runs[] = {
    {SWITCHES(2), "- --json", 0, "{\"positions\":[{\"state\":[],\"moves\":2,\"solutions\":2,", ""},
    {SWITCHES(2), "- --unique", 1, "The hardest with one solution take 1; --moves 1 lists them.", ""},
    {SWITCHES(2), "- --moves 3 --json", 1, "{\"positions\":[],\"exhaustive\":true,", ""},
    {"role(p). legal(p, a). next(x). terminal :- true(x). goal(p, 0).", "- -o out", 1, "cannot be won", ""},
    {SWITCHES(2), "- --distinct --moves 1 --engine rules", 0, "Level 2", "some may mirror others"},
    {SWITCHES(2), "- -o a\tb\x1B", 0, "b\\x1B/level-01.json", ""},
    {"", "nim", 3, "", "only for a puzzle, and this game has more than one role"},
    {"", "hanoi --moves 0", 2, "", "--moves"},
    {"", "hanoi --count 2 -o out.json", 2, "", "a file holds one level"},
    {"", "hanoi -o -", 2, "", "--json prints the levels"},
    {"", "nim -o no/such/folder", 3, "", "no/such/folder"},
};

START_TEST(the_command_exits_as_documented) {
    run_result result = run_ferry(runs[_i].rules, test_format("generate %s", runs[_i].arguments));
    ASSERT_EXIT(result, runs[_i].status);
    ASSERT_CONTAINS(result.out, runs[_i].out);
    ASSERT_CONTAINS(result.err, runs[_i].err);
    ck_assert_int_ne(access("out", F_OK), 0);
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_test(tests, lists_what_plain_search_does);
    tcase_add_test(tests, finds_the_hardest_towers);
    tcase_add_loop_test(tests, counts_symmetric_positions_once, 0, 4);
    tcase_add_test(tests, samples_a_puzzle_that_does_not_fit);
    tcase_add_test(tests, a_sample_climbs_to_harder_levels);
    tcase_add_test(tests, start_reads_what_it_writes);
    ADD_TABLE_TEST(tests, the_command_exits_as_documented, runs);
}
