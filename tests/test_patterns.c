/* Pattern databases: that no estimate is ever too high, and that A* on them agrees with exhaustive search. */
#include "planted_game.h"
#include "puzzles.h"

#include "search/patterns/astar.h"
#include "search/patterns/refinement.h"

/* Pieces slide along roads between six places, until those that have a home are there. */
#define PIECES                                                                                                         \
    "role(p). place(S) :- between(1, 6, S). taken(S) :- true(at(_, S)).\n"                                             \
    "legal(p, slide(A, B)) :- road(A, B), taken(A), \\+ taken(B), \\+ shut(A).\n"                                      \
    "goes(A, B) :- does(p, slide(A, B)). shut(0).\n"                                                                   \
    "next(at(T, B)) :- true(at(T, A)), goes(A, B), place(B) ; true(at(T, B)), \\+ goes(B, _).\n"                       \
    "astray :- home(T, S), \\+ true(at(T, S)). won :- \\+ astray. terminal :- won. goal(p, 100) :- won.\n"

/* Each would make a careless bound too high. `spots` gives three places. */
static const char *const twists[] = {
    "",
    /* One move shifts several pieces, always or only sometimes. */
    "legal(p, spin). goes(S, T) :- does(p, spin), spots(A, B, C), member(S-T, [A-B, B-C, C-A]).",
    "legal(p, swap). goes(S, T) :- does(p, swap), spots(A, B, C), true(at(1, C)), member(S-T, [A-B, B-A]).",
    "legal(p, flip(K)) :- between(2, 6, K). goes(S, T) :- does(p, flip(K)), between(1, K, S), T is K + 1 - S.",
    /* A move names only the piece, or only the direction. */
    "legal(p, call(T)) :- home(T, _), spots(A, _, _), \\+ taken(A). goes(S, A) :- does(p, call(T)), true(at(T, S)), "
    "spots(A, _, _).",
    "legal(p, close). goes(S, T) :- does(p, close), place(S), T is S mod 6 + 1, \\+ taken(T).",
    /* A lamp is switched in passing, shuts a place, and may win. */
    "passes :- spots(A, _, _), goes(A, _). next(lit) :- passes, \\+ true(lit) ; true(lit), \\+ passes.\n"
    "shut(B) :- spots(_, B, _), true(lit). won :- true(lit), spots(_, B, C), true(at(1, B)), true(at(2, C)).",
    /* Other endings: won, lost, and with a lower goal. */
    "won :- spots(A, B, C), (true(at(1, A)), true(at(2, B)) ; true(at(3, C)), true(at(4, A))).",
    "terminal :- spots(A, B, _), true(at(1, A)), true(at(3, B)).",
    "near :- spots(A, B, _), true(at(2, A)), true(at(1, B)). terminal :- near. goal(p, 50) :- near, \\+ won.",
    /* A piece leaves the board, and comes back elsewhere. */
    "legal(p, lift) :- spots(A, _, _), true(at(1, A)). goes(A, off) :- does(p, lift), spots(A, _, _).\n"
    "legal(p, drop) :- \\+ true(at(1, _)), spots(_, B, _), \\+ taken(B). next(at(1, B)) :- does(p, drop), spots(_, B, "
    "_).",
    /* Recursion in a move. */
    "path(S) :- spots(S, _, _) ; path(T), road(T, S), \\+ taken(S).\n"
    "legal(p, run(S)) :- spots(A, _, _), taken(A), path(S), S \\== A. goes(A, S) :- does(p, run(S)), spots(A, _, _).",
    /* Time runs out. */
    "init(step(0)). next(step(N)) :- true(step(M)), M < 12, N is M + 1. terminal :- true(step(12)).",
};

static void shuffle(fy_random *random, int places[6]) {
    for (uint32_t i = 0; i < 6; i++) {
        uint32_t other = fy_random_below(random, i + 1);
        places[i] = other == i ? 0 : places[other];
        places[other] = (int)i + 1;
    }
}

/* The roads are a ring and two more, of which one goes one way. Five pieces leave a single gap. */
static const char *random_puzzle(fy_random *random, int pieces, const char *twist) {
    int starts[6], homes[6], spots[6];
    shuffle(random, starts);
    shuffle(random, homes);
    shuffle(random, spots);
    const char *text = test_format(PIECES "%s\nroad(A, B) :- place(A), (B is A mod 6 + 1 ; B is (A + 4) mod 6 + 1).\n"
                                          "road(1, 4). road(4, 1). road(%d, %d). spots(%d, %d, %d).\n",
                                   twist, spots[3], spots[4], spots[0], spots[1], spots[2]);
    for (int piece = 1; piece <= pieces; piece++) {
        text = test_format("%s init(at(%d, %d)).", text, piece, starts[piece - 1]);
        if (piece <= 3 || fy_random_below(random, 2))
            text = test_format("%s home(%d, %d).", text, piece, homes[piece - 1]);
    }
    return text;
}

/* Every state of a puzzle, and its true distance from a win. */
typedef struct {
    const char *rules;
    const fy_engine *engine;
    fy_exploration exploration;
    fy_wins wins;
    uint32_t highest; /* The estimate, of any state that can win. */
} oracle;

static fy_status add_states(void *wins, const fy_discovery *discovery, fy_error *error) {
    return fy_wins_add_states(wins, discovery) ? FY_OK : fy_out_of_memory(error);
}

static fy_status add_links(void *wins, const fy_links *links, fy_error *error) {
    return fy_wins_add_links(wins, links) ? FY_OK : fy_out_of_memory(error);
}

static void open_oracle(oracle *self, const char *rules) {
    *self = (oracle){rules, .engine = engine_for(load_rules(rules), FY_ENGINE_CIRCUIT)};
    fy_error error;
    fy_exploration_options options = {.discovered = add_states, .linked = add_links, .context = &self->wins};
    ASSERT_OK(fy_exploration_start(&self->exploration, self->engine, &options, &error), error);
    while (!fy_exploration_complete(&self->exploration))
        ASSERT_OK(fy_exploration_step(&self->exploration, &error), error);
    ASSERT_OK(fy_wins_measure(&self->wins, NULL, NULL, &error), error);
}

static void close_oracle(oracle *self) {
    fy_exploration_free(&self->exploration);
    fy_wins_free(&self->wins);
}

static void check_selection(oracle *self, const fy_operators *operators, const fy_selection *selection) {
    fy_error error;
    fy_databases databases;
    ck_assert(fy_databases_open(&databases, self->engine->circuit, operators, selection));
    while (!databases.complete)
        ASSERT_OK(fy_databases_step(&databases, 1, NULL, &error), error);
    bool admissible = true;
    for (uint32_t state = 0; state < self->exploration.count; state++) {
        uint32_t estimate, distance = self->wins.distances.items[state];
        fy_estimate_moves(&databases, fy_exploration_state(&self->exploration, state), 1, &estimate, NULL);
        admissible &= estimate <= distance;
        self->highest = distance == FY_NO_WIN ? self->highest : FY_MAX(self->highest, estimate);
    }
    ck_assert_msg(admissible, "an estimate is too high in:\n%s", self->rules);
    fy_databases_free(&databases);
}

/* Not only those that would be chosen: every view and policy, with patterns of one variable, two, and several. */
static void check_all_estimates(oracle *self) {
    fy_error error;
    fy_invariants invariants;
    ASSERT_OK(fy_invariants_find(&invariants, self->engine, self->engine->start, NULL, &error), error);
    fy_refinement refinement = {self->engine, self->engine->start, &invariants, FY_WIN, .limit = 1};
    while (!refinement.probed)
        ASSERT_OK(fy_refinement_step(&refinement, SIZE_MAX, &error), error);
    for (size_t i = 0; i < refinement.candidate_count; i++)
        for (size_t limit = 8; limit <= 4096; limit *= 8) {
            const fy_pattern_candidate *candidate = &refinement.candidates[i];
            const fy_operators *operators = &refinement.views[candidate->view];
            fy_selection selection;
            fy_select_patterns(operators, refinement.needs[candidate->view], candidate->policy, limit, &selection);
            if (selection.count > 0)
                check_selection(self, operators, &selection);
        }
    fy_refinement_free(&refinement);
    fy_invariants_free(&invariants);
}

static void release_solution(void *solution) {
    fy_solution_free(solution);
}

static const fy_solution *solve_by_any_method(const fy_engine *engine, fy_solve_options options) {
    fy_solution *solution = test_keep(calloc(1, sizeof *solution));
    test_defer(release_solution, solution);
    options.depth = options.depth ? options.depth : FY_ANY_DEPTH;
    options.shortest = true;
    fy_error error;
    ASSERT_OK(fy_solve(engine, &options, solution, &error), error);
    return solution;
}

static const fy_solution *solve(const fy_engine *engine, fy_solve_options options) {
    options.method = FY_PATTERN_METHOD;
    return solve_by_any_method(engine, options);
}

static void assert_shortest(const fy_solution *solution, int goal, size_t length, const char *rules) {
    ck_assert_msg(solution->found && solution->goals.items[0] == goal && solution->length == length &&
                      solution->proven && solution->shortest,
                  "no proof of %d in %zu moves in:\n%s", goal, length, rules);
}

START_TEST(never_estimates_too_high_and_finds_a_shortest_line) {
    fy_random random = {(uint64_t)_i};
    uint32_t highest = 0;
    for (int pieces = 4; pieces <= 5; pieces++) {
        oracle truth;
        open_oracle(&truth, random_puzzle(&random, pieces, twists[_i]));
        check_all_estimates(&truth);
        highest = FY_MAX(highest, truth.highest);
        const fy_solution *solution = solve(truth.engine, (fy_solve_options){.threads = (unsigned)pieces - 3});
        if (truth.wins.distances.items[0] != FY_NO_WIN)
            assert_shortest(solution, FY_WIN, truth.wins.distances.items[0], truth.rules);
        else
            ck_assert(!solution->found || solution->goals.items[0] < FY_WIN);
        close_oracle(&truth);
    }
    ck_assert_uint_ge(highest, 2);
}
END_TEST

START_TEST(agrees_with_backward_induction_on_planted_symmetries) {
    int solved = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        const planted_game *game = random_planted_game(seed, 1);
        const graph_node *best = planted_best_ending(game);
        const fy_solution *solution =
            solve(engine_for(load_rules(game->rules), FY_ENGINE_CIRCUIT), (fy_solve_options){.threads = seed % 3});
        if (solution->proven)
            assert_shortest(solution, best->value.goals[0], (size_t)best->fewest_moves, game->rules);
        solved += solution->proven;
    }
    ck_assert_int_ge(solved, 10);
}
END_TEST

/* Tiles on a board of any size, where 0 is the gap. Add width(Columns) and start(Tiles). */
#define TILES                                                                                                          \
    "role(p). init(at(T, S)) :- start(Tiles), nth0(S, Tiles, T), T > 0. square(S) :- start(Tiles), nth0(S, Tiles, "    \
    "_).\n"                                                                                                            \
    "beside(A, B) :- square(A), width(W), (B is A + W ; B is A + 1, B mod W > 0), square(B).\n"                        \
    "gap(S) :- square(S), \\+ true(at(_, S)). legal(p, slide(S)) :- gap(G), (beside(G, S) ; beside(S, G)).\n"          \
    "next(at(T, G)) :- true(at(T, S)), (does(p, slide(S)), gap(G) ; \\+ does(p, slide(S)), G = S).\n"                  \
    "astray :- true(at(T, S)), T \\== S. terminal :- \\+ astray. goal(p, 100) :- \\+ astray.\n"

/* No eight puzzle takes more than these 31 moves. */
#define HARDEST_EIGHT TILES "width(3). start([8, 0, 6, 5, 4, 7, 2, 3, 1])."

START_TEST(proves_a_long_line_from_few_states) {
    const fy_solution *solution =
        solve(engine_for(load_rules(HARDEST_EIGHT), FY_ENGINE_CIRCUIT), (fy_solve_options){.threads = (unsigned)_i});
    assert_shortest(solution, FY_WIN, 31, HARDEST_EIGHT);
    ck_assert_uint_lt(solution->states, 181440 / 3);
}
END_TEST

/* Sixteen lamps in a ring, of which each press switches three. A win needs a count of them, which takes an adder. */
static const char *counted_lamps(const char *win) {
    return test_format("role(p). lamp(L) :- between(0, 15, L). init(lit(L)) :- member(L, [0, 2, 3, 7, 8, 9, 12, 14]).\n"
                       "legal(p, press(L)) :- lamp(L). hit(L) :- does(p, press(P)), lamp(L), (L - P) mod 16 < 3.\n"
                       "next(lit(L)) :- hit(L), \\+ true(lit(L)) ; true(lit(L)), \\+ hit(L).\n"
                       "terminal :- aggregate_all(count, true(lit(_)), N), %s. goal(p, 100).",
                       win);
}

/* The first two fix every lamp, and the others none or one. */
static const char *const counts[] = {"N =:= 0", "N =:= 16", "N =< 1", "(N =:= 0 ; N =:= 16)", "N =:= 1, true(lit(5))"};

START_TEST(sees_what_a_count_asks_of_each_piece) {
    oracle truth;
    open_oracle(&truth, counted_lamps(counts[_i]));
    check_all_estimates(&truth);
    ck_assert(_i >= 2 || truth.highest >= 5);
    close_oracle(&truth);
}
END_TEST

static void note_line(void *found, const fy_solve_progress *progress) {
    *(bool *)found = progress->found;
}

static bool has_line(void *found) {
    return *(bool *)found;
}

START_TEST(finds_a_line_and_a_bound_before_the_proof) {
    const char *rules = TILES "width(4). start([0, 11, 10, 9, 8, 7, 6, 5, 4, 3, 1, 2]).";
    bool found = false;
    fy_budget budget = {.cancelled = has_line, .context = &found};
    const fy_solution *solution =
        solve(engine_for(load_rules(rules), FY_ENGINE_CIRCUIT),
              (fy_solve_options){.budget = &budget, .progress = note_line, .context = &found});
    ck_assert(solution->found && solution->goals.items[0] == FY_WIN && !solution->shortest);
    ck_assert_uint_lt(solution->fewest_moves, solution->length);
    ck_assert_uint_gt(2 * (size_t)solution->fewest_moves, solution->length);
}
END_TEST

START_TEST(keeps_to_a_depth) {
    const fy_engine *engine = engine_for(load_rules(HARDEST_EIGHT), FY_ENGINE_CIRCUIT);
    ck_assert(!solve(engine, (fy_solve_options){.depth = 30})->found);
    assert_shortest(solve(engine, (fy_solve_options){.depth = 31}), FY_WIN, 31, HARDEST_EIGHT);
}
END_TEST

/* These have far too many states to visit. In the first, tile 20 has no square to go to. */
#define HOMELESS_TILE TILES "width(4). start([0, 11, 10, 9, 8, 7, 6, 5, 4, 3, 1, 20]).\n"
#define FAR_FROM_HOME TILES "width(4). start([0, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 1, 2]).\n"
#define EARLY_ENDING "terminal :- true(at(7, 0)), true(at(6, 1))."

static const struct {
    const char *rules;
    uint32_t depth;
    bool found;
} out_of_reach[] = {{HOMELESS_TILE, 0, false}, {FAR_FROM_HOME, 45, false}, {HOMELESS_TILE EARLY_ENDING, 0, true}};

START_TEST(looks_for_a_lesser_goal_only_where_there_may_be_one) {
    const fy_solution *solution = solve_by_any_method(engine_for(load_rules(out_of_reach[_i].rules), FY_ENGINE_CIRCUIT),
                                                      (fy_solve_options){.depth = out_of_reach[_i].depth});
    ck_assert(solution->found == out_of_reach[_i].found && solution->proven == solution->found);
    ck_assert(solution->endless == (!solution->found && !out_of_reach[_i].depth));
    ck_assert_int_eq(solution->end, out_of_reach[_i].depth ? FY_DEPTH_REACHED : FY_SEARCH_FINISHED);
}
END_TEST

/* An odometer of eight bits takes 255 ticks. Counting to 200 is quicker, but the circuit does not reach so far. */
START_TEST(proves_nothing_beyond_the_horizon) {
    const fy_engine *engine =
        engine_for(load_rules("role(p). init(total(0)). legal(p, count). legal(p, tick). bit(B) :- between(1, 8, B).\n"
                              "next(total(N)) :- true(total(M)), (does(p, count), N is M + 1 ; does(p, tick), N = M).\n"
                              "off_below(B) :- bit(B), bit(A), A < B, \\+ true(on(A)). flips(B) :- does(p, tick), "
                              "bit(B), \\+ off_below(B).\n"
                              "next(on(B)) :- flips(B), \\+ true(on(B)) ; true(on(B)), \\+ flips(B).\n"
                              "terminal :- true(total(200)) ; true(on(8)), \\+ off_below(8). goal(p, 100)."),
                   FY_ENGINE_CIRCUIT);
    ck_assert_uint_gt(engine->report.horizon, 0);
    fy_error error;
    fy_invariants invariants;
    ASSERT_OK(fy_invariants_find(&invariants, engine, engine->start, NULL, &error), error);
    fy_refinement refinement = {engine, engine->start, &invariants, FY_WIN, .limit = 1 << 16};
    while (!refinement.resting)
        ASSERT_OK(fy_refinement_step(&refinement, SIZE_MAX, &error), error);
    uint32_t estimate;
    fy_estimate_moves(&refinement.best, engine->start, 1, &estimate, NULL);
    ck_assert_uint_gt(estimate, 200);
    ck_assert_uint_ge(refinement.fewest_moves, engine->report.horizon);
    ck_assert_uint_le(refinement.fewest_moves, 200);
    fy_refinement_free(&refinement);
    fy_invariants_free(&invariants);
}
END_TEST

START_TEST(gives_up_when_memory_is_short) {
    const fy_engine *engine = engine_for(load_rules(HARDEST_EIGHT), FY_ENGINE_CIRCUIT);
    const fy_solution *solution = solve(engine, (fy_solve_options){.budget = &(fy_budget){.memory = 50000}});
    ck_assert(!solution->shortest);
    ck_assert_uint_lt(solution->states, 5000);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, never_estimates_too_high_and_finds_a_shortest_line, twists);
    tcase_add_test(tests, agrees_with_backward_induction_on_planted_symmetries);
    tcase_add_loop_test(tests, proves_a_long_line_from_few_states, 1, 3);
    ADD_TABLE_TEST(tests, sees_what_a_count_asks_of_each_piece, counts);
    tcase_add_test(tests, finds_a_line_and_a_bound_before_the_proof);
    tcase_add_test(tests, keeps_to_a_depth);
    ADD_TABLE_TEST(tests, looks_for_a_lesser_goal_only_where_there_may_be_one, out_of_reach);
    tcase_add_test(tests, proves_nothing_beyond_the_horizon);
    tcase_add_test(tests, gives_up_when_memory_is_short);
}
