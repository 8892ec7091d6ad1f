#include "circuit/passes/passes.h"
#include "circuit/passes/rewrite.h"

typedef struct {
    bool *absorbed; /* By node: its only use is as a plain input of another gate. */
    fy_u32_vector waiting;
} flattening;

static fy_wire gather(fy_rewrite *rewrite, uint32_t node, void *context) {
    flattening *self = context;
    fy_gate_builder *builder = &rewrite->builder;
    if (self->absorbed[node])
        return FY_LOW; /* Its user takes its inputs instead. */
    size_t base = builder->stack.count;
    for (builder->failed |= !FY_PUSH(&self->waiting, node); self->waiting.count > 0;) {
        fy_gate gate = rewrite->old->gates.items[self->waiting.items[--self->waiting.count]];
        const fy_wire *inputs = fy_gate_inputs(rewrite->old, gate);
        for (uint32_t i = 0; i < gate.count; i++) {
            if (self->absorbed[fy_wire_node(inputs[i])])
                builder->failed |= !FY_PUSH(&self->waiting, fy_wire_node(inputs[i]));
            else
                fy_push_wire(builder, fy_rewritten(rewrite, inputs[i]));
        }
    }
    return fy_pop_and(builder, base);
}

bool fy_flatten(fy_circuit *circuit) {
    fy_rewrite rewrite;
    flattening self = {.absorbed = FY_ALLOCATE(bool, circuit->gates.count)};
    bool done = self.absorbed && fy_rewrite_start(&rewrite, circuit);
    for (size_t node = 0; done && node < circuit->gates.count; node++) {
        fy_gate gate = circuit->gates.items[node];
        const fy_wire *inputs = fy_gate_inputs(circuit, gate);
        for (uint32_t i = 0; rewrite.uses[node] > 0 && i < gate.count; i++) {
            uint32_t input = fy_wire_node(inputs[i]);
            self.absorbed[input] = !fy_wire_negated(inputs[i]) && rewrite.uses[input] == 1 &&
                                   circuit->gates.items[input].kind == FY_GATE_AND;
        }
    }
    done = done && fy_rewrite_run(&rewrite, gather, &self, circuit);
    free(self.absorbed);
    free(self.waiting.items);
    return done;
}
