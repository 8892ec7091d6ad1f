/* The order of a check, and the share of the remaining time that each step may take. */
#include "check/checker.h"
#include "check/lint.h"

/* Once play is known to go round with only a counter changing, this many moves more are enough. */
enum { ENDLESS_MOVES = 250 };

/* Random play only measures a game whose states have all been seen. In any other it also looks for faults. */
enum { MEASURING_GAMES = 10000, SEARCHING_GAMES = 1000000 };

fy_budget fy_checker_budget(const fy_checker *checker, double share) {
    const fy_budget *whole = checker->options->engine.budget;
    fy_budget budget = whole ? *whole : (fy_budget){0};
    double now = fy_wall_seconds();
    if (budget.deadline > now)
        budget.deadline = now + share * (budget.deadline - now);
    return budget;
}

bool fy_checker_found(const fy_checker *checker, fy_finding_kind kind) {
    return checker->checkup->findings.counts[kind] > 0;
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

/* A first tour sets aside the facts that cannot affect the ending, if there are any. It is the one that can tell
 * whether play goes round, and it may be finite when the game is not. */
static fy_status tour(const fy_checker *checker, fy_engine **engine, fy_error *error) {
    fy_checkup *checkup = checker->checkup;
    fy_tour_plan core = {.checker = checker, .core = true, .budget = fy_checker_budget(checker, 0.2)};
    if (!checker->relevance.total)
        FY_TRY(run(engine, fy_tour, &core, &core.budget, error));
    fy_tour_plan whole = {.checker = checker, .budget = fy_checker_budget(checker, 0.7)};
    if (core.census.end == FY_TOUR_COMPLETE)
        checkup->core_states = core.census.states;
    if (checkup->core_states > 0 && core.census.cycles == FY_CYCLIC)
        whole.max_depth = core.census.depth + ENDLESS_MOVES;
    FY_TRY(run(engine, fy_tour, &whole, &whole.budget, error));
    if (whole.refused)
        return error->status;
    checkup->census = whole.census;
    if (checkup->core_states == whole.census.states)
        checkup->core_states = 0;
    return FY_OK;
}

static fy_status play(const fy_checker *checker, fy_engine **engine, fy_error *error) {
    FY_TRY(open_engine(checker, engine, error));
    FY_TRY(tour(checker, engine, error));
    fy_tour_end end = checker->checkup->census.end;
    bool searching = end == FY_TOUR_OUT_OF_TIME || end == FY_TOUR_OUT_OF_MEMORY || end == FY_TOUR_TOO_WIDE;
    fy_walk_plan walk = {checker, searching ? SEARCHING_GAMES : MEASURING_GAMES,
                         fy_checker_budget(checker, searching ? 0.85 : 0.05)};
    if (end != FY_TOUR_BROKEN)
        FY_TRY(run(engine, fy_walk, &walk, &walk.budget, error));
    checker->checkup->engine = fy_engine_name(*engine);
    return FY_OK;
}

fy_status fy_check(const fy_game *game, const fy_check_options *options, fy_checkup *checkup, fy_error *error) {
    *checkup = (fy_checkup){.roles = FY_ALLOCATE(fy_role_figures, game->roles.count)};
    if (options->warnings)
        fy_findings_import(&checkup->findings, options->warnings);
    fy_lint_relations(game, &checkup->findings);
    fy_lint_terms(game, options->engine.start, &checkup->findings);
    fy_lint_variables(game, &checkup->findings);

    fy_checker checker = {.game = game, .options = options, .checkup = checkup};
    fy_engine *engine = NULL;
    fy_status status = checkup->roles && fy_find_relevance(&game->program, false, &checker.relevance)
                           ? play(&checker, &engine, error)
                           : fy_out_of_memory(error);
    fy_engine_free(engine);
    free((void *)checker.relevance.patterns.items);
    fy_findings_sort(&checkup->findings);
    return status == FY_OK && checkup->findings.failed ? fy_out_of_memory(error) : status;
}

void fy_checkup_free(fy_checkup *checkup) {
    fy_findings_free(&checkup->findings);
    free(checkup->roles);
    *checkup = (fy_checkup){0};
}
