/* The REPL at a terminal: completion, history, Ctrl-C and colour. */
#include "terminal.h"

#include <signal.h>

static const char kitchen[] = "role(cook).\n"
                              "init(pot(cold)).\n"
                              "legal(cook, heat(pot, gently)) :- true(pot(cold)).\n"
                              "legal(cook, heat(pot, hard)) :- true(pot(cold)).\n"
                              "legal(cook, sauté).\n"
                              "next(pot(hot)) :- does(cook, heat(_, _)).\n"
                              "boiling :- true(pot(hot)).\n"
                              "terminal :- boiling.\n"
                              "goal(cook, 100).\n";

/* It has no end and no win, so a search goes on until it is stopped. */
static const char endless[] = "role(p).\n"
                              "init(at(0, 0)).\n"
                              "legal(p, east).\n"
                              "legal(p, north).\n"
                              "next(at(X2, Y)) :- true(at(X, Y)), does(p, east), X2 is X + 1.\n"
                              "next(at(X, Y2)) :- true(at(X, Y)), does(p, north), Y2 is Y + 1.\n"
                              "terminal :- true(at(X, _)), X < 0.\n"
                              "goal(p, 0).\n";

static terminal *start(const char *rules, const char *kind) {
    write_text("rules.gdl", rules);
    terminal *session = terminal_start("exec ferry rules.gdl --engine rules", kind);
    terminal_await(session, PROMPT);
    return session;
}

static const struct {
    const char *keys, *printed;
} completions[] = {
    {"hist\t", "No moves yet."},
    {"he\tat(pot,g\t", "Move 1: heat(pot, gently)"},
    {"move h\th\t", "Move 1: heat(pot, hard)"},
    {"sa\tu\t", "Move 1: sauté"},
    {"whyn\tboi\t", "boiling fails"},
    {"query tr\tpot(col\t))", "yes"},
    {"unset p\t", "(no facts)"},
    {"legal c\t", "cook can play"},
    {"load rul\t", "pot(cold)"},
    {"help rel\t", "reload: read the rules again"},
    {"re\t\025state", "redo      reload    restart   restore"},
};

START_TEST(tab_completes) {
    terminal *session = start(kitchen, "dumb");
    terminal_type(session, test_format("%s\nquit\n", completions[_i].keys));
    const char *printed = terminal_await(session, "quit");
    ASSERT_CONTAINS(printed, completions[_i].printed);
    ck_assert_msg(!strstr(printed, "error"), "%s", printed);
    ck_assert_int_eq(terminal_finish(session), 0);
}
END_TEST

START_TEST(history_is_kept_between_runs) {
    terminal *first = start(kitchen, "xterm");
    terminal_enter(first, "query true(pot(Heat))");
    terminal_enter(first, "history");
    ck_assert_int_eq(terminal_finish(first), 0);

    terminal *second = start(kitchen, "xterm");
    const char *printed = terminal_enter(second, "\033[A\033[A"); /* Up, up. */
    ASSERT_CONTAINS(printed, "Heat = cold\n");
    ck_assert_int_eq(terminal_finish(second), 0);
}
END_TEST

START_TEST(two_repls_keep_each_others_history) {
    terminal *first = start(kitchen, "dumb"), *second = start(kitchen, "dumb");
    terminal_enter(first, "state");
    terminal_enter(second, "legal");
    terminal_enter(first, "history");
    ck_assert_int_eq(terminal_finish(second), 0);
    ck_assert_int_eq(terminal_finish(first), 0);
    ASSERT_CONTAINS(read_text(".local/state/ferry/history"), "\nstate\nlegal\nhistory\n");
}
END_TEST

START_TEST(a_relative_state_folder_is_ignored) {
    terminal *session = terminal_start("XDG_STATE_HOME=here exec ferry nim", "dumb");
    terminal_await(session, PROMPT);
    terminal_enter(session, "legal");
    ck_assert_int_eq(terminal_finish(session), 0);
    ck_assert_str_eq(RUN(NULL, "find", ".", "-name", "history").out, "./.local/state/ferry/history\n");
}
END_TEST

START_TEST(ctrl_c_discards_a_line) {
    terminal *session = start(kitchen, "dumb");
    terminal_type(session, "quit");
    terminal_await(session, "quit");
    terminal_interrupt(session, PROMPT);
    terminal_type(session, "history\n");
    terminal_await(session, "No moves yet.");
    ck_assert(!terminal_ended(session));
    terminal_await(session, PROMPT);
    ck_assert_int_eq(terminal_finish(session), 0);
}
END_TEST

static const char *const searches[] = {"solve --seconds 1000", "check --seconds 1000"};

START_TEST(ctrl_c_stops_a_search_and_loses_nothing) {
    terminal *session = start(endless, "dumb");
    terminal_enter(session, "east");
    terminal_type(session, test_format("%s\n", searches[_i]));
    terminal_await(session, "\n");
    terminal_interrupt(session, PROMPT);
    terminal_type(session, "query true(at(X, Y))\n");
    terminal_await(session, "X = 1, Y = 0\n");
    ck_assert(!terminal_ended(session));
    terminal_await(session, PROMPT);
    ck_assert_int_eq(terminal_finish(session), 0);
}
END_TEST

START_TEST(ctrl_c_ends_a_wait_for_the_rules) {
    terminal *session = terminal_start("exec ferry -", "dumb");
    terminal_interrupt(session, PROMPT);
    ck_assert_int_eq(terminal_finish(session), 128 + SIGINT);
}
END_TEST

START_TEST(colour_yields_to_no_color) {
    terminal *session = start(kitchen, "xterm");
    const char *printed = terminal_enter(session, "whynot boiling");
    ASSERT_CONTAINS(printed, "boiling\033[31m fails");
    session = terminal_start("NO_COLOR=1 exec ferry rules.gdl", "xterm");
    terminal_await(session, PROMPT);
    printed = terminal_enter(session, "whynot boiling");
    ASSERT_CONTAINS(printed, "boiling fails");
}
END_TEST

START_TEST(reload_keeps_the_game_through_mistakes) {
    terminal *session = start(endless, "dumb");
    terminal_enter(session, "east");
    terminal_enter(session, "north");

    write_text("rules.gdl", "role(p");
    const char *printed = terminal_enter(session, "reload");
    ASSERT_CONTAINS(printed, "The game in hand is unchanged.");
    ck_assert_str_eq(terminal_enter(session, "query true(At)"), "At = at(1, 1)\n");

    char *stricter = test_format("%s", endless);
    strstr(stricter, "legal(p, north)")[0] = '%';
    write_text("rules.gdl", stricter);
    printed = terminal_enter(session, "reload");
    ASSERT_CONTAINS(printed, "north is not a legal move for p");
    ck_assert_str_eq(terminal_enter(session, "query true(At)"), "At = at(1, 0)\n");

    write_text("rules.gdl", endless);
    printed = terminal_enter(session, "reload");
    ASSERT_CONTAINS(printed, "Reloaded, and replayed 2 moves.\n");
    ck_assert_str_eq(terminal_enter(session, "query true(At)"), "At = at(1, 1)\n");
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, tab_completes, completions);
    tcase_add_test(tests, history_is_kept_between_runs);
    tcase_add_test(tests, two_repls_keep_each_others_history);
    tcase_add_test(tests, a_relative_state_folder_is_ignored);
    tcase_add_test(tests, ctrl_c_discards_a_line);
    ADD_TABLE_TEST(tests, ctrl_c_stops_a_search_and_loses_nothing, searches);
    tcase_add_test(tests, ctrl_c_ends_a_wait_for_the_rules);
    tcase_add_test(tests, colour_yields_to_no_color);
    tcase_add_test(tests, reload_keeps_the_game_through_mistakes);
}
