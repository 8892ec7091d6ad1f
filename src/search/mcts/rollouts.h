/* A first look at every move in a batch of states: where it leads, and how random games go from there. */
#ifndef FY_SEARCH_MCTS_ROLLOUTS_H
#define FY_SEARCH_MCTS_ROLLOUTS_H

#include "base/random.h"
#include "search/core/expand.h"
#include "search/core/valuation.h"
#include "search/mcts/move_model.h"

typedef enum {
    FY_ROLLOUT_UNPLAYED, /* The budget ran out first, so it has no values. */
    FY_ROLLOUT_PLAYED,   /* Its values are mean goals, which the model may have smoothed. */
    FY_ROLLOUT_ENDED,    /* It leads to a terminal state, whose goals are its values. */
} fy_rollout_kind;

/* A rollout is one joint move. A state gets as many as its widest role has moves, so that each move is in at least one:
 * when roles take turns, that is every joint move. */
typedef struct {
    const fy_engine *engine;
    fy_machine *machine; /* Its own. */
    fy_random random;
    fy_move_model model; /* Only on a circuit. */

    fy_survey survey;            /* Of the batch. */
    fy_u32_vector first_rollout; /* By state, with one entry more. */
    FY_VECTOR(uint8_t) kinds;    /* By rollout. */
    fy_u32_vector picks;         /* By rollout, then role: the move's place among that role's. */
    FY_VECTOR(float) values;     /* By rollout, then role. */
    FY_VECTOR(float) gains;      /* Likewise: what the model expects of it, or 0. */
    uint64_t games, moves;       /* Played in all batches so far, the rollouts themselves included. */
    bool ambiguous;              /* Some rollout so far has ended with several goals for a role. */

    fy_u32_vector joint_moves, unended;
    fy_u64_vector parents, children;
    fy_survey outcomes;
    FY_VECTOR(int64_t) goal_sums;
} fy_rollouts;

/* The budget is borrowed. Free *rollouts whatever the result. False when memory runs out. */
bool fy_rollouts_start(fy_rollouts *rollouts, const fy_engine *engine, fy_random *seeds, const fy_budget *budget);
void fy_rollouts_free(fy_rollouts *rollouts);

/* Spends about `games` random games on each state, and at least one on each rollout. If the budget runs out during
 * those games, that is no failure. */
fy_status fy_roll_out(fy_rollouts *rollouts, const uint64_t *states, size_t count, uint32_t games, fy_error *error);

#endif
