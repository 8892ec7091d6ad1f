/* The order of a check, and the share of the remaining time that each step may take. */
#include "check/checker.h"
#include "check/lint.h"

/* Once play is known to go round with only a counter changing, this many moves more are enough. */
enum { ENDLESS_MOVES = 250, SCREENED_ENDLESS_MOVES = 10 };

/* Random play only measures a game whose states have all been seen. In any other it also looks for faults. */
enum { MEASURING_GAMES = 10000, SEARCHING_GAMES = 1000000 };

fy_budget fy_checker_budget(const fy_checker *checker, double share) {
    return fy_budget_share(checker->options->engine.budget, share);
}

bool fy_checker_found(const fy_checker *checker, fy_finding_kind kind) {
    return checker->report->findings.counts[kind] > 0;
}

/* A circuit that takes too long to build would leave no time to use it. */
static fy_status open_engine(const fy_checker *checker, fy_engine **engine, fy_error *error) {
    fy_engine_options options = checker->options->engine;
    fy_budget budget = fy_checker_budget(checker, options.kind == FY_ENGINE_AUTO ? 0.5 : 1);
    options.budget = &budget;
    fy_status status = fy_engine_open(checker->game, &options, engine, error);
    if (status != FY_STOPPED || options.kind == FY_ENGINE_CIRCUIT)
        return status;
    options.kind = FY_ENGINE_RULES;
    options.budget = NULL;
    return fy_engine_open(checker->game, &options, engine, error);
}

/* A job keeps what it has learnt, so it is no failure if the engine cannot be widened for it to learn more. */
static fy_status run(fy_engine **engine, fy_engine_job *job, void *plan, const fy_budget *budget, fy_error *error) {
    fy_status status = fy_engine_run(engine, job, plan, budget, error);
    return status == FY_STOPPED || status == FY_LIMIT ? FY_OK : status;
}

/* A first exploration sets aside the facts that cannot affect the ending, if there are any. It is the one that can tell
 * whether play goes round, and it may be finite when the game is not. */
static fy_status explore(const fy_checker *checker, fy_engine **engine, fy_error *error) {
    fy_check_report *report = checker->report;
    fy_exhaustive_check core = {.checker = checker, .core = true, .budget = fy_checker_budget(checker, 0.2)};
    if (!checker->relevance.total)
        FY_TRY(run(engine, fy_check_exhaustively, &core, &core.budget, error));
    fy_exhaustive_check whole = {.checker = checker, .budget = fy_checker_budget(checker, 0.7)};
    if (core.explored.end == FY_EXPLORED_COMPLETE)
        report->core_states = core.explored.states;
    if (report->core_states > 0 && core.explored.cycles == FY_CYCLIC)
        whole.max_depth = core.explored.depth + (checker->options->screening ? SCREENED_ENDLESS_MOVES : ENDLESS_MOVES);
    FY_TRY(run(engine, fy_check_exhaustively, &whole, &whole.budget, error));
    if (whole.refused)
        return error->status;
    report->explored = whole.explored;
    if (report->core_states == whole.explored.states)
        report->core_states = 0;
    if (report->puzzle.winnable && !report->roles[0].wins) /* The whole exploration did not get so far. */
        report->roles[0] = (fy_role_figures){.wins = true, .shortest_win = report->puzzle.difficulty.length};
    return FY_OK;
}

static fy_status play(const fy_checker *checker, fy_engine **engine, fy_error *error) {
    FY_TRY(open_engine(checker, engine, error));
    fy_secrets_check secrets = {checker, fy_checker_budget(checker, 0.3)};
    if (checker->game->has_percepts && fy_player_count(checker->game) > 0)
        FY_TRY(run(engine, fy_check_secrets, &secrets, &secrets.budget, error));
    FY_TRY(explore(checker, engine, error));
    fy_explored_end end = checker->report->explored.end;
    bool searching = end == FY_EXPLORED_OUT_OF_TIME || end == FY_EXPLORED_OUT_OF_MEMORY || end == FY_EXPLORED_TOO_WIDE;
    double share = !searching ? 0.05 : fy_needs_solver(checker) ? 0.25 : 0.85;
    bool screening = checker->options->screening;
    fy_random_check sampling = {checker, searching && !screening ? SEARCHING_GAMES : MEASURING_GAMES,
                                fy_checker_budget(checker, share)};
    if (end != FY_EXPLORED_BROKEN && (searching || !screening))
        FY_TRY(run(engine, fy_check_randomly, &sampling, &sampling.budget, error));
    if (fy_needs_solver(checker))
        FY_TRY(fy_check_by_solving(checker, engine, error));
    checker->report->engine = fy_engine_name(*engine);
    return FY_OK;
}

void fy_check_by_reading(const fy_game *game, const fy_term_vector *start, const fy_diagnostics *warnings,
                         fy_findings *findings) {
    if (warnings)
        fy_findings_import(findings, warnings);
    fy_lint_relations(game, findings);
    fy_lint_terms(game, start, findings);
    fy_lint_turns(game, findings);
    fy_lint_variables(game, findings);
}

fy_status fy_check(const fy_game *game, const fy_check_options *options, fy_check_report *report, fy_error *error) {
    *report = (fy_check_report){.roles = FY_ALLOCATE(fy_role_figures, game->roles.count)};
    fy_check_by_reading(game, options->engine.start, options->warnings, &report->findings);

    fy_checker checker = {.game = game, .options = options, .report = report};
    fy_engine *engine = NULL;
    fy_status status =
        report->roles ? fy_find_relevance(&game->program, false, &checker.relevance, error) : fy_out_of_memory(error);
    if (status == FY_OK)
        status = play(&checker, &engine, error);
    fy_engine_free(engine);
    free((void *)checker.relevance.patterns.items);
    report->repeats = fy_checker_found(&checker, FY_MAY_NOT_END);
    if (fy_intends_cycles(&game->program))
        fy_findings_drop(&report->findings, FY_MAY_NOT_END);
    if (!report->explored.simultaneous) /* The roles do take turns, by some other means. */
        fy_findings_drop(&report->findings, FY_UNUSED_CONTROL);
    fy_findings_sort(&report->findings);
    return status == FY_OK && report->findings.failed ? fy_out_of_memory(error) : status;
}

void fy_check_report_free(fy_check_report *report) {
    fy_findings_free(&report->findings);
    free(report->roles);
    free((void *)report->puzzle.trap.items);
    fy_solution_free(&report->best_play);
    *report = (fy_check_report){0};
}
