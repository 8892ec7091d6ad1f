/* The row of the table for games in which no single line is best play. */
#include "search/solve/context.h"

#include "search/chance/expectation.h"

enum {
    NAMED_STATES = 256, /* More than anyone reads. */
    /* A game without chance or secrets has had its turn on the graph table, and may need time for a line as well. */
    EXHAUSTED_EDGES = 1 << 24,
    GLIMPSED_EDGES = 1 << 16,
};

static void report(void *argument, const fy_model *model) {
    fy_solve_context *context = argument;
    fy_solution *solution = context->solution;
    solution->states = FY_MAX(solution->states, model->nodes.count);
    solution->depth = FY_MAX(solution->depth, model->exploration.depth);
    fy_solve_report(context, "expected goals");
}

static fy_status find(fy_solve_context *context, fy_model *model, const fy_budget *budget, fy_error *error) {
    const fy_game *game = context->engine->game;
    const fy_solve_options *options = context->options;
    /* Whatever `sees` reads is relevant too. */
    fy_fact_filter filter = game->has_percepts ? (fy_fact_filter){0} : fy_relevance_filter(&context->relevance);
    FY_TRY(fy_model_start(model, context->engine,
                          &(fy_model_options){context->root.items, budget, options->tolerant, filter}, error));
    fy_expectation_options expecting = {
        .limited = options->depth != FY_ANY_DEPTH, .depth = options->depth, .progress = report, .context = context};
    if (!fy_has_chance_or_secrets(game))
        expecting.most_edges = context->solution->exhausted ? EXHAUSTED_EDGES : GLIMPSED_EDGES;
    fy_status status = fy_find_expectation(model, &expecting, &context->solution->expectation, error);
    report(context, model);
    return status;
}

fy_status fy_solve_in_expectation(fy_solve_context *context, fy_error *error) {
    fy_solution *solution = context->solution;
    fy_expectation *expectation = &solution->expectation;
    bool plain = !fy_has_chance_or_secrets(context->engine->game);
    solution->expected = true;
    if (fy_player_count(context->engine->game) == 0) {
        expectation->obstacle = "the game has no role but chance";
        solution->end = FY_SEARCH_FINISHED;
        return FY_OK;
    }
    fy_budget budget = fy_budget_share(&context->budget, plain && !solution->exhausted ? 0.25 : 1);
    fy_model model;
    fy_status status = find(context, &model, &budget, error);
    if (expectation->values.count > 0) {
        fy_error cause;
        size_t most = context->options->strategy ? SIZE_MAX : NAMED_STATES;
        if (fy_strategy_name_states(&expectation->strategy, &model, most, &cause) != FY_OK)
            status = fy_out_of_memory(error);
    } else {
        fy_strategy_free(&expectation->strategy); /* It is only for a part of the game. */
    }
    fy_model_free(&model);
    if (plain)
        return status == FY_STOPPED ? FY_OK : status;
    solution->end = FY_SEARCH_FINISHED;
    if (expectation->too_large)
        solution->end = context->options->depth == FY_ANY_DEPTH ? FY_TOO_LARGE : FY_DEPTH_REACHED;
    return status;
}
