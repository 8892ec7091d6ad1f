#include "search/solve/context.h"

#include "game/line.h"

fy_status fy_solve_record(fy_solve_context *context, const char *method, const int *goals, fy_error *error) {
    fy_solution *solution = context->solution;
    size_t roles = context->engine->roles;
    FY_NEED(FY_RESIZE(&solution->goals, roles) && FY_RESERVE(&context->line, 1), error);
    memcpy(solution->goals.items, goals, roles * sizeof *goals);
    fy_term_vector former = solution->lines;
    solution->lines = context->line;
    context->line = former;
    solution->found = true;
    solution->length = solution->lines.count / roles;
    solution->line_count = 1;
    solution->method = method;
    return FY_OK;
}

bool fy_solve_improves(const fy_solve_context *context, int goal, size_t length) {
    const fy_solution *best = context->solution;
    return !best->found || goal > best->goals.items[0] || (goal == best->goals.items[0] && length < best->length);
}

bool fy_solve_won(const fy_solve_context *context) {
    return context->solution->found && context->solution->goals.items[0] == context->goal_bound;
}

void fy_solve_limit_goal(fy_solve_context *context, int most) {
    if (most < context->goal_bound) {
        context->goal_bound = most;
        context->solution->fewest_moves = 0;
    }
}

/* An ending that has no goal is worth 0. */
static int next_goal_below(const fy_engine *engine, int goal) {
    if (goal <= 0 || !fy_circuit_covers_all_play(engine))
        return goal - 1;
    int next = 0;
    for (size_t i = 0; i < engine->circuit->goals.count; i++)
        if (engine->circuit->goals.items[i].value < goal)
            next = FY_MAX(next, engine->circuit->goals.items[i].value);
    return next;
}

void fy_solve_rule_out(fy_solve_context *context, int goal, uint32_t moves) {
    if (moves == FY_NO_LINE)
        fy_solve_limit_goal(context, next_goal_below(context->engine, goal));
    else if (goal <= context->goal_bound)
        context->solution->fewest_moves = FY_MAX(context->solution->fewest_moves, moves);
}

int fy_solve_aim(const fy_solve_context *context) {
    bool won = context->solution->found && context->solution->goals.items[0] >= FY_WIN;
    return context->goal_bound == FY_ANY_GOAL.most && !won ? FY_WIN : context->goal_bound;
}

bool fy_solve_uses(const fy_solve_context *context, const char *method) {
    return !context->options->method || strcmp(context->options->method, method) == 0;
}

void fy_solve_report(const fy_solve_context *context, const char *method) {
    const fy_solution *best = context->solution;
    fy_solve_progress progress = {method, best->states, best->depth, best->found,
                                  .goal = best->found ? best->goals.items[0] : 0};
    if (context->engine->roles == 1 && context->goal_bound < FY_ANY_GOAL.most) {
        progress.fewest_moves = best->fewest_moves;
        progress.most_moves = fy_solve_won(context) ? (uint32_t)best->length : 0;
    }
    if (context->options->progress)
        context->options->progress(context->options->context, &progress);
}

fy_status fy_solve_confirm(fy_solve_context *context, const fy_term *const *line, fy_error *error) {
    fy_replay replay = {.position = &context->position,
                        .start = &context->start,
                        .moves = line,
                        .length = context->solution->length,
                        .goals = context->solution->goals.items};
    return fy_replay_line(&replay, error);
}
