/* Two games' circuits built into one, which shares their moves and every gate that they have in common. */
#ifndef FY_DESIGN_COMPARE_PRODUCT_H
#define FY_DESIGN_COMPARE_PRODUCT_H

#include "circuit/builder.h"
#include "design/compare/comparer.h"
#include "search/bounds/encode.h"

/* It must stay where it is. */
typedef struct {
    fy_comparer *comparer;
    const fy_circuit *circuits[FY_SIDES];
    fy_circuit joint; /* It has the old game's moves, and facts whose meaning the caller chooses. */
    fy_gate_builder builder;
    fy_wire *wires[FY_SIDES]; /* In `joint`, by node of each circuit. */
    uint32_t *old_moves;      /* By move of the new circuit: its number in the old, or UINT32_MAX. */
} fy_product;

/* FY_LIMIT if the moves cannot be paired one to one. Free *product whatever the result. */
fy_status fy_product_start(fy_product *product, fy_comparer *comparer, fy_error *error);
void fy_product_free(fy_product *product);

/* Forgets all gates. */
fy_status fy_product_reset(fy_product *product, size_t facts, fy_error *error);

/* Adds a copy of both circuits. `facts` has a wire for each of the old circuit's, and then for each of the new one's.
 * Unless it is `moving`, only the legal moves, the ending and the goals mean anything. FY_LIMIT if it grows too large.
 */
fy_status fy_product_copy(fy_product *product, const fy_wire *facts, bool moving, fy_error *error);

/* The rest speak of the latest copy. */
static inline fy_wire fy_product_wire(const fy_product *product, size_t side, fy_wire wire) {
    return fy_literal_of(product->wires[side], wire);
}

/* High if either circuit cannot answer for that cone, or for the state. */
fy_wire fy_product_escapes(fy_product *product, fy_cone cone);
fy_wire fy_product_state_escapes(fy_product *product);
/* High if the state escapes, or the games disagree about it. */
fy_wire fy_product_disagreement(fy_product *product);

fy_wire fy_product_either(fy_product *product, fy_wire left, fy_wire right);
fy_wire fy_product_differ(fy_product *product, fy_wire left, fy_wire right);

#endif
