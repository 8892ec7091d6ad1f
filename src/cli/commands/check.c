/* ferry check: what is wrong with a game, or a table of its levels. */
#include "cli/commands/commands.h"
#include "cli/limits/interrupt.h"
#include "cli/output/check_report.h"
#include "cli/output/level_table.h"
#include "cli/output/progress.h"
#include "session/search.h"
#include "json/reports.h"

static fy_status check(fy_session *session, const fy_options *options, bool screening, fy_check_report *report,
                       fy_error *error) {
    session->budget = fy_start_budget(options, FY_DEFAULT_CHECK_SECONDS);
    fy_state_progress progress = {.job = "checking"};
    fy_status status = fy_session_check(
        session, (fy_check_options){.screening = screening, .progress = fy_show_state_progress, .context = &progress},
        report, error);
    fy_progress_clear();
    return status;
}

static fy_exit verdict_on(const fy_check_report *report, const fy_options *options) {
    size_t faults = fy_findings_count(&report->findings, FY_ERROR);
    if (options->strict)
        faults += fy_findings_count(&report->findings, FY_WARNING);
    return faults > 0 ? FY_EXIT_NO : FY_EXIT_YES;
}

static fy_exit print_result(const fy_session *session, const fy_check_report *report, const fy_options *options) {
    FY_OR_EXIT(options->json ? fy_json_print(fy_json_check_report(session->game, report), FY_EXIT_YES)
                             : fy_print_check_report(session->game, fy_history_now(&session->history), report));
    return verdict_on(report, options);
}

fy_exit fy_check_command(fy_session *session, const fy_options *options) {
    fy_check_report report;
    fy_error error;
    fy_exit result = check(session, options, false, &report, &error) == FY_OK
                         ? print_result(session, &report, options)
                         : fy_complain_at(session->game->source, &error);
    fy_check_report_free(&report);
    return result;
}

typedef struct {
    const fy_options *options;
    const fy_levels *levels;
    fy_level_table table;
    json_t *rows; /* In place of the table, with --json. */
} screening;

/* `report` is NULL if there is none, and the file's diagnostics then say why. */
static fy_exit add_row(screening *self, const fy_level *level, const fy_rule_file *file,
                       const fy_check_report *report) {
    if (!self->options->json)
        return fy_level_table_add(&self->table, level->name, file->game, report);
    json_t *row = json_pack("{so sb}", "file", fy_json_text(level->name), "loaded", report != NULL);
    json_t *fields =
        report ? fy_json_check_report(file->game, report) : fy_json_load_failure(&file->source, &file->diagnostics);
    if (json_object_update_new(row, fields) != 0) {
        json_decref(row);
        row = NULL;
    }
    self->rows = fy_json_append(self->rows, row);
    return FY_EXIT_YES;
}

static fy_exit screen_level(screening *self, const fy_level *level) {
    fy_rule_file file;
    fy_session session = {.settings = fy_settings_from(self->options)};
    fy_check_report report = {0};
    fy_error error;
    fy_exit verdict = fy_level_load(&file, self->levels, level);
    if (verdict == FY_EXIT_YES && (fy_session_open(&session, &file, &error) != FY_OK ||
                                   check(&session, self->options, true, &report, &error) != FY_OK)) {
        fy_report(&file.diagnostics, &error);
        verdict = fy_complain_at(&file.source, &error);
    }
    fy_exit printed = add_row(self, level, &file, verdict == FY_EXIT_YES ? &report : NULL);
    if (verdict == FY_EXIT_YES)
        verdict = verdict_on(&report, self->options);
    fy_check_report_free(&report);
    fy_session_free(&session);
    fy_rule_file_free(&file);
    return FY_MAX(verdict, printed);
}

/* The exit status is the gravest of the levels'. */
static fy_exit screen(const fy_levels *levels, const fy_options *options) {
    screening self = {options, levels, .rows = options->json ? json_array() : NULL};
    if (!options->json)
        FY_OR_EXIT(fy_level_table_start(&self.table, levels));
    fy_exit gravest = FY_EXIT_YES;
    size_t done = 0;
    for (; done < levels->list.count && !fy_interrupted() && !ferror(stdout); done++) {
        fy_exit verdict = screen_level(&self, &levels->list.items[done]);
        gravest = FY_MAX(gravest, verdict);
    }
    if (done < levels->list.count && fy_interrupted()) {
        fy_remark("interrupted after %zu of %zu levels", done, levels->list.count);
        gravest = FY_EXIT_LIMIT;
    }
    return options->json ? fy_json_print(json_pack("{so}", "levels", self.rows), gravest) : gravest;
}

fy_exit fy_run_check(const fy_options *options) {
    fy_levels levels;
    fy_exit verdict = fy_levels_find(&levels, options);
    if (verdict == FY_EXIT_YES)
        verdict = levels.list.count > 0 ? screen(&levels, options)
                                        : fy_with_session(options, FY_HIDE_WARNINGS, fy_check_command);
    fy_levels_free(&levels);
    return verdict;
}
