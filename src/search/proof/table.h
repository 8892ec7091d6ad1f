/* What a proof search has shown about states. Threads share the table without waiting for each other. It keeps whole
 * states, so a collision of hashes cannot falsify a proof, and where it is full it forgets what was cheapest. */
#ifndef FY_SEARCH_PROOF_TABLE_H
#define FY_SEARCH_PROOF_TABLE_H

#include "base/hash.h"
#include "base/vector.h"

#include <stdatomic.h>

enum { FY_FOR_EVER = 1023, FY_MOST_LEAD = INT16_MAX };

/* What one of two roles can make sure of, whatever the other does. Its lead is its goal less the other's.
 * - If `lead` is positive: that the game ends within `moves`, with at least that lead.
 * - Otherwise: that it does not end within `moves` with less. They may be FY_FOR_EVER. */
typedef struct {
    int lead;
    uint16_t moves;
    uint8_t role;
} fy_guarantee;

/* Set `words` and `threads` in an otherwise zeroed table, and resize it. */
typedef struct {
    size_t words; /* To a state. */
    unsigned threads;
    size_t count; /* Of buckets. */
    _Atomic uint64_t *buckets;
    void *block;
} fy_proof_table;

enum { FY_BUCKET_WAYS = 3, FY_BUCKET_HEADER = 2 };

static inline size_t fy_bucket_words(const fy_proof_table *table) {
    return FY_BUCKET_HEADER + FY_BUCKET_WAYS * table->words;
}

static inline uint64_t fy_proof_hash(const uint64_t *state, size_t words) {
    uint64_t hash = 0;
    for (size_t i = 0; i < words; i++)
        hash = fy_hash_mix(hash, state[i]);
    return fy_hash_mix(hash, 0);
}

/* The high bits choose, so that a resize moves through both tables in order. */
static inline _Atomic uint64_t *fy_bucket_of(const fy_proof_table *table, uint64_t hash) {
    return table->buckets + ((hash >> 32) * table->count >> 32) * fy_bucket_words(table);
}

/* A bucket may lie across two cache lines. */
static inline __attribute__((always_inline)) void fy_proof_table_prefetch(const fy_proof_table *table, uint64_t hash) {
    _Atomic uint64_t *bucket = fy_bucket_of(table, hash);
    __builtin_prefetch(bucket);
    __builtin_prefetch(bucket + fy_bucket_words(table) - 1);
}

/* Keeps the entries. Only while no search is running. False when memory runs out, and then nothing changes. */
bool fy_proof_table_resize(fy_proof_table *table, size_t bytes);
void fy_proof_table_free(fy_proof_table *table);

static inline size_t fy_proof_table_bytes(const fy_proof_table *table) {
    return table->count * fy_bucket_words(table) * sizeof(uint64_t);
}

bool fy_proof_table_find(const fy_proof_table *table, const uint64_t *state, uint64_t hash, fy_guarantee *found);
/* Replaces what was known of the state. `work` is what it took to show. */
void fy_proof_table_store(fy_proof_table *table, const uint64_t *state, uint64_t hash, fy_guarantee guarantee,
                          uint64_t work);

#endif
