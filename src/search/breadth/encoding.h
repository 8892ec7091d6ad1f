/* A shorter form of a circuit's states. A group of facts that exclude each other takes only the bits to number them,
 * and every other fact keeps a bit. The groups may be guesses, since the kernel checks every state that it encodes. */
#ifndef FY_SEARCH_BREADTH_ENCODING_H
#define FY_SEARCH_BREADTH_ENCODING_H

#include "search/bounds/invariants.h"

/* A zeroed one is empty, and `free(encoding.fields.items)` releases it. */
typedef struct {
    fy_u32_vector fields; /* As kernel/kernel.h describes. */
    uint32_t bits;
} fy_encoding;

/* Replaces *encoding by one for the facts in `mask`, or for all if that is NULL. It uses no more groups than it takes
 * to reach the fewest words. False when memory runs out. */
bool fy_encoding_choose(fy_encoding *encoding, size_t facts, const uint64_t *mask, const fy_invariants *groups);

bool fy_keeps_group(const fy_fact_group *group, const uint64_t *state);
/* Removes the groups that a state breaks. */
void fy_drop_broken_groups(fy_invariants *groups, const uint64_t *state);

#endif
