/* Groups of facts of which a known number are true, such as a tile's squares, of which just one is. */
#ifndef FY_SEARCH_BOUNDS_INVARIANTS_H
#define FY_SEARCH_BOUNDS_INVARIANTS_H

#include "circuit/sat.h"
#include "game/engine.h"

/* Its facts exclude each other if `most` is 1. Otherwise `least` equals `most`, and no move changes more than one of
 * them for another. */
typedef struct {
    fy_u32_vector facts; /* By their numbers in the circuit, ascending. One alone is always true. */
    uint32_t least, most;
    uint32_t board; /* If not 0, at most one of the groups with this number is empty, as in a sliding puzzle. */
} fy_fact_group;

/* They hold at the root, and any legal move from a state that keeps them leads to another, unless the circuit escapes
 * there or the state is terminal. A zeroed one claims nothing. */
typedef struct {
    FY_VECTOR(fy_fact_group) groups; /* Largest first. They may overlap, and need not cover the facts. */
    bool closed; /* The circuit escapes in no state that keeps them, so its gates speak for all play from the root. */
} fy_invariants;

/* Takes a moment, and finds nothing on the evaluator or on a very large circuit. Free *invariants whatever the result.
 */
fy_status fy_invariants_find(fy_invariants *invariants, const fy_engine *engine, const uint64_t *root,
                             const fy_budget *budget, fy_error *error);
void fy_invariants_free(fy_invariants *invariants);

/* Requires them of a state, but for counts that are too large to write out. `literals` is by node, as in encode.h. */
fy_status fy_require_invariants(fy_sat *sat, const fy_invariants *invariants, const fy_wire *literals, fy_error *error);

#endif
