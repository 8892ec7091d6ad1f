/* The memory of a Monte Carlo search. A node is a state at a given ply, so that lines which transpose meet, and yet
 * there are no cycles. Each role's moves at a node have their own statistics, and are called arms. */
#ifndef FY_SEARCH_MCTS_TREE_H
#define FY_SEARCH_MCTS_TREE_H

#include "base/map.h"
#include "search/core/states.h"
#include "search/mcts/simulation.h"

/* When roles take turns, an arm of the mover's is an edge, and holds the values of the node that it leads to. When
 * they choose at once, it holds the mean over all that the others have played against it. */
typedef struct {
    fy_move move;
    uint32_t child;    /* Of an edge: a node, or FY_NO_STATE until it is known. */
    float visits;      /* A branch counts as a fraction of one. */
    uint16_t pending;  /* Descents through it that are not yet backed up. */
    uint16_t distance; /* Of an edge whose values are proven: moves to the end, its own included. Otherwise 0. */
} fy_arm;

typedef struct {
    fy_turn turn;
    uint32_t stamp; /* When a descent last passed. No node is fresher than the one that it was reached from. */
    float visits;
    uint16_t distance; /* Moves to the end, once proven. */
    bool proven;
} fy_mcts_node;

/* A node has the first two of these figures for each role, and an arm all three. */
enum {
    FY_VALUES,   /* The goal that random games lead it to expect. */
    FY_OUTLOOKS, /* What the move model says that it gains from here on, if each mover takes the most: their minimax. */
    FY_GAINS,    /* What the model expects of this one move. */
    FY_NODE_FIGURES = FY_GAINS,
    FY_ARM_FIGURES,
};

typedef struct {
    size_t roles;
    fy_states keys; /* By node: its state, and then its ply in one more word. */
    FY_VECTOR(fy_mcts_node) nodes;
    FY_VECTOR(float) node_values; /* By node, then figure, then role. */
    fy_u32_vector first_arm;      /* By node, then role, with one entry more. */
    FY_VECTOR(fy_arm) arms;
    FY_VECTOR(float) arm_values; /* By arm, then figure, then role. */
    fy_map links;                /* From the hash of a simultaneous node's joint move to its child. */
    uint32_t clock;
    fy_endings endings;
    bool doubtful; /* A node may be called proven on an ambiguous ending, a goal that a float cannot hold, or a role's
 choice between others that it rates alike. That still guides play, but is claimed to nobody. */
    fy_int_vector goals; /* Scratch, by role. */
} fy_mcts_tree;

/* Free *tree whatever the result. False when memory runs out. */
bool fy_mcts_tree_start(fy_mcts_tree *tree, const fy_engine *engine);
void fy_mcts_tree_free(fy_mcts_tree *tree);
size_t fy_mcts_tree_bytes(const fy_mcts_tree *tree);

/* Finds the node with a key, or else makes it from a state of the simulation's batch. False when memory runs out. */
bool fy_mcts_tree_add(fy_mcts_tree *tree, const uint64_t *key, const fy_simulation *simulation, size_t state,
                      uint32_t *node);

/* Keeps *root and the third of the tree that was visited last, and renumbers them. An edge whose child is dropped keeps
 * its values. No descent may be pending. False when memory runs out, and then nothing changes. */
bool fy_mcts_tree_prune(fy_mcts_tree *tree, uint32_t *root);

/* Tells an arm of `node` what a visit of the given weight found. */
void fy_mcts_credit(fy_mcts_tree *tree, uint32_t node, uint32_t arm, const float *values, float weight);
/* Tells an edge what has become of the node that it leads to, apart from its values. */
void fy_mcts_follow_child(fy_mcts_tree *tree, uint32_t arm, uint32_t child);
/* Works out a node's values, and whether they are proven, from its arms. */
void fy_mcts_revalue(fy_mcts_tree *tree, uint32_t node);
/* What a proven edge is worth to a role. */
fy_valuation fy_mcts_valuation(fy_mcts_tree *tree, uint32_t arm, size_t role);
/* The proven edge that the mover likes best, or FY_NO_STATE. */
uint32_t fy_mcts_best_proven(fy_mcts_tree *tree, uint32_t node);

/* Descents, in descent.c. */

/* A simultaneous node has one step for each role. */
typedef struct {
    uint32_t node, arm;
} fy_visit;

typedef FY_VECTOR(fy_visit) fy_visit_vector;

typedef enum {
    FY_DESCENT_OPEN,    /* Its last joint move has no node yet. Its steps are pending until it is backed up. */
    FY_DESCENT_SETTLED, /* It met a proven node, and has been backed up. */
    FY_DESCENT_BLOCKED, /* Other descents are looking at all that it could have. */
} fy_descent;

/* Appends the steps of an open descent from `root`, which is not proven. Any other kind leaves none. */
fy_status fy_mcts_descend(fy_mcts_tree *tree, uint32_t root, fy_random *random, fy_visit_vector *steps,
                          fy_descent *kind, fy_error *error);

/* The joint move with which a descent ends. */
void fy_mcts_last_move(const fy_mcts_tree *tree, const fy_visit *steps, size_t count, fy_move *joint_move);

/* Ends a descent, whose last joint move led to `child`. FY_NO_STATE calls it off. */
fy_status fy_mcts_back_up(fy_mcts_tree *tree, const fy_visit *steps, size_t count, uint32_t child, fy_error *error);

/* The arm that a role should play, at a node that has some. */
uint32_t fy_mcts_best_arm(fy_mcts_tree *tree, uint32_t node, size_t role);

/* A role's arms run from bounds[0] up to bounds[1]. */
static inline const uint32_t *fy_mcts_arms(const fy_mcts_tree *tree, size_t node, size_t role) {
    return tree->first_arm.items + node * tree->roles + role;
}

static inline float *fy_mcts_arm_values(const fy_mcts_tree *tree, size_t arm) {
    return tree->arm_values.items + arm * FY_ARM_FIGURES * tree->roles;
}

static inline float *fy_mcts_arm_outlooks(const fy_mcts_tree *tree, size_t arm) {
    return fy_mcts_arm_values(tree, arm) + FY_OUTLOOKS * tree->roles;
}

static inline float *fy_mcts_node_values(const fy_mcts_tree *tree, size_t node) {
    return tree->node_values.items + node * FY_NODE_FIGURES * tree->roles;
}

#endif
