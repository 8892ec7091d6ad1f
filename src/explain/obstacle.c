/* Finds where a body fails, by evaluating ever longer prefixes of it. A test is put off until its variables have
 * values, as the evaluator puts it off, and nothing moves across a cut. */
#include "explain/explainer.h"

#include <string.h>

enum { WAYS_SHOWN = 4 };

typedef struct {
    fy_explainer *explainer;
    fy_instance instance;
    fy_goal_list goals; /* The first `met` hold together, and the rest are in the order written. */
    size_t met;
    fy_solutions solutions; /* Of those that hold. */
    fy_map ways;            /* The fingerprints of the failing condition. */
} attempt;

static void move_goal(const fy_goal **goals, size_t from, size_t to) {
    const fy_goal *goal = goals[from];
    if (from > to)
        memmove(&goals[to + 1], &goals[to], (from - to) * sizeof(const fy_goal *));
    else
        memmove(&goals[from], &goals[from + 1], (to - from) * sizeof(const fy_goal *));
    goals[to] = goal;
}

static fy_status solve_prefix(attempt *self, size_t length, fy_solutions *solutions) {
    fy_goal prefix = {.kind = FY_GOAL_AND, .part_count = length, .parts = self->goals.items};
    return fy_find_solutions(self->explainer, self->instance, &prefix, solutions);
}

/* Brings the first goal that can be evaluated to the end of the prefix, and solves them together. */
static fy_status solve_one_more(attempt *self, fy_solutions *solutions) {
    fy_instance known;
    FY_TRY(fy_solution_at(self->explainer, &self->solutions, 0, &known));
    const fy_goal **pending = self->goals.items + self->met;
    size_t count = self->goals.count - self->met;
    for (size_t i = 0; i < count && !fy_goal_cuts(pending[i]); i++) {
        if (fy_goal_waits(pending, count, i, known))
            continue;
        move_goal(pending, i, 0);
        fy_status status = solve_prefix(self, self->met + 1, solutions);
        if (status != FY_INVALID)
            return status;
        move_goal(pending, 0, i);
    }
    return solve_prefix(self, self->met + 1, solutions);
}

static fy_status show_ways(attempt *self, fy_reason *parent) {
    fy_explainer *explainer = self->explainer;
    const fy_goal *obstacle = self->goals.items[self->met];
    const fy_goal *given = fy_goal_join(&explainer->arena, FY_GOAL_AND, self->goals.items, self->met);
    FY_NEED(given, explainer->error);
    size_t shown = 0;
    for (size_t i = 0; i < self->solutions.count; i++) {
        fy_instance solution;
        FY_TRY(fy_solution_at(explainer, &self->solutions, i, &solution));
        size_t before = self->ways.count;
        FY_NEED(fy_map_insert(&self->ways, fy_goal_fingerprint(obstacle, solution)), explainer->error);
        if (self->ways.count == before || shown == WAYS_SHOWN || (shown > 0 && fy_explainer_full(explainer)))
            continue;
        shown++;
        FY_TRY(fy_show_solution(explainer, parent, solution, given, false));
        FY_TRY(fy_add_goal(explainer, parent, solution, obstacle, false));
    }
    if (self->ways.count == shown)
        return FY_OK;
    fy_text_format(&explainer->words, "and %zu more like that", self->ways.count - shown);
    return fy_add_words(explainer, parent);
}

static fy_status find_obstacle(attempt *self, fy_reason *parent) {
    FY_TRY(solve_prefix(self, 0, &self->solutions));
    for (; self->met < self->goals.count; self->met++) {
        fy_solutions further;
        FY_TRY(solve_one_more(self, &further));
        if (further.count == 0)
            return show_ways(self, parent);
        self->solutions = further;
    }
    return FY_OK;
}

fy_status fy_show_obstacle(fy_explainer *self, fy_reason *parent, fy_instance instance, const fy_goal *goal) {
    attempt trial = {.explainer = self, .instance = instance};
    fy_status status =
        fy_goal_conjuncts(goal, &trial.goals) ? find_obstacle(&trial, parent) : fy_out_of_memory(self->error);
    free(trial.goals.items);
    fy_map_free(&trial.ways);
    return status;
}
