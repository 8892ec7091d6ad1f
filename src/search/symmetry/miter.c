/* Most gates of the copy turn out to be gates of the original, and need no proof. The SAT solver is asked about the
 * outputs that are left, with help from decision diagrams where it makes no headway. */
#include "search/symmetry/miter.h"

#include "circuit/builder.h"
#include "search/bounds/encode.h"
#include "search/symmetry/diagrams.h"

/* Guesses, meant to keep all the proofs within about half a second. */
enum {
    FEW_CONFLICTS = 300,
    MANY_CONFLICTS = 5000,
    MOST_CONFLICTS = 12000,
    MOST_DIAGRAM_STEPS = 1 << 21,
    MOST_VISITS = 1 << 25, /* Of wires in copying, and of literals in searches. */
};

/* Each is asked on the understanding that the copies agree on those before it. */
typedef enum { ESCAPE, TERMINAL, LEGAL, MOVE_ESCAPE, NEXT, GOALS, QUESTION_COUNT } question;

enum { PLAIN, PERMUTED, COPY_COUNT };

struct fy_miter {
    const fy_circuit *circuit;
    const fy_symmetry_options *options;
    const uint32_t *permutation;
    bool partial; /* It takes some atom to FY_NO_ATOM. */

    fy_circuit gates; /* The circuit, and all the copies so far. */
    fy_gate_builder builder;
    fy_wire *copies[COPY_COUNT]; /* By node of the circuit. */
    bool *unchanged;             /* Likewise. */
    fy_u32_vector differing;     /* The outputs that the latest question is about. */

    fy_sat *sat;            /* Made when it is first needed. */
    fy_u32_vector literals; /* By node of `gates`, as far as they have been encoded. */
    fy_wire move_made;
    bool hard[QUESTION_COUNT];
    size_t diagram_steps_left, visits;
};

fy_miter *fy_miter_new(const fy_circuit *circuit, const fy_symmetry_options *options) {
    fy_miter *self = FY_ALLOCATE(fy_miter, 1);
    if (!self)
        return NULL;
    size_t nodes = circuit->gates.count;
    *self = (fy_miter){circuit,
                       options,
                       .builder.circuit = &self->gates,
                       .copies = {FY_ALLOCATE(fy_wire, nodes), FY_ALLOCATE(fy_wire, nodes)},
                       .unchanged = FY_ALLOCATE(bool, nodes),
                       .diagram_steps_left = MOST_DIAGRAM_STEPS};
    if (self->copies[PLAIN] && self->copies[PERMUTED] && self->unchanged && fy_circuit_copy(&self->gates, circuit))
        return self;
    fy_miter_free(self);
    return NULL;
}

void fy_miter_free(fy_miter *miter) {
    if (!miter)
        return;
    fy_finish_building(&miter->builder);
    fy_circuit_free(&miter->gates);
    fy_sat_free(miter->sat);
    free(miter->copies[PLAIN]);
    free(miter->copies[PERMUTED]);
    free(miter->unchanged);
    free(miter->differing.items);
    free(miter->literals.items);
    free(miter);
}

static fy_wire in_copy(const fy_miter *self, size_t copy, fy_wire wire) {
    return fy_literal_of(self->copies[copy], wire);
}

static fy_wire copy_node(fy_miter *self, size_t copy, size_t node) {
    fy_gate gate = self->circuit->gates.items[node];
    if (gate.kind == FY_GATE_FALSE || self->unchanged[node] || (copy == PLAIN && !self->partial))
        return fy_wire_of(node);
    if (gate.kind == FY_GATE_FEEDBACK)
        return fy_add_feedback(&self->builder, self->circuit->feedbacks.items[gate.index]);
    if (gate.kind != FY_GATE_AND) {
        uint32_t image = self->permutation[node - 1];
        return image == FY_NO_ATOM ? FY_LOW : fy_wire_of(copy == PLAIN ? node : 1 + image);
    }
    size_t base = self->builder.stack.count;
    for (uint32_t i = 0; i < gate.count; i++)
        fy_push_wire(&self->builder, in_copy(self, copy, fy_gate_inputs(self->circuit, gate)[i]));
    return fy_pop_and(&self->builder, base);
}

static void make_copies(fy_miter *self) {
    self->visits += 4 * self->circuit->inputs.count;
    for (size_t copy = 0; copy < COPY_COUNT; copy++) {
        size_t feedback = self->gates.feedbacks.count;
        for (size_t node = 0; node < self->circuit->gates.count; node++)
            self->copies[copy][node] = copy_node(self, copy, node);
        for (; feedback < self->gates.feedbacks.count; feedback++)
            self->gates.feedbacks.items[feedback].source =
                in_copy(self, copy, self->gates.feedbacks.items[feedback].source);
    }
}

static fy_wire all_of(fy_miter *self, fy_wire first, fy_wire second, fy_wire third) {
    size_t base = self->builder.stack.count;
    fy_push_wire(&self->builder, first);
    fy_push_wire(&self->builder, second);
    fy_push_wire(&self->builder, third);
    return fy_pop_and(&self->builder, base);
}

/* Pushes that an output of the permuted copy agrees with its counterpart in the plain one. */
static void push_agreement(fy_miter *self, fy_wire output, fy_wire counterpart) {
    fy_wire left = in_copy(self, PERMUTED, output), right = in_copy(self, PLAIN, counterpart);
    if (left == right)
        return;
    self->builder.failed |= !FY_PUSH(&self->differing, output);
    fy_push_wire(&self->builder, fy_not(all_of(self, left, fy_not(right), FY_HIGH)));
    fy_push_wire(&self->builder, fy_not(all_of(self, fy_not(left), right, FY_HIGH)));
}

static void push_agreements(fy_miter *self, question asked) {
    const fy_circuit *circuit = self->circuit;
    const uint64_t *mask = self->options->mask;
    size_t facts = circuit->facts.count;
    for (size_t atom = 0; atom < fy_atom_count(circuit); atom++)
        if (atom < facts ? asked == NEXT && !fy_is_masked(mask, atom) : asked == LEGAL)
            push_agreement(self, fy_output_of(circuit, atom), fy_output_of(circuit, self->permutation[atom]));
    for (size_t i = 0; asked == GOALS && i < circuit->goals.count; i++)
        push_agreement(self, circuit->goals.items[i].holds, circuit->goals.items[i].holds);
    fy_wire single = asked == ESCAPE        ? circuit->escapes[FY_CONE_LEGAL]
                     : asked == MOVE_ESCAPE ? circuit->escapes[FY_CONE_NEXT]
                     : asked == TERMINAL    ? circuit->terminal
                                            : FY_LOW;
    push_agreement(self, single, single);
}

/* High where the copies disagree, and it matters. A search ends where it meets an escape, so nothing else matters
 * there. But goals that escape are left to the evaluator, of which nothing is known. */
static fy_wire disagreement(fy_miter *self, question asked) {
    const fy_wire *escapes = self->circuit->escapes;
    size_t base = self->builder.stack.count;
    self->differing.count = 0;
    push_agreements(self, asked);
    if (asked == GOALS && escapes[FY_CONE_GOAL] != escapes[FY_CONE_LEGAL])
        fy_push_wire(&self->builder, fy_not(in_copy(self, PLAIN, escapes[FY_CONE_GOAL])));
    fy_wire differs = fy_not(fy_pop_and(&self->builder, base));
    fy_wire matters = asked == LEGAL   ? fy_not(self->circuit->terminal)
                      : asked == NEXT  ? fy_not(escapes[FY_CONE_NEXT])
                      : asked == GOALS ? self->circuit->terminal
                                       : FY_HIGH;
    fy_wire trusted = asked == ESCAPE ? FY_HIGH : fy_not(escapes[FY_CONE_LEGAL]);
    return all_of(self, differs, in_copy(self, PLAIN, matters), in_copy(self, PLAIN, trusted));
}

static fy_status start_solver(fy_miter *self, fy_error *error) {
    const fy_circuit *circuit = self->circuit;
    FY_NEED((self->sat = fy_sat_new()) && FY_RESIZE(&self->literals, circuit->gates.count), error);
    fy_wire *literals = self->literals.items;
    FY_TRY(fy_encode_any_state(self->sat, circuit, literals, error));
    self->move_made = fy_encode_move(self->sat, circuit, literals);
    return FY_OK;
}

static fy_status encode_new_gates(fy_miter *self, fy_error *error) {
    if (!self->sat)
        FY_TRY(start_solver(self, error));
    fy_u32_vector nodes = {0};
    bool room = true;
    for (size_t node = self->literals.count; room && node < self->gates.gates.count; node++)
        room = FY_PUSH(&nodes, (uint32_t)node);
    fy_status status = room && FY_RESIZE(&self->literals, self->gates.gates.count)
                           ? fy_encode_circuit(self->sat, &self->gates, &nodes, self->literals.items, error)
                           : fy_out_of_memory(error);
    free(nodes.items);
    return status;
}

static fy_status ask(fy_miter *self, question asked, uint64_t conflicts, fy_sat_answer *answer, fy_error *error) {
    fy_wire wire = disagreement(self, asked);
    FY_NEED(!self->builder.failed, error);
    *answer = wire == FY_LOW ? FY_UNSATISFIABLE : FY_UNDECIDED;
    if (wire == FY_LOW)
        return FY_OK;
    FY_TRY(encode_new_gates(self, error));
    const fy_wire *literals = self->literals.items;
    for (size_t atom = 0; atom < fy_atom_count(self->circuit); atom++)
        if (self->permutation[atom] == FY_NO_ATOM)
            fy_sat_assume(self->sat, fy_not(literals[1 + atom]));
    if (asked == MOVE_ESCAPE || asked == NEXT)
        fy_sat_assume(self->sat, self->move_made);
    fy_sat_assume(self->sat, fy_literal_of(literals, wire));
    self->visits += fy_sat_literals(self->sat);
    conflicts = FY_MIN(fy_sat_conflicts(self->sat) + conflicts, (uint64_t)MOST_CONFLICTS);
    return fy_sat_solve(self->sat, conflicts, self->options->budget, answer, error);
}

/* The solver lets a loop settle anywhere, so with loops its counterexample may be none. */
static fy_status settle(fy_miter *self, question asked, fy_sat_answer *answer, fy_error *error) {
    if (!self->hard[asked]) {
        FY_TRY(ask(self, asked, FEW_CONFLICTS, answer, error));
        if (*answer == FY_UNSATISFIABLE || (*answer == FY_SATISFIABLE && self->circuit->feedbacks.count == 0))
            return FY_OK;
        self->hard[asked] = true;
    }
    if (!self->partial && disagreement(self, asked) != FY_LOW) {
        FY_NEED(fy_find_unchanged_gates(self->circuit, self->permutation, &self->differing, &self->diagram_steps_left,
                                        self->unchanged),
                error);
        make_copies(self);
    }
    return ask(self, asked, MANY_CONFLICTS, answer, error);
}

fy_status fy_prove_symmetry(fy_miter *miter, const uint32_t *permutation, bool *proven, fy_error *error) {
    const fy_circuit *circuit = miter->circuit;
    *proven = false;
    if (miter->visits > MOST_VISITS)
        return FY_OK;
    miter->permutation = permutation;
    miter->partial = false;
    for (size_t atom = 0; atom < fy_atom_count(circuit); atom++)
        miter->partial |= permutation[atom] == FY_NO_ATOM;
    memset(miter->unchanged, 0, circuit->gates.count * sizeof *miter->unchanged);
    make_copies(miter);
    fy_sat_answer answer = FY_UNSATISFIABLE;
    for (question asked = 0; answer == FY_UNSATISFIABLE && asked < QUESTION_COUNT; asked++)
        FY_TRY(settle(miter, asked, &answer, error));
    *proven = answer == FY_UNSATISFIABLE;
    return FY_OK;
}
