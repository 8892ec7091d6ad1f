/* ferry check: what is wrong with a game. */
#include "cli/commands/commands.h"
#include "cli/limits/interrupt.h"
#include "cli/load.h"
#include "cli/output/check_report.h"
#include "session/search.h"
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

fy_exit fy_check_command(fy_session *session, const fy_options *options) {
    session->budget = fy_start_budget(options, FY_DEFAULT_CHECK_SECONDS);
    double due = fy_wall_seconds() + PROGRESS_INTERVAL;
    fy_check_report report;
    fy_error error;
    fy_status status =
        fy_session_check(session, (fy_check_options){.progress = show_progress, .context = &due}, &report, &error);
    fy_progress_clear();
    fy_exit result = status == FY_OK ? print_result(session->game, fy_history_now(&session->history), &report, options)
                                     : fy_complain_at(session->game->source, &error);
    fy_check_report_free(&report);
    return result;
}

fy_exit fy_run_check(const fy_options *options) {
    return fy_with_session(options, FY_HIDE_WARNINGS, fy_check_command);
}
