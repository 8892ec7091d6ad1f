/* How breadth-first search holds a puzzle's states, and which it takes for the same. A state's *key* is what it is
 * looked up by. Two states have one key only if the same moves, or their mirror images, lead to the same goals. */
#ifndef FY_SEARCH_BREADTH_SPACE_H
#define FY_SEARCH_BREADTH_SPACE_H

#include "search/breadth/encoding.h"
#include "search/core/merge.h"
#include "search/lost/lost.h"
#include "search/symmetry/symmetry.h"

/* Threads may share one. It must stay where it is, and a search that uses it must begin again if it changes. */
typedef struct {
    const fy_engine *engine;
    const uint64_t *root;
    fy_merged_states relevant; /* Empty: it only says which facts are part of a key. */
    size_t state_words, key_words;

    /* The rest needs gates for all of a move. Without them, states are as the engine packs them. */
    bool encoded;
    fy_encoding states, keys;
    fy_symmetry symmetry;
    fy_u64_vector near_wins; /* As reversible.h gives them. If there are any, the search goes from both ends. */
} fy_space;

/* Borrows the root. False when memory runs out. Free *space whatever the result. */
bool fy_space_start(fy_space *space, const fy_engine *engine, const uint64_t *root, fy_fact_filter filter);
void fy_space_free(fy_space *space); /* Leaves it zeroed. */

/* These two are for a space that is `encoded`. The first is false when memory runs out. */
bool fy_space_use_groups(fy_space *space, const fy_invariants *groups);
fy_status fy_space_use_symmetry(fy_space *space, const fy_budget *budget, fy_error *error);

/* Whether a key is anything but the state itself. */
static inline bool fy_space_merges(const fy_space *space) {
    return space->relevant.filter.ignores || space->relevant.mask || space->symmetry.order > 1;
}

#endif
