/* The solve command, and the heuristics that it sends into large puzzles. */
#include "harness.h"
#include "puzzles.h"

#include "game/line.h"
#include "search/bounds/endings.h"
#include "search/proof/ranking.h"
#include "search/puzzle/attempt.h"
#include "search/solve/solve.h"

#define PROVEN "\"proven\":true,\"shortest\":true"
#define STEPS "init(step(0)). next(step(N)) :- true(step(M)), N is M + 1.\n"
/* It has one move, and takes 2^39 of them. */
#define ODOMETER                                                                                                       \
    "role(p). legal(p, tick). bit(B) :- between(1, 40, B). kept(B) :- bit(A), bit(B), A < B, \\+ true(on(A)).\n"       \
    "next(on(B)) :- kept(B), true(on(B)) ; bit(B), \\+ kept(B), \\+ true(on(B)).\n"                                    \
    "terminal :- true(on(40)). goal(p, 100).\n"
#define LOOP ROADS ALONE "road(0, 1). road(1, 0).\n"

static const struct {
    const char *name, *rules, *arguments;
    int status;
    const char *out, *err;
} solves[] = {
    {"the first shortest line", SWITCHES(2), "", 0, "[100],\"line\":[[\"(flip 1)\"],[\"(flip 2)\"]]," PROVEN, ""},
    {"all shortest lines", SWITCHES(2), "--all", 0,
     "\"lines\":[[[\"(flip 1)\"],[\"(flip 2)\"]],[[\"(flip 2)\"],[\"(flip 1)\"]]],\"all_lines\":true", ""},
    {"a win at the depth limit", SWITCHES(3), "--depth 3", 0, PROVEN, ""},
    {"a win beyond it", SWITCHES(3), "--depth 2", 1, "\"goals\":null,\"line\":null,\"proven\":false",
     "the depth limit of 2 moves was reached"},
    {"a lesser goal within it", LOOP "road(0, 2). road(1, 3). prize(2, p, 30). prize(3, p, 100).", "--depth 1", 1,
     "[30],\"line\":[[\"(go 2)\"]],\"proven\":false,\"shortest\":true", "depth limit"},
    {"a start that is terminal", ROADS ALONE "road(0, 1). prize(0, p, 100).", "--all", 0, "\"line\":[]," PROVEN, ""},
    {"an unbounded counter", COUNTING(150), "", 0, PROVEN, ""},
    {"a proven best below 100", LOOP "road(1, 2). prize(2, p, 40). prize(3, p, 100).", "", 1, "[40],", ""},
    {"a counter that does not matter", LOOP STEPS "road(1, 2). prize(2, p, 40). prize(3, p, 100).", "", 1, PROVEN, ""},
    {"no end", LOOP "prize(3, p, 100).", "", 1, "\"goals\":null", ""},
    {"no time", ODOMETER, "--seconds 3", 4, "\"end\":\"time\"", "the time limit of 3 s was reached"},
    {"no memory", SWITCHES(40) "legal(p, quit). next(over) :- does(p, quit). terminal :- true(over).", "--memory 1", 4,
     "\"end\":\"memory\"", "the memory limit was reached"},
    {"a won game", TAKING(4), "", 0, "[100,0],\"line\":[[\"(take 1)\",\"wait\"],[\"wait\",\"(take 1)\"],", ""},
    {"a lost game", TAKING(9), "", 0, "\"goals\":[0,100]", ""},
    {"a game cut short", TAKING(9), "--depth 3", 1, "\"proven\":false", "depth limit"},
    {"a quicker win that best play prevents",
     ROADS "role(a). role(b). owner(0, a). owner(2, b). road(0, 1). road(0, 2). road(2, 1). prize(1, b, 100).", "", 0,
     "\"proven\":true,\"shortest\":false", ""},
    {"simultaneous choices", PENNIES, "", 0, "[[\"heads\",\"heads\"]],\"proven\":false", ""},
};

START_TEST(answers_alike_on_both_engines) {
    write_text("game.gdl", solves[_i].rules);
    for (size_t i = 0; i < 2; i++) {
        run_result result = run_ferry(
            NULL, test_format("solve game.gdl --json --engine %s %s", i ? "circuit" : "rules", solves[_i].arguments));
        ck_assert_msg(result.status == solves[_i].status && strstr(result.out, solves[_i].out) &&
                          strstr(result.err, solves[_i].err),
                      "%s: exit %d\n%.1000s%.1000s", solves[_i].name, result.status, result.out, result.err);
    }
}
END_TEST

START_TEST(shows_people_each_move_with_its_state_and_utility) {
    write_text("game.gdl", TAKING(4) "view(1, 1, N) :- true(heap(N)).");
    run_result result = run_ferry(NULL, "solve game.gdl --engine rules");
    ck_assert_str_eq(result.out, "      start       4\n"
                                 "   1. a: take(1)  3  utility 100/0, distance 3\n"
                                 "   2. b: take(1)  2  utility 100/0, distance 2\n"
                                 "   3. a: take(2)  0  utility 100/0, distance 1\n\n"
                                 "Goals 100 for a, 0 for b in 3 moves. This is proven to be the result of best play.\n"
                                 "Searched 8 states on the rules engine; found by the graph table.\n");
}
END_TEST

static const struct {
    const char *name;
    fy_heuristic *heuristic;
    const char *rules;
    fy_engine_kind kind;
    unsigned level;
} attempts[] = {
    {"distance", fy_beam_by_distance, SWITCHES(40), FY_ENGINE_CIRCUIT, 0},
    {"novelty", fy_beam_by_novelty, SWITCHES(40), FY_ENGINE_CIRCUIT, 0},
    {"mobility", fy_beam_by_mobility, QUEENS(10), FY_ENGINE_CIRCUIT, 9},
    {"score", fy_beam_by_score, SWITCHES(20) "goal(p, N) :- aggregate_all(count, true(on(_)), N).", FY_ENGINE_RULES, 0},
    {"move set", fy_choose_move_set, QUEENS(12), FY_ENGINE_CIRCUIT, 0},
    {"move set with a counter", fy_choose_move_set,
     ALONE
     "init(step(0)). next(step(N)) :- true(step(M)), M < 5, N is M + 1. terminal :- true(step(5)).\n"
     "legal(p, pick(X)) :- between(1, 30, X), \\+ true(has(X)). next(has(X)) :- does(p, pick(X)) ; true(has(X)).\n"
     "goal(p, 100) :- true(has(7)), true(has(9)), true(has(20)), \\+ true(has(1)).",
     FY_ENGINE_CIRCUIT, 0},
};

START_TEST(a_heuristic_wins_its_kind_of_puzzle) {
    const fy_game *game = load_rules(attempts[_i].rules);
    const fy_engine *engine = engine_for(game, attempts[_i].kind);
    fy_attempt attempt = {.engine = engine,
                          .root = engine->start,
                          .machine = fy_machine_new(engine, 0, NULL),
                          .level = attempts[_i].level,
                          .max_length = FY_ANY_DEPTH,
                          .goal_bound = FY_WIN};
    fy_error error;
    ASSERT_OK(attempts[_i].heuristic(&attempt, &error), error);
    ck_assert_msg(fy_attempt_won(&attempt), "%s found no win", attempts[_i].name);
    fy_position position;
    ck_assert(fy_position_start(&position, game));
    fy_replay replay = {&position, &game->initial, attempt.line.items, attempt.line.count, .goals = &attempt.goal};
    ASSERT_OK(fy_replay_line(&replay, &error), error);

    replay.goals = &(int){99};
    ck_assert_int_eq(fy_replay_line(&replay, &error), FY_INVALID);
    replay.goals = &attempt.goal;
    replay.length--;
    ck_assert_int_eq(fy_replay_line(&replay, &error), FY_INVALID);
    free((void *)attempt.line.items);
    fy_position_free(&position);
    fy_machine_free(attempt.machine);
}
END_TEST

/* Any switches may be flipped, for three moves or until the player stops. */
#define TIMED                                                                                                          \
    "role(p). init(step(0)). next(step(N)) :- true(step(M)), M < 3, N is M + 1.\n"                                     \
    "legal(p, stop). legal(p, flip(a)). legal(p, flip(b)). next(over) :- does(p, stop).\n"                             \
    "next(on(S)) :- does(p, flip(S)) ; true(on(S)). terminal :- true(over) ; true(step(3)).\n"                         \
    "goal(p, 20). either :- true(on(a)) ; true(on(b)).\n"

static const struct {
    const char *rules, *goal_bounds;
} goal_bounds[] = {
    {TIMED "goal(p, 90) :- either.", "0 90 90 90 "},
    {TIMED "goal(p, 90) :- true(step(1)). goal(p, 60) :- either, true(step(2)).", "0 90 60 20 "},
    {TIMED "only(S) :- true(on(S)), \\+ (true(on(T)), T \\== S).\n"
           "odd :- only(a) ; only(b). goal(p, 100) :- odd, true(on(a)), true(on(b)).",
     "0 20 20 20 "},
    {COUNTING(99), "100 "},
};

START_TEST(bounds_the_goal_of_lines_of_each_length) {
    fy_int_vector found = {0};
    fy_error error;
    const fy_engine *engine = engine_for(load_rules(goal_bounds[_i].rules), FY_ENGINE_CIRCUIT);
    ASSERT_OK(fy_find_goal_bounds(engine, engine->start, FY_WIN, NULL, &found, &error), error);
    const char *text = "";
    for (size_t i = 0; i < found.count; i++)
        text = test_format("%s%d ", text, found.items[i]);
    ck_assert_str_eq(text, goal_bounds[_i].goal_bounds);
    free(found.items);
}
END_TEST

/* The second cannot end sooner, since its counter says so. */
static const char *const large_puzzles[] = {
    SWITCHES(40) "legal(p, admire(S)) :- true(on(S)), T is S + 1, \\+ true(on(T)).", /* No two switches are alike. */
    "role(p). init(step(0)). next(step(N)) :- true(step(M)), M < 20, N is M + 1. terminal :- true(step(20)).\n"
    "legal(p, pick(X)) :- between(1, 40, X). next(has(X)) :- does(p, pick(X)) ; true(has(X)).\n"
    "gap :- between(1, 20, X), \\+ true(has(X)). goal(p, 100) :- \\+ gap.",
};

START_TEST(a_heuristics_win_is_called_shortest_only_with_a_proof) {
    fy_budget budget = {.memory = 4 << 20};
    fy_solve_options options = {.depth = FY_ANY_DEPTH, .threads = 3, .budget = &budget};
    fy_solution solution = {0};
    fy_error error;
    ASSERT_OK(fy_solve(engine_for(load_rules(large_puzzles[_i]), FY_ENGINE_CIRCUIT), &options, &solution, &error),
              error);
    ck_assert_int_eq(solution.goals.items[0], FY_WIN);
    ck_assert(solution.proven && solution.shortest == (_i == 1));
    ck_assert(solution.shortest || (solution.fewest_moves > 1 && solution.fewest_moves < solution.most_moves &&
                                    solution.most_moves == solution.length));
    fy_solution_free(&solution);
}
END_TEST

static bool pressed(void *context) {
    return *(bool *)context;
}

static void press_once_found(void *context, const fy_solve_progress *progress) {
    *(bool *)context = progress->found;
}

START_TEST(an_interrupted_search_gives_its_best_line) {
    const fy_game *game = load_rules(COUNTING(-1) "terminal :- true(total(3)). goal(p, 101) :- true(total(-1)).");
    bool interrupted = false;
    fy_budget budget = {.cancelled = pressed, .context = &interrupted};
    fy_solve_options options = {
        .depth = FY_ANY_DEPTH, .budget = &budget, .progress = press_once_found, .context = &interrupted};
    fy_solution solution = {0};
    fy_error error;
    ASSERT_OK(fy_solve(engine_for(game, FY_ENGINE_RULES), &options, &solution, &error), error);
    ck_assert_int_eq(solution.end, FY_CANCELLED);
    ck_assert_uint_eq(solution.length, 2);
    ck_assert(!solution.proven);
    fy_solution_free(&solution);
}
END_TEST

START_TEST(a_game_too_large_for_the_table_is_played_out) {
    write_text("game.gdl", TAKING(20) "role(c). legal(c, nod). legal(c, wink). goal(c, 0).");
    run_result result = run_ferry(NULL, "solve game.gdl --memory 1K --seconds 1");
    ASSERT_CONTAINS(result.out, "The value of the game is not known. This sample game of self-play ends with ");
    ck_assert(!strstr(result.out, "utility"));
    ASSERT_CONTAINS(run_ferry(NULL, "solve game.gdl --memory 1K --seconds 1 --json").out, "\"sample\":true");
}
END_TEST

/* Relaxed, the path can be any number, so grounding fills what memory it is given. */
START_TEST(a_failed_grounding_leaves_room_for_the_search) {
    write_text("game.gdl", "role(p). init(path(0)). legal(p, go(X)) :- between(1, 4, X).\n"
                           "next(path(N)) :- does(p, go(X)), true(path(M)), N is (31 * M + X) mod 1000003.\n"
                           "terminal :- true(path(1026)). goal(p, 100).");
    run_result result = run_ferry(NULL, "solve game.gdl --json --memory 40M");
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.err, "without a circuit");
}
END_TEST

/* Whoever takes the last counter from five heaps wins: too many states for the small table. */
#define NIM(LAST)                                                                                                      \
    "role(a). role(b). other(a, b). other(b, a). init(turn(a)).\n"                                                     \
    "init(heap(H, N)) :- member(H-N, [1-3, 2-4, 3-5, 4-6, 5-" #LAST "]).\n"                                            \
    "legal(R, leave(H, M)) :- true(turn(R)), true(heap(H, N)), between(0, 6, M), M < N.\n"                             \
    "legal(R, wait) :- other(R, O), true(turn(O)). next(turn(O)) :- true(turn(R)), other(R, O).\n"                     \
    "next(heap(H, M)) :- does(_, leave(H, M)). next(heap(H, N)) :- true(heap(H, N)), \\+ does(_, leave(H, _)).\n"      \
    "terminal :- \\+ (true(heap(_, N)), N > 0).\n"                                                                     \
    "goal(R, 0) :- true(turn(R)). goal(R, 100) :- other(R, O), true(turn(O)).\n"

/* The mover loses just when the heaps' exclusive or is 0, and then the game lasts until every counter is taken. */
START_TEST(proves_a_game_beyond_the_small_table) {
    write_text("game.gdl", _i % 2 ? NIM(4) : NIM(5));
    run_result result =
        run_ferry(NULL, test_format("solve game.gdl --json --shortest --engine circuit --threads %d", 1 + _i / 2));
    ASSERT_CONTAINS(result.out, _i % 2 ? "\"goal_bounds\":[[0,0],[100,100]],\"move_bounds\":[22,22]"
                                       : "\"goal_bounds\":[[100,100],[0,0]],\"move_bounds\":[23,23]");
    ASSERT_CONTAINS(result.out, "\"method\":\"proof search\"");
}
END_TEST

/* Each role can keep out of the other's reach on a ring of 80 places, in 12,800 states with 50,000 edges. */
START_TEST(settles_a_small_cyclic_draw_on_the_table_alone) {
    const fy_game *game = load_rules(
        "role(a). role(b). other(a, b). other(b, a). init(turn(a)). init(at(a, 0)). init(at(b, 40)).\n"
        "legal(R, go(D)) :- true(turn(R)), member(D, [-2, -1, 1, 2]). legal(R, go(0)) :- other(R, O), true(turn(O)).\n"
        "next(at(R, Q)) :- true(at(R, P)), does(R, go(D)), Q is (P + D) mod 80.\n"
        "next(turn(O)) :- true(turn(R)), other(R, O). terminal :- true(at(a, P)), true(at(b, P)).\n"
        "goal(R, 0) :- true(turn(R)). goal(R, 100) :- other(R, O), true(turn(O)).\n");
    fy_solution solution = {0};
    fy_error error;
    ASSERT_OK(
        fy_solve(engine_for(game, FY_ENGINE_CIRCUIT), &(fy_solve_options){.depth = FY_ANY_DEPTH}, &solution, &error),
        error);
    ck_assert(solution.endless);
    ck_assert_uint_le(solution.states, 12800);
    fy_solution_free(&solution);
}
END_TEST

START_TEST(hints_by_proof_where_the_table_is_too_small) {
    const fy_engine *engine = engine_for(load_rules(NIM(5)), FY_ENGINE_CIRCUIT);
    fy_ranking ranking = {0};
    fy_error error;
    ASSERT_OK(fy_rank_with_proofs(engine, 0, 100, &(fy_graph_options){0}, &ranking, &error), error);
    ck_assert_uint_eq(ranking.moves.count, 23);
    for (size_t i = 0; i < ranking.moves.count; i++) /* One counter from any of the three odd heaps wins. */
        ck_assert(ranking.moves.items[i].value.proven && ranking.moves.items[i].value.utility == (i < 3 ? 100 : 0));
    free(ranking.moves.items);
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_loop_test(tests, proves_a_game_beyond_the_small_table, 0, 4);
    tcase_add_test(tests, settles_a_small_cyclic_draw_on_the_table_alone);
    tcase_add_test(tests, hints_by_proof_where_the_table_is_too_small);
    ADD_TABLE_TEST(tests, answers_alike_on_both_engines, solves);
    tcase_add_test(tests, shows_people_each_move_with_its_state_and_utility);
    ADD_TABLE_TEST(tests, a_heuristic_wins_its_kind_of_puzzle, attempts);
    ADD_TABLE_TEST(tests, bounds_the_goal_of_lines_of_each_length, goal_bounds);
    ADD_TABLE_TEST(tests, a_heuristics_win_is_called_shortest_only_with_a_proof, large_puzzles);
    tcase_add_test(tests, a_failed_grounding_leaves_room_for_the_search);
    tcase_add_test(tests, an_interrupted_search_gives_its_best_line);
    tcase_add_test(tests, a_game_too_large_for_the_table_is_played_out);
}
