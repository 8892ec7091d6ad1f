/* ferry graph: a picture of the states. */
#include "cli/commands/commands.h"
#include "cli/limits/deadline.h"
#include "cli/limits/interrupt.h"
#include "cli/load.h"
#include "cli/output/files.h"
#include "cli/output/picture.h"
#include "session/search.h"
#include "json/reports.h"

static fy_exit deliver(fy_chart *chart, const fy_options *options, fy_new_file *draft) {
    fy_error error;
    fy_status status = FY_OK;
    if (options->output)
        status = fy_write_picture(chart, fy_picture_format(options->output), draft->stream, &error);
    else if (!options->json)
        status = fy_write_picture(chart, "dot", stdout, &error);
    if (status == FY_OK && options->output)
        status = fy_new_file_commit(draft, &error);
    json_t *report = NULL;
    if (status == FY_OK && options->json)
        status = fy_json_chart(chart, &report, &error);
    if (status != FY_OK)
        return fy_complain_at(chart->engine->game->source, &error);
    return options->json ? fy_json_print(report, FY_EXIT_YES) : FY_EXIT_YES;
}

static void advise(const fy_chart *chart, const fy_options *options) {
    fflush(stdout);
    if (chart->counter)
        fy_remark("%s only counts the moves; --ignore %s merges the states that differ in nothing else",
                  chart->counter->name, chart->counter->name);
    if (options->ignore.count > 0 && chart->facts.count > 0 && !chart->ignored_any)
        fy_remark("--ignore changed nothing: no fact in the graph is called %s", options->ignore.items[0]);
}

static fy_exit draw(fy_session *session, const fy_options *options, fy_new_file *draft) {
    fy_error error;
    session->budget = fy_start_budget(options, 0);
    if (fy_session_need_engine(session, fy_history_now(&session->history), true, &error) != FY_OK)
        return fy_complain_at(session->game->source, &error);
    fy_chart chart = {.options = {.depth = options->depth == FY_NOT_GIVEN ? UINT32_MAX : (uint32_t)options->depth,
                                  .ignored = options->ignore.items,
                                  .ignored_count = options->ignore.count,
                                  .every_round = options->animate,
                                  .without_utilities = options->no_utilities,
                                  .without_solution = options->no_solution,
                                  .threads = (unsigned)options->threads,
                                  .budget = &session->budget}};
    fy_exit result = fy_session_run(session, fy_chart_build, &chart, &error) == FY_OK
                         ? deliver(&chart, options, draft)
                         : fy_complain_at(session->game->source, &error);
    advise(&chart, options);
    fy_chart_free(&chart);
    return result;
}

static fy_exit check_usage(const fy_options *options) {
    const char *format = options->output ? fy_picture_format(options->output) : "dot";
    if (!format)
        return fy_usage_error("graph", "cannot tell a format from the name %s; end it in .dot, .svg, .png or .pdf",
                              options->output);
    if (options->animate && strcmp(format, "png") != 0)
        return fy_usage_error("graph", "--animate writes an animated PNG, so it needs -o NAME.png");
    return FY_EXIT_YES;
}

fy_exit fy_graph_command(fy_session *session, const fy_options *options) {
    FY_OR_EXIT(check_usage(options));
    if (options->output)
        fy_deadline_spare_process();
    fy_new_file draft = {0};
    fy_error error;
    if (options->output && fy_new_file_open(&draft, options->output, &error) != FY_OK)
        return fy_complain(&error);
    fy_exit result = draw(session, options, &draft);
    fy_new_file_discard(&draft);
    return result;
}

fy_exit fy_run_graph(const fy_options *options) {
    return fy_with_session(options, FY_SHOW_WARNINGS, fy_graph_command);
}
