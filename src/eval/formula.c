#include "eval/formula.h"

fy_condition fy_formula_node(fy_formula *formula, fy_condition left, fy_condition right) {
    if (fy_is_sketch(formula) || formula->failed)
        return FY_PERHAPS;
    formula->failed = !FY_PUSH(&formula->nodes, (fy_conjunction){.left = left, .right = right});
    return (fy_condition)(2 * (formula->nodes.count - 1));
}

/* The ways are a negated conjunction of their negations, whose first node is rewritten in place. */
void fy_add_uncertain_way(fy_formula *formula, fy_condition *ways, fy_condition way) {
    if (*ways == FY_NEVER) {
        *ways = fy_unless(fy_formula_node(formula, FY_ALWAYS, FY_ALWAYS));
    }
    if (*ways != FY_ALWAYS && !fy_is_sketch(formula) && !formula->failed) {
        fy_conjunction earlier = formula->nodes.items[*ways / 2];
        fy_condition none_of_them = fy_both(formula, earlier.left, earlier.right);
        formula->nodes.items[*ways / 2] = (fy_conjunction){none_of_them, .gathers_ways = true, .right = fy_unless(way)};
    }
    if (way == FY_ALWAYS)
        *ways = FY_ALWAYS;
}
