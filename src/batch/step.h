/* The parts of a step. Those on the circuit take up to `blocks_at_once` blocks, and those by the rules one game. */
#ifndef FY_BATCH_STEP_H
#define FY_BATCH_STEP_H

#include "batch/batch.h"

/* From the facts of the moving games: their legal moves, whether they are over, and if so their goals. */
fy_status fy_survey_blocks(fy_batch *batch, fy_block *blocks, size_t count, fy_error *error);

/* False when memory runs out. */
bool fy_open_batch_lanes(fy_batch *batch);
void fy_close_batch_lanes(fy_batch *batch);

/* Advancing makes `next->facts` from `now->facts` and `next->played`, and by the rules `next->percepts` too. Surveying
 * makes `legal`, and `over` for terminal states. Scoring reads the latest survey, of which the block was number
 * `index`, for the games that have `ended`. */
void fy_advance_on_circuit(fy_batch *batch, const fy_block *now, fy_block *next, size_t count);
void fy_survey_on_circuit(fy_batch *batch, fy_block *blocks, size_t count);
void fy_score_on_circuit(fy_batch *batch, fy_block *block, size_t index, uint64_t ended);

fy_status fy_advance_by_rules(fy_batch *batch, const fy_block *now, fy_block *next, unsigned game, fy_error *error);
fy_status fy_survey_by_rules(fy_batch *batch, fy_block *block, unsigned game, fy_error *error);
fy_status fy_score_by_rules(fy_batch *batch, fy_block *block, unsigned game, fy_error *error);

#endif
