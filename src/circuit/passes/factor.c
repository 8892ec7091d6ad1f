/* An OR is a negated AND of negated terms. Terms that share an input are grouped by it, the commonest first. */
#include "circuit/passes/passes.h"
#include "circuit/passes/rewrite.h"

enum { DEEPEST = 24, LONGEST_COMPARED = 16 };

typedef struct {
    uint32_t first, count; /* Its inputs, in `literals`. */
    fy_wire shared;        /* The one that most other terms have too. */
} product;

typedef struct {
    fy_gate_builder *builder;
    FY_VECTOR(product) products;
    fy_u32_vector literals;
    fy_u32_vector popularity; /* By wire. All zero between uses. */
} factoring;

static void tally(factoring *self, const product *products, size_t count, uint32_t change) {
    for (size_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < products[i].count; j++)
            self->popularity.items[self->literals.items[products[i].first + j]] += change;
}

static int compare_shared(const void *left, const void *right) {
    const product *a = left, *b = right;
    return a->shared != b->shared ? (a->shared > b->shared) - (a->shared < b->shared)
                                  : (a->first > b->first) - (a->first < b->first);
}

static void group(factoring *self, product *products, size_t count) {
    const uint32_t *popularity = self->popularity.items;
    tally(self, products, count, 1);
    for (product *term = products; term < products + count; term++) {
        const fy_wire *literals = self->literals.items + term->first;
        term->shared = FY_HIGH;
        for (uint32_t i = 0; i < term->count; i++)
            if (popularity[literals[i]] > popularity[term->shared])
                term->shared = literals[i];
    }
    tally(self, products, count, UINT32_MAX);
    qsort(products, count, sizeof *products, compare_shared);
}

static void remove_shared(factoring *self, product *term) {
    fy_wire *literals = self->literals.items + term->first;
    for (uint32_t i = 0; i < term->count; i++)
        if (literals[i] == term->shared)
            literals[i] = literals[--term->count];
}

/* Pushes wires whose AND says that none of the products holds. */
static void push_none_of(factoring *self, product *products, size_t count, int depth) {
    fy_gate_builder *builder = self->builder;
    if (count > 1)
        group(self, products, count);
    for (size_t i = 0, end; i < count; i = end) {
        fy_wire shared = products[i].shared;
        for (end = i + 1; end < count && products[end].shared == shared && depth < DEEPEST && shared != FY_HIGH;)
            end++;
        size_t base = builder->stack.count;
        if (end == i + 1) {
            for (uint32_t j = 0; j < products[i].count; j++)
                fy_push_wire(builder, self->literals.items[products[i].first + j]);
        } else {
            for (size_t j = i; j < end; j++)
                remove_shared(self, &products[j]);
            push_none_of(self, products + i, end - i, depth + 1);
            fy_push_wire(builder, fy_not(fy_pop_and(builder, base)));
            fy_push_wire(builder, shared);
        }
        fy_push_wire(builder, fy_not(fy_pop_and(builder, base)));
    }
}

static bool add_product(factoring *self, const fy_wire *literals, uint32_t count) {
    bool added = FY_PUSH(&self->products, (product){(uint32_t)self->literals.count, count, FY_HIGH});
    for (uint32_t i = 0; added && i < count; i++)
        added = FY_PUSH(&self->literals, literals[i]);
    return added;
}

/* Whether a term implies one that is a single wire, and so adds nothing: a + ab is a. */
static bool is_subsumed(const factoring *self, const fy_wire *literals, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (self->popularity.items[fy_not(literals[i])] > 0)
            return true;
    return false;
}

static void tally_inputs(factoring *self, const fy_rewrite *rewrite, fy_gate gate, uint32_t change) {
    for (uint32_t i = 0; i < gate.count; i++)
        self->popularity.items[fy_rewritten(rewrite, fy_gate_inputs(rewrite->old, gate)[i])] += change;
}

static fy_wire factor_gate(fy_rewrite *rewrite, uint32_t node, void *context) {
    factoring *self = context;
    fy_gate_builder *builder = self->builder;
    while (!builder->failed && self->popularity.count < 2 * rewrite->new.gates.count)
        builder->failed = !FY_PUSH(&self->popularity, 0);
    if (builder->failed)
        return FY_LOW;
    fy_gate gate = rewrite->old->gates.items[node];
    size_t base = builder->stack.count;
    self->products.count = self->literals.count = 0;
    tally_inputs(self, rewrite, gate, 1);
    for (uint32_t i = 0; i < gate.count; i++) {
        fy_wire old = fy_gate_inputs(rewrite->old, gate)[i], wire = fy_rewritten(rewrite, old);
        fy_gate term = rewrite->new.gates.items[fy_wire_node(wire)];
        bool is_product = fy_wire_negated(wire) && term.kind == FY_GATE_AND;
        if (is_product && term.count <= LONGEST_COMPARED &&
            is_subsumed(self, fy_gate_inputs(&rewrite->new, term), term.count))
            continue;
        if (is_product && rewrite->uses[fy_wire_node(old)] == 1)
            builder->failed |= !add_product(self, fy_gate_inputs(&rewrite->new, term), term.count);
        else
            fy_push_wire(builder, wire);
    }
    tally_inputs(self, rewrite, gate, UINT32_MAX);
    if (!builder->failed)
        push_none_of(self, self->products.items, self->products.count, 0);
    return fy_pop_and(builder, base);
}

bool fy_factor(fy_circuit *circuit) {
    fy_rewrite rewrite;
    factoring self = {.builder = &rewrite.builder};
    bool done = fy_rewrite_start(&rewrite, circuit) && fy_rewrite_run(&rewrite, factor_gate, &self, circuit);
    free(self.products.items);
    free(self.literals.items);
    free(self.popularity.items);
    return done;
}
