/* Bounded model checking: copies of the step are chained from the start, and the solver is asked for a line on which
 * the last one fails. It has ruled out all shorter lines by then, so a difference that it finds has a shortest line. */
#include "design/compare/step.h"
#include "search/bounds/encode.h"

enum { LONGEST_LINE = 200, MOST_LITERALS = 1 << 23, CONFLICTS_FOR_A_LINE = 100 };

typedef struct {
    fy_comparer *comparer;
    fy_step step;
    fy_sat *sat;
    uint64_t conflicts;     /* That this solver may take. */
    size_t length;          /* The copies that it has. */
    fy_u32_vector literals; /* Of the last copy, by node. */
    fy_u32_vector state;    /* After it, by class. */
    fy_u32_vector moves;    /* By ply, then move of the old circuit. */
} unroller;

static fy_wire in_last_copy(const unroller *self, fy_wire wire) {
    return fy_literal_of(self->literals.items, wire);
}

static fy_status restart(unroller *self, fy_error *error) {
    if (self->sat)
        self->conflicts -= FY_MIN(self->conflicts, fy_sat_conflicts(self->sat));
    fy_sat_free(self->sat);
    FY_NEED(self->sat = fy_sat_new(), error);
    FY_TRY(fy_step_build(&self->step, error));
    FY_NEED(FY_RESIZE(&self->literals, self->step.product.joint.gates.count), error);
    FY_NEED(FY_RESIZE(&self->state, self->step.class_count), error);
    self->literals.items[0] = FY_LOW;
    for (size_t i = 0; i < self->state.count; i++)
        self->state.items[i] = FY_LOW;
    self->length = self->moves.count = 0;
    return FY_OK;
}

/* The copy before it is known not to fail. That stays true when classes are split. */
static fy_status add_copy(unroller *self, fy_error *error) {
    const fy_circuit *joint = &self->step.product.joint;
    FY_TRY(fy_budget_check(&self->comparer->budget, error));
    if (self->length++ > 0)
        FY_SAT_REQUIRE(self->sat, fy_not(in_last_copy(self, self->step.failure)));
    for (size_t i = 0; i < self->state.count; i++)
        self->literals.items[fy_wire_node(fy_fact_wire(i))] = self->state.items[i];
    FY_TRY(fy_encode_circuit(self->sat, joint, NULL, self->literals.items, error));
    fy_wire moved = fy_encode_move(self->sat, joint, self->literals.items);
    FY_SAT_REQUIRE(self->sat, moved);
    for (size_t i = 0; i < self->state.count; i++)
        self->state.items[i] = in_last_copy(self, self->step.class_changed[i]);
    for (size_t move = 0; move < joint->moves.count; move++)
        FY_NEED(FY_PUSH(&self->moves, in_last_copy(self, fy_move_wire(joint, move))), error);
    return FY_OK;
}

static fy_status report(const unroller *self, fy_error *error) {
    const fy_circuit *joint = &self->step.product.joint;
    fy_term_vector *line = &self->comparer->result->line;
    FY_NEED(FY_RESERVE(line, self->length * joint->roles), error);
    line->count = 0;
    for (size_t i = 0; i < self->moves.count; i++)
        if (fy_sat_value(self->sat, self->moves.items[i]))
            line->items[line->count++] = joint->moves.items[i % joint->moves.count].term;
    fy_give_verdict(self->comparer, FY_GAMES_DIFFERENT, FY_BY_UNROLLING);
    return FY_OK;
}

/* No line of the present length fails. If there is no such line at all, then every game has ended in agreement. */
static fy_status clear_length(const unroller *self, fy_error *error) {
    fy_comparer *comparer = self->comparer;
    comparer->result->fewest = FY_MAX(comparer->result->fewest, self->length + 1);
    fy_sat_answer answer = FY_UNDECIDED;
    if (comparer->result->verdict == FY_GAMES_UNDECIDED)
        FY_TRY(fy_sat_solve(self->sat, fy_sat_conflicts(self->sat) + CONFLICTS_FOR_A_LINE, &comparer->budget, &answer,
                            error));
    if (answer == FY_UNSATISFIABLE)
        fy_give_verdict(comparer, FY_GAMES_SAME, FY_BY_UNROLLING);
    return FY_OK;
}

static fy_status unroll(unroller *self, fy_error *error) {
    fy_comparer *comparer = self->comparer;
    FY_TRY(fy_step_start(&self->step, comparer, error));
    comparer->result->fewest = FY_MAX(comparer->result->fewest, (size_t)1);
    FY_TRY(fy_step_guess_classes(&self->step, true, error));
    FY_TRY(restart(self, error));
    for (size_t length = 1; length <= LONGEST_LINE && !fy_comparison_exhaustive(comparer->result);) {
        while (self->length < length)
            FY_TRY(add_copy(self, error));
        if (fy_sat_literals(self->sat) > MOST_LITERALS)
            break;
        fy_sat_answer answer;
        fy_sat_assume(self->sat, in_last_copy(self, self->step.failure));
        FY_TRY(fy_sat_solve(self->sat, self->conflicts, &comparer->budget, &answer, error));
        if (answer == FY_UNSATISFIABLE) {
            FY_TRY(clear_length(self, error));
            length++;
        } else if (answer == FY_UNDECIDED || fy_sat_value(self->sat, in_last_copy(self, self->step.escape))) {
            break;
        } else if (fy_step_split_classes(&self->step, self->sat, self->literals.items)) {
            FY_TRY(restart(self, error));
        } else {
            return report(self, error);
        }
    }
    return FY_OK;
}

fy_status fy_unroll_pairs(fy_comparer *comparer, uint64_t most_conflicts, fy_error *error) {
    unroller self = {comparer, .conflicts = most_conflicts};
    fy_status status = unroll(&self, error);
    fy_sat_free(self.sat);
    fy_step_free(&self.step);
    free(self.literals.items);
    free(self.state.items);
    free(self.moves.items);
    return status;
}
