/* Asks the relaxed evaluator under what condition each answer holds. Those conditions are the circuit's outputs. */
#include "circuit/ground/domain.h"

typedef struct {
    fy_domain *domain;
    fy_circuit *circuit;
    fy_formula formula;
    fy_possibilities possible;
    fy_map places; /* From a term to its place among the facts, or among one role's moves. */
} wiring;

static int compare_goals(const void *left, const void *right) {
    const fy_circuit_goal *a = left, *b = right;
    return a->role != b->role ? (a->role > b->role) - (a->role < b->role)
                              : (a->value > b->value) - (a->value < b->value);
}

static int compare_moves(const void *left, const void *right) {
    const fy_circuit_move *a = left, *b = right;
    return a->role != b->role ? (a->role > b->role) - (a->role < b->role) : fy_term_compare(a->term, b->term);
}

static bool set_place(wiring *self, const fy_term *term, size_t place) {
    fy_map_entry *entry = fy_map_insert(&self->places, FY_KEY(term));
    if (entry)
        entry->index = place;
    return entry != NULL;
}

/* Puts the domain in the circuit's order, so that the formula's inputs are the circuit's first nodes. */
static bool list_inputs(wiring *self) {
    fy_domain *domain = self->domain;
    fy_circuit *circuit = self->circuit;
    const fy_term_vector *roles = domain->request->roles;
    circuit->roles = roles->count;
    self->formula.inputs = domain->facts.count + domain->moves.count;
    if (!FY_RESIZE(&circuit->facts, domain->facts.count) || !FY_RESIZE(&circuit->moves, domain->moves.count) ||
        !FY_RESIZE(&self->formula.nodes, 1 + self->formula.inputs))
        return false;
    fy_terms_sort(domain->facts.items, domain->facts.count);
    for (size_t i = 0; i < domain->facts.count; i++)
        circuit->facts.items[i] = (fy_circuit_fact){domain->facts.items[i], .next = FY_LOW};

    for (size_t role = 0; role < roles->count; role++)
        if (!set_place(self, roles->items[role], role))
            return false;
    for (size_t i = 0; i < domain->moves.count; i++) {
        size_t role = fy_map_find(&self->places, FY_KEY(domain->movers.items[i]))->index;
        circuit->moves.items[i] = (fy_circuit_move){domain->moves.items[i], (uint32_t)role, FY_LOW};
    }
    FY_SORT(&circuit->moves, compare_moves);
    for (size_t i = 0; i < domain->moves.count; i++) {
        domain->movers.items[i] = roles->items[circuit->moves.items[i].role];
        domain->moves.items[i] = circuit->moves.items[i].term;
    }
    return true;
}

static void escape(wiring *self, fy_cone cone, fy_condition when) {
    self->circuit->escapes[cone] = fy_either(&self->formula, self->circuit->escapes[cone], when);
}

static fy_status ask(wiring *self, fy_cone cone, fy_keyword keyword, const fy_term *role, fy_error *error) {
    FY_TRY(fy_domain_ask(self->domain, keyword, role, NULL, &self->possible, error));
    escape(self, cone, self->possible.fault);
    return FY_OK;
}

/* Connects each answer to the output whose place it has, counting from output `first`. */
static void connect_answers(wiring *self, fy_cone cone, size_t first) {
    for (size_t i = 0; i < self->possible.answers.count; i++) {
        fy_possibility answer = self->possible.answers.items[i];
        const fy_map_entry *place = fy_map_find(&self->places, FY_KEY(answer.term));
        if (place)
            *fy_output(self->circuit, first + place->index) = answer.when;
        else if (!self->domain->exact)
            escape(self, cone, answer.when);
    }
}

static fy_status wire_next(wiring *self, fy_error *error) {
    fy_circuit *circuit = self->circuit;
    const fy_term_vector *start = self->domain->request->start;
    fy_map_clear(&self->places);
    for (size_t i = 0; i < circuit->facts.count; i++)
        if (!set_place(self, circuit->facts.items[i].term, i))
            return fy_out_of_memory(error);
    for (size_t i = 0; i < start->count; i++)
        circuit->facts.items[fy_map_find(&self->places, FY_KEY(start->items[i]))->index].initial = true;
    FY_TRY(ask(self, FY_CONE_NEXT, FY_NEXT, NULL, error));
    connect_answers(self, FY_CONE_NEXT, 0);
    return FY_OK;
}

static fy_status wire_legal(wiring *self, fy_error *error) {
    fy_circuit *circuit = self->circuit;
    for (size_t role = 0, move = 0; role < circuit->roles; role++) {
        fy_map_clear(&self->places);
        for (; move < circuit->moves.count && circuit->moves.items[move].role == role; move++)
            if (!set_place(self, circuit->moves.items[move].term, move))
                return fy_out_of_memory(error);
        FY_TRY(ask(self, FY_CONE_LEGAL, FY_LEGAL, self->domain->request->roles->items[role], error));
        connect_answers(self, FY_CONE_LEGAL, circuit->facts.count);
    }
    /* A finished game is not asked for its moves, so whatever would go wrong there does not. */
    FY_TRY(fy_domain_ask(self->domain, FY_TERMINAL, NULL, NULL, &self->possible, error));
    circuit->terminal = self->possible.answers.count ? self->possible.answers.items[0].when : FY_NEVER;
    circuit->escapes[FY_CONE_LEGAL] =
        fy_both(&self->formula, circuit->escapes[FY_CONE_LEGAL], fy_unless(circuit->terminal));
    escape(self, FY_CONE_LEGAL, self->possible.fault);
    return FY_OK;
}

static fy_status wire_goals(wiring *self, fy_error *error) {
    fy_circuit *circuit = self->circuit;
    for (uint32_t role = 0; role < circuit->roles; role++) {
        FY_TRY(ask(self, FY_CONE_GOAL, FY_GOAL, self->domain->request->roles->items[role], error));
        for (size_t i = 0; i < self->possible.answers.count; i++) {
            fy_circuit_goal goal = {role, .holds = self->possible.answers.items[i].when};
            if (!fy_score_value(self->possible.answers.items[i].term, &goal.value))
                escape(self, FY_CONE_GOAL, goal.holds);
            else if (!FY_PUSH(&circuit->goals, goal))
                return fy_out_of_memory(error);
        }
    }
    FY_SORT(&circuit->goals, compare_goals);
    size_t kept = 0;
    for (size_t i = 0; i < circuit->goals.count; i++) { /* KIF's 050 and 50 are one goal. */
        fy_circuit_goal *goals = circuit->goals.items;
        if (kept > 0 && compare_goals(&goals[kept - 1], &goals[i]) == 0)
            goals[kept - 1].holds = fy_either(&self->formula, goals[kept - 1].holds, goals[i].holds);
        else
            goals[kept++] = goals[i];
    }
    circuit->goals.count = kept;
    return FY_OK;
}

static fy_status wire_outputs(wiring *self, fy_error *error) {
    if (!list_inputs(self))
        return fy_out_of_memory(error);
    fy_eval_relax(self->domain->eval, &self->formula);
    FY_TRY(fy_domain_suppose(self->domain, error));
    FY_TRY(wire_legal(self, error));
    FY_TRY(wire_goals(self, error));
    return wire_next(self, error);
}

fy_status fy_domain_wire(fy_domain *domain, fy_circuit *circuit, fy_error *error) {
    wiring self = {.domain = domain, .circuit = circuit};
    fy_status status = wire_outputs(&self, error);
    fy_eval_free(domain->eval); /* Its tables are most of the memory in use, and translating needs more. */
    domain->eval = NULL;
    if (status == FY_OK && (self.formula.failed || !fy_translate(&self.formula, circuit)))
        status = fy_out_of_memory(error);
    free(self.formula.nodes.items);
    free(self.possible.answers.items);
    fy_map_free(&self.places);
    return status;
}
