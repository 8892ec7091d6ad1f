/* Puts questions about a circuit's states to a SAT solver. */
#ifndef FY_SEARCH_BOUNDS_ENCODE_H
#define FY_SEARCH_BOUNDS_ENCODE_H

#include "circuit/sat.h"

/* `literals` is by node. */
static inline fy_wire fy_literal_of(const fy_wire *literals, fy_wire wire) {
    return literals[fy_wire_node(wire)] ^ fy_wire_negated(wire);
}

/* Replaces *nodes by those that `terminal` and the goals from `least` upward depend on, in ascending order. */
fy_status fy_ending_cone(const fy_circuit *circuit, int least, fy_u32_vector *nodes, fy_error *error);

/* Adds one copy of the gates in `cone`, or of all if that is NULL, with moves that are free. `literals` is by node: the
 * caller gives those of the facts, and this fills in the rest. A loop may settle at any fixed point, not only its
 * least, so the solver may find a state that cannot be, but never misses one that can. */
fy_status fy_encode_circuit(fy_sat *sat, const fy_circuit *circuit, const fy_u32_vector *cone, fy_wire *literals,
                            fy_error *error);
/* The same for all the gates, with facts that are free too. */
fy_status fy_encode_any_state(fy_sat *sat, const fy_circuit *circuit, fy_wire *literals, fy_error *error);
/* As fy_encode_circuit for fy_ending_cone's gates, and requires `terminal` and a goal of `least` or more. */
fy_status fy_require_ending(fy_sat *sat, const fy_circuit *circuit, int least, const fy_u32_vector *cone,
                            fy_wire *literals, fy_error *error);

/* In a copy of all the gates, lets each role play at most one move, and that a legal one. The result is high if the
 * state is not terminal and every role plays, so that the facts' `next` wires give a successor. */
fy_wire fy_encode_move(fy_sat *sat, const fy_circuit *circuit, const fy_wire *literals);

/* Adds one more literal to a counter, whose entry i says that more than i are true. Those start as FY_LOW. */
void fy_count_in(fy_sat *sat, fy_wire *more_than, size_t size, fy_wire literal);

#endif
