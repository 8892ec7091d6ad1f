/* Breadth-first search of puzzles: each of its shortcuts in turn, against a plain exploration. */
#include "crates.h"
#include "planted_game.h"
#include "puzzles.h"

#include "search/bounds/candidates.h"
#include "search/breadth/reversible.h"
#include "search/lost/pairs.h"
#include "search/puzzle/exhaustive.h"

typedef struct {
    bool found;
    int goal;
    uint32_t state;
    size_t states;
    fy_term_vector line; /* The first of the shortest to that goal. */
} plain_answer;

static fy_status note_endings(void *context, const fy_discovery *discovery, fy_error *error) {
    plain_answer *best = context;
    (void)error;
    for (uint32_t i = 0; i < discovery->count; i++)
        if (discovery->survey->terminal.items[i] && (!best->found || discovery->survey->goals.items[i] > best->goal))
            *best = (plain_answer){true, discovery->survey->goals.items[i], .state = discovery->first + i};
    return FY_OK;
}

static plain_answer explore(const fy_engine *engine, fy_fact_filter filter, uint32_t depth) {
    plain_answer best = {0};
    fy_exploration exploration;
    fy_exploration_options options = {.filter = filter, .discovered = note_endings, .context = &best};
    fy_error error;
    ASSERT_OK(fy_exploration_start(&exploration, engine, &options, &error), error);
    while (!fy_exploration_complete(&exploration) && exploration.depth < depth)
        ASSERT_OK(fy_exploration_deepen(&exploration, &error), error);
    ASSERT_OK(fy_exploration_line(&exploration, best.state, &best.line, &error), error);
    ck_assert(FY_RESERVE(&best.line, 1));
    test_keep((void *)best.line.items);
    best.states = exploration.count;
    fy_exploration_free(&exploration);
    return best;
}

static bool same_line(const plain_answer *plain, const fy_term *const *moves, size_t length) {
    bool same = length == plain->line.count;
    for (size_t ply = 0; same && ply < length; ply++)
        same = moves[ply] == plain->line.items[ply];
    return same;
}

typedef enum { NO_SHORTCUT, GROUPS, SYMMETRY, LOST, BOTH_ENDS, SHORTCUT_COUNT } shortcut;

/* How often each shortcut had something to work with. */
typedef struct {
    int uses[SHORTCUT_COUNT];
    size_t pairs;
} census;

static void take_shortcut(fy_space *space, fy_lost *lost, const fy_invariants *invariants, shortcut which) {
    const fy_engine *engine = space->engine;
    fy_error error;
    if (which == GROUPS)
        ck_assert(fy_space_use_groups(space, invariants));
    if (which == SYMMETRY)
        ASSERT_OK(fy_space_use_symmetry(space, NULL, &error), error);
    if (which == LOST) {
        ASSERT_OK(fy_lost_start(lost, engine, engine->start, invariants, FY_WIN, NULL, &error), error);
        ASSERT_OK(fy_lost_learn(lost, 2e6, NULL, &error), error);
    }
    fy_reversal so_far = {0};
    fy_reversal_options reversal = {engine->start, invariants,   space->relevant.mask, FY_WIN,
                                    .work = 1e12,  .threads = 2, .so_far = &so_far};
    if (which == BOTH_ENDS)
        ASSERT_OK(fy_find_near_wins(engine, &reversal, &space->near_wins, &(bool){false}, &error), error);
    fy_reversal_free(&so_far);
}

static void check_search(const fy_breadth *search, const plain_answer *plain, const char *what) {
    const fy_tally *tally = &search->tally;
    bool wins = plain->found && plain->goal == FY_WIN;
    ck_assert_msg((tally->best > 0 && tally->goal == FY_WIN) == wins, "%s: the win is wrong", what);
    if (!wins && fy_breadth_aims(search))
        return;
    ck_assert_msg((tally->best > 0) == plain->found && tally->goal == plain->goal, "%s: the goal is wrong", what);
    ck_assert_msg(search->line.count == plain->line.count, "%s: %zu moves, not %zu", what, search->line.count,
                  plain->line.count);
    for (size_t ply = 0; !fy_breadth_from_both_ends(search) && ply < search->line.count; ply++)
        ck_assert_ptr_eq(fy_engine_move_term(search->space->engine, search->line.items[ply]), plain->line.items[ply]);
}

static size_t check_pairs(const fy_engine *engine, const fy_invariants *invariants, fy_fact_filter filter) {
    fy_u32_vector pairs = {0};
    fy_exploration all;
    fy_error error;
    ASSERT_OK(fy_find_exclusive_pairs(engine->circuit, engine->start, invariants, NULL, &pairs, &error), error);
    ASSERT_OK(fy_exploration_start(&all, engine, &(fy_exploration_options){.filter = filter}, &error), error);
    while (!fy_exploration_complete(&all))
        ASSERT_OK(fy_exploration_step(&all, &error), error);
    bool met = false;
    for (uint32_t number = 0; number < all.count; number++)
        for (size_t i = 0; i < pairs.count; i += 2)
            met |= fy_bit(fy_exploration_state(&all, number), pairs.items[i]) &&
                   fy_bit(fy_exploration_state(&all, number), pairs.items[i + 1]);
    ck_assert_msg(!met, "play brings an exclusive pair together");
    fy_exploration_free(&all);
    free(pairs.items);
    return pairs.count / 2;
}

/* So little memory makes the rounds short, and a layer takes many. */
static void try_each_shortcut(const fy_engine *engine, fy_fact_filter filter, int seed, census *counts) {
    plain_answer plain = explore(engine, filter, FY_ANY_DEPTH);
    bool wins = plain.found && plain.goal == FY_WIN;
    fy_invariants invariants;
    fy_error error;
    ASSERT_OK(fy_invariants_find(&invariants, engine, engine->start, NULL, &error), error);
    counts->pairs += check_pairs(engine, &invariants, filter);
    for (shortcut which = 0; which < SHORTCUT_COUNT; which++) {
        fy_space space;
        fy_lost lost = {0};
        fy_breadth search;
        ck_assert(fy_space_start(&space, engine, engine->start, filter));
        take_shortcut(&space, &lost, &invariants, which);
        fy_breadth_options options = {1 + (seed + which) % 3, .budget = &(fy_budget){.memory = 200000}};
        ASSERT_OK(fy_breadth_start(&search, &space, &options, &error), error);
        search.lost = fy_lost_knows_any(&lost) ? &lost : NULL;
        while (!search.exhausted && search.tally.met == 0) {
            ck_assert(!wins || search.reach < plain.line.count || search.tally.goal == FY_WIN);
            ASSERT_OK(fy_breadth_step(&search, &error), error);
        }
        check_search(&search, &plain, test_format("seed %d, shortcut %d", seed, which));
        ck_assert(which > GROUPS || search.tally.states == plain.states);
        counts->uses[which] += which == GROUPS      ? space.state_words < engine->state_words
                               : which == BOTH_ENDS ? search.tally.met > 0
                                                    : search.tally.states < plain.states;
        fy_breadth_free(&search);
        fy_lost_free(&lost);
        fy_space_free(&space);
    }
    fy_invariants_free(&invariants);
}

/* All the shortcuts together. fy_solve replays the line on the evaluator. */
static void check_solving(const fy_engine *engine, fy_fact_filter filter, const char *method, uint32_t depth,
                          int seed) {
    plain_answer plain = explore(engine, filter, depth);
    fy_solve_options options = {.depth = depth, .shortest = true, .threads = 1 + seed % 2, .method = method};
    fy_solution solution = {0};
    fy_error error;
    ASSERT_OK(fy_solve(engine, &options, &solution, &error), error);
    ck_assert_msg(solution.found == plain.found, "seed %d", seed);
    ck_assert(depth != FY_ANY_DEPTH || (solution.found ? solution.proven : solution.endless));
    if (solution.found) {
        ck_assert_msg(solution.goals.items[0] == plain.goal && solution.length == plain.line.count && solution.shortest,
                      "seed %d", seed);
        ck_assert(strcmp(solution.method, FY_FROM_BOTH_ENDS) == 0 ||
                  same_line(&plain, solution.lines.items, solution.length));
    }
    plain_answer best = explore(engine, filter, FY_ANY_DEPTH);
    ck_assert(!solution.proven || plain.goal == best.goal);
    if (best.found && solution.goal_bounds.count > 0) {
        ck_assert_int_ge(solution.goal_bounds.items[0].most, best.goal);
        ck_assert(solution.goal_bounds.items[0].most > best.goal || solution.fewest_moves <= best.line.count);
    }
    fy_solution_free(&solution);
}

START_TEST(agrees_with_backward_induction_on_planted_puzzles) {
    census counts = {0};
    for (int seed = 0; seed < 10; seed++) {
        const planted_game *game = random_planted_game((uint64_t)seed, 1);
        const fy_engine *engine = engine_for(load_rules(game->rules), FY_ENGINE_CIRCUIT);
        const graph_node *best = planted_best_ending(game);
        plain_answer plain = explore(engine, (fy_fact_filter){0}, FY_ANY_DEPTH);
        ck_assert(best ? plain.goal == best->value.goals[0] && (int)plain.line.count == best->fewest_moves
                       : !plain.found);
        try_each_shortcut(engine, (fy_fact_filter){0}, seed, &counts);
        check_solving(engine, (fy_fact_filter){0}, FY_FROM_BOTH_ENDS, seed % 4 == 3 ? 3 : FY_ANY_DEPTH, seed);
    }
    ck_assert_int_ge(counts.uses[SYMMETRY], 3);
    ck_assert_int_ge(counts.uses[LOST], 2);
}
END_TEST

/* Each makes a map less reversible, or less symmetric, or its endings less simple. A and B are places. */
static const char *const twists[] = {
    "",
    "road(A, B) :- spots(A, B).", /* One way. */
    "legal(p, go(a, 9)) :- spots(A, B), true(at(a, A)), true(at(b, B)). leads(A, 9, 1) :- spots(A, _).",
    "terminal :- spots(A, _), true(at(_, A)). goal(p, 40) :- \\+ home.",
    "terminal :- spots(A, B), true(at(a, A)), true(at(b, B)). home :- spots(A, B), true(at(a, A)), true(at(b, B)).",
    "terminal :- true(at(_, 33)). goal(p, 40) :- \\+ home.", /* The way home may be cut. */
    "next(last(T)) :- does(p, go(T, _)).",                   /* Nothing asks. */
    "next(last(T)) :- does(p, go(T, _)). barred(T, B) :- true(last(T)), spots(_, B).",
};

/* Two tokens walk a ring that has some chords, and is like its mirror image. */
static const char *random_map(int seed) {
    fy_random random = {(uint64_t)seed};
    const char *text = test_format(
        "role(p). init(at(a, 0)). init(at(b, %u)). spots(%u, %u). barred(none, none). %s\n"
        "road(A, B) :- link(A, B) ; link(B, A). link(A, B) :- between(0, 32, A), B is A + 1.\n"
        "link(A, B) :- chord(A, B) ; chord(C, D), A is 33 - C, B is 33 - D.\n"
        "leads(A, N, B) :- between(0, 33, A), setof(C, road(A, C), Roads), nth0(N, Roads, B).\n"
        "legal(p, go(T, N)) :- true(at(T, A)), leads(A, N, B), N < 9, \\+ true(at(_, B)), \\+ barred(T, B).\n"
        "next(at(T, B)) :- true(at(T, A)), (does(p, go(T, N)), leads(A, N, B) ; \\+ does(p, go(T, _)), B = A).\n"
        "terminal :- home. goal(p, 100) :- home. home :- true(at(%s, 16)), true(at(%s, %d)).\n",
        2 + fy_random_below(&random, 6), 8 + fy_random_below(&random, 7), 18 + fy_random_below(&random, 8),
        twists[seed % FY_COUNT(twists)], seed % 3 ? "_" : "a", seed % 3 ? "_" : "b", seed % 8 == 5 ? 40 - seed : 17);
    for (int chord = 0; chord < 2; chord++)
        text = test_format("%s chord(%u, %u).", text, fy_random_below(&random, 12), 19 + fy_random_below(&random, 12));
    return text;
}

START_TEST(searches_from_both_ends_only_where_moves_can_be_undone) {
    census counts = {0};
    for (int seed = 0; seed < 10; seed++) {
        const fy_game *game = load_rules(random_map(seed));
        const fy_engine *engine = engine_for(game, FY_ENGINE_CIRCUIT);
        fy_relevance relevance = {0};
        fy_error error;
        ASSERT_OK(fy_find_relevance(&game->program, true, &relevance, &error), error);
        try_each_shortcut(engine, fy_relevance_filter(&relevance), seed, &counts);
        check_solving(engine, fy_relevance_filter(&relevance), FY_FROM_BOTH_ENDS, seed % 5 == 4 ? 9 : FY_ANY_DEPTH,
                      seed);
        free((void *)relevance.patterns.items);
    }
    ck_assert_int_ge(counts.uses[GROUPS], 10);
    ck_assert_int_ge(counts.uses[SYMMETRY], 3);
    ck_assert_int_ge(counts.uses[BOTH_ENDS], 4);
}
END_TEST

/* Returns the tries that left some of the moves proven, but not all. */
static int reverse_in_tries(const fy_engine *engine, fy_reversal_options options, fy_u64_vector *near_wins) {
    fy_reversal so_far = {0};
    fy_error error;
    int partial = 0;
    options.so_far = &so_far;
    for (bool undecided = true; undecided;) {
        ASSERT_OK(fy_find_near_wins(engine, &options, near_wins, &undecided, &error), error);
        ck_assert(undecided == (near_wins->count == 0));
        partial += undecided && so_far.moves_proven > 0;
        options.work *= 1.25;
    }
    fy_reversal_free(&so_far);
    test_keep(near_wins->items);
    return partial;
}

/* To rest is the first move, and takes far less work to prove than the others. */
START_TEST(resumes_a_proof_that_ran_out_of_work) {
    const fy_engine *engine =
        engine_for(load_rules(test_format("%s legal(p, rest).", random_map(0))), FY_ENGINE_CIRCUIT);
    fy_invariants invariants;
    fy_error error;
    ASSERT_OK(fy_invariants_find(&invariants, engine, engine->start, NULL, &error), error);
    fy_reversal_options options = {engine->start, &invariants, .goal = FY_WIN, .work = 1e12, .threads = 1};
    fy_u64_vector at_once = {0};
    ck_assert_int_eq(reverse_in_tries(engine, options, &at_once), 0);
    int partial[2];
    options.work = 1e7;
    for (size_t i = 0; i < FY_COUNT(partial); i++, options.threads = 3) {
        fy_u64_vector resumed = {0};
        partial[i] = reverse_in_tries(engine, options, &resumed);
        ck_assert_uint_eq(resumed.count, at_once.count);
        ck_assert_mem_eq(resumed.items, at_once.items, at_once.count * sizeof *at_once.items);
    }
    ck_assert_int_gt(partial[0], 0);
    ck_assert_int_eq(partial[1], partial[0]);
    fy_invariants_free(&invariants);
}
END_TEST

/* A move can be undone only because no pile is out of order, which it takes pairs of facts to show. */
static const struct {
    const char *twist;
    int from_both_ends;
} piles[] = {
    {"", 1},
    {"legal(p, move(2, 1)) :- true(pile(2, [5|_])), true(pile(1, [4, 6|_])).", 0},
};

START_TEST(searches_from_both_ends_where_only_play_keeps_piles_in_order) {
    const char *rules = test_format(
        "role(p). init(pile(1, [1, 2, 3, 4, 5, 6, 7])). init(pile(2, [])). init(pile(3, [])).\n"
        "fits(_, []). fits(Disc, [Top|_]) :- Disc < Top. %s\n"
        "legal(p, move(A, B)) :- true(pile(A, [Disc|_])), true(pile(B, Pile)), A \\== B, fits(Disc, Pile).\n"
        "next(pile(A, Rest)) :- does(p, move(A, _)), true(pile(A, [_|Rest])).\n"
        "next(pile(B, [Disc|Pile])) :- does(p, move(A, B)), true(pile(A, [Disc|_])), true(pile(B, Pile)).\n"
        "next(pile(C, Pile)) :- does(p, move(A, B)), true(pile(C, Pile)), C \\== A, C \\== B.\n"
        "terminal :- true(pile(3, Pile)), length(Pile, 7). goal(p, 100).",
        piles[_i].twist);
    const fy_engine *engine = engine_for(load_rules(rules), FY_ENGINE_CIRCUIT);
    census counts = {0};
    try_each_shortcut(engine, (fy_fact_filter){0}, _i, &counts);
    ck_assert_int_eq(counts.uses[BOTH_ENDS], piles[_i].from_both_ends);
    ck_assert_uint_gt(counts.pairs, 0);
}
END_TEST

/* A crate in a corner loses, but to stand by it then is worth something. */
static const struct {
    const char *map;
    uint32_t depth;
} consolations[] = {{"    /.$$ / @ .", FY_ANY_DEPTH}, {"    /.$$ / @ .", 6}, {" .  /#$$ /.@  ", FY_ANY_DEPTH}};

START_TEST(comes_back_to_lost_states_for_a_lesser_goal) {
    const char *rules = test_format(CRATES EVERY_PAD "%s sorry :- true(crate(3)), true(porter(2)).\n"
                                                     "terminal :- sorry. goal(p, 30) :- sorry.",
                                    crate_facts(consolations[_i].map));
    check_solving(engine_for(load_rules(rules), FY_ENGINE_CIRCUIT), (fy_fact_filter){0}, FY_BREADTH_FIRST,
                  consolations[_i].depth, _i);
}
END_TEST

/* Random play never gets far enough to see a second flag. */
START_TEST(survives_a_group_that_was_guessed_wrongly) {
    const fy_engine *engine = engine_for(
        load_rules("role(p). init(at(0)). init(flag(0)). legal(p, on). legal(p, back) :- \\+ true(at(0)).\n"
                   "next(at(B)) :- true(at(A)), (does(p, on), A < 70, B is A + 1 ; does(p, back), B = 0).\n"
                   "next(flag(A)) :- true(at(A)) ; true(at(68)), between(1, 2, A).\n"
                   "terminal :- true(flag(1)), true(flag(2)) ; true(at(70)). goal(p, 100) :- true(flag(2))."),
        FY_ENGINE_CIRCUIT);
    fy_invariants guessed = {0};
    fy_space space;
    fy_breadth search;
    fy_error error;
    ASSERT_OK(fy_guess_invariants(&guessed, engine, engine->start, NULL, &error), error);
    ck_assert(fy_space_start(&space, engine, engine->start, (fy_fact_filter){0}) &&
              fy_space_use_groups(&space, &guessed));
    fy_status status = fy_breadth_start(&search, &space, &(fy_breadth_options){0}, &error);
    while (status == FY_OK && !search.exhausted)
        status = fy_breadth_step(&search, &error);
    ck_assert(status == FY_HORIZON && search.misfit.count > 0 && search.depth == 68);
    fy_breadth_free(&search);
    fy_space_free(&space);
    fy_invariants_free(&guessed);
    check_solving(engine, (fy_fact_filter){0}, FY_BREADTH_FIRST, FY_ANY_DEPTH, 0);
}
END_TEST

static const struct {
    const char *arguments, *out;
} reports[] = {
    {"--depth 4",
     "No line to the end of the game was found.\nNo goal is above 100, and any line to that takes at least 5"},
    {"--depth 4 --json", "\"goal_bounds\":[[0,100]],\"move_bounds\":[5,null]"},
    {"--json", "\"goal_bounds\":[[100,100]],\"move_bounds\":[6,6]"},
};

START_TEST(reports_the_bounds_so_far) {
    write_text("game.gdl", SWITCHES(6));
    ASSERT_CONTAINS(run_ferry(NULL, test_format("solve game.gdl %s", reports[_i].arguments)).out, reports[_i].out);
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_test(tests, agrees_with_backward_induction_on_planted_puzzles);
    tcase_add_test(tests, searches_from_both_ends_only_where_moves_can_be_undone);
    tcase_add_test(tests, resumes_a_proof_that_ran_out_of_work);
    ADD_TABLE_TEST(tests, searches_from_both_ends_where_only_play_keeps_piles_in_order, piles);
    ADD_TABLE_TEST(tests, comes_back_to_lost_states_for_a_lesser_goal, consolations);
    tcase_add_test(tests, survives_a_group_that_was_guessed_wrongly);
    ADD_TABLE_TEST(tests, reports_the_bounds_so_far, reports);
}
