/* A set of packed states, numbered from 0 in the order in which they were added. */
#ifndef FY_SEARCH_CORE_STATES_H
#define FY_SEARCH_CORE_STATES_H

#include "base/budget.h"
#include "base/vector.h"

#define FY_NO_STATE UINT32_MAX
#define FY_MAX_STATES ((size_t)3 << 29)

static inline bool fy_bit(const uint64_t *words, size_t bit) {
    return words[bit / 64] >> (bit % 64) & 1;
}

static inline void fy_set_bit(uint64_t *words, size_t bit) {
    words[bit / 64] |= (uint64_t)1 << (bit % 64);
}

/* Set `words`, and perhaps `mask`, in an otherwise zeroed set. Threads may share one that is not being changed. */
typedef struct {
    size_t words;         /* To a state. */
    const uint64_t *mask; /* States that agree on these bits count as one, and the first is kept. NULL for all bits. */
    size_t count;
    fy_u64_vector packed; /* The states in order, so that any run of them is a batch. */
    uint32_t *slots;      /* A state's number plus 1, with part of its hash in the bits that no number needs. */
    size_t capacity;
} fy_states;

static inline const uint64_t *fy_states_at(const fy_states *states, size_t number) {
    return states->packed.items + number * states->words;
}

/* Sets numbers[i] to the number of the batch's state i, or to FY_NO_STATE. */
void fy_states_find(const fy_states *states, const uint64_t *batch, size_t count, uint32_t *numbers);
/* The same, but first adds each state that is new. False when memory runs out, and then adds none. */
bool fy_states_add(fy_states *states, const uint64_t *batch, size_t count, uint32_t *numbers);

/* Grows the index now as it would for `total` states, which in a large set takes seconds. False when memory runs out,
 * or when the budget is spent: the set is then only fit to be freed. */
bool fy_states_expect(fy_states *states, size_t total, const fy_budget *budget);

/* The memory that the set would use with `more` states than it has. */
size_t fy_states_bytes(const fy_states *states, size_t more);
void fy_states_clear(fy_states *states);
void fy_states_free(fy_states *states);

#endif
