/* Files that the program finds and writes: bundled games, `ferry new`, and replacing a file safely. */
#include "harness.h"
#include "samples.h"

#include "cli/files.h"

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

void test_cases(TCase *tests) {
    tcase_add_test(tests, takes_a_bundled_game_by_name);
    tcase_add_test(tests, suggests_a_bundled_game);
    ADD_TABLE_TEST(tests, a_new_puzzle_works, starters);
    ADD_TABLE_TEST(tests, new_overwrites_nothing, obstacles);
    tcase_add_test(tests, a_failed_write_leaves_the_earlier_file);
    tcase_add_test(tests, a_write_keeps_links_and_permissions);
}
