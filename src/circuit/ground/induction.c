/* Each pass takes the claims that are left for certain, which keeps the solver's problem small. Whatever it breaks
 * would break all the more without them. */
#include "circuit/ground/induction.h"

#include "circuit/ground/wiring.h"
#include "circuit/sat.h"

enum {
    /* The solver's work, in the evaluator's steps. */
    STEPS_PER_CONFLICT = 512,
    STEPS_PER_WIRE = 8,
    MOST_PASSES = 48,     /* A counter takes one for each of its values. */
    MANY_CONFLICTS = 512, /* Between two reports of progress. */
    FEW_CONFLICTS = 64,   /* A pass that must be followed by another anyway is left when a search takes more. */
};

typedef struct {
    const fy_formula *formula;
    fy_claims *claims;
    uint64_t *steps, last_step;
    fy_budget budget;

    fy_sat *sat;
    size_t variables;
    fy_u32_vector literals; /* By claim: that it holds, then that it breaks. */
    fy_u32_vector chosen;   /* By claim: that it is the one to break. */
    bool weakened;          /* A claim that this pass relies on has been dropped. */
} induction;

/* A wire is its own literal. A recursion may take any fixed point, of which the true one is one. */
static bool encode_gates(induction *self, const fy_circuit *circuit) {
    fy_u32_vector clause = {0};
    bool room = true;
    for (size_t node = 1; room && node < circuit->gates.count; node++) {
        fy_wire wire = fy_sat_variable(self->sat);
        fy_gate gate = circuit->gates.items[node];
        bool is_feedback = gate.kind == FY_GATE_FEEDBACK;
        const fy_wire *inputs =
            is_feedback ? &circuit->feedbacks.items[gate.index].source : fy_gate_inputs(circuit, gate);
        clause.count = 0;
        for (uint32_t i = 0; room && i < (is_feedback ? 1U : gate.count); i++) {
            FY_SAT_REQUIRE(self->sat, fy_not(wire), inputs[i]);
            room = FY_PUSH(&clause, fy_not(inputs[i]));
        }
        room = room && FY_PUSH(&clause, wire);
        if (inputs)
            fy_sat_require(self->sat, clause.items, clause.count);
    }
    self->variables = circuit->gates.count;
    *self->steps += self->formula->nodes.count + STEPS_PER_WIRE * circuit->inputs.count;
    free(clause.items);
    return room;
}

/* It goes by way of gates, in which what the rules derive twice is one variable, and inputs that are claimed to be
 * false fall away. */
static bool encode_formula(induction *self) {
    size_t count = self->formula->inputs;
    fy_wire *inputs = FY_ALLOCATE(fy_wire, count);
    bool room = inputs && FY_RESIZE(&self->literals, 2 * self->claims->count);
    for (size_t i = 0; room && i < count; i++)
        inputs[i] = fy_fact_wire(i);
    for (size_t i = 0; room && i < self->claims->count; i++) {
        fy_claim claim = self->claims->items[i].dropped ? (fy_claim){.holds = FY_ALWAYS} : self->claims->items[i];
        if (claim.holds % 2 == 1 && claim.holds > FY_ALWAYS && claim.holds / 2 <= count)
            inputs[claim.holds / 2 - 1] = FY_LOW;
        self->literals.items[2 * i] = claim.holds;
        self->literals.items[2 * i + 1] = claim.breaks;
    }
    fy_circuit circuit = {.facts.count = count};
    fy_gate_builder builder;
    fy_start_building(&builder, &circuit);
    builder.failed |= !room;
    fy_translate(self->formula, inputs, &self->literals, &builder);
    room = fy_finish_building(&builder) && encode_gates(self, &circuit);
    fy_circuit_free(&circuit);
    free(inputs);
    return room;
}

static bool encode(induction *self) {
    if (!encode_formula(self) || !FY_RESIZE(&self->chosen, self->claims->count))
        return false;
    for (size_t i = 0; i < self->claims->count; i++) {
        self->chosen.items[i] = self->literals.items[2 * i + 1] == FY_LOW ? FY_LOW : fy_sat_variable(self->sat);
        FY_SAT_REQUIRE(self->sat, self->literals.items[2 * i]);
        FY_SAT_REQUIRE(self->sat, fy_not(self->chosen.items[i]), self->literals.items[2 * i + 1]);
    }
    fy_sat_require(self->sat, self->chosen.items, self->chosen.count);
    return true;
}

static void drop_broken(induction *self) {
    for (size_t i = 0; i < self->claims->count; i++) {
        fy_claim *claim = &self->claims->items[i];
        if (claim->dropped || !fy_sat_value(self->sat, self->literals.items[2 * i + 1]))
            continue;
        claim->dropped = true;
        self->weakened |= claim->holds != FY_ALWAYS;
        FY_SAT_REQUIRE(self->sat, fy_not(self->chosen.items[i]));
    }
}

static fy_status run_pass(induction *self, fy_sat_answer *answer, fy_error *error) {
    if (!self->sat || !encode(self))
        return fy_out_of_memory(error);
    self->weakened = false;
    for (*answer = FY_UNDECIDED; *answer != FY_UNSATISFIABLE && *self->steps < self->last_step;) {
        uint64_t before = fy_sat_conflicts(self->sat);
        uint64_t allowed = self->weakened ? FEW_CONFLICTS : MANY_CONFLICTS;
        FY_TRY(fy_sat_solve(self->sat, before + allowed, &self->budget, answer, error));
        *self->steps += (fy_sat_conflicts(self->sat) - before) * STEPS_PER_CONFLICT + 2 * self->variables;
        if (*answer == FY_SATISFIABLE)
            drop_broken(self);
        else if (self->weakened)
            break;
    }
    return FY_OK;
}

fy_status fy_induce(const fy_formula *formula, fy_claims *claims, uint64_t *steps, uint64_t last_step,
                    const fy_budget *budget, bool *settled, fy_error *error) {
    induction self = {formula, claims, steps, last_step, .budget = budget ? *budget : (fy_budget){0}, .weakened = true};
    self.budget.memory = 0; /* The formula has been charged for it. */
    fy_sat_answer answer = FY_UNDECIDED;
    fy_status status = FY_OK;
    for (unsigned pass = 0; status == FY_OK && self.weakened && *steps < last_step && pass < MOST_PASSES; pass++) {
        self.sat = fy_sat_new();
        status = run_pass(&self, &answer, error);
        fy_sat_free(self.sat);
    }
    *settled = answer == FY_UNSATISFIABLE && !self.weakened;
    free(self.literals.items);
    free(self.chosen.items);
    return status;
}
