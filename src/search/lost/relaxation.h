/* Shows that a state is lost by playing all its moves at once, again and again, on the circuit with three values. A
 * fact that any of them may change becomes unknown. What is still known when nothing more changes holds in every state
 * that play can reach, so if it rules out a win there is none. That sees pieces which block each other for good, or a
 * square that can no longer be filled, however many facts are involved. */
#ifndef FY_SEARCH_LOST_RELAXATION_H
#define FY_SEARCH_LOST_RELAXATION_H

#include "circuit/ternary.h"

/* The circuit must escape in no state that play reaches from those given, which are at most FY_TERNARY_LANES, of
 * `words` words each. Returns the lanes of those that have no ending with `goal` or more, and adds to *work. */
fy_lane_set fy_relax(const fy_ternary *ternary, int goal, const uint64_t *states, size_t count, size_t words,
                     double *work);

#endif
