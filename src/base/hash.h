/* Hashes that are the same on every run, so that results never depend on addresses. */
#ifndef FY_BASE_HASH_H
#define FY_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t fy_hash_bytes(const void *bytes, size_t size);

/* Folds one more word into a running hash. Every bit of the result is usable. */
static inline uint64_t fy_hash_mix(uint64_t hash, uint64_t word) {
    uint64_t product = (hash + word + 1) * 0x9E3779B97F4A7C15U;
    return product ^ (product >> 29);
}

#endif
