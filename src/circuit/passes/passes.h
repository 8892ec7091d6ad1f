/* Passes that make a circuit smaller. Each is false when memory runs out, and then leaves the circuit as it was. */
#ifndef FY_CIRCUIT_PASSES_PASSES_H
#define FY_CIRCUIT_PASSES_PASSES_H

#include "circuit/circuit.h"

/* a(bc) becomes abc, where nothing else needs bc. */
bool fy_flatten(fy_circuit *circuit);

/* Flattens also the short products that several gates need. That makes a circuit larger, but lets factoring and
 * sharing find a better structure than the one in which the rules were written. */
bool fy_collapse(fy_circuit *circuit);

/* abcd and abce become (abc)d and (abc)e. */
bool fy_share(fy_circuit *circuit);

/* ab + ac becomes a(b + c), and a + ab becomes a. */
bool fy_factor(fy_circuit *circuit);

/* Uses the fact that a role makes exactly one move: "any of these" becomes "none of the others" where that is
 * shorter, and a move that is never legal, or is the only one, becomes a constant. */
bool fy_exclude_moves(fy_circuit *circuit);

/* Makes one move of several that are never legal together. That suits only random play, which need not name them. */
bool fy_merge_moves(fy_circuit *circuit);

/* Where more than `block` of a role's moves are ever legal, divides those into blocks, and makes each the AND of two
 * parts: its place in a block, and its block. The parts are added after all the moves, by role, the places first. They
 * are never legal, and so no other pass may follow. */
bool fy_split_moves(fy_circuit *circuit, size_t block);

/* Makes *result from `circuit` with facts fixed: `values` has FY_LOW, FY_HIGH or the fact's own wire for each. */
bool fy_assume(const fy_circuit *circuit, const fy_wire *values, fy_circuit *result);

#endif
