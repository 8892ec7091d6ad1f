#include "design/generate/likeness.h"

static const double SYMMETRY_SHARE = 0.3; /* Of the time. */

fy_status fy_likeness_start(fy_likeness *likeness, const fy_game *game, fy_error *error) {
    *likeness = (fy_likeness){0};
    return fy_find_relevance(&game->program, true, &likeness->relevance, error);
}

static fy_status find_symmetries(fy_likeness *self, const fy_game *game, const fy_engine_options *options,
                                 fy_error *error) {
    FY_TRY(fy_engine_open(game, options, &self->engine, error));
    if (!self->engine->circuit)
        return FY_OK;
    fy_merged_states relevant;
    fy_status status =
        fy_merged_start(&relevant, self->engine, fy_relevance_filter(&self->relevance))
            ? fy_symmetry_find(&self->symmetry, self->engine,
                               &(fy_symmetry_options){.mask = relevant.mask, .budget = options->budget}, error)
            : fy_out_of_memory(error);
    fy_merged_free(&relevant);
    FY_TRY(status);
    FY_NEED(self->state = FY_ALLOCATE(uint64_t, self->engine->state_words), error);
    FY_NEED(self->reducer = fy_reducer_new(&self->symmetry), error);
    return FY_OK;
}

fy_status fy_likeness_add_symmetries(fy_likeness *likeness, const fy_game *game, fy_engine_options options,
                                     fy_error *error) {
    fy_budget budget = fy_budget_share(options.budget, SYMMETRY_SHARE);
    options.budget = &budget;
    options.gradual = false;
    fy_status status = fy_budget_explain(&budget, find_symmetries(likeness, game, &options, error), error);
    return status == FY_STOPPED ? FY_OK : status;
}

void fy_likeness_free(fy_likeness *likeness) {
    fy_reducer_free(likeness->reducer);
    fy_symmetry_free(&likeness->symmetry);
    fy_engine_free(likeness->engine);
    free(likeness->state);
    free((void *)likeness->relevance.patterns.items);
    free((void *)likeness->essence.items);
    fy_map_free(&likeness->seen);
}

static bool is_incidental(const fy_likeness *likeness, const fy_term *fact) {
    fy_fact_filter filter = fy_relevance_filter(&likeness->relevance);
    return fy_functor(fact) == likeness->counter || (filter.ignores && filter.ignores(filter.context, fact));
}

static fy_status key_essence(fy_likeness *self, uint64_t *key, fy_error *error) {
    *key = fy_position_key(&self->essence);
    if (!self->reducer)
        return FY_OK;
    fy_status status = fy_engine_pack(self->engine, self->essence.items, self->essence.count, self->state, error);
    self->escaped |= status == FY_HORIZON;
    if (status != FY_OK)
        return status == FY_HORIZON ? FY_OK : status;
    fy_reduce(self->reducer, self->state, 1, self->state);
    *key = fy_hash_bytes(self->state, self->engine->state_words * sizeof *self->state) | 1;
    return FY_OK;
}

fy_status fy_likeness_see(fy_likeness *likeness, const fy_term_vector *facts, bool *fresh, fy_error *error) {
    fy_term_vector *essence = &likeness->essence;
    essence->count = 0;
    for (size_t i = 0; i < facts->count; i++)
        FY_NEED(is_incidental(likeness, facts->items[i]) || FY_PUSH(essence, facts->items[i]), error);
    uint64_t key;
    FY_TRY(key_essence(likeness, &key, error));
    fy_map_entry *entry = fy_map_insert(&likeness->seen, key);
    FY_NEED(entry, error);
    *fresh = entry->index++ == 0;
    return FY_OK;
}
