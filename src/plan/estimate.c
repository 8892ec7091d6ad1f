/* How many rows of a stored or recursive relation will answer a call. Columns are taken to be independent. */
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

/* Whether a head matches only special values of the call's given arguments, as sum(X, 0, X) does. */
static bool is_special_case(const fy_term *head, const fy_subgoal *call) {
    fy_variables seen = {0}, repeated = {0};
    for (uint32_t i = 0; i < head->arity; i++) {
        if (!fy_within(fy_variables_of(call->term->args[i]), call->setting.bound))
            continue;
        if (head->args[i]->ground)
            return true;
        fy_tally_variables(head->args[i], &seen, &repeated);
    }
    return !fy_within(repeated, (fy_variables){0});
}

/* A recursion that runs down to a special case is a function. Any other, such as an order, answers at every level. */
static bool is_like_a_function(const fy_subgoal *call) {
    enum { MOST_RULES = 8 };
    const fy_rule_vector *rules = &call->goal->relation->rules;
    for (size_t i = 0; i < FY_MIN(rules->count, MOST_RULES); i++)
        if (is_special_case(rules->items[i]->head, call))
            return true;
    return false;
}

/* The first guess, of two answers for each open argument, suits the short recursions of a board. Over a long table of
 * successors each one multiplies them by a good part of its length, but for the one that a function determines. */
void fy_estimate_recursion(const fy_draft *draft, fy_subgoal *call) {
    if (call->callee->output_count == 0)
        return;
    double widest = 0;
    FY_EACH_VARIABLE (slot, &call->mentions)
        widest = fmax(widest, draft->variety[slot]);
    double factor = pow(fmax(widest / 4, 1), call->callee->output_count - 1);
    if (!is_like_a_function(call))
        factor *= fmax(widest / 8, 1);
    call->outlook.solutions *= fmin(factor, 1e9);
    call->outlook.cost *= fmin(factor, 1e9);
}
