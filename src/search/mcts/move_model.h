/* Quick guesses at what moves gain, learnt from random games as the search goes. A branch's few games cannot tell a
 * capture from a quiet move, but a model pools the evidence of millions. It has two parts. Each fact of a circuit has
 * a weight, and a move gains those of the facts that it adds, less those that it removes. And growth, the change in the
 * number of facts, has a slope, which is how material shows in many games. */
#ifndef FY_SEARCH_MCTS_MOVE_MODEL_H
#define FY_SEARCH_MCTS_MOVE_MODEL_H

#include "game/engine.h"

typedef struct {
    double covariance, variance;
} fy_slope;

/* A zeroed model is empty. */
typedef struct {
    size_t roles, words;
    float *weights;    /* By fact, then role. */
    uint32_t *lessons; /* By fact: how often its weights were corrected. */
    fy_slope *slopes;  /* By mover, then role. */

    /* Of the siblings in hand. */
    fy_u32_vector changes;
    FY_VECTOR(struct fy_difference) differences;
} fy_move_model;

/* The moves of one role from one state. Child i has row `rows[i]` of the last two arrays, with a column for each role.
 */
typedef struct {
    size_t mover;
    const uint64_t *parent, *children;
    size_t count;
    const uint32_t *rows;
    float *values; /* The mean goals of the random games from each child. */
    float *gains;
} fy_siblings;

/* For an engine with a circuit. Free *model whatever the result. False when memory runs out. */
bool fy_move_model_start(fy_move_model *model, const fy_engine *engine);
void fy_move_model_free(fy_move_model *model);

/* Learns from the siblings' values, and takes most of the noise out of them. Sets their gains to what each is thought
 * to gain over the average of them in good play. */
fy_status fy_move_model_update(fy_move_model *model, const fy_siblings *siblings, fy_error *error);

#endif
