/* Saving and restoring a match. */
#include "cli/match_file.h"
#include "cli/output/files.h"
#include "cli/output/inputs.h"
#include "cli/repl/arguments.h"
#include "cli/repl/commands.h"
#include "cli/repl/show.h"
#include "json/match.h"

#include <string.h>
#include <sys/stat.h>

static void report(fy_repl *repl, const char *verb, const char *preposition, const char *path) {
    const fy_history *history = &repl->session.history;
    size_t moves = fy_history_moves_made(history);
    size_t edits = history->taken - moves;
    fy_text_format(&repl->out, "%s %zu move%s", verb, moves, fy_plural(moves));
    if (edits > 0)
        fy_text_format(&repl->out, " and %zu edit%s", edits, fy_plural(edits));
    fy_text_format(&repl->out, " %s %s.\n", preposition, path);
}

/* Of what is there already, only an earlier match may be replaced: a slip must not cost the rule file. */
static bool holds_something_else(const char *path) {
    struct stat status;
    FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "r") : NULL;
    if (!stream)
        return false;
    char first = '{';
    bool other = fscanf(stream, " %c", &first) == 1 && first != '{';
    fclose(stream);
    return other;
}

static fy_status save_to(fy_repl *repl, const char *path) {
    FY_TRY(fy_check_not_input(path, &repl->error));
    if (holds_something_else(path))
        return FY_REFUSE(repl, "%s exists and is not a saved match, so it was left alone", path);
    fy_text record = {0};
    fy_status status = fy_record_session(&record, &repl->session, &repl->error);
    if (status == FY_OK)
        status = fy_write_file(path, record.bytes, record.length, &repl->error);
    fy_text_free(&record);
    FY_TRY(status);
    report(repl, "Saved", "to", path);
    return FY_OK;
}

/* Stops at the start of a second match. */
static fy_status read_match(fy_repl *repl, fy_match_file *file, fy_history *history) {
    FY_TRY(fy_history_open(history, repl->game, &repl->session.budget, &repl->error));
    FY_TRY(fy_match_file_read(file, &repl->error));
    if (file->ended)
        return FY_REFUSE(repl, "the file holds no match");
    do {
        fy_session_renew(&repl->session);
        FY_TRY(fy_history_follow(history, &file->line, &repl->error));
        FY_TRY(fy_match_file_read(file, &repl->error));
    } while (!file->ended && file->line.ply > 0);
    /* Saving back over one match carries it on, but over several would lose the rest. */
    return file->ended ? FY_OK : fy_protect_input(file->name, &repl->error);
}

static fy_status restore_from(fy_repl *repl, const char *path) {
    fy_match_file file;
    FY_TRY(fy_match_file_open(&file, path, repl->game, &repl->error));
    fy_history history;
    fy_status status = read_match(repl, &file, &history);
    if (status != FY_OK)
        fy_match_file_complain(&file, &repl->error);
    fy_match_file_close(&file);
    fy_history_free(status == FY_OK ? &repl->session.history : &history);
    FY_TRY(fy_repl_status_for(repl, fy_exit_for(status)));
    repl->session.history = history;
    report(repl, "Restored", file.ended ? "from" : "of the first match in", path);
    return fy_repl_arrive(repl);
}

static fy_status with_path(fy_repl *repl, fy_status (*use)(fy_repl *, const char *)) {
    fy_text path = {0};
    fy_status status = fy_repl_read_path(repl, strlen(repl->argument), &path);
    if (status == FY_OK)
        status = use(repl, path.bytes);
    fy_text_free(&path);
    return status;
}

fy_status fy_repl_save(fy_repl *repl) {
    return with_path(repl, save_to);
}

fy_status fy_repl_restore(fy_repl *repl) {
    return with_path(repl, restore_from);
}
