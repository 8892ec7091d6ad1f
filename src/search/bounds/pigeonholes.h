/* What follows from other groups by counting, which neither propagation nor a SAT solver can do. */
#ifndef FY_SEARCH_BOUNDS_PIGEONHOLES_H
#define FY_SEARCH_BOUNDS_PIGEONHOLES_H

#include "search/bounds/claims.h"

/* Takes the claims that are marked as proven to hold in some state. Sets `one_gap` to whether that follows there. Sets
 * `forced`, by group, to whether `at_least_one` follows from claims that are not forced themselves, or are so later in
 * the list. `holders` is by fact: the groups that have it, ascending. False when memory runs out. */
bool fy_count_pigeonholes(const fy_group_proof *proof, const fy_u32_vector *holders, bool *forced);

#endif
