/* Walks down a Monte Carlo tree to what is most worth looking at next, and carries the findings back up. */
#ifndef FY_SEARCH_MCTS_DESCENT_H
#define FY_SEARCH_MCTS_DESCENT_H

#include "search/mcts/tree.h"

/* A simultaneous node has one step for each role. */
typedef struct {
    uint32_t node, arm;
} fy_visit;

typedef FY_VECTOR(fy_visit) fy_visit_vector;

typedef enum {
    FY_DESCENT_OPEN,    /* Its last joint move has no node yet. Its steps are pending until it is backed up. */
    FY_DESCENT_SETTLED, /* It met a proven node, and has been backed up. */
    FY_DESCENT_BLOCKED, /* Other descents are looking at all that it could have. */
    FY_DESCENT_FAILED,  /* Memory ran out. */
} fy_descent;

/* Appends the steps of an open descent from `root`, which is not proven. Any other kind leaves none. */
fy_descent fy_mcts_descend(fy_mcts_tree *tree, uint32_t root, fy_random *random, fy_visit_vector *steps);

/* The joint move with which a descent ends. */
void fy_mcts_last_move(const fy_mcts_tree *tree, const fy_visit *steps, size_t count, fy_move *joint_move);

/* Ends a descent, whose last joint move led to `child`. FY_NO_STATE calls it off. False when memory runs out. */
bool fy_mcts_back_up(fy_mcts_tree *tree, const fy_visit *steps, size_t count, uint32_t child);

/* The arm that a role should play, at a node that has some. */
uint32_t fy_mcts_best_arm(fy_mcts_tree *tree, uint32_t node, size_t role);

#endif
