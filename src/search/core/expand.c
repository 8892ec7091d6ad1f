#include "search/core/expand.h"

#include <string.h>

/* Enough to fill the lanes several times over, and little enough to stay in cache. Guesses. */
enum { LANE_LOADS = 4, LEAST_BATCH = 64 };

fy_turn fy_turn_in(const fy_survey *survey, size_t roles, size_t state) {
    const uint32_t *first_move = survey->first_move.items + state * roles;
    fy_turn turn = {0};
    for (uint32_t role = 0; role < roles; role++) {
        uint32_t count = first_move[role + 1] - first_move[role];
        if (count == 0)
            return (fy_turn){0};
        if (count > 1 && turn.widest > 1)
            turn.simultaneous = true;
        else if (count > 1)
            turn.mover = role;
        turn.widest = FY_MAX(turn.widest, count);
    }
    return turn;
}

uint64_t fy_choice_count(const fy_survey *survey, size_t roles, size_t state) {
    const uint32_t *first = survey->first_move.items + state * roles;
    uint64_t count = 1;
    for (size_t role = 0; role < roles; role++)
        if (__builtin_mul_overflow(count, first[role + 1] - first[role], &count))
            count = UINT64_MAX;
    return count;
}

void fy_choice_moves(const fy_survey *survey, size_t roles, size_t state, uint32_t choice, fy_move *joint_move) {
    const uint32_t *first = survey->first_move.items + state * roles;
    for (size_t role = roles; role-- > 1;) {
        uint32_t count = first[role + 1] - first[role];
        uint32_t rest = count == 1 ? choice : choice / count; /* Most roles are waiting, and division is slow. */
        joint_move[role] = survey->moves.items[first[role] + choice - rest * count];
        choice = rest;
    }
    joint_move[0] = survey->moves.items[first[0] + choice];
}

size_t fy_batch_size(const fy_engine *engine) {
    return FY_MAX(LANE_LOADS * engine->lanes, (size_t)LEAST_BATCH);
}

fy_status fy_expander_begin(fy_expander *expander, const uint64_t *batch, size_t count, fy_error *error) {
    expander->batch = batch;
    expander->batch_count = count;
    expander->count = expander->next_parent = expander->next_choice = 0;
    return fy_machine_survey(expander->machine, batch, count, &expander->survey, error);
}

/* Lists as many of the next parent's edges as there is room for. */
static fy_status list_edges(fy_expander *expander, size_t room, fy_error *error) {
    size_t roles = expander->engine->roles, words = expander->engine->state_words, parent = expander->next_parent;
    uint64_t choices = fy_choice_count(&expander->survey, roles, parent);
    if (choices > UINT32_MAX)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "a state has more than %u joint moves", UINT32_MAX);
    const uint64_t *state = expander->batch + parent * words;
    size_t edge = expander->count;
    uint32_t choice = expander->next_choice;
    for (; choice < choices && edge < room; choice++, edge++) {
        expander->parents.items[edge] = (uint32_t)parent;
        expander->choices.items[edge] = choice;
        fy_choice_moves(&expander->survey, roles, parent, choice, expander->moves.items + edge * roles);
        memcpy(expander->sources.items + edge * words, state, words * sizeof *state);
    }
    expander->count = edge;
    expander->next_parent += choice == choices;
    expander->next_choice = choice == choices ? 0 : choice;
    return FY_OK;
}

fy_status fy_expander_next(fy_expander *expander, fy_error *error) {
    const fy_engine *engine = expander->engine;
    size_t room = fy_batch_size(engine), words = room * engine->state_words + 1;
    FY_NEED(FY_RESERVE(&expander->parents, room), error);
    FY_NEED(FY_RESERVE(&expander->choices, room), error);
    FY_NEED(FY_RESERVE(&expander->moves, room * engine->roles), error);
    FY_NEED(FY_RESERVE(&expander->sources, words), error);
    FY_NEED(FY_RESERVE(&expander->children, words), error);
    expander->count = 0;
    while (expander->count < room && !fy_expander_done(expander))
        FY_TRY(list_edges(expander, room, error));
    if (expander->count == 0)
        return FY_OK;
    return fy_machine_advance(expander->machine, expander->sources.items, expander->moves.items, expander->count,
                              expander->children.items, error);
}

void fy_expander_free(fy_expander *expander) {
    fy_survey_free(&expander->survey);
    free(expander->parents.items);
    free(expander->choices.items);
    free(expander->moves.items);
    free(expander->children.items);
    free(expander->sources.items);
}
