#include "cli/load.h"

#include "cli/bundled_games.h"
#include "cli/limits/deadline.h"
#include "cli/limits/interrupt.h"
#include "cli/output/inputs.h"
#include "syntax/render.h"
#include "json/match.h"
#include "json/reports.h"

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

static void remark(const char *message, const fy_source *source, const fy_error *reason) {
    if (!reason || reason->span.end == 0) {
        fy_remark("%s%s%s", message, reason ? ": " : "", reason ? reason->message : "");
        return;
    }
    fy_remark("%s%s", message, reason->status == FY_INVALID ? ", since play can raise an error" : "");
    fy_text text = {0};
    fy_render_diagnostic(&text, source, &(fy_diagnostic){.severity = FY_NOTE, .detail = *reason},
                         fy_use_colour(stderr));
    show(&text);
}

fy_settings fy_settings_from(const fy_options *options) {
    return (fy_settings){.engine = (fy_engine_kind)options->engine,
                         .isa = (fy_isa)options->isa,
                         .threads = (unsigned)options->threads,
                         .seed = options->seed,
                         .colour = fy_use_colour(stdout),
                         .remark = remark};
}

static fy_status load_inputs(fy_rule_file *file, fy_text_input *rules, const char *path, const fy_options *options) {
    size_t count = 0;
    rules[count++].path = path;
    for (size_t i = 0; i < options->with.count; i++)
        rules[count++].path = options->with.items[i];
    for (size_t i = 0; i < options->define.count; i++)
        rules[count++] = (fy_text_input){.text = options->define.items[i], .size = strlen(options->define.items[i])};
    fy_budget budget = fy_budget_from(options, 0);
    budget.deadline = fy_budget_with_grace(&budget).deadline;
    FY_TRY(fy_rule_file_load(file, &(fy_rule_input){rules, count, .syntax = (fy_syntax)options->syntax}, &budget));
    return options->start ? fy_record_start(file, &(fy_text_input){.path = options->start}, NULL) : FY_OK;
}

/* Which files are read is known only afterwards. They are protected whether they loaded or not. */
static fy_status load_path(fy_rule_file *file, const char *path, const fy_options *options, bool *output_is_input) {
    fy_error error;
    *file = (fy_rule_file){0};
    *output_is_input = fy_protect_input(path, &error) != FY_OK;
    if (*output_is_input)
        return fy_report(&file->diagnostics, &error);
    fy_text_input *rules = FY_ALLOCATE(fy_text_input, 1 + options->with.count + options->define.count);
    fy_status status = rules ? load_inputs(file, rules, path, options) : fy_report_out_of_memory(&file->diagnostics);
    free(rules);
    for (size_t i = 0; i < file->source.more.count && !*output_is_input; i++) {
        const fy_source_part *part = &file->source.more.items[i];
        *output_is_input = part->identity.is_file && fy_protect_input(part->name, &error) != FY_OK;
    }
    return *output_is_input ? fy_report(&file->diagnostics, &error) : status;
}

/* A file of the user's own comes before a bundled game of the same name. */
static fy_status load_path_or_bundled(fy_rule_file *file, const char *name, const fy_options *options,
                                      bool *output_is_input) {
    if (strcmp(name, "-") == 0 || fy_is_file(name))
        return load_path(file, name, options, output_is_input);
    fy_bundled_games catalog;
    fy_bundled_games_open(&catalog);
    const fy_bundled_game *bundled = fy_bundled_games_find(&catalog, name);
    fy_status status = load_path(file, bundled ? bundled->path : name, options, output_is_input);
    if (status != FY_OK && !bundled && file->diagnostics.list.count > 0 && access(name, F_OK) != 0)
        fy_bundled_games_suggest(&catalog, name, &file->diagnostics.list.items[0].detail);
    fy_bundled_games_free(&catalog);
    return status;
}

fy_exit fy_load_named(fy_rule_file *file, const char *name, const fy_options *options, fy_warning_policy policy) {
    bool output_is_input = false;
    fy_status status = load_path_or_bundled(file, name, options, &output_is_input);
    if (status != FY_OK || policy == FY_SHOW_WARNINGS)
        fy_show_diagnostics(&file->source, &file->diagnostics);
    if (status != FY_OK && options->json && !output_is_input)
        return fy_json_print(fy_json_load_failure(&file->source, &file->diagnostics), fy_exit_for(status));
    return fy_exit_for(status);
}

void fy_remark_on_turns(fy_session *session) {
    fy_error advice = {0}, ignored;
    if (fy_history_look(&session->history, &ignored) != FY_OK || session->history.position.terminal)
        return;
    for (size_t role = 0; role < session->game->roles.count; role++)
        if (fy_history_legal(&session->history, role).count == 0)
            fy_suggest_waiting(session->game, fy_history_now(&session->history), role, &advice);
    fflush(stdout);
    if (advice.help[0])
        fy_remark("%s", advice.help);
}

fy_exit fy_with_session(const fy_options *options, fy_warning_policy policy, fy_session_command *run) {
    if (options->seconds > 0)
        fy_deadline_start(options->seconds);
    fy_rule_file file;
    fy_session session = {.settings = fy_settings_from(options)};
    fy_error error;
    fy_exit verdict = fy_load_named(&file, options->operands.items[0], options, policy);
    if (verdict == FY_EXIT_YES)
        verdict = fy_session_open(&session, &file, &error) == FY_OK ? run(&session, options) : fy_complain(&error);
    fy_session_free(&session);
    fy_rule_file_free(&file);
    return verdict;
}
