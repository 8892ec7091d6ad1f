/* ferry compare: each of its methods against plain search, the bundled games, and the command. */
#include "game_pair.h"
#include "samples.h"

#include "base/random.h"
#include "json/design.h"

#include <glob.h>

enum {
    SEEDS = 24,
    READING = 1 << FY_BY_READING,
    EXPLORING = 1 << FY_BY_EXPLORING,
    RANDOM_PLAY = 1 << FY_BY_RANDOM_PLAY,
    INDUCTION = 1 << FY_BY_INDUCTION,
    CIRCUITS = INDUCTION | 1 << FY_BY_UNROLLING,
};

static void release_comparison(void *comparison) {
    fy_comparison_free(comparison);
}

static const fy_comparison *compare_with(fy_compare_options options) {
    fy_comparison *comparison = test_keep(calloc(1, sizeof *comparison));
    fy_error error;
    test_defer(release_comparison, comparison);
    options.budget = options.budget ? options.budget : &(fy_budget){0};
    ASSERT_OK(fy_compare(&options, comparison, &error), error);
    return comparison;
}

static const fy_comparison *compare(const fy_game *older, const fy_game *newer, fy_engine_kind engine,
                                    unsigned methods) {
    fy_engine_options options = {.kind = engine, .gradual = true};
    return compare_with((fy_compare_options){{older, newer}, {options, options}, .left_out = ~methods});
}

/* Whatever it claims must be true. */
static void assert_sound(const game_pair *pair, const fy_comparison *found, int seed) {
    bool same = pair->distance == NO_DIFFERENCE;
    ck_assert_msg(found->verdict == FY_GAMES_UNDECIDED || found->verdict == (same ? FY_GAMES_SAME : FY_GAMES_DIFFERENT),
                  "seed %d: verdict %d by method %d", seed, found->verdict, found->method);
    ck_assert_msg(same || (int)found->fewest <= pair->distance, "seed %d: no fewer than %zu moves, but %d are enough",
                  seed, found->fewest, pair->distance);
    ck_assert_msg(found->verdict != FY_GAMES_DIFFERENT || line_shows(pair, &found->line, found->difference),
                  "seed %d: the line does not show it", seed);
}

START_TEST(exploring_agrees_with_plain_search) {
    static const fy_engine_kind kinds[] = {FY_ENGINE_RULES, FY_ENGINE_RULES, FY_ENGINE_CIRCUIT};
    int outcomes[FY_KEYWORD_COUNT + 1] = {0};
    for (int seed = 0; seed < 2 * SEEDS; seed++) {
        game_pair pair = random_game_pair((uint64_t)seed);
        const fy_comparison *found = compare_with((fy_compare_options){
            {pair.games[0], pair.games[1]}, {{.kind = kinds[seed / 2 % 3]}, {.kind = kinds[seed / 6 % 3]}}, .seed = 1});
        assert_sound(&pair, found, seed);
        ck_assert_msg(fy_comparison_exhaustive(found), "seed %d", seed);
        ck_assert_msg(found->verdict == FY_GAMES_SAME || found->cause.origin.literal, "seed %d has no cause", seed);
        outcomes[found->verdict == FY_GAMES_SAME ? FY_KEYWORD_COUNT : found->difference]++;
    }
    ck_assert(outcomes[FY_LEGAL] && outcomes[FY_TERMINAL] && outcomes[FY_GOAL] && outcomes[FY_SEES]);
    ck_assert_int_gt(outcomes[FY_KEYWORD_COUNT], 0);
}
END_TEST

/* A budget that is spent after so many polls. */
static bool count_down(void *polls) {
    return --*(long *)polls < 0;
}

START_TEST(the_circuits_agree_with_plain_search) {
    int proofs[FY_BY_UNROLLING + 1] = {0};
    for (int seed = 0; seed < SEEDS; seed++) {
        game_pair pair = random_game_pair((uint64_t)seed);
        const fy_comparison *found =
            compare(pair.games[0], pair.games[1], FY_ENGINE_CIRCUIT, pair.endless ? INDUCTION : CIRCUITS);
        assert_sound(&pair, found, seed);
        ck_assert_msg(pair.distance <= 0 || pair.percepts || fy_comparison_exhaustive(found),
                      "seed %d: %d moves show it, and it came to %zu", seed, pair.distance, found->fewest);
        proofs[found->method] += found->verdict == FY_GAMES_SAME;
    }
    ck_assert(proofs[FY_BY_INDUCTION] > 0 && proofs[FY_BY_UNROLLING] > 0);
}
END_TEST

START_TEST(random_play_finds_true_differences_and_proves_nothing) {
    int different = 0, found_count = 0;
    for (int seed = 0; seed < SEEDS / 3; seed++) {
        game_pair pair = random_game_pair((uint64_t)seed);
        fy_compare_options options = {{pair.games[0], pair.games[1]},
                                      {{.kind = FY_ENGINE_RULES}, {.kind = FY_ENGINE_RULES}},
                                      &(fy_budget){.cancelled = count_down, .context = &(long){300}},
                                      .left_out = ~(unsigned)RANDOM_PLAY};
        const fy_comparison *found = compare_with(options);
        assert_sound(&pair, found, seed);
        ck_assert_int_ne(found->verdict, FY_GAMES_SAME);
        different += pair.distance != NO_DIFFERENCE;
        found_count += found->verdict == FY_GAMES_DIFFERENT;
    }
    ck_assert_int_gt(2 * found_count, different);
}
END_TEST

/* Roads are built until one leads from town 0 to town 4. They run both ways, so the circuit has a loop. */
static const fy_game *road_game(const int *ends, size_t roads, const char *linked) {
    const char *rules = test_format("role(p). legal(p, build(R)) :- road(R, _, _), \\+ true(built(R)).\n"
                                    "next(built(R)) :- true(built(R)) ; does(p, build(R)).\n"
                                    "open(A, B) :- true(built(R)), (road(R, A, B) ; road(R, B, A)).\n"
                                    "terminal :- linked. goal(p, 100). %s\n",
                                    linked);
    for (size_t road = 0; road < roads; road++)
        rules = test_format("%sroad(%zu, %d, %d). ", rules, road, ends[2 * road], ends[2 * road + 1]);
    return load_rules(rules);
}

START_TEST(the_circuits_agree_with_exploring_where_rules_recurse) {
    fy_random random = {(uint64_t)_i};
    int ends[] = {0, 1, 1, 2, 2, 3, 3, 4, 1, 3, 0, 2};
    const fy_game *older = road_game(ends, 6, "near(0). near(B) :- near(A), open(A, B). linked :- near(4).");
    if (_i > 0)
        ends[fy_random_below(&random, FY_COUNT(ends))] = (int)fy_random_below(&random, 5);
    const fy_game *newer = road_game(ends, 6, "near(4). near(A) :- open(A, B), near(B). linked :- near(0).");
    const fy_comparison *explored = compare(older, newer, FY_ENGINE_RULES, EXPLORING);
    const fy_comparison *proven = compare(older, newer, FY_ENGINE_CIRCUIT, CIRCUITS);
    ck_assert(fy_comparison_exhaustive(explored) && fy_comparison_exhaustive(proven));
    ck_assert_int_eq(proven->verdict, explored->verdict);
    ck_assert_uint_eq(proven->length, explored->length);
}
END_TEST

static const struct {
    const char *older, *newer;
    fy_keyword difference; /* FY_KEYWORD_COUNT for none. */
    size_t length;
} subtleties[] = {
#define WALK "role(p). init(at(0)). legal(p, go). next(at(M)) :- true(at(N)), M is N + 1. "
#define ONE_MOVE "role(p). next(done). terminal :- true(done). "
#define LAMP "role(p). legal(p, go). init(lit). terminal :- true(never). goal(p, 0). sees(p, light) :- true(lit). "
    /* Beyond a circuit's first horizon. */
    {WALK "terminal :- true(at(70)). goal(p, 1).", WALK "terminal :- true(at(N)), N > 70. goal(p, 1).", FY_TERMINAL,
     70},
    /* Goals count only at the end, but there all of them do. */
    {WALK "terminal :- true(at(2)). goal(p, 2).", WALK "terminal :- true(at(2)). goal(p, N) :- true(at(N)).",
     FY_KEYWORD_COUNT, 0},
    {ONE_MOVE "legal(p, a). goal(p, 9). goal(p, 1).", ONE_MOVE "legal(p, a). goal(p, 9). goal(p, 2).", FY_GOAL, 1},
    /* Nor do moves count once it is over. */
    {ONE_MOVE "legal(p, a). goal(p, 1).", ONE_MOVE "legal(p, a) :- \\+ terminal. goal(p, 1).", FY_KEYWORD_COUNT, 0},
    /* Only KIF folds case. */
    {ONE_MOVE "legal(p, 'Go'). goal(p, 1).", ONE_MOVE "legal(p, go). goal(p, 1).", FY_LEGAL, 0},
    {ONE_MOVE "legal(p, 'Go'). goal(p, 1).", "(role p) (next done) (<= terminal (true done)) (legal p GO) (goal p 1)",
     FY_KEYWORD_COUNT, 0},
    {ONE_MOVE "legal(p, 'Go'). legal(p, go). goal(p, 1).",
     "(role p) (next done) (<= terminal (true done)) (legal p go) (goal p 1)", FY_LEGAL, 0},
    /* A fact that only a percept reads is not set aside, though one that nothing reads is. */
    {LAMP "next(lit).", LAMP "init(at(0)). next(at(M)) :- true(at(N)), M is N + 1. next(lit).", FY_KEYWORD_COUNT, 0},
    {LAMP "next(lit).", LAMP "init(oil). next(lit) :- true(oil). init(junk).", FY_SEES, 3},
    /* Without `sees`, a role is told every move. */
    {ONE_MOVE "legal(p, a). goal(p, 1).", ONE_MOVE "legal(p, a). goal(p, 1). sees(p, x) :- true(done).", FY_SEES, 1},
    {ONE_MOVE "legal(p, a). goal(p, 1).", ONE_MOVE "role(q). legal(_, a). goal(p, 1).", FY_ROLE, 0},
};

START_TEST(tells_what_counts_from_what_does_not) {
    const fy_game *games[] = {load_rules(subtleties[_i].older), load_rules(subtleties[_i].newer)};
    for (size_t turn = 0; turn < 4; turn++) {
        const fy_comparison *found =
            compare(games[turn % 2], games[!(turn % 2)], turn < 2 ? FY_ENGINE_RULES : FY_ENGINE_AUTO, ~0U);
        ck_assert(fy_comparison_exhaustive(found));
        ck_assert_int_eq(found->verdict == FY_GAMES_SAME ? FY_KEYWORD_COUNT : found->difference,
                         subtleties[_i].difference);
        ck_assert_uint_eq(found->length, subtleties[_i].length);
    }
}
END_TEST

#define SCORED_BY_BEST "role(p). legal(p, go). next(done). terminal :- true(done). goal(p, G) :- best(G). n(1). n(2). "

/* Each variant but the first plays differently. */
START_TEST(reading_passes_over_only_what_play_does_not_use) {
    static const char *const variants[] = {
        "low(Y) :- n(Y). best(Most) :- aggregate_all(max(Z), low(Z), Most). view(1, 1, x). spare.",
        "best(G) :- aggregate_all(min(X), low(X), G). low(X) :- n(X).",
        "best(G) :- aggregate_all(max(X), low(X), G). low(X) :- n(X). n(3).",
        "best(G) :- aggregate_all(max(X), low(X), G). low(X) :- n(X), !.",
        "best(G) :- aggregate_all(max(X), low(X), G). low(X) :- n(X). :- table low(min).",
        "best(G) :- aggregate_all(max(X), low(X), G). low(X) :- n(X). init(done).",
        "best(G) :- aggregate_all(max(X), low(X), G). low(X) :- n(X). sees(p, x).",
    };
    const fy_game *older = load_rules(SCORED_BY_BEST "best(G) :- aggregate_all(max(X), low(X), G). low(X) :- n(X).");
    for (size_t i = 0; i < FY_COUNT(variants); i++) {
        const fy_game *newer = load_rules(test_format(SCORED_BY_BEST "%s", variants[i]));
        ck_assert_int_eq(compare(older, newer, FY_ENGINE_RULES, READING)->verdict,
                         i ? FY_GAMES_UNDECIDED : FY_GAMES_SAME);
        ck_assert_int_eq(compare(older, newer, FY_ENGINE_RULES, EXPLORING)->verdict,
                         i ? FY_GAMES_DIFFERENT : FY_GAMES_SAME);
    }
}
END_TEST

/* A game that only Prolog style can express is converted to that. */
START_TEST(each_bundled_game_is_the_same_as_its_conversion) {
    glob_t files;
    ck_assert_int_eq(glob(source_path("games/*.gdl"), 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const fy_game *game = load_bundled(strrchr(files.gl_pathv[i], '/') + 1), *conversion = NULL;
        for (int step = 1; !conversion && step <= 3; step++)
            conversion = converted(game, FY_SYNTAX_PROLOG + (game->program.syntax - FY_SYNTAX_PROLOG + step) % 3);
        ck_assert_msg(conversion &&
                          compare_with((fy_compare_options){.games = {game, conversion}})->verdict == FY_GAMES_SAME,
                      "%s", files.gl_pathv[i]);
    }
    globfree(&files);
}
END_TEST

static const struct {
    const char *game, *before, *after;
    fy_keyword difference;
    size_t length;
} edits[] = {
    {"breakthrough", "(far_row black 6)", "(far_row black 5)", FY_TERMINAL, 6},
    {"frogs_six", "Third]), frog(Frog, _, west)", "Third]), frog(Frog, _, east)", FY_GOAL, 15},
    {"hanoi", "Disc < Top", "Disc < Top ; Disc =:= Top + 2", FY_LEGAL, 2},
    {"kuhn_poker", "check, shown(1)", "check, shown(2)", FY_GOAL, 3},
    {"missionaries", "C > M", "C > M + 1", FY_TERMINAL, 1},
    {"monty_hall", "car(Door)) :- true(stage(deciding))", "car(Door)) :- true(stage(opening))", FY_SEES, 3},
    {"nim", "Left is Size - Count", "Left is Size - min(Count, 4)", FY_LEGAL, 1},
    {"pig", "next(rolling)", "next(roling)", FY_LEGAL, 1},
    {"pig", "does(random, die(1))", "does(random, die(6))", FY_LEGAL, 2},
    {"rock_paper_scissors", "beats(paper, rock)", "beats(paper, scissors)", FY_GOAL, 3},
    {"tic_tac_toe", "true(cell(3, 1, Player))", "true(cell(3, 2, Player))", FY_TERMINAL, 5},
    {"water_jugs", "true(step(12))", "true(step(11))", FY_TERMINAL, 11},
    {"wolf_goat_cabbage", "eats(goat, cabbage)", "eats(cabbage, wolf)", FY_TERMINAL, 1},
};

START_TEST(finds_a_planted_change_and_its_rule) {
    const char *rules = read_text(source_path(test_format("games/%s.gdl", edits[_i].game)));
    const char *place = strstr(rules, edits[_i].before);
    ck_assert_ptr_nonnull(place);
    uint32_t offset = (uint32_t)(place - rules);
    const char *edited = test_format("%.*s%s%s", (int)offset, rules, edits[_i].after, place + strlen(edits[_i].before));
    const fy_game *older = load_rules(rules), *newer = load_rules(edited);
    ck_assert_int_eq(compare(older, newer, FY_ENGINE_RULES, READING)->verdict, FY_GAMES_UNDECIDED);
    const fy_comparison *found = compare(older, newer, FY_ENGINE_AUTO, ~0U);
    ck_assert(found->verdict == FY_GAMES_DIFFERENT && fy_comparison_exhaustive(found));
    ck_assert_int_eq(found->difference, edits[_i].difference);
    ck_assert_uint_eq(found->length, edits[_i].length);
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_span rule = found->cause.rules[side];
        ck_assert_msg(rule.start <= offset && offset < rule.end, "%s: side %zu blames %.*s", edits[_i].game, side,
                      (int)(rule.end - rule.start), (side == FY_OLD_SIDE ? rules : edited) + rule.start);
    }
}
END_TEST

#define COUNTDOWN(fact, step)                                                                                          \
    "role(p). init(" fact "(4)).\nlegal(p, take(K)) :- true(" fact "(N)), between(1, 2, K), K =< N.\n"                 \
    "next(" fact "(M)) :- true(" fact "(N)), does(p, take(K)), M is " step ".\n"                                       \
    "terminal :- true(" fact "(0)). goal(p, 100).\n"

START_TEST(the_command_reports_a_difference) {
    write_text("old.gdl", COUNTDOWN("left", "N - K"));
    write_text("new.gdl", COUNTDOWN("pile", "N - 1"));
    run_result result = FERRY(NULL, "compare", "old.gdl", "new.gdl", "--json");
    ASSERT_EXIT(result, 1);
    ASSERT_CONTAINS(result.out, "{\"same\":false,\"exhaustive\":true,\"difference\":\"legal\","
                                "\"moves\":[[\"(take 1)\"],[\"(take 2)\"]],");
    result = FERRY(NULL, "compare", "old.gdl", "new.gdl");
    ASSERT_EXIT(result, 1);
    ASSERT_CONTAINS(result.out,
                    "The games differ after 2 moves, the fewest that show it:\n    1. take(1)  2. take(2)\n");
    ASSERT_CONTAINS(result.out, "In new.gdl p may play take(2), and in old.gdl it may not.\n");
    ASSERT_CONTAINS(result.out, "old.gdl:3:1: note: ");
    ASSERT_CONTAINS(result.out, "new.gdl:3:1: note: ");
    ASSERT_CONTAINS(result.out, "\n  Shortest win   2  ");
}
END_TEST

static const struct {
    const char *rules, *arguments;
    int status;
    const char *out, *err;
} runs[] = {
    {COUNTDOWN("pile", "N - K"), "old.gdl - --json", 0,
     "{\"same\":true,\"exhaustive\":true,\"difference\":null,\"moves\":[]", ""},
    {COUNTDOWN("pile", "N - K"), "old.gdl -", 0, "The games are the same: they agree in all 5 positions", ""},
    {"role(p). init(took([])). legal(p, take(1)). legal(p, take(2)). goal(p, 100).\n"
     "next(took([M|L])) :- true(took(L)), does(p, M). terminal :- true(took([_, _])).",
     "old.gdl -", 1, "The games keep their state in different facts", ""},
    {"role(p). legal(p, take(1)). legal(p, take(2)) :- \\+ true(left(1)). init(left(4)). goal(p, 70).\n"
     "next(left(M)) :- true(left(N)), does(p, take(K)), M is N - K. terminal :- true(left(0)).",
     "old.gdl -", 1, "In old.gdl the game is over and p scores 100, and in <stdin> it scores 70.\n", ""},
    {TAKE_AWAY_KIF, "old.gdl - --json", 1, "\"difference\":\"roles\",\"moves\":[]", ""},
    {COUNTDOWN("pile", "N - K + 0 // (N - 3)"), "old.gdl -", 3, "raises an error after 2 moves", ""},
    {"role(p", "old.gdl - --json", 3, "{\"findings\":[", "error: "},
    {"", "old.gdl missing.gdl", 3, "", "missing.gdl"},
    {"", "- -", 2, "", "only one of the games can come from standard input"},
    {"", "old.gdl", 2, "", "NEW"},
};

START_TEST(the_command_exits_as_documented) {
    write_text("old.gdl", COUNTDOWN("left", "N - K"));
    run_result result = run_ferry(runs[_i].rules, test_format("compare %s", runs[_i].arguments));
    ASSERT_EXIT(result, runs[_i].status);
    ASSERT_CONTAINS(result.out, runs[_i].out);
    ASSERT_CONTAINS(result.err, runs[_i].err);
}
END_TEST

START_TEST(says_when_it_cannot_tell) {
    fy_compare_options options = {{load_rules(WALK "terminal :- true(at(1000000000)). goal(p, 1)."),
                                   load_rules(WALK "terminal :- true(at(1000000001)). goal(p, 1).")},
                                  {{.kind = FY_ENGINE_RULES}, {.kind = FY_ENGINE_RULES}},
                                  .budget = &(fy_budget){.cancelled = count_down, .context = &(long){1000}}};
    json_t *report = fy_json_comparison(options.games, compare_with(options));
    ASSERT_CONTAINS((char *)test_keep(json_dumps(report, JSON_COMPACT)),
                    "{\"same\":null,\"exhaustive\":false,\"difference\":null,");
    json_decref(report);
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_test(tests, exploring_agrees_with_plain_search);
    tcase_add_test(tests, the_circuits_agree_with_plain_search);
    tcase_add_test(tests, random_play_finds_true_differences_and_proves_nothing);
    tcase_add_loop_test(tests, the_circuits_agree_with_exploring_where_rules_recurse, 0, 8);
    ADD_TABLE_TEST(tests, tells_what_counts_from_what_does_not, subtleties);
    tcase_add_test(tests, reading_passes_over_only_what_play_does_not_use);
    tcase_add_test(tests, each_bundled_game_is_the_same_as_its_conversion);
    ADD_TABLE_TEST(tests, finds_a_planted_change_and_its_rule, edits);
    tcase_add_test(tests, the_command_reports_a_difference);
    ADD_TABLE_TEST(tests, the_command_exits_as_documented, runs);
    tcase_add_test(tests, says_when_it_cannot_tell);
}
