/* Plays every move in a batch of states, for two roles that take turns. It runs the outlook if there is one, and
 * otherwise a machine, whose findings are only one word.
 *
 * A state's *record* is the state, its findings, and its key in the table. The key is the same for all its images under
 * the game's symmetries, which have the same value at the same distance. */
#ifndef FY_SEARCH_PROOF_BATCH_H
#define FY_SEARCH_PROOF_BATCH_H

#include "game/machine.h"
#include "kernel/kernel.h"
#include "search/proof/aids.h"
#include "search/proof/table.h"

typedef struct {
    uint32_t first_edge, edge_count;
    uint8_t mover;     /* The role that has a choice, if either has. */
    bool simultaneous; /* Both have, and then there are no edges. */
} fy_proof_batch_parent;

typedef struct {
    const fy_engine *engine;
    const fy_outlook *outlook;
    size_t words, findings_words, record_words;
    fy_machine *machine;
    fy_reducer *reducer; /* NULL unless the game has symmetries. */
    fy_lanes lanes;

    FY_VECTOR(fy_proof_batch_parent) parents;
    size_t edge_count;
    fy_u32_vector moves; /* By edge, then role. */
    fy_u64_vector children, findings, keys, hashes;

    fy_u64_vector states, sources;
    fy_u32_vector picks; /* By edge: its parent. */
    fy_survey survey;
} fy_proof_batch;

/* It borrows the aids. False when memory runs out; free it either way. */
bool fy_proof_batch_start(fy_proof_batch *batch, const fy_proof_aids *aids, uint64_t seed, const fy_budget *budget);
/* Leaves it zeroed. */
void fy_proof_batch_free(fy_proof_batch *batch);

fy_status fy_proof_batch_record(fy_proof_batch *batch, const uint64_t *state, uint64_t *record, fy_error *error);

void fy_proof_batch_clear(fy_proof_batch *batch);
/* Both roles have a move in the record's state. */
fy_status fy_proof_batch_add(fy_proof_batch *batch, const uint64_t *record, fy_error *error);
/* It also starts to fetch the children's places in the table. */
fy_status fy_proof_batch_play(fy_proof_batch *batch, const fy_proof_table *table, fy_error *error);

/* The highest goals, by role, after an edge that ends the game. False if some role has several. */
bool fy_proof_batch_goals(const fy_proof_batch *batch, size_t edge, int *goals);

static inline const uint64_t *fy_child_at(const fy_proof_batch *batch, size_t edge) {
    return batch->children.items + edge * batch->words;
}

static inline const uint64_t *fy_findings_at(const fy_proof_batch *batch, size_t edge) {
    return batch->findings.items + edge * batch->findings_words;
}

static inline const uint64_t *fy_key_at(const fy_proof_batch *batch, size_t edge) {
    return (batch->reducer ? batch->keys.items : batch->children.items) + edge * batch->words;
}

static inline const uint64_t *fy_key_in(const fy_proof_batch *batch, const uint64_t *record) {
    return record + batch->words + batch->findings_words;
}

/* The parts are a word or two each, for which this is faster than memcpy. */
static inline void fy_copy_record(const fy_proof_batch *batch, size_t edge, uint64_t *record) {
    const uint64_t *child = fy_child_at(batch, edge), *findings = fy_findings_at(batch, edge),
                   *key = fy_key_at(batch, edge);
    size_t words = batch->words, findings_words = batch->findings_words;
    for (size_t i = 0; i < words; i++) {
        record[i] = child[i];
        record[words + findings_words + i] = key[i];
    }
    for (size_t i = 0; i < findings_words; i++)
        record[words + i] = findings[i];
}

#endif
