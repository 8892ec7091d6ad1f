#include "json/strategy.h"

static json_t *json_list(const fy_game *game, const fy_term *list) {
    fy_term_vector terms = {0};
    json_t *array = fy_append_list(&terms, list) ? fy_json_term_set(game, terms.items, terms.count) : NULL;
    free((void *)terms.items);
    return array;
}

static json_t *json_knowledge(const fy_game *game, const fy_strategy_entry *entry) {
    if (entry->situation->facts)
        return json_pack("{so}", "state", json_list(game, entry->situation->facts));
    json_t *steps = json_array();
    for (size_t i = 0; i < entry->knowledge->count; i++) {
        const fy_observation *seen = &entry->knowledge->items[i];
        steps = fy_json_append(steps, json_pack("{so so}", "does", fy_json_term(game, seen->move), "sees",
                                                json_list(game, seen->percepts)));
    }
    return json_pack("{so}", "steps", steps);
}

json_t *fy_json_strategy_entry(const fy_game *game, const fy_strategy_entry *entry) {
    json_t *moves = json_object();
    for (size_t i = 0; i < entry->situation->move_count; i++) {
        json_t *name = fy_json_term(game, entry->moves[i].move);
        moves = fy_json_set(moves, json_string_value(name), json_real(entry->moves[i].probability));
        json_decref(name);
    }
    return json_pack("{so so so}", "role", fy_json_term(game, game->roles.items[entry->situation->role]), "knows",
                     json_knowledge(game, entry), "moves", moves);
}

json_t *fy_json_add_expectation(json_t *object, const fy_expectation *expectation) {
    json_t *values = expectation->values.count > 0 ? json_array() : json_null();
    json_t *bounds = expectation->bounds.count > 0 ? json_array() : json_null();
    for (size_t i = 0; i < expectation->values.count; i++)
        values = fy_json_append(values, json_real(expectation->values.items[i]));
    for (size_t i = 0; i < expectation->bounds.count; i++)
        bounds = fy_json_append(
            bounds, json_pack("[ff]", expectation->bounds.items[i].least, expectation->bounds.items[i].most));
    object = fy_json_set(object, "values", values);
    object = fy_json_set(object, "value_error",
                         fy_expectation_has_error(expectation) ? json_real(expectation->error) : json_null());
    object = fy_json_set(object, "value_bounds", bounds);
    object = fy_json_set(object, "value_method", expectation->method ? json_string(expectation->method) : json_null());
    return fy_json_set(object, "obstacle", expectation->obstacle ? json_string(expectation->obstacle) : json_null());
}
