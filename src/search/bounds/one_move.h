/* A circuit with gates added, which let propagation reason about what one legal move does to each fact. */
#ifndef FY_SEARCH_BOUNDS_ONE_MOVE_H
#define FY_SEARCH_BOUNDS_ONE_MOVE_H

#include "circuit/builder.h"
#include "search/bounds/propagation.h"

/* It must stay where it is. Failure is sticky, and `builder.failed` shows it. */
typedef struct {
    fy_circuit circuit;
    fy_gate_builder builder;
    fy_propagation propagation; /* The caller opens its values, once it has all the gates that it needs. */
    uint32_t *visits;           /* By node of the game: the last fact to come there, from 1. */
    fy_u32_vector stack;
} fy_one_move;

/* Its propagation is told that each role plays one move, and that a legal one, in a state that is not terminal and
 * does not escape. False when memory runs out. Free *move either way. */
bool fy_one_move_start(fy_one_move *move, const fy_circuit *circuit);
void fy_one_move_free(fy_one_move *move);

/* High if the move makes a false fact true; or, unless `added`, a true one false. */
fy_wire fy_fact_changes(fy_one_move *move, uint32_t fact, bool added);

/* Appends wires of which one is always high: the moves that the fact's `next` reads, and that none of those is played.
 * Ask about facts in ascending order. */
void fy_list_causes(fy_one_move *move, uint32_t fact, fy_u32_vector *causes);

#endif
