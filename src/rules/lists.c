/* List built-ins that are lowered to others, because of what is written in their arguments. */
#include "rules/lower.h"

enum { MOST_PARTS = 16 }; /* Each takes one of the rule's variables. */

/* append([A, B, C], L) is a chain of append/3, which can split L as well as make it. */
const fy_goal *fy_lower_append_all(fy_builder *builder, const fy_node *node) {
    const fy_term *term = fy_lower_term(builder, node);
    const fy_node *parts = node->children[0];
    if (!term || parts->kind != FY_NODE_LIST || parts->count > MOST_PARTS || parts->count < 2 ||
        !fy_is_nil(parts->children[parts->count - 1]->symbol))
        return fy_make_builtin(builder, node->span, term);
    const fy_goal *steps[MOST_PARTS];
    size_t count = 0;
    const fy_term *whole = term->args[1];
    for (const fy_term *cell = term->args[0]; cell->arity > 0; cell = cell->args[1]) {
        const fy_term *rest = cell->args[1]->arity > 0 ? fy_new_variable(builder, "_", FY_NOWHERE) : cell->args[1];
        steps[count++] =
            fy_make_builtin(builder, node->span, fy_make_term(builder, "append", FY_TERMS(cell->args[0], rest, whole)));
        whole = rest;
    }
    return fy_make_chain(builder, FY_GOAL_AND, node->span, count, steps);
}
