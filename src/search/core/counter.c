#include "search/core/counter.h"

#include "base/hash.h"

enum { SAMPLE_STATES = 3000 };

typedef struct {
    const fy_exploration *exploration;
    fy_term_vector start, facts;
    fy_map seen; /* The candidate's values, and the hashes of the rest of each state. */
} sampler;

static bool is_ignored(const sampler *self, const fy_term *fact) {
    fy_fact_filter filter = self->exploration->options.filter;
    return filter.ignores && filter.ignores(filter.context, fact);
}

static fy_status unpack(const sampler *self, uint32_t state, fy_term_vector *facts, fy_error *error) {
    return fy_engine_unpack(self->exploration->engine, fy_exploration_state(self->exploration, state), facts, error);
}

/* The one fact of the state in hand that has this name, or NULL. *rest is a hash of the others. */
static const fy_term *lone_fact(const sampler *self, const fy_term *name, uint64_t *rest) {
    const fy_term *found = NULL;
    *rest = 0;
    for (size_t i = 0; i < self->facts.count; i++) {
        const fy_term *fact = self->facts.items[i];
        if (is_ignored(self, fact))
            continue;
        if (fy_functor(fact) != name)
            *rest = fy_hash_mix(*rest, fact->id);
        else if (found)
            return NULL;
        else
            found = fact;
    }
    return found;
}

/* A counter has one value at each depth, never the same again, and is all that some two states differ in. If nothing
 * else ever changes, it is the position itself. */
static fy_status try_counter(sampler *self, const fy_term *name, const fy_term **counter, fy_error *error) {
    const fy_term *value = NULL;
    uint64_t first_rest = 0;
    bool merges = false, alone = true;
    fy_map_clear(&self->seen);
    for (uint32_t state = 0, depth = UINT32_MAX; state < FY_MIN(self->exploration->count, SAMPLE_STATES); state++) {
        FY_TRY(unpack(self, state, &self->facts, error));
        uint64_t rest;
        const fy_term *fact = lone_fact(self, name, &rest);
        bool deeper = fy_exploration_depth_of(self->exploration, state) != depth;
        if (!fact || (deeper ? fy_map_find(&self->seen, FY_KEY(fact)) != NULL : fact != value))
            return FY_OK;
        depth += deeper;
        value = fact;
        first_rest = state == 0 ? rest : first_rest;
        alone &= rest == first_rest;
        merges |= fy_map_find(&self->seen, rest | 1) != NULL; /* An odd key is no address. */
        FY_NEED(fy_map_insert(&self->seen, FY_KEY(fact)) && fy_map_insert(&self->seen, rest | 1), error);
    }
    *counter = merges && !alone ? name : NULL;
    return FY_OK;
}

fy_status fy_find_counter(const fy_exploration *exploration, const fy_term **name, fy_error *error) {
    sampler self = {.exploration = exploration};
    *name = NULL;
    fy_status status = unpack(&self, 0, &self.start, error);
    for (size_t i = 0; status == FY_OK && !*name && i < self.start.count; i++) {
        const fy_term *fact = self.start.items[i];
        bool tried = i > 0 && fy_functor(self.start.items[i - 1]) == fy_functor(fact);
        if (fact->kind == FY_COMPOUND && !tried)
            status = try_counter(&self, fact->functor, name, error);
    }
    free((void *)self.start.items);
    free((void *)self.facts.items);
    fy_map_free(&self.seen);
    return status;
}
