#include "search/bounds/one_move.h"

enum { FRAME_DEPTH = 3 }; /* Of the gates in which a fact's frame rule is looked for. */

#define READS_NO_MOVE UINT32_MAX /* As a visit, it is later than all. */

static void push(fy_one_move *self, fy_u32_vector *list, size_t item) {
    self->builder.failed |= !FY_PUSH(list, (uint32_t)item);
}

static fy_wire both(fy_one_move *self, fy_wire left, fy_wire right) {
    size_t base = self->builder.stack.count;
    fy_push_wire(&self->builder, left);
    fy_push_wire(&self->builder, right);
    return fy_pop_and(&self->builder, base);
}

static void state_rules(fy_one_move *self) {
    const fy_circuit *circuit = &self->circuit;
    fy_u32_vector *given = &self->propagation.given, *exclusions = &self->propagation.exclusions;
    for (size_t role = 0, end = 0; role < circuit->roles; role++) {
        size_t first = end;
        while (end < circuit->moves.count && circuit->moves.items[end].role == role)
            end++;
        push(self, exclusions, end - first);
        for (size_t move = first; move < end; move++) {
            fy_wire played = fy_move_wire(circuit, move);
            push(self, exclusions, played);
            push(self, given, fy_not(both(self, played, fy_not(circuit->moves.items[move].legal))));
            fy_push_wire(&self->builder, fy_not(played));
        }
        push(self, given, fy_not(fy_pop_and(&self->builder, 0)));
    }
    push(self, given, fy_not(circuit->terminal));
    push(self, given, fy_not(circuit->escapes[FY_CONE_LEGAL]));
}

bool fy_one_move_start(fy_one_move *move, const fy_circuit *circuit) {
    *move = (fy_one_move){.builder.circuit = &move->circuit, .visits = FY_ALLOCATE(uint32_t, circuit->gates.count)};
    if (!move->visits || !fy_circuit_copy(&move->circuit, circuit))
        return false;
    for (size_t node = 0; node < circuit->gates.count; node++) {
        fy_gate gate = circuit->gates.items[node];
        move->visits[node] = gate.kind == FY_GATE_MOVE ? 0 : READS_NO_MOVE;
        for (uint32_t i = 0; i < gate.count; i++)
            move->visits[node] &= move->visits[fy_wire_node(fy_gate_inputs(circuit, gate)[i])];
    }
    state_rules(move);
    return !move->builder.failed;
}

void fy_one_move_free(fy_one_move *move) {
    fy_propagation_free(&move->propagation);
    fy_finish_building(&move->builder);
    fy_circuit_free(&move->circuit);
    free(move->visits);
    free(move->stack.items);
}

/* A wire that equals this one wherever `given` is high. */
static fy_wire cofactor(fy_one_move *self, fy_wire wire, fy_wire given, unsigned depth) {
    fy_gate gate = self->circuit.gates.items[fy_wire_node(wire)];
    if (fy_wire_node(wire) == fy_wire_node(given))
        return wire == given ? FY_HIGH : FY_LOW;
    if (depth == 0 || gate.kind != FY_GATE_AND)
        return wire;
    size_t base = self->builder.stack.count;
    for (uint32_t i = 0; i < gate.count; i++) {
        fy_wire input = cofactor(self, fy_gate_inputs(&self->circuit, gate)[i], given, depth - 1);
        fy_push_wire(&self->builder, input);
    }
    self->propagation.work += gate.count;
    return fy_pop_and(&self->builder, base) ^ fy_wire_negated(wire);
}

/* With the fact's value put in, the wire is known to be low after a move that leaves it alone, whatever that value. */
fy_wire fy_fact_changes(fy_one_move *move, uint32_t fact, bool added) {
    fy_wire before = fy_fact_wire(fact) ^ added, after = move->circuit.facts.items[fact].next ^ !added;
    return both(move, before, cofactor(move, after, before, FRAME_DEPTH));
}

void fy_list_causes(fy_one_move *move, uint32_t fact, fy_u32_vector *causes) {
    fy_u32_vector *stack = &move->stack;
    for (push(move, stack, move->circuit.facts.items[fact].next); stack->count > 0; move->propagation.work++) {
        uint32_t node = fy_wire_node(stack->items[--stack->count]);
        fy_gate gate = move->circuit.gates.items[node];
        if (move->visits[node] > fact)
            continue;
        move->visits[node] = fact + 1;
        for (uint32_t i = 0; i < gate.count; i++)
            push(move, stack, fy_gate_inputs(&move->circuit, gate)[i]);
        if (gate.kind == FY_GATE_MOVE) {
            push(move, causes, fy_wire_of(node));
            fy_push_wire(&move->builder, fy_not(fy_wire_of(node)));
        }
    }
    push(move, causes, fy_pop_and(&move->builder, 0));
}
