#include "search/bounds/cone.h"

static bool visit(bool *marked, fy_u32_vector *nodes, fy_wire wire) {
    uint32_t node = fy_wire_node(wire);
    if (marked[node])
        return true;
    marked[node] = true;
    return FY_PUSH(nodes, node);
}

static bool mark(const fy_circuit *circuit, int least, bool *marked, fy_u32_vector *nodes) {
    bool room = visit(marked, nodes, FY_LOW) && visit(marked, nodes, circuit->terminal);
    for (size_t i = 0; room && i < circuit->goals.count; i++)
        room = circuit->goals.items[i].value < least || visit(marked, nodes, circuit->goals.items[i].holds);
    for (size_t i = 0; room && i < nodes->count; i++) {
        fy_gate gate = circuit->gates.items[nodes->items[i]];
        if (gate.kind == FY_GATE_FEEDBACK)
            room = visit(marked, nodes, circuit->feedbacks.items[gate.index].source);
        for (uint32_t input = 0; room && gate.kind == FY_GATE_AND && input < gate.count; input++)
            room = visit(marked, nodes, circuit->inputs.items[gate.index + input]);
    }
    return room;
}

bool fy_ending_cone(const fy_circuit *circuit, int least, fy_u32_vector *nodes) {
    bool *marked = FY_ALLOCATE(bool, circuit->gates.count);
    nodes->count = 0;
    bool room = marked && mark(circuit, least, marked, nodes);
    for (uint32_t node = 0, count = 0; room && node < circuit->gates.count; node++)
        if (marked[node])
            nodes->items[count++] = node;
    free(marked);
    return room;
}
