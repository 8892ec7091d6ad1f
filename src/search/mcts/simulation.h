/* A first look at every move in a batch of states: where it leads, and how random games go from there. */
#ifndef FY_SEARCH_MCTS_SIMULATION_H
#define FY_SEARCH_MCTS_SIMULATION_H

#include "base/random.h"
#include "search/core/expand.h"
#include "search/core/valuation.h"
#include "search/mcts/move_model.h"

typedef enum {
    FY_MOVE_UNPLAYED, /* The budget ran out first, so it has no values. */
    FY_MOVE_PLAYED,   /* Its values are mean goals, which the model may have smoothed. */
    FY_MOVE_ENDED,    /* It leads to a terminal state, whose goals are its values. */
} fy_move_result;

/* A branch is one joint move. A state gets as many as its widest role has moves, so that each move is in at least one:
 * when roles take turns, that is every joint move. */
typedef struct {
    const fy_engine *engine;
    fy_machine *machine; /* Its own. */
    fy_random random;
    fy_move_model model; /* Only on a circuit. */

    fy_survey survey;           /* Of the batch. */
    fy_u32_vector first_branch; /* By state, with one entry more. */
    FY_VECTOR(uint8_t) kinds;   /* By branch. */
    fy_u32_vector picks;        /* By branch, then role: the move's place among that role's. */
    FY_VECTOR(float) values;    /* By branch, then role. */
    FY_VECTOR(float) gains;     /* Likewise: what the model expects of it, or 0. */
    uint64_t games, moves;      /* Played in all batches so far, the branches themselves included. */
    bool ambiguous;             /* Some branch so far has ended with several goals for a role. */

    fy_u32_vector joint_moves, unended;
    fy_u64_vector parents, children;
    fy_survey outcomes;
    FY_VECTOR(int64_t) goal_sums;
} fy_simulation;

/* The budget is borrowed. Free *simulation whatever the result. False when memory runs out. */
bool fy_simulation_start(fy_simulation *simulation, const fy_engine *engine, fy_random *seeds, const fy_budget *budget);
void fy_simulation_free(fy_simulation *simulation);

/* Spends about `games` random games on each state, and at least one on each branch. If the budget runs out during
 * those games, that is no failure. */
fy_status fy_simulate(fy_simulation *simulation, const uint64_t *states, size_t count, uint32_t games, fy_error *error);

#endif
