/* Three values cannot see through an adder, so to the probe a goal that counts the pieces at home may be won with any
 * piece anywhere. A SAT solver sees that the full count needs every one. */
#ifndef FY_SEARCH_PATTERNS_WINNING_VALUES_H
#define FY_SEARCH_PATTERNS_WINNING_VALUES_H

#include "search/patterns/variables.h"

/* Removes from a set of values those that it proves no ending with `goal` or more to have. As in the probe, states in
 * which the legal moves escape are left out. Adds to *work. */
fy_status fy_keep_winning_values(const fy_state_variables *variables, const fy_circuit *circuit, int goal,
                                 uint64_t *values, double *work, const fy_budget *budget, fy_error *error);

#endif
