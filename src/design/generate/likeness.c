#include "design/generate/likeness.h"

enum { TRIAL_GAMES = 100, TRIAL_MOVES = 30 };
static const double SYMMETRY_SHARE = 0.3; /* Of the time. */

static bool same_kind(const fy_term *left, const fy_term *right) {
    return fy_functor(left) == fy_functor(right) && left->arity == right->arity;
}

/* NULL unless there is just one. */
static const fy_term *lone_fact(const fy_term_vector *facts, const fy_term *kind) {
    const fy_term *found = NULL;
    for (size_t i = 0; i < facts->count; i++) {
        if (!same_kind(facts->items[i], kind))
            continue;
        if (found)
            return NULL;
        found = facts->items[i];
    }
    return found;
}

/* A counter has one value after each number of moves, and never the same again. `links` leads from a kind and a ply to
 * the value, and from the value's address, which is even, to the ply. */
static fy_status sift_counters(fy_term_vector *counters, fy_map *links, const fy_term_vector *facts, size_t ply,
                               fy_error *error) {
    size_t kept = 0;
    for (size_t i = 0; i < counters->count; i++) {
        const fy_term *kind = counters->items[i], *fact = lone_fact(facts, kind);
        if (!fact)
            continue;
        fy_map_entry *value = fy_map_insert(links, (uint64_t)kind->id << 32 | (2 * ply + 1));
        FY_NEED(value, error);
        bool counts = value->pointer ? value->pointer == fact : !fy_map_find(links, FY_KEY(fact));
        value->pointer = (void *)fact;
        FY_NEED(fy_map_insert(links, FY_KEY(fact)), error);
        if (counts)
            counters->items[kept++] = kind;
    }
    counters->count = kept;
    return FY_OK;
}

static fy_status find_counters(fy_term_vector *counters, fy_position *position, fy_map *links,
                               const fy_term_vector *start, fy_error *error) {
    fy_random random = {0};
    FY_NEED(FY_ASSIGN(counters, start), error);
    for (int game = 0; game < TRIAL_GAMES && counters->count > 0; game++) {
        FY_TRY(fy_position_set(position, start, error));
        FY_TRY(sift_counters(counters, links, &position->facts, 0, error));
        for (size_t ply = 1; ply <= TRIAL_MOVES && position->legal->count > 0 && counters->count > 0; ply++) {
            FY_TRY(fy_play_any_move(position, &random, error));
            FY_TRY(sift_counters(counters, links, &position->facts, ply, error));
        }
    }
    return FY_OK;
}

fy_status fy_likeness_start(fy_likeness *likeness, const fy_game *game, const fy_engine_options *options,
                            fy_error *error) {
    *likeness = (fy_likeness){0};
    FY_TRY(fy_find_relevance(&game->program, true, &likeness->relevance, error));
    fy_position position;
    fy_map links = {0};
    fy_status status = fy_position_start(&position, game) ? FY_OK : fy_out_of_memory(error);
    if (status == FY_OK) {
        fy_eval_set_budget(position.eval, options->budget);
        status = find_counters(&likeness->counters, &position, &links, options->start ? options->start : &game->initial,
                               error);
    }
    fy_map_free(&links);
    fy_position_free(&position);
    return status;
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
    free((void *)likeness->counters.items);
    free((void *)likeness->essence.items);
    fy_map_free(&likeness->seen);
}

static bool is_incidental(const fy_likeness *likeness, const fy_term *fact) {
    for (size_t i = 0; i < likeness->counters.count; i++)
        if (same_kind(fact, likeness->counters.items[i]))
            return true;
    fy_fact_filter filter = fy_relevance_filter(&likeness->relevance);
    return filter.ignores && filter.ignores(filter.context, fact);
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
