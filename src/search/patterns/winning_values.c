#include "search/patterns/winning_values.h"

#include "search/bounds/encode.h"

/* Guesses, meant to keep the questions brief. */
enum { CONFLICTS_A_VALUE = 200, MOST_CONFLICTS = 3000, MOST_VISITS = 1 << 23, WORK_A_VISIT = 10 };

typedef struct {
    const fy_state_variables *variables;
    const fy_circuit *circuit;
    fy_sat *sat;
    fy_wire *literals; /* By node. */
    bool *seen;        /* By value: some win has it. */
    uint64_t visits;   /* To the solver's literals, roughly. */
} inquiry;

static fy_wire fact_literal(const inquiry *self, size_t fact) {
    return fy_literal_of(self->literals, fy_fact_wire(fact));
}

static fy_status require_win(inquiry *self, int goal, fy_error *error) {
    for (size_t fact = 0; fact < self->circuit->facts.count; fact++)
        self->literals[fy_wire_node(fy_fact_wire(fact))] = fy_sat_variable(self->sat);
    fy_u32_vector cone = {0};
    fy_status status = fy_ending_cone(self->circuit, goal, &cone, error);
    if (status == FY_OK)
        status = fy_require_ending(self->sat, self->circuit, goal, &cone, self->literals, error);
    free(cone.items);
    FY_TRY(status);
    return fy_require_invariants(self->sat, self->variables->invariants, self->literals, error);
}

static void note_win(inquiry *self) {
    for (size_t value = 0; value < self->variables->values.count; value++) {
        const fy_state_value *own = &self->variables->values.items[value];
        bool some = false;
        for (size_t i = 0; i < own->count; i++)
            some |= fy_sat_value(self->sat, fact_literal(self, own->facts[i]));
        self->seen[value] |= some != own->empty;
    }
    self->visits += fy_sat_literals(self->sat);
}

static fy_status ask_of_values(inquiry *self, uint64_t *values, const fy_budget *budget, fy_error *error) {
    fy_sat *sat = self->sat;
    for (size_t value = 0; value < self->variables->values.count; value++) {
        if (self->seen[value] || !fy_bit(values, value))
            continue;
        if (self->visits > MOST_VISITS || fy_sat_conflicts(sat) > MOST_CONFLICTS)
            break;
        const fy_state_value *own = &self->variables->values.items[value];
        for (size_t i = 0; i < own->count; i++)
            fy_sat_assume(sat, fact_literal(self, own->facts[i]) ^ own->empty);
        fy_sat_answer answer;
        FY_TRY(fy_sat_solve(sat, fy_sat_conflicts(sat) + CONFLICTS_A_VALUE, budget, &answer, error));
        if (answer == FY_UNSATISFIABLE)
            values[value / 64] &= ~((uint64_t)1 << value % 64);
        else if (answer == FY_SATISFIABLE)
            note_win(self);
    }
    return FY_OK;
}

/* An ending that has no goal is worth 0, and one whose goals escape might be worth anything. No wire shows those. */
static bool wires_show_every_win(const fy_circuit *circuit, const fy_invariants *invariants, int goal) {
    fy_wire escape = circuit->escapes[FY_CONE_GOAL];
    return goal > 0 && (invariants->closed || escape == FY_LOW || escape == circuit->escapes[FY_CONE_LEGAL]);
}

fy_status fy_keep_winning_values(const fy_state_variables *variables, const fy_circuit *circuit, int goal,
                                 uint64_t *values, double *work, const fy_budget *budget, fy_error *error) {
    if (!wires_show_every_win(circuit, variables->invariants, goal))
        return FY_OK;
    inquiry self = {variables, circuit, fy_sat_new(), FY_ALLOCATE(fy_wire, circuit->gates.count),
                    .seen = FY_ALLOCATE(bool, variables->values.count)};
    fy_status status =
        self.sat && self.literals && self.seen ? require_win(&self, goal, error) : fy_out_of_memory(error);
    if (status == FY_OK)
        status = ask_of_values(&self, values, budget, error);
    *work += (double)self.visits * WORK_A_VISIT;
    fy_sat_free(self.sat);
    free(self.literals);
    free(self.seen);
    return status;
}
