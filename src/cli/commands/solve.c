/* ferry solve: the best line. */
#include "cli/commands/commands.h"
#include "cli/limits/deadline.h"
#include "cli/limits/interrupt.h"
#include "cli/load.h"
#include "cli/output/files.h"
#include "cli/output/solution.h"
#include "json/results.h"
#include "json/strategy.h"

#define QUIET_SECONDS 0.3 /* A search that is over by then shows no progress. */
#define PROGRESS_INTERVAL 0.1

typedef struct {
    double began, due;
} stopwatch;

static void show_progress(void *context, const fy_solve_progress *progress) {
    stopwatch *watch = context;
    double now = fy_wall_seconds();
    if (now < watch->due)
        return;
    watch->due = now + PROGRESS_INTERVAL;
    char best[32] = "";
    if (progress->found && progress->most_moves == 0)
        snprintf(best, sizeof best, ", best goal %d", progress->goal);
    char length[64];
    if (progress->most_moves > 0)
        snprintf(length, sizeof length, "at least %u moves, at most %u", progress->fewest_moves, progress->most_moves);
    else if (progress->fewest_moves > 1)
        snprintf(length, sizeof length, "at least %u moves", progress->fewest_moves);
    else
        snprintf(length, sizeof length, "depth %u", progress->depth);
    fy_progress("%.0f s, %s states, %s%s: %s", now - watch->began, fy_grouped(progress->states).text, length, best,
                progress->method);
}

static fy_exit verdict(const fy_solution *solution) {
    if (solution->expectation.bounds.count > 0)
        return fy_expectation_solved(&solution->expectation) ? FY_EXIT_YES : FY_EXIT_NO;
    if (solution->found)
        return (solution->goals.count == 1 ? solution->goals.items[0] >= FY_WIN : solution->proven) ? FY_EXIT_YES
                                                                                                    : FY_EXIT_NO;
    return solution->end == FY_SEARCH_FINISHED || solution->end == FY_DEPTH_REACHED ? FY_EXIT_NO : FY_EXIT_LIMIT;
}

static fy_exit report(fy_session *session, const fy_solution *solution, const fy_options *options) {
    FY_OR_EXIT(options->json ? fy_json_print(fy_json_solution(session->engine, solution, options->all), FY_EXIT_YES)
                             : fy_print_solution(session, solution, options));
    /* On a terminal the summary has just said so. */
    if (solution->end != FY_SEARCH_FINISHED && (options->json || !fy_is_terminal(stdout))) {
        fflush(stdout);
        fy_remark("%s", fy_why_search_ended(solution, options).text);
    }
    return verdict(solution);
}

typedef struct {
    const fy_game *game;
    FILE *stream;
    fy_text line;
} strategy_file;

static fy_status write_entry(void *context, const fy_strategy_entry *entry, fy_error *error) {
    strategy_file *file = context;
    fy_text_truncate(&file->line, 0);
    FY_TRY(fy_json_write(&file->line, fy_json_strategy_entry(file->game, entry), error));
    fy_write(file->stream, file->line.bytes, file->line.length);
    return FY_OK;
}

static fy_status save_strategy(const fy_game *game, const fy_solution *solution, fy_new_file *draft, fy_error *error) {
    if (solution->expectation.values.count == 0) {
        fy_remark("%s was not written: %s", draft->path,
                  solution->expected ? "no strategy was found"
                                     : "the game has no chance, secrets or simultaneous moves");
        return FY_OK;
    }
    strategy_file file = {.game = game, .stream = draft->stream};
    fy_status status = fy_strategy_visit(&solution->expectation.strategy, false, write_entry, &file, error);
    fy_text_free(&file.line);
    return status == FY_OK ? fy_new_file_commit(draft, error) : status;
}

fy_exit fy_solve_command(fy_session *session, const fy_options *options) {
    fy_error error;
    fy_new_file draft = {0};
    if (options->strategy)
        fy_deadline_spare_process();
    if (options->strategy && fy_new_file_open(&draft, options->strategy, &error) != FY_OK)
        return fy_complain(&error);
    session->budget = fy_start_budget(options, 0);
    stopwatch watch = {fy_wall_seconds(), fy_wall_seconds() + QUIET_SECONDS};
    fy_solve_request solving = {.depth = options->depth == FY_NOT_GIVEN ? FY_ANY_DEPTH : (uint32_t)options->depth,
                                .all = options->all,
                                .shortest = options->shortest,
                                .strategy = options->strategy != NULL,
                                .progress = show_progress,
                                .context = &watch};
    fy_solution solution = {0};
    fy_status status = fy_session_solve(session, solving, &solution, &error);
    fy_progress_clear();
    if (status == FY_OK && options->strategy)
        status = save_strategy(session->game, &solution, &draft, &error);
    fy_new_file_discard(&draft);
    fy_exit result =
        status == FY_OK ? report(session, &solution, options) : fy_complain_at(session->game->source, &error);
    if (status == FY_OK && !solution.found)
        fy_remark_on_turns(session);
    fy_solution_free(&solution);
    return result;
}

fy_exit fy_run_solve(const fy_options *options) {
    return fy_with_session(options, FY_SHOW_WARNINGS, fy_solve_command);
}
