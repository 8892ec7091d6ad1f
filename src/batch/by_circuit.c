/* Blocks on the circuit. Each is one word of the kernel's vectors, so nothing is transposed. */
#include "batch/step.h"
#include "game/backend.h"
#include "kernel/kernel.h"

bool fy_open_batch_lanes(fy_batch *batch) {
    batch->lanes = FY_ALLOCATE(fy_lanes, 1);
    return batch->lanes && fy_lanes_open(batch->lanes, fy_engine_code(batch->numbering->engine), 0);
}

void fy_close_batch_lanes(fy_batch *batch) {
    if (batch->lanes)
        fy_lanes_close(batch->lanes);
    free(batch->lanes);
}

static uint64_t *word_of(const fy_batch *batch, size_t slot, size_t index) {
    return fy_slot_words(batch->lanes, slot) + index;
}

static void put(const fy_batch *batch, size_t first_slot, size_t index, const uint64_t *rows, size_t count) {
    uint64_t *words = word_of(batch, first_slot, index);
    for (size_t row = 0, stride = batch->blocks_at_once; row < count; row++)
        words[row * stride] = rows[row];
}

static void get(const fy_batch *batch, size_t first_slot, size_t index, uint64_t *rows, size_t count) {
    const uint64_t *words = word_of(batch, first_slot, index);
    for (size_t row = 0, stride = batch->blocks_at_once; row < count; row++)
        rows[row] = words[row * stride];
}

void fy_advance_on_circuit(fy_batch *batch, const fy_block *now, fy_block *next, size_t count) {
    const fy_code *code = batch->lanes->code;
    const fy_circuit *circuit = code->circuit;
    for (size_t i = 0; i < count; i++) {
        put(batch, code->first_fact, i, now[i].facts, circuit->facts.count);
        put(batch, code->first_row, i, next[i].played, circuit->moves.count);
    }
    batch->lanes->kernel->run(batch->lanes, code->advance);
    for (size_t i = 0; i < count; i++) {
        get(batch, code->first_fact, i, next[i].facts, circuit->facts.count);
        next[i].escaped = *word_of(batch, FY_SLOT_ESCAPES + FY_CONE_NEXT, i) & next[i].moving;
    }
}

void fy_survey_on_circuit(fy_batch *batch, fy_block *blocks, size_t count) {
    const fy_code *code = batch->lanes->code;
    for (size_t i = 0; i < count; i++)
        put(batch, code->first_fact, i, blocks[i].facts, code->circuit->facts.count);
    batch->lanes->kernel->run(batch->lanes, code->survey);
    for (size_t i = 0; i < count; i++) {
        get(batch, code->first_row, i, blocks[i].legal, code->circuit->moves.count);
        blocks[i].over = *word_of(batch, FY_SLOT_TERMINAL, i);
        blocks[i].escaped = *word_of(batch, FY_SLOT_ESCAPES + FY_CONE_LEGAL, i) & blocks[i].moving;
    }
}

/* The goals ascend, so the highest is written last. */
void fy_score_on_circuit(fy_batch *batch, fy_block *block, size_t index, uint64_t ended) {
    const fy_circuit *circuit = batch->lanes->code->circuit;
    block->escaped = *word_of(batch, FY_SLOT_ESCAPES + FY_CONE_GOAL, index) & ended;
    for (uint64_t games = ended; games; games &= games - 1)
        memset(block->goals + fy_first_game(games) * batch->roles, 0, batch->roles * sizeof *block->goals);
    for (size_t i = 0; ended && i < circuit->goals.count; i++) {
        fy_circuit_goal goal = circuit->goals.items[i];
        for (uint64_t games = *word_of(batch, FY_SLOT_GOALS + i, index) & ended; games; games &= games - 1)
            block->goals[fy_first_game(games) * batch->roles + goal.role] = goal.value;
    }
}
