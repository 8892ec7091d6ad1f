#include "search/solve/solve.h"

#include "search/core/ambiguity.h"
#include "search/solve/context.h"

static fy_status attempt(const fy_engine *engine, void *context, fy_error *error) {
    fy_quest *quest = context;
    quest->engine = engine;
    quest->solution->states = 0;
    fy_endings_free(&quest->endings);
    if (!fy_endings_find(&quest->endings, engine))
        return fy_out_of_memory(error);
    return engine->roles == 1 ? fy_solve_puzzle(quest, error) : fy_solve_contest(quest, error);
}

static fy_status begin(fy_quest *quest, const fy_engine *engine, const fy_solve_options *options, fy_solution *solution,
                       fy_error *error) {
    fy_solution_free(solution);
    *quest = (fy_quest){.engine = engine, .options = options, .solution = solution};
    if (options->budget)
        quest->budget = *options->budget;
    if (quest->budget.deadline == 0)
        quest->budget.deadline = fy_wall_seconds() + FY_DEFAULT_SOLVE_SECONDS;
    if (quest->budget.memory == 0)
        quest->budget.memory = FY_DEFAULT_SOLVE_MEMORY;
    if (!fy_position_start(&quest->position, engine->game) ||
        !fy_find_relevance(&engine->game->program, true, &quest->relevance))
        return fy_out_of_memory(error);
    return fy_engine_unpack(engine, engine->start, &quest->start, error);
}

static fy_search_end reason_for_stopping(const fy_budget *budget) {
    if (budget->cancelled && budget->cancelled(budget->context))
        return FY_CANCELLED;
    return fy_budget_spent(budget) ? FY_TIME_SPENT : FY_MEMORY_SPENT;
}

/* A scout's line, or the player's, may end where nothing else has looked. */
static fy_status confirm(fy_quest *quest, fy_error *error) {
    FY_TRY(fy_quest_confirm(quest, quest->solution->lines.items, error));
    fy_status status = fy_refuse_ambiguous(&quest->position, error);
    if (status != FY_INVALID || !quest->options->tolerant)
        return status;
    quest->ambiguous = true;
    return FY_OK;
}

static fy_status finish(fy_quest *quest, fy_status status, fy_error *error) {
    fy_solution *solution = quest->solution;
    if (status == FY_MEMORY && fy_budget_explain(&quest->budget, status, error) == FY_STOPPED) {
        /* The search did not get to weigh its claims, so only the line is kept, which is replayed below. */
        solution->proven = solution->length_proven = solution->shortest = solution->all = false;
        solution->line_count = solution->found;
        status = FY_STOPPED;
    }
    if (status == FY_STOPPED) {
        solution->end = reason_for_stopping(&quest->budget);
        status = FY_OK;
    }
    if (status == FY_OK && solution->found)
        status = confirm(quest, error);
    if (quest->ambiguous || !quest->endings.provable)
        solution->proven = solution->length_proven = solution->shortest = solution->endless = false;
    fy_endings_free(&quest->endings);
    fy_position_free(&quest->position);
    free((void *)quest->start.items);
    free((void *)quest->line.items);
    free((void *)quest->relevance.patterns.items);
    return status;
}

fy_status fy_solve(const fy_engine *engine, const fy_solve_options *options, fy_solution *solution, fy_error *error) {
    fy_quest quest;
    fy_status status = begin(&quest, engine, options, solution, error);
    return finish(&quest, status == FY_OK ? attempt(engine, &quest, error) : status, error);
}

fy_status fy_solve_widening(fy_engine **engine, const fy_solve_options *options, fy_solution *solution,
                            fy_error *error) {
    fy_quest quest;
    fy_status status = begin(&quest, *engine, options, solution, error);
    if (status == FY_OK)
        status = fy_engine_run(engine, attempt, &quest, &quest.budget, error);
    quest.engine = *engine;
    return finish(&quest, status, error);
}

void fy_solution_free(fy_solution *solution) {
    free(solution->goals.items);
    free((void *)solution->lines.items);
    *solution = (fy_solution){0};
}
