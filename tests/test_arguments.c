/* The command line: help, the version, and what is said about wrong usage. */
#include "harness.h"

#include "cli/commands/commands.h"

static const struct {
    const char *arguments, *complaint;
} misuses[] = {
    {"hepl", "unknown command 'hepl'; did you mean 'help'?"},
    {"xylophone", "'xylophone' is not a command, a file or a bundled game"},
    {"help --jsn", "unknown option '--jsn'; did you mean '--json'?"},
    {"help -json", "unknown option '-json'; did you mean '--json'?"},
    {"help --strict", "--strict is an option of 'check', not of 'help'"},
    {"help --json=yes", "--json takes no value"},
    {"help --threads", "--threads needs a value: --threads N"},
    {"help --threads --json", "--threads needs a value"},
    {"help --threads 0", "--threads needs a whole number from 1 to 1024, not '0'"},
    {"help --threads=2x", "not '2x'"},
    {"help --seed -1", "--seed needs a whole number"},
    {"help --seed 18446744073709551616", "--seed needs a whole number"},
    {"help --seconds 0", "--seconds needs a number of seconds above 0"},
    {"help --seconds nan", "--seconds needs a number of seconds above 0"},
    {"help --memory 5X", "--memory needs a size such as 512M or 4G, not '5X'"},
    {"help --engine fast", "--engine needs one of auto|rules|circuit, not 'fast'"},
    {"help --engine \033[2J", "not '\\x1B[2J'"},
    {"help help help", "unexpected argument 'help'"},
};

START_TEST(refuses_wrong_usage) {
    run_result result = run_ferry(NULL, misuses[_i].arguments);
    ASSERT_EXIT(result, 2);
    ASSERT_CONTAINS(result.err, misuses[_i].complaint);
    ck_assert_str_eq(result.out, "");
}
END_TEST

START_TEST(describes_every_command) {
    const char *overview = FERRY(NULL, "--help").out;
    for (const fy_command *command = fy_command_table; command->name; command++) {
        ASSERT_CONTAINS(overview, test_format("\n  %s %s", command->name, command->operands));
        run_result result = FERRY(NULL, command->name, "--help");
        ASSERT_EXIT(result, 0);
        ASSERT_CONTAINS(result.out, command->example);
        ck_assert_str_eq(result.out, FERRY(NULL, "help", command->name).out);
    }
}
END_TEST

START_TEST(a_failed_write_is_an_error) {
    run_result result = RUN(NULL, "sh", "-c", "\"$0\" --help >/dev/full", build_path("ferry"));
    ASSERT_EXIT(result, 3);
    ck_assert_str_eq(result.err, "ferry: error: cannot write to standard output: No space left on device\n");
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, refuses_wrong_usage, misuses);
    tcase_add_test(tests, describes_every_command);
    tcase_add_test(tests, a_failed_write_is_an_error);
}
