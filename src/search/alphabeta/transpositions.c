#include "search/alphabeta/transpositions.h"

#include "base/hash.h"

#include <string.h>

bool fy_transpositions_start(fy_transpositions *table, const fy_engine *engine, size_t memory) {
    size_t entry_words = (sizeof(fy_transposition) + engine->roles * sizeof(int)) / sizeof(uint64_t) + 1;
    table->state_bytes = engine->state_words * sizeof(uint64_t);
    table->stride = table->state_bytes + entry_words * sizeof(uint64_t);
    table->count = FY_MAX(memory / table->stride, (size_t)1);
    table->slots = calloc(table->count, table->stride);
    return table->slots;
}

void fy_transpositions_free(fy_transpositions *table) {
    free(table->slots);
}

static char *slot_of(const fy_transpositions *table, const uint64_t *state) {
    return table->slots + fy_hash_bytes(state, table->state_bytes) % table->count * table->stride;
}

static fy_transposition *entry_in(const fy_transpositions *table, char *slot) {
    return (fy_transposition *)(slot + table->state_bytes);
}

const fy_transposition *fy_transpositions_find(const fy_transpositions *table, const uint64_t *state) {
    char *slot = slot_of(table, state);
    const fy_transposition *entry = entry_in(table, slot);
    return entry->bound != FY_VACANT && memcmp(slot, state, table->state_bytes) == 0 ? entry : NULL;
}

fy_transposition *fy_transpositions_claim(fy_transpositions *table, const uint64_t *state) {
    char *slot = slot_of(table, state);
    memcpy(slot, state, table->state_bytes);
    return entry_in(table, slot);
}

void fy_transpositions_clear(fy_transpositions *table) {
    /* Writing only where there is something leaves untouched pages unmapped. */
    for (size_t i = 0; i < table->count; i++) {
        fy_transposition *entry = entry_in(table, table->slots + i * table->stride);
        if (entry->bound != FY_VACANT)
            entry->bound = FY_VACANT;
    }
}
