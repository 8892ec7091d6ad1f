/* Puts questions about a circuit's states to a SAT solver. */
#ifndef FY_SEARCH_BOUNDS_ENCODE_H
#define FY_SEARCH_BOUNDS_ENCODE_H

#include "search/bounds/sat.h"

/* `literals` is by node. */
static inline fy_wire fy_literal_of(const fy_wire *literals, fy_wire wire) {
    return literals[fy_wire_node(wire)] ^ fy_wire_negated(wire);
}

/* Adds one copy of all the gates, with moves that are free. `literals` and loops are as below. */
bool fy_encode_circuit(fy_sat *sat, const fy_circuit *circuit, fy_wire *literals);

/* Requires `terminal`, and a goal of `least` or more. `cone` is fy_ending_cone's. `literals` is by node: the caller
 * gives those of the cone's facts, and this fills in the rest. A loop may settle at any fixed point, not only its
 * least, so the solver may find a state that does not end so, but never misses one that does. False when memory runs
 * out. */
bool fy_require_ending(fy_sat *sat, const fy_circuit *circuit, int least, const fy_u32_vector *cone, fy_wire *literals);

#endif
