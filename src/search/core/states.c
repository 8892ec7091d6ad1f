#include "search/core/states.h"

#include "base/hash.h"
#include "base/host.h"

#include <string.h>

/* A look-up misses the cache twice, at the slot and at the state. Each is fetched this many look-ups ahead. */
enum { AHEAD = 16, UNDER_WAY = 4 * AHEAD, LEAST_CAPACITY = 64, POLL_INTERVAL = 1 << 20 };

/* These are inlined so that the compiler makes a version for each of the usual sizes. */
#define SPECIALISED static inline __attribute__((always_inline))

typedef struct {
    size_t words;
    const uint64_t *mask;
} shape;

SPECIALISED uint64_t hash_state(shape form, const uint64_t *state) {
    uint64_t hash = 0;
    for (size_t i = 0; i < form.words; i++)
        hash = fy_hash_mix(hash, form.mask ? state[i] & form.mask[i] : state[i]);
    return fy_hash_mix(hash, 0);
}

SPECIALISED bool same_state(shape form, const uint64_t *left, const uint64_t *right) {
    uint64_t differing = 0;
    for (size_t i = 0; i < form.words; i++)
        differing |= (left[i] ^ right[i]) & (form.mask ? form.mask[i] : UINT64_MAX);
    return differing == 0;
}

typedef struct {
    uint32_t at, tag;
} probe;

/* `bits` are those of a slot that hold a number, and also those of a slot's place. */
SPECIALISED probe begin_probe(const uint32_t *slots, uint32_t bits, uint64_t hash) {
    __builtin_prefetch(&slots[hash & bits]);
    return (probe){(uint32_t)hash & bits, (uint32_t)(hash >> 32) & ~bits};
}

/* Moves on to a slot that is empty or has the tag. Returns its number, which is FY_NO_STATE for an empty one. */
SPECIALISED uint32_t next_candidate(const uint32_t *slots, uint32_t bits, probe *search) {
    while ((slots[search->at] != 0) & ((slots[search->at] & ~bits) != search->tag))
        search->at = (search->at + 1) & bits;
    return (slots[search->at] & bits) - 1;
}

/* Adds the new states if it is given the set's `total`, and there is room for them. */
SPECIALISED void look_up(const fy_states *states, shape form, const uint64_t *batch, size_t count, uint32_t *numbers,
                         size_t *total) {
    uint32_t *slots = states->slots, bits = (uint32_t)(states->capacity - 1), next = (uint32_t)states->count;
    uint64_t *packed = states->packed.items;
    probe probes[UNDER_WAY];
    for (size_t i = 0, lead = FY_MIN(count, AHEAD); i < count + 2 * lead; i++) {
        if (i < count)
            probes[i % UNDER_WAY] = begin_probe(slots, bits, hash_state(form, batch + i * form.words));
        if (i >= lead && i - lead < count) {
            uint32_t number = next_candidate(slots, bits, &probes[(i - lead) % UNDER_WAY]);
            __builtin_prefetch(packed + FY_MIN(number, next) * form.words);
        }
        if (i < 2 * lead)
            continue;
        const uint64_t *state = batch + (i - 2 * lead) * form.words;
        probe search = probes[(i - 2 * lead) % UNDER_WAY];
        uint32_t number;
        while ((number = next_candidate(slots, bits, &search)) != FY_NO_STATE &&
               !same_state(form, state, packed + number * form.words))
            search.at = (search.at + 1) & bits;
        if (number == FY_NO_STATE && total) {
            number = next++;
            memcpy(packed + number * form.words, state, form.words * sizeof *state);
            slots[search.at] = search.tag | next;
        }
        numbers[i - 2 * lead] = number;
    }
    if (total)
        *total = next;
}

static void look_up_any(const fy_states *states, const uint64_t *batch, size_t count, uint32_t *numbers,
                        size_t *total) {
    switch (states->mask ? 0 : states->words) {
    case 1:
        look_up(states, (shape){1, NULL}, batch, count, numbers, total);
        break;
    case 2:
        look_up(states, (shape){2, NULL}, batch, count, numbers, total);
        break;
    case 3:
        look_up(states, (shape){3, NULL}, batch, count, numbers, total);
        break;
    case 4:
        look_up(states, (shape){4, NULL}, batch, count, numbers, total);
        break;
    default:
        look_up(states, (shape){states->words, states->mask}, batch, count, numbers, total);
    }
}

static size_t capacity_for(const fy_states *states, size_t count) {
    size_t capacity = FY_MAX(states->capacity, (size_t)LEAST_CAPACITY);
    while (count > capacity / 4 * 3)
        capacity *= 2;
    return capacity;
}

/* The new slots are filled from the states, so the old ones are released before the new ones take up memory. */
static bool reindex(fy_states *states, size_t capacity, const fy_budget *budget) {
    uint32_t *slots = FY_ALLOCATE(uint32_t, capacity), bits = (uint32_t)(capacity - 1);
    if (!slots)
        return false;
    fy_prefer_huge_pages(slots);
    fy_prefer_huge_pages(states->packed.items);
    free(states->slots);
    states->slots = slots;
    states->capacity = capacity;
    shape form = {states->words, states->mask};
    probe probes[UNDER_WAY];
    for (size_t i = 0, count = states->count; i < count + UNDER_WAY; i++) {
        probe *search = &probes[i % UNDER_WAY];
        if ((i + 1) % POLL_INTERVAL == 0 && fy_budget_spent(budget))
            return false;
        if (i >= UNDER_WAY) {
            while (slots[search->at] != 0)
                search->at = (search->at + 1) & bits;
            slots[search->at] = search->tag | (uint32_t)(i - UNDER_WAY + 1);
        }
        if (i < count)
            *search = begin_probe(slots, bits, hash_state(form, fy_states_at(states, i)));
    }
    return true;
}

void fy_states_find(const fy_states *states, const uint64_t *batch, size_t count, uint32_t *numbers) {
    if (states->count > 0)
        look_up_any(states, batch, count, numbers, NULL);
    for (size_t i = 0; states->count == 0 && i < count; i++)
        numbers[i] = FY_NO_STATE;
}

bool fy_states_expect(fy_states *states, size_t total, const fy_budget *budget) {
    size_t capacity = capacity_for(states, total);
    return total <= FY_MAX_STATES && (capacity == states->capacity || reindex(states, capacity, budget));
}

bool fy_states_add(fy_states *states, const uint64_t *batch, size_t count, uint32_t *numbers) {
    size_t most = states->count + count;
    if (!fy_states_expect(states, most, NULL) || !FY_RESERVE(&states->packed, most * states->words + 1))
        return false;
    look_up_any(states, batch, count, numbers, &states->count);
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
