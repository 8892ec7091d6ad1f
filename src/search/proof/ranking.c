#include "search/proof/ranking.h"

#include "search/core/expand.h"
#include "search/proof/value.h"

/* Guesses. */
static const double proof_share = 0.6;
enum { FIRST_WORK = 100, DEFAULT_MEMORY = 1 << 30 };

typedef struct {
    fy_prover prover;
    fy_expander expander;
    fy_proven_value proof;
    fy_u64_vector states;     /* By move: where it leads or, if the role has no choice, the root. */
    FY_VECTOR(fy_edge) edges; /* Likewise. */
    uint32_t earlier;
} ranker;

static fy_status list_moves(ranker *self, const uint64_t *root, size_t role, fy_error *error) {
    fy_expander *moves = &self->expander;
    size_t words = moves->engine->state_words;
    FY_NEED(moves->machine, error);
    FY_TRY(fy_expander_begin(moves, root, 1, error));
    fy_turn turn = fy_turn_in(&moves->survey, 2, 0);
    self->earlier = turn.mover == role;
    while (!turn.simultaneous && !fy_expander_done(moves)) {
        FY_TRY(fy_expander_next(moves, error));
        for (size_t i = 0; i < moves->count && (self->earlier || self->edges.count == 0); i++) {
            FY_NEED(FY_APPEND(&self->states, self->earlier ? moves->children.items + i * words : root, words), error);
            FY_NEED(FY_PUSH(&self->edges,
                            (fy_edge){.move = fy_engine_move_term(moves->engine, moves->moves.items[2 * i + role])}),
                    error);
        }
    }
    return FY_OK;
}

/* The moves take turns, each twice as long as the last, so that a hard one does not hold up the rest. */
static fy_status prove_moves(ranker *self, size_t role, const fy_budget *budget, fy_error *error) {
    fy_prover *prover = &self->prover;
    bool open = true;
    for (uint64_t work = fy_prover_work(prover, FIRST_WORK); open && !fy_prover_gives_way(prover); work *= 2) {
        open = false;
        for (size_t i = 0; i < self->edges.count; i++) {
            fy_valuation *value = &self->edges.items[i].value;
            if (value->proven)
                continue;
            fy_proof_limits limits = {budget, prover->work + work, .on_trial = true};
            fy_status status = fy_prove_value(prover, self->states.items + i * prover->engine->state_words, &limits,
                                              budget, false, &self->proof, error);
            if (self->proof.proven && self->proof.ends)
                *value = fy_proof_valuation(prover, &self->proof, role, self->earlier);
            FY_TRY(status);
            open |= !value->proven && prover->work >= limits.most_work;
        }
    }
    return FY_OK;
}

static fy_status prove(ranker *self, size_t role, const fy_graph_options *options, fy_error *error) {
    const fy_engine *engine = self->expander.engine;
    fy_budget budget = fy_budget_share(options->budget, proof_share);
    fy_prover_options proving = {options->threads, 0, (budget.memory ? budget.memory : DEFAULT_MEMORY) / 4,
                                 options->tolerant, .builds_wary = true};
    FY_TRY(fy_prover_start(&self->prover, engine, &proving, error));
    if (!fy_prover_applies(&self->prover.endings))
        return FY_OK;
    FY_TRY(list_moves(self, options->root ? options->root : engine->start, role, error));
    return prove_moves(self, role, &budget, error);
}

fy_status fy_rank_with_proofs(const fy_engine *engine, size_t role, size_t max_states, const fy_graph_options *options,
                              fy_ranking *ranking, fy_error *error) {
    if (engine->roles != 2)
        return fy_rank_moves(engine, role, max_states, options, ranking, error);
    ranker self = {.expander = {engine, .machine = fy_machine_new(engine, 0, NULL)}};
    fy_status status = fy_budget_explain(options->budget, prove(&self, role, options, error), error);
    size_t exact = 0, count = self.prover.seen.ambiguous ? 0 : self.edges.count;
    for (size_t i = 0; i < count; i++)
        exact += self.edges.items[i].value.exact;
    fy_prover_free(&self.prover);
    if (status == FY_OK || status == FY_STOPPED)
        status = fy_rank_moves(engine, role, exact > 0 && exact == count ? 1 : max_states, options, ranking, error);
    for (size_t i = 0; status == FY_OK && i < ranking->moves.count; i++)
        for (size_t proven = 0; proven < count; proven++) {
            fy_edge *edge = &ranking->moves.items[i], *better = &self.edges.items[proven];
            if (better->move == edge->move && better->value.proven && !edge->value.exact)
                *edge = *better;
        }
    fy_ranking_sort(ranking);
    fy_machine_free(self.expander.machine);
    fy_expander_free(&self.expander);
    free((void *)self.proof.line.items);
    free(self.states.items);
    free(self.edges.items);
    return status;
}
