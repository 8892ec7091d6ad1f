/* The symmetries of a game: permutations of its facts, and of each role's moves, with which the moves, their effects,
 * the endings and their goals are proven to commute. The start need not be symmetric. Estimates, percepts and the goals
 * of unfinished games are not considered. */
#ifndef FY_SEARCH_SYMMETRY_SYMMETRY_H
#define FY_SEARCH_SYMMETRY_SYMMETRY_H

#include "game/engine.h"

/* An atom is a fact or a move. Facts have their numbers in the circuit, and the moves follow them. */
#define FY_NO_ATOM UINT32_MAX

/* By atom: what it becomes. */
typedef FY_VECTOR(uint32_t *) fy_permutations;

/* Interchangeable pieces, each a row of facts. A row may lack some first columns, where its piece can never be, but no
 * fewer than the row before. */
typedef struct {
    size_t width;
    fy_u32_vector facts; /* By row, then column. FY_NO_ATOM for one that is lacking. */
} fy_pieces;

/* Each symmetry is one of `images` followed by some order of each kind of pieces. Threads may share it. */
typedef struct {
    const fy_engine *engine;
    double order;               /* How many there are: 1 if none was found, as on the evaluator. */
    fy_permutations images;     /* Such as a board's rotations. The first is the identity, if `order` is above 1. */
    FY_VECTOR(fy_pieces) kinds; /* No two share a fact. */
    fy_arena arena;
} fy_symmetry;

/* Zeroed options are the defaults. */
typedef struct {
    /* Facts outside this mask stay where they are, and have no part in choosing a representative. Nothing inside the
     * mask, and no move or ending, may depend on them. */
    const uint64_t *mask;
    const fy_budget *budget;
} fy_symmetry_options;

/* Its work is bounded by counting, so the result repeats. Free *symmetry whatever the result. */
fy_status fy_symmetry_find(fy_symmetry *symmetry, const fy_engine *engine, const fy_symmetry_options *options,
                           fy_error *error);
void fy_symmetry_free(fy_symmetry *symmetry);

/* One thread's room for fy_reduce. It borrows the symmetry. NULL when memory runs out. */
typedef struct fy_reducer fy_reducer;
fy_reducer *fy_reducer_new(const fy_symmetry *symmetry);
void fy_reducer_free(fy_reducer *reducer); /* Accepts NULL. */

/* Two states get the same representative exactly when a symmetry takes one to the other. It may be a state that play
 * never reaches, but a machine can play on from it. As with a machine, `engine->lanes` states cost about as much as
 * one. The two arrays may be the same. */
void fy_reduce(fy_reducer *reducer, const uint64_t *states, size_t count, uint64_t *representatives);

/* For states that are already in a kernel's lanes, and an `order` above 1. This reducer borrows the lanes, and
 * fy_reducer_slots of their slots from `first_spare` on. fy_reduce_lanes then replaces their facts. */
struct fy_lanes;
size_t fy_reducer_slots(const fy_symmetry *symmetry);
fy_reducer *fy_reducer_within(const fy_symmetry *symmetry, const struct fy_lanes *lanes, uint32_t first_spare);
void fy_reduce_lanes(const fy_reducer *reducer);

#endif
