/* Hashes of states, in which symmetric states are alike. Two others may collide, so a search that goes by them must
 * play real states, and can prove nothing. */
#ifndef FY_SEARCH_PUZZLE_FINGERPRINTS_H
#define FY_SEARCH_PUZZLE_FINGERPRINTS_H

#include "search/symmetry/symmetry.h"

/* It belongs to one thread. */
typedef struct {
    size_t words;
    const uint64_t *ignored;
    fy_reducer *reducer; /* NULL if there is no symmetry. */
    double work;         /* Of one state. */
    fy_u64_vector representatives;
    fy_u64_vector of; /* The latest batch. */
} fy_fingerprints;

/* It borrows the symmetry, which may be NULL, and `ignored`, a set of facts that is packed as a state is. False when
 * memory runs out. Free *prints whatever the result. */
bool fy_fingerprints_open(fy_fingerprints *prints, const fy_engine *engine, const fy_symmetry *symmetry,
                          const uint64_t *ignored);
/* False when memory runs out. */
bool fy_fingerprints_take(fy_fingerprints *prints, const uint64_t *states, size_t count);
void fy_fingerprints_free(fy_fingerprints *prints);

#endif
