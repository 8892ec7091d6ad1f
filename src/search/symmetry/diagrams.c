/* A gate's diagram is built once, and then permuted. To build it again on permuted inputs would be far worse: the
 * partial sums of an adder are small only in the order in which it takes them. */
#include "search/symmetry/diagrams.h"

#include "base/hash.h"
#include "base/map.h"
#include "search/symmetry/walk.h"

/* Numbered as wires are: twice a decision's number, plus 1 if negated. Equal functions have equal diagrams. */
typedef uint32_t diagram;
#define UNKNOWN (UINT32_MAX - 1) /* And so is its negation. */

enum { MOST_DECISIONS = 1 << 19, CACHE_SIZE = 1 << 16, DEEPEST = 512, FEW_STEPS = 32, MANY_STEPS = 1 << 19 };

enum { PLAIN, PERMUTED, COPY_COUNT };

typedef struct {
    uint32_t atom;
    diagram low, high; /* `low` is never negated. */
    diagram permuted;  /* FY_LOW until it is needed. */
    /* Its value as a polynomial, at a random point and at that point permuted. Unless they are equal, it changes. */
    uint64_t hashes[COPY_COUNT];
} decision;

typedef struct {
    diagram test, then, otherwise, result;
} choice;

typedef struct {
    const fy_circuit *circuit;
    const uint32_t *permutation;
    bool *unchanged;
    diagram *gates; /* By node. */
    FY_VECTOR(decision) decisions;
    fy_map numbers; /* Of the decisions. */
    choice *cache;
    size_t steps_left, gate_steps_left;
    bool failed;
} manager;

static decision *top_of(const manager *self, diagram function) {
    return &self->decisions.items[fy_wire_node(function)];
}

static uint64_t hash_of(const manager *self, diagram function, size_t copy) {
    uint64_t hash = top_of(self, function)->hashes[copy];
    return fy_wire_negated(function) ? 1 - hash : hash;
}

static bool add_decision(manager *self, decision made) {
    for (size_t copy = 0; copy < COPY_COUNT; copy++) {
        uint64_t weight = fy_hash_mix(0, copy == PLAIN ? made.atom : self->permutation[made.atom]);
        made.hashes[copy] = weight * hash_of(self, made.high, copy) + (1 - weight) * hash_of(self, made.low, copy);
    }
    return FY_PUSH(&self->decisions, made);
}

static diagram decide(manager *self, uint32_t atom, diagram low, diagram high) {
    if (low >= UNKNOWN || high >= UNKNOWN || self->decisions.count == MOST_DECISIONS)
        return UNKNOWN;
    if (low == high)
        return low;
    bool negated = fy_wire_negated(low);
    decision made = {atom, low ^ negated, .high = high ^ negated};
    fy_map_entry *entry = fy_map_insert(&self->numbers, (uint64_t)atom << 48 | (uint64_t)made.low << 24 | made.high);
    if (entry && entry->index == 0 && add_decision(self, made))
        entry->index = self->decisions.count - 1;
    self->failed |= !entry || entry->index == 0;
    return self->failed ? UNKNOWN : fy_wire_of(entry->index) ^ negated;
}

static diagram branch(const manager *self, diagram function, uint32_t atom, bool value) {
    const decision *top = top_of(self, function);
    return top->atom != atom ? function : (value ? top->high : top->low) ^ fy_wire_negated(function);
}

static diagram choose(manager *self, diagram test, diagram then, diagram otherwise, unsigned depth) {
    if (test >= UNKNOWN || then >= UNKNOWN || otherwise >= UNKNOWN)
        return UNKNOWN;
    if (fy_wire_node(then) == fy_wire_node(test))
        then = then == test ? FY_HIGH : FY_LOW;
    if (test <= FY_HIGH || then == otherwise)
        return test == FY_LOW ? otherwise : then;
    if (then <= FY_HIGH && otherwise <= FY_HIGH)
        return then == FY_HIGH ? test : fy_not(test);
    choice *cached = &self->cache[fy_hash_mix(fy_hash_mix(fy_hash_mix(0, test), then), otherwise) % CACHE_SIZE];
    if (cached->test == test && cached->then == then && cached->otherwise == otherwise)
        return cached->result;
    if (self->gate_steps_left == 0 || depth == DEEPEST)
        return UNKNOWN;
    self->gate_steps_left--;
    uint32_t atom = FY_MIN(top_of(self, test)->atom, FY_MIN(top_of(self, then)->atom, top_of(self, otherwise)->atom));
    diagram halves[2];
    for (int value = 0; value < 2; value++)
        halves[value] = choose(self, branch(self, test, atom, value), branch(self, then, atom, value),
                               branch(self, otherwise, atom, value), depth + 1);
    diagram result = decide(self, atom, halves[0], halves[1]);
    if (result < UNKNOWN)
        *cached = (choice){test, then, otherwise, result};
    return result;
}

static diagram permute(manager *self, diagram function, unsigned depth) {
    if (function <= FY_HIGH)
        return function;
    decision top = *top_of(self, function);
    if (top.permuted == FY_LOW) {
        diagram low = depth < DEEPEST ? permute(self, top.low, depth + 1) : UNKNOWN;
        diagram high = low < UNKNOWN ? permute(self, top.high, depth + 1) : UNKNOWN;
        top.permuted = choose(self, decide(self, self->permutation[top.atom], FY_LOW, FY_HIGH), high, low, 0);
        top_of(self, function)->permuted = top.permuted;
    }
    return top.permuted ^ fy_wire_negated(function);
}

static bool is_unchanged(manager *self, diagram function) {
    return function < UNKNOWN && hash_of(self, function, PLAIN) == hash_of(self, function, PERMUTED) &&
           permute(self, function, 0) == function;
}

static diagram diagram_of(const manager *self, fy_wire wire) {
    return FY_MIN(self->gates[fy_wire_node(wire)] ^ fy_wire_negated(wire), UNKNOWN);
}

/* `old` is what the node had in the last round of its loop. */
static diagram build(manager *self, uint32_t node, diagram old) {
    fy_gate gate = self->circuit->gates.items[node];
    if (gate.kind == FY_GATE_FEEDBACK)
        return old == UNKNOWN ? old : diagram_of(self, self->circuit->feedbacks.items[gate.index].source);
    if (gate.kind != FY_GATE_AND)
        return gate.kind == FY_GATE_FALSE ? FY_LOW : decide(self, node - 1, FY_LOW, FY_HIGH);
    diagram result = FY_HIGH;
    for (uint32_t i = gate.count; i-- > 0;)
        result = choose(self, diagram_of(self, fy_gate_inputs(self->circuit, gate)[i]), result, FY_LOW, 0);
    return result;
}

/* A gate whose inputs are unchanged is so too, and needs its diagram only in case it is part of one that is not. */
static bool visit(void *context, fy_wire wire, bool in_loop) {
    manager *self = context;
    uint32_t node = fy_wire_node(wire);
    fy_gate gate = self->circuit->gates.items[node];
    bool follows = gate.kind == FY_GATE_AND && !in_loop;
    for (uint32_t i = 0; i < gate.count; i++)
        follows &= self->unchanged[fy_wire_node(fy_gate_inputs(self->circuit, gate)[i])];
    size_t steps = self->gate_steps_left = FY_MIN((size_t)(follows ? FEW_STEPS : MANY_STEPS), self->steps_left);
    diagram old = self->gates[node];
    self->gates[node] = build(self, node, old);
    self->unchanged[node] |= follows || (!in_loop && is_unchanged(self, self->gates[node]));
    self->steps_left -= steps - self->gate_steps_left;
    return self->gates[node] != old;
}

bool fy_find_unchanged_gates(const fy_circuit *circuit, const uint32_t *permutation, const fy_u32_vector *wires,
                             size_t *steps_left, bool *unchanged) {
    manager self = {circuit,
                    permutation,
                    unchanged,
                    FY_ALLOCATE(diagram, circuit->gates.count),
                    .cache = FY_ALLOCATE(choice, CACHE_SIZE),
                    .steps_left = *steps_left};
    fy_walk walk = {circuit, visit, .context = &self};
    bool room = self.gates && self.cache && FY_PUSH(&self.decisions, (decision){.atom = UINT32_MAX});
    for (size_t i = 0; room && i < wires->count; i++)
        room = fy_walk_to(&walk, wires->items[i]);
    *steps_left = self.steps_left;
    fy_walk_free(&walk);
    fy_map_free(&self.numbers);
    free(self.decisions.items);
    free(self.gates);
    free(self.cache);
    return room && !self.failed;
}
