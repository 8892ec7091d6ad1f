/* Loading rules. The game in hand stays until another is ready in full. */
#include "cli/bundled_games.h"
#include "cli/limits/interrupt.h"
#include "cli/repl/arguments.h"
#include "cli/repl/commands.h"
#include "cli/repl/moves.h"
#include "cli/repl/show.h"

#include <signal.h>
#include <string.h>

static fy_status read_rules(fy_repl *repl, fy_rule_file *file, const char *path) {
    /* With no game to keep, Ctrl-C ends the program, even while it waits for rules on standard input. */
    if (!repl->game)
        signal(SIGINT, SIG_DFL);
    fy_exit verdict = fy_load_named(file, path, repl->options, FY_SHOW_WARNINGS);
    if (!repl->game)
        fy_repl_start_budget(repl);
    if (verdict != FY_EXIT_YES && repl->game && repl->mode != FY_FROM_SCRIPT)
        fy_text_add(&repl->details, "The game in hand is unchanged.\n");
    fy_session_renew(&repl->session);
    return fy_repl_status_for(repl, verdict);
}

static void rules_free(fy_repl_rules *rules) {
    if (!rules)
        return;
    fy_names_free(&rules->names);
    fy_rule_file_free(&rules->file);
    free(rules->path);
    free(rules);
}

void fy_repl_free(fy_repl *repl) {
    fy_session_free(&repl->session);
    rules_free(repl->rules);
    free(repl->listing.items);
}

static fy_status enter(fy_repl *repl, fy_repl_rules *rules, const char *path, bool keep_match) {
    FY_NEED(rules && (rules->path = strdup(path)), &repl->error);
    FY_TRY(read_rules(repl, &rules->file, path));
    FY_TRY(fy_names_collect(&rules->names, &rules->file.game->program, &repl->error));
    return (keep_match ? fy_session_reload : fy_session_open)(&repl->session, &rules->file, &repl->error);
}

static fy_status replace_rules(fy_repl *repl, const char *path, bool keep_match) {
    fy_repl_rules *rules = FY_ALLOCATE(fy_repl_rules, 1);
    fy_status status = enter(repl, rules, path, keep_match);
    rules_free(status == FY_OK ? repl->rules : rules);
    FY_TRY(status);
    repl->rules = rules;
    repl->game = rules->file.game;
    return FY_OK;
}

fy_status fy_repl_open(fy_repl *repl, const char *path) {
    return replace_rules(repl, path, false);
}

/* A bundled game's name is not a path, so it is not relative to a script. */
static fy_status open_path_or_bundled(fy_repl *repl, fy_text *path) {
    if (strcmp(repl->argument, "-") == 0)
        return FY_REFUSE(repl, "load needs a file, not standard input");
    FY_TRY(fy_repl_read_path(repl, path));
    bool bundled = !fy_is_file(path->bytes) && !strpbrk(repl->argument, "./'\"") && !fy_is_file(repl->argument);
    return fy_repl_open(repl, bundled ? repl->argument : path->bytes);
}

fy_status fy_repl_load(fy_repl *repl) {
    fy_text path = {0};
    fy_status status = open_path_or_bundled(repl, &path);
    fy_text_free(&path);
    return status == FY_OK ? fy_repl_arrive(repl) : status;
}

fy_status fy_repl_reload(fy_repl *repl) {
    if (strcmp(repl->rules->path, "-") == 0)
        return FY_REFUSE(repl, "the rules came from standard input, which cannot be read again");
    FY_TRY(replace_rules(repl, repl->rules->path, true));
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
