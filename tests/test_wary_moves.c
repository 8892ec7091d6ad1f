/* The wary moves that a circuit works out, against trying every move and reply on the plain engine. */
#include "engines.h"

#include "base/random.h"
#include "search/mcts/mcts.h"
#include "syntax/print.h"

enum { MOST_WORDS = 8, MOST_ROLES = 3, MOST_MOVES = 16 };

typedef struct {
    uint64_t words[MOST_WORDS];
} state;

typedef struct {
    bool terminal, stuck;
    int goals[MOST_ROLES];
    size_t mover, count; /* The role that has the most moves, and how many. */
    fy_move moves[MOST_MOVES], joint_move[MOST_ROLES];
} outlook;

typedef struct {
    const fy_engine *engine;
    fy_machine *machine;
    fy_survey survey;
} viewer;

static void release_engine(void *engine) {
    fy_engine_free(engine);
}

static const fy_engine *open_wary(const fy_game *game) {
    fy_engine *engine;
    fy_error error;
    ASSERT_OK(fy_engine_open(game, &(fy_engine_options){FY_ENGINE_CIRCUIT, .wary = true}, &engine, &error), error);
    test_defer(release_engine, engine);
    ck_assert_uint_le(engine->state_words, MOST_WORDS);
    return engine;
}

static viewer start_viewer(const fy_engine *engine) {
    ck_assert_ptr_nonnull(engine);
    return (viewer){engine, .machine = fy_machine_new(engine, 1, NULL)};
}

static void free_viewer(viewer *self) {
    fy_machine_free(self->machine);
    fy_survey_free(&self->survey);
}

static state start_of(const fy_engine *engine) {
    state start = {0};
    memcpy(start.words, engine->start, engine->state_words * sizeof *start.words);
    return start;
}

static outlook look(viewer *self, state here) {
    fy_error error;
    ASSERT_OK(fy_machine_survey(self->machine, here.words, 1, &self->survey, &error), error);
    outlook seen = {.terminal = self->survey.terminal.items[0]};
    for (size_t role = 0; role < self->engine->roles; role++) {
        const uint32_t *bounds = self->survey.first_move.items + role;
        size_t count = bounds[1] - bounds[0];
        seen.goals[role] = self->survey.goals.items[role];
        seen.stuck |= count == 0;
        seen.joint_move[role] = count ? self->survey.moves.items[bounds[0]] : 0;
        /* A role whose only move is to wait does not have the turn. */
        if (count == 0 || fy_term_is(fy_engine_move_term(self->engine, seen.joint_move[role]), "noop", 0))
            continue;
        ck_assert_uint_le(count, MOST_MOVES);
        seen.mover = role;
        seen.count = count;
        memcpy(seen.moves, self->survey.moves.items + bounds[0], count * sizeof *seen.moves);
    }
    return seen;
}

static state after(viewer *self, state here, outlook seen, size_t choice) {
    state next = {0};
    fy_error error;
    seen.joint_move[seen.mover] = seen.moves[choice];
    ASSERT_OK(fy_machine_advance(self->machine, here.words, seen.joint_move, 1, next.words, &error), error);
    return next;
}

typedef enum { LOSING, SAFE, WINNING } worth;

static bool has_won(const viewer *self, outlook seen, size_t winner) {
    bool won = seen.terminal;
    for (size_t role = 0; role < self->engine->roles; role++)
        won &= seen.goals[role] == (role == winner ? 100 : 0);
    return won;
}

static worth worth_of(viewer *self, state child, size_t mover) {
    outlook seen = look(self, child);
    if (has_won(self, seen, mover))
        return WINNING;
    if (self->engine->roles > 2)
        return SAFE;
    if (has_won(self, seen, 1 - mover))
        return LOSING;
    for (size_t reply = 0; !seen.stuck && seen.mover != mover && reply < seen.count; reply++)
        if (has_won(self, look(self, after(self, child, seen, reply)), seen.mover))
            return LOSING;
    return SAFE;
}

/* Returns how many legal moves were left out. */
static size_t compare_moves(viewer *plain, viewer *wary, state here) {
    outlook all = look(plain, here), kept = look(wary, here);
    worth worths[MOST_MOVES], best = LOSING;
    for (size_t i = 0; i < all.count; i++) {
        worths[i] = worth_of(plain, after(plain, here, all, i), all.mover);
        best = FY_MAX(best, worths[i]);
    }
    size_t expected = 0;
    for (size_t i = 0; i < all.count; i++)
        if (worths[i] == best)
            ck_assert_uint_eq(kept.moves[expected++], all.moves[i]);
    ck_assert_uint_eq(kept.count, expected);
    return all.count - expected;
}

/* The walks are on the plain engine, so they also reach states that wary play would not. */
static size_t compare_on_walks(const fy_game *game, int walks, uint64_t seed) {
    const fy_engine *engine = open_wary(game);
    viewer plain = start_viewer(engine), wary = start_viewer(engine->wary);
    fy_random random = {seed};
    size_t left_out = 0;
    for (int walk = 0; walk < walks; walk++) {
        state here = start_of(engine);
        for (outlook seen = look(&plain, here); !seen.stuck; seen = look(&plain, here)) {
            left_out += compare_moves(&plain, &wary, here);
            here = after(&plain, here, seen, fy_random_below(&random, (uint32_t)seen.count));
        }
    }
    free_viewer(&plain);
    free_viewer(&wary);
    return left_out;
}

static const char *const bundled[] = {"tic_tac_toe.gdl", "connect_four.gdl"};

START_TEST(agrees_with_lookahead_on_boards) {
    ck_assert_uint_gt(compare_on_walks(load_bundled(bundled[_i]), 6, 1), 0);
}
END_TEST

enum { LAYERS = 7, WIDTH = 6 };

/* Roles take turns on a layered graph. Its endings have any mix of wins, draws and losses, so that some wins are
 * shared, and now and then a role that should wait has no move. */
static const fy_game *random_game(uint64_t seed, int roles) {
    fy_random random = {seed};
    const char *rules =
        test_format("role(R) :- between(0, %d, R). init(at(0, 0)). init(turn(0)).\n"
                    "next(turn(S)) :- true(turn(R)), role(S), S =:= (R + 1) mod %d.\n"
                    "legal(R, go(N)) :- true(turn(R)), true(at(L, P)), edge(L, P, N, _, _).\n"
                    "legal(R, noop) :- role(R), \\+ true(turn(R)), \\+ (true(at(L, P)), jammed(L, P)).\n"
                    "next(at(M, Q)) :- does(_, go(N)), true(at(L, P)), edge(L, P, N, M, Q).\n"
                    "terminal :- true(at(L, P)), end(L, P, _, _). jammed(none, none).\n"
                    "goal(R, V) :- true(at(L, P)), end(L, P, R, V).\n",
                    roles - 1, roles);
    for (int node = 0; node < LAYERS * WIDTH; node++) {
        int layer = node / WIDTH, place = node % WIDTH;
        bool ends = layer == LAYERS - 1 || (layer > 1 && fy_random_below(&random, 4) == 0);
        for (int role = 0; ends && role < roles; role++)
            rules =
                test_format("%send(%d, %d, %d, %u).\n", rules, layer, place, role, 50 * fy_random_below(&random, 3));
        for (int move = 0; !ends && move < 3; move++)
            rules = test_format("%sedge(%d, %d, %d, %d, %u).\n", rules, layer, place, move, layer + 1,
                                fy_random_below(&random, WIDTH));
        if (layer > 1 && fy_random_below(&random, 8) == 0)
            rules = test_format("%sjammed(%d, %d).\n", rules, layer, place);
    }
    return load_rules(rules);
}

START_TEST(agrees_with_lookahead_on_random_games) {
    size_t left_out = 0;
    for (uint64_t seed = 0; seed < 12; seed++)
        left_out += compare_on_walks(random_game(seed, _i), 20, seed);
    ck_assert_uint_gt(left_out, 0);
}
END_TEST

/* From 5 stones, take 1 to 3, and the last one wins. Only taking 1 is safe, and after it all the replies lose. */
START_TEST(random_games_and_the_search_keep_to_wary_moves) {
    const fy_engine *engine =
        open_wary(load_rules("role(a). role(b). other(a, b). other(b, a). init(left(5)). init(turn(a)).\n"
                             "legal(R, take(N)) :- true(turn(R)), true(left(L)), member(N, [1, 2, 3]), N =< L.\n"
                             "legal(R, noop) :- other(R, O), true(turn(O)).\n"
                             "next(left(M)) :- true(left(L)), does(_, take(N)), M is L - N, M >= 0.\n"
                             "next(turn(O)) :- true(turn(R)), other(R, O). terminal :- true(left(0)).\n"
                             "goal(R, 0) :- true(turn(R)). goal(R, 100) :- other(R, O), true(turn(O)).\n"));
    viewer wary = start_viewer(engine->wary);
    int64_t sums[2] = {0};
    fy_playouts playouts = {engine->start, 1, 1000, .goal_sums = sums};
    fy_error error;
    ASSERT_OK(fy_machine_playouts(wary.machine, &playouts, &error), error);
    ck_assert(sums[0] == 100000 && sums[1] == 0 && playouts.moves == 3000);
    free_viewer(&wary);

    /* One batch's work is no proof, so the value comes from random games. */
    fy_mcts *mcts = fy_mcts_new(engine, 1, 1);
    fy_decision result;
    ASSERT_OK(fy_mcts_search(mcts, engine->start, 0, &(fy_mcts_limits){1, .memory = 1 << 20}, &result, &error), error);
    ck_assert_str_eq(fy_brief(result.best.move, FY_SYNTAX_PROLOG).text, "take(1)");
    ck_assert_double_eq_tol(result.best.value.utility, 100, 0.01);
    fy_mcts_free(mcts);
}
END_TEST

START_TEST(leaves_simultaneous_moves_alone) {
    const fy_engine *engine =
        open_wary(load_rules("role(a). role(b). init(fresh). legal(R, M) :- role(R), member(M, [heads, tails]).\n"
                             "next(same) :- does(a, M), does(b, M). terminal :- \\+ true(fresh).\n"
                             "goal(a, 100) :- true(same). goal(b, 100) :- \\+ true(same)."));
    viewer wary = start_viewer(engine->wary);
    look(&wary, start_of(engine));
    ck_assert_uint_eq(wary.survey.moves.count, 4);
    free_viewer(&wary);
}
END_TEST

/* The state after a move may lie beyond the horizon, where the circuit's answers mean nothing. */
START_TEST(does_not_look_past_a_horizon) {
    const fy_engine *engine = open_wary(load_rules(
        "role(a). role(b). init(count(0)). legal(a, M) :- member(M, [on, stop]). legal(b, noop).\n"
        "next(count(N)) :- true(count(M)), N is M + 1. next(over) :- does(a, stop). terminal :- true(over).\n"
        "goal(a, 100) :- true(count(N)), N > 40."));
    ck_assert_uint_gt(engine->report.horizon, 0);
    ck_assert_ptr_null(engine->wary);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, agrees_with_lookahead_on_boards, bundled);
    tcase_add_loop_test(tests, agrees_with_lookahead_on_random_games, 2, MOST_ROLES + 1);
    tcase_add_test(tests, random_games_and_the_search_keep_to_wary_moves);
    tcase_add_test(tests, leaves_simultaneous_moves_alone);
    tcase_add_test(tests, does_not_look_past_a_horizon);
}
