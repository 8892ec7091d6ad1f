/* Adds gates to a circuit, folding constants and never making the same gate twice. Failure is sticky: once memory has
 * run out, the wires that come back are valid but meaningless. */
#ifndef FY_CIRCUIT_BUILDER_H
#define FY_CIRCUIT_BUILDER_H

#include "circuit/circuit.h"

typedef struct {
    fy_circuit *circuit;
    uint32_t *slots; /* A hash set of the AND gates. */
    size_t capacity;
    size_t expected;     /* Nodes. It may be set at the start, to save rehashing. */
    fy_u32_vector stack; /* The inputs of gates to come. */
    bool failed;
} fy_gate_builder;

/* Starts on a circuit that has its facts and moves but no gates. */
void fy_start_building(fy_gate_builder *builder, fy_circuit *circuit);
/* Frees the builder, and says whether the circuit is whole. */
bool fy_finish_building(fy_gate_builder *builder);

/* A gate is made by noting `stack.count`, pushing its inputs, and then calling fy_pop_and with what was noted. */
static inline void fy_push_wire(fy_gate_builder *builder, fy_wire wire) {
    builder->failed |= !FY_PUSH(&builder->stack, wire);
}

fy_wire fy_pop_and(fy_gate_builder *builder, size_t base);
fy_wire fy_add_feedback(fy_gate_builder *builder, fy_circuit_feedback feedback);

#endif
