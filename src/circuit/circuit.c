#include "circuit/circuit.h"

bool fy_circuit_copy(fy_circuit *copy, const fy_circuit *circuit) {
    *copy = (fy_circuit){.roles = circuit->roles, .terminal = circuit->terminal};
    memcpy(copy->escapes, circuit->escapes, sizeof copy->escapes);
    return FY_ASSIGN(&copy->gates, &circuit->gates) && FY_ASSIGN(&copy->inputs, &circuit->inputs) &&
           FY_ASSIGN(&copy->facts, &circuit->facts) && FY_ASSIGN(&copy->moves, &circuit->moves) &&
           FY_ASSIGN(&copy->goals, &circuit->goals) && FY_ASSIGN(&copy->feedbacks, &circuit->feedbacks);
}

void fy_circuit_free(fy_circuit *circuit) {
    free(circuit->gates.items);
    free(circuit->inputs.items);
    free(circuit->facts.items);
    free(circuit->moves.items);
    free(circuit->goals.items);
    free(circuit->feedbacks.items);
    *circuit = (fy_circuit){0};
}

size_t fy_output_count(const fy_circuit *circuit) {
    return circuit->facts.count + circuit->moves.count + circuit->goals.count + FY_CONE_COUNT + 1;
}

fy_wire *fy_output(fy_circuit *circuit, size_t index) {
    if (index < circuit->facts.count)
        return &circuit->facts.items[index].next;
    index -= circuit->facts.count;
    if (index < circuit->moves.count)
        return &circuit->moves.items[index].legal;
    index -= circuit->moves.count;
    if (index < circuit->goals.count)
        return &circuit->goals.items[index].holds;
    index -= circuit->goals.count;
    return index < FY_CONE_COUNT ? &circuit->escapes[index] : &circuit->terminal;
}

bool fy_count_uses(const fy_circuit *circuit, const fy_wire *roots, size_t count, uint32_t *uses) {
    uint32_t *waiting = FY_ALLOCATE(uint32_t, circuit->gates.count);
    if (!waiting)
        return false;
    for (size_t pending = 0;;) {
        for (size_t i = 0; i < count; i++)
            if (uses[fy_wire_node(roots[i])]++ == 0)
                waiting[pending++] = fy_wire_node(roots[i]);
        if (pending == 0)
            break;
        fy_gate gate = circuit->gates.items[waiting[--pending]];
        bool is_feedback = gate.kind == FY_GATE_FEEDBACK;
        roots = is_feedback ? &circuit->feedbacks.items[gate.index].source : fy_gate_inputs(circuit, gate);
        count = is_feedback ? 1 : gate.count;
    }
    free(waiting);
    return true;
}
