/* The part of a circuit that some wires depend on. */
#ifndef FY_SEARCH_BOUNDS_CONE_H
#define FY_SEARCH_BOUNDS_CONE_H

#include "circuit/circuit.h"

/* Replaces *nodes by those that `terminal` and the goals from `least` upward depend on, in ascending order. False when
 * memory runs out. */
bool fy_ending_cone(const fy_circuit *circuit, int least, fy_u32_vector *nodes);

#endif
