/* Divides a circuit's work among routines. */
#include "kernel/schedule.h"

#include <string.h>

typedef struct {
    fy_schedule schedule;
    fy_u32_vector wires, slots; /* The outputs of the routine that is being gathered. */
} lowering;

static void add_output(lowering *self, uint32_t slot, fy_wire wire) {
    self->schedule.failed |= !FY_PUSH(&self->slots, slot) || !FY_PUSH(&self->wires, wire);
}

/* A fact is updated in place, so whatever still needs its old value is given a copy. Unused copies are dropped later.
 */
static void store(lowering *self, uint32_t slot, fy_wire wire) {
    fy_schedule *schedule = &self->schedule;
    uint32_t fact = slot - schedule->code->first_fact;
    bool is_fact = fact < schedule->circuit->facts.count;
    if (is_fact && wire == fy_fact_wire(fact))
        return;
    fy_operand value = fy_schedule_wire(schedule, wire);
    if (is_fact)
        schedule->operands[fy_wire_node(fy_fact_wire(fact))] =
            2 * fy_emit_value(schedule, FY_OP_COPY, slot, FY_SLOT_ZERO);
    fy_emit_store(schedule, slot, value);
}

/* Emits the outputs that were gathered, and ends the routine. */
static fy_routine finish_routine(lowering *self) {
    fy_schedule *schedule = &self->schedule;
    if (!schedule->failed)
        fy_schedule_loops(schedule, self->wires.items, self->wires.count);
    for (size_t i = 0; i < self->wires.count && !schedule->failed; i++)
        store(self, self->slots.items[i], self->wires.items[i]);
    self->wires.count = self->slots.count = 0;
    fy_emit(schedule, FY_OP_END, FY_SLOT_ZERO, FY_SLOT_ZERO, FY_SLOT_ZERO);
    schedule->failed |= !FY_PUSH(&schedule->code->entries, 0);
    return (fy_routine)schedule->code->entries.count - 1;
}

static void add_ending(lowering *self) {
    add_output(self, FY_SLOT_TERMINAL, self->schedule.circuit->terminal);
    add_output(self, FY_SLOT_ESCAPES + FY_CONE_LEGAL, self->schedule.circuit->escapes[FY_CONE_LEGAL]);
}

static void add_goals(lowering *self) {
    const fy_circuit *circuit = self->schedule.circuit;
    add_output(self, FY_SLOT_ESCAPES + FY_CONE_GOAL, circuit->escapes[FY_CONE_GOAL]);
    for (uint32_t i = 0; i < circuit->goals.count; i++)
        add_output(self, FY_SLOT_GOALS + i, circuit->goals.items[i].holds);
}

static void add_next(lowering *self) {
    const fy_circuit *circuit = self->schedule.circuit;
    add_output(self, FY_SLOT_ESCAPES + FY_CONE_NEXT, circuit->escapes[FY_CONE_NEXT]);
    for (uint32_t i = 0; i < circuit->facts.count; i++)
        add_output(self, self->schedule.code->first_fact + i, circuit->facts.items[i].next);
}

static void place_move(lowering *self, size_t move, uint32_t slot) {
    self->schedule.operands[fy_wire_node(fy_move_wire(self->schedule.circuit, move))] = 2 * slot;
}

static bool finish(lowering *self) {
    free(self->wires.items);
    free(self->slots.items);
    return fy_schedule_finish(&self->schedule);
}

static bool lower_survey(fy_code *code) {
    lowering self = {0};
    if (fy_schedule_start(&self.schedule, code, code->circuit)) {
        add_ending(&self);
        add_goals(&self);
        for (uint32_t move = 0; move < code->circuit->moves.count; move++)
            add_output(&self, code->first_row + move, code->circuit->moves.items[move].legal);
        code->survey = finish_routine(&self);
    }
    return finish(&self);
}

static bool lower_advance(fy_code *code) {
    lowering self = {0};
    if (fy_schedule_start(&self.schedule, code, code->circuit)) {
        for (uint32_t move = 0; move < code->circuit->moves.count; move++)
            place_move(&self, move, code->first_row + move);
        add_next(&self);
        code->advance = finish_routine(&self);
    }
    return finish(&self);
}

bool fy_lower_general(fy_code *code) {
    return lower_survey(code) && lower_advance(code);
}

/* Gives rows only to the moves that can be legal in this phase. */
static void add_rows(lowering *self, fy_rows *rows) {
    const fy_circuit *circuit = self->schedule.circuit;
    uint32_t slot = self->schedule.code->first_row;
    for (size_t role = 0, move = 0; role < circuit->roles; role++) {
        uint32_t first = slot;
        for (; move < circuit->moves.count && circuit->moves.items[move].role == role; move++) {
            fy_wire legal = circuit->moves.items[move].legal;
            place_move(self, move, legal == FY_LOW ? FY_SLOT_ZERO : slot);
            if (legal != FY_LOW)
                add_output(self, slot++, legal);
        }
        while (slot - first > FY_BLOCK_ROWS && (slot - first) % FY_BLOCK_ROWS != 0)
            add_output(self, slot++, FY_LOW);
        rows[role] = (fy_rows){first, slot - first};
    }
}

/* Goals are read only now and then, for many lanes at once, while the lanes that have ended go on computing rubbish.
 * So where the goals' gates meet what the survey has computed, the values are set aside. Fills `parked`, by node. */
static void park_goal_inputs(lowering *self, fy_operand *parked) {
    fy_schedule *schedule = &self->schedule;
    const fy_circuit *circuit = schedule->circuit;
    bool *seen = FY_ALLOCATE(bool, circuit->gates.count);
    schedule->failed |= !seen;
    parked[0] = schedule->operands[0];
    for (add_goals(self); self->wires.count > 0 && !schedule->failed;) {
        uint32_t node = fy_wire_node(self->wires.items[--self->wires.count]);
        if (node == 0 || seen[node])
            continue;
        seen[node] = true;
        fy_gate gate = circuit->gates.items[node];
        fy_operand value = schedule->operands[node];
        if (value) {
            uint32_t slot = schedule->code->slot_count++;
            uint32_t kept = fy_emit_value(schedule, FY_OP_BUT_NOT, slot, FY_SLOT_ENDING);
            fy_emit(schedule, FY_OP_OR, slot, kept, fy_emit_value(schedule, FY_OP_AND, value / 2, FY_SLOT_ENDING));
            parked[node] = 2 * slot + value % 2;
        } else if (gate.kind == FY_GATE_FEEDBACK) {
            schedule->failed |= !FY_PUSH(&self->wires, circuit->feedbacks.items[gate.index].source);
        }
        for (uint32_t i = 0; !value && i < gate.count; i++)
            schedule->failed |= !FY_PUSH(&self->wires, fy_gate_inputs(circuit, gate)[i]);
    }
    self->slots.count = 0;
    free(seen);
}

bool fy_lower_phase(fy_code *code, const fy_circuit *specialised, fy_phase_code *phase) {
    lowering self = {0};
    fy_operand *parked = FY_ALLOCATE(fy_operand, specialised->gates.count);
    phase->rows = FY_ALLOCATE(fy_rows, specialised->roles);
    bool ready = parked && phase->rows && fy_schedule_start(&self.schedule, code, specialised);
    if (ready) {
        size_t first_op = code->ops.count;
        add_ending(&self);
        add_rows(&self, phase->rows);
        phase->survey = finish_routine(&self);
        park_goal_inputs(&self, parked);
        phase->park = finish_routine(&self);
        add_next(&self);
        phase->advance = finish_routine(&self);
        code->step_cost += code->ops.count - first_op;

        first_op = code->ops.count;
        memcpy(self.schedule.operands, parked, specialised->gates.count * sizeof *parked);
        add_goals(&self);
        phase->score = finish_routine(&self);
        code->score_cost += code->ops.count - first_op;
    }
    free(parked);
    return finish(&self) && ready;
}
