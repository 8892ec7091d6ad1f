/* ferry page and ferry picture: a game, or a position of it, for someone who does not have ferry. */
#include "page/page.h"

#include "cli/commands/commands.h"
#include "cli/limits/deadline.h"
#include "cli/limits/interrupt.h"
#include "cli/load.h"
#include "cli/output/files.h"
#include "cli/output/inputs.h"
#include "session/solve.h"
#include "view/svg.h"
#include "json/values.h"

#include <strings.h>
#include <sys/stat.h>

/* Appends a document, and sets *report to what --json prints of it. */
typedef fy_exit composer(fy_session *session, const fy_options *options, fy_text *document, json_t **report);

static fy_exit deliver(fy_session *session, const fy_options *options, composer *compose) {
    fy_new_file draft = {0};
    fy_error error;
    if (options->output) {
        fy_deadline_spare_process();
        if (fy_new_file_open(&draft, options->output, &error) != FY_OK)
            return fy_complain(&error);
    }
    session->budget = fy_start_budget(options, 0);
    fy_text document = {0};
    json_t *report = NULL;
    fy_exit result = compose(session, options, &document, &report);
    if (result == FY_EXIT_YES)
        fy_write(options->output ? draft.stream : stdout, document.bytes, document.length);
    if (result == FY_EXIT_YES && options->output && fy_new_file_commit(&draft, &error) != FY_OK)
        result = fy_complain(&error);
    if (result == FY_EXIT_YES && options->json)
        result =
            fy_json_print(fy_json_set(json_incref(report), "bytes", json_integer((json_int_t)document.length)), result);
    json_decref(report);
    fy_text_free(&document);
    fy_new_file_discard(&draft);
    return result;
}

static fy_exit compose_page(fy_session *session, const fy_options *options, fy_text *document, json_t **report) {
    const fy_settings *settings = &session->settings;
    fy_page_options making = {options->title,    options->about, settings->engine,
                              settings->threads, settings->seed, &session->budget};
    fy_page_report made = {0};
    fy_error error;
    fy_progress("making the page");
    fy_status status = fy_write_page(session->game, &making, document, &made, &error);
    fy_progress_clear();
    if (status == FY_OK && fy_interrupted()) /* A page whose search was cut short must not replace a better one. */
        status = fy_fail(&error, FY_STOPPED, FY_NOWHERE, "stopped");
    if (status != FY_OK)
        return fy_complain_at(session->game->source, &error);
    bool bounded = made.border.status != FY_OK;
    if (bounded)
        fy_remark("a very long game may pass what the page can follow, and it then says so: %s", made.border.message);
    if (!made.solved && !made.states && session->game->roles.count == 1)
        fy_remark("no solution was found in time, so the page has only its own search for hints");
    fy_remark_on_turns(session);
    *report =
        json_pack("{ss sI sI sb sb}", "form", made.states ? "table" : "circuit", "states", (json_int_t)made.states,
                  "gates", (json_int_t)made.gates, "solved", made.solved, "bounded", bounded);
    return FY_EXIT_YES;
}

static fy_exit compose_picture(fy_session *session, const fy_options *options, fy_text *document, json_t **report) {
    fy_solution solution = {0};
    fy_error error;
    fy_status status = options->solution
                           ? fy_session_solve(session, (fy_solve_request){.depth = FY_ANY_DEPTH}, &solution, &error)
                           : FY_OK;
    bool solved = solution.found && (solution.goals.count == 1 ? solution.goals.items[0] >= FY_WIN : solution.proven);
    if (status == FY_OK && (solved || !options->solution))
        status = fy_write_svg(session->game, &session->game->initial, solution.lines.items, solution.length, document,
                              &error);
    bool finished = solution.end == FY_SEARCH_FINISHED;
    *report = json_pack("{sI}", "frames", (json_int_t)solution.length + 1);
    fy_solution_free(&solution);
    if (status != FY_OK)
        return fy_complain_at(session->game->source, &error);
    if (solved || !options->solution)
        return FY_EXIT_YES;
    fy_fail(&error, FY_INVALID, FY_NOWHERE, "there is nothing to animate: %s",
            finished ? "no win or single line of best play was found"
                     : "the search was stopped before it found a win or proved best play");
    fy_suggest(&error, "'ferry solve' says %s", finished ? "what can be had" : "how far it comes");
    fy_complain(&error);
    return finished ? FY_EXIT_NO : FY_EXIT_LIMIT;
}

/* Another name is likelier a slip than a wish, and may be that of a rule file. A device or a pipe has no extension. */
static bool suits(const char *path, const char *extension) {
    struct stat earlier;
    if (stat(path, &earlier) == 0 && !S_ISREG(earlier.st_mode))
        return true;
    const char *own = strrchr(path, '.');
    return own &&
           (strcasecmp(own, extension) == 0 || (strcasecmp(own, ".htm") == 0 && strcmp(extension, ".html") == 0));
}

static fy_exit check_output(const fy_options *options, const char *command, const char *extension) {
    fy_error error;
    if (!options->output)
        return options->json || fy_is_terminal(stdout)
                   ? fy_usage_error(command, "name the file to write, with -o NAME%s", extension)
                   : FY_EXIT_YES;
    if (fy_check_not_input(options->output, &error) != FY_OK)
        return fy_complain(&error);
    return suits(options->output, extension) ? FY_EXIT_YES
                                             : fy_usage_error(command, "cannot write a %s as %s; end its name in %s",
                                                              command, options->output, extension);
}

static fy_exit make_page(fy_session *session, const fy_options *options) {
    FY_OR_EXIT(check_output(options, "page", ".html"));
    return deliver(session, options, compose_page);
}

static fy_exit make_picture(fy_session *session, const fy_options *options) {
    FY_OR_EXIT(check_output(options, "picture", ".svg"));
    return deliver(session, options, compose_picture);
}

fy_exit fy_run_page(const fy_options *options) {
    return fy_with_session(options, FY_SHOW_WARNINGS, make_page);
}

fy_exit fy_run_picture(const fy_options *options) {
    return fy_with_session(options, FY_SHOW_WARNINGS, make_picture);
}
