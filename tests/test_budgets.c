/* Every command, and the library, keeps to its memory and its time, whatever the rules do to fill them. */
#include "terminal.h"

#include <ferry/ferry.h>
#include <jansson.h>
#include <sys/resource.h>
#include <time.h>

enum { BUDGET_KIB = 12 << 10 };
#define BUDGET "12M"

#define ENDING "next(over) :- true(start). terminal :- true(over). goal(p, 100).\n"

/* Hardly any state is met twice. */
static const char scramble[] =
    "role(p). init(at(7, 0)). legal(p, mix(K)) :- between(1, 8, K).\n"
    "next(at(Y, M)) :- true(at(X, N)), does(p, mix(K)), Y is (X * 17 + K) mod 2147483629,"
    " M is N + 1.\n"
    "terminal :- true(at(_, 30)). goal(p, 40) :- true(at(X, _)), X >= 0. goal(p, 100) :- true(at(-1, _)).\n";
static const char vast_start[] =
    "role(p). init(start). init(dot(X, Y)) :- between(1, 3000, X), between(1, 3000, Y). legal(p, go).\n" ENDING;
static const char vast_choice[] =
    "role(p). init(start). legal(p, go(X, Y)) :- true(start), between(1, 3000, X), between(1, 3000, Y).\n" ENDING;
/* Each of these takes a hundred million steps to fail, in next to no memory. */
#define SLOW "between(1, 30000, X), between(1, 30000, Y), X + Y < 0"
static const char slow_start[] = "role(p). init(start). init(dot(X, Y)) :- " SLOW ". legal(p, go).\n" ENDING;

static long peak_kib(int who) {
    struct rusage usage;
    ck_assert_int_eq(getrusage(who, &usage), 0);
    return usage.ru_maxrss;
}

static void assert_within_budget(int who, long bare) {
    if (!TEST_SANITIZED)
        ck_assert_int_le(peak_kib(who) - bare, BUDGET_KIB + BUDGET_KIB / 10);
}

static run_result run_within_budget(const char *rules, const char *input, const char *arguments) {
    write_text("game.gdl", rules);
    FERRY(NULL, "--version");
    long bare = peak_kib(RUSAGE_CHILDREN);
    run_result result = run_ferry(input, test_format("%s --memory " BUDGET, arguments));
    assert_within_budget(RUSAGE_CHILDREN, bare);
    return result;
}

static const struct {
    const char *rules, *input, *arguments;
    int status;
    const char *printed; /* On either stream. */
} fillers[] = {
    {scramble, NULL, "bench game.gdl --games 3000 --threads 2 --json", 0, "\"playouts\":3000,"},
    {scramble, NULL, "match game.gdl random --games 2000 --json", 0, "{\"games\":2000,"},
    {scramble, NULL, "perft game.gdl 20", 4, "memory"},
    {scramble, "solve --seconds 500\nsolve --seconds 500\nmix(3)\n", "play game.gdl --engine rules", 0, "at(122, 1)"},
    {vast_start, NULL, "solve game.gdl --json", 4, "memory"},
    {vast_start, NULL, "convert game.gdl --to prolog", 4, "memory"},
    {vast_start, "legal\n", "play game.gdl", 4, "memory"},
    {vast_choice, NULL, "solve game.gdl", 4, "memory"},
    {vast_choice, NULL, "bench game.gdl --games 1", 4, "memory"},
    {vast_choice, NULL, "match game.gdl auto", 4, "memory"},
    {vast_choice, NULL, "graph game.gdl", 4, "memory"},
    {vast_choice, "{\"ply\":0}\n", "replay game.gdl", 4, "memory"},
};

START_TEST(commands_keep_to_their_memory) {
    run_result result = run_within_budget(fillers[_i].rules, fillers[_i].input, fillers[_i].arguments);
    ASSERT_EXIT(result, fillers[_i].status);
    ASSERT_CONTAINS(test_format("%s%s", result.err, result.out), fillers[_i].printed);
}
END_TEST

START_TEST(a_search_that_fills_its_memory_gives_its_best_line) {
    run_result result = run_within_budget(scramble, NULL, "solve game.gdl --json --seconds 500");
    ASSERT_EXIT(result, 1);
    json_t *solution = json_loads(result.out, 0, NULL);
    ck_assert_uint_eq(json_array_size(json_object_get(solution, "line")), 30);
    ck_assert_str_eq(json_string_value(json_object_get(solution, "end")), "memory");
    ck_assert(json_is_false(json_object_get(solution, "proven")));
    json_decref(solution);
}
END_TEST

/* The states of this line come to 30 MB of text. */
START_TEST(a_line_too_large_to_draw_is_listed) {
    const char *rules = test_format("role(p). init(at(0)). init(%0*d). legal(p, on). next(F) :- true(F), atom(F).\n"
                                    "next(at(M)) :- true(at(N)), M is N + 1. terminal :- true(at(300)). goal(p, 100).",
                                    100000, 0);
    memset(strstr(rules, "000"), 'z', 100000);
    run_result result = run_within_budget(rules, NULL, "solve game.gdl --engine rules");
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, " 300. on\n\nThe states are not shown, since the memory limit was reached.\nGoal 100");
}
END_TEST

START_TEST(loading_is_charged_to_the_time) {
    write_text("game.gdl", slow_start);
    run_result result = run_ferry(NULL, "perft game.gdl 1 --json --seconds 0.01");
    ASSERT_EXIT(result, 4);
    ASSERT_CONTAINS(result.err, "the time limit was reached");
    ASSERT_CONTAINS(result.out, "{\"findings\":[{\"code\":\"limit\",");
}
END_TEST

START_TEST(ctrl_c_stops_a_reload_and_keeps_the_game) {
    write_text("game.gdl", scramble);
    terminal *session = terminal_start("exec ferry game.gdl", "dumb");
    terminal_await(session, PROMPT);
    terminal_enter(session, "mix(3)");
    write_text("game.gdl", slow_start);
    terminal_type(session, "reload\n");
    terminal_await(session, "reload");
    nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL); /* Or Ctrl-C might discard the line. */
    ASSERT_CONTAINS(terminal_interrupt(session, "The game in hand is unchanged."), "stopped");
    terminal_type(session, "history\n");
    terminal_await(session, "mix(3)");
    ck_assert(!terminal_ended(session));
}
END_TEST

typedef enum { LEGAL, PLAYOUTS, SOLVE, CHOOSE } library_call;

static const struct {
    const char *rules;
    library_call call;
    ferry_status status;
} library_calls[] = {
    {vast_choice, LEGAL, FERRY_ERR_STOPPED},
    {vast_choice, CHOOSE, FERRY_ERR_STOPPED},
    {scramble, PLAYOUTS, FERRY_ERR_STOPPED},
    {scramble, SOLVE, FERRY_OK},
    {scramble, CHOOSE, FERRY_OK},
};

static ferry_status make_call(library_call call, ferry_machine *machine, const ferry_state *state, ferry_error *error) {
    ferry_terms moves;
    const ferry_tally *tally;
    const ferry_solution *solution;
    const ferry_choice *choice;
    return call == LEGAL      ? ferry_legal_moves(machine, state, 0, &moves, error)
           : call == PLAYOUTS ? ferry_playouts(machine, &state, 1, 1000000, &tally, error)
           : call == SOLVE    ? ferry_solve(machine, state, &solution, error)
                              : ferry_choose_move(machine, state, 0, &choice, error);
}

START_TEST(library_calls_keep_to_their_memory) {
    const char *rules = library_calls[_i].rules;
    ferry_game *game;
    ferry_machine *machine;
    ferry_state *state;
    ferry_error error = {0};
    ck_assert_int_eq(ferry_game_load(rules, strlen(rules), FERRY_SYNTAX_DETECT, &game, NULL, NULL), FERRY_OK);
    ck_assert_int_eq(ferry_machine_new(game, &machine, NULL), FERRY_OK);
    ck_assert_int_eq(ferry_state_initial(game, &state, NULL), FERRY_OK);
    long bare = peak_kib(RUSAGE_SELF);
    ferry_set_budget(machine, 0, (size_t)BUDGET_KIB << 10);
    for (int again = 0; again < 3; again++) {
        ck_assert_int_eq(make_call(library_calls[_i].call, machine, state, &error), library_calls[_i].status);
        ck_assert_str_eq(error.message, library_calls[_i].status == FERRY_OK ? "" : "the memory limit was reached");
    }
    assert_within_budget(RUSAGE_SELF, bare);
    ferry_state_free(state);
    ferry_machine_free(machine);
    ferry_game_free(game);
}
END_TEST

/* Whether or not the table has grown since the mark, older terms keep their addresses and newer ones are made anew. */
START_TEST(a_rewound_store_is_as_it_was) {
    fy_terms *terms = fy_terms_new();
    const fy_term *old[300];
    for (int i = 0; i < 300; i++)
        old[i] = fy_integer(terms, i);
    fy_terms_mark mark = fy_terms_now(terms);
    size_t bytes = fy_terms_bytes(terms);
    for (int count = 100; count <= 10000; count *= 10) {
        for (int i = 1; i <= count; i++)
            ck_assert(fy_integer(terms, -i)->id == mark.count + (uint32_t)i - 1);
        fy_terms_rewind(terms, &mark);
        ck_assert_uint_eq(fy_terms_bytes(terms), bytes);
        for (int i = 0; i < 300; i++)
            ck_assert(fy_integer(terms, i) == old[i] && fy_term_by_id(terms, old[i]->id) == old[i]);
        ck_assert_uint_eq(fy_terms_now(terms).count, mark.count);
    }
    fy_terms_free(terms);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, commands_keep_to_their_memory, fillers);
    tcase_add_test(tests, a_search_that_fills_its_memory_gives_its_best_line);
    if (!TEST_SANITIZED) /* Only the allocator holds text to the budget. */
        tcase_add_test(tests, a_line_too_large_to_draw_is_listed);
    tcase_add_test(tests, loading_is_charged_to_the_time);
    tcase_add_test(tests, ctrl_c_stops_a_reload_and_keeps_the_game);
    ADD_TABLE_TEST(tests, library_calls_keep_to_their_memory, library_calls);
    tcase_add_test(tests, a_rewound_store_is_as_it_was);
}
