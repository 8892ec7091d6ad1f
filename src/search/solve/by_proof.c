/* Solves a game of two roles by proof search. */
#include "search/proof/value.h"
#include "search/solve/context.h"

#define METHOD "proof search"

static const double proof_share =
    0.92; /* Of the time. The rest is for a line, by the proof or by self-play. A guess. */

typedef struct {
    fy_solve_context *context;
    uint64_t earlier_states;
    fy_prover prover;
    fy_proven_value proof;
} proving;

static void report(void *argument) {
    proving *self = argument;
    self->context->solution->states = self->earlier_states + self->prover.work;
    fy_solve_report(self->context, METHOD);
}

static fy_status record(proving *self, fy_error *error) {
    fy_solve_context *context = self->context;
    fy_solution *solution = context->solution;
    const fy_proven_value *proof = &self->proof;
    if (memcmp(proof->bounds, context->endings.ranges, sizeof proof->bounds) != 0) {
        FY_NEED(FY_RESIZE(&solution->goal_bounds, 2), error);
        memcpy(solution->goal_bounds.items, proof->bounds, sizeof proof->bounds);
    }
    if (!proof->proven || !proof->ends)
        return FY_OK;
    FY_NEED(FY_ASSIGN(&context->line, &proof->line), error);
    FY_TRY(fy_solve_record(context, METHOD, (int[]){proof->bounds[0].least, proof->bounds[1].least}, error));
    solution->proven = true;
    solution->length_proven = proof->exact;
    solution->shortest = false;
    solution->fewest_moves = proof->fewest_moves;
    solution->most_moves = proof->most_moves;
    return FY_OK;
}

static fy_status prove(proving *self, fy_error *error) {
    fy_solve_context *context = self->context;
    const fy_solve_options *options = context->options;
    const uint64_t *root = context->root.items;
    size_t memory = context->budget.memory / 8 * (context->engine->circuit ? 7 : 2);
    FY_TRY(fy_prover_start(
        &self->prover, context->engine,
        &(fy_prover_options){options->threads, options->seed, memory, options->tolerant, .builds_wary = true}, error));
    fy_budget share = fy_budget_share(&context->budget, proof_share);
    fy_proof_limits limits = {&share, .on_trial = context->proof_turns == 1, .progress = report, self};
    return fy_prove_value(&self->prover, root, &limits, &context->budget, options->shortest, &self->proof, error);
}

fy_status fy_solve_by_proof(fy_solve_context *context, fy_error *error) {
    proving self = {context, .earlier_states = context->solution->states};
    context->proof_turns++;
    fy_status status = prove(&self, error);
    report(&self);
    if ((status == FY_OK || status == FY_STOPPED) && self.prover.machine && record(&self, error) != FY_OK)
        status = FY_MEMORY;
    context->solution->end = context->solution->proven ? FY_SEARCH_FINISHED : FY_TOO_LARGE;
    context->solution->simultaneous |= self.prover.seen.simultaneous;
    context->ambiguous |= self.prover.seen.ambiguous;
    context->suits_table = status == FY_OK && !context->solution->proven;
    context->proof_unfinished = !self.prover.seen.simultaneous && (self.proof.leads[0] + self.proof.leads[1] < 0 ||
                                                                   (self.proof.proven && !self.proof.ends));
    free((void *)self.proof.line.items);
    fy_prover_free(&self.prover);
    return status;
}
