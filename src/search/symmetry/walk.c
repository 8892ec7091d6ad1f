#include "search/symmetry/walk.h"

/* A node's stage is twice the number of the last loop that it needs, less 1 if that loop needs it in turn. */
static void find_stages(const fy_circuit *circuit, uint32_t *stages) {
    for (size_t node = 0; node < circuit->gates.count; node++) {
        fy_gate gate = circuit->gates.items[node];
        if (gate.kind == FY_GATE_FEEDBACK)
            stages[node] = 2 * circuit->feedbacks.items[gate.index].loop;
        for (uint32_t i = 0; i < gate.count; i++)
            stages[node] = FY_MAX(stages[node], stages[fy_wire_node(fy_gate_inputs(circuit, gate)[i])]);
    }
    for (size_t i = 0; i < circuit->feedbacks.count; i++) {
        uint32_t *stage = &stages[fy_wire_node(circuit->feedbacks.items[i].source)];
        *stage -= *stage == 2 * circuit->feedbacks.items[i].loop;
    }
    for (size_t node = circuit->gates.count; node-- > 0;) {
        fy_gate gate = circuit->gates.items[node];
        stages[node] -= gate.kind == FY_GATE_FEEDBACK && stages[node] % 2 == 0;
        for (uint32_t i = 0; stages[node] % 2 == 1 && i < gate.count; i++) {
            uint32_t *stage = &stages[fy_wire_node(fy_gate_inputs(circuit, gate)[i])];
            *stage -= *stage == stages[node] + 1;
        }
    }
}

static bool start(fy_walk *walk) {
    walk->stages = FY_ALLOCATE(uint32_t, walk->circuit->gates.count);
    walk->seen = FY_ALLOCATE(bool, 2 * walk->circuit->gates.count);
    if (!walk->stages || !walk->seen) {
        fy_walk_free(walk);
        return false;
    }
    find_stages(walk->circuit, walk->stages);
    return true;
}

/* An entry of the order has a wire's stage, whether it is a feedback, and the wire, so that sorting is all it takes. */
static bool enlist(fy_walk *walk, fy_wire wire) {
    uint32_t node = fy_wire_node(wire);
    wire = walk->signs ? wire : fy_wire_of(node);
    if (walk->seen[wire])
        return true;
    walk->seen[wire] = true;
    uint64_t rank = 2 * (uint64_t)walk->stages[node] + (walk->circuit->gates.items[node].kind == FY_GATE_FEEDBACK);
    return FY_PUSH(&walk->order, rank << 32 | wire);
}

static bool list_needs(fy_walk *walk, fy_wire root) {
    const fy_circuit *circuit = walk->circuit;
    walk->order.count = 0;
    bool room = enlist(walk, root);
    for (size_t at = 0; room && at < walk->order.count; at++) {
        fy_wire wire = (fy_wire)walk->order.items[at];
        fy_gate gate = circuit->gates.items[fy_wire_node(wire)];
        if (gate.kind == FY_GATE_FEEDBACK)
            room = enlist(walk, circuit->feedbacks.items[gate.index].source ^ fy_wire_negated(wire));
        for (uint32_t i = 0; room && i < gate.count; i++)
            room = enlist(walk, fy_gate_inputs(circuit, gate)[i] ^ fy_wire_negated(wire));
    }
    return room;
}

static int compare_entries(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

bool fy_walk_to(fy_walk *walk, fy_wire wire) {
    if ((!walk->stages && !start(walk)) || !list_needs(walk, wire))
        return false;
    FY_SORT(&walk->order, compare_entries);
    const uint64_t *order = walk->order.items;
    for (size_t first = 0, end; first < walk->order.count;) {
        uint64_t stage = order[first] >> 33;
        bool changed = false;
        for (end = first; end < walk->order.count && order[end] >> 33 == stage; end++)
            changed |= walk->visit(walk->context, (fy_wire)order[end], stage % 2) && (order[end] >> 32 & 1);
        first = changed ? first : end;
    }
    return true;
}

void fy_walk_free(fy_walk *walk) {
    free(walk->stages);
    free(walk->seen);
    free(walk->order.items);
    *walk = (fy_walk){walk->circuit, walk->visit, walk->context, .signs = walk->signs};
}
