/* A set of states in which those that differ only in some facts count as one, on either engine. */
#ifndef FY_SEARCH_CORE_MERGE_H
#define FY_SEARCH_CORE_MERGE_H

#include "game/engine.h"
#include "search/core/states.h"

/* States that differ only in facts for which `ignores` is true count as one, and the first found stands for them. */
typedef struct {
    bool (*ignores)(const void *context, const fy_term *fact); /* NULL for none. */
    const void *context;
} fy_fact_filter;

/* On a circuit the ignored facts are masked. The evaluator's states are opaque, so there a state's key is a second
 * state, packed without them. */
typedef struct {
    const fy_engine *engine;
    fy_fact_filter filter;
    fy_states keys;
    bool repacks;
    uint64_t *mask;
    fy_u64_vector originals; /* If it repacks. */
} fy_merged_states;

/* False when memory runs out. Free *states whatever the result. */
bool fy_merged_start(fy_merged_states *states, const fy_engine *engine, fy_fact_filter filter);
void fy_merged_free(fy_merged_states *states);

/* As fy_states_find, except that it may miss a state that fy_merged_add would find. */
void fy_merged_find(const fy_merged_states *states, const uint64_t *batch, size_t count, uint32_t *numbers);
fy_status fy_merged_add(fy_merged_states *states, const uint64_t *batch, size_t count, uint32_t *numbers,
                        fy_error *error);

/* Gives each state of a batch a key, which is the same just for those that count as one. There must be a filter. */
fy_status fy_merged_keys(const fy_merged_states *states, const uint64_t *batch, size_t count, uint64_t *keys,
                         fy_error *error);

const uint64_t *fy_merged_at(const fy_merged_states *states, size_t number);
size_t fy_merged_bytes(const fy_merged_states *states, size_t more);

#endif
