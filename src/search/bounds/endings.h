/* What is known of every ending that play can reach from an engine's origin, seen or not. A search may leave a move
 * unsearched, and still claim a proof, only on the strength of this. */
#ifndef FY_SEARCH_BOUNDS_ENDINGS_H
#define FY_SEARCH_BOUNDS_ENDINGS_H

#include "game/machine.h"
#include "game/results.h"

#include <limits.h>

#define FY_ANY_GOAL ((fy_goal_range){-INT_MAX, INT_MAX})

static inline void fy_goal_range_include(fy_goal_range *range, int goal) {
    range->least = FY_MIN(range->least, goal);
    range->most = FY_MAX(range->most, goal);
}

/* Covers all play from the facts in `start`, and the 0 that stands for no goal. A goal that arithmetic computes gives
 * FY_ANY_GOAL. False when memory runs out. */
bool fy_goal_range_in_rules(const fy_game *game, const fy_term_vector *start, size_t role, fy_goal_range *range);

/* What play that never ends is worth to each role, whether it goes round a cycle or some role has no move. */
static inline int fy_stuck_utility(size_t roles) {
    return roles == 1 ? 0 : FY_DRAW;
}

typedef struct {
    size_t roles;
    fy_goal_range *ranges; /* By role. They cover a missing goal, and play that never ends. */
    bool provable;         /* False if the game has chance or hidden information, so that no line proves anything. */
} fy_endings;

/* Takes about one pass over the rules. Free *endings whatever the result. False when memory runs out. */
bool fy_endings_find(fy_endings *endings, const fy_engine *engine);
void fy_endings_free(fy_endings *endings);

/* Whether these goals, by role, give `role` its most and every other role its least. Its own most is not enough, since
 * of two equal goals it takes the one that leaves the others less. */
bool fy_endings_unbeatable(const fy_endings *endings, size_t role, const int *goals);
/* Whether they are unbeatable for some role. */
bool fy_endings_decisive(const fy_endings *endings, const int *goals);

/* Sets *proven if there are two roles, and the circuit shows that their goals add up to 100 in every ending, as they do
 * in endless play. That is what alpha-beta needs. It takes a brief SAT search; a spent budget is no failure. */
fy_status fy_prove_zero_sum(const fy_engine *engine, const fy_budget *budget, bool *proven, fy_error *error);

/* Whether the engine has a circuit whose answers hold for all play, with no horizon and no rule that may go wrong. */
bool fy_circuit_covers_all_play(const fy_engine *engine);

/* Sets *proven if a brief SAT search shows that a puzzle cannot end with less than `goal`, as where only a win ends it.
 */
fy_status fy_prove_every_ending_reaches(const fy_engine *engine, int goal, const fy_budget *budget, bool *proven,
                                        fy_error *error);

/* Replaces *bounds by what the circuit, if there is one, shows in a moment of a puzzle whose goal is at most `bound`:
 * no line of i moves from `root` has a goal above entry i. The last entry holds for all longer lines too. */
fy_status fy_find_goal_bounds(const fy_engine *engine, const uint64_t *root, int bound, const fy_budget *budget,
                              fy_int_vector *bounds, fy_error *error);
/* The bound on the lines of `least` to `most` moves, or INT32_MIN if there are none. */
int fy_goal_bound_between(const fy_int_vector *bounds, size_t least, size_t most);

#endif
