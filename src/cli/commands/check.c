#include "cli/commands/check.h"

#include "cli/commands/commands.h"
#include "cli/limits/interrupt.h"
#include "cli/output/check_report.h"
#include "json/reports.h"

static const double PROGRESS_INTERVAL = 0.2;

static void show_progress(void *context, size_t states) {
    double *due = context, now = fy_wall_seconds();
    if (now < *due)
        return;
    *due = now + PROGRESS_INTERVAL;
    fy_progress("checking: %s states", fy_grouped(states).text);
}

static fy_exit print_result(const fy_game *game, const fy_term_vector *start, const fy_check_report *report,
                            const fy_options *options) {
    size_t faults = fy_findings_count(&report->findings, FY_ERROR);
    if (options->strict)
        faults += fy_findings_count(&report->findings, FY_WARNING);
    FY_OR_EXIT(options->json ? fy_json_print(fy_json_check_report(game, report), FY_EXIT_YES)
                             : fy_print_check_report(game, start, report));
    return faults > 0 ? FY_EXIT_NO : FY_EXIT_YES;
}

fy_exit fy_check_file(const fy_rule_file *file, const fy_term_vector *start, const fy_options *options) {
    fy_budget budget = fy_start_budget(options, FY_DEFAULT_CHECK_SECONDS);
    double due = fy_wall_seconds() + PROGRESS_INTERVAL;
    fy_check_options checking = {.engine = fy_engine_options_from(options, &budget),
                                 .threads = (unsigned)options->threads,
                                 .seed = options->seed,
                                 .warnings = &file->diagnostics,
                                 .progress = show_progress,
                                 .context = &due};
    checking.engine.start = start;
    fy_check_report report;
    fy_error error;
    fy_status status = fy_check(file->game, &checking, &report, &error);
    fy_progress_clear();
    fy_exit result = status == FY_OK ? print_result(file->game, start ? start : &file->game->initial, &report, options)
                                     : fy_complain_at(&file->source, &error);
    fy_check_report_free(&report);
    return result;
}

fy_exit fy_run_check(const fy_options *options) {
    fy_rule_file file;
    FY_OR_EXIT(fy_rule_file_load(&file, options->operands.items[0], options, FY_HIDE_WARNINGS));
    fy_exit result = fy_check_file(&file, NULL, options);
    fy_rule_file_free(&file);
    return result;
}
