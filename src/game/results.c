#include "game/results.h"

#include <limits.h>
#include <string.h>

fy_edge fy_solution_edge(const fy_solution *solution, size_t ply, size_t role) {
    int goal = solution->goals.items[role];
    fy_valuation value = {.utility = goal,
                          .least = solution->proven ? goal : -INT_MAX,
                          .most = solution->proven ? goal : INT_MAX,
                          .distance = (uint32_t)(solution->length - ply),
                          .outcome = FY_ENDS,
                          .proven = solution->proven,
                          .exact = solution->length_proven};
    return (fy_edge){solution->lines.items[ply * solution->goals.count + role], value};
}

bool fy_solution_is_sample(const fy_solution *solution) {
    return solution->found && !solution->proven && strcmp(solution->method, FY_SELF_PLAY) == 0;
}

void fy_solution_free(fy_solution *solution) {
    fy_expectation_free(&solution->expectation);
    free(solution->goals.items);
    free(solution->goal_bounds.items);
    free((void *)solution->lines.items);
    *solution = (fy_solution){0};
}
