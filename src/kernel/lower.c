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

/* Announces the outputs that were gathered, which a later routine will have. */
static void expect(lowering *self) {
    fy_schedule_expect(&self->schedule, self->wires.items, self->wires.count);
    self->wires.count = self->slots.count = 0;
}

/* Emits the outputs that were gathered, and ends the routine. */
static fy_routine finish_routine(lowering *self) {
    fy_schedule *schedule = &self->schedule;
    const fy_wire *wires = self->wires.items;
    size_t count = schedule->failed ? 0 : self->wires.count;
    for (size_t i = 0; i < count; i++)
        if (self->slots.items[i] < schedule->code->first_fact)
            schedule->homes[fy_wire_node(wires[i])] = 2 * self->slots.items[i] + fy_wire_negated(wires[i]);
    fy_schedule_loops(schedule, wires, count);
    for (size_t i = 0; i < count && !schedule->failed; i++)
        fy_schedule_store(schedule, self->slots.items[i], wires[i]);
    for (size_t i = 0; i < count; i++)
        schedule->homes[fy_wire_node(wires[i])] = 0;
    self->wires.count = self->slots.count = 0;
    fy_emit_end(schedule);
    schedule->failed |= !FY_PUSH(&schedule->code->entries, 0);
    return (fy_routine)schedule->code->entries.count - 1;
}

static fy_routine finish_first_routine(lowering *self) {
    fy_schedule_expect(&self->schedule, self->wires.items, self->wires.count);
    return finish_routine(self);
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

/* Leaves out the facts that `next_values`, which may be NULL, fixes: the next phase does not read their slots. */
static void add_next(lowering *self, const fy_wire *next_values) {
    const fy_circuit *circuit = self->schedule.circuit;
    add_output(self, FY_SLOT_ESCAPES + FY_CONE_NEXT, circuit->escapes[FY_CONE_NEXT]);
    for (uint32_t i = 0; i < circuit->facts.count; i++)
        if (!next_values || next_values[i] > FY_HIGH)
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
        code->survey = finish_first_routine(&self);
    }
    return finish(&self);
}

static bool lower_advance(fy_code *code) {
    lowering self = {0};
    if (fy_schedule_start(&self.schedule, code, code->circuit)) {
        for (uint32_t move = 0; move < code->circuit->moves.count; move++)
            place_move(&self, move, code->first_row + move);
        add_next(&self, NULL);
        code->advance = finish_first_routine(&self);
    }
    return finish(&self);
}

bool fy_lower_general(fy_code *code) {
    return lower_survey(code) && lower_advance(code);
}

static uint32_t padded_rows(uint32_t rows) {
    uint32_t unit = rows > FY_BLOCK_ROWS ? FY_BLOCK_ROWS : FY_GROUP_ROWS;
    return rows > 1 ? (rows + unit - 1) / unit * unit : rows;
}

/* Gives rows only to the moves that can be legal in this phase. */
static void add_choices(lowering *self, fy_choice *choices) {
    const fy_code *code = self->schedule.code;
    const fy_circuit *circuit = self->schedule.circuit;
    size_t moves = code->circuit->moves.count, part = moves; /* The parts of split moves follow the game's own. */
    uint32_t row = code->first_row, pick = code->first_pick;
    for (size_t role = 0, move = 0; role < circuit->roles; role++) {
        uint32_t first_row = row;
        for (; move < moves && circuit->moves.items[move].role == role; move++) {
            fy_wire legal = circuit->moves.items[move].legal;
            /* A move that was split is no gate's input any more, so its place does not matter. */
            place_move(self, move, legal == FY_LOW ? FY_SLOT_ZERO : pick + row - first_row);
            if (legal != FY_LOW)
                add_output(self, row++, legal);
        }
        choices[role] = (fy_choice){first_row, pick, padded_rows(row - first_row)};
        while (row < first_row + choices[role].rows)
            add_output(self, row++, FY_LOW);
        if (choices[role].rows <= FY_BLOCK_ROWS)
            pick += choices[role].rows;
        for (; part < circuit->moves.count && circuit->moves.items[part].role == role; part++)
            place_move(self, part, pick++);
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
            fy_emit_masked_copy(schedule, slot, value / 2, FY_SLOT_ENDING);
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

bool fy_lower_phase(fy_code *code, const fy_circuit *specialised, const fy_wire *next_values, fy_phase_code *phase) {
    lowering self = {0};
    fy_operand *parked = FY_ALLOCATE(fy_operand, specialised->gates.count);
    phase->choices = FY_ALLOCATE(fy_choice, specialised->roles);
    bool ready = parked && phase->choices && fy_schedule_start(&self.schedule, code, specialised);
    if (ready) {
        size_t first_op = code->ops.count;
        add_goals(&self);
        add_next(&self, next_values);
        expect(&self);
        add_ending(&self);
        add_choices(&self, phase->choices);
        phase->survey = finish_first_routine(&self);
        park_goal_inputs(&self, parked);
        phase->park = finish_routine(&self);
        add_next(&self, next_values);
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
