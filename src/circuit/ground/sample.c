#include "circuit/ground/sample.h"

#include "base/hash.h"
#include "base/random.h"

enum {
    STATES_PER_MOVE = 4, /* Of the horizon: the least that a sample has, unless steps run out. */
    SHORTEST_TUPLE = 3,  /* Arguments that are worth splitting, if none is a list. */
    SELDOM = 16,         /* In fewer than one in so many states. */
    WIDEST_KEY = 31,
};

typedef struct {
    fy_sample *sample;
    fy_domain *domain;
    fy_random random;
    fy_term_vector state, legal, joint_move;
    size_t latest_news; /* The number of states when the domain last grew. */
} sampler;

static fy_status ask(sampler *self, fy_keyword keyword, const fy_term *role, fy_term_vector *answers, fy_error *error) {
    FY_TRY(fy_domain_ration(self->domain, error));
    return fy_eval_ask(self->domain->eval, keyword, role, answers, error);
}

static bool note_state(sampler *self) {
    fy_sample *sample = self->sample;
    size_t known = self->domain->known.count;
    for (size_t i = 0; i < self->state.count; i++)
        if (!fy_domain_add_fact(self->domain, self->state.items[i]) || !FY_PUSH(&sample->facts, self->state.items[i]))
            return false;
    if (self->domain->known.count > known)
        self->latest_news = sample->ends.count;
    return FY_PUSH(&sample->ends, (uint32_t)sample->facts.count);
}

/* Makes a random joint move, unless the game is over. */
static fy_status play_on(sampler *self, bool *over, fy_error *error) {
    fy_domain *domain = self->domain;
    const fy_term_vector *roles = domain->request->roles;
    FY_TRY(fy_domain_ration(domain, error));
    FY_TRY(fy_eval_set_state(domain->eval, self->state.items, self->state.count, error));
    FY_TRY(ask(self, FY_TERMINAL, NULL, &self->legal, error));
    *over = self->legal.count > 0;
    for (size_t role = 0; !*over && role < roles->count; role++) {
        FY_TRY(ask(self, FY_LEGAL, roles->items[role], &self->legal, error));
        fy_terms_sort(self->legal.items, self->legal.count);
        for (size_t i = 0; i < self->legal.count; i++)
            if (!fy_domain_add_move(domain, roles->items[role], self->legal.items[i]))
                return fy_out_of_memory(error);
        *over = self->legal.count == 0;
        if (!*over)
            self->joint_move.items[role] =
                self->legal.items[fy_random_below(&self->random, (uint32_t)self->legal.count)];
    }
    if (*over)
        return FY_OK;
    FY_TRY(fy_eval_set_moves(domain->eval, roles->items, self->joint_move.items, roles->count, error));
    return ask(self, FY_NEXT, NULL, &self->state, error);
}

static fy_status play_game(sampler *self, fy_error *error) {
    if (!FY_ASSIGN(&self->state, self->domain->request->start))
        return fy_out_of_memory(error);
    bool over = false;
    for (uint32_t length = 0; !over; length++) {
        if (!note_state(self))
            return fy_out_of_memory(error);
        if (length == self->domain->request->horizon)
            break;
        FY_TRY(play_on(self, &over, error));
    }
    return FY_OK;
}

static fy_status play_games(sampler *self, fy_error *error) {
    fy_sample *sample = self->sample;
    size_t least = (size_t)STATES_PER_MOVE * self->domain->request->horizon;
    while (sample->ends.count < least ||
           (sample->ends.count < 2 * self->latest_news && sample->ends.count < 8 * least)) {
        fy_status status = play_game(self, error);
        if (status == FY_LIMIT)
            break;
        if (status == FY_INVALID)
            sample->fault = *error;
        else
            FY_TRY(status);
    }
    bool kept = FY_ASSIGN(&sample->movers, &self->domain->movers) && FY_ASSIGN(&sample->moves, &self->domain->moves);
    return kept ? FY_OK : fy_out_of_memory(error);
}

fy_status fy_sample_take(fy_sample *sample, fy_domain *domain, fy_error *error) {
    sampler self = {.sample = sample, .domain = domain};
    fy_status status =
        FY_RESIZE(&self.joint_move, domain->request->roles->count) ? play_games(&self, error) : fy_out_of_memory(error);
    free((void *)self.state.items);
    free((void *)self.legal.items);
    free((void *)self.joint_move.items);
    fy_domain_release(domain);
    return status;
}

void fy_sample_free(fy_sample *sample) {
    free((void *)sample->facts.items);
    free(sample->ends.items);
    free((void *)sample->movers.items);
    free((void *)sample->moves.items);
    *sample = (fy_sample){0};
}

bool fy_sample_split(const fy_sample *sample, const fy_splits *splits, fy_sample *split) {
    for (size_t state = 0, i = 0; state < sample->ends.count; state++) {
        for (; i < sample->ends.items[state]; i++)
            if (!fy_split_fact(splits, sample->facts.items[i], &split->facts))
                return false;
        if (!FY_PUSH(&split->ends, (uint32_t)split->facts.count))
            return false;
    }
    return FY_ASSIGN(&split->movers, &sample->movers) && FY_ASSIGN(&split->moves, &sample->moves);
}

uint64_t fy_key_value(const fy_term *fact, uint32_t key) {
    uint64_t hash = fy_hash_mix(fy_kind_of(fact), key);
    for (; key; key &= key - 1)
        hash = fy_hash_mix(hash, fact->args[__builtin_ctz(key)]->id);
    return hash | 1;
}

bool fy_sample_has_key(const fy_sample *sample, uint64_t kind, uint32_t key, bool *unique) {
    fy_map latest = {0}; /* By value of the key: the last state that had it, from 1. */
    bool room = *unique = true;
    for (size_t state = 0, i = 0; room && *unique && state < sample->ends.count; state++) {
        for (; room && *unique && i < sample->ends.items[state]; i++) {
            if (fy_kind_of(sample->facts.items[i]) != kind)
                continue;
            fy_map_entry *entry = fy_map_insert(&latest, fy_key_value(sample->facts.items[i], key));
            room = entry != NULL;
            *unique = room && entry->index != state + 1;
            if (room)
                entry->index = state + 1;
        }
    }
    fy_map_free(&latest);
    return room;
}

/* What the sample has of one kind of fact, whole and split. */
typedef struct {
    fy_map depths; /* Of the facts met so far, from 1. */
    fy_map pieces;
    uint32_t deepest;
    size_t at_deepest; /* How often a fact was so deep. */
    bool has_list, grows;
} census;

/* From 1, or 0 when memory runs out. */
static size_t depth_of(const fy_term *fact, const fy_splits *only, census *found) {
    fy_map_entry *depth = fy_map_insert(&found->depths, FY_KEY(fact));
    if (!depth || depth->index > 0)
        return depth ? depth->index : 0;
    for (uint32_t arg = only->kinds.items[0].key_length; arg < fact->arity; arg++)
        found->has_list |= fy_term_is(fact->args[arg], FY_CONS_NAME, 2);
    fy_term_vector pieces = {0};
    bool room = fy_split_fact(only, fact, &pieces);
    for (size_t i = 0; room && i < pieces.count; i++) {
        room = fy_map_insert(&found->pieces, FY_KEY(pieces.items[i]));
        depth->index = FY_MAX(depth->index, 1 + (size_t)fy_depth_of(pieces.items[i]));
    }
    free((void *)pieces.items);
    return room ? depth->index : 0;
}

static bool take_census(const fy_sample *sample, const fy_splits *only, census *found) {
    for (size_t i = 0; i < sample->facts.count && found->deepest <= FY_DEEPEST_PLACE; i++) {
        if (fy_kind_of(sample->facts.items[i]) != only->kinds.items[0].kind)
            continue;
        size_t depth = depth_of(sample->facts.items[i], only, found);
        if (depth-- == 0)
            return false;
        if (depth > found->deepest) {
            found->deepest = (uint32_t)depth;
            found->at_deepest = 0;
            found->grows = i >= sample->ends.items[0];
        }
        found->at_deepest += depth == found->deepest;
    }
    return true;
}

/* The key is the first few arguments, so that the order of facts does not depend on what is in their places. */
static bool consider(const fy_sample *sample, const fy_ground_request *request, const fy_term *example,
                     fy_splits *splits) {
    fy_split split = {.kind = fy_kind_of(example)};
    bool unique = false;
    for (; split.key_length < FY_MIN(example->arity, (uint32_t)WIDEST_KEY); split.key_length++) {
        if (!fy_sample_has_key(sample, split.kind, (1U << split.key_length) - 1, &unique))
            return false;
        if (unique)
            break;
    }
    census found = {0};
    bool room = !unique || take_census(sample, &(fy_splits){splits->terms, {&split, 1, 1}}, &found);
    bool is_tuple = example->arity - split.key_length >= SHORTEST_TUPLE && found.depths.count > found.pieces.count;
    fy_map_free(&found.depths);
    fy_map_free(&found.pieces);
    if (!room || !(found.has_list || is_tuple) || found.deepest > FY_DEEPEST_PLACE)
        return room;
    /* A list that grew to a length which it seldom had can probably grow further. */
    uint32_t margin = found.grows && found.at_deepest * SELDOM < sample->ends.count ? 2 : 1;
    split.deepest = FY_MIN(found.deepest * margin * (request->horizon / FY_FIRST_HORIZON), (uint32_t)FY_DEEPEST_PLACE);
    return FY_PUSH(&splits->kinds, split);
}

bool fy_choose_splits(const fy_sample *sample, const fy_ground_request *request, fy_splits *splits) {
    fy_map kinds = {0};
    bool room = true;
    splits->terms = request->program->terms;
    for (size_t i = 0; room && i < sample->facts.count; i++) {
        const fy_term *fact = sample->facts.items[i];
        if (fact->arity > 0 && !fy_map_find(&kinds, fy_kind_of(fact)))
            room = fy_map_insert(&kinds, fy_kind_of(fact)) && consider(sample, request, fact, splits);
    }
    fy_map_free(&kinds);
    return room;
}
