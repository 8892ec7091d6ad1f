#include "circuit/passes/passes.h"
#include "circuit/passes/rewrite.h"

/* Enough for a line across a chessboard and the pieces that slide along it. Sizes were the same from 8 to 16 uses. */
enum { MOST_INPUTS = 12, MOST_USES = 16 };

/* The two inputs of a gate that the wire negates, or NULL if it is anything else. */
static const fy_wire *negated_pair(const fy_circuit *circuit, fy_wire wire) {
    fy_gate gate = circuit->gates.items[fy_wire_node(wire)];
    return fy_wire_negated(wire) && gate.count == 2 ? fy_gate_inputs(circuit, gate) : NULL;
}

static bool is_in_every_pair(const fy_circuit *circuit, const fy_wire *wires, size_t count, fy_wire shared) {
    for (size_t i = 0; i < count; i++) {
        const fy_wire *pair = negated_pair(circuit, wires[i]);
        if (!pair || (pair[0] != shared && pair[1] != shared))
            return false;
    }
    return true;
}

/* As fy_pop_and, but ab + ac becomes a(b + c) even if others need ab, so that this gate's users can take in a. */
static fy_wire pop_hoisting(fy_gate_builder *builder, size_t base) {
    fy_wire *wires = builder->stack.items + base;
    size_t count = builder->stack.count - base;
    const fy_wire *first = count > 1 ? negated_pair(builder->circuit, wires[0]) : NULL;
    for (size_t side = 0; first && side < 2; side++) {
        fy_wire shared = first[side];
        if (!is_in_every_pair(builder->circuit, wires, count, shared))
            continue;
        for (size_t i = 0; i < count; i++) {
            const fy_wire *pair = negated_pair(builder->circuit, wires[i]);
            wires[i] = fy_not(pair[pair[0] == shared]);
        }
        return fy_not(fy_build_both(builder, shared, fy_not(fy_pop_and(builder, base))));
    }
    return fy_pop_and(builder, base);
}

/* A gate that reads only the state and has several users is a notion of the game, such as an empty cell, and stays. */
static bool is_absorbed(const fy_circuit *circuit, fy_gate gate, uint32_t uses) {
    if (gate.kind != FY_GATE_AND || gate.count > MOST_INPUTS || uses > MOST_USES)
        return false;
    fy_wire last = fy_gate_inputs(circuit, gate)[gate.count - 1];
    return uses == 1 || circuit->gates.items[fy_wire_node(last)].kind == FY_GATE_AND;
}

static fy_wire collapse_gate(fy_rewrite *rewrite, uint32_t node, void *context) {
    (void)context;
    fy_gate_builder *builder = &rewrite->builder;
    fy_gate gate = rewrite->old->gates.items[node];
    size_t base = builder->stack.count;
    for (uint32_t i = 0; i < gate.count; i++) {
        fy_wire old = fy_gate_inputs(rewrite->old, gate)[i], wire = fy_rewritten(rewrite, old);
        fy_gate input = rewrite->new.gates.items[fy_wire_node(wire)];
        bool absorbed = !fy_wire_negated(wire) && is_absorbed(&rewrite->new, input, rewrite->uses[fy_wire_node(old)]);
        for (uint32_t j = 0; absorbed && j < input.count; j++)
            fy_push_wire(builder, fy_gate_inputs(&rewrite->new, input)[j]);
        if (!absorbed)
            fy_push_wire(builder, wire);
    }
    return builder->failed ? FY_LOW : pop_hoisting(builder, base);
}

bool fy_collapse(fy_circuit *circuit) {
    fy_rewrite rewrite;
    return fy_rewrite_start(&rewrite, circuit) && fy_rewrite_run(&rewrite, collapse_gate, NULL, circuit);
}
