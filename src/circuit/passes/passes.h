/* Passes that make a circuit smaller. Each is false when memory runs out, and then leaves the circuit as it was. */
#ifndef FY_CIRCUIT_PASSES_PASSES_H
#define FY_CIRCUIT_PASSES_PASSES_H

#include "circuit/circuit.h"

/* a(bc) becomes abc, where nothing else needs bc. */
bool fy_flatten(fy_circuit *circuit);

/* ab + ac becomes a(b + c). */
bool fy_factor(fy_circuit *circuit);

/* Uses the fact that a role makes exactly one move: "any of these" becomes "none of the others" where that is
 * shorter, and a move that is never legal, or is the only one, becomes a constant. */
bool fy_exclude_moves(fy_circuit *circuit);

/* Makes *result from `circuit` with facts fixed: `values` has FY_LOW, FY_HIGH or the fact's own wire for each. */
bool fy_assume(const fy_circuit *circuit, const fy_wire *values, fy_circuit *result);

#endif
