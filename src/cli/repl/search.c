/* The commands that look ahead. Each opens an engine from the present position, and lets it go afterwards. */
#include "session/search.h"
#include "cli/limits/interrupt.h"
#include "cli/options/arguments.h"
#include "cli/repl/arguments.h"
#include "cli/repl/chance.h"
#include "cli/repl/commands.h"
#include "cli/repl/moves.h"
#include "cli/repl/show.h"
#include "session/solve.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { HINT_SECONDS = 3, SOLVE_SECONDS = 10, EXPECT_SECONDS = 60 };

static fy_status with_options(fy_repl *repl, size_t most_operands, fy_repl_option_user *search) {
    fy_terms_mark mark = fy_terms_now(repl->game->terms);
    fy_status status = fy_repl_with_options(repl, repl->argument, most_operands, search);
    fy_session_end_search(&repl->session, &mark);
    return status;
}

static void show_worth(fy_text *out, const fy_valuation *ranked) {
    if (ranked->outcome == FY_ENDLESS)
        fy_text_format(out, "%3.10g, as play never ends", ranked->utility);
    else
        fy_text_format(out, "%3.10g in %u", ranked->utility, ranked->distance);
    fy_text_add(out, ranked->outcome == FY_ESTIMATED ? "  (estimate)\n"
                     : ranked->exact                 ? "\n"
                     : ranked->proven                ? "  (the distance is an estimate)\n"
                                                     : "  (not proven)\n");
}

static fy_status show_ranking(fy_repl *repl, size_t role, const fy_ranking *ranking) {
    if (ranking->moves.count == 0)
        return FY_REFUSE(repl, "no move can be made, since some role has none that is legal");
    FY_NEED(FY_RESIZE(&repl->listing, ranking->moves.count), &repl->error);
    int width = 0;
    bool estimated = false;
    for (size_t i = 0; i < ranking->moves.count; i++) {
        repl->listing.items[i] = (fy_listed_move){role, ranking->moves.items[i].move};
        width = FY_MAX(width, (int)strlen(fy_repl_brief(repl, ranking->moves.items[i].move).text));
        estimated |= ranking->moves.items[i].value.outcome == FY_ESTIMATED;
    }
    if (repl->game->roles.count > 1)
        fy_text_format(&repl->out, "For %s:\n", fy_repl_brief(repl, repl->game->roles.items[role]).text);
    for (size_t i = 0; i < ranking->moves.count; i++) {
        if (fy_repl_uses_numbers(repl))
            fy_text_format(&repl->out, "%3zu.", i + 1);
        fy_text_format(&repl->out, " %-*s  ", width, fy_repl_brief(repl, ranking->moves.items[i].move).text);
        show_worth(&repl->out, &ranking->moves.items[i].value);
    }
    if (estimated)
        fy_text_format(&repl->out, "Estimates come from looking %u move%s ahead, at %s states.\n", ranking->depth,
                       fy_plural(ranking->depth), fy_grouped(ranking->states).text);
    return FY_OK;
}

/* In a large game the estimates may all be equal, and then random games tell more. */
static void add_choice(fy_repl *repl, size_t role, double deadline) {
    const fy_term *choice = NULL;
    if (fy_interrupted())
        return;
    fy_repl_start_budget(repl);
    if (fy_repl_choose(repl, role, deadline, &choice) == FY_OK)
        fy_text_format(&repl->out, "The player would choose %s.\n", fy_repl_brief(repl, choice).text);
}

static fy_status hint(fy_repl *repl, fy_options *options) {
    fy_session *session = &repl->session;
    FY_TRY(fy_repl_check_playable(repl));
    size_t role = fy_session_role_to_advise(session);
    if (options->operands.count > 0)
        FY_TRY(fy_repl_find_role(repl, options->operands.items[0], &role));
    FY_TRY(fy_repl_require_viewer(repl, role));
    fy_progress("searching");
    if (fy_has_chance_or_secrets(repl->game)) {
        session->settings.remark = NULL;
        session->budget = fy_budget_from(options, HINT_SECONDS);
        return fy_repl_show_odds(repl, role);
    }
    /* Unless --seconds sets a time for the whole hint, the search has its own once the engine is open. */
    fy_budget budget = fy_budget_from(options, 0);
    double patience = session->budget.deadline, deadline = fy_budget_with_grace(&budget).deadline;
    session->settings.remark = NULL;
    session->budget = budget;
    session->budget.deadline = deadline > 0 ? deadline : patience;
    FY_TRY(fy_session_need_engine(session, fy_history_now(&session->history), false, &repl->error));
    session->budget = deadline > 0 ? budget : fy_budget_from(options, HINT_SECONDS);
    fy_ranking ranking = {0};
    fy_status status = fy_session_hint(session, role, &ranking, &repl->error);
    fy_session_drop_engine(session);
    if (status == FY_OK)
        status = show_ranking(repl, role, &ranking);
    if (status == FY_OK && ranking.moves.items[0].value.outcome == FY_ESTIMATED)
        add_choice(repl, role, deadline);
    free(ranking.moves.items);
    return status;
}

fy_status fy_repl_hint(fy_repl *repl) {
    return with_options(repl, 1, hint);
}

/* That there is no winning line is an answer, not a failure. */
static fy_status solve(fy_repl *repl, fy_options *options) {
    if (options->seconds == 0)
        options->seconds = SOLVE_SECONDS;
    fy_exit verdict = fy_solve_command(&repl->session, options);
    return fy_repl_status_for(repl, verdict == FY_EXIT_NO ? FY_EXIT_YES : verdict);
}

fy_status fy_repl_solve(fy_repl *repl) {
    return with_options(repl, 0, solve);
}

static fy_status check(fy_repl *repl, fy_options *options) {
    return fy_repl_status_for(repl, fy_check_command(&repl->session, options));
}

fy_status fy_repl_check(fy_repl *repl) {
    return with_options(repl, 0, check);
}

static fy_status graph(fy_repl *repl, fy_options *options) {
    fy_text path = {0};
    if (options->output) {
        fy_repl_resolve_path(repl, options->output, strlen(options->output), &path);
        options->output = fy_text_string(&path);
    }
    fy_status status = path.failed ? fy_out_of_memory(&repl->error)
                                   : fy_repl_status_for(repl, fy_graph_command(&repl->session, options));
    fy_text_free(&path);
    return status;
}

fy_status fy_repl_graph(fy_repl *repl) {
    return with_options(repl, 0, graph);
}

static void describe_line(fy_repl *repl, const fy_solution *solution) {
    size_t roles = repl->game->roles.count;
    for (size_t ply = 0; ply < solution->length; ply++) {
        fy_text_format(&repl->details, "%3zu.", ply + 1);
        for (size_t role = 0; role < roles; role++)
            fy_text_format(&repl->details, " %s", fy_repl_brief(repl, solution->lines.items[ply * roles + role]).text);
        fy_text_add_char(&repl->details, '\n');
    }
}

static fy_status judge_solution(fy_repl *repl, const fy_solution *solution, double goal, int length) {
    bool any_length = length == FY_NOT_GIVEN;
    bool settled = solution->endless || (any_length ? solution->proven : solution->length_proven);
    bool stopped = solution->end != FY_SEARCH_FINISHED;
    if (settled && solution->found && solution->goals.items[0] == goal &&
        (any_length || solution->length == (size_t)length))
        return FY_OK;
    repl->verdict = FY_EXIT_NO;
    if (!solution->found)
        return FY_REFUSE(repl, "expected %s, but %s", repl->argument,
                         settled   ? "no line ends the game"
                         : stopped ? "the search was stopped before it found a line"
                                   : "the search found no line");
    describe_line(repl, solution);
    return FY_REFUSE(repl, "expected %s, but %s %d in %zu", repl->argument,
                     settled   ? "the best line gives"
                     : stopped ? "the search was stopped before it could prove"
                               : "the search cannot prove",
                     solution->goals.items[0], solution->length);
}

/* Values are shown to two decimals, so that is how near one must be. */
static fy_status judge_value(fy_repl *repl, const fy_expectation *found, double value, int length) {
    bool solved = fy_expectation_solved(found);
    if (solved && length == FY_NOT_GIVEN && fabs(found->values.items[0] - value) <= found->error + 0.005)
        return FY_OK;
    repl->verdict = FY_EXIT_NO;
    if (solved)
        return FY_REFUSE(repl, "expected %s, but the value is %.2f%s", repl->argument, found->values.items[0],
                         length == FY_NOT_GIVEN ? "" : ", and no single line is best play");
    return FY_REFUSE(repl, "expected %s, but %s", repl->argument,
                     found->obstacle ? found->obstacle : "the search was stopped before it could prove a value");
}

static fy_status read_expectation(fy_repl *repl, double *goal, int *length) {
    char words[4][16];
    int count = sscanf(repl->argument, "%15s %15s %15s %15s", words[0], words[1], words[2], words[3]);
    *length = FY_NOT_GIVEN;
    if (count != 1 && (count != 3 || strcmp(words[1], "in") != 0))
        return FY_REFUSE(repl, "usage: expect solve VALUE [in MOVES]");
    char *end;
    *goal = strtod(words[0], &end);
    if (*end || words[0][strspn(words[0], "-.0123456789")])
        return FY_REFUSE(repl, "VALUE must be a number, not '%s'", words[0]);
    return count == 3 ? fy_parse_number("MOVES", words[2], 0, INT_MAX, length, &repl->error) : FY_OK;
}

fy_status fy_repl_expect_solution(fy_repl *repl) {
    double goal = 0;
    int length = 0;
    if (read_expectation(repl, &goal, &length) != FY_OK) {
        repl->verdict = FY_EXIT_USAGE;
        return FY_INVALID;
    }
    repl->session.budget = fy_start_budget(repl->options, EXPECT_SECONDS);
    repl->session.settings.remark = NULL;
    fy_terms_mark mark = fy_terms_now(repl->game->terms);
    fy_solution solution = {0};
    fy_status status =
        fy_session_solve(&repl->session, (fy_solve_request){.depth = FY_ANY_DEPTH, .shortest = length != FY_NOT_GIVEN},
                         &solution, &repl->error);
    if (status == FY_OK)
        status = solution.expected ? judge_value(repl, &solution.expectation, goal, length)
                                   : judge_solution(repl, &solution, goal, length);
    fy_solution_free(&solution);
    fy_session_end_search(&repl->session, &mark);
    return status;
}
