#include "search/core/states.h"

#include "base/hash.h"
#include "base/host.h"

#include <string.h>

/* States are looked up in groups, so that their cache misses overlap. */
enum { GROUP = 32, LEAST_CAPACITY = 64 };

static uint64_t hash_state(const fy_states *states, const uint64_t *state) {
    uint64_t hash = 0;
    for (size_t i = 0; i < states->words; i++)
        hash = fy_hash_mix(hash, states->mask ? state[i] & states->mask[i] : state[i]);
    return fy_hash_mix(hash, 0);
}

static bool same_state(const fy_states *states, const uint64_t *left, const uint64_t *right) {
    for (size_t i = 0; i < states->words; i++)
        if ((left[i] ^ right[i]) & (states->mask ? states->mask[i] : UINT64_MAX))
            return false;
    return true;
}

static uint32_t number_bits(const fy_states *states) {
    return (uint32_t)(states->capacity - 1);
}

static uint32_t tag_of(const fy_states *states, uint64_t hash) {
    return (uint32_t)(hash >> 32) & ~number_bits(states);
}

static uint32_t number_in(const fy_states *states, uint32_t slot) {
    return (slot & number_bits(states)) - 1; /* FY_NO_STATE if it is empty. */
}

/* The slot that holds `state`, or the empty one where it belongs. */
static uint32_t *slot_for(const fy_states *states, const uint64_t *state, uint64_t hash) {
    uint32_t bits = number_bits(states), tag = tag_of(states, hash);
    for (size_t at = hash & bits;; at = (at + 1) & bits) {
        uint32_t slot = states->slots[at];
        if (slot == 0 ||
            ((slot & ~bits) == tag && same_state(states, state, fy_states_at(states, number_in(states, slot)))))
            return &states->slots[at];
    }
}

/* Hashes the first group of a batch, and returns its size. */
static size_t hash_group(const fy_states *states, const uint64_t *batch, size_t count, uint64_t *hashes) {
    count = FY_MIN(count, (size_t)GROUP);
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_state(states, batch + i * states->words);
        __builtin_prefetch(&states->slots[hashes[i] & number_bits(states)]);
    }
    return count;
}

static void prefetch_matches(const fy_states *states, const uint64_t *hashes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = states->slots[hashes[i] & number_bits(states)];
        if (slot != 0 && (slot & ~number_bits(states)) == tag_of(states, hashes[i]))
            __builtin_prefetch(fy_states_at(states, number_in(states, slot)));
    }
}

static size_t capacity_for(const fy_states *states, size_t count) {
    size_t capacity = FY_MAX(states->capacity, (size_t)LEAST_CAPACITY);
    while (count > capacity / 4 * 3)
        capacity *= 2;
    return capacity;
}

/* The new slots are filled from the states, so the old ones are released before the new ones take up memory. */
static bool reindex(fy_states *states, size_t capacity) {
    uint32_t *slots = FY_ALLOCATE(uint32_t, capacity);
    if (!slots)
        return false;
    fy_prefer_huge_pages(slots);
    fy_prefer_huge_pages(states->packed.items);
    free(states->slots);
    states->slots = slots;
    states->capacity = capacity;
    for (size_t first = 0; first < states->count; first += GROUP) {
        uint64_t hashes[GROUP];
        size_t size = hash_group(states, fy_states_at(states, first), states->count - first, hashes);
        for (size_t i = 0; i < size; i++)
            *slot_for(states, fy_states_at(states, first + i), hashes[i]) =
                tag_of(states, hashes[i]) | (uint32_t)(first + i + 1);
    }
    return true;
}

void fy_states_find(const fy_states *states, const uint64_t *batch, size_t count, uint32_t *numbers) {
    if (states->count == 0) {
        for (size_t i = 0; i < count; i++)
            numbers[i] = FY_NO_STATE;
        return;
    }
    for (size_t first = 0; first < count; first += GROUP) {
        uint64_t hashes[GROUP];
        const uint64_t *group = batch + first * states->words;
        size_t size = hash_group(states, group, count - first, hashes);
        prefetch_matches(states, hashes, size);
        for (size_t i = 0; i < size; i++)
            numbers[first + i] = number_in(states, *slot_for(states, group + i * states->words, hashes[i]));
    }
}

static uint32_t add_one(fy_states *states, const uint64_t *state, uint64_t hash) {
    uint32_t *slot = slot_for(states, state, hash);
    if (*slot == 0) {
        memcpy(states->packed.items + states->count * states->words, state, states->words * sizeof *state);
        *slot = tag_of(states, hash) | (uint32_t)++states->count;
    }
    return number_in(states, *slot);
}

bool fy_states_expect(fy_states *states, size_t total) {
    size_t capacity = capacity_for(states, total);
    return total <= FY_MAX_STATES && (capacity == states->capacity || reindex(states, capacity));
}

bool fy_states_add(fy_states *states, const uint64_t *batch, size_t count, uint32_t *numbers) {
    size_t most = states->count + count;
    if (!fy_states_expect(states, most) || !FY_RESERVE(&states->packed, most * states->words + 1))
        return false;
    for (size_t first = 0; first < count; first += GROUP) {
        uint64_t hashes[GROUP];
        const uint64_t *group = batch + first * states->words;
        size_t size = hash_group(states, group, count - first, hashes);
        for (size_t i = 0; i < size; i++)
            numbers[first + i] = add_one(states, group + i * states->words, hashes[i]);
    }
    return true;
}

size_t fy_states_bytes(const fy_states *states, size_t more) {
    size_t count = states->count + more;
    return count * states->words * sizeof(uint64_t) + capacity_for(states, count) * sizeof(uint32_t);
}

void fy_states_clear(fy_states *states) {
    if (states->count > 0)
        memset(states->slots, 0, states->capacity * sizeof *states->slots);
    states->count = 0;
}

void fy_states_free(fy_states *states) {
    free(states->packed.items);
    free(states->slots);
    *states = (fy_states){.words = states->words, .mask = states->mask};
}
