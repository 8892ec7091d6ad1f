/* What every test file shares. Each file is a program of its own, whose main is in harness.c.
 * A test runs in its own process and its own empty folder, which is removed afterwards, so it may write files there by
 * relative paths. Helpers fail the test themselves when they cannot do their job. */
#ifndef FY_TESTS_HARNESS_H
#define FY_TESTS_HARNESS_H

#include "game/game.h"

#include <check.h>

/* Each test file defines this, and adds its tests with tcase_add_test and ADD_TABLE_TEST. */
void test_cases(TCase *tests);

/* Runs `test` once for each row of an array, with the row's index in `_i`. */
#define ADD_TABLE_TEST(tests, test, rows) tcase_add_loop_test(tests, test, 0, (int)FY_COUNT(rows))

#define ASSERT_CONTAINS(text, part) ck_assert_msg(strstr(text, part), "no \"%s\" in:\n%.3000s", part, text)
/* `error` is the fy_error, not its address, that `call` fills. */
#define ASSERT_OK(call, error) ck_assert_msg((call) == FY_OK, "%s: %s", #call, (error).message)

/* Whatever the helpers below return is freed when the test ends. So is anything from the heap that is given to this. */
void *test_keep(void *allocation);
void test_defer(void (*release)(void *), void *object);

char *test_format(const char *format, ...) FY_PRINTF(1);
const char *source_path(const char *relative); /* Such as "games/nim.gdl". */
const char *build_path(const char *relative);
char *read_text(const char *path);
void write_text(const char *path, const char *text);

/* The rules must load. They are called test.gdl in messages. */
const fy_game *load_rules(const char *text);
const fy_game *load_bundled(const char *file); /* Such as "nim.gdl". */

typedef struct {
    int status; /* The exit status, or 128 plus the signal that ended it. */
    const char *out, *err;
} run_result;

/* Runs a program, found on PATH, with `input` (or nothing, given NULL) on its standard input. */
run_result run_program(const char *input, const char *const *arguments);
#define RUN(input, ...) run_program(input, (const char *const[]){__VA_ARGS__, NULL})
/* The built ferry: FERRY(NULL, "solve", "nim", "--json"). */
#define FERRY(input, ...) RUN(input, build_path("ferry"), __VA_ARGS__)
/* The same with the arguments in one string, split at spaces, which suits a table. */
run_result run_ferry(const char *input, const char *arguments);

#define ASSERT_EXIT(result, expected)                                                                                  \
    ck_assert_msg((result).status == (expected), "exit %d, not %d:\n%.1500s%.1500s", (result).status, expected,        \
                  (result).out, (result).err)

#endif
