/* ferry bench: how fast random games are played. */
#include "cli/commands/commands.h"
#include "cli/limits/interrupt.h"
#include "cli/load.h"
#include "session/measure.h"
#include "syntax/print.h"
#include "json/results.h"

#include <math.h>

enum { DEFAULT_SECONDS = 2, DEFAULT_MAX_LENGTH = 10000 };

static double started; /* Before the rules were read, on the measuring clock. */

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

static void print_details(const fy_engine *engine, const fy_measurement *measured) {
    const fy_circuit_report *report = &engine->report;
    printf("peak memory  %.1f MiB\n", (double)measured->peak_bytes / (1 << 20));
    if (engine->kind == FY_ENGINE_CIRCUIT) {
        printf("lanes        %zu, %.1f%% occupied\n", engine->lanes, 100 * fy_occupancy(measured));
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

static void print_result(const fy_engine *engine, const fy_measurement *measured) {
    const fy_game *game = engine->game;
    printf("playouts     %s a second\n", fy_grouped((uint64_t)llround(fy_per_second(measured, measured->played))).text);
    printf("states       %s a second\n", fy_grouped((uint64_t)llround(fy_per_second(measured, measured->moves))).text);
    printf("mean length  %.2f moves\nmean goals  ", fy_per_game(measured, (double)measured->moves));
    for (size_t role = 0; role < engine->roles; role++)
        printf("%s %s %.2f", role > 0 ? "," : "", fy_brief(game->roles.items[role], game->program.syntax).text,
               fy_per_game(measured, (double)measured->goal_sums[role]));
    printf("\nmeasured     %s games in %.2f s of ", fy_grouped(measured->played).text, measured->seconds);
    if (measured->threads == 1)
        printf("CPU time on one thread\n");
    else
        printf("wall time on %u threads\n", measured->threads);
    printf("engine       %s", fy_engine_name(engine));
    if (engine->kind == FY_ENGINE_CIRCUIT)
        printf(" (%s)", fy_isa_name(engine->isa));
    printf(", loaded in %.1f ms\n", 1e3 * measured->load_seconds);
}

static fy_exit report(const fy_options *options, const fy_engine *engine, const fy_measurement *measured) {
    if (measured->stuck > 0)
        fy_remark("%s of the %s games got stuck where a role had no legal move; 'ferry check' shows how",
                  fy_grouped(measured->stuck).text, fy_grouped(measured->played).text);
    if (measured->unfinished > measured->stuck)
        fy_remark("%s of the %s games were cut short at %s moves; --depth changes that",
                  fy_grouped(measured->unfinished - measured->stuck).text, fy_grouped(measured->played).text,
                  fy_grouped(measured->max_length).text);
    if (options->json)
        return fy_json_print(fy_json_measurement(engine, measured, options->verbose), FY_EXIT_YES);
    print_result(engine, measured);
    if (options->verbose)
        print_details(engine, measured);
    return FY_EXIT_YES;
}

/* Loading is charged to --seconds only when it takes longer than the grace. */
static fy_budget budget_for_play(const fy_options *options) {
    fy_budget budget = fy_start_budget(options, options->games > 0 ? 0 : DEFAULT_SECONDS);
    if (options->seconds > 0)
        budget.deadline = FY_MIN(fy_wall_seconds() + options->seconds, budget.deadline + 0.8 * FY_GRACE_SECONDS);
    return budget;
}

static fy_exit bench(fy_session *session, const fy_options *options) {
    fy_measurement measured = {.games = (uint64_t)options->games,
                               .max_length = options->depth > 0 ? (uint32_t)options->depth : DEFAULT_MAX_LENGTH};
    if (options->isa != FY_ISA_NONE)
        session->settings.engine = FY_ENGINE_CIRCUIT;
    session->budget = fy_start_budget(options, 0);
    session->budget.deadline += session->budget.deadline > 0 ? FY_GRACE_SECONDS / 2 : 0;
    fy_error error;
    if (fy_session_prepare_to_measure(session, &error) != FY_OK)
        return fy_complain_at(session->game->source, &error);
    measured.load_seconds = fy_measuring_clock((unsigned)options->threads) - started;
    session->budget = budget_for_play(options);
    fy_status status = fy_session_measure(session, &measured, &error);
    measured.peak_bytes = peak_bytes();
    fy_exit verdict =
        status == FY_OK ? report(options, session->engine, &measured) : fy_complain_at(session->game->source, &error);
    free(measured.goal_sums);
    return verdict;
}

fy_exit fy_run_bench(const fy_options *options) {
    if (options->isa != FY_ISA_NONE && options->engine == FY_ENGINE_RULES)
        return fy_usage_error("bench", "--isa picks a kernel of the circuit, so it cannot go with --engine rules");
    started = fy_measuring_clock((unsigned)options->threads);
    return fy_with_session(options, FY_SHOW_WARNINGS, bench);
}
