/* libferry, through its public header alone. */
#include "harness.h"
#include "samples.h"

#include "base/parallel.h"

#include <ferry/ferry.h>

static const ferry_engine engines[] = {FERRY_ENGINE_RULES, FERRY_ENGINE_CIRCUIT};

/* Each test is a process of its own, so these start out empty. */
static ferry_game *game;
static ferry_machine *machine;
static ferry_error error;

#define MUST(call) ck_assert_msg((call) == FERRY_OK, "%s: %s", #call, error.message)

static void release_game(void *object) {
    ferry_game_free(object);
}

static void release_machine(void *object) {
    ferry_machine_free(object);
}

static void release_state(void *object) {
    ferry_state_free(object);
}

static ferry_state *start(const char *rules, ferry_engine engine) {
    ferry_state *state;
    MUST(ferry_game_load(rules, strlen(rules), FERRY_SYNTAX_DETECT, &game, NULL, &error));
    test_defer(release_game, game);
    MUST(ferry_machine_new(game, &machine, &error));
    test_defer(release_machine, machine);
    MUST(ferry_set_option(machine, FERRY_OPTION_ENGINE, engine, &error));
    MUST(ferry_state_initial(game, &state, &error));
    test_defer(release_state, state);
    return state;
}

static const ferry_term *term(const char *text) {
    const ferry_term *parsed;
    MUST(ferry_term_parse(game, text, &parsed, &error));
    return parsed;
}

static const char *spelled(ferry_terms terms) {
    const char *text = "";
    for (size_t i = 0; i < terms.count; i++)
        text = test_format("%s%s%s", text, i > 0 ? " " : "", ferry_term_text(game, terms.items[i]));
    return text;
}

static ferry_state *after(const ferry_state *state, const ferry_term *const *joint_move) {
    ferry_state *next;
    MUST(ferry_next_state(machine, state, joint_move, &next, &error));
    test_defer(release_state, next);
    return next;
}

static ferry_state *position(const ferry_term *const *facts, size_t count) {
    ferry_state *state;
    MUST(ferry_state_from_facts(game, (ferry_terms){facts, count}, &state, &error));
    test_defer(release_state, state);
    return state;
}

START_TEST(reports_on_bad_rules) {
    const char *rules = "role(a).\ninit(x).\nlegal(a, go(Where)) :- true(x).\nterminal :- true(y).\n";
    ferry_report *report;
    ck_assert_int_eq(ferry_game_load(rules, strlen(rules), FERRY_SYNTAX_DETECT, &game, &report, &error),
                     FERRY_ERR_INVALID);
    ck_assert(!game && error.status == FERRY_ERR_INVALID && error.line == 3);
    ASSERT_CONTAINS(error.message, "Where");
    ASSERT_CONTAINS(ferry_report_text(report), test_format("<rules>:3:%u: error: %s", error.column, error.message));
    ferry_report_free(report);
    ck_assert_int_eq(ferry_game_load_file("missing.gdl", FERRY_SYNTAX_DETECT, &game, NULL, NULL), FERRY_ERR_INVALID);
    ck_assert_int_eq(ferry_game_load("role(a).", 8, (ferry_syntax)9, &game, NULL, NULL), FERRY_ERR_INVALID);
}
END_TEST

START_TEST(reports_warnings_on_rules_that_load) {
    write_text("rules", "role(a). legal(a, go). goal(a, 0).\nterminal :- finished.\n");
    ferry_report *report;
    MUST(ferry_game_load_file("rules", FERRY_SYNTAX_PROLOG, &game, &report, &error));
    ferry_game_free(game);
    const ferry_diagnostic *entry = ferry_report_entry(report, 0);
    ck_assert(entry->severity == FERRY_SEVERITY_WARNING && entry->detail.line == 2 && entry->detail.column == 13);
    ck_assert_str_eq(entry->code, "undefined-relation");
    ck_assert_ptr_null(ferry_report_entry(report, 100));
    ferry_report_free(report);
}
END_TEST

START_TEST(takes_terms_apart) {
    start(TAKE_AWAY_KIF, FERRY_ENGINE_AUTO);
    ferry_terms arguments = ferry_term_arguments(term("(cell 7 x)"));
    ck_assert_str_eq(ferry_term_name(term("(cell 7 x)")), "cell");
    ck_assert(arguments.count == 2 && arguments.items[1] == term("x"));
    ck_assert(ferry_term_integer(arguments.items[0]) == 7 && !ferry_term_name(arguments.items[0]));
    const ferry_term *unread;
    ck_assert_int_eq(ferry_term_parse(game, "(cell", &unread, &error), FERRY_ERR_INVALID);
}
END_TEST

START_TEST(plays_a_match) {
    const ferry_state *state = start(TAKE_AWAY_KIF, FERRY_ENGINE_AUTO);
    ferry_terms moves;
    ck_assert_str_eq(spelled(ferry_game_roles(game)), "ann bob");
    MUST(ferry_legal_moves(machine, state, 0, &moves, &error));
    ck_assert_str_eq(spelled(moves), "(take 1) (take 2)");
    const ferry_state *middle = after(state, (const ferry_term *[]){moves.items[1], term("wait")});
    const ferry_state *end = after(middle, (const ferry_term *[]){term("wait"), moves.items[1]});
    ck_assert_str_eq(spelled(ferry_state_facts(end)), "(left 0) (turn ann)");

    bool terminal;
    int goal;
    MUST(ferry_is_terminal(machine, middle, &terminal, &error));
    ck_assert(!terminal);
    MUST(ferry_is_terminal(machine, end, &terminal, &error));
    MUST(ferry_goal(machine, end, 1, &goal, &error));
    MUST(ferry_legal_moves(machine, end, 1, &moves, &error));
    ck_assert(terminal && goal == 100 && moves.count == 0);
}
END_TEST

START_TEST(refuses_wrong_arguments) {
    const ferry_state *foreign = start(KITCHEN_INFIX, FERRY_ENGINE_AUTO);
    const ferry_state *state = start(TAKE_AWAY_KIF, FERRY_ENGINE_AUTO);
    ferry_state *next;
    int goal;
    ck_assert_int_eq(
        ferry_next_state(machine, state, (const ferry_term *[]){term("wait"), term("wait")}, &next, &error),
        FERRY_ERR_INVALID);
    ck_assert_str_eq(error.message, "wait is not legal for ann");
    ck_assert_int_eq(ferry_goal(machine, state, 2, &goal, NULL), FERRY_ERR_INVALID);
    ck_assert_int_eq(ferry_goal(machine, foreign, 0, &goal, NULL), FERRY_ERR_INVALID);
    ck_assert_int_eq(ferry_set_option(machine, FERRY_OPTION_ENGINE, 3, NULL), FERRY_ERR_INVALID);
    ck_assert_int_eq(ferry_set_option(machine, (ferry_option)99, 0, NULL), FERRY_ERR_INVALID);
}
END_TEST

START_TEST(answers_queries) {
    const ferry_state *state = start(TAKE_AWAY_KIF, FERRY_ENGINE_AUTO);
    const ferry_answers *answers;
    MUST(ferry_query(machine, state, "(less 4 ?taken ?left)", &answers, &error));
    ck_assert(answers->count == 2 && answers->variable_count == 2);
    ck_assert_str_eq(answers->variables[1], "?left");
    ck_assert_str_eq(spelled((ferry_terms){answers->values, 4}), "1 3 2 2");

    after(state, (const ferry_term *[]){term("(take 1)"), term("wait")});
    MUST(ferry_query(machine, state, "(does bob wait)", &answers, &error));
    ck_assert_uint_eq(answers->count, 0);
    MUST(ferry_query(machine, state, "(true (left 4))", &answers, &error));
    ck_assert(answers->count == 1 && answers->variable_count == 0);
    ck_assert_int_eq(ferry_query(machine, state, "(less 4", &answers, &error), FERRY_ERR_INVALID);
}
END_TEST

START_TEST(plays_out_reachable_and_invented_states) {
    const ferry_state *first = start(TAKE_AWAY_KIF, engines[_i]);
    const ferry_term *unreachable[] = {term("(turn bob)"), term("(left 4)"), term("(turn bob)")};
    const ferry_state *states[] = {first, after(first, (const ferry_term *[]){term("(take 2)"), term("wait")}),
                                   position(unreachable, 3)};
    ck_assert_str_eq(spelled(ferry_state_facts(states[2])), "(left 4) (turn bob)");
    const double expected[] = {62.5, 37.5, 50, 50, 37.5, 62.5};
    const ferry_tally *tally;
    MUST(ferry_playouts(machine, states, 3, 5000, &tally, &error));
    for (size_t i = 0; i < FY_COUNT(expected); i++)
        ck_assert_double_eq_tol(tally->mean_goals[i], expected[i], 3);
    ck_assert_uint_eq(tally->unfinished, 0);
}
END_TEST

START_TEST(states_and_moves_outlive_a_widening) {
    const ferry_state *first = start(LONG_WALK_PROLOG, engines[_i]);
    const ferry_term *on = term("on");
    const ferry_state *states[] = {first, after(first, &on)};
    const ferry_tally *tally;
    MUST(ferry_playouts(machine, states, 2, 3, &tally, &error));
    ck_assert(tally->mean_goals[0] == 100 && tally->mean_goals[1] == 100 && tally->moves == 3 * 70 + 3 * 69);

    const ferry_solution *solution;
    MUST(ferry_solve(machine, states[1], &solution, &error));
    ck_assert(solution->found && solution->proven && solution->shortest && solution->length == 69);
    const ferry_state *state = states[1];
    for (size_t ply = 0; ply < solution->length; ply++)
        state = after(state, solution->line + ply);
    ck_assert_str_eq(spelled(ferry_state_facts(state)), "(step 70)");
    ck_assert(solution->line[0] == on && solution->goals[0] == 100);
}
END_TEST

START_TEST(keeps_to_a_depth) {
    const ferry_state *state = start(LONG_WALK_PROLOG, engines[_i]);
    const ferry_tally *tally;
    const ferry_solution *solution;
    MUST(ferry_set_option(machine, FERRY_OPTION_DEPTH, 5, &error));
    MUST(ferry_playouts(machine, &state, 1, 4, &tally, &error));
    ck_assert(tally->moves == 20 && tally->unfinished == 4);
    MUST(ferry_solve(machine, state, &solution, &error));
    ck_assert(!solution->found && !solution->proven && !solution->line);
}
END_TEST

START_TEST(chooses_the_winning_move) {
    const ferry_state *state = start(TAKE_AWAY_KIF, engines[_i]);
    const ferry_choice *choice;
    MUST(ferry_choose_move(machine, state, 0, &choice, &error));
    ck_assert(choice->move == term("(take 1)") && choice->proven && choice->value == 100);
}
END_TEST

static bool after_many_polls(void *polls) {
    return ++*(int *)polls > 100;
}

START_TEST(can_be_cancelled) {
    const ferry_state *state = start(TAKE_AWAY_KIF, engines[_i]);
    const ferry_tally *tally;
    int polls = 0;
    ferry_set_cancel(machine, after_many_polls, &polls);
    ck_assert_int_eq(ferry_playouts(machine, &state, 1, UINT32_MAX, &tally, &error), FERRY_ERR_STOPPED);
    ferry_set_cancel(machine, NULL, NULL);
    ferry_set_budget(machine, 0.01, 0);
    ck_assert_int_eq(ferry_playouts(machine, &state, 1, UINT32_MAX, &tally, &error), FERRY_ERR_STOPPED);
    ferry_set_budget(machine, 0, 0);
    MUST(ferry_playouts(machine, &state, 1, 10, &tally, &error));
}
END_TEST

static fy_status solve_on_own_machine(void *state, unsigned worker, fy_error *unused) {
    (void)unused;
    ferry_machine *own = NULL;
    const ferry_solution *solution;
    bool solved = ferry_machine_new(game, &own, NULL) == FERRY_OK &&
                  ferry_set_option(own, FERRY_OPTION_ENGINE, engines[worker % 2], NULL) == FERRY_OK &&
                  ferry_solve(own, state, &solution, NULL) == FERRY_OK && solution->length == 70 &&
                  strcmp(ferry_term_text(game, solution->line[69]), "stop") == 0;
    ferry_machine_free(own);
    return solved ? FY_OK : FY_INVALID;
}

START_TEST(threads_share_a_game_and_a_state) {
    fy_error unused;
    ck_assert_int_eq(fy_parallel(4, solve_on_own_machine, start(LONG_WALK_PROLOG, FERRY_ENGINE_AUTO), &unused), FY_OK);
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_test(tests, reports_on_bad_rules);
    tcase_add_test(tests, reports_warnings_on_rules_that_load);
    tcase_add_test(tests, takes_terms_apart);
    tcase_add_test(tests, plays_a_match);
    tcase_add_test(tests, refuses_wrong_arguments);
    tcase_add_test(tests, answers_queries);
    ADD_TABLE_TEST(tests, plays_out_reachable_and_invented_states, engines);
    ADD_TABLE_TEST(tests, states_and_moves_outlive_a_widening, engines);
    ADD_TABLE_TEST(tests, keeps_to_a_depth, engines);
    ADD_TABLE_TEST(tests, chooses_the_winning_move, engines);
    ADD_TABLE_TEST(tests, can_be_cancelled, engines);
    tcase_add_test(tests, threads_share_a_game_and_a_state);
}
