/* A game in several files: directives that name them, --with, --define and --start. */
#include "harness.h"

#include <ferry/ferry.h>
#include <sys/stat.h>
#include <unistd.h>

/* Counts up to a size that the level gives. */
#define COUNTER                                                                                                        \
    "role(p). init(at(0)).\n"                                                                                          \
    "legal(p, up).\n"                                                                                                  \
    "next(at(M)) :- true(at(N)), after(N, M).\n"                                                                       \
    "terminal :- true(at(N)), size(N).\n"                                                                              \
    "goal(p, 100).\n"                                                                                                  \
    "after(0, 1). after(1, 2). after(2, 3).\n"

static const char counter_kif[] = "(role p) (init (at 0)) (legal p up)\n"
                                  "(<= (next (at ?m)) (true (at ?n)) (after ?n ?m))\n"
                                  "(<= terminal (true (at ?n)) (size ?n))\n"
                                  "(goal p 100) (after 0 1) (after 1 2) (after 2 3)\n";
static const char counter_infix[] = "role(p) init(at(0)) legal(up) init(control(p))\n"
                                    "up :: at(N) & after(N, M) ==> ~at(N) & at(M)\n"
                                    "terminal :- at(N) & size(N)\n"
                                    "goal(p, 100) after(0, 1) after(1, 2) after(2, 3)\n";

static void lay_out(const char *game, const char *other) {
    ck_assert(mkdir("in", 0700) == 0 && mkdir("in/lib", 0700) == 0);
    write_text("in/lib/rules.pl", COUNTER);
    write_text("in/game.gdl", game);
    write_text("in/lib/other.pl", other);
}

static void assert_takes(run_result result, int moves) {
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, test_format("Goal 100 in %d move", moves));
}

/* Each has size 2. */
static const struct {
    const char *game, *other;
} games[] = {
    {":- include('lib/rules.pl').\nsize(2).", ""},
    {"size(2). :- include(lib/rules). % The end.", ""},
    {":- ensure_loaded(\"lib/other\").", ":- consult(rules).\nsize(2)."},
    {":- [lib/rules, lib/other].", "size(2).\nend_of_file.\nnot rules"},
    {":- use_module([library(lists), lib/rules]), use_module(lib/other, [two/1]).\nsize(N) :- other:two(N).",
     ":- module(other, [two/1]).\ntwo(N) :- hidden(N).\nother:hidden(2)."},
    {":- ensure_loaded(lib/other), ensure_loaded(lib/other), include(lib/rules).\n"
     "size(N) :- aggregate_all(count, piece(_), N).",
     ":- ensure_loaded('../game.gdl').\npiece(a). piece(b)."},
    {":- include(lib/rules).\n:- use_module(lib/other).\nsize(N) :- N is_next_to 1.",
     ":- module(other, [op(700, xfx, is_next_to), is_next_to/2]).\n2 is_next_to 1."},
    {":- include(lib/rules), ensure_loaded(lib/other).\nsize(N) :- two(N), string(\"a\").",
     ":- set_prolog_flag(double_quotes, chars).\ntwo(N) :- length(\"ab\", N)."},
    {":- multifile piece/1.\npiece(a).\n:- [lib/other, lib/rules].\nsize(N) :- aggregate_all(count, piece(_), N).",
     "piece(b)."},
};

START_TEST(reads_the_files_that_are_named_and_joins_them) {
    lay_out(games[_i].game, games[_i].other);
    assert_takes(FERRY(NULL, "solve", "in/game.gdl"), 2);
    run_result joined = FERRY(NULL, "convert", "in/game.gdl", "--to", "prolog");
    ASSERT_EXIT(joined, 0);
    assert_takes(FERRY(joined.out, "solve", "-"), 2);
}
END_TEST

static const struct {
    const char *game, *other, *message;
} faults[] = {
    {COUNTER ":- include(absent).", "", "in/game.gdl:7:12: error: there is no file in/absent\n"},
    {":- include(lib).", "", "in/game.gdl:1:12: error: there is no file in/lib\n"},
    {":- include('/dev/null').", "", "error: there is no file /dev/null\n"},
    {":- include(_).", "", "in/game.gdl:1:12: error: this is not the name of a file\n"},
    {":- include(game).", "", "in/game.gdl:1:12: error: this is a cycle: in/game.gdl is already being read\n"},
    {":- include(lib/other).", "\n:- include('../game').", "in/lib/other.pl:2:12: error: this is a cycle"},
    {":- include(lib/other).\n" COUNTER, "size(2).\nbad(.\n", "in/lib/other.pl:2:4: error:"},
    {":- include(lib/other).\n" COUNTER, "size(2)", "in/lib/other.pl:1:"},
    {":- include(lib/other).\n" COUNTER, "\nsize(2) :- N > 1.", "    2 | size(2) :- N > 1.\n"},
    {":- include(lib/other).\n" COUNTER, "%PDF-1.4", "1:12: error: cannot load in/lib/other.pl: this file is a PDF"},
    {":- include(lib/other).\n" COUNTER, "<html>", "in/lib/other.pl:1:1: error: this is an HTML page"},
    {COUNTER "size(1).\n:- use_module(lib/other).", ":- module(other, []).\nsize(2).",
     "in/lib/other.pl:2:1: error: `size/1` is defined in two files"},
};

START_TEST(a_fault_names_its_file) {
    lay_out(faults[_i].game, faults[_i].other);
    run_result result = FERRY(NULL, "solve", "in/game.gdl");
    ASSERT_EXIT(result, 3);
    ASSERT_CONTAINS(result.err, faults[_i].message);
}
END_TEST

START_TEST(files_that_multiply_meet_a_limit) {
    for (int i = 0; i < 40; i++)
        write_text(test_format("f%d.pl", i), test_format(":- include(f%d).\n:- include(f%d).\n", i + 1, i + 1));
    write_text("f40.pl", "leaf.");
    run_result result = FERRY(NULL, "solve", "f0.pl");
    ASSERT_EXIT(result, 4);
    ASSERT_CONTAINS(result.err, "a game may read 1000 files");
}
END_TEST

static const struct {
    const char *syntax, *rules, *level, *start;
} syntaxes[] = {
    {"prolog", COUNTER, "size(3).", "{\"state\":[\"(at 2)\"]}\n"},
    {"kif", counter_kif, "(size 3)", "{\"ply\":2,\"state\":[\"(at 2)\"]}"},
    {"infix", counter_infix, "size(3)", "\xEF\xBB\xBF{\"state\":[\"(control p)\",\"(at 2)\"]}\r\n"},
};

START_TEST(options_add_rules_and_a_start) {
    write_text("rules", syntaxes[_i].rules);
    write_text("level", syntaxes[_i].level);
    write_text("start", syntaxes[_i].start);
    assert_takes(FERRY(NULL, "solve", "rules", "--with", "level"), 3);
    assert_takes(FERRY(NULL, "solve", "rules", "--define", syntaxes[_i].level), 3);
    assert_takes(FERRY(NULL, "solve", "rules", "--with", "level", "--start", "start", "--engine", "circuit"), 1);
    for (size_t to = 0; to < FY_COUNT(syntaxes); to++) {
        run_result one =
            FERRY(NULL, "convert", "rules", "--with", "level", "--start", "start", "--to", syntaxes[to].syntax);
        ASSERT_EXIT(one, 0);
        assert_takes(FERRY(one.out, "solve", "-", "--syntax", syntaxes[to].syntax), 1);
    }
}
END_TEST

static const struct {
    const char *option, *value, *content, *message;
} bad_options[] = {
    {"--with", "absent", "", "absent: error: cannot read this file"},
    {"--with", "given", "(size 3)", "given:1:1: error: these rules look like kif, but those of rules are prolog"},
    {"--define", "size(3", "", "<define>:1:"},
    {"--define", ":- include(given).", "size(3).", "<define>:1:12: error: rules that do not come from a file cannot"},
    {"--start", "absent", "", "absent: error: cannot read this file"},
    {"--start", "given", "{\"ply\":0}", "given:1:1: error: not a JSON object with a \"state\""},
    {"--start", "given", "", "given:1:1: error: not a JSON object"},
    {"--start", "given", "{\"state\":[\"at(1\"]}", "given:1:1: error: cannot read \"at(1\""},
    {"--start", "given", "{\"state\":[]}\n{\"state\":[]}\n", "given:1:1: error: this holds more than one position"},
};

START_TEST(a_failed_load_gives_findings) {
    write_text("rules", COUNTER "size(3).");
    write_text("given", bad_options[_i].content);
    run_result result = FERRY(NULL, "perft", "rules", "1", "--json", bad_options[_i].option, bad_options[_i].value);
    const char *message = bad_options[_i].message;
    ASSERT_EXIT(result, 3);
    ASSERT_CONTAINS(result.err, message);
    ASSERT_CONTAINS(result.out,
                    test_format("{\"findings\":[{\"code\":\"cannot-load\",\"severity\":\"error\",\"file\":\"%.*s\",",
                                (int)strcspn(message, ":"), message));
}
END_TEST

START_TEST(findings_and_reasons_name_the_file) {
    lay_out(":- include(lib/other).\n:- include(lib/rules).\n", "\nsize(2) :- after(Lone, 1).");
    ASSERT_CONTAINS(FERRY(NULL, "check", "in/game.gdl", "--json").out,
                    "\"singleton-variable\",\"severity\":\"warning\",\"file\":\"in/lib/other.pl\",\"line\":2,");
    ASSERT_CONTAINS(FERRY("why size(2)\n", "play", "in/game.gdl").out, "(rule at line 2 of in/lib/other.pl)");
}
END_TEST

START_TEST(scripts_load_levels) {
    lay_out("size(3).", "size(2).");
    write_text("in/two words.pl", COUNTER);
    write_text("in/start", "{\"state\":[\"(at 1)\"]}");
    write_text("in/a.test", "load lib/rules.pl --with lib/other.pl\nexpect solve 100 in 2\n"
                            "reload\nexpect size(2), extra\n"
                            "load two words.pl --define 'size(3).' --start start\nexpect solve 100 in 2\n"
                            "reload\nexpect true(at(1)), \\+ size(2)\n");
    run_result result = FERRY(NULL, "test", "in/a.test", "--define", "extra.");
    ASSERT_EXIT(result, 0);
    ASSERT_CONTAINS(result.out, "\n1..4\n");
    ASSERT_CONTAINS(FERRY("solve --with x\n", "play", "in/lib/rules.pl").err, "options of 'load'");
}
END_TEST

START_TEST(reload_reads_every_file_again) {
    lay_out(":- include(lib/rules), include(lib/other).", "size(3).");
    const char *script =
        "{ echo 'save ready'; until [ -s ready ]; do sleep 0.02; done; echo 'size(1).' >in/lib/other.pl;"
        "  echo reload; echo 'expect solve 100 in 1'; } | \"$0\" in/game.gdl";
    run_result result = RUN(NULL, "sh", "-c", script, build_path("ferry"));
    ASSERT_EXIT(result, 0);
}
END_TEST

START_TEST(no_input_is_written_over) {
    lay_out(":- include(lib/rules).", "size(2).");
    write_text("start", "{\"state\":[\"(at 1)\"]}");
    ck_assert(link("in/lib/rules.pl", "link.dot") == 0);
    static const char *const outputs[] = {"match random --save in/lib/rules.pl", "match random --save in/lib/other.pl",
                                          "match random --save start", "graph -o link.dot",
                                          "solve --json >>in/lib/rules.pl"};
    for (size_t i = 0; i < FY_COUNT(outputs); i++) {
        int name = (int)strcspn(outputs[i], " ");
        run_result result = RUN(NULL, "sh", "-c",
                                test_format("\"$0\" %.*s in/game.gdl --with in/lib/other.pl --start start %s", name,
                                            outputs[i], outputs[i] + name),
                                build_path("ferry"));
        ASSERT_EXIT(result, 3);
        ASSERT_CONTAINS(result.err, "would overwrite an input");
    }
    ck_assert_str_eq(read_text("in/lib/rules.pl"), COUNTER);
    ck_assert_str_eq(read_text("in/lib/other.pl"), "size(2).");
}
END_TEST

START_TEST(the_library_loads_inputs) {
    lay_out(":- include(lib/rules).", "");
    const char *position = "{\"state\":[\"(at 1)\"]}";
    ferry_input rules[] = {{.path = "in/game.gdl"}, {.text = "size(2).", .size = 8}};
    ferry_input start = {.text = position, .size = strlen(position)};
    ferry_game *game;
    ferry_state *state;
    ferry_error error;
    ck_assert(ferry_game_load_inputs(rules, 2, &start, FERRY_SYNTAX_DETECT, &game, NULL, &error) == FERRY_OK);
    ck_assert(ferry_state_initial(game, &state, &error) == FERRY_OK);
    ck_assert_str_eq(ferry_term_text(game, ferry_state_facts(state).items[0]), "(at 1)");
    ferry_state_free(state);
    ferry_game_free(game);

    ferry_report *report;
    write_text("in/lib/rules.pl", "\nrole(.");
    ck_assert(ferry_game_load_file("in/game.gdl", FERRY_SYNTAX_DETECT, &game, &report, &error) == FERRY_ERR_INVALID);
    ck_assert_int_eq(error.line, 2);
    ASSERT_CONTAINS(error.message, "in in/lib/rules.pl: ");
    ck_assert_str_eq(ferry_report_entry(report, 0)->file, "in/lib/rules.pl");
    ferry_report_free(report);
}
END_TEST

START_TEST(rules_in_memory_read_no_file) {
    static const char *const directives[] = {"include", "ensure_loaded", "use_module", "consult"};
    write_text("rules.pl", COUNTER "size(2).");
    for (size_t i = 0; i < FY_COUNT(directives); i++) {
        const char *text = test_format(":- %s('rules.pl').", directives[i]);
        ferry_game *game;
        ferry_error error;
        ck_assert(ferry_game_load(text, strlen(text), FERRY_SYNTAX_DETECT, &game, NULL, &error) == FERRY_ERR_INVALID);
        ck_assert_str_eq(error.message, "rules that do not come from a file cannot read one");
    }
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, reads_the_files_that_are_named_and_joins_them, games);
    ADD_TABLE_TEST(tests, a_fault_names_its_file, faults);
    tcase_add_test(tests, files_that_multiply_meet_a_limit);
    ADD_TABLE_TEST(tests, options_add_rules_and_a_start, syntaxes);
    ADD_TABLE_TEST(tests, a_failed_load_gives_findings, bad_options);
    tcase_add_test(tests, findings_and_reasons_name_the_file);
    tcase_add_test(tests, scripts_load_levels);
    tcase_add_test(tests, reload_reads_every_file_again);
    tcase_add_test(tests, no_input_is_written_over);
    tcase_add_test(tests, the_library_loads_inputs);
    tcase_add_test(tests, rules_in_memory_read_no_file);
}
