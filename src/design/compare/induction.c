/* Proves two circuits the same game by induction over the moves. The claim of step.h holds at the start, and the games
 * agree there. The solver looks for a pair of states that keeps the claim and in which the games agree, and a legal
 * move after which that is no longer so. If there is none, the games are the same. If the move parts a class, the class
 * is split and the solver is asked again. */
#include "design/compare/step.h"
#include "search/bounds/encode.h"
#include "search/bounds/invariants.h"

typedef struct {
    fy_comparer *comparer;
    fy_step step;
    fy_invariants invariants[FY_SIDES];
    uint64_t conflicts; /* That the attempt in hand has left. */
    bool proven;
} prover;

/* The invariants hold as far as play has come with no escape, and the induction shows that it has none. */
static fy_status encode(prover *self, fy_sat *sat, fy_wire *literals, fy_error *error) {
    fy_step *step = &self->step;
    const fy_circuit *joint = &step->product.joint;
    for (size_t i = 0; i < step->class_count; i++)
        literals[fy_wire_node(fy_fact_wire(i))] = fy_sat_variable(sat);
    FY_TRY(fy_encode_circuit(sat, joint, NULL, literals, error));
    fy_wire moved = fy_encode_move(sat, joint, literals);
    FY_SAT_REQUIRE(sat, moved);
    FY_SAT_REQUIRE(sat, fy_not(fy_literal_of(literals, step->disagreement)));
    FY_SAT_REQUIRE(sat, fy_literal_of(literals, step->failure));
    for (size_t side = 0; side < FY_SIDES; side++) {
        fy_wire *by_node = step->product.wires[side]; /* The copy has no more use for them. */
        for (size_t i = 0; i < step->product.circuits[side]->facts.count; i++)
            by_node[fy_wire_node(fy_fact_wire(i))] = fy_literal_of(literals, fy_step_fact(step, step->first[side] + i));
        FY_TRY(fy_require_invariants(sat, &self->invariants[side], by_node, error));
    }
    return FY_OK;
}

static fy_status ask(prover *self, bool *split, fy_error *error) {
    FY_TRY(fy_step_build(&self->step, error));
    fy_sat *sat = fy_sat_new();
    fy_wire *literals = FY_ALLOCATE(fy_wire, self->step.product.joint.gates.count);
    fy_sat_answer answer = FY_UNDECIDED;
    fy_status status = sat && literals ? encode(self, sat, literals, error) : fy_out_of_memory(error);
    if (status == FY_OK)
        status = fy_sat_solve(sat, self->conflicts, &self->comparer->budget, &answer, error);
    if (status == FY_OK)
        self->conflicts -= FY_MIN(self->conflicts, fy_sat_conflicts(sat));
    *split = status == FY_OK && answer == FY_SATISFIABLE && fy_step_split_classes(&self->step, sat, literals);
    self->proven = status == FY_OK && answer == FY_UNSATISFIABLE;
    fy_sat_free(sat);
    free(literals);
    return status;
}

/* If the solver's move parts no class, then smaller classes would not rule it out either. */
static fy_status attempt(prover *self, bool by_name, uint64_t conflicts, fy_error *error) {
    self->conflicts = conflicts;
    FY_TRY(fy_step_guess_classes(&self->step, by_name, error));
    for (bool split = true; split;)
        FY_TRY(ask(self, &split, error));
    return FY_OK;
}

/* Most edits need no invariants. Names are a quick way to tell apart the facts that random play never changed, but they
 * may mislead, and they lose the claim that such facts never do change. */
static fy_status prove(prover *self, uint64_t conflicts, fy_error *error) {
    fy_comparer *comparer = self->comparer;
    FY_TRY(fy_step_start(&self->step, comparer, error));
    FY_TRY(attempt(self, true, FY_MIN(conflicts, (uint64_t)FY_FEW_CONFLICTS), error));
    for (size_t side = 0; side < FY_SIDES && !self->proven; side++) {
        const fy_engine *engine = comparer->engines[side];
        FY_TRY(fy_invariants_find(&self->invariants[side], engine, engine->start, &comparer->budget, error));
    }
    if (!self->proven)
        FY_TRY(attempt(self, true, conflicts, error));
    return self->proven ? FY_OK : attempt(self, false, conflicts, error);
}

fy_status fy_prove_same(fy_comparer *comparer, uint64_t most_conflicts, fy_error *error) {
    if (comparer->result->verdict != FY_GAMES_UNDECIDED)
        return FY_OK;
    prover self = {.comparer = comparer};
    fy_status status = prove(&self, most_conflicts, error);
    if (self.proven)
        fy_give_verdict(comparer, FY_GAMES_SAME, FY_BY_INDUCTION);
    for (size_t side = 0; side < FY_SIDES; side++)
        fy_invariants_free(&self.invariants[side]);
    fy_step_free(&self.step);
    return status;
}
