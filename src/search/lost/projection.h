/* Plays a puzzle with only a few of its tokens in view. A set of facts stands for every state that has them all, and
 * the circuit is run with the other facts unknown. */
#ifndef FY_SEARCH_LOST_PROJECTION_H
#define FY_SEARCH_LOST_PROJECTION_H

#include "circuit/ternary.h"
#include "search/bounds/tokens.h"
#include "search/lost/fact_sets.h"

typedef struct {
    const fy_invariants *invariants;
    int goal;
    fy_tokens tokens;
    fy_ternary ternary;
    double work;

    /* Of the latest batch. */
    bool may_win[FY_TERNARY_LANES]; /* By set: some state that has it may be a winning ending. */
    fy_u32_vector parents, moves;   /* By edge: every move that may be legal. */
    FY_VECTOR(fy_fact_set) children;
} fy_projection;

/* The invariants must be closed, and are borrowed. Free *projection whatever the result. */
fy_status fy_projection_open(fy_projection *projection, const fy_engine *engine, const fy_invariants *invariants,
                             int goal, const fy_budget *budget, fy_error *error);
void fy_projection_free(fy_projection *projection);

/* As fy_ternary_run, once the facts that are set have ruled out the others of their groups. */
void fy_run_with_groups(const fy_ternary *ternary, const fy_invariants *invariants);

uint16_t fy_projection_member(const fy_projection *projection, size_t fact);

/* Plays the moves of up to FY_TERNARY_LANES sets, each with `size` members. If a state has a set's facts, and a move is
 * legal there, then that is an edge, and the next state has its child's facts. A child has fewer members than its
 * parent if it is unknown where a token has gone. False when memory runs out. */
bool fy_projection_expand(fy_projection *projection, const fy_fact_set *sets, size_t count, size_t size);

#endif
