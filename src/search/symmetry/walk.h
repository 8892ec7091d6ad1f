/* Evaluates a circuit on demand, in whatever the caller takes a wire's value to be. */
#ifndef FY_SEARCH_SYMMETRY_WALK_H
#define FY_SEARCH_SYMMETRY_WALK_H

#include "circuit/circuit.h"

/* Works out a wire's value from those of its inputs. A feedback, which the caller starts low, takes its source's value.
 * Only for a feedback does the result matter: whether that was a change. */
typedef bool fy_wire_visitor(void *context, fy_wire wire, bool in_loop);

/* Set the first four fields in an otherwise zeroed one. */
typedef struct {
    const fy_circuit *circuit;
    fy_wire_visitor *visit;
    void *context;
    bool signs; /* A wire's negation has a value of its own, made from the negations of the inputs. */

    uint32_t *stages; /* By node. Those of a loop share an odd one, and no node needs a later one. */
    bool *seen;       /* By wire. */
    fy_u64_vector order;
} fy_walk;

/* Visits all that the wire needs and that has not been visited, going round each loop until it settles. False when
 * memory runs out. */
bool fy_walk_to(fy_walk *walk, fy_wire wire);
void fy_walk_free(fy_walk *walk);

#endif
