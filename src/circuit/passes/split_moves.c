/* Writing out which of thousands of moves was played takes longer than using it. The kernel finds a block and a place
 * in it anyway, and "none of these moves" is short in those terms, since like moves are neighbours. */
#include "circuit/passes/passes.h"
#include "circuit/passes/rewrite.h"

#include <assert.h>

/* A move's two wires in the new circuit, or FY_LOW if it stays whole. */
typedef struct {
    fy_wire place, block;
} parts;

typedef struct {
    parts *split; /* By move. */
    FY_VECTOR(fy_circuit_move) added;
} splitting;

static bool split_role(splitting *self, const fy_circuit *circuit, size_t first, size_t end, size_t block) {
    assert(block > 0);
    size_t possible = 0, first_part = circuit->moves.count + self->added.count;
    for (size_t move = first; move < end; move++)
        possible += circuit->moves.items[move].legal != FY_LOW;
    if (possible <= block)
        return true;
    for (size_t move = first, row = 0; move < end; move++) {
        if (circuit->moves.items[move].legal == FY_LOW)
            continue;
        self->split[move] = (parts){fy_move_wire(circuit, first_part + row % block),
                                    fy_move_wire(circuit, first_part + block + row / block)};
        row++;
    }
    for (size_t i = 0; i < block + (possible + block - 1) / block; i++)
        if (!FY_PUSH(&self->added, (fy_circuit_move){.role = circuit->moves.items[first].role}))
            return false;
    return true;
}

static parts parts_if_negated(const splitting *self, const fy_circuit *circuit, fy_wire wire) {
    fy_gate gate = circuit->gates.items[fy_wire_node(wire)];
    return gate.kind == FY_GATE_MOVE && fy_wire_negated(wire) ? self->split[gate.index] : (parts){FY_LOW, FY_LOW};
}

static fy_wire split_gate(fy_rewrite *rewrite, uint32_t node, void *context) {
    const fy_circuit *old = rewrite->old;
    fy_gate_builder *builder = &rewrite->builder;
    fy_gate gate = old->gates.items[node];
    const fy_wire *inputs = fy_gate_inputs(old, gate);
    size_t base = builder->stack.count;
    for (uint32_t i = 0; i < gate.count;) {
        fy_wire block = parts_if_negated(context, old, inputs[i]).block, elsewhere = FY_HIGH;
        if (block == FY_LOW) {
            fy_push_wire(builder, fy_rewritten(rewrite, inputs[i++]));
            continue;
        }
        /* A place at a time, so that sets of places share their beginnings. */
        for (; i < gate.count && parts_if_negated(context, old, inputs[i]).block == block; i++)
            elsewhere = fy_build_both(builder, elsewhere, fy_not(parts_if_negated(context, old, inputs[i]).place));
        fy_push_wire(builder, fy_not(fy_build_both(builder, block, fy_not(elsewhere))));
    }
    return fy_pop_and(builder, base);
}

bool fy_split_moves(fy_circuit *circuit, size_t block) {
    splitting self = {.split = FY_ALLOCATE(parts, circuit->moves.count)};
    const fy_circuit_move *moves = circuit->moves.items;
    bool done = self.split != NULL;
    for (size_t first = 0, end = 0; done && first < circuit->moves.count; first = end) {
        while (end < circuit->moves.count && moves[end].role == moves[first].role)
            end++;
        done = split_role(&self, circuit, first, end, block);
    }
    if (done && self.added.count > 0) {
        fy_rewrite rewrite;
        done = fy_rewrite_start_adding(&rewrite, circuit, self.added.items, self.added.count);
        for (size_t move = 0; done && move < circuit->moves.count; move++)
            if (self.split[move].block != FY_LOW)
                rewrite.wires[fy_wire_node(fy_move_wire(circuit, move))] =
                    fy_build_both(&rewrite.builder, self.split[move].place, self.split[move].block);
        done = done && fy_rewrite_run(&rewrite, split_gate, &self, circuit);
    }
    free(self.split);
    free(self.added.items);
    return done;
}
