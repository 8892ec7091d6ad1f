/* An installed copy: the program, the library, the manual's example and the completions. */
#include "harness.h"
#include "samples.h"
#include "terminal.h"

#include "cli/commands/commands.h"

#include <ferry/ferry.h>

/* Installs under the test's folder, then moves the prefix to ./p, where nothing was told to look for it. */
static void install(void) {
    const char *script = "meson install -C \"$0\" --no-rebuild --destdir \"$PWD/staged\"; mv \"staged$1\" p";
    run_result result = RUN(NULL, "sh", "-ec", script, build_path(""), TEST_PREFIX);
    ASSERT_EXIT(result, 0);
}

static const char *shell(const char *script) {
    run_result result = RUN(NULL, "bash", "-ec", script);
    ASSERT_EXIT(result, 0);
    return result.out;
}

START_TEST(the_program_finds_its_games) {
    install();
    ASSERT_CONTAINS(shell("p/bin/ferry games --json"), "/p/share/ferry/games/wolf_goat_cabbage.gdl");
    ASSERT_CONTAINS(shell("ln -s p/bin/ferry link; ./link solve wolf_goat_cabbage --json"), "\"goals\":[100]");
    ck_assert_str_eq(shell("p/bin/ferry --version"), test_format("ferry %s\n", ferry_version()));
}
END_TEST

static const char *const compilations[] = {
    TEST_CC " -std=c99 player.c $(flags --libs)",
    TEST_CC " -std=c11 player.c -l:libferry.a -Wl,--as-needed $(flags --libs --static); rm \"$lib\"/libferry.so*",
#if !TEST_SANITIZED /* The C++ compiler need not have the same sanitizer run time. */
    "c++ -std=c++11 -x c++ player.c $(flags --libs)",
#endif
};

START_TEST(the_example_compiles_and_plays) {
    install();
    write_text("player.c", read_text(source_path("examples/player.c")));
    write_text("kitchen", KITCHEN_INFIX);
    const char *script =
        "lib=$(dirname \"$(find \"$PWD/p\" -name libferry.a)\")\n"
        "flags() {\n"
        "    echo -Wall -Wextra -Wpedantic -Werror\n"
        "    PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --define-variable=prefix=\"$PWD/p\" --cflags \"$@\" ferry\n"
        "}\n";
    ck_assert_str_eq(shell(test_format("%s%s\nLD_LIBRARY_PATH=$lib ./a.out kitchen", script, compilations[_i])),
                     "heat\nserve\ncook scores 100\n");
}
END_TEST

START_TEST(the_library_exports_its_header_and_no_more) {
    install();
    ck_assert_str_eq(shell("nm -D --defined-only $(find p -name libferry.so.0) | awk '$3 !~ /^_/ { print $3 }' | sort"),
                     shell("grep -ho '^FERRY_API[^(]*' p/include/ferry/*.h | grep -o '[a-z_]*$' | sort"));
    ASSERT_CONTAINS(shell("readelf -d $(find p -name libferry.so)"), "soname: [libferry.so.0]");
}
END_TEST

START_TEST(the_manuals_are_complete) {
    install();
    const char *page = read_text("p/share/man/man1/ferry.1");
    const char *reference = read_text("p/share/doc/ferry/docs/commands.md");
    for (const fy_command *command = fy_command_table; command->name; command++) {
        ASSERT_CONTAINS(page, test_format("\n.SS %s ", command->name));
        ASSERT_CONTAINS(reference, test_format("\n### %s\n", command->name));
    }
    for (const fy_option *option = fy_option_table; option->name; option++)
        ASSERT_CONTAINS(reference, test_format("`--%s", option->name));
    ASSERT_CONTAINS(read_text("p/share/doc/ferry/docs/library.md"), read_text(source_path("examples/player.c")));
    shell("zsh -n p/share/zsh/site-functions/_ferry; bash -n p/share/bash-completion/completions/ferry.bash");
}
END_TEST

static const struct {
    const char *words, *completions;
} completions[] = {
    {"sol", "solve"},
    {"solve wolf_g", "wolf_goat_cabbage"},
    {"solve mi", "missionaries mine.gdl"},
    {"solve x --dep", "--depth"},
    {"perft x --dep", ""},
    {"bench x --isa avx", "avx2 avx512"},
    {"graph x -o m", "mine.gdl"},
    {"completions z", "zsh"},
    {"help rep", "replay"},
};

START_TEST(bash_completes) {
    write_text("mine.gdl", "");
    const char *script =
        "source <(\"$0\" completions bash); COMP_WORDS=(\"$0\" $1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
        "_ferry \"$0\" \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; echo -n \"${COMPREPLY[*]}\"";
    ck_assert_str_eq(RUN(NULL, "bash", "-c", script, build_path("ferry"), completions[_i].words).out,
                     completions[_i].completions);
}
END_TEST

static const struct {
    const char *keys, *line;
} keystrokes[] = {
    {"ferry convert x --to=k\t", "ferry convert x --to=kif"},
    {"ferry graph x --output=\t", "ferry graph x --output=link"},
    {"COMP_WORDBREAKS=' '\nferry convert x --to=k\t", "ferry convert x --to=kif"},
    {"./link/ferry solve wolf_g\t", "./link/ferry solve wolf_goat_cabbage"},
    {"~/link/ferry solve wolf_g\t", "~/link/ferry solve wolf_goat_cabbage"},
    {"\"$HOME\"/link/ferry solve wolf_g\t", "\"$HOME\"/link/ferry solve wolf_goat_cabbage"},
};

/* Only bash itself shows how it splits a line. Ctrl-A goes to the start, to make the line a comment. */
START_TEST(bash_completes_at_a_terminal) {
    terminal *session =
        terminal_start(test_format("ln -s '%s' link; PS1='" PROMPT "' exec bash --norc", build_path("")), "dumb");
    terminal_await(session, PROMPT);
    terminal_enter(session, "source <(ferry completions bash)");
    terminal_type(session, test_format("%s\001#\nhistory 2; exit\n", keystrokes[_i].keys));
    const char *printed = terminal_await(session, "no such text");
    ASSERT_CONTAINS(printed, test_format("  #%s", keystrokes[_i].line));
}
END_TEST

START_TEST(the_manuals_line_for_zsh_works) {
    const char *script = "PATH=$1:$PATH ZDOTDIR=$PWD; eval \"$(grep '^autoload' \"$0\")\"; echo $_comps[ferry]";
    ck_assert_str_eq(RUN(NULL, "zsh", "-fc", script, source_path("docs/installing.md"), build_path("")).out,
                     "_ferry\n");
}
END_TEST

START_TEST(the_example_compiles_without_installing) {
    const char *script = TEST_CC " \"$0\" $(PKG_CONFIG_PATH=$1 pkg-config --cflags --libs ferry)";
    run_result result =
        RUN(NULL, "sh", "-c", script, source_path("examples/player.c"), build_path("meson-uninstalled"));
    ASSERT_EXIT(result, 0);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, bash_completes_at_a_terminal, keystrokes);
    tcase_add_test(tests, the_manuals_line_for_zsh_works);
    tcase_add_test(tests, the_example_compiles_without_installing);
    tcase_add_test(tests, the_program_finds_its_games);
    ADD_TABLE_TEST(tests, the_example_compiles_and_plays, compilations);
    tcase_add_test(tests, the_library_exports_its_header_and_no_more);
    tcase_add_test(tests, the_manuals_are_complete);
    ADD_TABLE_TEST(tests, bash_completes, completions);
}
