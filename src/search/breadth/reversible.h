/* Whether a puzzle can be searched from its wins as well. No search sees the moves that lead into a state, so this is
 * sound only where each move is proven to have another that undoes it: the moves out then lead to the same states. */
#ifndef FY_SEARCH_BREADTH_REVERSIBLE_H
#define FY_SEARCH_BREADTH_REVERSIBLE_H

#include "search/bounds/invariants.h"

/* What one try leaves for the next. Zeroed at first. */
typedef struct {
    fy_u32_vector pairs;     /* As lost/pairs.h gives them, once they have been needed. */
    int goal;                /* That the rest is about. */
    size_t moves_proven;     /* The first so many. */
    fy_u64_vector near_wins; /* By those. */
} fy_reversal;

void fy_reversal_free(fy_reversal *reversal);

typedef struct {
    const uint64_t *root;
    const fy_invariants *invariants; /* The root's. */
    const uint64_t *mask;            /* Only these facts count, or all if it is NULL. */
    int goal;                        /* To win is to end with this goal or more. It is above 0. */
    double work;                     /* Roughly the most to do, in the unit of puzzle/attempt.h. */
    const fy_budget *budget;
    unsigned threads; /* At least 1. */
    fy_reversal *so_far;
} fy_reversal_options;

/* Replaces *states by those with a move that wins: all that play can reach, and perhaps some more. It leaves none
 * unless they are few, and every move that does not end the game can be undone. *undecided says that more work might
 * do. */
fy_status fy_find_near_wins(const fy_engine *engine, const fy_reversal_options *options, fy_u64_vector *states,
                            bool *undecided, fy_error *error);

#endif
