/* Gives a batch of leaves their moves, and settles those that need no search. */
#include "search/core/ambiguity.h"
#include "search/proof/worker.h"

static fy_verdict judge_ending(const fy_proof_worker *self, size_t edge) {
    fy_proof_question question = self->commons->question;
    int goals[2];
    fy_proof_batch_goals(&self->batch, edge, goals);
    int lead = goals[question.role] - goals[!question.role];
    fy_guarantee guarantee = lead >= question.lead ? (fy_guarantee){lead, 0, question.role}
                                                   : (fy_guarantee){-lead, lead < 0 ? 0 : FY_FOR_EVER, !question.role};
    return (fy_verdict){guarantee, true, .repeats = FY_NO_REPEAT};
}

/* The game does not end within that many moves. */
static fy_verdict unended(const fy_proof_worker *self, uint16_t moves, uint16_t repeats) {
    return (fy_verdict){{0, moves, !self->commons->question.role}, true, .repeats = repeats};
}

fy_verdict fy_judge_child(const fy_proof_worker *worker, size_t edge, uint32_t ply) {
    const fy_proof_batch *batch = &worker->batch;
    const uint64_t *findings = fy_findings_at(batch, edge);
    if (fy_is_terminal(findings))
        return judge_ending(worker, edge);
    if (fy_counted(findings, FY_COUNT_MOVES, 0) == 0 || fy_counted(findings, FY_COUNT_MOVES, 1) == 0)
        return unended(worker, FY_FOR_EVER, FY_NO_REPEAT);
    if (ply >= worker->commons->question.moves)
        return unended(worker, 0, FY_NO_REPEAT);
    return fy_recall(worker, fy_key_at(batch, edge), batch->hashes.items[edge], ply);
}

static fy_verdict judge_repetition(fy_proof_worker *self, const fy_proof_node *node, size_t edge) {
    const fy_proof_batch *batch = &self->batch;
    uint64_t hash = batch->hashes.items[edge];
    for (; node && self->live[hash % FY_LIVE_SLOTS] > 0; node = node->parent)
        if (node->hash == hash &&
            memcmp(fy_key_in(batch, node->record), fy_key_at(batch, edge), batch->words * sizeof hash) == 0) {
            self->seen.cycles = true;
            return unended(self, FY_FOR_EVER, node->ply);
        }
    return (fy_verdict){0};
}

/* Until now an option's place has been its edge. */
static bool keep_options(fy_proof_worker *self, fy_proof_node *node) {
    size_t count = node->options.count, record_words = self->batch.record_words;
    if (!FY_RESERVE(&node->children, count * record_words))
        return false;
    if (count > 1)
        fy_order_begin(self->order, node->record, node->mover);
    for (size_t i = 0; i < count; i++) {
        fy_open_move *option = &node->options.items[i];
        uint64_t *record = node->children.items + i * record_words;
        fy_copy_record(&self->batch, option->place, record);
        option->place = (uint32_t)(i * record_words);
        option->score =
            count > 1 ? fy_score_of(fy_order_rate(self->order, (fy_played_move){node->mover, option->move, record}))
                      : 0;
    }
    return true;
}

static fy_prospect prospect_of(const fy_proof_node *node) {
    const fy_proof_node *parent = node->parent;
    if (!parent || (parent->prospect == FY_IN_DOUBT && parent->failed == 0))
        return FY_IN_DOUBT;
    bool parent_succeeds = parent->prospect == FY_EXPECTED_TO_SUCCEED && parent->failed == 0;
    return parent_succeeds == (parent->mover == node->mover) ? FY_EXPECTED_TO_SUCCEED : FY_EXPECTED_TO_FAIL;
}

/* The root takes the quickest of its known successes, so that a line is not drawn out. */
static fy_status open_node(fy_proof_worker *self, fy_proof_node *node, fy_proof_batch_parent edges) {
    const fy_proof_batch *batch = &self->batch;
    const fy_proof_node *parent = node->parent;
    node->mover = edges.edge_count == 1 && parent ? !parent->mover : edges.mover;
    node->idle = batch->moves.items[2 * edges.first_edge + !node->mover];
    node->prospect = prospect_of(node);
    node->work = edges.edge_count;
    node->against = (fy_guarantee){FY_MOST_LEAD, 0, !node->mover};
    FY_NEED(FY_RESERVE(&node->options, edges.edge_count), self->error);
    bool unbounded = self->commons->question.moves == FY_LONGEST_PROOF;
    fy_verdict best = {0};
    for (uint32_t edge = edges.first_edge; edge < edges.first_edge + edges.edge_count; edge++) {
        fy_move move = batch->moves.items[2 * edge + node->mover];
        fy_verdict result = fy_judge_child(self, edge, node->ply + 1U);
        if (!result.known && unbounded)
            result = judge_repetition(self, node, edge);
        if (!result.known) {
            node->options.items[node->options.count++] =
                (fy_open_move){batch->hashes.items[edge], .move = move, .place = edge};
            continue;
        }
        result = fy_judge_move(node, move, result);
        if (result.known && (!best.known || result.guarantee.moves < best.guarantee.moves))
            best = result;
        if (result.known && parent)
            break;
    }
    if (best.known)
        return fy_proceed(self, node, best);
    FY_NEED(keep_options(self, node), self->error);
    return FY_OK;
}

static fy_status check_ending(fy_proof_worker *self, size_t edge) {
    fy_proof_batch *batch = &self->batch;
    int goals[2];
    bool single = fy_proof_batch_goals(batch, edge, goals);
    self->seen.other_sums |= goals[0] + goals[1] != FY_WIN;
    self->seen.ambiguous |= !single && self->commons->tolerant;
    if (single || self->commons->tolerant)
        return FY_OK;
    FY_TRY(fy_machine_survey(batch->machine, fy_child_at(batch, edge), 1, &batch->survey, self->error));
    return fy_refuse_ambiguous_in(batch->engine, fy_child_at(batch, edge), &batch->survey, self->error);
}

static fy_status play_moves(fy_proof_worker *self) {
    fy_proof_batch *batch = &self->batch;
    fy_proof_batch_clear(batch);
    for (size_t i = 0; i < self->expanded.count; i++) {
        FY_TRY(fy_proof_batch_add(batch, self->expanded.items[i].node->record, self->error));
        self->seen.simultaneous |= batch->parents.items[i].simultaneous;
    }
    FY_TRY(fy_proof_batch_play(batch, &self->commons->table, self->error));
    for (size_t edge = 0; edge < batch->edge_count; edge++)
        if (fy_is_terminal(fy_findings_at(batch, edge)))
            FY_TRY(check_ending(self, edge));
    self->work += batch->edge_count;
    return FY_OK;
}

fy_status fy_expand_leaves(fy_proof_worker *worker) {
    FY_TRY(play_moves(worker));
    for (size_t i = 0; !worker->seen.simultaneous && i < worker->expanded.count; i++)
        if (fy_is_alive(worker->expanded.items[i]))
            FY_TRY(open_node(worker, worker->expanded.items[i].node, worker->batch.parents.items[i]));
    return FY_OK;
}
