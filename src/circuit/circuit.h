/* A game as a Boolean circuit: AND gates of any width, whose inputs may be negated. */
#ifndef FY_CIRCUIT_CIRCUIT_H
#define FY_CIRCUIT_CIRCUIT_H

#include "syntax/term.h"

/* A node's value, or its negation: twice the node's number, plus 1 if negated. Node 0 is the constant false. */
typedef uint32_t fy_wire;
enum { FY_LOW = 0, FY_HIGH = 1 };

static inline fy_wire fy_wire_of(size_t node) {
    return (fy_wire)(2 * node);
}

static inline uint32_t fy_wire_node(fy_wire wire) {
    return wire >> 1;
}

static inline bool fy_wire_negated(fy_wire wire) {
    return wire & 1;
}

static inline fy_wire fy_not(fy_wire wire) {
    return wire ^ 1;
}

typedef enum {
    FY_GATE_FALSE,
    FY_GATE_FACT,     /* Fact `index` is true. Fact i is node 1 + i. */
    FY_GATE_MOVE,     /* Move `index` is played. The moves follow the facts. Exactly one of each role's is high. */
    FY_GATE_FEEDBACK, /* The value of `feedbacks.items[index]`. */
    FY_GATE_AND,      /* All of the `count` wires from `inputs.items[index]` on, which are of earlier nodes. */
} fy_gate_kind;

typedef struct {
    uint32_t kind : 3, count : 29;
    uint32_t index;
} fy_gate;

typedef struct {
    const fy_term *term;
    bool initial;
    fy_wire next;
} fy_circuit_fact;

typedef struct {
    const fy_term *term;
    uint32_t role;
    fy_wire legal;
} fy_circuit_move;

typedef struct {
    uint32_t role;
    int value;
    fy_wire holds;
} fy_circuit_goal;

/* Recursion. The feedbacks of one loop start low, and rise with their sources until none changes. Loops
 * are numbered from 1, and one that needs the result of another has the higher number. */
typedef struct {
    uint32_t loop;
    fy_wire source;
} fy_circuit_feedback;

/* The three questions that a circuit answers. */
typedef enum { FY_CONE_LEGAL, FY_CONE_GOAL, FY_CONE_NEXT, FY_CONE_COUNT } fy_cone;

typedef struct {
    FY_VECTOR(fy_gate) gates;
    fy_u32_vector inputs;
    FY_VECTOR(fy_circuit_fact) facts; /* In the standard order. Some may be pieces: see ground/split.h. */
    FY_VECTOR(fy_circuit_move) moves; /* By role, then in the standard order. */
    FY_VECTOR(fy_circuit_goal) goals; /* By role, then ascending. */
    FY_VECTOR(fy_circuit_feedback) feedbacks;
    size_t roles;
    fy_wire terminal;
    /* High when that cone's answer cannot be trusted: the state or a legal move is beyond what was grounded, or a rule
     * may have raised an error. A cone that is left to the evaluator has FY_HIGH. So the gates prove something about
     * all play only if these are FY_LOW. */
    fy_wire escapes[FY_CONE_COUNT];
} fy_circuit;

/* False when memory runs out. Free *copy either way. */
bool fy_circuit_copy(fy_circuit *copy, const fy_circuit *circuit);
void fy_circuit_free(fy_circuit *circuit);

static inline fy_wire fy_fact_wire(size_t fact) {
    return fy_wire_of(1 + fact);
}

static inline fy_wire fy_move_wire(const fy_circuit *circuit, size_t move) {
    return fy_wire_of(1 + circuit->facts.count + move);
}

/* A gate's inputs, in ascending order. Other kinds of node have none. */
static inline const fy_wire *fy_gate_inputs(const fy_circuit *circuit, fy_gate gate) {
    return gate.count ? circuit->inputs.items + gate.index : NULL;
}

/* The wires that leave the circuit, as one list. */
size_t fy_output_count(const fy_circuit *circuit);
fy_wire *fy_output(fy_circuit *circuit, size_t index);

/* Adds 1 to `uses`, by node, for each of `roots` and for each input of the gates that they need. False when memory
 * runs out. */
bool fy_count_uses(const fy_circuit *circuit, const fy_wire *roots, size_t count, uint32_t *uses);

#endif
