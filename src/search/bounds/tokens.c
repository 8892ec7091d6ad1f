#include "search/bounds/tokens.h"

#include "search/core/states.h"

static void find_families(fy_tokens *self, const fy_circuit *circuit, const fy_invariants *invariants) {
    self->family_count = invariants->groups.count;
    for (size_t fact = 0; fact < circuit->facts.count; fact++) { /* The standard order keeps a relation together. */
        const fy_term *term = circuit->facts.items[fact].term, *last = circuit->facts.items[fact - (fact > 0)].term;
        self->family_count += fact == 0 || fy_functor(term) != fy_functor(last) || term->arity != last->arity;
        self->families[fact] = (uint32_t)self->family_count - 1;
    }
    for (size_t i = invariants->groups.count; i-- > 0;) {
        const fy_fact_group *group = &invariants->groups.items[i];
        for (size_t at = 0; group->least > 0 && at < group->facts.count; at++)
            self->families[group->facts.items[at]] = (uint32_t)i;
    }
}

/* Whether a node takes its value, now or after a move, from one that is marked. */
static bool follows_marked(const fy_circuit *circuit, size_t node, const bool *marked) {
    fy_gate gate = circuit->gates.items[node];
    bool follows = gate.kind == FY_GATE_MOVE;
    if (gate.kind == FY_GATE_FACT)
        follows = marked[fy_wire_node(circuit->facts.items[gate.index].next)];
    if (gate.kind == FY_GATE_FEEDBACK)
        follows = marked[fy_wire_node(circuit->feedbacks.items[gate.index].source)];
    for (uint32_t i = 0; gate.kind == FY_GATE_AND && i < gate.count; i++)
        follows |= marked[fy_wire_node(circuit->inputs.items[gate.index + i])];
    return follows;
}

static bool find_clock(fy_tokens *self, const fy_circuit *circuit) {
    bool *affected = FY_ALLOCATE(bool, circuit->gates.count);
    if (!affected)
        return false;
    for (bool grown = true; grown;) {
        grown = false;
        for (size_t node = 0; node < circuit->gates.count; node++)
            if (!affected[node] && follows_marked(circuit, node, affected))
                grown = affected[node] = true;
    }
    for (size_t fact = 0; fact < circuit->facts.count; fact++)
        if (!affected[fy_wire_node(fy_fact_wire(fact))])
            fy_set_bit(self->clock, fact);
    free(affected);
    return true;
}

/* Marks, by family, those that a wire depends on, and says in *any if there is one. */
static bool mark_families(const fy_tokens *self, const fy_circuit *circuit, fy_wire wire, bool *marked, bool *any) {
    uint32_t *uses = FY_ALLOCATE(uint32_t, circuit->gates.count);
    bool room = uses && fy_count_uses(circuit, &wire, 1, uses);
    for (size_t fact = 0; room && fact < circuit->facts.count; fact++)
        if (uses[fy_wire_node(fy_fact_wire(fact))] && !fy_bit(self->clock, fact))
            *any = marked[self->families[fact]] = true;
    free(uses);
    return room;
}

static bool find_scored(fy_tokens *self, const fy_circuit *circuit, int goal) {
    bool *marked = FY_ALLOCATE(bool, self->family_count), room = marked != NULL, any = false;
    for (size_t i = 0; room && i < circuit->goals.count; i++)
        if (circuit->goals.items[i].value >= goal)
            room = mark_families(self, circuit, circuit->goals.items[i].holds, marked, &any);
    if (room && !any)
        room = mark_families(self, circuit, circuit->terminal, marked, &any);
    for (size_t fact = 0; room && fact < circuit->facts.count; fact++)
        if (marked[self->families[fact]] && !fy_bit(self->clock, fact))
            fy_set_bit(self->scored, fact);
    free(marked);
    return room;
}

bool fy_tokens_find(fy_tokens *tokens, const fy_engine *engine, const fy_invariants *invariants, int goal) {
    const fy_circuit *circuit = engine->circuit;
    *tokens = (fy_tokens){.families = FY_ALLOCATE(uint32_t, circuit->facts.count),
                          .scored = FY_ALLOCATE(uint64_t, engine->state_words),
                          .clock = FY_ALLOCATE(uint64_t, engine->state_words)};
    if (!tokens->families || !tokens->scored || !tokens->clock)
        return false;
    find_families(tokens, circuit, invariants);
    return find_clock(tokens, circuit) && find_scored(tokens, circuit, goal);
}

void fy_tokens_free(fy_tokens *tokens) {
    free(tokens->families);
    free(tokens->scored);
    free(tokens->clock);
    *tokens = (fy_tokens){0};
}
