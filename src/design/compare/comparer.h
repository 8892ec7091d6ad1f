/* What the stages of a comparison share. */
#ifndef FY_DESIGN_COMPARE_COMPARER_H
#define FY_DESIGN_COMPARE_COMPARER_H

#include "design/compare/names.h"

typedef struct {
    const fy_compare_options *options;
    fy_comparison *result;
    fy_common_names names;
    size_t roles;
    uint32_t *new_roles; /* By the old game's role. */
    fy_engine *engines[FY_SIDES];
    fy_budget budget; /* Of the stage in hand. */

    /* By fact of each circuit: a hash of the states of random play in which it was not as at the start. */
    fy_u64_vector histories[FY_SIDES];
} fy_comparer;

/* A side's number for the old game's role. */
static inline size_t fy_role_on(const fy_comparer *comparer, size_t side, size_t role) {
    return side == FY_OLD_SIDE ? role : comparer->new_roles[role];
}

/* Passes on the status of a call on one game, and notes whose a failure is. */
static inline fy_status fy_on_side(const fy_comparer *comparer, size_t side, fy_status status) {
    if (status != FY_OK)
        comparer->result->obstacle_side = side;
    return status;
}

/* Unless the games are the same, the result has the line that shows it. */
static inline void fy_give_verdict(const fy_comparer *comparer, fy_verdict verdict, fy_compare_method method) {
    comparer->result->verdict = verdict;
    comparer->result->method = method;
    comparer->result->length = comparer->result->line.count / comparer->roles;
}

/* Of the SAT solver: about a second's work. */
enum { FY_FEW_CONFLICTS = 10000 };

/* It may give a verdict, and may return FY_HORIZON. One that a rule's error ends gives FY_GAMES_BROKEN, and returns
 * FY_INVALID. FY_LIMIT if it does not apply. */
typedef fy_status fy_compare_search(fy_comparer *comparer, uint64_t effort, fy_error *error);

/* reading.c: it takes no effort to speak of. */
fy_compare_search fy_read_rules;
/* explore.c: breadth first, until it has played `effort` edges or has tried all lines shorter than one that is known.
 */
fy_compare_search fy_explore_pairs;
/* random_play.c: for `effort` moves, or until it has found a difference and can shorten its line no more. */
fy_compare_search fy_play_pairs;
/* induction.c and unrolling.c: on the two circuits, for about `effort` conflicts. */
fy_compare_search fy_prove_same, fy_unroll_pairs;

/* difference.c: replays the line on the evaluator, to say what differs at its end, and why. */
fy_status fy_describe_difference(fy_comparer *comparer, fy_error *error);

#endif
