/* The players, and the searches behind them. */
#include "harness.h"

#include "base/random.h"
#include "game/position.h"
#include "search/alphabeta/minimax.h"
#include "search/mcts/mcts.h"
#include "search/mcts/move_model.h"
#include "search/player/player.h"
#include "syntax/print.h"

/* Take one, two or three stones. Whoever takes the last wins, so the winning move leaves a multiple of four. */
static const char *subtraction(int stones) {
    return test_format("role(a). role(b). other(a, b). other(b, a). init(left(%d)). init(turn(a)).\n"
                       "legal(R, take(N)) :- true(turn(R)), true(left(L)), member(N, [1, 2, 3]), N =< L.\n"
                       "legal(R, wait) :- other(R, O), true(turn(O)).\n"
                       "next(left(M)) :- true(left(L)), does(_, take(N)), M is L - N.\n"
                       "next(turn(O)) :- true(turn(R)), other(R, O).\n"
                       "terminal :- true(left(0)).\n"
                       "goal(R, 0) :- terminal, true(turn(R)).\n"
                       "goal(R, 100) :- terminal, other(R, O), true(turn(O)).\n",
                       stones);
}

/* Roles a and b walk a graph from `start`. Where a role has no step it waits. */
static const char *walk(const char *graph) {
    return test_format("role(a). role(b). init(at(start)).\n"
                       "steps(R) :- true(at(X)), step(X, R, _).\n"
                       "legal(R, go(Y)) :- true(at(X)), step(X, R, Y).\n"
                       "legal(R, wait) :- role(R), \\+ steps(R).\n"
                       "next(at(Y)) :- does(_, go(Y)).\n"
                       "terminal :- true(at(X)), end(X, _, _).\n"
                       "goal(a, V) :- true(at(X)), end(X, V, _).\n"
                       "goal(b, V) :- true(at(X)), end(X, _, V).\n%s",
                       graph);
}

static void release_player(void *player) {
    fy_player_free(player);
}

static fy_player *new_player(const fy_game *game, fy_player_options options) {
    fy_player *player = fy_player_new(game, &options);
    ck_assert_ptr_nonnull(player);
    test_defer(release_player, player);
    return player;
}

static fy_decision first_choice(const fy_game *game, fy_player_options options, const fy_budget *budget) {
    fy_decision choice;
    fy_error error;
    ASSERT_OK(fy_player_choose(new_player(game, options), &game->initial, 0, budget, &choice, &error), error);
    return choice;
}

static const char *spelt(const fy_term *move) {
    return test_format("%s", fy_brief(move, FY_SYNTAX_PROLOG).text);
}

static const fy_player_options thinkers[] = {
    {FY_PLAYER_DEEPENING, FY_ENGINE_RULES, .threads = 1}, {FY_PLAYER_DEEPENING, FY_ENGINE_AUTO, .threads = 1},
    {FY_PLAYER_MCTS, FY_ENGINE_RULES, .threads = 3},      {FY_PLAYER_MCTS, FY_ENGINE_AUTO, .threads = 1},
    {FY_PLAYER_AUTO, FY_ENGINE_AUTO, .threads = 3},
};

static const struct {
    const char *name, *graph, *move;
    int value;
} dilemmas[] = {
    {"wins sooner",
     "step(start, a, far). step(start, a, near). step(far, b, f2). step(f2, a, f3). step(f3, b, won).\n"
     "step(near, b, n1). step(near, b, n2). step(n1, a, won). step(n2, a, won). end(won, 100, 0).",
     "go(near)", 100},
    {"loses later",
     "step(start, a, brief). step(start, a, long). step(start, a, middling). step(brief, b, lost).\n"
     "step(middling, b, brief). step(long, b, middling). end(lost, 0, 100).",
     "go(long)", 0},
    {"sees through a trap that random play likes",
     "step(start, a, trap). step(start, a, drawn). step(trap, b, lost). step(trap, b, w1). step(trap, b, w2).\n"
     "step(trap, b, w3). end(lost, 0, 100). end(drawn, 50, 50). end(W, 100, 0) :- member(W, [w1, w2, w3]).",
     "go(drawn)", 50},
    {"trusts the other's interest when the sum is not constant",
     "step(start, a, alone). step(start, a, together). step(together, b, spite). step(together, b, share).\n"
     "end(alone, 60, 40). end(spite, 0, 50). end(share, 90, 90).",
     "go(together)", 90},
    {"leaves the other less when its own goal is the same",
     "step(start, a, kind). step(start, a, mean). end(kind, 70, 60). end(mean, 70, 10).", "go(mean)", 70},
    {"does not go round a cycle",
     "step(start, a, back). step(start, a, on). step(back, b, start). step(on, b, won). end(won, 100, 0).", "go(on)",
     100},
};

START_TEST(settles_dilemmas) {
    const fy_game *game = load_rules(walk(dilemmas[_i].graph));
    for (size_t i = 0; i < FY_COUNT(thinkers); i++) {
        fy_decision choice = first_choice(game, thinkers[i], NULL);
        ck_assert_msg(strcmp(spelt(choice.best.move), dilemmas[_i].move) == 0 && choice.best.value.proven &&
                          choice.best.value.utility == dilemmas[_i].value,
                      "%s: player %zu chose %s, worth %g, proven %d", dilemmas[_i].name, i, spelt(choice.best.move),
                      choice.best.value.utility, choice.best.value.proven);
    }
}
END_TEST

START_TEST(wins_a_whole_game) {
    const fy_game *game = load_rules(subtraction(14));
    fy_player *players[] = {new_player(game, thinkers[_i]), new_player(game, thinkers[_i])};
    fy_position position;
    fy_error error;
    ck_assert(fy_position_start(&position, game));
    ASSERT_OK(fy_position_set(&position, &game->initial, &error), error);
    size_t ply = 0;
    for (; !position.terminal; ply++) {
        fy_decision choices[2];
        for (size_t role = 0; role < 2; role++)
            ASSERT_OK(fy_player_choose(players[role], &position.facts, role, NULL, &choices[role], &error), error);
        ASSERT_OK(fy_position_play(&position, (const fy_term *[]){choices[0].best.move, choices[1].best.move}, &error),
                  error);
    }
    int goal;
    ASSERT_OK(fy_position_goal(&position, 0, &goal, &error), error);
    ck_assert_int_eq(goal, 100);
    ck_assert_uint_eq(ply, 7);
    fy_decision choice;
    ck_assert_int_eq(fy_player_choose(players[0], &position.facts, 0, NULL, &choice, &error), FY_INVALID);
    ck_assert_str_eq(error.message, "the game is over");
    fy_position_free(&position);
}
END_TEST

/* The counter is open-ended, so a circuit has a horizon, which this line passes. */
START_TEST(follows_a_long_puzzle_to_its_end) {
    const fy_game *game = load_rules("role(r). init(count(0)). legal(r, up). legal(r, quit).\n"
                                     "next(count(M)) :- true(count(N)), does(r, up), M is N + 1.\n"
                                     "next(gone) :- does(r, quit). terminal :- true(gone).\n"
                                     "legal(r, finish) :- true(count(150)). next(won) :- does(r, finish).\n"
                                     "terminal :- true(won). goal(r, 100) :- true(won). goal(r, 0) :- true(gone).");
    fy_player *player = new_player(game, (fy_player_options){.threads = 1});
    fy_position position;
    fy_error error;
    ck_assert(fy_position_start(&position, game));
    ASSERT_OK(fy_position_set(&position, &game->initial, &error), error);
    fy_budget budget = {.deadline = fy_wall_seconds() + 600};
    for (int ply = 0; ply <= 150; ply++) {
        fy_decision choice;
        ASSERT_OK(fy_player_choose(player, &position.facts, 0, &budget, &choice, &error), error);
        ck_assert_str_eq(spelt(choice.best.move), ply < 150 ? "up" : "finish");
        ck_assert(choice.best.value.proven && (ply == 0 || choice.work == 0));
        ASSERT_OK(fy_position_play(&position, &choice.best.move, &error), error);
    }
    fy_position_free(&position);
}
END_TEST

/* Against a random opponent `greedy` is worth most, but the opponent's own interest makes it worthless. */
START_TEST(weighs_simultaneous_moves) {
    const fy_game *game =
        load_rules("role(a). role(b). init(open). legal(a, greedy). legal(a, modest).\n"
                   "legal(b, M) :- member(M, [guard, sleep, stroll]). next(did(R, M)) :- does(R, M).\n"
                   "terminal :- true(did(_, _)). guarded :- true(did(b, guard)). goal(a, 55) :- true(did(a, modest)).\n"
                   "goal(a, 0) :- true(did(a, greedy)), guarded. goal(a, 100) :- true(did(a, greedy)), \\+ guarded.\n"
                   "goal(b, 80) :- guarded. goal(b, 10) :- \\+ guarded.");
    fy_decision choice = first_choice(game, thinkers[_i], NULL);
    ck_assert_str_eq(spelt(choice.best.move), "modest");
    ck_assert(!choice.best.value.proven);
}
END_TEST

/* The game is too long to search to its end, so only utility/2 tells the moves apart. */
START_TEST(heeds_the_rules_utility) {
    const fy_game *game =
        load_rules("role(a). role(b). other(a, b). other(b, a). init(turn(a)). init(trail([])).\n"
                   "legal(R, M) :- true(turn(R)), between(1, 9, M). legal(R, wait) :- other(R, O), true(turn(O)).\n"
                   "next(turn(O)) :- true(turn(R)), other(R, O). next(trail([M|T])) :- true(trail(T)), true(turn(R)), "
                   "does(R, M).\n"
                   "terminal :- true(trail(T)), length(T, 40). goal(R, 50) :- role(R).\n"
                   "lucky :- true(trail(T)), last(T, 7).\n"
                   "utility(a, 90) :- lucky. utility(b, 10) :- lucky. utility(R, 50) :- role(R), \\+ lucky.");
    fy_decision choice = first_choice(game, (fy_player_options){.engine = FY_ENGINE_RULES}, NULL);
    ck_assert_str_eq(spelt(choice.best.move), "7");
    ck_assert(choice.best.value.utility == 90 && !choice.best.value.proven);
}
END_TEST

/* The first two moves fix the goals, and twenty idle choices put a proof out of reach. Random play rates `trap`
 * highest, so the search must also spend its visits on b's best reply. */
START_TEST(sampling_seeks_the_best_move_where_it_can_prove_nothing) {
    const fy_game *game = load_rules(
        "role(a). role(b). other(a, b). other(b, a). init(turn(a)). init(ply(0)).\n"
        "option(0, poor). option(0, solid). option(0, trap). option(P, M) :- between(1, 21, P), between(1, 4, M).\n"
        "legal(R, M) :- true(turn(R)), true(ply(P)), option(P, M). legal(R, wait) :- other(R, O), true(turn(O)).\n"
        "next(turn(O)) :- true(turn(R)), other(R, O). next(ply(Q)) :- true(ply(P)), P < 22, Q is P + 1.\n"
        "next(did(P, M)) :- true(did(P, M)) ; true(ply(P)), true(turn(R)), does(R, M). terminal :- true(ply(22)).\n"
        "goal(a, 30) :- true(did(0, poor)). goal(a, 55) :- true(did(0, solid)).\n"
        "goal(a, G) :- true(did(0, trap)), ( true(did(1, 3)) -> G = 10 ; G = 90 ).\n"
        "goal(b, G) :- member(A, [10, 30, 55, 90]), goal(a, A), G is 100 - A.");
    fy_decision choice =
        first_choice(game, (fy_player_options){FY_PLAYER_MCTS, .threads = 1, .seed = (uint64_t)_i}, NULL);
    ck_assert_str_eq(spelt(choice.best.move), "solid");
    ck_assert(!choice.best.value.proven);
    ck_assert_double_eq_tol(choice.best.value.utility, 55, 1);
}
END_TEST

static bool always(void *context) {
    (void)context;
    return true;
}

START_TEST(moves_legally_with_no_time_at_all) {
    const fy_game *game = load_rules(subtraction(1000));
    fy_decision choice = first_choice(game, thinkers[_i], &(fy_budget){.cancelled = always});
    ck_assert(fy_term_is(choice.best.move, "take", 1) && !choice.best.value.proven);
}
END_TEST

START_TEST(repeats_itself_from_a_seed) {
    const fy_game *game = load_rules(subtraction(400));
    fy_player_options options = {FY_PLAYER_MCTS, FY_ENGINE_RULES, .threads = 1, .seed = 5};
    fy_decision first = first_choice(game, options, NULL), second = first_choice(game, options, NULL);
    ck_assert(first.best.move == second.best.move && first.best.value.utility == second.best.value.utility &&
              first.work == second.work);
    options.seed++;
    ck_assert(first_choice(game, options, NULL).best.value.utility != first.best.value.utility);
}
END_TEST

enum { LAYERS = 7, WIDTH = 6, MAX_ROLES = 3 };

/* A random layered graph, with its values worked out by backward induction. No two endings give a role one goal. */
typedef struct {
    size_t roles;
    fy_text rules;
    int values[LAYERS][WIDTH][MAX_ROLES];
} random_game;

static void add_ending(random_game *made, fy_random *random, bool constant_sum, int layer, int place) {
    int *values = made->values[layer][place];
    fy_text_format(&made->rules, "terminal :- true(at(%d, %d)).\n", layer, place);
    for (size_t role = 0; role < made->roles; role++) {
        int own = (int)fy_random_below(random, 2) * LAYERS * WIDTH + layer * WIDTH + place;
        values[role] = constant_sum && role == 1 ? 100 - values[0] : own;
        fy_text_format(&made->rules, "goal(%zu, %d) :- true(at(%d, %d)).\n", role, values[role], layer, place);
    }
}

static void add_turn(random_game *made, fy_random *random, int layer, int place) {
    size_t mover = fy_random_below(random, (uint32_t)made->roles);
    int *values = made->values[layer][place];
    fy_text_format(&made->rules, "mover(%d, %d, %zu).\n", layer, place, mover);
    for (int edge = 0; edge < 3; edge++) {
        uint32_t child = fy_random_below(random, WIDTH);
        fy_text_format(&made->rules, "edge(%d, %d, %d, %u).\n", layer, place, layer + 1, child);
        if (edge == 0 || made->values[layer + 1][child][mover] > values[mover])
            memcpy(values, made->values[layer + 1][child], sizeof made->values[0][0]);
    }
}

static const fy_game *make_random_game(random_game *made, uint64_t seed, bool constant_sum) {
    fy_random random = {seed};
    for (size_t role = 0; role < made->roles; role++)
        fy_text_format(&made->rules, "role(%zu).\n", role);
    fy_text_add(&made->rules, "init(at(0, 0)). moving(R) :- true(at(L, P)), mover(L, P, R).\n"
                              "legal(R, go(M, Q)) :- moving(R), true(at(L, P)), edge(L, P, M, Q).\n"
                              "legal(R, wait) :- role(R), \\+ moving(R). next(at(L, P)) :- does(_, go(L, P)).\n");
    for (int layer = LAYERS - 1; layer >= 0; layer--)
        for (int place = 0; place < WIDTH; place++)
            if (layer == LAYERS - 1 || (layer > 1 && fy_random_below(&random, 6) == 0))
                add_ending(made, &random, constant_sum, layer, place);
            else
                add_turn(made, &random, layer, place);
    const fy_game *game = load_rules(fy_text_string(&made->rules));
    fy_text_free(&made->rules);
    return game;
}

static fy_engine *open_engine(const fy_game *game, fy_engine_kind kind) {
    fy_engine *engine;
    fy_error error;
    ASSERT_OK(fy_engine_open(game, &(fy_engine_options){.kind = kind}, &engine, &error), error);
    return engine;
}

/* With few slots, the transposition table has collisions. */
START_TEST(agrees_with_backward_induction) {
    random_game made = {.roles = _i % 4 == 3 ? 3 : 2};
    const fy_game *game = make_random_game(&made, (uint64_t)_i, _i % 4 < 2);
    fy_engine *engine = open_engine(game, _i % 3 ? FY_ENGINE_AUTO : FY_ENGINE_RULES);
    fy_minimax *minimax = fy_minimax_new(engine, _i % 5 ? 1 << 16 : 200, _i % 2, (uint64_t)_i);
    fy_mcts *mcts = fy_mcts_new(engine, 2, (uint64_t)_i);
    fy_decision deep, sampled;
    fy_error error;
    for (size_t role = 0; role < made.roles; role++) {
        ASSERT_OK(fy_minimax_search(minimax, engine->start, role, &(fy_minimax_limits){0}, &deep, &error), error);
        ASSERT_OK(fy_mcts_search(mcts, engine->start, role, &(fy_mcts_limits){.memory = 1 << 30}, &sampled, &error),
                  error);
        ck_assert(deep.best.value.proven && sampled.best.value.proven);
        ck_assert_int_eq((int)deep.best.value.utility, made.values[0][0][role]);
        ck_assert_int_eq((int)sampled.best.value.utility, made.values[0][0][role]);
    }
    fy_minimax_free(minimax);
    fy_mcts_free(mcts);
    fy_engine_free(engine);
}
END_TEST

/* Every line is distinct, so the proof has 3,280 nodes, half as many again as fit, and the tree must be pruned on the
 * way. */
START_TEST(proves_within_a_small_tree) {
    const fy_game *game = load_rules("role(a). role(b). other(a, b). other(b, a). init(turn(a)). init(ply(0)).\n"
                                     "legal(R, M) :- true(turn(R)), member(M, [1, 2, 3]).\n"
                                     "legal(R, wait) :- other(R, O), true(turn(O)).\n"
                                     "next(turn(O)) :- true(turn(R)), other(R, O).\n"
                                     "next(ply(Q)) :- true(ply(P)), between(1, 8, Q), Q =:= P + 1.\n"
                                     "next(did(P, M)) :- true(ply(P)), true(turn(R)), does(R, M).\n"
                                     "next(did(P, M)) :- true(did(P, M)). terminal :- true(ply(8)).\n"
                                     "even :- true(did(0, 2)). goal(a, 60) :- even. goal(b, 40) :- even.\n"
                                     "goal(a, 40) :- \\+ even. goal(b, 60) :- \\+ even.");
    fy_engine *engine = open_engine(game, FY_ENGINE_CIRCUIT);
    fy_mcts *mcts = fy_mcts_new(engine, 1 + (unsigned)_i % 3, (uint64_t)_i);
    fy_mcts_limits limits = {.moves = 20000000, .memory = 550000};
    fy_decision result;
    fy_error error;
    ASSERT_OK(fy_mcts_search(mcts, engine->start, 0, &limits, &result, &error), error);
    ck_assert(result.best.value.proven && result.best.value.utility == 60 && result.best.value.distance == 8);
    ck_assert_str_eq(spelt(result.best.move), "2");
    fy_mcts_free(mcts);
    fy_engine_free(engine);
}
END_TEST

/* Three moves from one state. The first adds a fact worth 6, the second a worthless one, and the third changes
 * nothing. The noise in each value is several times that. */
START_TEST(the_move_model_sees_through_noise) {
    const uint64_t parent = 4, children[] = {5, 6, 4};
    const uint32_t rows[] = {0, 1, 2};
    float values[3], gains[3];
    fy_siblings siblings = {0, &parent, children, 3, rows, values, gains};
    fy_move_model model;
    fy_random random = {1};
    ck_assert(fy_move_model_start(&model, &(fy_engine){.roles = 1, .state_words = 1}));
    for (int lesson = 0; lesson < 20000; lesson++) {
        for (size_t i = 0; i < 3; i++)
            values[i] = (float)(30 + fy_random_below(&random, 41) + (i == 0 ? 6 : 0));
        ck_assert_int_eq(fy_move_model_update(&model, &siblings, &(fy_error){0}), FY_OK);
    }
    ck_assert(gains[0] > gains[1] + 2 && gains[1] > gains[2]);
    ck_assert_float_eq_tol(values[0] - values[1], 6, 5);
    ck_assert_float_eq_tol(gains[0] + gains[1] + gains[2], 0, 0.01);
    fy_move_model_free(&model);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, settles_dilemmas, dilemmas);
    ADD_TABLE_TEST(tests, wins_a_whole_game, thinkers);
    tcase_add_test(tests, follows_a_long_puzzle_to_its_end);
    ADD_TABLE_TEST(tests, weighs_simultaneous_moves, thinkers);
    tcase_add_loop_test(tests, sampling_seeks_the_best_move_where_it_can_prove_nothing, 0, 2);
    tcase_add_test(tests, heeds_the_rules_utility);
    ADD_TABLE_TEST(tests, moves_legally_with_no_time_at_all, thinkers);
    tcase_add_test(tests, repeats_itself_from_a_seed);
    tcase_add_loop_test(tests, agrees_with_backward_induction, 0, 40);
    tcase_add_test(tests, the_move_model_sees_through_noise);
    tcase_add_loop_test(tests, proves_within_a_small_tree, 0, 3);
}
