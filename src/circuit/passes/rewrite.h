/* What all passes share. A pass builds a new circuit from an old one, gate by gate, and leaves out what is unused. */
#ifndef FY_CIRCUIT_PASSES_REWRITE_H
#define FY_CIRCUIT_PASSES_REWRITE_H

#include "circuit/builder.h"

typedef struct {
    const fy_circuit *old;
    fy_circuit new;
    fy_gate_builder builder;
    fy_wire *wires; /* By old node: what it has become. A pass may change those of facts and moves before it runs. */
    uint32_t *uses; /* By old node. */
} fy_rewrite;

/* Makes the new wire for an old AND gate, whose inputs have been rewritten. */
typedef fy_wire fy_gate_rewriter(fy_rewrite *rewrite, uint32_t node, void *context);

/* Both are false when memory runs out. Once started, a rewrite must be run. It replaces *result, which may be the old
 * circuit or an empty one. */
bool fy_rewrite_start(fy_rewrite *rewrite, const fy_circuit *old);
bool fy_rewrite_run(fy_rewrite *rewrite, fy_gate_rewriter *rewriter, void *context, fy_circuit *result);
/* Starts a new circuit that has these moves after the old one's. */
bool fy_rewrite_start_adding(fy_rewrite *rewrite, const fy_circuit *old, const fy_circuit_move *moves, size_t count);

/* The rewriter that changes nothing. */
fy_wire fy_copy_gate(fy_rewrite *rewrite, uint32_t node, void *context);

fy_wire fy_build_both(fy_gate_builder *builder, fy_wire left, fy_wire right);

static inline fy_wire fy_rewritten(const fy_rewrite *rewrite, fy_wire old) {
    return rewrite->wires[fy_wire_node(old)] ^ fy_wire_negated(old);
}

#endif
