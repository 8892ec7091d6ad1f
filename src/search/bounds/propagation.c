#include "search/bounds/propagation.h"

enum { MOST_SWEEPS = 8 };

/* Half of the lanes at a time, since every processor that matters has vectors this wide. */
typedef uint64_t lanes __attribute__((vector_size(16), aligned(8), may_alias));
enum { HALVES = sizeof(fy_lane_set) / sizeof(lanes) };

static const lanes none = {0};

typedef struct {
    const fy_circuit *circuit;
    lanes *sure; /* By wire, with a stride of HALVES. */
    lanes refuted, changed;
} sweep;

static bool is_empty(lanes set) {
    return (set[0] | set[1]) == 0;
}

static inline lanes high(const sweep *self, fy_wire wire) {
    return self->sure[(size_t)wire * HALVES];
}

static inline void make_high(sweep *self, fy_wire wire, lanes where) {
    self->changed |= where & ~high(self, wire);
    self->refuted |= where & high(self, fy_not(wire));
    self->sure[(size_t)wire * HALVES] |= where;
}

static inline void equate(sweep *self, fy_wire to, fy_wire from) {
    make_high(self, to, high(self, from));
    make_high(self, fy_not(to), high(self, fy_not(from)));
}

/* A loop may settle at any fixed point here, which includes its true one. */
static inline void forward(sweep *self, size_t node) {
    fy_gate gate = self->circuit->gates.items[node];
    if (gate.kind == FY_GATE_FEEDBACK) {
        equate(self, fy_wire_of(node), self->circuit->feedbacks.items[gate.index].source);
        equate(self, self->circuit->feedbacks.items[gate.index].source, fy_wire_of(node));
        return;
    }
    const fy_wire *inputs = self->circuit->inputs.items + gate.index;
    lanes all_high = ~none, some_low = none;
    for (uint32_t i = 0; i < gate.count; i++) {
        all_high &= high(self, inputs[i]);
        some_low |= high(self, fy_not(inputs[i]));
    }
    make_high(self, fy_wire_of(node), all_high);
    make_high(self, fy_not(fy_wire_of(node)), some_low);
}

/* A high gate has high inputs. A low one with just one input that is not known to be high has that low. */
static inline void backward(sweep *self, size_t node) {
    fy_gate gate = self->circuit->gates.items[node];
    const fy_wire *inputs = fy_gate_inputs(self->circuit, gate);
    lanes is_high = high(self, fy_wire_of(node)), is_low = high(self, fy_not(fy_wire_of(node)));
    lanes one_open = none, two_open = none;
    for (uint32_t i = 0; i < gate.count; i++) {
        two_open |= one_open & ~high(self, inputs[i]);
        one_open |= ~high(self, inputs[i]);
    }
    for (uint32_t i = 0; i < gate.count; i++) {
        make_high(self, fy_not(inputs[i]), is_low & ~two_open & ~high(self, inputs[i]));
        make_high(self, inputs[i], is_high);
    }
}

static inline void exclude(sweep *self, const fy_u32_vector *lists) {
    for (size_t at = 0; at < lists->count; at += 1 + lists->items[at]) {
        const fy_wire *first = lists->items + at + 1, *end = first + lists->items[at];
        lanes some = none;
        for (const fy_wire *wire = first; wire < end; wire++) {
            self->refuted |= some & high(self, *wire);
            some |= high(self, *wire);
        }
        for (const fy_wire *wire = first; !is_empty(some) && wire < end; wire++)
            make_high(self, fy_not(*wire), some & ~high(self, *wire));
    }
}

static lanes propagate_half(fy_propagation *propagation, size_t half, lanes unused) {
    const fy_circuit *circuit = propagation->values.circuit;
    size_t first_gate = 1 + circuit->facts.count + circuit->moves.count;
    sweep self = {circuit, (lanes *)propagation->values.sure + half, .refuted = unused, .changed = ~none};
    make_high(&self, FY_HIGH, ~none);
    for (size_t i = 0; i < propagation->given.count; i++)
        make_high(&self, propagation->given.items[i], ~none);
    for (unsigned sweeps = 0; sweeps < MOST_SWEEPS && !is_empty(self.changed & ~self.refuted); sweeps++) {
        exclude(&self, &propagation->exclusions);
        for (size_t node = first_gate; node < circuit->gates.count; node++)
            forward(&self, node);
        self.changed = none;
        for (size_t node = circuit->gates.count; node-- > first_gate;)
            backward(&self, node);
        exclude(&self, &propagation->exclusions);
        propagation->work += circuit->inputs.count + propagation->exclusions.count;
    }
    return self.refuted;
}

void fy_propagate(fy_propagation *propagation, size_t cases) {
    propagation->refuted = (fy_lane_set){0};
    for (size_t lane = cases; lane < FY_TERNARY_LANES; lane++)
        propagation->refuted.words[lane / 64] |= (uint64_t)1 << lane % 64;
    lanes *refuted = (lanes *)&propagation->refuted;
    for (size_t half = 0; half < HALVES; half++)
        refuted[half] = propagate_half(propagation, half, refuted[half]);
}

void fy_propagation_clear(fy_propagation *propagation) {
    const fy_ternary *values = &propagation->values;
    memset(values->sure, 0, fy_wire_of(values->circuit->gates.count) * sizeof *values->sure);
}

void fy_propagation_free(fy_propagation *propagation) {
    free(propagation->values.sure);
    free(propagation->given.items);
    free(propagation->exclusions.items);
}
