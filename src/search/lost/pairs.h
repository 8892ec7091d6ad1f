/* Pairs of facts that play never brings together, such as a disc that lies right on top of a smaller one. They are what
 * the groups of invariants.h cannot say, and take far longer to find. */
#ifndef FY_SEARCH_LOST_PAIRS_H
#define FY_SEARCH_LOST_PAIRS_H

#include "search/bounds/invariants.h"

/* A guess at the work of finding them, in the unit of puzzle/attempt.h. 0 if there are none to look for. */
double fy_exclusive_pairs_work(const fy_circuit *circuit, const fy_invariants *invariants);

/* Replaces *pairs by two facts for each. The root has none of them, and no move from a state that keeps the invariants
 * and has none leads to one. The invariants are those of the root. */
fy_status fy_find_exclusive_pairs(const fy_circuit *circuit, const uint64_t *root, const fy_invariants *invariants,
                                  const fy_budget *budget, fy_u32_vector *pairs, fy_error *error);

#endif
