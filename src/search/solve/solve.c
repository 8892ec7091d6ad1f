#include "search/solve/solve.h"

#include "search/core/ambiguity.h"
#include "search/solve/context.h"

static fy_status attempt(const fy_engine *engine, void *argument, fy_error *error) {
    fy_solve_context *context = argument;
    context->engine = engine;
    context->solution->states = 0;
    fy_endings_free(&context->endings);
    FY_NEED(fy_endings_find(&context->endings, engine), error);
    return engine->roles == 1 ? fy_solve_puzzle(context, error) : fy_solve_multiplayer(context, error);
}

static fy_status begin(fy_solve_context *context, const fy_engine *engine, const fy_solve_options *options,
                       fy_solution *solution, fy_error *error) {
    fy_solution_free(solution);
    *context = (fy_solve_context){.engine = engine, .options = options, .solution = solution};
    if (options->budget)
        context->budget = *options->budget;
    if (context->budget.deadline == 0)
        context->budget.deadline = fy_wall_seconds() + FY_DEFAULT_SOLVE_SECONDS;
    if (context->budget.memory == 0)
        context->budget.memory = FY_DEFAULT_SOLVE_MEMORY;
    FY_NEED(fy_position_start(&context->position, engine->game), error);
    FY_NEED(fy_find_relevance(&engine->game->program, true, &context->relevance), error);
    return fy_engine_unpack(engine, engine->start, &context->start, error);
}

static fy_search_end reason_for_stopping(const fy_budget *budget) {
    if (budget->cancelled && budget->cancelled(budget->context))
        return FY_CANCELLED;
    return fy_budget_spent(budget) ? FY_TIME_SPENT : FY_MEMORY_SPENT;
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
    if (status == FY_MEMORY && fy_budget_explain(&context->budget, status, error) == FY_STOPPED) {
        /* The search did not get to weigh its claims, so only the line is kept, which is replayed below. */
        solution->proven = solution->length_proven = solution->shortest = solution->all = false;
        solution->line_count = solution->found;
        status = FY_STOPPED;
    }
    if (status == FY_STOPPED) {
        solution->end = reason_for_stopping(&context->budget);
        status = FY_OK;
    }
    if (status == FY_OK && solution->found)
        status = confirm(context, error);
    if (context->ambiguous || !context->endings.provable)
        solution->proven = solution->length_proven = solution->shortest = solution->endless = false;
    fy_endings_free(&context->endings);
    fy_position_free(&context->position);
    free((void *)context->start.items);
    free((void *)context->line.items);
    free((void *)context->relevance.patterns.items);
    return status;
}

fy_status fy_solve(const fy_engine *engine, const fy_solve_options *options, fy_solution *solution, fy_error *error) {
    fy_solve_context context;
    fy_status status = begin(&context, engine, options, solution, error);
    return finish(&context, status == FY_OK ? attempt(engine, &context, error) : status, error);
}

fy_status fy_solve_widening(fy_engine **engine, const fy_solve_options *options, fy_solution *solution,
                            fy_error *error) {
    fy_solve_context context;
    fy_status status = begin(&context, *engine, options, solution, error);
    if (status == FY_OK)
        status = fy_engine_run(engine, attempt, &context, &context.budget, error);
    context.engine = *engine;
    return finish(&context, status, error);
}

void fy_solution_free(fy_solution *solution) {
    free(solution->goals.items);
    free((void *)solution->lines.items);
    *solution = (fy_solution){0};
}
