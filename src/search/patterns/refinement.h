/* Makes databases in rounds, each with far larger patterns than the last. There are several ways to see a state as
 * variables, and to combine patterns. While databases are cheap it tries them all, and goes on with those whose
 * estimates are highest on a sample of states. The sample only chooses among bounds that are all proven. */
#ifndef FY_SEARCH_PATTERNS_REFINEMENT_H
#define FY_SEARCH_PATTERNS_REFINEMENT_H

#include "search/patterns/databases.h"

enum { FY_MOST_VIEWS = 3, FY_POLICY_COUNT = 3 };

typedef struct {
    size_t view;
    fy_selection_policy policy;
    fy_selection selection; /* That it was last tried with. */
    double rating, work;
    bool dropped;
} fy_pattern_candidate;

/* Set the first eight fields in an otherwise zeroed one, which borrows them and must not be moved. */
typedef struct {
    const fy_engine *engine;
    const uint64_t *root;
    const fy_invariants *invariants; /* Of that root. */
    int goal;
    unsigned threads;
    const fy_budget *budget;
    uint32_t known_moves; /* A view is of no use unless it holds for longer lines. */
    size_t limit;         /* The most entries to a pattern, in this round. */

    fy_databases best;      /* Complete, unless none has been made. It changes only during a round. */
    bool resting;           /* A round is over, and another step would begin the next. */
    bool finished;          /* And there is to be none. */
    uint32_t fewest_moves;  /* No shorter line from the root reaches the goal. FY_NO_WIN if none does. */
    double work, next_work; /* So far, and that the next round is expected to take. */
    size_t bytes;

    fy_operators views[FY_MOST_VIEWS];
    float *needs[FY_MOST_VIEWS];
    bool viewed, probed; /* Their variables have been chosen, and their operators found. */
    fy_pattern_candidate candidates[FY_MOST_VIEWS * FY_POLICY_COUNT];
    size_t candidate_count, next_candidate;
    fy_databases trial;
    fy_u64_vector sample;
    double rating; /* Of the best. */
} fy_refinement;

/* Databases take at most `room` bytes. */
fy_status fy_refinement_step(fy_refinement *refinement, size_t room, fy_error *error);
void fy_refinement_free(fy_refinement *refinement);

#endif
