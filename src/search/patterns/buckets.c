#include "search/patterns/buckets.h"

static void empty_bucket(fy_bucket *bucket) {
    for (size_t rank = 0; rank < bucket->by_rank.count; rank++)
        free(bucket->by_rank.items[rank].items);
    free(bucket->by_rank.items);
    *bucket = (fy_bucket){0};
}

bool fy_buckets_push(fy_buckets *buckets, uint32_t key, uint32_t rank, uint32_t item) {
    while (buckets->by_key.count <= key)
        if (!FY_PUSH(&buckets->by_key, (fy_bucket){0}))
            return false;
    fy_bucket *bucket = &buckets->by_key.items[key];
    while (bucket->by_rank.count <= rank)
        if (!FY_PUSH(&bucket->by_rank, (fy_u32_vector){0}))
            return false;
    if (!FY_PUSH(&bucket->by_rank.items[rank], item))
        return false;
    bucket->least_rank = bucket->count++ ? FY_MIN(bucket->least_rank, rank) : rank;
    buckets->least_key = buckets->count++ ? FY_MIN(buckets->least_key, key) : key;
    return true;
}

uint32_t fy_buckets_pop(fy_buckets *buckets, uint32_t *key, uint32_t *rank) {
    fy_bucket *bucket = &buckets->by_key.items[buckets->least_key];
    while (bucket->by_rank.items[bucket->least_rank].count == 0)
        bucket->least_rank++;
    *key = buckets->least_key;
    *rank = bucket->least_rank;
    fy_u32_vector *items = &bucket->by_rank.items[*rank];
    uint32_t item = items->items[--items->count];
    if (--bucket->count == 0)
        empty_bucket(bucket);
    buckets->count--;
    fy_buckets_drop_below(buckets, 0);
    return item;
}

void fy_buckets_drop_below(fy_buckets *buckets, uint32_t key) {
    for (; buckets->count > 0; buckets->least_key++) {
        fy_bucket *bucket = &buckets->by_key.items[buckets->least_key];
        if (bucket->count > 0 && buckets->least_key >= key)
            break;
        buckets->count -= bucket->count;
        empty_bucket(bucket);
    }
}

void fy_buckets_free(fy_buckets *buckets) {
    for (size_t key = 0; key < buckets->by_key.count; key++)
        empty_bucket(&buckets->by_key.items[key]);
    free(buckets->by_key.items);
    *buckets = (fy_buckets){0};
}
