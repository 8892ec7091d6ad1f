/* `ferry test`, and the script of each bundled game. */
#include "harness.h"

#include <glob.h>
#include <sys/stat.h>

static const char lamp[] = "role(p). init(off).\n"
                           "legal(p, press) :- true(off).\n"
                           "next(on) :- does(p, press).\n"
                           "terminal :- true(on).\n"
                           "goal(p, 100).\n";

#define LOAD "load lamp.gdl\n"

static const struct {
    const char *name, *script;
    int status;
    const char *tap;
} scripts[] = {
    {"passing", LOAD "% A comment.\n\nexpect solve 100 in 1\npress  # Another.\r\nexpect not true(off)", 0,
     "ok 1 - in/a.test:4: expect solve 100 in 1\n"
     "ok 2 - in/a.test:6: expect not true(off)\n"
     "1..2\n"},
    {"a failure gives the line and the reason, and the rest still run", LOAD "expect terminal\nexpect true(off)\n", 1,
     "not ok 1 - in/a.test:2: expect terminal\n"
     "# in/a.test:2:1: error: expected terminal to hold\n"
     "# terminal fails (rule at line 4)\n"
     "# └─ true(on) fails (not in the position)\n"
     "ok 2 - in/a.test:3: expect true(off)\n"
     "1..2\n"
     "# 1 of 2 failed.\n"},
    {"the wrong length", LOAD "expect solve 100 in 2\n", 1,
     "not ok 1 - in/a.test:2: expect solve 100 in 2\n"
     "# in/a.test:2:1: error: expected 100 in 2, but the best line gives 100 in 1\n"
     "#   1. press\n"
     "1..1\n"
     "# 1 of 1 failed.\n"},
    {"a failed move ends the script", LOAD "press\npress\nexpect terminal\n", 1,
     "not ok 1 - in/a.test:3: press\n"
     "# in/a.test:3:1: error: the game is over\n"
     "# in/a.test:3:1: help: try 'undo', 'restart' or 'why terminal'\n"
     "1..1\n"
     "# 1 of 1 failed.\n"},
    {"output is a comment", LOAD "query true(X)\n", 0,
     "# X = off\n"
     "ok 1 - in/a.test: runs to its end\n"
     "1..1\n"},
    {"no directive can hide a failure", LOAD "expect '# SKIP' == a\n", 1,
     "not ok 1 - in/a.test:2: expect '\\# SKIP' == a\n"
     "# in/a.test:2:1: error: expected '# SKIP' == a to hold\n"
     "# '# SKIP' == a fails\n"
     "1..1\n"
     "# 1 of 1 failed.\n"},
    {"nor can a backslash before it", LOAD "expect a == '\\\\# TODO'\n", 1,
     "not ok 1 - in/a.test:2: expect a == '\\\\\\\\\\# TODO'\n"
     "# in/a.test:2:1: error: expected a == '\\\\# TODO' to hold\n"
     "# a == '\\\\# TODO' fails\n"
     "1..1\n"
     "# 1 of 1 failed.\n"},
    {"empty", "", 1,
     "not ok 1 - in/a.test: loads a game\n"
     "1..1\n"
     "# 1 of 1 failed.\n"},
};

static void write_script(const char *script) {
    ck_assert(mkdir("in", S_IRWXU) == 0);
    write_text("in/lamp.gdl", lamp);
    write_text("in/a.test", script);
}

START_TEST(reports_tap) {
    write_script(scripts[_i].script);
    run_result result = FERRY(NULL, "test", "in/a.test");
    ck_assert_msg(strcmp(result.out, scripts[_i].tap) == 0, "%s:\n%s", scripts[_i].name, result.out);
    ck_assert_str_eq(result.err, "");
    ASSERT_EXIT(result, scripts[_i].status);
}
END_TEST

START_TEST(a_misspelt_relation_is_not_taken_as_false) {
    write_script(LOAD "expect not terminul\n");
    run_result result = FERRY(NULL, "test", "in/a.test");
    ASSERT_EXIT(result, 1);
    ASSERT_CONTAINS(result.out, "# in/a.test:2:12: error: ");
}
END_TEST

START_TEST(unreadable_input_does_not_stop_other_scripts) {
    write_script(LOAD "expect true(off)\n");
    write_text("b.test", "load missing.gdl\nexpect true(off)\n");
    run_result result = FERRY(NULL, "test", "missing.test", "b.test", "in/a.test");
    ASSERT_EXIT(result, 3);
    ASSERT_CONTAINS(result.out, "not ok 1 - missing.test: can be read\nnot ok 2 - b.test:1: load missing.gdl\n");
    ASSERT_CONTAINS(result.out, "\nok 3 - in/a.test:2: expect true(off)\n1..3\n");
}
END_TEST

START_TEST(a_game_stands_for_its_script) {
    run_result result = FERRY(NULL, "test", "frogs_four", source_path("games/hanoi.gdl"));
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, "/frogs_four.test:2: expect solve 100 in 8\n");
    ASSERT_CONTAINS(result.out, "/hanoi.test:3: expect solve 100 in 15\n");
}
END_TEST

START_TEST(reports_json) {
    write_script(LOAD "expect true(off)\n");
    run_result result = FERRY(NULL, "test", "in/a.test", "--json");
    ck_assert_str_eq(result.out, "{\"passed\":1,\"failed\":0,\"tests\":[{\"script\":\"in/a.test\",\"line\":2,"
                                 "\"command\":\"expect true(off)\",\"ok\":true,\"output\":\"\"}]}\n");
}
END_TEST

START_TEST(every_bundled_game_passes_its_script) {
    glob_t games;
    ck_assert(glob(source_path("games/*.gdl"), 0, NULL, &games) == 0);
    for (size_t i = 0; i < games.gl_pathc; i++) {
        const char *rules = games.gl_pathv[i];
        const char *script = test_format("%.*s.test", (int)(strlen(rules) - strlen(".gdl")), rules);
        ASSERT_CONTAINS(read_text(script), "\nexpect ");
        run_result result = FERRY(NULL, "test", script);
        ASSERT_EXIT(result, 0);
    }
    globfree(&games);
}
END_TEST

/* The files in tests/stored are as a release wrote or shipped them. Never change one. */
START_TEST(stored_files_keep_opening) {
    const char *rules = source_path("tests/stored/0.1.0/frogs_four.gdl");
    const char *match = source_path("tests/stored/0.1.0/edited_match.jsonl");
    run_result result = FERRY(NULL, "test", source_path("tests/stored/0.1.0/frogs_four.test"));
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, "\n1..7\n");

    result = FERRY(NULL, "replay", rules, match);
    ASSERT_EXIT(result, 0);
    ck_assert_str_eq(result.out, read_text(match));

    result = FERRY(test_format("restore %s\nsave again.jsonl\n", match), "play", rules);
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, "Restored 2 moves and 1 edit");
    ck_assert_str_eq(read_text("again.jsonl"), read_text(match));
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, reports_tap, scripts);
    tcase_add_test(tests, a_misspelt_relation_is_not_taken_as_false);
    tcase_add_test(tests, unreadable_input_does_not_stop_other_scripts);
    tcase_add_test(tests, a_game_stands_for_its_script);
    tcase_add_test(tests, reports_json);
    tcase_add_test(tests, stored_files_keep_opening);
    tcase_add_test(tests, every_bundled_game_passes_its_script);
}
