#include "kernel/schedule.h"

/* A gate whose plain inputs are being ANDed together, and whose negated ones ORed. */
typedef struct fy_pending_gate {
    uint32_t node, next_input;
    uint32_t all, any; /* 0 until there is an input. */
} pending_gate;

bool fy_schedule_start(fy_schedule *self, fy_code *code, const fy_circuit *circuit) {
    *self = (fy_schedule){code, circuit, FY_ALLOCATE(fy_operand, circuit->gates.count),
                          .loops = FY_ALLOCATE(uint32_t, circuit->gates.count)};
    self->failed = !self->operands || !self->loops;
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
    free(self->loops);
    free(self->pending.items);
    return !self->failed;
}

void fy_emit(fy_schedule *self, fy_op_kind kind, uint32_t to, uint32_t left, uint32_t right) {
    self->failed |= !FY_PUSH(&self->code->ops, (fy_op){kind, to, left, right});
}

uint32_t fy_emit_value(fy_schedule *self, fy_op_kind kind, uint32_t left, uint32_t right) {
    uint32_t value = FY_TEMPORARY + self->code->temporaries++;
    fy_emit(self, kind, value, left, right);
    return value;
}

void fy_emit_store(fy_schedule *self, uint32_t slot, fy_operand operand) {
    if (operand % 2)
        fy_emit(self, FY_OP_BUT_NOT, slot, FY_SLOT_ONES, operand / 2);
    else
        fy_emit(self, FY_OP_COPY, slot, operand / 2, FY_SLOT_ZERO);
}

static void take_input(fy_schedule *self, pending_gate *gate, fy_operand input) {
    uint32_t *total = input % 2 ? &gate->any : &gate->all;
    *total = *total ? fy_emit_value(self, input % 2 ? FY_OP_OR : FY_OP_AND, *total, input / 2) : input / 2;
}

static fy_operand conclude(fy_schedule *self, const pending_gate *gate) {
    if (!gate->all)
        return 2 * gate->any + 1;
    return 2 * (gate->any ? fy_emit_value(self, FY_OP_BUT_NOT, gate->all, gate->any) : gate->all);
}

static void postpone(fy_schedule *self, uint32_t node) {
    self->failed |= !FY_PUSH(&self->pending, (pending_gate){.node = node});
}

fy_operand fy_schedule_wire(fy_schedule *self, fy_wire wire) {
    if (!self->operands[fy_wire_node(wire)])
        postpone(self, fy_wire_node(wire));
    while (self->pending.count > 0 && !self->failed) {
        pending_gate *top = &self->pending.items[self->pending.count - 1];
        fy_gate gate = self->circuit->gates.items[top->node];
        if (top->next_input == gate.count) {
            self->operands[top->node] = conclude(self, top);
            self->pending.count--;
            continue;
        }
        fy_wire input = fy_gate_inputs(self->circuit, gate)[top->next_input];
        fy_operand operand = self->operands[fy_wire_node(input)];
        top->next_input += operand != 0;
        if (operand)
            take_input(self, top, operand ^ fy_wire_negated(input));
        else
            postpone(self, fy_wire_node(input));
    }
    return self->operands[fy_wire_node(wire)] ^ fy_wire_negated(wire);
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
            fy_schedule_wire(self, fy_wire_of(source));
        self->operands[node] = 2 * fy_emit_value(self, FY_OP_COPY, FY_SLOT_ZERO, FY_SLOT_ZERO);
    }
    for (size_t i = count; i-- > 0;) { /* Whatever does not change from round to round is computed beforehand. */
        fy_gate gate = circuit->gates.items[(uint32_t)members[i]];
        for (uint32_t j = 0; inside[(uint32_t)members[i]] && j < gate.count; j++) {
            uint32_t input = fy_wire_node(fy_gate_inputs(circuit, gate)[j]);
            inside[input] = true;
            if (self->loops[input] < loop)
                fy_schedule_wire(self, fy_wire_of(input));
        }
    }

    fy_emit(self, FY_OP_LOOP, FY_SLOT_ZERO, FY_SLOT_ZERO, FY_SLOT_ZERO);
    uint32_t changed = FY_SLOT_ZERO;
    for (size_t i = 0; i < count; i++) {
        uint32_t node = (uint32_t)members[i], feedback = self->operands[node] / 2;
        if (circuit->gates.items[node].kind != FY_GATE_FEEDBACK)
            continue;
        fy_operand source = fy_schedule_wire(self, source_of(self, node));
        uint32_t high = source % 2 ? fy_emit_value(self, FY_OP_BUT_NOT, FY_SLOT_ONES, source / 2) : source / 2;
        changed = fy_emit_value(self, FY_OP_OR, changed, fy_emit_value(self, FY_OP_BUT_NOT, high, feedback));
        fy_emit(self, FY_OP_OR, feedback, feedback, high);
    }
    fy_emit(self, FY_OP_REPEAT, FY_SLOT_ZERO, changed, FY_SLOT_ZERO);
}

static int compare_u64(const void *left, const void *right) {
    return (*(const uint64_t *)left > *(const uint64_t *)right) - (*(const uint64_t *)left < *(const uint64_t *)right);
}

void fy_schedule_loops(fy_schedule *self, const fy_wire *wires, size_t count) {
    const fy_circuit *circuit = self->circuit;
    if (circuit->feedbacks.count == 0)
        return;
    uint32_t *uses = FY_ALLOCATE(uint32_t, circuit->gates.count);
    bool *inside = FY_ALLOCATE(bool, circuit->gates.count);
    fy_u64_vector members = {0}; /* The loop in the high half and the node in the low, so that they sort. */
    self->failed |= !uses || !inside || !fy_count_uses(circuit, wires, count, uses);
    for (size_t node = 0; node < circuit->gates.count && !self->failed; node++)
        if (uses[node] > 0 && self->loops[node] > 0 && !self->operands[node])
            self->failed = !FY_PUSH(&members, (uint64_t)self->loops[node] << 32 | node);
    FY_SORT(&members, compare_u64);
    for (size_t first = 0, end; first < members.count && !self->failed; first = end) {
        for (end = first; end < members.count && members.items[end] >> 32 == members.items[first] >> 32;)
            end++;
        run_loop(self, members.items + first, end - first, inside);
    }
    free(members.items);
    free(uses);
    free(inside);
}
