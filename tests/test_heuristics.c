/* Best-first search and the shortening of lines, each on its own: that they win what they should, and that their lines
 * and claims agree with exhaustive search. */
#include "crates.h"
#include "planted_game.h"
#include "puzzles.h"

#include "base/random.h"
#include "search/best_first/best_first.h"
#include "search/puzzle/shorten.h"
#include "search/solve/knowledge.h"

#include <stdatomic.h>

#define BREADTH_FIRST "breadth-first search"
#define CLOCK "init(step(0)). next(step(N)) :- true(step(M)), M < 30, N is M + 1. terminal :- true(step(30)).\n"

static void release_solution(void *solution) {
    fy_solution_free(solution);
    free(solution);
}

/* fy_solve replays the line on the evaluator, and fails if that does not give its goal. */
static const fy_solution *solve_by(const char *method, const fy_engine *engine, fy_solve_options options) {
    fy_solution *solution = calloc(1, sizeof *solution);
    fy_error error;
    test_defer(release_solution, solution);
    options.method = method;
    options.depth = options.depth ? options.depth : FY_ANY_DEPTH;
    ASSERT_OK(fy_solve(engine, &options, solution, &error), error);
    return solution;
}

static const fy_engine *circuit_for(const char *rules) {
    return engine_for(load_rules(rules), FY_ENGINE_CIRCUIT);
}

START_TEST(agrees_with_the_oracle_on_planted_puzzles) {
    size_t won = 0;
    for (uint64_t seed = 0; seed < 24; seed++) {
        const planted_game *game = random_planted_game(seed, 1);
        const fy_solution *solution =
            solve_by(FY_BEST_FIRST, circuit_for(game->rules), (fy_solve_options){.threads = 1 + seed % 3});
        const graph_node *best = planted_best_ending(game), *node = game->start;
        ck_assert_msg(solution->found ? best != NULL : !best || best->value.goals[0] < FY_WIN, "seed %d", (int)seed);
        ck_assert(!solution->endless || !best);
        if (!solution->found)
            continue;
        for (size_t ply = 0; ply < solution->length; ply++)
            node = planted_child(game, node, solution->lines.items[ply]);
        ck_assert(node->terminal && node->value.goals[0] == solution->goals.items[0]);
        bool is_best = node->value.goals[0] == best->value.goals[0];
        ck_assert_msg(is_best || (!solution->proven && best->value.goals[0] < FY_WIN), "seed %d", (int)seed);
        /* The neighbourhood of a line soon holds all of so small a puzzle. */
        ck_assert_msg(!is_best || node->value.goals[0] == 0 || solution->length == (size_t)best->fewest_moves,
                      "seed %d", (int)seed);
        won += node->value.goals[0] == FY_WIN;
    }
    ck_assert_uint_gt(won, 4);
}
END_TEST

/* Records a random line that ends, if one does. */
static void wander(fy_solve_context *context, uint64_t seed) {
    fy_random random = {seed};
    fy_error error;
    fy_position *position = &context->position;
    ASSERT_OK(fy_position_set(position, &context->engine->game->initial, &error), error);
    while (position->legal[0].count > 0 && !position->terminal && context->line.count < 1000) {
        const fy_term *move = position->legal[0].items[fy_random_below(&random, (uint32_t)position->legal[0].count)];
        ck_assert(FY_PUSH(&context->line, move));
        ASSERT_OK(fy_position_play(position, &move, &error), error);
    }
    if (position->terminal)
        ASSERT_OK(fy_solve_record(context, "chance", position->goals[0].items, &error), error);
}

/* The line after passes at `level` and above, up to one that held every state. */
static const fy_solution *improve_a_random_line(const fy_engine *engine, uint64_t seed, unsigned level) {
    fy_solution *solution = calloc(1, sizeof *solution);
    test_defer(release_solution, solution);
    fy_solve_options options = {.depth = FY_ANY_DEPTH, .threads = 1 + seed % 3};
    fy_solve_context context = {.engine = engine, .options = &options, .solution = solution, .goal_bound = FY_WIN};
    ck_assert(fy_position_start(&context.position, engine->game));
    ck_assert(FY_APPEND(&context.root, engine->start, engine->state_words));
    context.start = engine->game->initial;
    wander(&context, seed);
    fy_error error;
    for (fy_shortening shortening = {.level = level}; solution->found && !shortening.complete;) {
        ASSERT_OK(fy_shorten(&shortening, &context, 1 << 30, &error), error);
        ASSERT_OK(fy_solve_confirm(&context, solution->lines.items, &error), error);
    }
    fy_solve_forget(&context);
    fy_position_free(&context.position);
    free(context.root.items);
    free((void *)context.line.items);
    return solution;
}

/* The higher level brings in symmetries and lost states. */
START_TEST(makes_a_random_line_the_best) {
    size_t improved = 0;
    for (uint64_t seed = 0; seed < 16; seed++) {
        const planted_game *game = random_planted_game(100 + seed, 1);
        const fy_engine *engine = engine_for(load_rules(game->rules), seed % 5 ? FY_ENGINE_CIRCUIT : FY_ENGINE_RULES);
        const fy_solution *solution = improve_a_random_line(engine, seed, seed < 8 ? 0 : 8);
        const graph_node *best = planted_best_ending(game);
        if (!solution->found)
            continue;
        ck_assert_int_eq(solution->goals.items[0], best->value.goals[0]);
        ck_assert_int_eq(solution->length, best->fewest_moves);
        improved += strcmp(solution->method, FY_SHORTENING) == 0;
    }
    ck_assert_uint_gt(improved, 4);
}
END_TEST

/* Only a line that passes the gate at step 4 or later wins, so one must dawdle. */
START_TEST(heeds_a_clock_that_matters) {
    const fy_engine *engine =
        circuit_for(CLOCK "role(p). init(at(0)). legal(p, wait). legal(p, on) :- true(at(0)) ; true(step(N)), N >= 4.\n"
                          "next(at(B)) :- true(at(A)), (does(p, on) -> B is A + 1, B < 4 ; B = A).\n"
                          "terminal :- true(at(3)). goal(p, 100) :- true(at(3)). goal(p, 0) :- \\+ true(at(3)).");
    for (uint64_t seed = 0; seed < 4; seed++)
        ck_assert_uint_eq(improve_a_random_line(engine, seed, 0)->length, 6);
}
END_TEST

static const struct {
    const char *map, *more;
} yards[] = {
    {".   #/ $$  /. $@ /#.   ", ""},
    {".  ./ $$ /  @ / $  /   .", ""},
    {"  .  / $#$ / @ . ", CLOCK},
    {"  .  / $#$ / @ . ", CLOCK "terminal :- true(step(4)), true(porter(21)).\n"},
    {"$ ./ @ ", ""},
};

START_TEST(agrees_with_breadth_first_search_on_crates) {
    const fy_engine *engine =
        circuit_for(test_format(CRATES EVERY_PAD "%s%s", yards[_i].more, crate_facts(yards[_i].map)));
    const fy_solution *exact = solve_by(BREADTH_FIRST, engine, (fy_solve_options){.shortest = true});
    const fy_solution *found = solve_by(FY_BEST_FIRST, engine, (fy_solve_options){.shortest = true, .threads = 2});
    bool winnable = exact->found && exact->goals.items[0] == FY_WIN;
    ck_assert_int_eq(found->found && found->goals.items[0] == FY_WIN, winnable);
    ck_assert(!found->exhausted);
    if (winnable)
        ck_assert_uint_eq(found->length, exact->length);
}
END_TEST

static void note_win(void *won, const fy_solve_progress *progress) {
    *(atomic_bool *)won = progress->found && progress->goal == FY_WIN;
}

static bool has_won(void *won) {
    return *(atomic_bool *)won;
}

/* The same puzzle as CRATES, with a fact for every square and a move for every pair of them. */
#define SQUARES                                                                                                        \
    "role(p). way(-10). way(10). way(-1). way(1). beside(A, B) :- floor(A), way(Step), B is A + Step, floor(B).\n"     \
    "init(on(S, crate)) :- item(crate(S)). init(on(S, porter)) :- item(porter(S)).\n"                                  \
    "init(on(S, none)) :- floor(S), \\+ item(crate(S)), \\+ item(porter(S)).\n"                                        \
    "beyond(A, B, C) :- beside(A, B), C is 2 * B - A, floor(C).\n"                                                     \
    "legal(p, go(A, B)) :- true(on(A, porter)), beside(A, B),\n"                                                       \
    "    (true(on(B, none)) ; true(on(B, crate)), beyond(A, B, C), true(on(C, none))).\n"                              \
    "gets(A, none) :- does(p, go(A, _)). gets(B, porter) :- does(p, go(_, B)).\n"                                      \
    "gets(C, crate) :- does(p, go(A, B)), true(on(B, crate)), beyond(A, B, C).\n"                                      \
    "next(on(S, What)) :- gets(S, What) ; true(on(S, What)), \\+ gets(S, _).\n"                                        \
    "bare :- pad(S), \\+ true(on(S, crate)). terminal :- \\+ bare. goal(p, 100).\n"

/* The porter may turn to face any way. */
#define TURNING                                                                                                        \
    "init(faces(north)). legal(p, turn(Way)) :- way(Way, _), \\+ true(faces(Way)).\n"                                  \
    "next(faces(Way)) :- does(p, turn(Way)) ; true(faces(Way)), \\+ does(p, turn(_)).\n"

static const char *const encodings[] = {
    CRATES EVERY_PAD,
    CRATES EVERY_CRATE TURNING,
    SQUARES,
    /* The circuit holds this counter only up to a horizon. */
    CRATES EVERY_PAD "init(step(0)). next(step(N)) :- true(step(M)), N is M + 1. terminal :- true(step(1000000)).",
};

/* Its crates alone have a million positions. The search is stopped as soon as it has won. */
START_TEST(wins_a_large_yard_in_few_states) {
    char *facts = test_format("%s", crate_facts("...     /...     /  ##  # /  $ $ $ / #  #   /  $ $ $ /       @"));
    for (char *at; strstr(encodings[_i], "item(") && (at = strstr(facts, "init"));)
        memcpy(at, (char[]){'i', 't', 'e', 'm'}, 4);
    atomic_bool won = false;
    fy_budget budget = {.cancelled = has_won, .context = &won};
    fy_solve_options options = {FY_ANY_DEPTH, .threads = 2, .budget = &budget, note_win, &won, .method = FY_BEST_FIRST};
    fy_engine *engine = open_engine(load_rules(test_format("%s%s", encodings[_i], facts)), engine_kinds() - 1);
    fy_solution solution = {0};
    fy_error error;
    ASSERT_OK(fy_solve_widening(&engine, &options, &solution, &error), error);
    ck_assert(solution.found && solution.goals.items[0] == FY_WIN && solution.proven && !solution.shortest);
    ck_assert_uint_lt(solution.states, 30000);
    fy_solution_free(&solution);
    fy_engine_free(engine);
}
END_TEST

START_TEST(keeps_to_the_depth_limit) {
    const fy_engine *engine = circuit_for(SWITCHES(30));
    ck_assert_uint_eq(solve_by(FY_BEST_FIRST, engine, (fy_solve_options){.depth = 30})->length, 30);
    engine = circuit_for(SWITCHES(8));
    ck_assert(!solve_by(FY_BEST_FIRST, engine, (fy_solve_options){.depth = 7})->found);
}
END_TEST

START_TEST(leaves_needless_moves_out_of_a_set) {
    const fy_engine *engine = circuit_for("role(p). legal(p, press(N)) :- between(1, 40, N).\n"
                                          "next(on(N)) :- does(p, press(N)) ; true(on(N)).\n"
                                          "odd(A, B) :- true(on(A)), \\+ true(on(B)) ; true(on(B)), \\+ true(on(A)).\n"
                                          "terminal :- odd(35, 36), odd(37, 38), odd(39, 40). goal(p, 100).");
    ck_assert_uint_eq(solve_by("SAT on sets of moves", engine, (fy_solve_options){0})->length, 3);
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_test(tests, agrees_with_the_oracle_on_planted_puzzles);
    ADD_TABLE_TEST(tests, agrees_with_breadth_first_search_on_crates, yards);
    tcase_add_test(tests, makes_a_random_line_the_best);
    tcase_add_test(tests, heeds_a_clock_that_matters);
    ADD_TABLE_TEST(tests, wins_a_large_yard_in_few_states, encodings);
    tcase_add_test(tests, keeps_to_the_depth_limit);
    tcase_add_test(tests, leaves_needless_moves_out_of_a_set);
}
