/* `test`: runs scripts of REPL commands, and reports their assertions as TAP. Whatever a command prints is taken as
 * text and passed on as a comment, so that nothing in a game can be taken for a result. */
#include "cli/bundled_games.h"
#include "cli/commands/commands.h"
#include "cli/limits/interrupt.h"
#include "cli/output/inputs.h"
#include "cli/repl/commands.h"
#include "syntax/render.h"
#include "json/values.h"

#include <string.h>

typedef struct {
    const fy_options *options;
    fy_text printed; /* By the latest command. */
    size_t passed, failed;
    fy_exit verdict;
    json_t *results;
} test_run;

static void pass_on_output(const test_run *run) {
    for (const char *line = fy_text_string(&run->printed); *line && !run->options->json;) {
        int length = (int)strcspn(line, "\n");
        printf("# %.*s\n", length, line);
        line += length + (line[length] == '\n');
    }
}

/* An unescaped # would begin a directive such as SKIP, and an unescaped \ would undo the escape of one. */
static void print_result(size_t number, bool passed, const char *script, size_t line, const char *command) {
    fy_text description = {0};
    fy_render_harmless(&description, script, strlen(script));
    if (line > 0)
        fy_text_format(&description, ":%zu", line);
    fy_text_add(&description, ": ");
    fy_render_harmless(&description, command, strlen(command));
    printf("%s %zu - ", passed ? "ok" : "not ok", number);
    for (const char *next = fy_text_string(&description); *next; next++)
        printf("%s%c", *next == '#' || *next == '\\' ? "\\" : "", *next);
    putchar('\n');
    fy_text_free(&description);
}

static void record(test_run *run, fy_exit verdict, const char *script, size_t line, const char *command) {
    bool passed = verdict == FY_EXIT_YES;
    run->passed += passed;
    run->failed += !passed;
    run->verdict = FY_MAX(run->verdict, verdict);
    if (run->options->json)
        run->results =
            fy_json_append(run->results, json_pack("{so sI so sb so}", "script", fy_json_text(script), "line",
                                                   (json_int_t)line, "command", fy_json_text(command), "ok", passed,
                                                   "output", fy_json_text(fy_text_string(&run->printed))));
    else
        print_result(run->passed + run->failed, passed, script, line, command);
    pass_on_output(run);
}

/* False if the script cannot go on: once a move or a load has failed, later assertions would mean nothing. */
static bool run_line(test_run *run, fy_repl *repl, const char *line, size_t number) {
    fy_text_truncate(&run->printed, 0);
    fy_divert_output(&run->printed);
    fy_exit verdict = fy_repl_run(repl, line, number);
    fy_divert_output(NULL);
    fflush(stdout);
    bool asserts = repl->command && repl->command->asserts;
    bool loads = repl->command && repl->command->run == fy_repl_load;
    if (verdict != FY_EXIT_YES)
        record(run, loads ? verdict : FY_EXIT_NO, repl->input_name, number, line);
    else if (asserts)
        record(run, verdict, repl->input_name, number, line);
    else
        pass_on_output(run);
    return (verdict == FY_EXIT_YES || (asserts && repl->game)) && !repl->quitting && !fy_interrupted();
}

static void run_lines(test_run *run, const char *path, char *text) {
    fy_repl repl = {.options = run->options, .mode = FY_FROM_SCRIPT, .input_name = path};
    size_t before = run->passed + run->failed;
    for (size_t number = 1; text; number++) {
        char *line = text;
        text = strchr(text, '\n');
        if (text)
            *text++ = '\0';
        if (!run_line(run, &repl, line + strspn(line, " \t"), number))
            break;
    }
    fy_text_truncate(&run->printed, 0);
    if (run->passed + run->failed == before && !fy_interrupted())
        record(run, repl.game ? FY_EXIT_YES : FY_EXIT_NO, path, 0, repl.game ? "runs to its end" : "loads a game");
    fy_repl_free(&repl);
}

static void run_script(test_run *run, const char *path) {
    fy_source source;
    fy_diagnostics diagnostics = {0};
    if (fy_source_read(&source, path, &diagnostics) == FY_OK) {
        run_lines(run, path, source.text);
    } else {
        fy_text_truncate(&run->printed, 0);
        record(run, fy_show_diagnostics(&source, &diagnostics), path, 0, "can be read");
    }
    fy_diagnostics_free(&diagnostics);
    fy_source_free(&source);
}

/* A bundled game's name, or a rule file NAME.gdl, stands for the script beside it. */
static fy_status find_script(const fy_bundled_games *catalog, const char *name, fy_text *script, fy_error *error) {
    const fy_bundled_game *bundled = fy_is_file(name) ? NULL : fy_bundled_games_find(catalog, name);
    const char *path = bundled ? bundled->path : name;
    const char *extension = strrchr(path, '.');
    if (extension && strcmp(extension, ".gdl") == 0)
        fy_text_format(script, "%.*s.test", (int)(extension - path), path);
    if (!fy_is_file(fy_text_string(script))) {
        fy_text_truncate(script, 0);
        fy_text_add(script, path);
    }
    return script->failed ? fy_out_of_memory(error) : FY_OK;
}

/* All are protected before any runs, so that none can write over a later one. */
static fy_status run_each(test_run *run, fy_error *error) {
    const fy_word_vector *names = &run->options->operands;
    fy_text *scripts = FY_ALLOCATE(fy_text, names->count);
    FY_NEED(scripts, error);
    fy_bundled_games catalog;
    fy_bundled_games_open(&catalog);
    fy_status status = FY_OK;
    for (size_t i = 0; i < names->count && status == FY_OK; i++) {
        status = find_script(&catalog, names->items[i], &scripts[i], error);
        if (status == FY_OK)
            status = fy_protect_input(fy_text_string(&scripts[i]), error);
    }
    fy_bundled_games_free(&catalog);
    for (size_t i = 0; i < names->count; i++) {
        if (status == FY_OK && !fy_interrupted())
            run_script(run, fy_text_string(&scripts[i]));
        fy_text_free(&scripts[i]);
    }
    free(scripts);
    return status;
}

static fy_exit run_scripts(test_run *run) {
    if (run->options->json)
        run->results = json_array();
    fy_error error;
    if (run_each(run, &error) != FY_OK) {
        json_decref(run->results);
        return fy_complain(&error);
    }
    fy_exit verdict = fy_interrupted() ? FY_EXIT_LIMIT : run->verdict;
    if (run->options->json)
        return fy_json_print(json_pack("{sI sI so}", "passed", (json_int_t)run->passed, "failed",
                                       (json_int_t)run->failed, "tests", run->results),
                             verdict);
    if (fy_interrupted())
        printf("Bail out! Interrupted.\n");
    else
        printf("1..%zu\n", run->passed + run->failed);
    if (run->failed > 0)
        printf("# %zu of %zu failed.\n", run->failed, run->passed + run->failed);
    return verdict;
}

fy_exit fy_run_test(const fy_options *options) {
    test_run run = {.options = options};
    fy_exit verdict = run_scripts(&run);
    fy_text_free(&run.printed);
    return verdict;
}
