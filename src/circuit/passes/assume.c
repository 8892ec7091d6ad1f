#include "circuit/passes/passes.h"
#include "circuit/passes/rewrite.h"

bool fy_assume(const fy_circuit *circuit, const fy_wire *values, fy_circuit *result) {
    fy_rewrite rewrite;
    if (!fy_rewrite_start(&rewrite, circuit))
        return false;
    for (size_t fact = 0; fact < circuit->facts.count; fact++)
        rewrite.wires[fy_wire_node(fy_fact_wire(fact))] = values[fact];
    return fy_rewrite_run(&rewrite, fy_copy_gate, NULL, result);
}
