/* The perft command: counts the lines of play of each length. */
#include "search/core/perft.h"

#include "cli/limits/interrupt.h"
#include "cli/load.h"
#include "cli/options/arguments.h"
#include "json/values.h"

enum { DEEPEST = 1000000 };

typedef struct {
    const fy_options *options;
    fy_budget budget;
    int depth;
    uint64_t *counts;
} job;

static fy_status count_lines(const fy_engine *engine, void *context, fy_error *error) {
    job *self = context;
    return fy_perft(engine, engine->start, (uint32_t)self->depth, (unsigned)self->options->threads, &self->budget,
                    self->counts, error);
}

static fy_exit print_counts(const job *self, const fy_engine *engine) {
    if (!self->options->json) {
        printf("%5s  %25s\n", "moves", "lines");
        for (int ply = 0; ply < self->depth; ply++)
            printf("%5d  %25s\n", ply + 1, fy_grouped(self->counts[ply]).text);
        return FY_EXIT_YES;
    }
    json_t *counts = json_array();
    for (int ply = 0; counts && ply < self->depth; ply++)
        counts = fy_json_append(counts, json_integer((json_int_t)self->counts[ply]));
    return fy_json_print(json_pack("{so ss}", "counts", counts, "engine", fy_engine_name(engine)), FY_EXIT_YES);
}

static fy_exit run(job *self, const fy_game *game) {
    self->budget = fy_start_budget(self->options, 0);
    fy_engine_options engine_options = fy_engine_options_from(self->options, &self->budget);
    engine_options.brief = self->depth <= 2;
    fy_engine *engine;
    FY_OR_EXIT(fy_open_engine(game, &engine_options, &engine));
    fy_exit result = fy_run_job(&engine, count_lines, self, &self->budget);
    if (result == FY_EXIT_YES)
        result = print_counts(self, engine);
    fy_engine_free(engine);
    return result;
}

fy_exit fy_run_perft(const fy_options *options) {
    job self = {.options = options};
    fy_error error;
    if (fy_parse_number("DEPTH", options->operands.items[1], 0, DEEPEST, &self.depth, &error) != FY_OK)
        return fy_usage_error("perft", "%s", error.message);
    fy_rule_file file;
    FY_OR_EXIT(fy_rule_file_load(&file, options->operands.items[0], options, FY_SHOW_WARNINGS));
    self.counts = FY_ALLOCATE(uint64_t, self.depth);
    fy_out_of_memory(&error);
    fy_exit result = self.counts ? run(&self, file.game) : fy_complain(&error);
    free(self.counts);
    fy_rule_file_free(&file);
    return result;
}
