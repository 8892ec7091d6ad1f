/* Saving and restoring a match. A line holds the position that its move was made in, so an edit shows as a state that
 * differs from the one that the line before leads to. */
#include "cli/repl/repl.h"

#include "cli/output/files.h"
#include "cli/output/inputs.h"
#include "session/match_record.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static fy_status write_match(fy_repl *repl, FILE *stream) {
    fy_history *history = &repl->desk->history;
    size_t ply = 0;
    for (size_t i = 0; i <= history->taken; i++) {
        const fy_term_vector *moves = i < history->taken ? &history->turns.items[i].moves : NULL;
        if (moves && moves->count == 0)
            continue;
        fy_repl_renew_budget(repl);
        FY_TRY(fy_position_set(&history->position, fy_history_facts(history, i), &repl->error));
        FY_TRY(fy_record_position(stream, &history->position, 0, ply++, moves ? moves->items : NULL, &repl->error));
    }
    return FY_OK;
}

static void report(fy_repl *repl, const char *verb, const char *preposition, const char *path) {
    const fy_history *history = &repl->desk->history;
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
    fy_new_file draft;
    FY_TRY(fy_new_file_open(&draft, path, &repl->error));
    fy_status status = write_match(repl, draft.stream);
    if (status != FY_OK) {
        fy_new_file_discard(&draft);
        return status;
    }
    FY_TRY(fy_new_file_commit(&draft, &repl->error));
    report(repl, "Saved", "to", path);
    return FY_OK;
}

static bool add_missing(fy_term_vector *missing, const fy_term_vector *terms, const fy_term_vector *from) {
    for (size_t i = 0; i < terms->count; i++)
        if (!fy_terms_have(from, terms->items[i]) && !FY_PUSH(missing, terms->items[i]))
            return false;
    return true;
}

/* `turn` and `state` are scratch space. */
static fy_status restore_line(fy_record_reader *reader, fy_history *history, fy_history_step *turn,
                              fy_term_vector *state, fy_error *error) {
    bool present = false;
    size_t culprit = 0;
    FY_TRY(fy_record_read_state(reader, state, &present, error));
    const fy_term_vector *now = fy_history_now(history);
    if (present && !(add_missing(&turn->added, state, now) && add_missing(&turn->removed, now, state)))
        return fy_out_of_memory(error);
    if (turn->added.count + turn->removed.count > 0)
        FY_TRY(fy_history_take(history, turn, &culprit, error));
    FY_NEED(FY_ASSIGN(&turn->moves, &reader->does), error);
    return turn->moves.count > 0 ? fy_history_take(history, turn, &culprit, error) : FY_OK;
}

/* Stops at the start of a second match. */
static fy_status read_match(fy_repl *repl, fy_record_reader *reader, fy_history *history) {
    fy_history_step turn = {0};
    fy_term_vector state = {0};
    fy_status status = fy_record_read(reader, &repl->error);
    if (status == FY_OK && reader->ended)
        status = FY_REFUSE(repl, "the file holds no match");
    while (status == FY_OK) {
        fy_repl_renew_budget(repl);
        status = restore_line(reader, history, &turn, &state, &repl->error);
        if (status == FY_OK)
            status = fy_record_read(reader, &repl->error);
        if (reader->ended || reader->ply == 0)
            break;
    }
    fy_history_step_free(&turn);
    free(state.items);
    return status;
}

static fy_status restore_from(fy_repl *repl, const char *path) {
    fy_record_reader reader = {.stream = fopen(path, "r"), .name = path, .game = repl->game};
    if (!reader.stream)
        return FY_REFUSE(repl, "cannot read %s: %s", path, strerror(errno));
    fy_history history;
    fy_status status = fy_history_open(&history, repl->game, &repl->budget, &repl->error);
    if (status == FY_OK)
        status = read_match(repl, &reader, &history);
    /* Saving back over one match carries it on, but over several would lose the rest. */
    if (status == FY_OK && !reader.ended)
        status = fy_protect_input(path, &repl->error);
    if (status != FY_OK)
        fy_record_complain(&reader, &repl->error);
    fclose(reader.stream);
    bool more = !reader.ended;
    fy_record_reader_free(&reader);
    fy_history_free(status == FY_OK ? &repl->desk->history : &history);
    FY_TRY(fy_repl_status_for(repl, fy_exit_for(status)));
    repl->desk->history = history;
    report(repl, "Restored", more ? "of the first match in" : "from", path);
    return fy_repl_arrive(repl);
}

static fy_status with_path(fy_repl *repl, fy_status (*use)(fy_repl *, const char *)) {
    fy_text path = {0};
    fy_status status = fy_repl_read_path(repl, &path);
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
