/* ferry compare: what an edit has changed. */
#include "cli/commands/commands.h"
#include "cli/limits/interrupt.h"
#include "cli/load.h"
#include "cli/output/comparison.h"
#include "cli/output/progress.h"
#include "session/design.h"
#include "session/search.h"
#include "json/design.h"
#include "json/reports.h"

/* Of the whole time: what is kept back for both summaries, and the most that either takes. */
static const double SUMMARY_SHARE = 0.1;

static fy_exit verdict_on(const fy_comparison *comparison) {
    static const fy_exit verdicts[] = {[FY_GAMES_UNDECIDED] = FY_EXIT_LIMIT,
                                       [FY_GAMES_SAME] = FY_EXIT_YES,
                                       [FY_GAMES_DIFFERENT] = FY_EXIT_NO,
                                       [FY_GAMES_BROKEN] = FY_EXIT_INVALID};
    return verdicts[comparison->verdict];
}

static fy_exit print_json(const fy_compared_games *compared, const fy_comparison *comparison) {
    json_t *summaries = json_array();
    for (size_t side = 0; side < FY_SIDES; side++)
        summaries =
            fy_json_append(summaries, compared->summaries[side]
                                          ? fy_json_check_report(compared->games[side], compared->summaries[side])
                                          : json_null());
    if (comparison->verdict == FY_GAMES_BROKEN)
        fy_complain_at(compared->games[comparison->obstacle_side]->source, &comparison->obstacle);
    return fy_json_print(fy_json_set(fy_json_comparison(compared->games, comparison), "summaries", summaries),
                         FY_EXIT_YES);
}

/* The verdict is printed first, and stands without a summary. So one that cannot be had is left out. */
static fy_exit report(fy_session *const *sessions, const fy_options *options, const fy_comparison *comparison,
                      const fy_budget *whole, double summary_seconds) {
    fy_compared_games compared = {options->operands.items, .games = {sessions[0]->game, sessions[1]->game}};
    if (!options->json) {
        FY_OR_EXIT(fy_print_comparison(&compared, comparison));
        fflush(stdout);
    }
    fy_check_report summaries[FY_SIDES];
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_error error;
        fy_session *session = sessions[side];
        session->budget = fy_budget_share(whole, 1.0 / (double)(FY_SIDES - side));
        session->budget.deadline = FY_MIN(session->budget.deadline, fy_wall_seconds() + summary_seconds);
        if (fy_session_check(session, (fy_check_options){0}, &summaries[side], &error) == FY_OK &&
            summaries[side].explored.states > 0)
            compared.summaries[side] = &summaries[side];
    }
    fy_exit printed = options->json ? print_json(&compared, comparison) : fy_print_summaries(&compared);
    for (size_t side = 0; side < FY_SIDES; side++)
        fy_check_report_free(&summaries[side]);
    return printed == FY_EXIT_YES ? verdict_on(comparison) : printed;
}

static fy_exit compare(fy_session *older, fy_session *newer, const fy_options *options) {
    fy_budget whole = fy_start_budget(options, FY_DEFAULT_COMPARE_SECONDS);
    double summary_seconds = SUMMARY_SHARE * (whole.deadline - fy_wall_seconds());
    older->budget = newer->budget = fy_budget_share(&whole, 1 - SUMMARY_SHARE);
    fy_session *sessions[FY_SIDES] = {older, newer};
    fy_state_progress progress = {.job = "comparing"};
    fy_comparison comparison;
    fy_error error;
    fy_status status =
        fy_session_compare(older, newer, (fy_compare_options){.progress = fy_show_state_progress, .context = &progress},
                           &comparison, &error);
    fy_progress_clear();
    fy_exit verdict = status == FY_OK ? report(sessions, options, &comparison, &whole, summary_seconds)
                                      : fy_complain_at(sessions[comparison.obstacle_side]->game->source, &error);
    fy_comparison_free(&comparison);
    return verdict;
}

static fy_exit load_and_compare(fy_session *older, const fy_options *options) {
    fy_rule_file file;
    fy_session newer = {.settings = older->settings};
    fy_error error;
    fy_exit verdict = fy_load_named(&file, options->operands.items[FY_NEW_SIDE], options, FY_SHOW_WARNINGS);
    if (verdict == FY_EXIT_YES)
        verdict =
            fy_session_open(&newer, &file, &error) == FY_OK ? compare(older, &newer, options) : fy_complain(&error);
    fy_session_free(&newer);
    fy_rule_file_free(&file);
    return verdict;
}

fy_exit fy_run_compare(const fy_options *options) {
    if (strcmp(options->operands.items[FY_OLD_SIDE], "-") == 0 &&
        strcmp(options->operands.items[FY_NEW_SIDE], "-") == 0)
        return fy_usage_error("compare", "only one of the games can come from standard input");
    return fy_with_session(options, FY_SHOW_WARNINGS, load_and_compare);
}
