/* A priority queue for small keys: least key first, then least rank, then the item that came last. */
#ifndef FY_SEARCH_PATTERNS_BUCKETS_H
#define FY_SEARCH_PATTERNS_BUCKETS_H

#include "base/vector.h"

typedef struct {
    FY_VECTOR(fy_u32_vector) by_rank;
    size_t count;
    uint32_t least_rank; /* None is below it. */
} fy_bucket;

/* A zeroed one is empty. */
typedef struct {
    FY_VECTOR(fy_bucket) by_key;
    size_t count;
    uint32_t least_key; /* Valid unless it is empty. */
} fy_buckets;

/* False when memory runs out. */
bool fy_buckets_push(fy_buckets *buckets, uint32_t key, uint32_t rank, uint32_t item);
/* It must not be empty. */
uint32_t fy_buckets_pop(fy_buckets *buckets, uint32_t *key, uint32_t *rank);
/* Removes the items with a lower key. */
void fy_buckets_drop_below(fy_buckets *buckets, uint32_t key);
void fy_buckets_free(fy_buckets *buckets);

#endif
