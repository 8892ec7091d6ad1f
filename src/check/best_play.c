/* Asks the solver what visiting the states has left open: whether a puzzle can be won, or who wins a game. */
#include "check/state_checks.h"

#include "game/winner.h"
#include "search/solve/solve.h"

bool fy_needs_solver(const fy_checker *checker) {
    const fy_check_report *report = checker->report;
    if (fy_has_chance_or_secrets(checker->game) || report->explored.end == FY_EXPLORED_BROKEN)
        return false;
    if (fy_is_puzzle(checker->game))
        return !report->roles[0].wins && !fy_checker_found(checker, FY_UNWINNABLE);
    return !report->explored.simultaneous && fy_findings_count(&report->findings, FY_ERROR) == 0;
}

/* Exploring met no win within its depth, which may be more than the solver had the time to rule out. */
static void note_win(fy_check_report *report, const fy_solution *solution) {
    uint32_t length = (uint32_t)solution->length;
    uint32_t fewest = solution->shortest ? length : FY_MAX(solution->fewest_moves, report->explored.depth + 1);
    if (solution->goals.items[0] > FY_WIN) /* The solver's bounds are on a line to that goal, and not to any win. */
        fewest = report->explored.depth + 1;
    report->puzzle.fewest_moves = FY_MIN(fewest, length);
    report->puzzle.most_moves = length;
    if (fewest >= length) {
        report->roles[0].wins = true;
        report->roles[0].shortest_win = length;
    }
}

static void judge_puzzle(const fy_checker *checker, const fy_solution *solution) {
    fy_findings *findings = &checker->report->findings;
    fy_span span = fy_keyword_span(checker->game, FY_GOAL, checker->game->roles.items[0]);
    if (fy_solution_wins(solution)) {
        note_win(checker->report, solution);
    } else if (solution->found && solution->proven) {
        fy_finding *finding = fy_add_finding(findings, FY_UNWINNABLE, span,
                                             "the puzzle cannot be won: the best goal that can be reached is %d",
                                             solution->goals.items[0]);
        fy_term_vector line = {solution->lines.items, .count = solution->length};
        fy_set_witness(findings, finding, (fy_witness){.line = &line, .shortest = solution->shortest});
    } else if (fy_solution_rules_out_win(solution)) {
        fy_add_finding(findings, FY_UNWINNABLE, span, "the puzzle cannot be won: %s",
                       solution->endless ? "it never ends" : "no line reaches a goal of 100");
    }
}

static void pass_progress(void *context, const fy_solve_progress *progress) {
    const fy_check_options *options = context;
    if (options->progress)
        options->progress(options->context, (size_t)progress->states);
}

fy_status fy_check_by_solving(const fy_checker *checker, fy_engine **engine, fy_error *error) {
    fy_check_options checking = *checker->options;
    fy_check_report *report = checker->report;
    fy_budget budget = fy_checker_budget(checker, 0.9);
    fy_solve_options options = {.depth = FY_ANY_DEPTH,
                                .tolerant = true,
                                .threads = checking.threads,
                                .seed = checking.seed,
                                .budget = &budget,
                                .progress = pass_progress,
                                .context = &checking};
    fy_status status = fy_solve_widening(engine, &options, &report->best_play, error);
    report->solver_ran = status == FY_OK;
    if (report->solver_ran && fy_is_puzzle(checker->game))
        judge_puzzle(checker, &report->best_play);
    if (fy_is_rule_error(status, error) && !fy_checker_found(checker, FY_RULE_ERROR))
        fy_add_rule_error(&report->findings, FY_RULE_ERROR, error);
    /* What the other checks have found is worth reporting, even if the solver has met the limit. */
    return fy_budget_explain(&budget, status, error) == FY_MEMORY ? status : FY_OK;
}
