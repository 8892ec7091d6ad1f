#include "kernel/schedule.h"

/* A gate whose inputs are being ANDed together. */
typedef struct fy_pending_gate {
    uint32_t node, next_input;
    fy_function so_far;
} pending_gate;

bool fy_schedule_start(fy_schedule *self, fy_code *code, const fy_circuit *circuit) {
    size_t nodes = circuit->gates.count;
    *self = (fy_schedule){code,
                          circuit,
                          .operands = FY_ALLOCATE(fy_operand, nodes),
                          .homes = FY_ALLOCATE(fy_operand, nodes),
                          .uses = FY_ALLOCATE(uint32_t, nodes),
                          .loops = FY_ALLOCATE(uint32_t, nodes)};
    self->failed = !self->operands || !self->homes || !self->uses || !self->loops;
    if (self->failed)
        return false;
    self->operands[0] = 2 * FY_SLOT_ZERO;
    for (uint32_t fact = 0; fact < circuit->facts.count; fact++)
        self->operands[fy_wire_node(fy_fact_wire(fact))] = 2 * (code->first_fact + fact);
    for (size_t node = 0; circuit->feedbacks.count > 0 && node < circuit->gates.count; node++) {
        fy_gate gate = circuit->gates.items[node];
        if (gate.kind == FY_GATE_FEEDBACK)
            self->loops[node] = circuit->feedbacks.items[gate.index].loop;
        for (uint32_t i = 0; i < gate.count; i++)
            self->loops[node] = FY_MAX(self->loops[node], self->loops[fy_wire_node(fy_gate_inputs(circuit, gate)[i])]);
    }
    return true;
}

bool fy_schedule_finish(fy_schedule *self) {
    free(self->operands);
    free(self->homes);
    free(self->uses);
    free(self->loops);
    free(self->pending.items);
    return !self->failed;
}

void fy_schedule_expect(fy_schedule *self, const fy_wire *wires, size_t count) {
    self->failed = self->failed || !fy_count_uses(self->circuit, wires, count, self->uses);
}

static void emit(fy_schedule *self, fy_op_kind kind, uint32_t to, fy_function function) {
    self->failed |= !FY_PUSH(&self->code->ops, (fy_op){kind, to, function});
}

void fy_emit_end(fy_schedule *self) {
    emit(self, FY_OP_END, 0, (fy_function){0});
}

static fy_function function_of(fy_operand operand) {
    return fy_negated_if(fy_identity(operand / 2), operand % 2);
}

/* Emits into a new temporary. A negation costs its users nothing, so it is left to them where that makes the operation
 * one that every processor has. */
static fy_operand compute(fy_schedule *self, fy_function function) {
    uint32_t temporary = FY_TEMPORARY + self->code->temporaries++, negated = function.table & 1;
    emit(self, FY_OP_LOGIC, temporary, fy_negated_if(function, negated));
    return 2 * temporary + negated;
}

static fy_function narrowed(fy_schedule *self, fy_function function) {
    return function.count > 1 ? function_of(compute(self, function)) : function;
}

/* Emits as little as it takes for the result to be one operation. */
static fy_function both(fy_schedule *self, fy_function left, fy_function right) {
    fy_function result;
    while (!fy_conjoin(left, right, self->code->arity, &result)) {
        if (left.count >= right.count)
            left = narrowed(self, left);
        else
            right = narrowed(self, right);
    }
    return result;
}

static fy_function either(fy_schedule *self, fy_function left, fy_function right) {
    return fy_negated(both(self, fy_negated(left), fy_negated(right)));
}

static void write_slot(fy_schedule *self, uint32_t slot, fy_function function) {
    if (self->code->arity == 2 && function.table & 1)
        function = both(self, narrowed(self, function), fy_identity(FY_SLOT_ONES));
    emit(self, FY_OP_LOGIC, slot, function);
}

void fy_emit_masked_copy(fy_schedule *self, uint32_t slot, uint32_t value, uint32_t mask) {
    fy_function kept = both(self, fy_identity(slot), fy_negated(fy_identity(mask)));
    write_slot(self, slot, either(self, kept, both(self, fy_identity(value), fy_identity(mask))));
}

/* With three inputs to an operation, a pair costs each user half of one: for two users, less than keeping it. */
static bool is_cheap_to_repeat(const fy_schedule *self, uint32_t node) {
    const fy_circuit *circuit = self->circuit;
    fy_gate gate = circuit->gates.items[node];
    return self->code->arity == 3 && gate.count == 2 && self->uses[node] == 2 &&
           fy_wire_node(fy_gate_inputs(circuit, gate)[1]) <= circuit->facts.count + circuit->moves.count;
}

/* Computes a finished gate if it is needed again. */
static fy_function conclude(fy_schedule *self, uint32_t node, fy_function function) {
    fy_operand home = self->homes[node];
    if (!home && (self->uses[node] <= 1 || is_cheap_to_repeat(self, node)))
        return function;
    if (home)
        write_slot(self, home / 2, fy_negated_if(function, home % 2));
    return function_of(self->operands[node] = home ? home : compute(self, function));
}

static void postpone(fy_schedule *self, uint32_t node) {
    self->failed |= !FY_PUSH(&self->pending, (pending_gate){node, .so_far = {.table = FY_TABLE_TRUE}});
}

static void take_input(fy_schedule *self, pending_gate *gate, fy_function node_value) {
    fy_wire input = fy_gate_inputs(self->circuit, self->circuit->gates.items[gate->node])[gate->next_input++];
    gate->so_far = both(self, gate->so_far, fy_negated_if(node_value, fy_wire_negated(input)));
}

/* Emits all but the last operation of a node's value. */
static fy_function evaluate(fy_schedule *self, uint32_t node) {
    if (self->operands[node])
        return function_of(self->operands[node]);
    for (postpone(self, node); !self->failed;) {
        pending_gate *top = &self->pending.items[self->pending.count - 1];
        fy_gate gate = self->circuit->gates.items[top->node];
        if (top->next_input == gate.count && --self->pending.count == 0)
            return top->so_far;
        if (top->next_input == gate.count) {
            take_input(self, top - 1, conclude(self, top->node, top->so_far));
            continue;
        }
        uint32_t input = fy_wire_node(fy_gate_inputs(self->circuit, gate)[top->next_input]);
        if (self->operands[input]) {
            take_input(self, top, function_of(self->operands[input]));
            continue;
        }
        if (top->so_far.count == self->code->arity) /* Frees its inputs' registers for the descent. */
            top->so_far = narrowed(self, top->so_far);
        postpone(self, input);
    }
    return fy_identity(FY_SLOT_ZERO);
}

/* Computes a node now, and keeps it. */
static fy_operand keep(fy_schedule *self, uint32_t node) {
    if (!self->operands[node])
        self->operands[node] = compute(self, evaluate(self, node));
    return self->operands[node];
}

void fy_schedule_store(fy_schedule *self, uint32_t slot, fy_wire wire) {
    uint32_t node = fy_wire_node(wire), fact = slot - self->code->first_fact;
    fy_operand stored = 2 * slot + fy_wire_negated(wire);
    if (self->operands[node] == stored)
        return;
    fy_function value = node == 0 ? fy_identity(wire == FY_HIGH ? FY_SLOT_ONES : FY_SLOT_ZERO)
                                  : fy_negated_if(evaluate(self, node), fy_wire_negated(wire));
    if (fact < self->circuit->facts.count) /* A copy that nothing uses is dropped later. */
        self->operands[fy_wire_node(fy_fact_wire(fact))] = compute(self, fy_identity(slot));
    write_slot(self, slot, value);
    if (!self->operands[node])
        self->operands[node] = stored;
}

static fy_wire source_of(const fy_schedule *self, uint32_t node) {
    return self->circuit->feedbacks.items[self->circuit->gates.items[node].index].source;
}

/* `members` are the nodes that depend on this loop and no later one, feedbacks among them. `inside` marks those that
 * its sources need, in turn. */
static void run_loop(fy_schedule *self, const uint64_t *members, size_t count, bool *inside) {
    const fy_circuit *circuit = self->circuit;
    uint32_t loop = self->loops[(uint32_t)members[0]];
    for (size_t i = 0; i < count; i++) {
        uint32_t node = (uint32_t)members[i];
        if (circuit->gates.items[node].kind != FY_GATE_FEEDBACK)
            continue;
        uint32_t source = fy_wire_node(source_of(self, node));
        inside[source] = true;
        if (self->loops[source] < loop)
            keep(self, source);
        self->operands[node] = 2 * self->code->slot_count++;
        write_slot(self, self->operands[node] / 2, fy_identity(FY_SLOT_ZERO));
    }
    for (size_t i = count; i-- > 0;) { /* Whatever does not change from round to round is computed beforehand. */
        fy_gate gate = circuit->gates.items[(uint32_t)members[i]];
        for (uint32_t j = 0; inside[(uint32_t)members[i]] && j < gate.count; j++) {
            uint32_t input = fy_wire_node(fy_gate_inputs(circuit, gate)[j]);
            inside[input] = true;
            if (self->loops[input] < loop)
                keep(self, input);
        }
    }

    emit(self, FY_OP_LOOP, 0, (fy_function){0});
    fy_function changed = fy_identity(FY_SLOT_ZERO);
    for (size_t i = 0; i < count; i++) {
        uint32_t node = (uint32_t)members[i], feedback = self->operands[node] / 2;
        if (circuit->gates.items[node].kind != FY_GATE_FEEDBACK)
            continue;
        fy_wire wire = source_of(self, node);
        fy_function source = function_of(keep(self, fy_wire_node(wire)) ^ fy_wire_negated(wire));
        changed = narrowed(self, either(self, changed, both(self, source, fy_negated(fy_identity(feedback)))));
        write_slot(self, feedback, either(self, fy_identity(feedback), source));
    }
    uint32_t plain = FY_TEMPORARY + self->code->temporaries++; /* `changed` may be negated. */
    write_slot(self, plain, changed);
    emit(self, FY_OP_REPEAT, 0, fy_identity(plain));
}

static int compare_u64(const void *left, const void *right) {
    return (*(const uint64_t *)left > *(const uint64_t *)right) - (*(const uint64_t *)left < *(const uint64_t *)right);
}

/* Lists the nodes that these wires need, that depend on a loop, and that have not been computed. */
static void find_members(fy_schedule *self, const fy_wire *wires, size_t count, fy_u64_vector *members) {
    const fy_circuit *circuit = self->circuit;
    bool *seen = FY_ALLOCATE(bool, circuit->gates.count);
    self->failed |= !seen;
    for (size_t next = 0; !self->failed; next++) {
        for (size_t i = 0; i < count; i++) {
            uint32_t node = fy_wire_node(wires[i]);
            if (!seen[node] && self->loops[node] > 0 && !self->operands[node])
                self->failed |= !FY_PUSH(members, (uint64_t)self->loops[node] << 32 | node);
            seen[node] = true;
        }
        if (next == members->count)
            break;
        fy_gate gate = circuit->gates.items[(uint32_t)members->items[next]];
        bool is_feedback = gate.kind == FY_GATE_FEEDBACK;
        wires = is_feedback ? &circuit->feedbacks.items[gate.index].source : fy_gate_inputs(circuit, gate);
        count = is_feedback ? 1 : gate.count;
    }
    free(seen);
}

void fy_schedule_loops(fy_schedule *self, const fy_wire *wires, size_t count) {
    if (self->circuit->feedbacks.count == 0)
        return;
    bool *inside = FY_ALLOCATE(bool, self->circuit->gates.count);
    fy_u64_vector members = {0}; /* The loop in the high half and the node in the low, so that they sort. */
    self->failed |= !inside;
    find_members(self, wires, count, &members);
    FY_SORT(&members, compare_u64);
    for (size_t first = 0, end; first < members.count && !self->failed; first = end) {
        for (end = first; end < members.count && members.items[end] >> 32 == members.items[first] >> 32;)
            end++;
        run_loop(self, members.items + first, end - first, inside);
    }
    free(members.items);
    free(inside);
}
