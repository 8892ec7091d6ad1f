/* Lays a circuit out. A fact on its border has a bit in the state like any other, so the state after a move is always
 * the true one; but no gate reads it, and every answer about a state that has one is an escape. */
#include "circuit/ground/wiring.h"

typedef struct {
    fy_wiring *wiring;
    fy_circuit *circuit;
    fy_wire *inputs; /* By input of the formula. */
    fy_u32_vector border;
    const fy_term *growing; /* A fact on the border. */
    bool lacks_moves;
} assembly;

static int compare_atoms(const void *left, const void *right) {
    const fy_atom_wiring *a = left, *b = right;
    return a->role != b->role ? (a->role > b->role) - (a->role < b->role) : fy_term_compare(a->term, b->term);
}

static bool is_inside(const fy_atom_wiring *atom) {
    return atom->possible && atom->input != FY_NEVER;
}

static bool lay_out_facts(assembly *self) {
    fy_atom_wirings *facts = &self->wiring->facts;
    FY_SORT(facts, compare_atoms);
    for (size_t i = 0; i < facts->count; i++) {
        const fy_atom_wiring *fact = &facts->items[i];
        fy_wire wire = fy_fact_wire(self->circuit->facts.count);
        if (fact->ruled_out)
            continue;
        if (is_inside(fact))
            self->inputs[fact->input / 2 - 1] = wire;
        else if (!FY_PUSH(&self->border, wire))
            return false;
        if (!is_inside(fact) && (fact->possible || !self->growing))
            self->growing = fact->term;
        if (!FY_PUSH(&self->circuit->facts, (fy_circuit_fact){fact->term, .next = fact->when}))
            return false;
    }
    return true;
}

static bool lay_out_moves(assembly *self) {
    fy_wiring *wiring = self->wiring;
    fy_circuit *circuit = self->circuit;
    fy_condition beyond = FY_NEVER;
    FY_SORT(&wiring->moves, compare_atoms);
    for (size_t i = 0; i < wiring->moves.count; i++) {
        const fy_atom_wiring *move = &wiring->moves.items[i];
        if (!is_inside(move)) {
            beyond = move->ruled_out ? beyond : fy_either(&wiring->formula, beyond, move->when);
            continue;
        }
        self->inputs[move->input / 2 - 1] = fy_move_wire(circuit, circuit->moves.count);
        if (!FY_PUSH(&circuit->moves, (fy_circuit_move){move->term, move->role, move->when}))
            return false;
    }
    self->lacks_moves = beyond != FY_NEVER;
    beyond = fy_both(&wiring->formula, beyond, fy_unless(wiring->terminal));
    circuit->escapes[FY_CONE_LEGAL] = fy_either(&wiring->formula, circuit->escapes[FY_CONE_LEGAL], beyond);
    return !wiring->formula.failed;
}

static int compare_fact(const void *term, const void *fact) {
    return fy_term_compare(term, ((const fy_circuit_fact *)fact)->term);
}

static bool mark_start(const fy_domain *domain, fy_circuit *circuit) {
    const fy_term_vector *start = domain->request->start;
    fy_term_vector pieces = {0};
    bool room = true;
    for (size_t i = 0; room && i < start->count; i++)
        room = fy_split_fact(&domain->splits, start->items[i], &pieces);
    for (size_t i = 0; room && i < pieces.count; i++) {
        fy_circuit_fact *fact =
            bsearch(pieces.items[i], circuit->facts.items, circuit->facts.count, sizeof *fact, compare_fact);
        fact->initial = true;
    }
    free((void *)pieces.items);
    return room;
}

static bool add_gates(assembly *self) {
    fy_gate_builder builder;
    fy_start_building(&builder, self->circuit);
    fy_u32_vector outputs = {0};
    for (size_t i = 0; i < fy_output_count(self->circuit); i++)
        builder.failed |= !FY_PUSH(&outputs, *fy_output(self->circuit, i));
    fy_translate(&self->wiring->formula, self->inputs, &outputs, &builder);
    for (size_t i = 0; i < outputs.count; i++)
        *fy_output(self->circuit, i) = outputs.items[i];
    free(outputs.items);

    size_t base = builder.stack.count;
    for (size_t i = 0; i < self->border.count; i++)
        fy_push_wire(&builder, fy_not(self->border.items[i]));
    fy_wire inside = fy_pop_and(&builder, base);
    for (size_t cone = 0; !builder.failed && cone < FY_CONE_COUNT; cone++) {
        fy_push_wire(&builder, inside);
        fy_push_wire(&builder, fy_not(self->circuit->escapes[cone]));
        self->circuit->escapes[cone] = fy_not(fy_pop_and(&builder, base));
    }
    return fy_finish_building(&builder);
}

bool fy_assemble(const fy_domain *domain, fy_wiring *wiring, fy_circuit *circuit, fy_error *border) {
    assembly self = {wiring, circuit, .inputs = FY_ALLOCATE(fy_wire, wiring->formula.inputs)};
    circuit->roles = domain->request->roles->count;
    circuit->terminal = wiring->terminal;
    memcpy(circuit->escapes, wiring->faults, sizeof circuit->escapes);
    bool whole = self.inputs && FY_ASSIGN(&circuit->goals, &wiring->goals) && lay_out_facts(&self) &&
                 lay_out_moves(&self) && mark_start(domain, circuit) && add_gates(&self);
    *border = (fy_error){0};
    if (self.growing || self.lacks_moves || domain->defers[FY_LEGAL])
        fy_domain_blame(domain, self.growing, border);
    free(self.inputs);
    free(self.border.items);
    return whole;
}
