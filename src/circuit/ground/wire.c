/* Asks the relaxed evaluator under what condition each answer holds. */
#include "circuit/ground/wiring.h"

/* A question that can be left to the evaluator gets one in this many of the steps that one way of grounding may take.
 */
enum { PATIENCE_SHARES = 12 };

typedef struct {
    fy_domain *domain;
    fy_wiring *wiring;
    fy_possibilities possible;
    fy_map numbers; /* Of the facts and moves, from 1. */
} wirer;

static uint64_t key_of(const fy_term *term, size_t role_from_1) {
    return (uint64_t)role_from_1 << 32 | (term->id + 1);
}

/* Finds or adds one. NULL when memory runs out. */
static fy_atom_wiring *atom_for(wirer *self, fy_atom_wirings *atoms, const fy_term *term, size_t role) {
    fy_map_entry *entry = fy_map_insert(&self->numbers, key_of(term, atoms == &self->wiring->moves ? role + 1 : 0));
    if (entry && entry->index == 0 && FY_PUSH(atoms, (fy_atom_wiring){term, .role = (uint32_t)role}))
        entry->index = atoms->count;
    return entry && entry->index ? &atoms->items[entry->index - 1] : NULL;
}

static bool add_input(wirer *self, fy_atom_wirings *atoms, const fy_term *term, size_t role) {
    fy_atom_wiring *atom = atom_for(self, atoms, term, role);
    if (atom) {
        atom->input = (fy_condition)(2 * ++self->wiring->formula.inputs);
        atom->possible = true;
    }
    return atom != NULL;
}

static bool list_inputs(wirer *self) {
    fy_domain *domain = self->domain;
    fy_wiring *wiring = self->wiring;
    const fy_term_vector *roles = domain->request->roles;
    fy_map role_numbers = {0};
    bool room = true;
    fy_terms_sort(domain->facts.items, domain->facts.count);
    for (size_t i = 0; room && i < domain->facts.count; i++)
        room = add_input(self, &wiring->facts, domain->facts.items[i], 0);
    for (size_t role = 0; room && role < roles->count; role++) {
        fy_map_entry *entry = fy_map_insert(&role_numbers, FY_KEY(roles->items[role]));
        room = entry != NULL;
        if (room)
            entry->index = role;
    }
    for (size_t i = 0; room && i < domain->moves.count; i++)
        room = add_input(self, &wiring->moves, domain->moves.items[i],
                         fy_map_find(&role_numbers, FY_KEY(domain->movers.items[i]))->index);
    fy_map_free(&role_numbers);
    return room && FY_RESIZE(&wiring->formula.nodes, 1 + wiring->formula.inputs);
}

static void add_fault(wirer *self, fy_cone cone, fy_condition when) {
    self->wiring->faults[cone] = fy_either(&self->wiring->formula, self->wiring->faults[cone], when);
}

static fy_status wire_atoms(wirer *self, fy_cone cone, fy_atom_wirings *atoms, size_t role, fy_error *error) {
    add_fault(self, cone, self->possible.fault);
    for (size_t i = 0; i < self->possible.answers.count; i++) {
        fy_atom_wiring *atom = atom_for(self, atoms, self->possible.answers.items[i].term, role);
        if (!atom)
            return fy_out_of_memory(error);
        atom->when = self->possible.answers.items[i].when;
    }
    return FY_OK;
}

static fy_status wire_next(wirer *self, fy_error *error) {
    FY_TRY(fy_domain_ask(self->domain, FY_NEXT, NULL, NULL, &self->possible, error));
    return wire_atoms(self, FY_CONE_NEXT, &self->wiring->facts, 0, error);
}

static fy_status wire_legal(wirer *self, fy_error *error) {
    const fy_term_vector *roles = self->domain->request->roles;
    for (size_t role = 0; role < roles->count; role++) {
        FY_TRY(fy_domain_ask(self->domain, FY_LEGAL, roles->items[role], NULL, &self->possible, error));
        FY_TRY(wire_atoms(self, FY_CONE_LEGAL, &self->wiring->moves, role, error));
    }
    return FY_OK;
}

static fy_status wire_terminal(wirer *self, fy_error *error) {
    fy_wiring *wiring = self->wiring;
    FY_TRY(fy_domain_ask(self->domain, FY_TERMINAL, NULL, NULL, &self->possible, error));
    wiring->terminal = self->possible.answers.count ? self->possible.answers.items[0].when : FY_NEVER;
    /* A finished game is not asked for its moves, so whatever would go wrong there does not. */
    wiring->faults[FY_CONE_LEGAL] =
        fy_both(&wiring->formula, wiring->faults[FY_CONE_LEGAL], fy_unless(wiring->terminal));
    add_fault(self, FY_CONE_LEGAL, self->possible.fault);
    return FY_OK;
}

static int compare_goals(const void *left, const void *right) {
    const fy_circuit_goal *a = left, *b = right;
    return a->role != b->role ? (a->role > b->role) - (a->role < b->role)
                              : (a->value > b->value) - (a->value < b->value);
}

static fy_status wire_goals(wirer *self, fy_error *error) {
    fy_wiring *wiring = self->wiring;
    const fy_term_vector *roles = self->domain->request->roles;
    for (uint32_t role = 0; role < roles->count; role++) {
        FY_TRY(fy_domain_ask(self->domain, FY_GOAL, roles->items[role], NULL, &self->possible, error));
        add_fault(self, FY_CONE_GOAL, self->possible.fault);
        for (size_t i = 0; i < self->possible.answers.count; i++) {
            fy_circuit_goal goal = {role, .holds = self->possible.answers.items[i].when};
            if (!fy_score_value(self->possible.answers.items[i].term, &goal.value))
                add_fault(self, FY_CONE_GOAL, goal.holds);
            else if (!FY_PUSH(&wiring->goals, goal))
                return fy_out_of_memory(error);
        }
    }
    FY_SORT(&wiring->goals, compare_goals);
    size_t kept = 0;
    for (size_t i = 0; i < wiring->goals.count; i++) { /* KIF's 050 and 50 are one goal. */
        fy_circuit_goal *goals = wiring->goals.items;
        if (kept > 0 && compare_goals(&goals[kept - 1], &goals[i]) == 0)
            goals[kept - 1].holds = fy_either(&wiring->formula, goals[kept - 1].holds, goals[i].holds);
        else
            goals[kept++] = goals[i];
    }
    wiring->goals.count = kept;
    return FY_OK;
}

/* Makes the outputs of a question say nothing, so that the rest holds whatever the evaluator answers. */
static void defer(wirer *self, fy_keyword keyword) {
    fy_wiring *wiring = self->wiring;
    wiring->faults[keyword == FY_GOAL ? FY_CONE_GOAL : FY_CONE_LEGAL] = FY_ALWAYS;
    if (keyword == FY_GOAL)
        wiring->goals.count = 0;
    if (keyword != FY_LEGAL)
        return;
    wiring->moves.count = self->domain->moves.count;
    for (size_t i = 0; i < wiring->moves.count; i++)
        wiring->moves.items[i].when = FY_ALWAYS;
}

/* Wires a question within `patience` steps, or else defers it. */
static fy_status wire_or_defer(wirer *self, fy_keyword keyword, fy_status (*wire)(wirer *self, fy_error *error),
                               uint64_t patience, fy_error *error) {
    fy_domain *domain = self->domain;
    uint64_t allowed = domain->allowed, before = fy_domain_steps(domain);
    size_t nodes = self->wiring->formula.nodes.count;
    domain->allowed = before + patience;
    fy_status status = domain->defers[keyword] ? FY_OK : wire(self, error);
    domain->allowed = allowed;
    if (status == FY_LIMIT) {
        domain->defers[keyword] = true;
        domain->deferral = *error;
        domain->allowed += fy_domain_steps(domain) - before;
        self->wiring->formula.nodes.count = nodes;
        status = fy_domain_suppose(domain, &self->wiring->formula, true, error); /* Its tables held those nodes. */
    }
    if (domain->defers[keyword])
        defer(self, keyword);
    return status;
}

static fy_status wire_all(wirer *self, bool may_defer_legal, fy_error *error) {
    fy_domain *domain = self->domain;
    uint64_t patience = domain->request->limits.steps / PATIENCE_SHARES;
    if (!list_inputs(self))
        return fy_out_of_memory(error);
    FY_TRY(fy_domain_suppose(domain, &self->wiring->formula, true, error));
    FY_TRY(may_defer_legal ? wire_or_defer(self, FY_LEGAL, wire_legal, patience, error) : wire_legal(self, error));
    FY_TRY(wire_next(self, error));
    if (domain->defers[FY_LEGAL])
        domain->defers[FY_TERMINAL] = true;
    FY_TRY(wire_or_defer(self, FY_TERMINAL, wire_terminal, patience, error));
    return wire_or_defer(self, FY_GOAL, wire_goals, patience, error);
}

fy_status fy_wire_domain(fy_domain *domain, bool may_defer_legal, fy_wiring *wiring, fy_error *error) {
    wirer self = {.domain = domain, .wiring = wiring};
    fy_status status = wire_all(&self, may_defer_legal, error);
    fy_domain_release(domain);
    free(self.possible.answers.items);
    fy_map_free(&self.numbers);
    return status == FY_OK && wiring->formula.failed ? fy_out_of_memory(error) : status;
}

void fy_wiring_free(fy_wiring *wiring) {
    free(wiring->formula.nodes.items);
    free(wiring->facts.items);
    free(wiring->moves.items);
    free(wiring->goals.items);
    *wiring = (fy_wiring){0};
}
