/* ferry replay: plays the moves of recorded matches, and prints each position in full. */
#include "session/replay.h"

#include "cli/commands/commands.h"
#include "cli/limits/interrupt.h"
#include "cli/load.h"
#include "cli/match_file.h"
#include "cli/output/inputs.h"
#include "json/match.h"

static fy_exit replay_line(fy_match_replay *replay, const fy_match_file *file, size_t match) {
    const fy_match_line *line = &file->line;
    fy_text out = {0};
    fy_error error;
    fy_status status = fy_match_replay_step(replay, line, &error);
    if (replay->edited)
        fy_remark("%s:%zu: the state at ply %zu is not the one that the rules lead to; going on from it as recorded",
                  file->name, file->line_number, line->ply);
    bool refused = replay->refusal.status != FY_OK;
    if (status == FY_OK)
        status = fy_record_position(&out, &replay->position, match, line->ply,
                                    refused || line->does.count == 0 ? NULL : line->does.items, &error);
    FY_OR_EXIT(fy_print_text(stdout, &out));
    fflush(stdout); /* Another program may be waiting for this position to choose its next move. */
    if (status != FY_OK)
        return fy_complain_at(file->game->source, &error);
    return refused ? fy_match_file_complain(file, &replay->refusal) : FY_EXIT_YES;
}

static fy_exit replay_lines(fy_match_replay *replay, fy_match_file *file) {
    fy_error error;
    for (size_t matches = 0; !ferror(stdout);) {
        fy_status status = fy_match_file_read(file, &error);
        if (status == FY_OK && file->ended && matches == 0)
            status = fy_fail(&error, FY_INVALID, FY_NOWHERE, "there is no match to replay");
        if (status != FY_OK)
            return fy_match_file_complain(file, &error);
        if (file->ended)
            break;
        matches += file->line.ply == 0;
        FY_OR_EXIT(replay_line(replay, file, matches - 1));
    }
    return FY_EXIT_YES;
}

/* NULL for standard input. */
static const char *matches_path(const fy_options *options) {
    const fy_word_vector *operands = &options->operands;
    return operands->count > 1 && strcmp(operands->items[1], "-") != 0 ? operands->items[1] : NULL;
}

static fy_exit replay_file(fy_session *session, const fy_options *options) {
    const char *path = matches_path(options);
    fy_match_file file;
    fy_error error;
    if ((path && fy_protect_input(path, &error) != FY_OK) ||
        fy_match_file_open(&file, path, session->game, &error) != FY_OK)
        return fy_complain(&error);
    session->budget = fy_budget_from(options, 0);
    fy_match_replay replay = {.session = session};
    fy_exit verdict = replay_lines(&replay, &file);
    fy_match_replay_free(&replay);
    fy_match_file_close(&file);
    return verdict;
}

fy_exit fy_run_replay(const fy_options *options) {
    if (strcmp(options->operands.items[0], "-") == 0 && !matches_path(options))
        return fy_usage_error("replay", "the rules and the matches cannot both come from standard input");
    return fy_with_session(options, FY_SHOW_WARNINGS, replay_file);
}
