/* Recognises states from which a puzzle cannot be won. It finds small sets of facts that no state on a winning line
 * has, such as a crate in a corner with its keeper, and uses relaxation.h where that sees much that they do not. */
#ifndef FY_SEARCH_LOST_LOST_H
#define FY_SEARCH_LOST_LOST_H

#include "circuit/ternary.h"
#include "search/bounds/invariants.h"
#include "search/lost/fact_sets.h"

/* A zeroed one calls nothing lost. Threads may share one while it is not learning. */
typedef struct {
    int goal; /* To win is to end with this goal or more. */
    fy_fact_sets sets;
    const fy_circuit *relaxed;       /* NULL unless relaxation is worth its cost. */
    double state_work;               /* Of judging one. */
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

static inline bool fy_lost_knows_any(const fy_lost *lost) {
    return lost->sets.count > 0 || lost->relaxed;
}

/* Both call a state lost only if no line from it wins. It must keep the invariants, as all that play reaches do. */

/* By the sets alone, which is quick. */
static inline bool fy_is_lost(const fy_lost *lost, const uint64_t *state) {
    return fy_fact_sets_any_within(&lost->sets, state);
}

/* One thread's room for fy_close_lost. Zeroed at first. */
typedef struct {
    fy_ternary ternary;
    fy_u64_vector states;
    double work; /* In all. */
} fy_lost_judge;

/* By all that is known. Clears open[i] if state i is lost, and skips those that are not open. False when memory runs
 * out. */
bool fy_close_lost(const fy_lost *lost, fy_lost_judge *judge, const uint64_t *states, size_t count, bool *open);
void fy_lost_judge_free(fy_lost_judge *judge);

#endif
