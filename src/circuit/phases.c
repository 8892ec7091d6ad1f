/* Works out which values each fact can have in each phase, for every candidate length of cycle at once: a length has a
 * field of bits in one word, a bit for each of its phases. Possibilities are added until nothing more follows, so what
 * is still fixed then is fixed for all play, by induction. */
#include "circuit/phases.h"

static const unsigned lengths[] = {1, 2, 3, 4, 5, 6, 8, 9, 12};

enum {
    PATIENCE = 256,      /* Rounds. A counter takes one for each of its values, and a longer one is not waited for. */
    MOST_WORK = 30 << 20 /* Wires evaluated, past which no cycle is looked for. */
};

typedef struct {
    uint64_t can_be[2]; /* The phases in which it can be low, and high. */
} possibility;

static const possibility anything = {{UINT64_MAX, UINT64_MAX}};

typedef struct {
    const fy_circuit *circuit;
    possibility *nodes;
    possibility *advanced;        /* By fact: the value of its next wire that was last passed on to it. */
    uint32_t *first_user, *users; /* The gates that have each node as an input. */
    uint64_t *stale;              /* A bit for each gate with an input that has changed. */
    bool *is_legality;            /* By node: some move's legality is this, or its negation. */
    size_t work;
    bool changed, legality_changed;
} simulation;

static bool list_users(simulation *self) {
    const fy_circuit *circuit = self->circuit;
    self->first_user = FY_ALLOCATE(uint32_t, circuit->gates.count + 1);
    self->users = FY_ALLOCATE(uint32_t, circuit->inputs.count);
    if (!self->first_user || !self->users)
        return false;
    for (size_t i = 0; i < circuit->inputs.count; i++)
        self->first_user[fy_wire_node(circuit->inputs.items[i])]++;
    for (size_t node = 0; node < circuit->gates.count; node++)
        self->first_user[node + 1] += self->first_user[node];
    for (uint32_t node = 0; node < circuit->gates.count; node++) {
        fy_gate gate = circuit->gates.items[node];
        for (uint32_t i = 0; i < gate.count; i++)
            self->users[--self->first_user[fy_wire_node(fy_gate_inputs(circuit, gate)[i])]] = node;
    }
    return true;
}

static void mark_stale(simulation *self, size_t node) {
    self->stale[node / 64] |= (uint64_t)1 << node % 64;
}

static bool same(possibility left, possibility right) {
    return left.can_be[0] == right.can_be[0] && left.can_be[1] == right.can_be[1];
}

static possibility value_of(const simulation *self, fy_wire wire) {
    const uint64_t *can_be = self->nodes[fy_wire_node(wire)].can_be;
    return (possibility){{can_be[fy_wire_negated(wire)], can_be[!fy_wire_negated(wire)]}};
}

static void allow(simulation *self, fy_wire input, possibility more) {
    uint32_t node = fy_wire_node(input);
    possibility before = self->nodes[node];
    self->nodes[node] = (possibility){{before.can_be[0] | more.can_be[0], before.can_be[1] | more.can_be[1]}};
    if (same(before, self->nodes[node]))
        return;
    self->changed = true;
    self->legality_changed |= self->is_legality[node];
    for (uint32_t i = self->first_user[node]; i < self->first_user[node + 1]; i++)
        mark_stale(self, self->users[i]);
}

static void evaluate_gate(simulation *self, size_t node) {
    fy_gate gate = self->circuit->gates.items[node];
    possibility result = gate.kind == FY_GATE_FEEDBACK ? anything : (possibility){{0, UINT64_MAX}};
    for (uint32_t i = 0; i < gate.count; i++) {
        possibility input = value_of(self, self->circuit->inputs.items[gate.index + i]);
        result.can_be[0] |= input.can_be[0];
        result.can_be[1] &= input.can_be[1];
    }
    self->work += gate.count;
    allow(self, fy_wire_of(node), result);
}

/* A gate's users come after it, so one sweep is enough. */
static void evaluate_gates(simulation *self) {
    for (size_t word = 0; word * 64 < self->circuit->gates.count; word++) {
        while (self->stale[word]) {
            size_t node = 64 * word + (size_t)__builtin_ctzll(self->stale[word]);
            self->stale[word] &= self->stale[word] - 1;
            evaluate_gate(self, node);
        }
    }
}

/* A move can be played where it can be legal, and left unplayed where another of the role's can. */
static void choose_moves(simulation *self) {
    const fy_circuit_move *moves = self->circuit->moves.items;
    for (size_t first = 0, end = 0; first < self->circuit->moves.count; first = end) {
        uint64_t one = 0, several = 0;
        for (; end < self->circuit->moves.count && moves[end].role == moves[first].role; end++) {
            several |= one & value_of(self, moves[end].legal).can_be[1];
            one |= value_of(self, moves[end].legal).can_be[1];
        }
        for (size_t move = first; move < end; move++) {
            uint64_t legal = value_of(self, moves[move].legal).can_be[1];
            allow(self, fy_move_wire(self->circuit, move), (possibility){{several | (one & ~legal), legal}});
        }
    }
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

static void advance_facts(simulation *self, bool impatient) {
    for (size_t fact = 0; fact < self->circuit->facts.count; fact++) {
        possibility next = value_of(self, self->circuit->facts.items[fact].next);
        bool overdue = impatient && value_of(self, fy_fact_wire(fact)).can_be[1] == 0;
        if (!overdue && same(next, self->advanced[fact]))
            continue;
        self->advanced[fact] = next;
        next = (possibility){{rotate_fields(next.can_be[0]), rotate_fields(next.can_be[1])}};
        allow(self, fy_fact_wire(fact), overdue ? anything : next);
    }
}

/* False if it takes too long to settle. */
static bool simulate(simulation *self) {
    const fy_circuit *circuit = self->circuit;
    uint64_t first_phases = 0;
    for (size_t i = 0, shift = 0; i < FY_COUNT(lengths); shift += lengths[i++])
        first_phases |= (uint64_t)1 << shift;
    self->nodes[0].can_be[0] = UINT64_MAX;
    for (size_t fact = 0; fact < circuit->facts.count; fact++)
        self->nodes[fy_wire_node(fy_fact_wire(fact))].can_be[circuit->facts.items[fact].initial] = first_phases;
    for (size_t node = 1 + circuit->facts.count + circuit->moves.count; node < circuit->gates.count; node++)
        mark_stale(self, node);
    for (size_t move = 0; move < circuit->moves.count; move++)
        self->is_legality[fy_wire_node(circuit->moves.items[move].legal)] = true;
    bool patient = true;
    for (size_t round = 0; self->work < MOST_WORK; round++) {
        self->changed = false;
        evaluate_gates(self);
        if (self->legality_changed || round == 0)
            choose_moves(self);
        self->legality_changed = false;
        bool impatient = patient && (round == PATIENCE || self->work > MOST_WORK / 2);
        advance_facts(self, impatient);
        if (!self->changed)
            return true;
        patient &= !impatient;
        self->work += 1 + circuit->facts.count + circuit->moves.count + circuit->gates.count / 64;
    }
    return false;
}

/* How many moves can be legal in a phase of a cycle, on average over the phases that have any. */
static double moves_per_phase(const simulation *self, unsigned length, unsigned shift) {
    uint64_t field = (((uint64_t)1 << length) - 1) << shift, playable = 0;
    double moves = 0;
    for (size_t move = 0; move < self->circuit->moves.count; move++) {
        uint64_t legal = value_of(self, self->circuit->moves.items[move].legal).can_be[1] & field;
        moves += __builtin_popcountll(legal);
        playable |= legal;
    }
    return playable ? moves / __builtin_popcountll(playable) : 0;
}

/* Each phase has code of its own, so a longer cycle is taken only if it rules out a good share more of the moves. */
static bool record_best(const simulation *self, bool settled, fy_phases *phases) {
    unsigned best_shift = 0;
    phases->count = 1;
    for (unsigned i = 0, shift = 0; settled && i < FY_COUNT(lengths); shift += lengths[i++]) {
        if (moves_per_phase(self, lengths[i], shift) <
            0.8 * moves_per_phase(self, (unsigned)phases->count, best_shift)) {
            phases->count = lengths[i];
            best_shift = shift;
        }
    }
    for (size_t phase = 0; phase < phases->count; phase++) {
        fy_wire *values = phases->values[phase] = FY_ALLOCATE(fy_wire, self->circuit->facts.count);
        if (!values)
            return false;
        for (size_t fact = 0; fact < self->circuit->facts.count; fact++) {
            possibility value = value_of(self, fy_fact_wire(fact));
            bool low = value.can_be[0] >> (best_shift + phase) & 1, high = value.can_be[1] >> (best_shift + phase) & 1;
            values[fact] = phases->count == 1 || low == high ? fy_fact_wire(fact) : (fy_wire)high;
        }
    }
    return true;
}

bool fy_find_phases(const fy_circuit *circuit, fy_phases *phases) {
    *phases = (fy_phases){0};
    simulation self = {circuit, .nodes = FY_ALLOCATE(possibility, circuit->gates.count),
                       .advanced = FY_ALLOCATE(possibility, circuit->facts.count),
                       .is_legality = FY_ALLOCATE(bool, circuit->gates.count),
                       .stale = FY_ALLOCATE(uint64_t, circuit->gates.count / 64 + 1)};
    bool found = self.nodes && self.advanced && self.is_legality && self.stale && list_users(&self) &&
                 record_best(&self, simulate(&self), phases);
    free(self.nodes);
    free(self.advanced);
    free(self.first_user);
    free(self.users);
    free(self.is_legality);
    free(self.stale);
    return found;
}

void fy_phases_free(fy_phases *phases) {
    for (size_t phase = 0; phase < phases->count; phase++)
        free(phases->values[phase]);
}
