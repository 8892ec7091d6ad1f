#define _XOPEN_SOURCE 700 /* NOLINT: the C library's switch for nftw. */
#include "harness.h"

#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

/* Only a hang takes this long, even under a sanitizer on a busy machine. */
enum { TIMEOUT_SECONDS = 120 };

typedef struct {
    void (*release)(void *);
    void *object;
} deferred;

static FY_VECTOR(deferred) pending;

void test_defer(void (*release)(void *), void *object) {
    if (!object || !FY_PUSH(&pending, (deferred){release, object}))
        ck_abort_msg("out of memory");
}

void *test_keep(void *allocation) {
    test_defer(free, allocation);
    return allocation;
}

char *test_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = test_keep(malloc(size));
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const char *source_path(const char *relative) {
    return test_format("%s/%s", TEST_SOURCE_ROOT, relative);
}

const char *build_path(const char *relative) {
    return test_format("%s/%s", TEST_BUILD_ROOT, relative);
}

static void enter_own_folder(void) {
    char folder[] = "XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static void release_pending(void) {
    for (size_t i = pending.count; i-- > 0;)
        pending.items[i].release(pending.items[i].object);
    free(pending.items);
    memset(&pending, 0, sizeof pending);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int main(int count, char **arguments) {
    char scratch[] = "/tmp/ferry-test-XXXXXX";
    if (count < 1 || !mkdtemp(scratch) || chdir(scratch) != 0) {
        perror("cannot make a folder for the tests");
        return EXIT_FAILURE;
    }
    const char *slash = strrchr(arguments[0], '/');
    Suite *suite = suite_create(slash ? slash + 1 : arguments[0]);
    TCase *tests = tcase_create("");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, enter_own_folder, release_pending);
    test_cases(tests);
    suite_add_tcase(suite, tests);

    check_set_max_msg_size(1 << 20);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
