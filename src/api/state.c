/* States as sets of facts. */
#include "api/objects.h"

fy_status fy_api_state(const ferry_game *game, const fy_term *origin, const fy_term_vector *facts, ferry_state **state,
                       fy_error *error) {
    ferry_state made = {.game = game,
                        .origin = origin ? origin : fy_list(game->rules->terms, facts->count, facts->items)};
    *state = made.origin && FY_ASSIGN(&made.facts, facts) ? FY_ALLOCATE(ferry_state, 1) : NULL;
    if (!*state) {
        free(made.facts.items);
        return fy_out_of_memory(error);
    }
    **state = made;
    return FY_OK;
}

ferry_status ferry_state_initial(const ferry_game *game, ferry_state **state, ferry_error *error) {
    fy_error cause;
    return fy_api_result(NULL, fy_api_state(game, NULL, &game->rules->initial, state, &cause), &cause, error);
}

ferry_status ferry_state_from_facts(const ferry_game *game, ferry_terms facts, ferry_state **state,
                                    ferry_error *error) {
    fy_error cause;
    fy_term_vector set = {0};
    *state = NULL;
    if (!FY_ASSIGN(&set, &facts))
        return fy_api_result(NULL, fy_out_of_memory(&cause), &cause, error);
    fy_terms_make_set(&set);
    fy_status status = fy_api_state(game, NULL, &set, state, &cause);
    free(set.items);
    return fy_api_result(NULL, status, &cause, error);
}

ferry_status ferry_state_copy(const ferry_state *original, ferry_state **state, ferry_error *error) {
    fy_error cause;
    fy_status status = fy_api_state(original->game, original->origin, &original->facts, state, &cause);
    return fy_api_result(NULL, status, &cause, error);
}

void ferry_state_free(ferry_state *state) {
    if (!state)
        return;
    free(state->facts.items);
    free(state);
}

ferry_terms ferry_state_facts(const ferry_state *state) {
    return (ferry_terms){state->facts.items, state->facts.count};
}
