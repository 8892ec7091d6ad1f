/* What a depth-first search remembers about states. The table has a fixed size, and a newcomer evicts whatever is in
 * its slot. Whole states are kept, so a collision of hashes cannot falsify a proof. */
#ifndef FY_SEARCH_ALPHABETA_TRANSPOSITIONS_H
#define FY_SEARCH_ALPHABETA_TRANSPOSITIONS_H

#include "game/engine.h"

/* For the role whose turn it is. */
typedef enum { FY_VACANT, FY_EXACTLY, FY_AT_LEAST, FY_AT_MOST } fy_bound;

typedef struct {
    uint32_t choice; /* The best edge; see expand.h. */
    uint16_t depth, distance;
    uint8_t bound, outcome;
    bool proven;
    int utilities[];
} fy_transposition;

typedef struct {
    char *slots; /* Each a state, then its transposition. */
    size_t count, stride, state_bytes;
} fy_transpositions;

/* Has at least one slot, however small `memory` is. False when memory runs out. */
bool fy_transpositions_start(fy_transpositions *table, const fy_engine *engine, size_t memory);
void fy_transpositions_free(fy_transpositions *table);

const fy_transposition *fy_transpositions_find(const fy_transpositions *table, const uint64_t *state); /* Or NULL. */
/* The caller fills in all of it. */
fy_transposition *fy_transpositions_claim(fy_transpositions *table, const uint64_t *state);
void fy_transpositions_clear(fy_transpositions *table);

#endif
