/* How many rows of a stored relation will answer a call. Columns are taken to be independent. */
#include "plan/draft.h"

#include "syntax/pattern.h"

#include <math.h>
#include <string.h>

/* Counts the rows that match, and the values of each variable. */
static void take_census(fy_planner *planner, fy_procedure *procedure) {
    size_t width = strlen(procedure->mode);
    const fy_term *values[FY_MAX_VARIABLES];
    fy_map seen = {0};
    for (size_t row = 0; row < procedure->rows->count; row++) {
        memset((void *)values, 0, width * sizeof(const fy_term *));
        if (!fy_match(procedure->pattern, procedure->rows->items[row], values))
            continue;
        procedure->answers++;
        for (size_t i = 0; i < width; i++) {
            size_t before = seen.count;
            fy_planner_keep(planner, fy_map_insert(&seen, (uint64_t)(i + 1) << 32 | values[i]->id));
            procedure->variety[i] += (double)(seen.count - before);
        }
    }
    fy_map_free(&seen);
}

/* One position says little about the others: facts that it lacks will come, and values will change. */
static void allow_for_change(const fy_planner *planner, fy_procedure *procedure) {
    size_t width = strlen(procedure->mode);
    bool unseen = procedure->answers == 0;
    if (procedure->rows == planner->moves)
        procedure->answers = 1;
    else if (unseen)
        procedure->answers = fmin(pow(3, (double)width - 1), 30);
    for (size_t i = 0; i < width; i++)
        procedure->variety[i] = fmax(procedure->variety[i], unseen ? 4 : 2);
}

static void measure(fy_planner *planner, fy_procedure *procedure) {
    procedure->variety = fy_planner_keep(planner, FY_NEW(&planner->arena, double, strlen(procedure->mode)));
    if (!procedure->variety)
        return;
    take_census(planner, procedure);
    if (procedure->scope != FY_STATIC && !planner->relaxed)
        allow_for_change(planner, procedure);
}

void fy_estimate_stored(fy_planner *planner, fy_procedure *procedure) {
    size_t width = strlen(procedure->mode);
    procedure->cost = 1;
    if (procedure->output_count == width) {
        measure(planner, procedure);
        return;
    }
    char all_wanted[FY_MAX_VARIABLES + 1] = {0};
    memset(all_wanted, FY_WANTED, width);
    fy_request request = {.relation = procedure->relation, .pattern = procedure->pattern, .mode = all_wanted};
    const fy_procedure *whole = fy_procedure_for(planner, &request);
    if (!whole)
        return;

    double rows = whole->answers, distinct_answers = 1;
    for (size_t i = 0; i < width; i++) {
        if (procedure->mode[i] == FY_GIVEN)
            rows /= fmax(whole->variety[i], 1);
        if (procedure->mode[i] == FY_WANTED)
            distinct_answers *= whole->variety[i];
    }
    procedure->answers = fmin(rows, distinct_answers);
    procedure->variety = whole->variety;
}
