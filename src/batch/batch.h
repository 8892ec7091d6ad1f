/* Many games that a caller steps together. They stay bit-sliced between steps, in blocks of 64. The circuit answers for
 * all of a block, and the evaluator for each game whose escape wire is high, or for every game if there is no circuit.
 * include/ferry/batch.h has the contracts of the calls. */
#ifndef FY_BATCH_BATCH_H
#define FY_BATCH_BATCH_H

#include "batch/numbering.h"
#include "batch/rows.h"

enum { FY_NO_MOVE = -1 };

typedef struct {
    size_t first_game, games;
    uint64_t over, stuck;
    uint64_t *facts, *percepts, *legal, *played; /* One after another, with a row for each fact, percept or move. */
    int32_t *goals;                              /* By game, then role. It means nothing until the game is over. */

    /* While the block is being made. */
    uint64_t moving;  /* The games that take part in the step. */
    uint64_t escaped; /* Of those, the ones that the circuit's latest answer does not hold for. */
} fy_block;

typedef struct {
    const fy_numbering *numbering;
    size_t games, roles, block_count;
    fy_random random;
    fy_budget budget;
    size_t failed_game;

    /* A step makes `next` from `now`, and swaps them only if all went well. */
    fy_block *now, *next;
    fy_block *start; /* Every game of it is at the start. */

    struct fy_lanes *lanes; /* NULL without a circuit. */
    size_t blocks_at_once;

    fy_eval *eval;
    fy_term_vector terms, joint_move;
    fy_int_vector scores;
    uint64_t *packed; /* One state. */
    uint64_t *nodes;  /* For fy_perceive. */

    /* What the blocks lie in. */
    fy_block *blocks;
    uint64_t *rows;
    int32_t *goals;
} fy_batch;

/* FY_LIMIT if it would take more than `memory` bytes. *batch may not move. Close it whatever the result. */
fy_status fy_batch_open(fy_batch *batch, const fy_numbering *numbering, size_t games, size_t memory, fy_error *error);
void fy_batch_close(fy_batch *batch);

void fy_batch_seed(fy_batch *batch, uint64_t seed);
void fy_batch_reset(fy_batch *batch, const bool *which);
/* With NULL for `moves`, every role's are rolled. */
fy_status fy_batch_step(fy_batch *batch, const int32_t *moves, const bool *which, fy_error *error);

bool fy_batch_is_over(const fy_batch *batch);
void fy_batch_terminal(const fy_batch *batch, bool *over);
void fy_batch_stuck(const fy_batch *batch, bool *stuck);
void fy_batch_legal(const fy_batch *batch, size_t role, bool *legal);
void fy_batch_observe(const fy_batch *batch, size_t role, bool *seen);
void fy_batch_facts(const fy_batch *batch, bool *facts);
void fy_batch_goals(const fy_batch *batch, int32_t *goals);
void fy_batch_last_moves(const fy_batch *batch, int32_t *moves);
void fy_batch_random_moves(fy_batch *batch, int32_t *moves);
/* Replaces the contents of *facts by those of one game, in the standard order. */
fy_status fy_batch_state(const fy_batch *batch, size_t game, fy_term_vector *facts, fy_error *error);

#endif
