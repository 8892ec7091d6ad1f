#include "search/core/merge.h"

#include <string.h>

bool fy_merged_start(fy_merged_states *states, const fy_engine *engine, fy_fact_filter filter) {
    const fy_circuit *circuit = engine->circuit;
    *states = (fy_merged_states){.engine = engine, .filter = filter, .keys.words = engine->state_words};
    states->repacks = filter.ignores && !circuit;
    if (!filter.ignores || !circuit)
        return true;
    states->keys.mask = states->mask = FY_ALLOCATE(uint64_t, engine->state_words);
    for (size_t i = 0; states->mask && i < circuit->facts.count; i++) {
        const fy_term *fact = circuit->facts.items[i].term;
        /* A filter cannot judge a piece of a fact (see ground/split.h), which is never ground. */
        if (!fact->ground || !filter.ignores(filter.context, fact))
            fy_set_bit(states->mask, i);
    }
    return states->mask != NULL;
}

void fy_merged_free(fy_merged_states *states) {
    fy_states_free(&states->keys);
    free(states->mask);
    free(states->originals.items);
}

void fy_merged_find(const fy_merged_states *states, const uint64_t *batch, size_t count, uint32_t *numbers) {
    /* A state that equals some key has no ignored fact, so it is its own key. */
    fy_states_find(&states->keys, batch, count, numbers);
}

static fy_status repack(const fy_merged_states *states, const uint64_t *state, fy_term_vector *facts, uint64_t *key,
                        fy_error *error) {
    FY_TRY(fy_engine_unpack(states->engine, state, facts, error));
    size_t kept = 0;
    for (size_t i = 0; i < facts->count; i++)
        if (!states->filter.ignores(states->filter.context, facts->items[i]))
            facts->items[kept++] = facts->items[i];
    return fy_engine_pack(states->engine, facts->items, kept, key, error);
}

static fy_status add_repacked(fy_merged_states *states, const uint64_t *state, fy_term_vector *facts, uint32_t *number,
                              fy_error *error) {
    size_t words = states->keys.words, end = states->keys.count * words;
    FY_NEED(FY_RESERVE(&states->originals, end + words), error);
    uint64_t *spare = states->originals.items + end; /* Holds the key, and then the state in case it is new. */
    FY_TRY(repack(states, state, facts, spare, error));
    FY_NEED(fy_states_add(&states->keys, spare, 1, number), error);
    memcpy(spare, state, words * sizeof *state);
    return FY_OK;
}

fy_status fy_merged_add(fy_merged_states *states, const uint64_t *batch, size_t count, uint32_t *numbers,
                        fy_error *error) {
    if (!states->repacks)
        return fy_states_add(&states->keys, batch, count, numbers) ? FY_OK : fy_out_of_memory(error);
    fy_term_vector facts = {0};
    fy_status status = FY_OK;
    for (size_t i = 0; status == FY_OK && i < count; i++)
        status = add_repacked(states, batch + i * states->keys.words, &facts, &numbers[i], error);
    free((void *)facts.items);
    return status;
}

fy_status fy_merged_keys(const fy_merged_states *states, const uint64_t *batch, size_t count, uint64_t *keys,
                         fy_error *error) {
    size_t words = states->keys.words;
    fy_term_vector facts = {0};
    fy_status status = FY_OK;
    for (size_t at = 0; status == FY_OK && at < count * words; at += words) {
        if (states->repacks)
            status = repack(states, batch + at, &facts, keys + at, error);
        for (size_t word = 0; !states->repacks && word < words; word++)
            keys[at + word] = batch[at + word] & states->mask[word];
    }
    free((void *)facts.items);
    return status;
}

const uint64_t *fy_merged_at(const fy_merged_states *states, size_t number) {
    return states->repacks ? states->originals.items + number * states->keys.words
                           : fy_states_at(&states->keys, number);
}

size_t fy_merged_bytes(const fy_merged_states *states, size_t more) {
    return fy_states_bytes(&states->keys, more) + states->originals.capacity * sizeof(uint64_t);
}
