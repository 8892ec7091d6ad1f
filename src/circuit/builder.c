#include "circuit/builder.h"

#include "base/hash.h"

#include <string.h>

static fy_wire add_node(fy_gate_builder *builder, fy_gate_kind kind, size_t index, size_t count) {
    fy_circuit *circuit = builder->circuit;
    builder->failed |= !FY_PUSH(&circuit->gates, (fy_gate){kind, (uint32_t)count, (uint32_t)index});
    return builder->failed ? FY_LOW : fy_wire_of(circuit->gates.count - 1);
}

void fy_start_building(fy_gate_builder *builder, fy_circuit *circuit) {
    *builder = (fy_gate_builder){.circuit = circuit};
    add_node(builder, FY_GATE_FALSE, 0, 0);
    for (size_t i = 0; i < circuit->facts.count; i++)
        add_node(builder, FY_GATE_FACT, i, 0);
    for (size_t i = 0; i < circuit->moves.count; i++)
        add_node(builder, FY_GATE_MOVE, i, 0);
}

bool fy_finish_building(fy_gate_builder *builder) {
    free(builder->slots);
    free(builder->stack.items);
    return !builder->failed;
}

fy_wire fy_add_feedback(fy_gate_builder *builder, fy_circuit_feedback feedback) {
    builder->failed |= !FY_PUSH(&builder->circuit->feedbacks, feedback);
    return add_node(builder, FY_GATE_FEEDBACK, builder->circuit->feedbacks.count - 1, 0);
}

/* The slot that holds the gate with these inputs, or the empty one where it belongs. */
static uint32_t *probe(const fy_gate_builder *builder, const fy_wire *wires, size_t count) {
    const fy_circuit *circuit = builder->circuit;
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = fy_hash_mix(hash, wires[i]);
    for (;; hash++) {
        uint32_t *slot = &builder->slots[hash & (builder->capacity - 1)];
        fy_gate gate = circuit->gates.items[*slot];
        if (*slot == 0 ||
            (gate.count == count && memcmp(circuit->inputs.items + gate.index, wires, count * sizeof *wires) == 0))
            return slot;
    }
}

static bool grow(fy_gate_builder *builder) {
    const fy_circuit *circuit = builder->circuit;
    free(builder->slots);
    for (builder->capacity = 256; builder->capacity < FY_MAX(4 * circuit->gates.count, 3 * builder->expected);)
        builder->capacity *= 2;
    builder->slots = FY_ALLOCATE(uint32_t, builder->capacity);
    for (uint32_t node = 0; builder->slots && node < circuit->gates.count; node++) {
        fy_gate gate = circuit->gates.items[node];
        if (gate.kind == FY_GATE_AND)
            *probe(builder, fy_gate_inputs(circuit, gate), gate.count) = node;
    }
    return builder->slots != NULL;
}

fy_wire fy_pop_and(fy_gate_builder *builder, size_t base) {
    fy_circuit *circuit = builder->circuit;
    size_t count = builder->stack.count - base;
    builder->stack.count = base;
    if (builder->failed || count == 0)
        return FY_HIGH;
    fy_wire *wires = builder->stack.items + base;
    count = fy_sort_unique_u32(wires, count);
    for (size_t i = 1; i < count; i++)
        if (wires[i] == fy_not(wires[i - 1]))
            return FY_LOW;
    if (wires[0] == FY_HIGH && count > 1)
        wires++, count--;
    if (wires[0] == FY_LOW || count == 1)
        return wires[0];

    builder->failed = (2 * circuit->gates.count >= builder->capacity && !grow(builder)) ||
                      !FY_RESERVE(&circuit->inputs, circuit->inputs.count + count);
    if (builder->failed)
        return FY_LOW;
    uint32_t *slot = probe(builder, wires, count);
    if (*slot == 0) {
        memcpy(circuit->inputs.items + circuit->inputs.count, wires, count * sizeof *wires);
        *slot = fy_wire_node(add_node(builder, FY_GATE_AND, circuit->inputs.count, count));
        circuit->inputs.count += count;
    }
    return fy_wire_of(*slot);
}
