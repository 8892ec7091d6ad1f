/* The numbers of each role's percepts, and gates that say when it has them. A game's own circuit has none, since
 * searches would pay for them at every move. */
#ifndef FY_BATCH_PERCEPTS_H
#define FY_BATCH_PERCEPTS_H

#include "batch/numbering.h"

/* Fills `percepts`, `percept_gates` and `percept_wires` of a numbering that has its facts and moves. */
fy_status fy_number_percepts(fy_numbering *numbering, const fy_budget *budget, fy_error *error);

/* Sets a row for each percept from the rows of the facts and of the moves played. `nodes` is room for a row for each
 * gate. Returns the games in which a rule may have raised an error, of which the rows say nothing. */
uint64_t fy_perceive(const fy_numbering *numbering, const uint64_t *facts, const uint64_t *played, uint64_t *nodes,
                     uint64_t *percepts);

#endif
