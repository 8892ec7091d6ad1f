/* Conditions: when a row holds. In play every row holds always. When the evaluator runs on a relaxed game, where facts
 * and moves only might be true, a row's condition is a Boolean formula over them, and that is how rules become gates.
 */
#ifndef FY_EVAL_FORMULA_H
#define FY_EVAL_FORMULA_H

#include "base/vector.h"

/* Twice a node's number, plus 1 if negated. Node 0 is false. */
typedef uint32_t fy_condition;
enum { FY_NEVER = 0, FY_ALWAYS = 1, FY_PERHAPS = 2 };

typedef struct {
    fy_condition left : 31;
    fy_condition gathers_ways : 1; /* What holds, and grows in a recursion, is this node's negation. */
    fy_condition right;
} fy_conjunction;

/* Nodes 1 to `inputs` stand for facts and moves, and the rest are conjunctions, which may form cycles. A formula with
 * no nodes is a sketch: it records nothing, and all that is uncertain is FY_PERHAPS. */
typedef struct {
    FY_VECTOR(fy_conjunction) nodes;
    size_t inputs;
    bool failed; /* Memory ran out. */
} fy_formula;

fy_condition fy_formula_node(fy_formula *formula, fy_condition left, fy_condition right);

static inline bool fy_is_sketch(const fy_formula *formula) {
    return formula->nodes.count == 0;
}

/* That fact or move `index`, counted from 0, holds. */
static inline fy_condition fy_input(const fy_formula *formula, size_t index) {
    return fy_is_sketch(formula) ? FY_PERHAPS : (fy_condition)(2 * (1 + index));
}

static inline fy_condition fy_unless(fy_condition condition) {
    return condition ^ 1;
}

static inline fy_condition fy_both(fy_formula *formula, fy_condition left, fy_condition right) {
    if (right == FY_ALWAYS || left == FY_NEVER)
        return left;
    if (left == FY_ALWAYS || right == FY_NEVER)
        return right;
    return fy_formula_node(formula, left, right);
}

static inline fy_condition fy_either(fy_formula *formula, fy_condition left, fy_condition right) {
    return fy_unless(fy_both(formula, fy_unless(left), fy_unless(right)));
}

/* Adds a way for *ways to hold, which starts as FY_NEVER. Those who have already used *ways see the new way too, so a
 * row can be passed on before all of its derivations are known. */
void fy_add_uncertain_way(fy_formula *formula, fy_condition *ways, fy_condition way);

static inline void fy_add_way(fy_formula *formula, fy_condition *ways, fy_condition way) {
    if (way == FY_ALWAYS && *ways <= FY_ALWAYS)
        *ways = FY_ALWAYS;
    else
        fy_add_uncertain_way(formula, ways, way);
}

#endif
