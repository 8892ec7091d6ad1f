#include "cli/load.h"

#include "cli/bundled_games.h"
#include "cli/limits/deadline.h"
#include "cli/limits/interrupt.h"
#include "cli/output/inputs.h"
#include "syntax/render.h"

#include <string.h>
#include <unistd.h>

static void show(fy_text *text) {
    fflush(stdout);
    fy_progress_clear();
    fy_print_text(stderr, text);
}

fy_exit fy_complain_at(const fy_source *source, const fy_error *error) {
    if (error->span.end == 0)
        return fy_complain(error);
    fy_text text = {0};
    fy_render_diagnostic(&text, source, &(fy_diagnostic){.severity = FY_ERROR, .detail = *error},
                         fy_use_colour(stderr));
    show(&text);
    return fy_exit_for(error->status);
}

fy_exit fy_show_diagnostics(const fy_source *source, const fy_diagnostics *diagnostics) {
    fy_text text = {0};
    fy_render_diagnostics(&text, source, diagnostics, fy_use_colour(stderr));
    show(&text);
    if (diagnostics->status == FY_MEMORY)
        fy_advise_on_memory("ferry");
    return fy_exit_for(diagnostics->status);
}

static fy_exit abandon(fy_rule_file *file, fy_status status) {
    fy_show_diagnostics(&file->source, &file->diagnostics);
    fy_rule_file_free(file);
    return fy_exit_for(status);
}

static fy_status read_input(fy_rule_file *file, const char *path) {
    fy_error error;
    FY_TRY(fy_source_read(&file->source, path, &file->diagnostics));
    return fy_protect_input(path, &error) == FY_OK ? FY_OK : fy_report(&file->diagnostics, &error);
}

/* A file of the user's own comes before a bundled game of the same name. */
static fy_status read_path_or_bundled(fy_rule_file *file, const char *name) {
    if (strcmp(name, "-") == 0 || fy_is_file(name))
        return read_input(file, name);
    fy_bundled_games catalog;
    fy_bundled_games_open(&catalog);
    const fy_bundled_game *bundled = fy_bundled_games_find(&catalog, name);
    fy_status status = read_input(file, bundled ? bundled->path : name);
    if (status != FY_OK && !bundled && file->diagnostics.list.count > 0 && access(name, F_OK) != 0)
        fy_bundled_games_suggest(&catalog, name, &file->diagnostics.list.items[0].detail);
    fy_bundled_games_free(&catalog);
    return status;
}

static fy_exit read_rule_file(fy_rule_file *file, const char *name) {
    *file = (fy_rule_file){0};
    fy_status status = read_path_or_bundled(file, name);
    return status == FY_OK ? FY_EXIT_YES : abandon(file, status);
}

fy_exit fy_rule_file_load_within(fy_rule_file *file, const char *name, fy_syntax syntax, fy_budget budget,
                                 fy_warning_policy policy) {
    budget.deadline = fy_budget_with_grace(&budget).deadline;
    FY_OR_EXIT(read_rule_file(file, name));
    fy_status status = fy_game_load_within(&file->source, syntax, &budget, &file->game, &file->diagnostics);
    if (status != FY_OK)
        return abandon(file, status);
    if (policy == FY_SHOW_WARNINGS)
        fy_show_diagnostics(&file->source, &file->diagnostics);
    return FY_EXIT_YES;
}

fy_exit fy_rule_file_load(fy_rule_file *file, const char *name, const fy_options *options, fy_warning_policy policy) {
    if (options->seconds > 0)
        fy_deadline_start(options->seconds);
    return fy_rule_file_load_within(file, name, (fy_syntax)options->syntax, fy_budget_from(options, 0), policy);
}

void fy_rule_file_free(fy_rule_file *file) {
    if (file->game)
        fy_game_free(file->game);
    fy_diagnostics_free(&file->diagnostics);
    fy_source_free(&file->source);
    *file = (fy_rule_file){0};
}

fy_engine_options fy_engine_options_from(const fy_options *options, const fy_budget *budget) {
    return (fy_engine_options){.kind = (fy_engine_kind)options->engine,
                               .isa = (fy_isa)options->isa,
                               .alone = !options->game_shared,
                               .budget = budget};
}

void fy_remark_on_fallback(const fy_engine *engine) {
    if (engine->kind == FY_ENGINE_RULES && engine->report.refusal.status != FY_OK)
        fy_remark("playing on the evaluator, without a circuit: %s", engine->report.refusal.message);
}

fy_exit fy_open_engine(const fy_game *game, const fy_engine_options *options, fy_engine **engine) {
    fy_error error;
    if (fy_engine_open(game, options, engine, &error) != FY_OK)
        return fy_complain_at(game->source, &error);
    fy_remark_on_fallback(*engine);
    return FY_EXIT_YES;
}

fy_exit fy_run_job(fy_engine **engine, fy_engine_job *job, void *context, const fy_budget *budget) {
    fy_error error;
    bool was_circuit = (*engine)->kind == FY_ENGINE_CIRCUIT;
    fy_status status = fy_engine_run(engine, job, context, budget, &error);
    fy_progress_clear();
    if (was_circuit)
        fy_remark_on_fallback(*engine);
    return status == FY_OK ? FY_EXIT_YES : fy_complain_at((*engine)->game->source, &error);
}
