#include "circuit/passes/rewrite.h"

#include <string.h>

static bool count_uses(fy_rewrite *rewrite) {
    size_t count = fy_output_count(&rewrite->new);
    fy_wire *outputs = FY_ALLOCATE(fy_wire, count);
    for (size_t i = 0; outputs && i < count; i++)
        outputs[i] = *fy_output(&rewrite->new, i);
    bool counted = outputs && fy_count_uses(rewrite->old, outputs, count, rewrite->uses);
    free(outputs);
    return counted;
}

bool fy_rewrite_start(fy_rewrite *rewrite, const fy_circuit *old) {
    return fy_rewrite_start_adding(rewrite, old, NULL, 0);
}

bool fy_rewrite_start_adding(fy_rewrite *rewrite, const fy_circuit *old, const fy_circuit_move *moves, size_t count) {
    *rewrite = (fy_rewrite){old, .new = {.roles = old->roles, .terminal = old->terminal}};
    fy_circuit *new = &rewrite->new;
    memcpy(new->escapes, old->escapes, sizeof new->escapes);
    rewrite->wires = FY_ALLOCATE(fy_wire, old->gates.count);
    rewrite->uses = FY_ALLOCATE(uint32_t, old->gates.count);
    if (rewrite->wires && rewrite->uses && FY_ASSIGN(&new->facts, &old->facts) && FY_ASSIGN(&new->moves, &old->moves) &&
        FY_ASSIGN(&new->goals, &old->goals) && (count == 0 || FY_APPEND(&new->moves, moves, count)) &&
        count_uses(rewrite) && FY_RESERVE(&new->gates, old->gates.count) &&
        FY_RESERVE(&new->inputs, old->inputs.count)) {
        fy_start_building(&rewrite->builder, new);
        rewrite->builder.expected = old->gates.count;
        for (size_t node = 0; node <= old->facts.count + old->moves.count; node++)
            rewrite->wires[node] = fy_wire_of(node);
        return true;
    }
    free(rewrite->wires);
    free(rewrite->uses);
    fy_circuit_free(new);
    return false;
}

bool fy_rewrite_run(fy_rewrite *rewrite, fy_gate_rewriter *rewriter, void *context, fy_circuit *result) {
    const fy_circuit *old = rewrite->old;
    fy_circuit *new = &rewrite->new;
    for (uint32_t node = 0; node < old->gates.count && !rewrite->builder.failed; node++) {
        fy_gate gate = old->gates.items[node];
        if (rewrite->uses[node] > 0 && gate.kind == FY_GATE_FEEDBACK)
            rewrite->wires[node] = fy_add_feedback(&rewrite->builder, old->feedbacks.items[gate.index]);
        if (rewrite->uses[node] > 0 && gate.kind == FY_GATE_AND)
            rewrite->wires[node] = rewriter(rewrite, node, context);
    }
    for (size_t i = 0; i < fy_output_count(new); i++)
        *fy_output(new, i) = fy_rewritten(rewrite, *fy_output(new, i));
    for (size_t i = 0; i < new->feedbacks.count; i++)
        new->feedbacks.items[i].source = fy_rewritten(rewrite, new->feedbacks.items[i].source);

    bool whole = fy_finish_building(&rewrite->builder);
    free(rewrite->wires);
    free(rewrite->uses);
    fy_circuit_free(whole ? result : new);
    if (whole)
        *result = *new;
    return whole;
}

fy_wire fy_copy_gate(fy_rewrite *rewrite, uint32_t node, void *context) {
    (void)context;
    fy_gate gate = rewrite->old->gates.items[node];
    size_t base = rewrite->builder.stack.count;
    for (uint32_t i = 0; i < gate.count; i++)
        fy_push_wire(&rewrite->builder, fy_rewritten(rewrite, rewrite->old->inputs.items[gate.index + i]));
    return fy_pop_and(&rewrite->builder, base);
}

fy_wire fy_build_both(fy_gate_builder *builder, fy_wire left, fy_wire right) {
    size_t base = builder->stack.count;
    fy_push_wire(builder, left);
    fy_push_wire(builder, right);
    return fy_pop_and(builder, base);
}
