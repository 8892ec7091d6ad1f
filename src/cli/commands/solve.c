#include "cli/commands/solve.h"

#include "cli/commands/commands.h"
#include "cli/limits/interrupt.h"
#include "cli/load.h"
#include "cli/output/solution.h"
#include "json/values.h"

#define QUIET_SECONDS 0.3 /* A search that is over by then shows no progress. */
#define PROGRESS_INTERVAL 0.1

static const char *const end_names[] = {
    [FY_SEARCH_FINISHED] = "finished", [FY_DEPTH_REACHED] = "depth", [FY_TIME_SPENT] = "time",
    [FY_MEMORY_SPENT] = "memory",      [FY_CANCELLED] = "interrupt", [FY_TOO_LARGE] = "size",
};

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
    if (progress->found)
        snprintf(best, sizeof best, ", best goal %d", progress->goal);
    fy_progress("%.0f s, %s states, depth %u%s: %s", now - watch->began, fy_grouped(progress->states).text,
                progress->depth, best, progress->method);
}

static json_t *json_lines(const fy_game *game, const fy_solution *solution) {
    json_t *lines = json_array();
    for (size_t i = 0; lines && i < solution->line_count; i++)
        lines = fy_json_append(lines, fy_json_line(game, fy_solution_line(solution, i), solution->length));
    return lines;
}

static json_t *json_solution(const fy_engine *engine, const fy_solution *solution, bool all) {
    const fy_game *game = engine->game;
    json_t *goals = solution->found ? fy_json_integers(solution->goals.items, solution->goals.count) : json_null();
    json_t *line = solution->found ? fy_json_line(game, solution->lines.items, solution->length) : json_null();
    json_t *result =
        json_pack("{so so sb sb sb ss sI sI ss? ss}", "goals", goals, "line", line, "proven", solution->proven,
                  "shortest", solution->shortest, "length_proven", solution->length_proven, "engine",
                  fy_engine_name(engine), "states", (json_int_t)solution->states, "depth", (json_int_t)solution->depth,
                  "method", solution->method, "end", end_names[solution->end]);
    if (!all)
        return result;
    result = fy_json_set(result, "lines", json_lines(game, solution));
    return fy_json_set(result, "all_lines", json_boolean(solution->all));
}

static fy_exit verdict(const fy_solution *solution) {
    if (solution->found)
        return (solution->goals.count == 1 ? solution->goals.items[0] >= FY_WIN : solution->proven) ? FY_EXIT_YES
                                                                                                    : FY_EXIT_NO;
    return solution->end == FY_SEARCH_FINISHED || solution->end == FY_DEPTH_REACHED ? FY_EXIT_NO : FY_EXIT_LIMIT;
}

static fy_exit report(const fy_engine *engine, const fy_term_vector *start, const fy_solution *solution,
                      const fy_options *options, const fy_budget *budget) {
    FY_OR_EXIT(options->json ? fy_json_print(json_solution(engine, solution, options->all), FY_EXIT_YES)
                             : fy_print_solution(engine, start, solution, options, budget));
    /* On a terminal the summary has just said so. */
    if (solution->end != FY_SEARCH_FINISHED && (options->json || !fy_is_terminal(stdout))) {
        fflush(stdout);
        fy_remark("%s", fy_why_search_ended(solution, options).text);
    }
    return verdict(solution);
}

fy_exit fy_solve_game(const fy_game *game, const fy_term_vector *start, const fy_options *options) {
    fy_budget budget = fy_start_budget(options, 0);
    fy_engine_options engine_options = fy_engine_options_from(options, &budget);
    engine_options.start = start;
    fy_engine *engine;
    FY_OR_EXIT(fy_open_engine(game, &engine_options, &engine));

    stopwatch watch = {fy_wall_seconds(), fy_wall_seconds() + QUIET_SECONDS};
    fy_solve_options solving = {.depth = options->depth == FY_NOT_GIVEN ? FY_ANY_DEPTH : (uint32_t)options->depth,
                                .all = options->all,
                                .shortest = options->shortest,
                                .threads = (unsigned)options->threads,
                                .seed = options->seed,
                                .budget = &budget,
                                .progress = show_progress,
                                .context = &watch};
    fy_solution solution = {0};
    fy_error error;
    fy_status status = fy_solve_widening(&engine, &solving, &solution, &error);
    fy_progress_clear();
    fy_exit result = status == FY_OK ? report(engine, start ? start : &game->initial, &solution, options, &budget)
                                     : fy_complain_at(game->source, &error);
    fy_solution_free(&solution);
    fy_engine_free(engine);
    return result;
}

fy_exit fy_run_solve(const fy_options *options) {
    fy_rule_file file;
    FY_OR_EXIT(fy_rule_file_load(&file, options->operands.items[0], options, FY_SHOW_WARNINGS));
    fy_exit result = fy_solve_game(file.game, NULL, options);
    fy_rule_file_free(&file);
    return result;
}
