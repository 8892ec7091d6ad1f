#include "search/breadth/space.h"

#include "kernel/code.h"

bool fy_space_start(fy_space *space, const fy_engine *engine, const uint64_t *root, fy_fact_filter filter) {
    const fy_circuit *circuit = engine->circuit;
    *space = (fy_space){engine, root, .state_words = engine->state_words, .key_words = engine->state_words};
    space->encoded = circuit && circuit->escapes[FY_CONE_LEGAL] != FY_HIGH;
    return fy_merged_start(&space->relevant, engine, filter) &&
           (!space->encoded || fy_space_use_groups(space, &(fy_invariants){0}));
}

void fy_space_free(fy_space *space) {
    fy_merged_free(&space->relevant);
    free(space->states.fields.items);
    free(space->keys.fields.items);
    fy_symmetry_free(&space->symmetry);
    free(space->near_wins.items);
    *space = (fy_space){0};
}

bool fy_space_use_groups(fy_space *space, const fy_invariants *groups) {
    size_t facts = space->engine->circuit->facts.count;
    bool room = fy_encoding_choose(&space->states, facts, NULL, groups) &&
                fy_encoding_choose(&space->keys, facts, space->relevant.mask, groups);
    space->state_words = fy_words_for(space->states.bits);
    space->key_words = fy_words_for(space->keys.bits);
    return room;
}

fy_status fy_space_use_symmetry(fy_space *space, const fy_budget *budget, fy_error *error) {
    fy_symmetry_options options = {.mask = space->relevant.mask, .budget = budget};
    fy_symmetry_free(&space->symmetry);
    return fy_symmetry_find(&space->symmetry, space->engine, &options, error);
}
