/* Reads a puzzle's true facts as tokens, such as crates and their keeper. A token moves when its fact gives way to
 * another of the same family. Only `unwanted` is a promise: the rest just steers the searches. */
#ifndef FY_SEARCH_BOUNDS_TOKENS_H
#define FY_SEARCH_BOUNDS_TOKENS_H

#include "search/bounds/invariants.h"

typedef struct {
    /* By fact: the largest group with a fixed count that has it, or else a higher number that stands for its relation.
     */
    uint32_t *families;
    size_t family_count;
    /* Sets of facts, packed as states are. */
    uint64_t *scored;   /* The families that the goal looks at or, if it looks at none, that the ending does. */
    uint64_t *unwanted; /* Those among them that no winning ending has, if the invariants are closed. */
    uint64_t *clock;    /* The facts that no move can affect, such as a count of the moves. */
} fy_tokens;

/* On a circuit, where to win is to end with `goal` or more. Free *tokens whatever the result. */
fy_status fy_tokens_find(fy_tokens *tokens, const fy_engine *engine, const fy_invariants *invariants, int goal,
                         const fy_budget *budget, fy_error *error);
void fy_tokens_free(fy_tokens *tokens);

/* Adds just the clock to a set of facts. False when memory runs out. */
bool fy_find_clock(const fy_circuit *circuit, uint64_t *clock);

#endif
