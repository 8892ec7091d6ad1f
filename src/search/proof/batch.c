#include "search/proof/batch.h"

#include "search/core/expand.h"

bool fy_proof_batch_start(fy_proof_batch *batch, const fy_proof_aids *aids, uint64_t seed, const fy_budget *budget) {
    size_t words = aids->playing->state_words, findings_words = fy_findings_words(aids->outlook);
    *batch = (fy_proof_batch){aids->playing,
                              aids->outlook,
                              words,
                              findings_words,
                              2 * words + findings_words,
                              .machine = fy_machine_new(aids->playing, seed, budget)};
    return batch->machine && (aids->symmetry.order <= 1 || (batch->reducer = fy_reducer_new(&aids->symmetry))) &&
           (!aids->outlook || fy_lanes_open(&batch->lanes, &aids->outlook->code, seed));
}

static fy_packing states_packing(const fy_proof_batch *batch, size_t count) {
    return (fy_packing){batch->words, count, batch->outlook->code.first_fact,
                        (uint32_t)batch->outlook->circuit.facts.count};
}

static void survey_lanes(const fy_proof_batch *batch, size_t count, uint64_t *findings) {
    const fy_lanes *lanes = &batch->lanes;
    fy_packing packing = {batch->findings_words, count, FY_SLOT_TERMINAL, batch->outlook->bits};
    lanes->kernel->run(lanes, lanes->code->survey);
    lanes->kernel->store(lanes, packing, findings);
}

static fy_status survey_by_machine(fy_proof_batch *batch, const uint64_t *states, size_t count, uint64_t *findings,
                                   fy_error *error) {
    FY_TRY(fy_machine_survey(batch->machine, states, count, &batch->survey, error));
    for (size_t i = 0; i < count; i++) {
        const uint32_t *first_move = batch->survey.first_move.items + 2 * i;
        findings[i] = batch->survey.terminal.items[i];
        for (size_t role = 0; role < 2; role++)
            findings[i] |= (uint64_t)FY_MIN(first_move[role + 1] - first_move[role], (uint32_t)FY_MOST_COUNTED)
                           << fy_count_place(FY_COUNT_MOVES, role);
    }
    return FY_OK;
}

fy_status fy_proof_batch_record(fy_proof_batch *batch, const uint64_t *state, uint64_t *record, fy_error *error) {
    uint64_t *findings = record + batch->words, *key = findings + batch->findings_words;
    memcpy(record, state, batch->words * sizeof *state);
    memcpy(key, state, batch->words * sizeof *state);
    if (batch->reducer)
        fy_reduce(batch->reducer, state, 1, key);
    if (!batch->outlook)
        return survey_by_machine(batch, state, 1, findings, error);
    batch->lanes.kernel->load(&batch->lanes, states_packing(batch, 1), state, NULL);
    survey_lanes(batch, 1, findings);
    return FY_OK;
}

void fy_proof_batch_clear(fy_proof_batch *batch) {
    batch->parents.count = batch->states.count = batch->edge_count = 0;
}

static bool reserve_edges(fy_proof_batch *batch, size_t more) {
    return FY_RESERVE(&batch->moves, 2 * (batch->edge_count + more)) &&
           FY_RESERVE(&batch->picks, batch->edge_count + more);
}

static void add_edge(fy_proof_batch *batch, size_t parent, size_t mover, fy_move own, fy_move other) {
    batch->moves.items[2 * batch->edge_count + mover] = own;
    batch->moves.items[2 * batch->edge_count + !mover] = other;
    batch->picks.items[batch->edge_count++] = (uint32_t)parent;
}

/* The first bit from `from` on that is set. There is one. */
static uint32_t next_bit(const uint64_t *words, uint32_t from) {
    uint64_t bits = words[from / 64] >> from % 64;
    while (!bits)
        bits = words[(from = (from | 63) + 1) / 64];
    return from + (uint32_t)__builtin_ctzll(bits);
}

static bool list_edges(fy_proof_batch *batch, const uint64_t *findings, size_t mover) {
    const fy_outlook *outlook = batch->outlook;
    uint32_t first = outlook->first_move + outlook->moves[mover], end = outlook->first_move + outlook->moves[mover + 1];
    fy_move other = next_bit(findings, outlook->first_move + outlook->moves[!mover]) - outlook->first_move;
    if (!reserve_edges(batch, end - first))
        return false;
    uint64_t wanted = UINT64_MAX << first % 64;
    for (uint32_t word = first / 64; 64 * word < end; word++, wanted = UINT64_MAX)
        for (uint64_t bits = findings[word] & wanted; bits; bits &= bits - 1) {
            uint32_t bit = 64 * word + (uint32_t)__builtin_ctzll(bits);
            if (bit < end)
                add_edge(batch, batch->parents.count, mover, bit - outlook->first_move, other);
        }
    return true;
}

fy_status fy_proof_batch_add(fy_proof_batch *batch, const uint64_t *record, fy_error *error) {
    size_t words = batch->words;
    const uint64_t *findings = record + words;
    bool chooses[] = {fy_counted(findings, FY_COUNT_MOVES, 0) > 1, fy_counted(findings, FY_COUNT_MOVES, 1) > 1};
    fy_proof_batch_parent parent = {(uint32_t)batch->edge_count, 0, chooses[1], chooses[0] && chooses[1]};
    FY_NEED(!batch->outlook || parent.simultaneous || list_edges(batch, findings, parent.mover), error);
    parent.edge_count = (uint32_t)batch->edge_count - parent.first_edge;
    FY_NEED(FY_PUSH(&batch->parents, parent) && FY_RESERVE(&batch->states, batch->states.count + words), error);
    for (size_t i = 0; i < words; i++)
        batch->states.items[batch->states.count++] = record[i];
    return FY_OK;
}

static bool reserve_children(fy_proof_batch *batch) {
    return FY_RESIZE(&batch->children, batch->edge_count * batch->words) &&
           FY_RESIZE(&batch->findings, batch->edge_count * batch->findings_words) &&
           FY_RESIZE(&batch->keys, batch->children.count) && FY_RESIZE(&batch->hashes, batch->edge_count);
}

static void find_keys(fy_proof_batch *batch, const fy_proof_table *table, size_t first, size_t count) {
    if (batch->reducer)
        fy_reduce(batch->reducer, fy_child_at(batch, first), count, batch->keys.items + first * batch->words);
    for (size_t edge = first; edge < first + count; edge++) {
        batch->hashes.items[edge] = fy_proof_hash(fy_key_at(batch, edge), batch->words);
        fy_proof_table_prefetch(table, batch->hashes.items[edge]);
    }
}

/* The keys come before the survey, during which their buckets arrive. */
static void play_lanes(fy_proof_batch *batch, const fy_proof_table *table, size_t first, size_t count) {
    const fy_lanes *lanes = &batch->lanes;
    size_t words = lanes->kernel->lanes / 64;
    uint64_t *rows = fy_slot_words(lanes, lanes->code->first_row);
    const fy_move *moves = batch->moves.items + 2 * first;
    memset(rows, 0, batch->outlook->moves[2] * words * sizeof *rows);
    for (size_t lane = 0; lane < count; lane++)
        for (size_t role = 0; role < 2; role++)
            rows[moves[2 * lane + role] * words + lane / 64] |= (uint64_t)1 << lane % 64;
    fy_packing states = states_packing(batch, count);
    lanes->kernel->load(lanes, states, batch->states.items, batch->picks.items + first);
    lanes->kernel->run(lanes, lanes->code->advance);
    lanes->kernel->store(lanes, states, batch->children.items + first * states.words);
    find_keys(batch, table, first, count);
    survey_lanes(batch, count, batch->findings.items + first * batch->findings_words);
}

static fy_status play_by_machine(fy_proof_batch *batch, const fy_proof_table *table, fy_error *error) {
    const fy_survey *survey = &batch->survey;
    size_t words = batch->words;
    FY_TRY(fy_machine_survey(batch->machine, batch->states.items, batch->parents.count, &batch->survey, error));
    FY_NEED(reserve_edges(batch, survey->moves.count), error);
    for (size_t i = 0; i < batch->parents.count; i++) {
        fy_proof_batch_parent *parent = &batch->parents.items[i];
        const uint32_t *first_move = survey->first_move.items + 2 * i;
        size_t mover = parent->mover;
        parent->first_edge = (uint32_t)batch->edge_count;
        parent->edge_count = parent->simultaneous ? 0 : first_move[mover + 1] - first_move[mover];
        for (size_t choice = 0; choice < parent->edge_count; choice++)
            add_edge(batch, i, mover, survey->moves.items[first_move[mover] + choice],
                     survey->moves.items[first_move[!mover]]);
    }
    FY_NEED(reserve_children(batch) && FY_RESIZE(&batch->sources, batch->children.count), error);
    for (size_t edge = 0; edge < batch->edge_count; edge++)
        for (size_t i = 0; i < words; i++)
            batch->sources.items[edge * words + i] = batch->states.items[batch->picks.items[edge] * words + i];
    FY_TRY(fy_machine_advance(batch->machine, batch->sources.items, batch->moves.items, batch->edge_count,
                              batch->children.items, error));
    find_keys(batch, table, 0, batch->edge_count);
    return survey_by_machine(batch, batch->children.items, batch->edge_count, batch->findings.items, error);
}

fy_status fy_proof_batch_play(fy_proof_batch *batch, const fy_proof_table *table, fy_error *error) {
    if (!batch->outlook)
        return play_by_machine(batch, table, error);
    FY_NEED(reserve_children(batch), error);
    for (size_t first = 0; first < batch->edge_count; first += batch->engine->lanes)
        play_lanes(batch, table, first, FY_MIN(batch->edge_count - first, batch->engine->lanes));
    return FY_OK;
}

bool fy_proof_batch_goals(const fy_proof_batch *batch, size_t edge, int *goals) {
    uint32_t counts[2] = {0};
    if (!batch->outlook) {
        memcpy(goals, batch->survey.goals.items + 2 * edge, 2 * sizeof *goals);
        memcpy(counts, batch->survey.goal_counts.items + 2 * edge, sizeof counts);
        return counts[0] <= 1 && counts[1] <= 1;
    }
    const fy_circuit *game = batch->engine->circuit;
    const uint64_t *findings = fy_findings_at(batch, edge);
    goals[0] = goals[1] = 0;
    for (size_t i = 0, bit = batch->outlook->first_goal; i < game->goals.count; i++, bit++)
        if (findings[bit / 64] >> bit % 64 & 1) {
            goals[game->goals.items[i].role] = game->goals.items[i].value;
            counts[game->goals.items[i].role]++;
        }
    return counts[0] <= 1 && counts[1] <= 1;
}

void fy_proof_batch_free(fy_proof_batch *batch) {
    fy_machine_free(batch->machine);
    fy_reducer_free(batch->reducer);
    fy_lanes_close(&batch->lanes);
    free(batch->parents.items);
    free(batch->moves.items);
    free(batch->children.items);
    free(batch->findings.items);
    free(batch->keys.items);
    free(batch->hashes.items);
    free(batch->states.items);
    free(batch->sources.items);
    free(batch->picks.items);
    fy_survey_free(&batch->survey);
    *batch = (fy_proof_batch){0};
}
