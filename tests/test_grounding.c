/* What domain the grounder finds, and that no way of finding one changes the game. */
#include "circuit/ground/ground.h"
#include "comparison.h"
#include "search/bounds/endings.h"

static fy_engine *open_circuit(const char *rules) {
    return open_engine(load_rules(rules), engine_kinds() - 1);
}

static size_t compare(fy_engine **engine, size_t longest, uint64_t seed) {
    return compare_with_evaluator(engine, (comparison){.games = 12, .longest = longest, .seed = seed});
}

/* Ten lamps, any of which may be toggled. Beside a game, they give it too many states to explore. */
#define LAMPS                                                                                                          \
    "role(lighter). legal(lighter, flip(X)) :- between(1, 10, X). on(X) :- true(on(X)).\n"                             \
    "next(on(X)) :- does(lighter, flip(X)), \\+ on(X). next(on(X)) :- on(X), \\+ does(lighter, flip(X)).\n"
#define CLOCK "init(time(0)). next(time(N)) :- true(time(M)), N is M + 1.\n"

/* Relaxed, each of these grows without end. The lamps add 10 facts. */
static const struct {
    const char *rules;
    size_t facts;
} bounded[] = {
    /* A shelf is full when it has three jars. */
    {"role(r). height(S, N) :- between(1, 4, S), aggregate_all(count, true(jar(S, _)), N).\n"
     "legal(r, stock(S)) :- height(S, N), N < 3. next(jar(S, H)) :- true(jar(S, H)).\n"
     "next(jar(S, H)) :- does(r, stock(S)), height(S, N), H is N + 1. terminal :- \\+ legal(r, _).",
     4 * 3},
    /* Only a negation keeps the rover on the field, and only because it is in one place. */
    {"role(r). init(at(1, 1)). way(0, 1). way(1, 0). way(0, -1). way(-1, 0).\n"
     "legal(r, go(A, B)) :- true(at(X, Y)), way(A, B), \\+ (member(Z, [X + A, Y + B]), (Z < 1 ; Z > 7)).\n"
     "next(at(V, W)) :- does(r, go(A, B)), true(at(X, Y)), V is X + A, W is Y + B. terminal :- true(at(7, 7)).",
     7 * 7},
    /* Only `terminal` bounds the purse, and only because there always is a limit. */
    {"role(r). init(purse(0)). init(limit(15)). next(limit(L)) :- true(limit(L)). legal(r, add(N)) :- between(1, 3, "
     "N).\n"
     "next(purse(N)) :- true(purse(M)), does(r, add(K)), N is M + K.\n"
     "terminal :- true(purse(N)), true(limit(L)), N >= L. goal(r, V) :- true(purse(N)), V is 100 // (20 - N).",
     18 + 1},
};

START_TEST(the_true_domain_is_found_and_proven) {
    fy_engine *engine = open_circuit(test_format(LAMPS "%s", bounded[_i].rules));
    ck_assert_uint_eq(engine->circuit->facts.count, 10 + bounded[_i].facts);
    ck_assert(fy_circuit_covers_all_play(engine));
    ck_assert_uint_eq(compare(&engine, 40, 1), 0);
    fy_engine_free(engine);
}
END_TEST

/* The part about the move stands apart from the score. A relation with so many rules has an index of their heads. */
START_TEST(a_projected_rule_keeps_its_meaning) {
    const char *rules = "(role r) (init (score 1)) (init (score 2)) (hop a b) (hop b c) (quiet a b)\n"
                        "(<= (legal r (go ?x ?y)) (hop ?x ?y))\n"
                        "(<= (next (score ?n)) (does r (go ?x ?y)) (quiet ?x ?y) (true (score ?n)))\n";
    for (int i = 0; i < 40; i++)
        rules = test_format("%s(<= (next (mark %d)) (true (score %d)))\n", rules, i, i);
    fy_engine *engine = open_circuit(rules);
    ck_assert_uint_eq(compare(&engine, 4, 1), 0);
    fy_engine_free(engine);
}
END_TEST

#define ROW "role(r). init(row([3, 1, 4, 1, 5, 2, 6])). terminal :- true(row([6, 5|_])).\n"
#define SWAPS                                                                                                          \
    ROW "legal(r, swap(I)) :- between(1, 6, I).\n"                                                                     \
        "next(row(New)) :- does(r, swap(I)), true(row(Old)), nth1(I, Old, X, Rest), J is I + 1, nth1(J, New, X, "      \
        "Rest).\n"

/* Each has thousands of values in one fact, and looks into them in its own way. Many list moves only to show it. */
static const char *const lists[] = {
    SWAPS "legal(r, see(X)) :- true(row([X, Y|_])), X < Y. next(row(L)) :- does(r, see(_)), true(row(L)).",
    SWAPS "goal(r, N) :- true(row(L)), aggregate_all(count, (nextto(X, Y, L), X < Y), N).",
    SWAPS "goal(r, N) :- true(row(L)), aggregate_all(count, member(1, L), N). goal(r, X) :- true(row(L)), last(L, X).",
    SWAPS "goal(r, I) :- true(row(L)), nth0(I, L, 1), !.",
    SWAPS "rank(1, 10). rank(2, 20). rank(3, 30). rank(4, 40). goal(r, V) :- true(row([_, _, X|_])), rank(X, V).",
    SWAPS "goal(r, V) :- true(row([_, _|L])), findall(X, member(X, L), [A, B|_]), (A == B -> V = 9 ; V = A).",
    SWAPS "goal(r, V) :- true(row([_, _, A, B, C|_])), setof(X, member(X, [A, B, C]), S), length(S, V).",
    SWAPS ":- table low/1. low(X) :- true(row([_, _, A, B|_])), member(X, [A, B]).\n"
          "goal(r, N) :- aggregate_all(count, low(_), N).",
    SWAPS ":- table least(min). least(X) :- true(row([_, _, A, B|_])), member(X, [A, B]). goal(r, X) :- least(X).",
    ROW "legal(r, turn(N)) :- between(2, 7, N).\n"
        "next(row(New)) :- does(r, turn(N)), true(row(Old)), append(A, B, Old), length(A, N), reverse(A, C),\n"
        "    append(C, B, New). goal(r, 1) :- true(row([_, _|L])), reverse(L, M), M \\== L.",
    ROW "legal(r, front(X)) :- true(row(L)), member(X, L).\n"
        "next(row([X|Rest])) :- does(r, front(X)), true(row(L)), once(select(X, L, Rest)).",
    "role(r). init(pile(a, [1, 2, 3, 4, 5])). init(pile(b, [])). init(pile(c, [])).\n"
    "legal(r, move(F, T)) :- true(pile(F, [_|_])), true(pile(T, _)), F \\== T.\n"
    "next(pile(F, R)) :- does(r, move(F, _)), true(pile(F, [_|R])).\n"
    "next(pile(T, [X|R])) :- does(r, move(F, T)), true(pile(F, [X|_])), true(pile(T, R)).\n"
    "next(pile(P, L)) :- true(pile(P, L)), \\+ does(r, move(P, _)), \\+ does(r, move(_, P)).\n"
    "terminal :- true(pile(c, L)), length(L, 4). goal(r, X) :- true(pile(_, [X|_])), !.",
    "role(r). init(dials(0, 0, 0, 0, 0, 0)). legal(r, turn(N)) :- between(1, 3, N).\n"
    "next(dials(B, C, D, E, F, G)) :- true(dials(A, B, C, D, E, F)), does(r, turn(N)), G is (A + N) mod 4.\n"
    "terminal :- true(dials(X, X, X, _, _, _)), X > 0. goal(r, X) :- true(dials(_, _, _, _, _, X)).",
};

START_TEST(a_list_is_held_place_by_place) {
    fy_engine *engine = open_circuit(lists[_i]);
    ck_assert_uint_lt(engine->circuit->facts.count, 150);
    ck_assert_uint_eq(compare(&engine, 60, 1), 0);
    fy_engine_free(engine);
}
END_TEST

/* Something happens at a time that the sample does not come to. */
static const char *const surprises[] = {
    /* The clock just runs on. */
    "terminal :- true(time(%d)), on(1).",
    /* A token that was alone gets a twin, which lets it off the board. */
    "role(r). init(at(1)). legal(r, go(D)) :- true(at(X)), member(D, [-1, 1]), X + D > 0, X + D < 5.\n"
    "next(at(Y)) :- true(at(X)), does(r, go(D)), Y is X + D. next(at(2)) :- true(time(%d)). terminal :- true(at(9)).",
    /* Moves grow with the clock. */
    "role(r). legal(r, wait). legal(r, say(N)) :- true(time(N)), N > %d. next(said(N)) :- does(r, say(N)).",
    /* A list starts to grow. */
    "init(log([0])). next(log(L)) :- true(log(K)), does(lighter, flip(X)), Y is X mod 2,\n"
    "    (true(time(T)), T > %d, T < 60, X > 7 -> L = [Y|K] ; K = [_|R], L = [Y|R]).",
    /* A list gets a second with the same key. */
    "init(pair([0, 0])). next(pair([B, X])) :- true(pair([_, B])), does(lighter, flip(X)).\n"
    "next(pair([3, 3])) :- true(time(%d)).",
};

START_TEST(a_wrong_guess_gives_no_wrong_answer) {
    fy_random random = {(uint64_t)_i};
    const char *rules = surprises[(size_t)_i % FY_COUNT(surprises)], *mark = strstr(rules, "%d");
    const fy_game *game = load_rules(
        test_format(LAMPS CLOCK "%.*s%u%s", (int)(mark - rules), rules, 36 + fy_random_below(&random, 12), mark + 2));
    fy_engine *engine;
    fy_error error;
    ASSERT_OK(fy_engine_open(game, &(fy_engine_options){0}, &engine, &error), error);
    ck_assert(engine->circuit && !fy_circuit_covers_all_play(engine));
    ck_assert_uint_gt(compare(&engine, 85, fy_random_next(&random)), 0);
    fy_engine_free(engine);
}
END_TEST

/* The rover is alone, and so stays on its road, as long as the charge is small. The charge then falls back, so a state
 * with two rovers has only facts that the circuit knows. */
START_TEST(a_game_may_come_back_from_beyond_the_horizon) {
    fy_engine *engine = open_circuit(
        LAMPS "role(r). init(at(1)). legal(r, go(D)) :- true(at(X)), member(D, [-1, 1]), X + D > 0, X + D < 5.\n"
              "next(at(Y)) :- true(at(X)), does(r, go(D)), Y is X + D. next(at(1)) :- true(charge(1000)).\n"
              "init(charge(0)). next(charge(N)) :- true(charge(M)), N is (M + 1) mod 1001.");
    fy_terms *terms = engine->game->terms;
    const fy_term *at = fy_atom(terms, "at"), *numbers[] = {fy_integer(terms, 1), fy_integer(terms, 4)};
    const fy_term *facts[] = {fy_compound(terms, at, 1, numbers), fy_compound(terms, at, 1, numbers + 1),
                              fy_compound(terms, fy_atom(terms, "charge"), 1, numbers)};
    uint64_t *states = test_keep(calloc(2 * engine->state_words, sizeof *states));
    fy_machine *machine = fy_machine_new(engine, 0, NULL);
    fy_survey survey = {0};
    fy_term_vector next = {0};
    fy_error error;
    ASSERT_OK(fy_engine_pack(engine, facts, FY_COUNT(facts), states, &error), error);
    ASSERT_OK(fy_machine_survey(machine, states, 1, &survey, &error), error);
    fy_move joint_move[] = {survey.moves.items[0], survey.moves.items[survey.moves.count - 1]};
    ASSERT_OK(fy_machine_advance(machine, states, joint_move, 1, states + engine->state_words, &error), error);
    ASSERT_OK(fy_engine_unpack(engine, states + engine->state_words, &next, &error), error);
    ck_assert_ptr_eq(next.items[1], fy_compound(terms, at, 1, (const fy_term *[]){fy_integer(terms, 5)}));
    free((void *)next.items);
    fy_survey_free(&survey);
    fy_machine_free(machine);
    fy_engine_free(engine);
}
END_TEST

typedef struct {
    uint64_t games;
    fy_playouts results;
    int64_t goals[2];
} playing;

static fy_status play(const fy_engine *engine, void *context, fy_error *error) {
    playing *self = context;
    *self = (playing){self->games, {engine->start, 1, self->games, .goal_sums = self->goals}, {0}};
    fy_machine *machine = fy_machine_new(engine, 0, NULL);
    fy_status status = fy_machine_playouts(machine, &self->results, error);
    fy_machine_free(machine);
    return status;
}

/* One game in 2,000 goes on to 100 moves, far past the horizon, and scores 1. The rest end after one. */
#define LONG_SHOT                                                                                                      \
    "role(r). role(s). legal(r, pick(X)) :- true(time(0)), between(1, 50, X). legal(r, go) :- \\+ true(time(0)).\n"    \
    "legal(s, pick(X)) :- between(1, 40, X). next(on) :- does(r, pick(1)), does(s, pick(1)) ; true(on).\n" CLOCK       \
    "terminal :- true(time(N)), (N = 100 ; N > 0, \\+ true(on)). goal(r, 1) :- true(on).\n"                            \
    "next(pair(X)) :- does(s, pick(X)) ; true(pair(X)), X < 12."

START_TEST(a_game_that_escapes_is_played_to_its_end) {
    fy_engine *engine = open_engine(load_rules(LONG_SHOT), 1 + _i % (engine_kinds() - 1));
    ck_assert_uint_gt(engine->report.horizon, 0);
    fy_machine *machine = fy_machine_new(engine, 3, NULL);
    int64_t goals[2] = {0};
    fy_playouts total = {engine->start, 1, 50, .max_length = _i < 3 ? 0 : 90, .goal_sums = goals};
    fy_error error;
    while (total.played < 80000)
        ASSERT_OK(fy_machine_playouts(machine, &total, &error), error);
    ck_assert_uint_eq(total.played, 80000);
    ck_assert_int_lt(llabs(goals[0] - 40), 22);
    ck_assert_uint_eq(total.moves, total.played + (uint64_t)goals[0] * (_i < 3 ? 99 : 89));
    ck_assert_uint_eq(total.unfinished, _i < 3 ? 0 : (uint64_t)goals[0]);
    fy_machine_free(machine);
    fy_engine_free(engine);
}
END_TEST

static const struct {
    int length;
    fy_engine_kind asked;
    fy_status status;
    const char *engine;
} walks[] = {
    {300, FY_ENGINE_CIRCUIT, FY_OK, "circuit"},
    {100000, FY_ENGINE_AUTO, FY_OK, "rules"},
    {100000, FY_ENGINE_CIRCUIT, FY_LIMIT, "circuit"},
};

static fy_status walk(const fy_engine *engine, void *context, fy_error *error) {
    fy_machine *machine = fy_machine_new(engine, 0, NULL);
    fy_survey survey = {0};
    size_t words = engine->state_words;
    uint64_t *states = test_keep(calloc(2 * words, sizeof *states));
    memcpy(states, engine->start, words * sizeof *states);
    fy_status status;
    while ((status = fy_machine_survey(machine, states, 1, &survey, error)) == FY_OK && !survey.terminal.items[0] &&
           (status = fy_machine_advance(machine, states, survey.moves.items, 1, states + words, error)) == FY_OK)
        memcpy(states, states + words, words * sizeof *states);
    *(int *)context = status == FY_OK ? survey.goals.items[0] : 0;
    fy_survey_free(&survey);
    fy_machine_free(machine);
    return status;
}

START_TEST(the_horizon_moves_on_as_needed) {
    const fy_game *game = load_rules(test_format(
        "role(r). legal(r, go). goal(r, N) :- true(time(N)).\n" CLOCK "terminal :- true(time(%d)).", walks[_i].length));
    fy_engine *engine;
    fy_error error;
    int goal;
    ASSERT_OK(fy_engine_open(game, &(fy_engine_options){.kind = walks[_i].asked}, &engine, &error), error);
    ck_assert_int_eq(fy_engine_run(&engine, walk, &goal, NULL, &error), walks[_i].status);
    ck_assert_int_eq(goal, walks[_i].status == FY_OK ? walks[_i].length : 0);
    ck_assert_str_eq(fy_engine_name(engine), walks[_i].engine);
    if (walks[_i].status != FY_OK) {
        ck_assert_uint_eq(fy_source_locate(game->source, error.span).line, 2);
        ASSERT_CONTAINS(error.message, "new facts time/1");
    }
    fy_engine_free(engine);
}
END_TEST

/* A list of sixteen things that might be in it has too many values. After four moves, four are. */
#define PICKS                                                                                                          \
    "role(r). free(X) :- between(1, 16, X), \\+ true(has(X)). next(has(X)) :- does(r, pick(X)) ; true(has(X)).\n"      \
    "size(N) :- findall(X, true(has(X)), L), msort(L, S), length(S, N).\n"
#define FOURTH "aggregate_all(count, true(has(_)), 4)"

static const struct {
    const char *rules;
    fy_cone cone;
} partial[] = {
    {PICKS "legal(r, pick(X)) :- free(X). terminal :- " FOURTH ". goal(r, N) :- true(has(1)), size(N).", FY_CONE_GOAL},
    {PICKS "legal(r, pick(X)) :- free(X). terminal :- size(4). goal(r, 4) :- true(has(1)).", FY_CONE_LEGAL},
    {PICKS "legal(r, pick(X)) :- size(N), N < 4, free(X). terminal :- " FOURTH ". goal(r, 4) :- true(has(1)).",
     FY_CONE_LEGAL},
};

START_TEST(one_cone_is_left_to_the_evaluator) {
    fy_engine *engine = open_circuit(partial[_i].rules);
    fy_error error;
    for (fy_cone cone = 0; cone < FY_CONE_COUNT; cone++)
        ck_assert_uint_eq(engine->circuit->escapes[cone], cone == partial[_i].cone ? FY_HIGH : FY_LOW);
    ck_assert(!fy_circuit_covers_all_play(engine));
    ck_assert_uint_eq(fy_source_locate(engine->game->source, engine->report.deferral.span).line, 2);
    ck_assert_uint_eq(compare(&engine, 10, 1), 0);

    playing random = {.games = 4000};
    ASSERT_OK(fy_engine_run(&engine, play, &random, NULL, &error), error);
    ck_assert(engine->circuit && random.results.played == 4000 && random.results.moves == 16000);
    ck_assert_int_lt(llabs(random.goals[0] - 4000), 450); /* A quarter score 4, so this is four standard deviations. */
    fy_engine_free(engine);
}
END_TEST

static const struct {
    const char *rules;
    uint64_t steps;
    fy_status status;
    uint32_t line;
    const char *message, *help;
} refusals[] = {
    {"role(r). legal(r, pick(X)) :- between(1, 40, X). next(has(X)) :- does(r, pick(X)) ; true(has(X)).\n"
     "next(first(X)) :- findall(Y, true(has(Y)), [X, _|_]).",
     10000000, FY_LIMIT, 2, "this aggregate might have", "aggregate_all"},
    {"role(r). legal(r, pick(X)) :- between(1, 40, X). next(has(X)) :- does(r, pick(X)) ; true(has(X)).\n"
     "next(odd) :- true(has(A)), true(has(B)), true(has(C)), true(has(D)), A + B + C =:= 11 * D.",
     800000, FY_LIMIT, 2, "too many instances", "fewer variables"},
    {"role(r). init(code(1)). legal(r, add(X)) :- between(1, 9, X). next(seen) :- true(seen).\n"
     "next(code(N)) :- true(code(M)), does(r, add(X)), N is (M * 31 + X) mod 1000003.",
     800000, FY_LIMIT, 2, "new facts code/1", "small range"},
    {"role(r). init(code(1)). legal(r, add(X)) :- between(1, 9, X).\n\n"
     "next(code(N)) :- true(code(M)), does(r, add(X)), N is M * 31 + X.",
     800000, FY_INVALID, 3, "overflow", ""},
};

START_TEST(a_refusal_says_where_and_why) {
    const fy_game *game = load_rules(refusals[_i].rules);
    fy_ground_request request = {&game->program, &game->statics,   &game->roles,
                                 &game->initial, FY_FIRST_HORIZON, .limits = {refusals[_i].steps, 1 << 26}};
    fy_circuit circuit = {0};
    fy_splits splits = {0};
    fy_error error;
    ck_assert_int_eq(fy_ground(&request, &circuit, &splits, &(fy_circuit_report){0}, &error), refusals[_i].status);
    ASSERT_CONTAINS(error.message, refusals[_i].message);
    ASSERT_CONTAINS(error.help, refusals[_i].help);
    ck_assert_uint_eq(fy_source_locate(game->source, error.span).line, refusals[_i].line);
    fy_circuit_free(&circuit);
    free(splits.kinds.items);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, the_true_domain_is_found_and_proven, bounded);
    tcase_add_test(tests, a_projected_rule_keeps_its_meaning);
    ADD_TABLE_TEST(tests, a_list_is_held_place_by_place, lists);
    tcase_add_loop_test(tests, a_wrong_guess_gives_no_wrong_answer, 0, FY_COUNT(surprises));
    tcase_add_test(tests, a_game_may_come_back_from_beyond_the_horizon);
    tcase_add_loop_test(tests, a_game_that_escapes_is_played_to_its_end, 0, 4);
    ADD_TABLE_TEST(tests, the_horizon_moves_on_as_needed, walks);
    ADD_TABLE_TEST(tests, one_cone_is_left_to_the_evaluator, partial);
    ADD_TABLE_TEST(tests, a_refusal_says_where_and_why, refusals);
}
