/* Follows the manual's pages at a terminal, in an empty folder, block by block:
 *
 *   ```console       Each line that begins "$ " or "ferry> " is typed, and the lines up to the next must be what it
 *                    prints. A line of just "..." stands for any lines, and "..." within a line for any of its text.
 *   ```prolog NAME   Is written to the file NAME. Any language will do.
 *   ```diff NAME     Is applied to that file.
 *
 * A REPL stays open from block to block, until the next "$ ". Other blocks are left alone. */
#include "terminal.h"

#include <unistd.h>

static const char *const pages[] = {"README.md", "docs/check.md", "docs/design.md", "docs/repl.md", "docs/tutorial.md"};

static const char *next_line(const char *text) {
    text += strcspn(text, "\n");
    return text + (*text == '\n');
}

static bool starts(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool matches(const char *expected, const char *actual, bool line_start) {
    for (; *expected && !starts(expected, "..."); line_start = *actual == '\n', expected++, actual++)
        if (*expected != *actual)
            return false;
    if (!*expected)
        return !*actual;
    bool whole_lines = line_start && expected[3] == '\n';
    while (!matches(expected + 3 + whole_lines, actual, whole_lines)) {
        if (!*actual || (!whole_lines && *actual == '\n'))
            return false;
        actual = whole_lines ? next_line(actual) : actual + 1;
    }
    return true;
}

static const char *without_trailing_blanks(const char *text) {
    char *copy = test_format("%s", text);
    char *end = copy;
    for (; *text; text++) {
        while (*text == '\n' && end > copy && end[-1] == ' ')
            end--;
        *end++ = *text;
    }
    *end = '\0';
    return copy;
}

static const char *type_command(terminal **session, const char *line) {
    if (starts(line, PROMPT)) {
        ck_assert_msg(*session && !terminal_ended(*session), "no REPL is open for: %s", line);
        return terminal_enter(*session, line + strlen(PROMPT));
    }
    if (*session)
        terminal_finish(*session);
    *session = terminal_start(line + strlen("$ "), "dumb");
    return terminal_await(*session, PROMPT);
}

static size_t run_transcript(terminal **session, const char *block) {
    size_t commands = 0;
    for (const char *end; *block; block = end, commands++) {
        const char *command = test_format("%.*s", (int)strcspn(block, "\n"), block);
        ck_assert_msg(starts(command, "$ ") || starts(command, PROMPT), "not a command: %s", command);
        const char *start = next_line(block);
        for (end = start; *end && !starts(end, "$ ") && !starts(end, PROMPT);)
            end = next_line(end);
        const char *actual = without_trailing_blanks(type_command(session, command));
        ck_assert_msg(matches(test_format("%.*s", (int)(end - start), start), actual, true), "%s\nprinted:\n%.3000s",
                      command, actual);
    }
    return commands;
}

/* The lines of a diff that do not have the mark `other`, without their marks. */
static const char *side_of(const char *diff, char other) {
    const char *side = "";
    for (; *diff; diff = next_line(diff)) {
        const char *text = diff + (*diff != '\n');
        if (*diff != other)
            side = test_format("%s%.*s", side, (int)(next_line(diff) - text), text);
    }
    return side;
}

static void apply_diff(const char *path, const char *diff) {
    const char *text = read_text(path);
    const char *before = side_of(diff, '+');
    const char *place = *before ? strstr(text, before) : text + strlen(text);
    ck_assert_msg(place, "%s does not have:\n%s", path, before);
    write_text(path, test_format("%.*s%s%s", (int)(place - text), text, side_of(diff, '-'), place + strlen(before)));
}

START_TEST(page_tells_the_truth) {
    ck_assert(symlink(source_path("games"), "games") == 0 && symlink(build_path("."), "build") == 0);
    terminal *session = NULL;
    size_t commands = 0;
    for (const char *fence = read_text(source_path(pages[_i])); (fence = strstr(fence, "\n```"));) {
        const char *heading = test_format("%.*s", (int)strcspn(fence + 4, "\n"), fence + 4);
        const char *start = next_line(fence + 1);
        const char *end = strstr(start - 1, "\n```");
        ck_assert_msg(end, "%s has a block with no end", pages[_i]);
        const char *block = test_format("%.*s", (int)(end + 1 - start), start);
        const char *file = strchr(heading, ' ');
        if (strcmp(heading, "console") == 0)
            commands += run_transcript(&session, block);
        else if (starts(heading, "diff "))
            apply_diff(file + 1, block);
        else if (file)
            write_text(file + 1, block);
        fence = end + 4;
    }
    ck_assert_msg(commands > 0, "%s has no transcript", pages[_i]);
    terminal_finish(session);
}
END_TEST

static const struct {
    const char *expected, *actual;
    bool match;
} comparisons[] = {
    {"a\nb\n", "a\nb\n", true},       {"a\n", "a\nb\n", false},
    {"a\nb\n", "a\n", false},         {"a\n...\n", "a\nb\nc\n", true},
    {"...\nc\n", "a\nb\nc\n", true},  {"...\nc\n", "a\nbc\n", false},
    {"in ... s\n", "in 2 s\n", true}, {"in ... s\n", "in 2\n3 s\n", false},
};

START_TEST(dots_stand_for_no_more_than_they_should) {
    ck_assert_msg(matches(comparisons[_i].expected, comparisons[_i].actual, true) == comparisons[_i].match, "row %d",
                  _i);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, page_tells_the_truth, pages);
    ADD_TABLE_TEST(tests, dots_stand_for_no_more_than_they_should, comparisons);
}
