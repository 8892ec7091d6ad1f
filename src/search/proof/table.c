/* A bucket is a version and three entries, 32 bits each, and then their three states: one cache line for most board
 * games. The version is odd during a write. A reader that sees it change has found nothing, and a writer that finds it
 * odd stores nothing, so neither ever waits. */
#include "search/proof/table.h"

#include "base/host.h"
#include "base/parallel.h"

enum { LINE_BYTES = 64, LEAST_SHARED_BUCKETS = 1 << 14, COST_BITS = 5, MOST_COST = (1 << COST_BITS) - 1 };

/* Acquiring and releasing cost nothing on x86, and keep a state's words between the two looks at the version. */
#define LOAD(word) atomic_load_explicit(word, memory_order_acquire)
#define STORE(word, value) atomic_store_explicit(word, value, memory_order_release)

/* The cost is the logarithm of the work, and at least 1, so that 0 is an empty entry. */
static uint32_t pack(fy_guarantee guarantee, uint64_t work) {
    uint32_t cost = (uint32_t)FY_MIN(64 - __builtin_clzll(work | 1), MOST_COST);
    return (uint32_t)(uint16_t)guarantee.lead << 16 | (uint32_t)(guarantee.moves << 1 | guarantee.role) << COST_BITS |
           cost;
}

static fy_guarantee unpack(uint32_t entry) {
    return (fy_guarantee){(int16_t)(entry >> 16), entry >> (COST_BITS + 1) & FY_FOR_EVER, entry >> COST_BITS & 1};
}

static bool holds(const fy_proof_table *table, _Atomic uint64_t *bucket, size_t way, const uint64_t *state) {
    for (size_t i = 0; i < table->words; i++)
        if (LOAD(&bucket[FY_BUCKET_HEADER + way * table->words + i]) != state[i])
            return false;
    return true;
}

bool fy_proof_table_find(const fy_proof_table *table, const uint64_t *state, uint64_t hash, fy_guarantee *found) {
    _Atomic uint64_t *bucket = fy_bucket_of(table, hash);
    uint64_t first = LOAD(&bucket[0]), second = LOAD(&bucket[1]);
    const uint32_t entries[] = {(uint32_t)(first >> 32), (uint32_t)second, (uint32_t)(second >> 32)};
    for (size_t way = 0; way < FY_BUCKET_WAYS; way++)
        if (holds(table, bucket, way, state) && entries[way]) {
            *found = unpack(entries[way]);
            return first % 2 == 0 && LOAD(&bucket[0]) == first;
        }
    return false;
}

static void put(fy_proof_table *table, const uint64_t *state, uint64_t hash, uint32_t entry) {
    _Atomic uint64_t *bucket = fy_bucket_of(table, hash);
    uint64_t first = LOAD(&bucket[0]);
    if (table->threads > 1 && (first % 2 || !atomic_compare_exchange_strong(&bucket[0], &first, first + 1)))
        return;
    uint64_t second = LOAD(&bucket[1]);
    uint32_t entries[] = {(uint32_t)(first >> 32), (uint32_t)second, (uint32_t)(second >> 32)};
    size_t chosen = 0;
    for (size_t way = 0; way < FY_BUCKET_WAYS; way++) {
        if (entries[way] && holds(table, bucket, way, state)) {
            entry = (entry & ~(uint32_t)MOST_COST) | FY_MAX(entry & MOST_COST, entries[way] & MOST_COST);
            chosen = way;
            break;
        }
        if ((entries[way] & MOST_COST) < (entries[chosen] & MOST_COST))
            chosen = way;
    }
    entries[chosen] = entry;
    for (size_t i = 0; i < table->words; i++)
        STORE(&bucket[FY_BUCKET_HEADER + chosen * table->words + i], state[i]);
    STORE(&bucket[1], (uint64_t)entries[2] << 32 | entries[1]);
    STORE(&bucket[0], (uint64_t)entries[0] << 32 | (uint32_t)(first + 2));
}

void fy_proof_table_store(fy_proof_table *table, const uint64_t *state, uint64_t hash, fy_guarantee guarantee,
                          uint64_t work) {
    put(table, state, hash, pack(guarantee, work));
}

typedef struct {
    const fy_proof_table *from;
    fy_proof_table to;
    unsigned parts;
} removal;

static fy_status move_part(void *context, unsigned part, fy_error *error) {
    removal *self = context;
    const fy_proof_table *from = self->from;
    (void)error;
    for (size_t i = from->count * part / self->parts; i < from->count * (part + 1) / self->parts; i++) {
        const uint64_t *bucket = (const void *)(from->buckets + i * fy_bucket_words(from));
        const uint32_t entries[] = {(uint32_t)(bucket[0] >> 32), (uint32_t)bucket[1], (uint32_t)(bucket[1] >> 32)};
        for (size_t way = 0; way < FY_BUCKET_WAYS && entries[way]; way++) {
            const uint64_t *state = bucket + FY_BUCKET_HEADER + way * from->words;
            put(&self->to, state, fy_proof_hash(state, from->words), entries[way]);
        }
    }
    return FY_OK;
}

bool fy_proof_table_resize(fy_proof_table *table, size_t bytes) {
    size_t count = FY_MIN(bytes / (fy_bucket_words(table) * sizeof(uint64_t)) + 1, UINT32_MAX);
    removal self = {table,
                    {table->words, table->threads, .count = count},
                    .parts = table->count >= LEAST_SHARED_BUCKETS ? table->threads : 1};
    char *block = self.to.block = calloc(fy_proof_table_bytes(&self.to) + LINE_BYTES, 1);
    if (!block)
        return false;
    self.to.buckets = (void *)(block + -(uintptr_t)block % LINE_BYTES);
    fy_prefer_huge_pages(block);
    fy_error error;
    if (fy_parallel(self.parts, move_part, &self, &error) != FY_OK) {
        free(block);
        return false;
    }
    fy_proof_table_free(table);
    *table = self.to;
    return true;
}

void fy_proof_table_free(fy_proof_table *table) {
    free(table->block);
}
