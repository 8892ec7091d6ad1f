/* Puts the question of whether a state is terminal, with a goal so high, to a SAT solver. */
#ifndef FY_SEARCH_PUZZLE_ENCODE_H
#define FY_SEARCH_PUZZLE_ENCODE_H

#include "search/puzzle/sat.h"

/* Requires `terminal`, and a goal of `least` or more. `cone` is fy_ending_cone's. `literals` is by node: the caller
 * gives those of the cone's facts, and this fills in the rest. A loop may settle at any fixed point, not only its
 * least, so the solver may find a state that does not end so, but never misses one that does. False when memory runs
 * out. */
bool fy_require_ending(fy_sat *sat, const fy_circuit *circuit, int least, const fy_u32_vector *cone, fy_wire *literals);

#endif
