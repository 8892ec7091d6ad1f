#include "search/patterns/probe.h"

#include "circuit/passes/rewrite.h"

#define ALL_LANES invert((fy_lane_set){0})

static inline fy_lane_set invert(fy_lane_set lanes) {
    for (size_t i = 0; i < FY_TERNARY_WORDS; i++)
        lanes.words[i] = ~lanes.words[i];
    return lanes;
}

static inline fy_lane_set both(fy_lane_set left, fy_lane_set right) {
    for (size_t i = 0; i < FY_TERNARY_WORDS; i++)
        left.words[i] &= right.words[i];
    return left;
}

static inline fy_lane_set either(fy_lane_set left, fy_lane_set right) {
    return invert(both(invert(left), invert(right)));
}

static inline bool any(fy_lane_set lanes) {
    uint64_t bits = 0;
    for (size_t i = 0; i < FY_TERNARY_WORDS; i++)
        bits |= lanes.words[i];
    return bits != 0;
}

/* The values take turns in the lanes, a block at a time. */
static size_t block_count(const fy_probe *self) {
    return self->variables->words / FY_TERNARY_WORDS;
}

static inline fy_lane_set block_of(const uint64_t *set, size_t block) {
    fy_lane_set lanes;
    memcpy(lanes.words, set + block * FY_TERNARY_WORDS, sizeof lanes);
    return lanes;
}

static void set_block(uint64_t *set, size_t block, fy_lane_set lanes) {
    memcpy(set + block * FY_TERNARY_WORDS, lanes.words, sizeof lanes);
}

static fy_lane_set lanes_of(const fy_probe *self, uint32_t variable, size_t block) {
    uint32_t first = self->variables->first.items[variable];
    fy_lane_set lanes = {0};
    for (uint32_t value = first; value < self->variables->first.items[variable + 1]; value++)
        if (value / FY_TERNARY_LANES == block)
            fy_set_bit(lanes.words, value % FY_TERNARY_LANES);
    return lanes;
}

static inline fy_lane_set sure(const fy_probe *self, fy_wire wire) {
    return self->ternary.sure[wire];
}

static inline fy_lane_set possible(const fy_probe *self, fy_wire wire) {
    return invert(sure(self, fy_not(wire)));
}

/* FY_LOW if the value has no input of its own. */
static fy_wire wire_of(const fy_probe *self, uint32_t value) {
    const fy_state_value *own = &self->variables->values.items[value];
    if (value >= self->variables->first_gap && self->circuit == &self->with_gaps)
        return fy_move_wire(self->circuit, self->moves + value - self->variables->first_gap);
    return own->empty ? FY_LOW : fy_fact_wire(own->facts[0]);
}

/* Sets the facts, and returns the lanes in which every variable still has a value. */
static fy_lane_set load(fy_probe *self, const uint64_t *domain, size_t block) {
    const fy_state_variables *variables = self->variables;
    fy_lane_set alive = block_of(domain, block);
    for (uint32_t variable = 0; variable < variables->count; variable++) {
        uint32_t first = variables->first.items[variable], end = variables->first.items[variable + 1];
        fy_lane_set once = {0}, twice = {0};
        for (uint32_t value = first; value < end; value++) {
            fy_lane_set lanes = invert(block_of(fy_excluded_by(variables, value), block));
            self->possible[value] = fy_bit(domain, value) ? lanes : (fy_lane_set){0};
            twice = either(twice, both(once, self->possible[value]));
            once = either(once, self->possible[value]);
        }
        for (uint32_t value = first; value < end; value++) {
            fy_wire wire = wire_of(self, value);
            if (wire != FY_LOW) {
                self->ternary.sure[wire] = both(self->possible[value], invert(twice));
                self->ternary.sure[fy_not(wire)] = invert(self->possible[value]);
            }
        }
        alive = both(alive, once);
    }
    return alive;
}

static void set_moves(fy_probe *self, uint32_t question) {
    self->question = question;
    for (size_t move = 0; move < self->moves; move++) {
        fy_wire wire = fy_move_wire(self->circuit, move);
        self->ternary.sure[wire] = move == question ? ALL_LANES : (fy_lane_set){0};
        self->ternary.sure[fy_not(wire)] = move != question && question < self->moves ? ALL_LANES : (fy_lane_set){0};
    }
}

static fy_lane_set run(fy_probe *self, const uint64_t *domain, size_t block) {
    fy_lane_set alive = load(self, domain, block);
    fy_ternary_run(&self->ternary);
    self->work += self->run_work / (double)block_count(self);
    return alive;
}

/* The question is granted where one of its wires is high. Returns wire `index`, or false if there are no more. Where
 * the goals escape they might be anything, and a missing goal is 0. */
static bool granting_wire(const fy_probe *self, size_t index, fy_wire *wire) {
    const fy_circuit *circuit = self->circuit;
    if (self->question != FY_PROBE_WIN)
        *wire = self->question == FY_PROBE_ANY_MOVE ? FY_HIGH : circuit->moves.items[self->question].legal;
    else if (index < circuit->goals.count)
        *wire = circuit->goals.items[index].value >= self->goal ? circuit->goals.items[index].holds : FY_LOW;
    else
        *wire = self->goal <= 0 ? FY_HIGH : circuit->escapes[FY_CONE_GOAL];
    return index <= (self->question == FY_PROBE_WIN ? circuit->goals.count : 0);
}

static fy_lane_set judge(fy_probe *self, fy_lane_set alive, size_t block) {
    const fy_circuit *circuit = self->circuit;
    fy_lane_set surely = {0}, maybe = {0};
    fy_wire wire;
    for (size_t i = 0; granting_wire(self, i, &wire); i++) {
        surely = either(surely, sure(self, wire));
        maybe = either(maybe, possible(self, wire));
    }
    bool ends = self->question == FY_PROBE_WIN;
    set_block(self->granted, block, surely);
    set_block(self->settled, block, ends ? both(surely, sure(self, circuit->terminal)) : surely);
    fy_lane_set escapes =
        either(possible(self, circuit->escapes[FY_CONE_LEGAL]), possible(self, circuit->escapes[FY_CONE_NEXT]));
    self->may_escape |= any(both(alive, escapes));
    alive = both(alive, possible(self, fy_not(circuit->escapes[FY_CONE_LEGAL])));
    return both(both(alive, maybe), possible(self, ends ? circuit->terminal : fy_not(circuit->terminal)));
}

/* The lanes in which a value surely holds after the move, or surely does not. */
static fy_lane_set surely_next(const fy_probe *self, uint32_t value, bool holds) {
    const fy_state_value *own = &self->variables->values.items[value];
    bool some = holds != own->empty;
    fy_lane_set lanes = some ? (fy_lane_set){0} : ALL_LANES;
    for (size_t i = 0; i < own->count; i++) {
        fy_wire next = self->circuit->facts.items[own->facts[i]].next;
        lanes = some ? either(lanes, sure(self, next)) : both(lanes, sure(self, fy_not(next)));
    }
    return lanes;
}

/* The invariants hold after the move too, so a value that is sure rules out the rest of its variable's. */
static bool follow(fy_probe *self, uint32_t variable, fy_lane_set lanes, size_t block, const uint64_t *range) {
    uint32_t first = self->variables->first.items[variable], end = self->variables->first.items[variable + 1];
    fy_lane_set decided = {0}, once = {0}, twice = block_of(self->doubtful, block);
    for (uint32_t to = first; to < end; to++)
        decided = either(decided, surely_next(self, to, true));
    for (uint32_t to = first; to < end; to++) {
        fy_lane_set from = both(lanes, invert(surely_next(self, to, false)));
        if (!fy_bit(range, to) || !any(from))
            continue;
        from = both(from, either(surely_next(self, to, true), invert(decided)));
        twice = either(twice, both(once, from));
        once = either(once, from);
        for (size_t word = 0; word < FY_TERNARY_WORDS; word++)
            for (uint64_t bits = from.words[word]; bits; bits &= bits - 1) {
                size_t value = block * FY_TERNARY_LANES + 64 * word + (size_t)__builtin_ctzll(bits);
                if (!FY_PUSH(&self->transitions, (fy_transition){(uint16_t)value, (uint16_t)to}))
                    return false;
            }
    }
    set_block(self->doubtful, block, twice);
    return true;
}

/* The variables that have values in a block are those from *first up to the result. */
static uint32_t variables_in(const fy_probe *self, size_t block, uint32_t *first) {
    size_t end = FY_MIN((block + 1) * FY_TERNARY_LANES, self->variables->values.count);
    *first = fy_variable_of(self->variables, (uint32_t)(block * FY_TERNARY_LANES));
    return fy_variable_of(self->variables, (uint32_t)end - 1) + 1;
}

static bool narrow(uint64_t *domain, size_t block, fy_lane_set alive) {
    bool narrowed = any(both(block_of(domain, block), invert(alive)));
    set_block(domain, block, alive);
    return narrowed;
}

bool fy_probe_ask(fy_probe *probe, uint32_t question, uint64_t *domain, const uint64_t *range) {
    set_moves(probe, question);
    probe->may_escape = false;
    for (bool narrowed = true; narrowed;) {
        narrowed = false;
        probe->transitions.count = 0;
        memset(probe->doubtful, 0, probe->variables->words * sizeof *probe->doubtful);
        for (size_t block = 0; block < block_count(probe); block++) /* Far cheaper than a run. */
            narrow(domain, block, load(probe, domain, block));
        for (size_t block = 0; block < block_count(probe); block++) {
            fy_lane_set alive = judge(probe, run(probe, domain, block), block);
            narrowed |= narrow(domain, block, alive);
            uint32_t variable, end = variables_in(probe, block, &variable);
            for (; !narrowed && question != FY_PROBE_WIN && variable < end; variable++)
                if (!follow(probe, variable, both(alive, lanes_of(probe, variable, block)), block, range))
                    return false;
        }
    }
    probe->work += 2 * (double)probe->transitions.count;
    return true;
}

static void need(fy_probe *self, fy_wire wire, fy_lane_set lanes) {
    fy_lane_set unknown = both(possible(self, wire), possible(self, fy_not(wire)));
    self->needs[fy_wire_node(wire)] = either(self->needs[fy_wire_node(wire)], both(lanes, unknown));
}

static void need_successors(fy_probe *self, size_t block) {
    uint32_t variable, end = variables_in(self, block, &variable);
    for (; variable < end; variable++) {
        fy_lane_set lanes = both(block_of(self->doubtful, block), lanes_of(self, variable, block));
        const uint32_t *first = self->variables->first.items + variable;
        for (uint32_t value = first[0]; any(lanes) && value < first[1]; value++)
            for (size_t i = 0; i < self->variables->values.items[value].count; i++)
                need(self, self->circuit->facts.items[self->variables->values.items[value].facts[i]].next, lanes);
    }
}

/* Traces what is needed back through the unknown gates. A value gets a vote for each lane that needs it, and a gap two,
 * since it stands for many facts. */
static void count_votes(fy_probe *self) {
    const fy_circuit *circuit = self->circuit;
    for (size_t node = circuit->gates.count; node-- > 0;) {
        fy_gate gate = circuit->gates.items[node];
        for (uint32_t i = 0; gate.kind == FY_GATE_AND && i < gate.count && any(self->needs[node]); i++)
            need(self, circuit->inputs.items[gate.index + i], self->needs[node]);
    }
    for (uint32_t value = 0; value < self->variables->values.count; value++)
        for (size_t i = 0; i < FY_TERNARY_WORDS; i++) {
            uint64_t lanes = self->needs[fy_wire_node(wire_of(self, value))].words[i];
            self->votes[value] +=
                lanes ? (uint32_t)__builtin_popcountll(lanes) << (value >= self->variables->first_gap) : 0;
        }
    self->work += self->run_work / (double)block_count(self) / 2;
}

/* Something is so throughout a domain if it is so with every value of some variable. */
static bool throughout(const fy_probe *self, const uint64_t *domain, const uint64_t *set) {
    const uint32_t *first = self->variables->first.items;
    for (uint32_t variable = 0; variable < self->variables->count; variable++) {
        uint32_t value = first[variable];
        while (value < first[variable + 1] && (!fy_bit(domain, value) || fy_bit(set, value)))
            value++;
        if (value == first[variable + 1])
            return true;
    }
    return false;
}

static uint32_t most_voted(const fy_probe *self) {
    const uint32_t *first = self->variables->first.items;
    uint32_t best = FY_NO_VALUE, most = 0;
    for (uint32_t variable = 0; variable < self->variables->count; variable++) {
        uint32_t total = 0, leader = first[variable];
        for (uint32_t value = first[variable]; value < first[variable + 1]; value++) {
            total += self->votes[value];
            leader = self->votes[value] > self->votes[leader] ? value : leader;
        }
        best = total > most ? leader : best;
        most = FY_MAX(most, total);
    }
    return best;
}

uint32_t fy_probe_best_split(fy_probe *probe, const uint64_t *domain) {
    bool doubtful = false, granted = throughout(probe, domain, probe->granted);
    for (size_t block = 0; block < block_count(probe); block++)
        doubtful |= any(block_of(probe->doubtful, block));
    if (!doubtful && throughout(probe, domain, probe->settled))
        return FY_NO_VALUE;
    memset(probe->votes, 0, probe->variables->values.count * sizeof *probe->votes);
    for (size_t block = 0; block < block_count(probe); block++) {
        if (block_count(probe) > 1)
            run(probe, domain, block);
        memset(probe->needs, 0, probe->circuit->gates.count * sizeof *probe->needs);
        fy_wire wire;
        if (doubtful)
            need_successors(probe, block);
        else if (granted)
            need(probe, probe->circuit->terminal, block_of(domain, block));
        for (size_t i = 0; !doubtful && !granted && granting_wire(probe, i, &wire); i++)
            need(probe, wire, block_of(domain, block));
        count_votes(probe);
    }
    return most_voted(probe);
}

/* Three values cannot see that, with the gap on one square, every other has some tile. So a gate that each fact of a
 * square makes low is given that square's gap as one more input, which changes it in no state. */
typedef struct {
    const fy_probe *probe;
    size_t gaps;
    bool *unrelated; /* By node, then gap: some fact of the square leaves the gate possible. */
} gap_wiring;

static fy_wire wire_gaps(fy_rewrite *rewrite, uint32_t node, void *context) {
    const gap_wiring *self = context;
    fy_gate gate = rewrite->old->gates.items[node];
    fy_wire wire = fy_copy_gate(rewrite, node, NULL);
    for (size_t gap = 0; gap < self->gaps; gap++) {
        bool first = !self->unrelated[node * self->gaps + gap];
        for (uint32_t i = 0; first && i < gate.count; i++) {
            fy_wire input = rewrite->old->inputs.items[gate.index + i];
            first = fy_wire_negated(input) || self->unrelated[fy_wire_node(input) * self->gaps + gap];
        }
        if (first)
            wire = fy_build_both(&rewrite->builder, wire, fy_move_wire(&rewrite->new, self->probe->moves + gap));
    }
    return wire;
}

static void relate_gaps(fy_probe *self, gap_wiring *wiring) {
    const fy_state_variables *variables = self->variables;
    uint64_t *everything = self->granted;
    for (uint32_t value = 0; value < variables->values.count; value++)
        fy_set_bit(everything, value);
    for (size_t block = 0; block < block_count(self); block++) {
        run(self, everything, block);
        for (size_t gap = 0; gap < wiring->gaps; gap++) {
            const fy_state_value *square = &variables->values.items[variables->first_gap + gap];
            fy_lane_set lanes = {0};
            for (size_t i = 0; i < square->count; i++)
                if (variables->value_of[square->facts[i]] / FY_TERNARY_LANES == block)
                    fy_set_bit(lanes.words, variables->value_of[square->facts[i]] % FY_TERNARY_LANES);
            for (size_t node = 0; node < self->circuit->gates.count; node++)
                wiring->unrelated[node * wiring->gaps + gap] |= any(both(lanes, possible(self, fy_wire_of(node))));
        }
    }
}

static bool add_gap_inputs(fy_probe *self) {
    gap_wiring wiring = {self, .gaps = self->variables->values.count - self->variables->first_gap};
    wiring.unrelated = FY_ALLOCATE(bool, self->circuit->gates.count *wiring.gaps);
    fy_circuit_move *inputs = FY_ALLOCATE(fy_circuit_move, wiring.gaps);
    fy_rewrite rewrite;
    if (wiring.unrelated)
        relate_gaps(self, &wiring);
    bool room = wiring.unrelated && inputs && fy_rewrite_start_adding(&rewrite, self->circuit, inputs, wiring.gaps) &&
                fy_rewrite_run(&rewrite, wire_gaps, &wiring, &self->with_gaps);
    free(wiring.unrelated);
    free(inputs);
    free(self->ternary.sure);
    self->ternary.sure = NULL;
    self->circuit = &self->with_gaps;
    return room && fy_ternary_open(&self->ternary, self->circuit);
}

bool fy_probe_open(fy_probe *probe, const fy_circuit *circuit, const fy_state_variables *variables, int goal) {
    size_t values = variables->values.count;
    *probe = (fy_probe){variables,
                        goal,
                        .circuit = circuit,
                        .moves = circuit->moves.count,
                        .possible = FY_ALLOCATE(fy_lane_set, values),
                        .doubtful = FY_ALLOCATE(uint64_t, variables->words),
                        .granted = FY_ALLOCATE(uint64_t, variables->words),
                        .settled = FY_ALLOCATE(uint64_t, variables->words),
                        .votes = FY_ALLOCATE(uint32_t, values)};
    probe->run_work =
        (double)(block_count(probe) * (2 * circuit->inputs.count + 4 * circuit->gates.count + 30 * values));
    if (!probe->possible || !probe->doubtful || !probe->granted || !probe->settled || !probe->votes ||
        !fy_ternary_open(&probe->ternary, circuit) || (variables->first_gap < values && !add_gap_inputs(probe)))
        return false;
    probe->needs = FY_ALLOCATE(fy_lane_set, probe->circuit->gates.count);
    return probe->needs != NULL;
}

void fy_probe_close(fy_probe *probe) {
    fy_circuit_free(&probe->with_gaps);
    free(probe->transitions.items);
    free(probe->ternary.sure);
    free(probe->possible);
    free(probe->needs);
    free(probe->doubtful);
    free(probe->granted);
    free(probe->settled);
    free(probe->votes);
    *probe = (fy_probe){0};
}
