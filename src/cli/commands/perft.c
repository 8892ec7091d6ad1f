/* ferry perft: counts the lines of play of each length. */
#include "cli/limits/interrupt.h"
#include "cli/load.h"
#include "cli/options/arguments.h"
#include "session/search.h"
#include "json/results.h"

enum { DEEPEST = 1000000 };

static fy_exit print_counts(const fy_session *session, const uint64_t *counts, const fy_options *options) {
    if (options->json)
        return fy_json_print(fy_json_perft(session->engine, counts, (size_t)options->depth), FY_EXIT_YES);
    printf("%5s  %25s\n", "moves", "lines");
    for (int ply = 0; ply < options->depth; ply++)
        printf("%5d  %25s\n", ply + 1, fy_grouped(counts[ply]).text);
    return FY_EXIT_YES;
}

static fy_exit perft(fy_session *session, const fy_options *options) {
    session->budget = fy_start_budget(options, 0);
    uint64_t *counts = FY_ALLOCATE(uint64_t, options->depth);
    fy_error error;
    fy_status status =
        counts ? fy_session_perft(session, (uint32_t)options->depth, counts, &error) : fy_out_of_memory(&error);
    fy_exit result =
        status == FY_OK ? print_counts(session, counts, options) : fy_complain_at(session->game->source, &error);
    free(counts);
    return result;
}

fy_exit fy_run_perft(const fy_options *options) {
    fy_options with_depth = *options;
    fy_error error;
    if (fy_parse_number("DEPTH", options->operands.items[1], 0, DEEPEST, &with_depth.depth, &error) != FY_OK)
        return fy_usage_error("perft", "%s", error.message);
    return fy_with_session(&with_depth, FY_SHOW_WARNINGS, perft);
}
