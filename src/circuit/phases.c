/* Simulates the circuit in three values, with the moves unknown, for every candidate length of cycle at once: each has
 * a field of bits in one word, a bit for each of its phases. What stays known is a cycle, by induction. */
#include "circuit/phases.h"

static const unsigned lengths[] = {1, 2, 3, 4, 5, 6, 8, 9, 12};

/* A counter takes a round for each of its values. Past this much work, no cycle is looked for. */
enum { MOST_WORK = 4 << 20 };

typedef struct {
    uint64_t can_be[2]; /* Low, and high. */
} ternary;

typedef struct {
    const fy_circuit *circuit;
    ternary *values;      /* By node. */
    ternary *next;        /* By fact. */
    fy_u32_vector clocks; /* The facts that moves cannot influence. */
    fy_u32_vector gates;  /* The gates that they need. */
} simulation;

static ternary value_of(const simulation *self, fy_wire wire) {
    const uint64_t *can_be = self->values[fy_wire_node(wire)].can_be;
    return (ternary){{can_be[fy_wire_negated(wire)], can_be[!fy_wire_negated(wire)]}};
}

static void evaluate(simulation *self, uint32_t node) {
    fy_gate gate = self->circuit->gates.items[node];
    ternary result = {{0, UINT64_MAX}};
    for (uint32_t i = 0; i < gate.count; i++) {
        ternary input = value_of(self, fy_gate_inputs(self->circuit, gate)[i]);
        result.can_be[0] |= input.can_be[0];
        result.can_be[1] &= input.can_be[1];
    }
    self->values[node] = result;
}

/* Marks in `swayed`, by node, all that depends on a move or on a fact that does. */
static void spread_influence(const fy_circuit *circuit, bool *swayed) {
    for (bool spreading = true; spreading;) {
        spreading = false;
        for (size_t node = 0; node < circuit->gates.count; node++) {
            fy_gate gate = circuit->gates.items[node];
            swayed[node] |= gate.kind == FY_GATE_MOVE || gate.kind == FY_GATE_FEEDBACK;
            for (uint32_t i = 0; i < gate.count && !swayed[node]; i++)
                swayed[node] = swayed[fy_wire_node(fy_gate_inputs(circuit, gate)[i])];
        }
        for (size_t fact = 0; fact < circuit->facts.count; fact++) {
            bool *own = &swayed[fy_wire_node(fy_fact_wire(fact))];
            bool now = swayed[fy_wire_node(circuit->facts.items[fact].next)];
            spreading |= now && !*own;
            *own |= now;
        }
    }
}

static bool find_clocks(simulation *self) {
    const fy_circuit *circuit = self->circuit;
    bool *swayed = FY_ALLOCATE(bool, circuit->gates.count);
    bool listed = swayed != NULL;
    if (listed)
        spread_influence(circuit, swayed);
    for (uint32_t node = 0; listed && node < circuit->gates.count; node++) {
        fy_gate gate = circuit->gates.items[node];
        self->values[node] = (ternary){{UINT64_MAX, node == 0 ? 0 : UINT64_MAX}};
        if (!swayed[node] && gate.kind == FY_GATE_FACT)
            listed = FY_PUSH(&self->clocks, gate.index);
        if (!swayed[node] && gate.kind == FY_GATE_AND)
            listed = FY_PUSH(&self->gates, node);
    }
    free(swayed);
    return listed;
}

/* Moves each phase's bit on to the next phase of its cycle. */
static uint64_t rotate_fields(uint64_t bits) {
    uint64_t rotated = 0;
    for (size_t i = 0, shift = 0; i < FY_COUNT(lengths); shift += lengths[i++]) {
        uint64_t mask = ((uint64_t)1 << lengths[i]) - 1, field = bits >> shift & mask;
        rotated |= ((field << 1 | field >> (lengths[i] - 1)) & mask) << shift;
    }
    return rotated;
}

/* One round: returns whether any fact turned out to have another value in some phase. */
static bool step(simulation *self, uint64_t reached) {
    for (size_t i = 0; i < self->gates.count; i++)
        evaluate(self, self->gates.items[i]);
    for (size_t i = 0; i < self->clocks.count; i++)
        self->next[i] = value_of(self, self->circuit->facts.items[self->clocks.items[i]].next);
    uint64_t news = 0;
    for (size_t i = 0; i < self->clocks.count; i++) {
        uint64_t *can_be = self->values[fy_wire_node(fy_fact_wire(self->clocks.items[i]))].can_be;
        for (int level = 0; level < 2; level++) {
            uint64_t bits = rotate_fields(self->next[i].can_be[level] & reached);
            news |= bits & ~can_be[level];
            can_be[level] |= bits;
        }
    }
    return news != 0;
}

/* False if it takes too long to settle. */
static bool simulate(simulation *self) {
    uint64_t reached = 0;
    for (size_t i = 0, shift = 0; i < FY_COUNT(lengths); shift += lengths[i++])
        reached |= (uint64_t)1 << shift;
    for (size_t i = 0; i < self->clocks.count; i++) {
        bool initial = self->circuit->facts.items[self->clocks.items[i]].initial;
        self->values[fy_wire_node(fy_fact_wire(self->clocks.items[i]))] =
            (ternary){{initial ? 0 : reached, initial ? reached : 0}};
    }
    for (size_t work = 0; step(self, reached); reached |= rotate_fields(reached))
        if ((work += self->gates.count + self->clocks.count) > MOST_WORK)
            return false;
    return true;
}

/* How many facts a cycle fixes in all of its phases. */
static size_t facts_fixed(const simulation *self, unsigned length, unsigned shift) {
    uint64_t field = (((uint64_t)1 << length) - 1) << shift;
    size_t fixed = 0;
    for (size_t i = 0; i < self->clocks.count; i++) {
        ternary value = value_of(self, fy_fact_wire(self->clocks.items[i]));
        fixed += (value.can_be[0] & value.can_be[1] & field) == 0;
    }
    return fixed;
}

static bool record_best(const simulation *self, bool settled, fy_phases *phases) {
    unsigned best_shift = 0;
    phases->count = 1;
    for (unsigned i = 0, shift = 0; settled && i < FY_COUNT(lengths); shift += lengths[i++]) {
        if (facts_fixed(self, lengths[i], shift) > facts_fixed(self, (unsigned)phases->count, best_shift)) {
            phases->count = lengths[i];
            best_shift = shift;
        }
    }
    for (size_t phase = 0; phase < phases->count; phase++) {
        fy_wire *values = phases->values[phase] = FY_ALLOCATE(fy_wire, self->circuit->facts.count);
        if (!values)
            return false;
        for (size_t fact = 0; fact < self->circuit->facts.count; fact++) {
            ternary value = value_of(self, fy_fact_wire(fact));
            bool low = value.can_be[0] >> (best_shift + phase) & 1, high = value.can_be[1] >> (best_shift + phase) & 1;
            values[fact] = !settled || low == high ? fy_fact_wire(fact) : high ? FY_HIGH : FY_LOW;
        }
    }
    return true;
}

bool fy_find_phases(const fy_circuit *circuit, fy_phases *phases) {
    *phases = (fy_phases){0};
    simulation self = {circuit, FY_ALLOCATE(ternary, circuit->gates.count),
                       .next = FY_ALLOCATE(ternary, circuit->facts.count)};
    bool found = self.values && self.next && find_clocks(&self) && record_best(&self, simulate(&self), phases);
    free(self.values);
    free(self.next);
    free(self.clocks.items);
    free(self.gates.items);
    return found;
}

void fy_phases_free(fy_phases *phases) {
    for (size_t phase = 0; phase < phases->count; phase++)
        free(phases->values[phase]);
}
