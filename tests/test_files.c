/* Files that the program finds and writes: bundled games, `ferry new`, and replacing a file safely. */
#include "harness.h"
#include "samples.h"

#include "cli/output/files.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *folder_listing(void) {
    return RUN(NULL, "ls", "-A").out;
}

START_TEST(takes_a_bundled_game_by_name) {
    ASSERT_CONTAINS(FERRY(NULL, "games").out, "\nwolf_goat_cabbage ");
    ASSERT_CONTAINS(FERRY(NULL, "games", "--json").out, "games/wolf_goat_cabbage.gdl\"}");
    ASSERT_CONTAINS(FERRY("{\"ply\":0}", "replay", "wolf_goat_cabbage").out, "goat");
    write_text("wolf_goat_cabbage", TAKE_AWAY_KIF);
    ASSERT_CONTAINS(FERRY("{\"ply\":0}", "replay", "wolf_goat_cabbage").out, "(turn ann)");
}
END_TEST

START_TEST(suggests_a_bundled_game) {
    run_result result = FERRY(NULL, "replay", "wolf_goat_cabage.gdl");
    ASSERT_EXIT(result, 3);
    ASSERT_CONTAINS(result.err, "did you mean the bundled game 'wolf_goat_cabbage'?");
}
END_TEST

static const struct {
    const char *syntax, *first_rule;
} starters[] = {{"prolog", "\nrole(robot).\n"}, {"kif", "\n(role robot)\n"}, {"infix", "\nrole(robot)\n"}};

START_TEST(a_new_puzzle_works) {
    ck_assert(mkdir("work", 0777) == 0);
    ck_assert_str_eq(FERRY(NULL, "new", "work/my puzzle.gdl", "--json", "--syntax", starters[_i].syntax).out,
                     "{\"rules\":\"work/my puzzle.gdl\",\"script\":\"work/my puzzle.test\"}\n");
    ASSERT_CONTAINS(read_text("work/my puzzle.gdl"), starters[_i].first_rule);
    run_result tested = FERRY(NULL, "test", "work/my puzzle.test");
    ASSERT_EXIT(tested, 0);
    run_result checked = FERRY(NULL, "check", "--strict", "work/my puzzle.gdl");
    ASSERT_EXIT(checked, 0);
}
END_TEST

static const char *const obstacles[] = {"mine.gdl", "mine.test"};

START_TEST(new_overwrites_nothing) {
    write_text(obstacles[_i], "precious");
    run_result result = FERRY(NULL, "new", "mine");
    ASSERT_EXIT(result, 3);
    ASSERT_CONTAINS(result.err, "already exists");
    ck_assert_str_eq(read_text(obstacles[_i]), "precious");
    ck_assert_str_eq(folder_listing(), test_format("%s\n", obstacles[_i]));
}
END_TEST

START_TEST(a_failed_write_leaves_the_earlier_file) {
    write_text("saved", "earlier");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){.rlim_cur = 4, .rlim_max = usual.rlim_max});
    fy_error error;
    fy_status status = fy_write_file("saved", "too long", 8, &error);
    setrlimit(RLIMIT_FSIZE, &usual);

    ck_assert_int_eq(status, FY_INVALID);
    ck_assert_str_eq(error.message, "cannot write saved: File too large");
    ck_assert_str_eq(read_text("saved"), "earlier");
    ck_assert_str_eq(folder_listing(), "saved\n");
}
END_TEST

START_TEST(a_write_keeps_links_and_permissions) {
    write_text("private", "earlier");
    ck_assert(chmod("private", 0640) == 0 && symlink("private", "link") == 0);
    fy_error error;
    ASSERT_OK(fy_write_file("link", "later", 5, &error), error);
    struct stat status;
    ck_assert(stat("private", &status) == 0 && (status.st_mode & 0777) == 0640);
    ck_assert_str_eq(read_text("private"), "later");
}
END_TEST

/* Runs a script in which `ferry` is the built program. */
static run_result shell(const char *script) {
    return RUN(NULL, "sh", "-c", test_format("PATH=$0:$PATH; %s", script), build_path(""));
}

#define MATCH "ferry match --player random --player random "

/* The input is called in.dot, so that `graph` would take the name. */
static const struct {
    const char *script;
    int status;
} overwrites[] = {
    {MATCH "in.dot --save in.dot", 3},
    {"mkdir d;" MATCH "./in.dot --save \"$PWD/d/../in.dot\"", 3},
    {"ln -s in.dot link;" MATCH "in.dot --save link", 3},
    {"ln -s in.dot link;" MATCH "link --save in.dot", 3},
    {"ln in.dot link;" MATCH "in.dot --save link", 3},
    {MATCH "- --save in.dot <in.dot", 3},
    {MATCH "in.dot --save /dev/stdin <in.dot", 3},
    {"cp \"$0/ferry\" .; mkdir bundled-games; ln in.dot bundled-games/mine.kif; ./" MATCH "mine --save in.dot", 3},
    {"ferry graph in.dot -o in.dot", 3},
    {"ferry convert in.dot --to prolog >>in.dot", 3},
    {"ferry convert - --to prolog <in.dot 1<>in.dot", 3},
    {"ferry replay nim in.dot >>in.dot", 3},
    {"echo 'save in.dot' | ferry in.dot", 3},
    {"echo 'graph -o in.dot' | ferry in.dot", 3},
    {"printf 'load in.dot\\ngraph -o in.dot' >a.test; ferry test a.test >&2", 1},
    {"printf 'load nim\\ngraph --depth 1 -o in.dot' >a.test; ferry test a.test in.dot >&2", 1},
};

START_TEST(writes_over_no_input) {
    write_text("in.dot", TAKE_AWAY_KIF);
    run_result result = shell(overwrites[_i].script);
    ASSERT_EXIT(result, overwrites[_i].status);
    ASSERT_CONTAINS(result.err, "would overwrite an input");
    ck_assert_str_eq(read_text("in.dot"), TAKE_AWAY_KIF);
}
END_TEST

static const char *const script_runners[] = {"ferry test own.dot", "ferry nim <own.dot 2>&1"};

START_TEST(a_script_cannot_write_over_itself) {
    const char *script = "load nim\ngraph --depth 1 -o own.dot\n";
    write_text("own.dot", script);
    ASSERT_CONTAINS(shell(script_runners[_i]).out, "would overwrite an input");
    ck_assert_str_eq(read_text("own.dot"), script);
}
END_TEST

START_TEST(a_restored_match_is_saved_back_unless_that_loses_others) {
    write_text("rules", TAKE_AWAY_KIF);
    ck_assert_int_eq(shell(MATCH "rules --games 1 --save one;" MATCH "rules --games 2 --save two").status, 0);
    ck_assert_int_eq(FERRY("restore one\nundo\nsave one\n", "play", "rules").status, 0);
    ck_assert_int_eq(FERRY("restore two\nsave two\n", "play", "rules").status, 3);
    ASSERT_CONTAINS(read_text("two"), "\"match\":1");
}
END_TEST

static const int endings[] = {SIGTERM, SIGHUP, SIGUSR1, SIGPIPE};

/* The first line of output tells that the random players have finished a game. The next would take minutes. */
static const char *signalled_match(int signal_number) {
    signal(signal_number, SIG_DFL);
    return shell(test_format("mkfifo pipe;" MATCH
                             "connect_four --player mcts --engine rules --clock 100 --save saved >pipe &"
                             "{ read -r line; kill -%d $!; cat >&2; } <pipe; wait $!; echo $?; rm pipe",
                             signal_number))
        .out;
}

START_TEST(a_signal_keeps_the_finished_games) {
    ck_assert_str_eq(signalled_match(endings[_i]), test_format("%d\n", 128 + endings[_i]));
    ck_assert_str_eq(folder_listing(), "saved\n");
    const char *saved = read_text("saved");
    ASSERT_CONTAINS(saved, "\"terminal\":true");
    ck_assert_str_eq(FERRY(saved, "replay", "connect_four", "--engine", "rules").out, saved);
}
END_TEST

START_TEST(even_sigkill_leaves_no_draft) {
    write_text("saved", "earlier");
    ck_assert_str_eq(signalled_match(SIGKILL), "137\n");
    ck_assert_str_eq(folder_listing(), "saved\n");
    ck_assert_str_eq(read_text("saved"), "earlier");
}
END_TEST

START_TEST(a_signal_leaves_nothing_of_a_picture) {
    signal(endings[_i], SIG_DFL);
    write_text("dot", test_format("#!/bin/sh\nkill -%d $PPID; exec sleep 1000\n", endings[_i]));
    run_result result = shell("chmod +x dot; PATH=.:$PATH TMPDIR=$PWD exec ferry graph nim --depth 1 -o a.png");
    ASSERT_EXIT(result, 128 + endings[_i]);
    ck_assert_str_eq(folder_listing(), "dot\n");
}
END_TEST

START_TEST(json_takes_names_that_are_not_utf8) {
    ck_assert_str_eq(FERRY(NULL, "new", "caf\xE9", "--json").out,
                     "{\"rules\":\"caf\uFFFD.gdl\",\"script\":\"caf\uFFFD.test\"}\n");
    write_text("caf\xE9.test", "load nim\nexpect terminal\n");
    run_result tested = FERRY(NULL, "test", "caf\xE9.test", "--json");
    ASSERT_EXIT(tested, 1);
    ASSERT_CONTAINS(tested.out, "\"script\":\"caf\uFFFD.test\"");
    ASSERT_CONTAINS(
        shell("cp \"$0/ferry\" .; mkdir bundled-games; cp caf*.gdl bundled-games; ./ferry games --json").out,
        "\"name\":\"caf\uFFFD\"");
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, writes_over_no_input, overwrites);
    ADD_TABLE_TEST(tests, a_script_cannot_write_over_itself, script_runners);
    tcase_add_test(tests, a_restored_match_is_saved_back_unless_that_loses_others);
    ADD_TABLE_TEST(tests, a_signal_keeps_the_finished_games, endings);
    tcase_add_test(tests, even_sigkill_leaves_no_draft);
    ADD_TABLE_TEST(tests, a_signal_leaves_nothing_of_a_picture, endings);
    tcase_add_test(tests, json_takes_names_that_are_not_utf8);
    tcase_add_test(tests, takes_a_bundled_game_by_name);
    tcase_add_test(tests, suggests_a_bundled_game);
    ADD_TABLE_TEST(tests, a_new_puzzle_works, starters);
    ADD_TABLE_TEST(tests, new_overwrites_nothing, obstacles);
    tcase_add_test(tests, a_failed_write_leaves_the_earlier_file);
    tcase_add_test(tests, a_write_keeps_links_and_permissions);
}
