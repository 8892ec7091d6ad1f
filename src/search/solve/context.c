#include "search/solve/context.h"

#include "game/line.h"

fy_status fy_quest_record(fy_quest *quest, const char *method, const int *goals, fy_error *error) {
    fy_solution *solution = quest->solution;
    size_t roles = quest->engine->roles;
    if (!FY_RESIZE(&solution->goals, roles) || !FY_RESERVE(&quest->line, 1))
        return fy_out_of_memory(error);
    memcpy(solution->goals.items, goals, roles * sizeof *goals);
    fy_term_vector former = solution->lines;
    solution->lines = quest->line;
    quest->line = former;
    solution->found = true;
    solution->length = solution->lines.count / roles;
    solution->line_count = 1;
    solution->method = method;
    return FY_OK;
}

bool fy_quest_improves(const fy_quest *quest, int goal, size_t length) {
    const fy_solution *best = quest->solution;
    return !best->found || goal > best->goals.items[0] || (goal == best->goals.items[0] && length < best->length);
}

bool fy_quest_won(const fy_quest *quest) {
    return quest->solution->found && quest->solution->goals.items[0] == quest->ceiling;
}

void fy_quest_report(const fy_quest *quest, const char *method) {
    const fy_solution *best = quest->solution;
    fy_solve_progress progress = {method, best->states, best->depth, best->found,
                                  best->found ? best->goals.items[0] : 0};
    if (quest->options->progress)
        quest->options->progress(quest->options->context, &progress);
}

fy_status fy_quest_confirm(fy_quest *quest, const fy_term *const *line, fy_error *error) {
    fy_replay replay = {.position = &quest->position,
                        .start = &quest->start,
                        .moves = line,
                        .length = quest->solution->length,
                        .goals = quest->solution->goals.items};
    return fy_replay_line(&replay, error);
}
