/* Finds small sets of facts that no state on a winning line has, such as a crate in a corner with its keeper. */
#ifndef FY_SEARCH_LOST_LOST_H
#define FY_SEARCH_LOST_LOST_H

#include "search/bounds/invariants.h"
#include "search/lost/fact_sets.h"

/* A zeroed one calls nothing lost. Threads may share one while it is not learning. */
typedef struct {
    int goal; /* To win is to end with this goal or more. */
    fy_fact_sets sets;
    double work;                     /* So far, in the unit of puzzle/attempt.h. */
    struct fy_lost_learner *learner; /* NULL once there is no more to learn. */
} fy_lost;

/* For a puzzle, with the invariants of the same root. It borrows those and the engine. Learns nothing unless they are
 * closed. Free *lost whatever the result. */
fy_status fy_lost_start(fy_lost *lost, const fy_engine *engine, const uint64_t *root, const fy_invariants *invariants,
                        int goal, const fy_budget *budget, fy_error *error);
void fy_lost_free(fy_lost *lost);

/* Looks for ever larger sets, until it has done `work` in all. It gives up soon in a puzzle that seems to have none,
 * and at a size that takes more than an eighth of the budget's memory. */
fy_status fy_lost_learn(fy_lost *lost, double work, const fy_budget *budget, fy_error *error);

/* True only if no line from the state wins. It must keep the invariants, as all that play reaches do. */
static inline bool fy_is_lost(const fy_lost *lost, const uint64_t *state) {
    return fy_fact_sets_any_within(&lost->sets, state);
}

#endif
