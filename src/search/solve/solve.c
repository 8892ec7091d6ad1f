#include "search/solve/solve.h"

#include "search/core/ambiguity.h"
#include "search/proof/prover.h"
#include "search/solve/knowledge.h"

static bool is_puzzle(const fy_solve_context *context) {
    return context->engine->roles == 1 && !fy_has_chance_or_secrets(context->engine->game);
}

static bool is_open_game(const fy_solve_context *context) {
    return context->engine->roles > 1 && !fy_has_chance_or_secrets(context->engine->game) &&
           context->solution->end != FY_SEARCH_FINISHED;
}

static bool suits_proof(const fy_solve_context *context) {
    return is_open_game(context) && context->options->depth == FY_ANY_DEPTH && fy_prover_applies(&context->endings) &&
           !context->solution->simultaneous;
}

/* Only the table lists lines, and gives the length of a game that nobody wins outright. */
static bool suits_table(const fy_solve_context *context) {
    const fy_solution *solution = context->solution;
    if (context->proof_turns == 0)
        return is_open_game(context);
    if (solution->proven)
        return context->options->all || (context->options->shortest && !solution->length_proven);
    return context->suits_table;
}

static bool suits_more_proof(const fy_solve_context *context) {
    return suits_proof(context) && context->suits_table && context->proof_unfinished && !context->solution->proven;
}

static bool has_no_best_line(const fy_solve_context *context) {
    return fy_has_chance_or_secrets(context->engine->game) || context->solution->simultaneous;
}

static bool lacks_line(const fy_solve_context *context) {
    return is_open_game(context) && context->options->depth == FY_ANY_DEPTH && !context->solution->found;
}

/* Each that applies has its turn, in this order, and sees what those before it have found. */
static const struct {
    bool (*applies)(const fy_solve_context *context);
    fy_solver *run;
} solvers[] = {
    {is_puzzle, fy_solve_puzzle},          {suits_proof, fy_solve_on_small_table},
    {suits_proof, fy_solve_by_proof},      {suits_table, fy_solve_on_table},
    {suits_more_proof, fy_solve_by_proof}, {has_no_best_line, fy_solve_in_expectation},
    {lacks_line, fy_solve_by_self_play},
};

/* A spent budget is no failure, only the reason why the solution is no better. */
static fy_status excuse(const fy_solve_context *context, fy_status status, fy_error *error) {
    const fy_budget *budget = &context->budget;
    fy_solution *solution = context->solution;
    if (fy_budget_explain(budget, status, error) != FY_STOPPED)
        return status;
    if (status == FY_MEMORY) { /* The solver did not get to weigh its claims, so only the line is kept. */
        solution->proven = solution->length_proven = solution->shortest = solution->all = false;
        solution->line_count = solution->found;
    }
    bool cancelled = budget->cancelled && budget->cancelled(budget->context);
    solution->end = cancelled ? FY_CANCELLED : fy_budget_spent(budget) ? FY_TIME_SPENT : FY_MEMORY_SPENT;
    return FY_OK;
}

static fy_status run_solvers(const fy_engine *engine, void *argument, fy_error *error) {
    fy_solve_context *context = argument;
    context->engine = engine;
    context->solution->states = context->proof_turns = 0;
    context->solution->end = FY_TOO_LARGE; /* Until a solver says otherwise. */
    fy_endings_free(&context->endings);
    fy_solve_forget(context);
    FY_NEED(fy_endings_find(&context->endings, engine) && FY_RESIZE(&context->root, engine->state_words), error);
    FY_TRY(fy_engine_pack(engine, context->start.items, context->start.count, context->root.items, error));
    for (size_t i = 0; i < FY_COUNT(solvers); i++)
        if (solvers[i].applies(context))
            FY_TRY(excuse(context, solvers[i].run(context, error), error));
    return FY_OK;
}

static fy_status begin(fy_solve_context *context, const fy_engine *engine, const fy_solve_options *options,
                       fy_solution *solution, fy_error *error) {
    fy_solution_free(solution);
    *context = (fy_solve_context){.engine = engine, .options = options, .solution = solution};
    if (options->budget)
        context->budget = *options->budget;
    context->timed = context->budget.deadline > 0;
    if (!context->timed)
        context->budget.deadline = fy_wall_seconds() + FY_DEFAULT_SOLVE_SECONDS;
    if (context->budget.memory == 0)
        context->budget.memory = FY_DEFAULT_SOLVE_MEMORY;
    FY_NEED(fy_position_start(&context->position, engine->game), error);
    FY_TRY(fy_find_relevance(&engine->game->program, true, &context->relevance, error));
    const fy_term_vector *root = options->root ? options->root : fy_engine_origin(engine);
    FY_NEED(FY_ASSIGN(&context->start, root), error);
    fy_terms_sort(context->start.items, context->start.count);
    return FY_OK;
}

/* A heuristic's line, or the player's, may end where nothing else has looked. */
static fy_status confirm(fy_solve_context *context, fy_error *error) {
    FY_TRY(fy_solve_confirm(context, context->solution->lines.items, error));
    fy_status status = fy_refuse_ambiguous(&context->position, error);
    if (status != FY_INVALID || !context->options->tolerant)
        return status;
    context->ambiguous = true;
    return FY_OK;
}

static fy_status finish(fy_solve_context *context, fy_status status, fy_error *error) {
    fy_solution *solution = context->solution;
    status = excuse(context, status, error);
    fy_solve_forget(context); /* The replay may need the room. */
    if (status == FY_OK && solution->found)
        status = confirm(context, error);
    if (context->ambiguous || !context->endings.provable) {
        solution->proven = solution->length_proven = solution->shortest = solution->endless = false;
        solution->goal_bounds.count = solution->fewest_moves = solution->most_moves = 0;
    }
    fy_endings_free(&context->endings);
    fy_position_free(&context->position);
    free((void *)context->start.items);
    free(context->root.items);
    free((void *)context->line.items);
    free((void *)context->relevance.patterns.items);
    return status;
}

fy_status fy_solve(const fy_engine *engine, const fy_solve_options *options, fy_solution *solution, fy_error *error) {
    fy_solve_context context;
    fy_status status = begin(&context, engine, options, solution, error);
    return finish(&context, status == FY_OK ? run_solvers(engine, &context, error) : status, error);
}

fy_status fy_solve_widening(fy_engine **engine, const fy_solve_options *options, fy_solution *solution,
                            fy_error *error) {
    fy_solve_context context;
    fy_status status = begin(&context, *engine, options, solution, error);
    if (status == FY_OK)
        status = fy_engine_run(engine, run_solvers, &context, &context.budget, error);
    context.engine = *engine;
    return finish(&context, status, error);
}
