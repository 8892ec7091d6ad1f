/* Binary decision diagrams settle what a SAT solver cannot: that a count is the same in any order, or a path in either
 * direction. */
#ifndef FY_SEARCH_SYMMETRY_DIAGRAMS_H
#define FY_SEARCH_SYMMETRY_DIAGRAMS_H

#include "circuit/circuit.h"

enum { FY_MOST_ATOMS = UINT16_MAX };

/* Sets `unchanged`, by node, for gates that `wires` need and whose values stay as they are when the atoms are permuted.
 * It finds as many as it can with *steps_left, which it lowers. False when memory runs out. */
bool fy_find_unchanged_gates(const fy_circuit *circuit, const uint32_t *permutation, const fy_u32_vector *wires,
                             size_t *steps_left, bool *unchanged);

#endif
