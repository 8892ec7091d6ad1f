#include "search/symmetry/diagrams.h"

#include "base/hash.h"
#include "base/map.h"
#include "search/symmetry/walk.h"

/* Numbered as wires are: twice a decision's number, plus 1 if negated. Equal functions have equal diagrams. */
typedef uint32_t diagram;
#define UNKNOWN (UINT32_MAX - 1) /* And so is its negation. */

enum { MOST_DECISIONS = 1 << 20, CACHE_SIZE = 1 << 16, DEEPEST = 512, FEW_STEPS = 32, MANY_STEPS = 1 << 16 };

typedef struct {
    uint32_t atom;
    diagram low, high; /* `low` is never negated. */
} decision;

typedef struct {
    diagram left, right, result;
} product;

/* A gate's diagrams. */
enum { PLAIN, PERMUTED, COPY_COUNT };

typedef struct {
    const fy_circuit *circuit;
    const uint32_t *permutation;
    bool *unchanged;
    diagram *gates; /* By node, then copy. */
    FY_VECTOR(decision) decisions;
    fy_map numbers; /* Of the decisions. */
    product *cache;
    size_t steps_left, gate_steps_left;
    bool failed;
} manager;

static diagram decide(manager *self, uint32_t atom, diagram low, diagram high) {
    if (low >= UNKNOWN || high >= UNKNOWN || self->decisions.count == MOST_DECISIONS)
        return UNKNOWN;
    if (low == high)
        return low;
    bool negated = fy_wire_negated(low);
    decision made = {atom, low ^ negated, high ^ negated};
    fy_map_entry *entry = fy_map_insert(&self->numbers, (uint64_t)atom << 48 | (uint64_t)made.low << 24 | made.high);
    if (entry && entry->index == 0 && FY_PUSH(&self->decisions, made))
        entry->index = self->decisions.count - 1;
    self->failed |= !entry || entry->index == 0;
    return self->failed ? UNKNOWN : fy_wire_of(entry->index) ^ negated;
}

static uint32_t first_atom(const manager *self, diagram function) {
    return self->decisions.items[fy_wire_node(function)].atom;
}

static diagram branch(const manager *self, diagram function, uint32_t atom, bool value) {
    decision top = self->decisions.items[fy_wire_node(function)];
    return top.atom != atom ? function : (value ? top.high : top.low) ^ fy_wire_negated(function);
}

static diagram both(manager *self, diagram one, diagram other, unsigned depth) {
    diagram left = FY_MIN(one, other), right = FY_MAX(one, other);
    if (right >= UNKNOWN)
        return UNKNOWN;
    if (left == FY_LOW || left == fy_not(right))
        return FY_LOW;
    if (left == FY_HIGH || left == right)
        return right;
    product *cached = &self->cache[fy_hash_mix(fy_hash_mix(0, left), right) % CACHE_SIZE];
    if (cached->left == left && cached->right == right)
        return cached->result;
    if (self->gate_steps_left == 0 || depth == DEEPEST)
        return UNKNOWN;
    self->gate_steps_left--;
    uint32_t atom = FY_MIN(first_atom(self, left), first_atom(self, right));
    diagram low = both(self, branch(self, left, atom, false), branch(self, right, atom, false), depth + 1);
    diagram high = both(self, branch(self, left, atom, true), branch(self, right, atom, true), depth + 1);
    diagram result = decide(self, atom, low, high);
    if (result < UNKNOWN)
        *cached = (product){left, right, result};
    return result;
}

static diagram diagram_of(const manager *self, fy_wire wire, size_t copy) {
    return FY_MIN(self->gates[COPY_COUNT * fy_wire_node(wire) + copy] ^ fy_wire_negated(wire), UNKNOWN);
}

static diagram conjoin(manager *self, fy_gate gate, size_t copy, size_t steps) {
    diagram result = FY_HIGH;
    self->gate_steps_left = steps = FY_MIN(steps, self->steps_left);
    for (uint32_t i = gate.count; i-- > 0;)
        result = both(self, result, diagram_of(self, fy_gate_inputs(self->circuit, gate)[i], copy), 0);
    self->steps_left -= steps - self->gate_steps_left;
    return result;
}

/* A gate whose inputs are unchanged is so too, and needs its diagram only in case it is part of one that is not. */
static bool visit(void *context, fy_wire wire, bool in_loop) {
    manager *self = context;
    uint32_t node = fy_wire_node(wire);
    fy_gate gate = self->circuit->gates.items[node];
    diagram *own = self->gates + (size_t)COPY_COUNT * node;
    bool follows = gate.kind == FY_GATE_AND && !in_loop, changed = false;
    for (uint32_t i = 0; i < gate.count; i++)
        follows &= self->unchanged[fy_wire_node(fy_gate_inputs(self->circuit, gate)[i])];
    for (size_t copy = 0; copy < COPY_COUNT; copy++) {
        diagram old = own[copy];
        if (gate.kind == FY_GATE_AND)
            own[copy] = conjoin(self, gate, copy, follows ? FEW_STEPS : MANY_STEPS);
        else if (gate.kind == FY_GATE_FEEDBACK && old != UNKNOWN)
            own[copy] = diagram_of(self, self->circuit->feedbacks.items[gate.index].source, copy);
        else if (gate.kind == FY_GATE_FACT || gate.kind == FY_GATE_MOVE)
            own[copy] = decide(self, copy == PLAIN ? node - 1 : self->permutation[node - 1], FY_LOW, FY_HIGH);
        changed |= own[copy] != old;
    }
    self->unchanged[node] = follows || (own[PLAIN] == own[PERMUTED] && own[PLAIN] != UNKNOWN);
    return changed;
}

bool fy_find_unchanged_gates(const fy_circuit *circuit, const uint32_t *permutation, const fy_u32_vector *wires,
                             size_t *steps_left, bool *unchanged) {
    manager self = {circuit,
                    permutation,
                    unchanged,
                    FY_ALLOCATE(diagram, COPY_COUNT * circuit->gates.count),
                    .cache = FY_ALLOCATE(product, CACHE_SIZE),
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
