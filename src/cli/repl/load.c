/* Loading rules. The game in hand stays until another is ready in full. */
#include "cli/bundled_games.h"
#include "cli/limits/interrupt.h"
#include "cli/repl/arguments.h"
#include "cli/repl/commands.h"
#include "cli/repl/moves.h"
#include "cli/repl/show.h"

#include <ctype.h>
#include <signal.h>
#include <string.h>

static fy_status read_rules(fy_repl *repl, fy_repl_rules *rules) {
    /* With no game to keep, Ctrl-C ends the program, even while it waits for rules on standard input. */
    if (!repl->game)
        signal(SIGINT, SIG_DFL);
    fy_exit verdict = fy_load_named(&rules->file, rules->path, &rules->options, FY_SHOW_WARNINGS);
    if (verdict != FY_EXIT_YES && repl->game && repl->mode != FY_FROM_SCRIPT)
        fy_text_add(&repl->details, "The game in hand is unchanged.\n");
    if (!repl->game || !fy_interrupted())
        fy_repl_start_budget(repl);
    return fy_repl_status_for(repl, verdict);
}

static void rules_free(fy_repl_rules *rules) {
    if (!rules)
        return;
    fy_names_free(&rules->names);
    fy_rule_file_free(&rules->file);
    free(rules->options.with.items);
    free(rules->options.define.items);
    fy_arena_free(&rules->words);
    free(rules);
}

void fy_repl_free(fy_repl *repl) {
    fy_session_free(&repl->session);
    rules_free(repl->rules);
    free(repl->listing.items);
}

static const char *keep(fy_repl_rules *rules, const char *word) {
    return fy_arena_string(&rules->words, word, strlen(word));
}

static fy_status keep_words(fy_repl_rules *rules, fy_word_vector *kept, const fy_word_vector *words, fy_error *error) {
    for (size_t i = 0; i < words->count; i++)
        FY_NEED(FY_PUSH(kept, keep(rules, words->items[i])) && kept->items[kept->count - 1], error);
    return FY_OK;
}

/* Adds what `options` say about loading to those of the rules, for this load and any reload. */
static fy_status keep_options(fy_repl_rules *rules, const fy_options *options, fy_error *error) {
    fy_options *kept = &rules->options;
    kept->syntax = options->syntax;
    kept->seconds = options->seconds;
    kept->memory = options->memory;
    if (options->start) {
        kept->start = keep(rules, options->start);
        FY_NEED(kept->start, error);
    }
    FY_TRY(keep_words(rules, &kept->with, &options->with, error));
    return keep_words(rules, &kept->define, &options->define, error);
}

static fy_status enter(fy_repl *repl, fy_repl_rules *rules, const char *path, const fy_options *options,
                       bool keep_match) {
    FY_NEED(rules, &repl->error);
    rules->path = keep(rules, path);
    FY_NEED(rules->path, &repl->error);
    /* Those of `ferry test` go with every game that a script loads. */
    if (repl->mode == FY_FROM_SCRIPT && !keep_match)
        FY_TRY(keep_options(rules, repl->options, &repl->error));
    FY_TRY(keep_options(rules, options, &repl->error));
    FY_TRY(read_rules(repl, rules));
    FY_TRY(fy_names_collect(&rules->names, &rules->file.game->program, &repl->error));
    return (keep_match ? fy_session_reload : fy_session_open)(&repl->session, &rules->file, &repl->error);
}

static fy_status replace_rules(fy_repl *repl, const char *path, const fy_options *options, bool keep_match) {
    fy_repl_rules *rules = FY_ALLOCATE(fy_repl_rules, 1);
    fy_status status = enter(repl, rules, path, options, keep_match);
    rules_free(status == FY_OK ? repl->rules : rules);
    FY_TRY(status);
    repl->rules = rules;
    repl->game = rules->file.game;
    return FY_OK;
}

fy_status fy_repl_open(fy_repl *repl, const char *path) {
    return replace_rules(repl, path, repl->options, false);
}

/* A file's name may have blanks in it, so it runs up to the first option. */
static size_t name_length(const char *argument) {
    const char *quote = strchr("'\"", argument[0]) ? strchr(argument + 1, argument[0]) : NULL;
    const char *end = quote ? quote : argument;
    while ((end = strstr(end, " --")) && !isalpha((unsigned char)end[3]))
        end++;
    while (end && end > argument && isblank((unsigned char)end[-1]))
        end--;
    return end ? (size_t)(end - argument) : strlen(argument);
}

static fy_status resolve(fy_repl *repl, const char **path, fy_arena *paths) {
    if (strcmp(*path, "-") == 0)
        return FY_REFUSE(repl, "load needs a file, not standard input");
    fy_text resolved = {0};
    fy_repl_resolve_path(repl, *path, strlen(*path), &resolved);
    *path = resolved.failed ? NULL : fy_arena_string(paths, resolved.bytes, resolved.length);
    fy_text_free(&resolved);
    FY_NEED(*path, &repl->error);
    return FY_OK;
}

/* A bundled game's name is not a path, so it is not relative to a script. */
static fy_status open_path_or_bundled(fy_repl *repl, fy_options *options, fy_text *path, fy_arena *paths) {
    size_t length = name_length(repl->argument);
    const char *name = fy_arena_string(paths, repl->argument, length);
    FY_NEED(name, &repl->error);
    if (strcmp(name, "-") == 0)
        return FY_REFUSE(repl, "load needs a file, not standard input");
    FY_TRY(fy_repl_read_path(repl, length, path));
    for (size_t i = 0; i < options->with.count; i++)
        FY_TRY(resolve(repl, &options->with.items[i], paths));
    if (options->start)
        FY_TRY(resolve(repl, &options->start, paths));
    bool bundled = !fy_is_file(path->bytes) && !strpbrk(name, "./'\"") && !fy_is_file(name);
    return replace_rules(repl, bundled ? name : path->bytes, options, false);
}

static fy_status load(fy_repl *repl, fy_options *options) {
    fy_text path = {0};
    fy_arena paths = {0};
    fy_status status = open_path_or_bundled(repl, options, &path, &paths);
    fy_text_free(&path);
    fy_arena_free(&paths);
    return status == FY_OK ? fy_repl_arrive(repl) : status;
}

fy_status fy_repl_load(fy_repl *repl) {
    return fy_repl_with_options(repl, repl->argument + name_length(repl->argument), 0, load);
}

static bool read_standard_input(const fy_repl_rules *rules) {
    bool read = strcmp(rules->path, "-") == 0 || (rules->options.start && strcmp(rules->options.start, "-") == 0);
    for (size_t i = 0; i < rules->options.with.count; i++)
        read |= strcmp(rules->options.with.items[i], "-") == 0;
    return read;
}

fy_status fy_repl_reload(fy_repl *repl) {
    if (read_standard_input(repl->rules))
        return FY_REFUSE(repl, "the rules came from standard input, which cannot be read again");
    FY_TRY(replace_rules(repl, repl->rules->path, &repl->rules->options, true));
    fy_status status = fy_repl_retake(repl, fy_session_resume);
    size_t wanted = repl->session.resume_at;
    fy_error obstacle = repl->error;
    size_t moves = fy_history_moves_made(&repl->session.history);
    fy_text_add(&repl->out, "Reloaded");
    if (moves > 0 || status != FY_OK)
        fy_text_format(&repl->out, ", and replayed %zu move%s", moves, fy_plural(moves));
    fy_text_add(&repl->out, status == FY_OK ? ".\n" : ". The rest will be tried again at the next reload.\n");
    fy_status shown = fy_repl_arrive(repl);
    if (status == FY_OK)
        return shown;
    repl->session.resume_at = wanted;
    repl->error = obstacle;
    return status;
}
