/* ferry bench: how fast random games are played. */
#include "cli/commands/commands.h"
#include "cli/limits/interrupt.h"
#include "cli/load.h"
#include "session/measure.h"
#include "syntax/print.h"
#include "json/values.h"

#include <math.h>

enum { DEFAULT_SECONDS = 2, DEFAULT_MAX_LENGTH = 10000 };

static double per_second(const fy_measurement *measured, uint64_t count) {
    return (double)count / FY_MAX(measured->seconds, 1e-9);
}

static double per_game(const fy_measurement *measured, double total) {
    return total / (double)measured->played;
}

static double occupancy(const fy_measurement *measured) {
    return measured->lane_steps > 0 ? (double)measured->moves / (double)measured->lane_steps : 1;
}

/* getrusage would count the memory of the process that started this one. */
static uint64_t peak_bytes(void) {
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        return 0;
    uint64_t kibibytes = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, "VmHWM:", 6) == 0)
            kibibytes = strtoull(line + 6, NULL, 10);
    fclose(status);
    return kibibytes * 1024;
}

static json_t *details_json(const fy_engine *engine, const fy_measurement *measured) {
    const fy_circuit_report *report = &engine->report;
    json_t *stages = json_array();
    for (const fy_stage *stage = report->stages; stage < report->stages + report->stage_count; stage++)
        stages =
            fy_json_append(stages, json_pack("{ss sf sI sI sI sI}", "name", stage->name, "seconds", stage->seconds,
                                             "facts", (json_int_t)stage->facts, "moves", (json_int_t)stage->moves,
                                             "gates", (json_int_t)stage->gates, "wires", (json_int_t)stage->wires));
    return json_pack("{so sI sf sI sI sI sI ss?}", "stages", stages, "lanes", (json_int_t)engine->lanes, "occupancy",
                     occupancy(measured), "horizon", (json_int_t)report->horizon, "phases", (json_int_t)report->phases,
                     "step_operations", (json_int_t)report->step_operations, "machine_code_bytes",
                     (json_int_t)report->machine_code_bytes, "refusal",
                     report->refusal.status != FY_OK ? report->refusal.message : NULL);
}

static json_t *result_json(const fy_engine *engine, const fy_measurement *measured, double load_seconds) {
    json_t *goals = json_array();
    for (size_t role = 0; role < engine->roles; role++)
        goals = fy_json_append(goals, json_real(per_game(measured, (double)measured->goal_sums[role])));
    json_t *result = json_pack("{sI}", "playouts", (json_int_t)measured->played);
    result = fy_json_set(result, "playouts_per_s", json_real(per_second(measured, measured->played)));
    result = fy_json_set(result, "states_per_s", json_real(per_second(measured, measured->moves)));
    result = fy_json_set(result, "mean_length", json_real(per_game(measured, (double)measured->moves)));
    result = fy_json_set(result, "mean_goals", goals);
    result = fy_json_set(result, "load_s", json_real(load_seconds));
    result = fy_json_set(result, "engine", json_string(fy_engine_name(engine)));
    result = fy_json_set(result, "isa", json_string(fy_isa_name(engine->isa)));
    result = fy_json_set(result, "unfinished", json_integer((json_int_t)measured->unfinished));
    result = fy_json_set(result, "stuck", json_integer((json_int_t)measured->stuck));
    result = fy_json_set(result, "threads", json_integer(measured->threads));
    result = fy_json_set(result, "seconds", json_real(measured->seconds));
    return fy_json_set(result, "peak_bytes", json_integer((json_int_t)peak_bytes()));
}

static void print_details(const fy_engine *engine, const fy_measurement *measured) {
    const fy_circuit_report *report = &engine->report;
    printf("peak memory  %.1f MiB\n", (double)peak_bytes() / (1 << 20));
    if (engine->kind == FY_ENGINE_CIRCUIT) {
        printf("lanes        %zu, %.1f%% occupied\n", engine->lanes, 100 * occupancy(measured));
        printf("phases       %zu\n", report->phases);
        printf("code         %s operations a move, ", fy_grouped(report->step_operations).text);
        if (report->machine_code_bytes > 0)
            printf("%zu KiB of machine code\n", (report->machine_code_bytes + 1023) / 1024);
        else
            puts("interpreted");
        if (report->horizon > 0)
            printf("horizon      %s moves\n", fy_grouped(report->horizon).text);
    }
    if (report->refusal.status != FY_OK)
        printf("no circuit   %s\n", report->refusal.message);
    if (report->stage_count > 0)
        printf("\n%-14s %9s %9s %9s %11s %11s\n", "after", "ms", "facts", "moves", "gates", "wires");
    for (const fy_stage *stage = report->stages; stage < report->stages + report->stage_count; stage++)
        printf("%-14s %9.2f %9s %9s %11s %11s\n", stage->name, 1e3 * stage->seconds, fy_grouped(stage->facts).text,
               fy_grouped(stage->moves).text, fy_grouped(stage->gates).text, fy_grouped(stage->wires).text);
}

static void print_result(const fy_engine *engine, const fy_measurement *measured, double load_seconds) {
    const fy_game *game = engine->game;
    printf("playouts     %s a second\n", fy_grouped((uint64_t)llround(per_second(measured, measured->played))).text);
    printf("states       %s a second\n", fy_grouped((uint64_t)llround(per_second(measured, measured->moves))).text);
    printf("mean length  %.2f moves\nmean goals  ", per_game(measured, (double)measured->moves));
    for (size_t role = 0; role < engine->roles; role++)
        printf("%s %s %.2f", role > 0 ? "," : "", fy_brief(game->roles.items[role], game->program.syntax).text,
               per_game(measured, (double)measured->goal_sums[role]));
    printf("\nmeasured     %s games in %.2f s of ", fy_grouped(measured->played).text, measured->seconds);
    if (measured->threads == 1)
        printf("CPU time on one thread\n");
    else
        printf("wall time on %u threads\n", measured->threads);
    printf("engine       %s", fy_engine_name(engine));
    if (engine->kind == FY_ENGINE_CIRCUIT)
        printf(" (%s)", fy_isa_name(engine->isa));
    printf(", loaded in %.1f ms\n", 1e3 * load_seconds);
}

static fy_exit report(const fy_options *options, const fy_engine *engine, const fy_measurement *measured,
                      double load_seconds) {
    if (measured->stuck > 0)
        fy_remark("%s of the %s games got stuck where a role had no legal move; 'ferry check' shows how",
                  fy_grouped(measured->stuck).text, fy_grouped(measured->played).text);
    if (measured->unfinished > measured->stuck)
        fy_remark("%s of the %s games were cut short at %s moves; --depth changes that",
                  fy_grouped(measured->unfinished - measured->stuck).text, fy_grouped(measured->played).text,
                  fy_grouped(measured->max_length).text);
    if (options->json) {
        json_t *result = result_json(engine, measured, load_seconds);
        return fy_json_print(options->verbose ? fy_json_set(result, "details", details_json(engine, measured)) : result,
                             FY_EXIT_YES);
    }
    print_result(engine, measured, load_seconds);
    if (options->verbose)
        print_details(engine, measured);
    return FY_EXIT_YES;
}

/* A circuit that takes too long to build would leave no time to measure anything, so the evaluator stands in. */
static fy_exit open_engine(const fy_options *options, const fy_game *game, fy_engine **engine) {
    fy_budget building = fy_start_budget(options, 0);
    building.deadline += building.deadline > 0 ? FY_GRACE_SECONDS / 2 : 0;
    fy_engine_options wanted = fy_engine_options_from(options, &building);
    if (options->isa != FY_ISA_NONE)
        wanted.kind = FY_ENGINE_CIRCUIT;
    fy_error error;
    fy_status status = fy_engine_open(game, &wanted, engine, &error);
    if (status == FY_STOPPED && wanted.kind == FY_ENGINE_AUTO && !fy_interrupted()) {
        fy_remark("playing on the evaluator, since there was no time to build a circuit; allow more --seconds");
        status = fy_engine_open(game, &(fy_engine_options){.kind = FY_ENGINE_RULES}, engine, &error);
    }
    if (status != FY_OK)
        return fy_complain_at(game->source, &error);
    fy_remark_on_fallback(*engine);
    return FY_EXIT_YES;
}

/* Loading is charged to --seconds only when it takes longer than the grace. */
static fy_budget budget_for_play(const fy_options *options) {
    fy_budget budget = fy_start_budget(options, options->games > 0 ? 0 : DEFAULT_SECONDS);
    if (options->seconds > 0)
        budget.deadline = FY_MIN(fy_wall_seconds() + options->seconds, budget.deadline + 0.8 * FY_GRACE_SECONDS);
    return budget;
}

static fy_exit bench(const fy_options *options, const fy_game *game, double started) {
    fy_engine *engine;
    FY_OR_EXIT(open_engine(options, game, &engine));
    double load_seconds = fy_measuring_clock((unsigned)options->threads) - started;

    fy_measurement measured = {.threads = (unsigned)options->threads,
                               .seed = options->seed,
                               .games = (uint64_t)options->games,
                               .max_length = options->depth > 0 ? (uint32_t)options->depth : DEFAULT_MAX_LENGTH};
    fy_measurement_start(&measured, budget_for_play(options));
    fy_exit verdict = fy_run_job(&engine, fy_measure_playouts, &measured, &measured.limit);
    if (verdict == FY_EXIT_YES)
        verdict = report(options, engine, &measured, load_seconds);
    free(measured.goal_sums);
    fy_engine_free(engine);
    return verdict;
}

fy_exit fy_run_bench(const fy_options *options) {
    if (options->isa != FY_ISA_NONE && options->engine == FY_ENGINE_RULES)
        return fy_usage_error("bench", "--isa picks a kernel of the circuit, so it cannot go with --engine rules");
    double started = fy_measuring_clock((unsigned)options->threads);
    fy_rule_file file;
    FY_OR_EXIT(fy_rule_file_load(&file, options->operands.items[0], options, FY_SHOW_WARNINGS));
    fy_exit verdict = bench(options, file.game, started);
    fy_rule_file_free(&file);
    return verdict;
}
