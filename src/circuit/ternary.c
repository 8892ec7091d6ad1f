#include "circuit/ternary.h"

/* Every processor that matters has vectors this wide. */
typedef uint64_t vector __attribute__((vector_size(16), aligned(8), may_alias));
enum { VECTORS = sizeof(fy_lane_set) / sizeof(vector) };

static void make_low(const fy_ternary *self, fy_wire wire) {
    self->sure[wire] = (fy_lane_set){0};
    memset(&self->sure[fy_not(wire)], UINT8_MAX, sizeof(fy_lane_set));
}

static size_t first_gate(const fy_circuit *circuit) {
    return 1 + circuit->facts.count + circuit->moves.count;
}

bool fy_ternary_open(fy_ternary *ternary, const fy_circuit *circuit) {
    *ternary = (fy_ternary){circuit, FY_ALLOCATE(fy_lane_set, fy_wire_of(circuit->gates.count))};
    if (ternary->sure)
        make_low(ternary, FY_LOW);
    return ternary->sure != NULL;
}

void fy_ternary_clear(const fy_ternary *ternary) {
    memset(ternary->sure + fy_fact_wire(0), 0, fy_wire_of(first_gate(ternary->circuit) - 1) * sizeof(fy_lane_set));
}

void fy_ternary_exclude_moves(const fy_ternary *ternary) {
    for (size_t move = 0; move < ternary->circuit->moves.count; move++) {
        fy_wire wire = fy_move_wire(ternary->circuit, move);
        for (size_t i = 0; i < FY_TERNARY_WORDS; i++)
            ternary->sure[fy_not(wire)].words[i] = ~ternary->sure[wire].words[i];
    }
}

static void run_gates(const fy_ternary *self) {
    const fy_gate *gates = self->circuit->gates.items;
    const fy_wire *inputs = self->circuit->inputs.items;
    fy_lane_set *sure = self->sure;
    for (size_t node = first_gate(self->circuit), end = self->circuit->gates.count; node < end; node++) {
        fy_gate gate = gates[node];
        if (gate.kind != FY_GATE_AND)
            continue;
        vector high[VECTORS], low[VECTORS];
        for (size_t i = 0; i < VECTORS; i++) {
            low[i] = (vector){0};
            high[i] = ~low[i];
        }
        for (uint32_t at = 0; at < gate.count; at++) {
            fy_wire input = inputs[gate.index + at];
            for (size_t i = 0; i < VECTORS; i++) {
                high[i] &= ((const vector *)&sure[input])[i];
                low[i] |= ((const vector *)&sure[fy_not(input)])[i];
            }
        }
        for (size_t i = 0; i < VECTORS; i++) {
            ((vector *)&sure[fy_wire_of(node)])[i] = high[i];
            ((vector *)&sure[fy_not(fy_wire_of(node))])[i] = low[i];
        }
    }
}

/* Raises a loop's feedbacks with their sources, and says whether any has changed. */
static bool raise_feedbacks(const fy_ternary *self, uint32_t loop) {
    const fy_circuit *circuit = self->circuit;
    uint64_t changes = 0;
    for (size_t node = first_gate(circuit); node < circuit->gates.count; node++) {
        fy_gate gate = circuit->gates.items[node];
        if (gate.kind != FY_GATE_FEEDBACK || circuit->feedbacks.items[gate.index].loop != loop)
            continue;
        fy_wire wire = fy_wire_of(node), source = circuit->feedbacks.items[gate.index].source;
        for (size_t i = 0; i < FY_TERNARY_WORDS; i++) {
            uint64_t *high = &self->sure[wire].words[i], *low = &self->sure[fy_not(wire)].words[i];
            changes |= (self->sure[source].words[i] & ~*high) | (*low & ~self->sure[fy_not(source)].words[i]);
            *high |= self->sure[source].words[i];
            *low &= self->sure[fy_not(source)].words[i];
        }
    }
    return changes != 0;
}

void fy_ternary_run(const fy_ternary *ternary) {
    const fy_circuit *circuit = ternary->circuit;
    uint32_t loops = 0;
    for (size_t node = 0; circuit->feedbacks.count > 0 && node < circuit->gates.count; node++)
        if (circuit->gates.items[node].kind == FY_GATE_FEEDBACK) {
            make_low(ternary, fy_wire_of(node));
            loops = FY_MAX(loops, circuit->feedbacks.items[circuit->gates.items[node].index].loop);
        }
    run_gates(ternary);
    for (uint32_t loop = 1; loop <= loops; loop++)
        while (raise_feedbacks(ternary, loop))
            run_gates(ternary);
}
