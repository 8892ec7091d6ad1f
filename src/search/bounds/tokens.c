#include "search/bounds/tokens.h"

#include "search/bounds/encode.h"
#include "search/core/states.h"

/* Guesses, meant to keep the questions brief. */
enum { CONFLICTS_A_FACT = 100, MOST_CONFLICTS = 3000, MOST_VISITS = 1 << 24 };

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

bool fy_find_clock(const fy_circuit *circuit, uint64_t *clock) {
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
            fy_set_bit(clock, fact);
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

/* The invariants show more than the goal's gates can: if there are as many crates as marks, none may be elsewhere. */
static fy_status ask_of_facts(fy_tokens *self, size_t facts, fy_sat *sat, const fy_wire *literals, bool *wanted,
                              const fy_budget *budget, fy_error *error) {
    uint64_t visits = 0;
    for (size_t fact = 0; fact < facts && visits < MOST_VISITS && fy_sat_conflicts(sat) < MOST_CONFLICTS; fact++) {
        if (wanted[fact] || !fy_bit(self->scored, fact))
            continue;
        fy_sat_answer answer;
        fy_sat_assume(sat, fy_literal_of(literals, fy_fact_wire(fact)));
        FY_TRY(fy_sat_solve(sat, fy_sat_conflicts(sat) + CONFLICTS_A_FACT, budget, &answer, error));
        if (answer == FY_UNSATISFIABLE)
            fy_set_bit(self->unwanted, fact);
        else
            visits += fy_sat_literals(sat);
        for (size_t other = fact; answer == FY_SATISFIABLE && other < facts; other++)
            wanted[other] |= fy_sat_value(sat, fy_literal_of(literals, fy_fact_wire(other)));
    }
    return FY_OK;
}

static fy_status find_unwanted(fy_tokens *self, const fy_circuit *circuit, const fy_invariants *invariants, int goal,
                               const fy_budget *budget, fy_error *error) {
    fy_sat *sat = fy_sat_new();
    fy_wire *literals = FY_ALLOCATE(fy_wire, circuit->gates.count);
    bool *wanted = FY_ALLOCATE(bool, circuit->facts.count);
    fy_u32_vector cone = {0};
    fy_status status =
        sat && literals && wanted ? fy_ending_cone(circuit, goal, &cone, error) : fy_out_of_memory(error);
    for (size_t fact = 0; status == FY_OK && fact < circuit->facts.count; fact++)
        literals[fy_wire_node(fy_fact_wire(fact))] = fy_sat_variable(sat);
    if (status == FY_OK)
        status = fy_require_ending(sat, circuit, goal, &cone, literals, error);
    if (status == FY_OK)
        status = fy_require_invariants(sat, invariants, literals, error);
    if (status == FY_OK)
        status = ask_of_facts(self, circuit->facts.count, sat, literals, wanted, budget, error);
    free(cone.items);
    free(wanted);
    free(literals);
    fy_sat_free(sat);
    return status;
}

fy_status fy_tokens_find(fy_tokens *tokens, const fy_engine *engine, const fy_invariants *invariants, int goal,
                         const fy_budget *budget, fy_error *error) {
    const fy_circuit *circuit = engine->circuit;
    *tokens = (fy_tokens){.families = FY_ALLOCATE(uint32_t, circuit->facts.count),
                          .scored = FY_ALLOCATE(uint64_t, engine->state_words),
                          .unwanted = FY_ALLOCATE(uint64_t, engine->state_words),
                          .clock = FY_ALLOCATE(uint64_t, engine->state_words)};
    FY_NEED(tokens->families && tokens->scored && tokens->unwanted && tokens->clock, error);
    find_families(tokens, circuit, invariants);
    FY_NEED(fy_find_clock(circuit, tokens->clock) && find_scored(tokens, circuit, goal), error);
    return find_unwanted(tokens, circuit, invariants, goal, budget, error);
}

void fy_tokens_free(fy_tokens *tokens) {
    free(tokens->families);
    free(tokens->scored);
    free(tokens->unwanted);
    free(tokens->clock);
    *tokens = (fy_tokens){0};
}
