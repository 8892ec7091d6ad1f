/* Loading rules. A new desk is made ready in full before it takes the place of the old one. */
#include "cli/repl/repl.h"

#include "cli/bundled_games.h"
#include "cli/limits/interrupt.h"

#include <signal.h>
#include <string.h>

void fy_desk_free(fy_desk *desk) {
    if (!desk)
        return;
    if (desk->player)
        fy_player_free(desk->player);
    if (desk->viewer)
        fy_viewer_free(desk->viewer);
    fy_history_free(&desk->history);
    fy_names_free(&desk->names);
    fy_rule_file_free(&desk->file);
    free(desk->player_start.items);
    free(desk->supposed.items);
    free(desk->listing.items);
    free(desk->automatic);
    free(desk->path);
    free(desk);
}

void fy_desk_leave_position(fy_desk *desk) {
    desk->listing.count = desk->supposed.count = desk->resume_at = 0;
}

static fy_status prepare(fy_repl *repl, fy_desk *desk, const char *path) {
    /* With no game to keep, Ctrl-C ends the program, even while it waits for rules on standard input. */
    if (!repl->game)
        signal(SIGINT, SIG_DFL);
    fy_exit verdict = fy_rule_file_load_within(&desk->file, path, (fy_syntax)repl->options->syntax,
                                               fy_budget_from(repl->options, 0), FY_SHOW_WARNINGS);
    if (!repl->game)
        repl->budget = fy_start_budget(repl->options, 0);
    if (verdict != FY_EXIT_YES && repl->game && repl->mode != FY_FROM_SCRIPT)
        fy_text_add(&repl->details, "The game in hand is unchanged.\n");
    FY_TRY(fy_repl_status_for(repl, verdict));
    const fy_game *game = desk->file.game;
    desk->path = strdup(path);
    desk->automatic = FY_ALLOCATE(bool, game->roles.count);
    FY_NEED(desk->path && desk->automatic && fy_names_collect(&desk->names, &game->program), &repl->error);
    fy_repl_renew_budget(repl);
    return fy_history_open(&desk->history, game, &repl->budget, &repl->error);
}

static fy_status inherit(fy_repl *repl, fy_desk *desk, const fy_desk *old) {
    size_t roles = desk->file.game->roles.count;
    if (roles == old->file.game->roles.count)
        memcpy(desk->automatic, old->automatic, roles * sizeof(bool));
    desk->resume_at = FY_MAX(old->resume_at, old->history.taken);
    return fy_history_adopt(&desk->history, &old->history, &repl->error);
}

static fy_status replace_desk(fy_repl *repl, const char *path, bool keep_match) {
    fy_desk *desk = FY_ALLOCATE(fy_desk, 1);
    fy_status status = desk ? prepare(repl, desk, path) : fy_out_of_memory(&repl->error);
    if (status == FY_OK && keep_match)
        status = inherit(repl, desk, repl->desk);
    if (status != FY_OK) {
        fy_desk_free(desk);
        return status;
    }
    fy_desk_free(repl->desk);
    repl->desk = desk;
    repl->game = desk->file.game;
    return FY_OK;
}

fy_status fy_repl_open(fy_repl *repl, const char *path) {
    return replace_desk(repl, path, false);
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

static fy_status replay(fy_repl *repl, size_t turns) {
    while (repl->desk->history.taken < turns) {
        fy_repl_renew_budget(repl);
        FY_TRY(fy_repl_retake(repl));
    }
    return FY_OK;
}

fy_status fy_repl_reload(fy_repl *repl) {
    if (strcmp(repl->desk->path, "-") == 0)
        return FY_REFUSE(repl, "the rules came from standard input, which cannot be read again");
    FY_TRY(replace_desk(repl, repl->desk->path, true));
    fy_desk *desk = repl->desk;
    size_t wanted = desk->resume_at;
    fy_status status = replay(repl, wanted);
    fy_error obstacle = repl->error;
    size_t moves = fy_history_moves_made(&desk->history);
    fy_text_add(&repl->out, "Reloaded");
    if (moves > 0 || status != FY_OK)
        fy_text_format(&repl->out, ", and replayed %zu move%s", moves, fy_plural(moves));
    fy_text_add(&repl->out, status == FY_OK ? ".\n" : ". The rest will be tried again at the next reload.\n");
    fy_status shown = fy_repl_arrive(repl);
    if (status == FY_OK)
        return shown;
    desk->resume_at = wanted;
    repl->error = obstacle;
    return status;
}
