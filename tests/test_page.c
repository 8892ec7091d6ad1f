/* `ferry page` and `ferry picture` as commands. What a page does in a browser is tested in web/test. */
#include "harness.h"

#include <unistd.h>

#define ONE_MOVE "role(p). legal(p, go). next(done). terminal :- true(done). "

/* Its circuit is small, but a search takes long to learn that an even number of switches is never on. */
#define MANY_SWITCHES                                                                                                  \
    "role(p). init(on(1)). legal(p, flip(A, B)) :- between(1, 40, A), between(1, 2, D), B is (A + D) mod 40 + 1.\n"    \
    "hit(S) :- does(p, flip(S, _)) ; does(p, flip(_, S)).\n"                                                           \
    "next(on(S)) :- true(on(S)), \\+ hit(S) ; hit(S), \\+ true(on(S)). terminal :- \\+ true(on(_)). goal(p, 100)."

static const struct {
    const char *arguments, *report, *part;
} forms[] = {
    {"wolf_goat_cabbage", "{\"form\":\"table\",\"states\":101,\"gates\":0,\"solved\":true,", "\"table\":[["},
    {"kuhn_poker", "\"solved\":true", "\"byState\":false"},
    {"rock_paper_scissors", "\"solved\":true", "\"byState\":true"},
    {"frogs_six --engine circuit", "{\"form\":\"circuit\",\"states\":0,", "\"solution\":["},
    {"monty_hall --engine circuit", "\"solved\":false", "\"goat left\""},
    {"breakthrough", "{\"form\":\"circuit\"", "\"move 5 1 4 1\""},
};

START_TEST(writes_a_table_or_a_circuit) {
    run_result result = run_ferry(NULL, test_format("page %s -o game.html --json", forms[_i].arguments));
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, forms[_i].report);
    const char *page = read_text("game.html");
    ASSERT_CONTAINS(page, forms[_i].part);
    ASSERT_CONTAINS(result.out, test_format("\"bytes\":%zu}", strlen(page)));
}
END_TEST

static const struct {
    const char *opening, *options, *title;
} titles[] = {
    {"% A <b> & c\n% Go left first.\n", "", "A &#60;b&#62; &#38; c"},
    {"% Two frogs on a log. Go left first, and then right, and the rest is easy.\n", "", "Two frogs on a log"},
    {"%%%%%%\n% Go left first.\n", "", "my game"},
    {"/* Frogs */ % Go left first.\n", "", "Frogs"},
    {"\n/**\n * Frogs.\n * Go left first. */\n", "", "Frogs"},
    {"% Go left first.\n", " --title Mine", "Mine"},
};

START_TEST(takes_only_a_title_from_the_comments) {
    write_text("my_game.gdl", test_format("%s" ONE_MOVE "goal(p, 100).", titles[_i].opening));
    run_result result = run_ferry(NULL, test_format("page my_game.gdl%s", titles[_i].options));
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, test_format("<title>\n%s\n</title>", titles[_i].title));
    ck_assert_ptr_null(strstr(result.out, "left first"));
}
END_TEST

static const struct {
    const char *rules, *arguments;
    int status;
    const char *message;
} refusals[] = {
    {"role(random). legal(random, a). terminal.", "page -o out.html", 3, "it has no role but chance"},
    {ONE_MOVE "goal(p, 0). view(R, C, x) :- between(1, 101, R), between(1, 101, C).", "page -o out.html", 4,
     "its board has more than 10000 cells"},
    {ONE_MOVE "goal(p, 0).\nview(1, 1, x). view_colour(x, plaid).", "page -o out.html", 3,
     "game.gdl:2:16: error: plaid is not a colour"},
    {ONE_MOVE "goal(p, 0).\nview(1, 1, X) :- true(F), X is F + 1.", "page -o out.html --engine circuit", 3,
     "game.gdl:2:"},
    {"role(p). legal(p, pick(X)) :- between(1, 40, X). next(has(X)) :- does(p, pick(X)) ; true(has(X)). goal(p, 0).\n"
     "terminal :- true(has(1)). view(1, 1, All) :- findall(X, true(has(X)), All).",
     "page -o out.html --engine circuit", 4, "game.gdl:2:46: error: this game cannot be put in a page"},
    {ONE_MOVE "goal(p, 0).", "page --json", 2, "name the file to write"},
    {ONE_MOVE "goal(p, 0).", "page -o game.gdl", 3, "game.gdl"},
    {ONE_MOVE "goal(p, 0).", "page -o other.gdl", 2, "end its name in .html"},
    {ONE_MOVE "goal(p, 0).", "page -o -", 2, "end its name in .html"},
    {ONE_MOVE "goal(p, 0).", "picture -o out.html", 2, "end its name in .svg"},
    {ONE_MOVE "goal(p, 0).", "picture -o out.png", 2, "end its name in .svg"},
    {ONE_MOVE "goal(p, 0).", "picture -o out.svg --solution", 1, "nothing to animate"},
    {MANY_SWITCHES, "picture -o out.svg --solution --engine rules --seconds 0.2", 4, "error: "},
};

START_TEST(says_why_there_is_no_file) {
    write_text("game.gdl", refusals[_i].rules);
    write_text("out.html", "earlier");
    run_result result = run_ferry(NULL, test_format("%s game.gdl", refusals[_i].arguments));
    ASSERT_EXIT(result, refusals[_i].status);
    ASSERT_CONTAINS(result.err, refusals[_i].message);
    ck_assert_str_eq(read_text("game.gdl"), refusals[_i].rules);
    ck_assert_str_eq(read_text("out.html"), "earlier");
    ck_assert_int_ne(access("out.svg", F_OK), 0);
}
END_TEST

/* The signal is meant for the search for a solution. Wherever it lands, the earlier page must stay. */
START_TEST(writes_nothing_after_ctrl_c) {
    write_text("out.html", "earlier");
    run_result result = RUN(MANY_SWITCHES, "timeout", "--preserve-status", "--signal=INT", "0.4", build_path("ferry"),
                            "page", "-", "-o", "out.html", "--engine=circuit", "--threads=1", "--seconds=1000");
    ck_assert_int_ne(result.status, 0);
    ck_assert_str_eq(read_text("out.html"), "earlier");
}
END_TEST

START_TEST(warns_of_a_game_that_cannot_begin) {
    run_result result = FERRY("role(a). role(b). init(control(a)). legal(P, go) :- true(control(P)).\n"
                              "next(done). terminal :- true(done). goal(P, 0) :- role(P).",
                              "page", "-", "-o", "GAME.HTM");
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.err, "noop");
    ASSERT_CONTAINS(read_text("GAME.HTM"), "<title>\nA game\n");
}
END_TEST

START_TEST(draws_the_position_that_is_given) {
    write_text("start.jsonl", "{\"state\":[\"(cell 2 3 x)\",\"(control o)\"]}\n");
    run_result result = run_ferry(NULL, "picture tic_tac_toe --start start.jsonl");
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, "<title>.../..x/...</title>");
    const char *piece = strstr(result.out, "fill=\"#2f6fd0\"");
    ck_assert(piece && !strstr(piece + 1, "fill=\"#2f6fd0\"") && !strstr(result.out, "animation"));
}
END_TEST

START_TEST(animates_a_frame_a_move) {
    run_result result = run_ferry(NULL, "picture wolf_goat_cabbage --solution -o river.svg --json");
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, "\"frames\":8,");
    ASSERT_CONTAINS(read_text("river.svg"), ">7 of 7: boat(goat)<");
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, writes_a_table_or_a_circuit, forms);
    ADD_TABLE_TEST(tests, takes_only_a_title_from_the_comments, titles);
    ADD_TABLE_TEST(tests, says_why_there_is_no_file, refusals);
    tcase_add_test(tests, writes_nothing_after_ctrl_c);
    tcase_add_test(tests, warns_of_a_game_that_cannot_begin);
    tcase_add_test(tests, draws_the_position_that_is_given);
    tcase_add_test(tests, animates_a_frame_a_move);
}
