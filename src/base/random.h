/* A small seeded generator (SplitMix64). Any seed will do: `fy_random random = {seed};`. */
#ifndef FY_BASE_RANDOM_H
#define FY_BASE_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} fy_random;

static inline uint64_t fy_random_next(fy_random *random) {
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

/* Uniform from 0 to `bound` - 1, to within one part in 2^32. `bound` is not 0. */
static inline uint32_t fy_random_below(fy_random *random, uint32_t bound) {
    return (uint32_t)(fy_random_next(random) % bound);
}

#endif
