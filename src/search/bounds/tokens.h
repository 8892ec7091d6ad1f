/* Reads a puzzle's true facts as tokens, such as crates and their keeper. A token moves when its fact gives way to
 * another of the same family. This only steers the searches, so none of it need be so. */
#ifndef FY_SEARCH_BOUNDS_TOKENS_H
#define FY_SEARCH_BOUNDS_TOKENS_H

#include "search/bounds/invariants.h"

typedef struct {
    /* By fact: the largest group with a fixed count that has it, or else a higher number that stands for its relation.
     */
    uint32_t *families;
    size_t family_count;
    /* Sets of facts, packed as states are. */
    uint64_t *scored; /* The families that the goal looks at or, if it looks at none, that the ending does. */
    uint64_t *clock;  /* The facts that no move can affect, such as a count of the moves. */
} fy_tokens;

/* For a goal of `goal` or more, on a circuit. Free *tokens whatever the result. False when memory runs out. */
bool fy_tokens_find(fy_tokens *tokens, const fy_engine *engine, const fy_invariants *invariants, int goal);
void fy_tokens_free(fy_tokens *tokens);

#endif
