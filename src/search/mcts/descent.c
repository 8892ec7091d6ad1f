/* Walks down a Monte Carlo tree to what is most worth looking at next, and carries the findings back up. */
#include "search/mcts/tree.h"

#include "base/hash.h"

#include <math.h>

/* The search's tuned constants were set together, by play against the values before them: that won 66% of 82 games of
 * breakthrough, 63% of 89 of reversi and 46% of 123 of connect four, at 40 to 80 ms a move. Here `exploration` and
 * `outlook_share` are tuned, and the others are guesses. These five are in goal points. */
static const float exploration = 10;
static const float simultaneous_exploration = 40; /* An arm's results then vary with what the others happen to play. */
static const float virtual_loss = 10;             /* Sends the descents of one batch different ways. */
static const float caution = 10;                  /* In the final choice, against an arm that has had few visits. */
static const float jitter = 1;                    /* Keeps roles that choose at once from falling into step. */

/* The share of an arm's promise that is its outlook rather than its value. */
static const float outlook_share = 0.5F;

static float promise_of(const fy_mcts_tree *tree, uint32_t arm, size_t role) {
    return (1 - outlook_share) * fy_mcts_arm_values(tree, arm)[role] +
           outlook_share * fy_mcts_arm_outlooks(tree, arm)[role];
}

/* The open arm with the highest upper confidence bound, or FY_NO_STATE. */
static uint32_t select_arm(const fy_mcts_tree *tree, uint32_t node, size_t role, fy_random *random) {
    const fy_mcts_node *self = &tree->nodes.items[node];
    bool simultaneous = self->turn.simultaneous;
    float bonus = (simultaneous ? simultaneous_exploration : exploration) * sqrtf(logf(self->visits + 1));
    const uint32_t *bounds = fy_mcts_arms(tree, node, role);
    uint32_t best = FY_NO_STATE;
    float best_score = -INFINITY;
    for (uint32_t number = bounds[0]; number < bounds[1]; number++) {
        const fy_arm *arm = &tree->arms.items[number];
        bool claimed = !simultaneous && arm->child == FY_NO_STATE ? arm->pending > 0 : arm->pending == UINT16_MAX;
        if (arm->distance || claimed)
            continue;
        float share = 1 / (arm->visits + (float)arm->pending + 1e-3F);
        float score =
            promise_of(tree, number, role) + bonus * sqrtf(share) - virtual_loss * (float)arm->pending * share;
        if (simultaneous)
            score += jitter * (float)fy_random_below(random, 1024) / 1024;
        if (score > best_score) {
            best = number;
            best_score = score;
        }
    }
    return best;
}

static size_t steps_at(const fy_mcts_tree *tree, uint32_t node) {
    return tree->nodes.items[node].turn.simultaneous ? tree->roles : 1;
}

/* Arms are numbered across the whole tree, so they identify their node too. */
static uint64_t link_key(const fy_visit *steps, size_t roles) {
    uint64_t hash = 0;
    for (size_t role = 0; role < roles; role++)
        hash = fy_hash_mix(hash, steps[role].arm);
    return hash | 1;
}

/* The node that one node's steps lead to, or FY_NO_STATE. */
static uint32_t follow(const fy_mcts_tree *tree, const fy_visit *steps) {
    if (!tree->nodes.items[steps->node].turn.simultaneous)
        return tree->arms.items[steps->arm].child;
    const fy_map_entry *link = fy_map_find(&tree->links, link_key(steps, tree->roles));
    return link ? (uint32_t)link->index : FY_NO_STATE;
}

static fy_status join(fy_mcts_tree *tree, const fy_visit *steps, uint32_t child, fy_error *error) {
    if (!tree->nodes.items[steps->node].turn.simultaneous) {
        tree->arms.items[steps->arm].child = child;
        return FY_OK;
    }
    fy_map_entry *link = fy_map_insert(&tree->links, link_key(steps, tree->roles));
    FY_NEED(link, error);
    link->index = child;
    return FY_OK;
}

/* False if some role has no open arm. There is room for the steps. */
static bool step_down(fy_mcts_tree *tree, uint32_t node, fy_random *random, fy_visit_vector *steps) {
    fy_turn turn = tree->nodes.items[node].turn;
    for (size_t i = 0; i < steps_at(tree, node); i++) {
        uint32_t arm = select_arm(tree, node, turn.simultaneous ? i : turn.mover, random);
        if (arm == FY_NO_STATE)
            return false;
        steps->items[steps->count++] = (fy_visit){node, arm};
        tree->arms.items[arm].pending++;
    }
    return true;
}

fy_status fy_mcts_descend(fy_mcts_tree *tree, uint32_t root, fy_random *random, fy_visit_vector *steps,
                          fy_descent *kind, fy_error *error) {
    size_t first = steps->count;
    uint32_t node = root;
    for (*kind = FY_DESCENT_SETTLED; node != FY_NO_STATE && !tree->nodes.items[node].proven;) {
        size_t here = steps->count;
        FY_NEED(FY_RESERVE(steps, here + tree->roles), error);
        bool open = step_down(tree, node, random, steps);
        node = open ? follow(tree, steps->items + here) : FY_NO_STATE;
        if (node == FY_NO_STATE)
            *kind = open ? FY_DESCENT_OPEN : FY_DESCENT_BLOCKED;
    }
    if (*kind == FY_DESCENT_OPEN)
        return FY_OK;
    size_t count = steps->count - first;
    steps->count = first;
    return fy_mcts_back_up(tree, steps->items + first, count, node, error);
}

void fy_mcts_last_move(const fy_mcts_tree *tree, const fy_visit *steps, size_t count, fy_move *joint_move) {
    uint32_t node = steps[count - 1].node;
    fy_turn turn = tree->nodes.items[node].turn;
    const fy_visit *last = steps + count - steps_at(tree, node);
    for (size_t role = 0; role < tree->roles; role++) {
        uint32_t arm = turn.simultaneous    ? last[role].arm
                       : role == turn.mover ? last->arm
                                            : *fy_mcts_arms(tree, node, role);
        joint_move[role] = tree->arms.items[arm].move;
    }
}

static void learn(fy_mcts_tree *tree, const fy_visit *steps, uint32_t child) {
    fy_mcts_node *self = &tree->nodes.items[steps->node], *below = &tree->nodes.items[child];
    self->stamp = below->stamp = tree->clock;
    if (self->proven)
        return;
    self->visits++;
    for (size_t i = 0; i < steps_at(tree, steps->node); i++)
        fy_mcts_credit(tree, steps->node, steps[i].arm, fy_mcts_node_values(tree, child), 1);
    if (!self->turn.simultaneous)
        fy_mcts_follow_child(tree, steps->arm, child);
    fy_mcts_revalue(tree, steps->node);
}

fy_status fy_mcts_back_up(fy_mcts_tree *tree, const fy_visit *steps, size_t count, uint32_t child, fy_error *error) {
    for (size_t i = 0; i < count; i++)
        tree->arms.items[steps[i].arm].pending--;
    if (child == FY_NO_STATE)
        return FY_OK;
    FY_TRY(join(tree, steps + count - steps_at(tree, steps[count - 1].node), child, error));
    while (count > 0) {
        count -= steps_at(tree, steps[count - 1].node);
        learn(tree, steps + count, child);
        child = steps[count].node;
    }
    return FY_OK;
}

uint32_t fy_mcts_best_arm(fy_mcts_tree *tree, uint32_t node, size_t role) {
    const fy_mcts_node *self = &tree->nodes.items[node];
    const uint32_t *bounds = fy_mcts_arms(tree, node, role);
    uint32_t assured = role == self->turn.mover ? fy_mcts_best_proven(tree, node) : FY_NO_STATE;
    uint32_t best = FY_NO_STATE;
    float best_score = -INFINITY;
    for (uint32_t arm = bounds[0]; arm < bounds[1]; arm++) {
        float visits = tree->arms.items[arm].visits;
        float score = promise_of(tree, arm, role) - caution / sqrtf(visits + 1e-3F);
        if (self->turn.simultaneous)
            score = visits; /* A mean may be of an opponent that has since changed its mind. */
        if (!tree->arms.items[arm].distance && score > best_score) {
            best = arm;
            best_score = score;
        }
    }
    if (assured == FY_NO_STATE)
        return best;
    if (self->proven)
        return assured;
    float certain = fy_mcts_arm_values(tree, assured)[role], hoped = fy_mcts_arm_values(tree, best)[role];
    return certain > hoped || (certain == hoped && certain >= FY_WIN) ? assured : best;
}
