#include "search/mcts/tree.h"

#include <math.h>
#include <string.h>

enum { AGE_CLASSES = 256 };

/* A branch is a few games, where a visit is all the branches of a state. Tuned, as descent.c tells. */
static const float branch_weight = 0.4F;
static const float exact_below = 1 << 24; /* A float holds every whole number that is smaller. */

bool fy_mcts_tree_start(fy_mcts_tree *tree, const fy_engine *engine) {
    *tree = (fy_mcts_tree){.roles = engine->roles, .keys.words = engine->state_words + 1};
    return fy_endings_find(&tree->endings, engine) && FY_PUSH(&tree->first_arm, 0) &&
           FY_RESIZE(&tree->goals, engine->roles);
}

void fy_mcts_tree_free(fy_mcts_tree *tree) {
    fy_states_free(&tree->keys);
    free(tree->nodes.items);
    free(tree->node_values.items);
    free(tree->first_arm.items);
    free(tree->arms.items);
    free(tree->arm_values.items);
    fy_map_free(&tree->links);
    fy_endings_free(&tree->endings);
    free(tree->goals.items);
}

static float *arm_gains(const fy_mcts_tree *tree, size_t arm) {
    return fy_mcts_arm_values(tree, arm) + FY_GAINS * tree->roles;
}

static float *node_outlooks(const fy_mcts_tree *tree, size_t node) {
    return fy_mcts_node_values(tree, node) + FY_OUTLOOKS * tree->roles;
}

/* Hash tables are counted as a quarter full. */
static size_t bytes_for(const fy_mcts_tree *tree, size_t nodes, size_t arms) {
    size_t values = tree->roles * sizeof(float);
    size_t key = tree->keys.words * sizeof(uint64_t) + 4 * sizeof(uint32_t);
    size_t node = sizeof(fy_mcts_node) + key + tree->roles * sizeof(uint32_t) + FY_NODE_FIGURES * values;
    return nodes * node + arms * (sizeof(fy_arm) + FY_ARM_FIGURES * values);
}

size_t fy_mcts_tree_bytes(const fy_mcts_tree *tree) {
    return bytes_for(tree, tree->nodes.count, tree->arms.count) + 4 * tree->links.count * sizeof(fy_map_entry);
}

void fy_mcts_credit(fy_mcts_tree *tree, uint32_t node, uint32_t arm, const float *values, float weight) {
    float visits = tree->arms.items[arm].visits += weight;
    float *held = fy_mcts_arm_values(tree, arm);
    bool averaging = tree->nodes.items[node].turn.simultaneous;
    for (size_t role = 0; role < tree->roles; role++)
        held[role] = averaging ? held[role] + (values[role] - held[role]) * weight / visits : values[role];
}

void fy_mcts_follow_child(fy_mcts_tree *tree, uint32_t arm, uint32_t child) {
    const fy_mcts_node *below = &tree->nodes.items[child];
    tree->arms.items[arm].distance = below->proven ? (uint16_t)FY_MIN(below->distance + 1, UINT16_MAX) : 0;
    for (size_t role = 0; role < tree->roles; role++)
        fy_mcts_arm_outlooks(tree, arm)[role] = arm_gains(tree, arm)[role] + node_outlooks(tree, child)[role];
}

/* The values of a proven edge as whole numbers, until the next call. */
static const int *goals_of(fy_mcts_tree *tree, uint32_t arm) {
    for (size_t role = 0; role < tree->roles; role++) {
        float value = fy_mcts_arm_values(tree, arm)[role];
        tree->doubtful |= fabsf(value) >= exact_below;
        tree->goals.items[role] = (int)FY_MAX(FY_MIN(value, 2e9F), -2e9F);
    }
    return tree->goals.items;
}

fy_valuation fy_mcts_valuation(fy_mcts_tree *tree, uint32_t arm, size_t role) {
    return fy_valuation_of(&tree->endings, role, goals_of(tree, arm), FY_ENDS, tree->arms.items[arm].distance);
}

/* Whether an edge that the mover rates like its best shares the rest out differently. All its edges are proven. */
static bool is_arbitrary(fy_mcts_tree *tree, uint32_t node, uint32_t best) {
    size_t mover = tree->nodes.items[node].turn.mover;
    const uint32_t *bounds = fy_mcts_arms(tree, node, mover);
    fy_valuation chosen = fy_mcts_valuation(tree, best, mover);
    for (uint32_t arm = bounds[0]; arm < bounds[1]; arm++) {
        fy_valuation value = fy_mcts_valuation(tree, arm, mover);
        for (size_t role = 0; fy_valuations_tie(&value, &chosen) && role < tree->roles; role++)
            if (fy_mcts_arm_values(tree, arm)[role] != fy_mcts_arm_values(tree, best)[role])
                return true;
    }
    return false;
}

uint32_t fy_mcts_best_proven(fy_mcts_tree *tree, uint32_t node) {
    size_t mover = tree->nodes.items[node].turn.mover;
    const uint32_t *bounds = fy_mcts_arms(tree, node, mover);
    uint32_t best = FY_NO_STATE;
    fy_valuation best_value = {0};
    for (uint32_t arm = bounds[0]; arm < bounds[1]; arm++) {
        if (!tree->arms.items[arm].distance)
            continue;
        fy_valuation value = fy_mcts_valuation(tree, arm, mover);
        if (best == FY_NO_STATE || fy_valuation_compare(&value, &best_value) > 0) {
            best = arm;
            best_value = value;
        }
    }
    return best;
}

/* Sets a node's values to the mean over the mover's open arms, and returns how many those are. Weighing them by more
 * than their visits brings the mean nearer to the best, which is what the mover will play. Its outlooks are those
 * of the arm whose outlook is best for the mover. */
static size_t average_open_arms(fy_mcts_tree *tree, uint32_t node) {
    size_t roles = tree->roles, open = 0;
    fy_turn turn = tree->nodes.items[node].turn;
    const uint32_t *bounds = fy_mcts_arms(tree, node, turn.mover);
    float *values = fy_mcts_node_values(tree, node);
    for (size_t role = 0; role < roles; role++) {
        float sum = 0, total = 0, best = -INFINITY;
        open = 0;
        for (uint32_t arm = bounds[0]; arm < bounds[1]; arm++) {
            if (tree->arms.items[arm].distance)
                continue;
            const float *outlooks = fy_mcts_arm_outlooks(tree, arm);
            float visits = tree->arms.items[arm].visits;
            float weight = turn.simultaneous ? visits : visits * visits;
            sum += weight * fy_mcts_arm_values(tree, arm)[role];
            total += weight;
            open++;
            if (outlooks[turn.mover] > best) {
                best = outlooks[turn.mover];
                node_outlooks(tree, node)[role] = outlooks[role];
            }
        }
        values[role] = total > 0 ? sum / total : FY_DRAW;
    }
    return open;
}

void fy_mcts_revalue(fy_mcts_tree *tree, uint32_t node) {
    fy_mcts_node *self = &tree->nodes.items[node];
    size_t mover = self->turn.mover;
    const uint32_t *bounds = fy_mcts_arms(tree, node, mover);
    size_t open = average_open_arms(tree, node);
    if (open == bounds[1] - bounds[0])
        return;
    uint32_t best = fy_mcts_best_proven(tree, node);
    const float *assured = fy_mcts_arm_values(tree, best);
    float *values = fy_mcts_node_values(tree, node);
    self->proven = open == 0 || fy_endings_unbeatable(&tree->endings, mover, goals_of(tree, best));
    tree->doubtful |= open == 0 && tree->roles > 2 && is_arbitrary(tree, node, best);
    self->distance = tree->arms.items[best].distance;
    if (self->proven || assured[mover] >= values[mover])
        memcpy(values, assured, tree->roles * sizeof *values);
}

static bool reserve(fy_mcts_tree *tree, size_t more_arms) {
    size_t nodes = tree->nodes.count + 1, arms = tree->arms.count + more_arms;
    return FY_RESERVE(&tree->nodes, nodes) && FY_RESERVE(&tree->node_values, nodes * FY_NODE_FIGURES * tree->roles) &&
           FY_RESERVE(&tree->first_arm, nodes * tree->roles + 1) && FY_RESERVE(&tree->arms, arms) &&
           FY_RESERVE(&tree->arm_values, arms * FY_ARM_FIGURES * tree->roles);
}

static void set_counts(fy_mcts_tree *tree, size_t nodes, size_t arms) {
    tree->nodes.count = nodes;
    tree->node_values.count = nodes * FY_NODE_FIGURES * tree->roles;
    tree->first_arm.count = nodes * tree->roles + 1;
    tree->arms.count = arms;
    tree->arm_values.count = arms * FY_ARM_FIGURES * tree->roles;
}

static void add_arms(fy_mcts_tree *tree, uint32_t node, const fy_survey *survey, size_t state) {
    size_t roles = tree->roles;
    const uint32_t *first_move = survey->first_move.items + state * roles;
    uint32_t arm = (uint32_t)tree->arms.count;
    for (size_t role = 0; role < roles; role++) {
        for (uint32_t move = first_move[role]; move < first_move[role + 1]; move++)
            tree->arms.items[arm++] = (fy_arm){.move = survey->moves.items[move], .child = FY_NO_STATE};
        tree->first_arm.items[node * roles + role + 1] = arm;
    }
    for (size_t added = tree->arms.count; added < arm; added++)
        for (size_t i = 0; i < FY_ARM_FIGURES * roles; i++)
            fy_mcts_arm_values(tree, added)[i] = i < roles ? FY_DRAW : 0;
    memset(fy_mcts_node_values(tree, node), 0, FY_NODE_FIGURES * roles * sizeof(float));
    set_counts(tree, node + 1, arm);
}

static void credit_branch(fy_mcts_tree *tree, uint32_t node, const fy_simulation *simulation, size_t branch) {
    fy_turn turn = tree->nodes.items[node].turn;
    for (size_t role = 0; role < tree->roles; role++) {
        if (role != turn.mover && !turn.simultaneous)
            continue;
        uint32_t arm = *fy_mcts_arms(tree, node, role) + simulation->picks.items[branch * tree->roles + role];
        fy_mcts_credit(tree, node, arm, simulation->values.items + branch * tree->roles, branch_weight);
        for (size_t i = 0; i < tree->roles; i++)
            fy_mcts_arm_outlooks(tree, arm)[i] = arm_gains(tree, arm)[i] =
                simulation->gains.items[branch * tree->roles + i];
        tree->arms.items[arm].distance = !turn.simultaneous && simulation->kinds.items[branch] == FY_MOVE_ENDED;
    }
}

static void score_ending(fy_mcts_tree *tree, uint32_t node, const fy_survey *survey, size_t state) {
    for (size_t role = 0; role < tree->roles; role++)
        fy_mcts_node_values(tree, node)[role] =
            (float)(survey->terminal.items[state] ? survey->goals.items[state * tree->roles + role]
                                                  : fy_stuck_utility(tree->roles));
    tree->nodes.items[node].proven = true;
}

bool fy_mcts_tree_add(fy_mcts_tree *tree, const uint64_t *key, const fy_simulation *simulation, size_t state,
                      uint32_t *node) {
    const fy_survey *survey = &simulation->survey;
    const uint32_t *first_move = survey->first_move.items + state * tree->roles;
    if (!reserve(tree, first_move[tree->roles] - first_move[0]) || !fy_states_add(&tree->keys, key, 1, node))
        return false;
    if (*node < tree->nodes.count)
        return true;
    fy_turn turn = fy_turn_in(survey, tree->roles, state);
    tree->doubtful |= simulation->ambiguous;
    tree->nodes.items[*node] = (fy_mcts_node){.turn = turn, .stamp = tree->clock, .visits = 1};
    add_arms(tree, *node, survey, state);
    for (size_t branch = simulation->first_branch.items[state]; branch < simulation->first_branch.items[state + 1];
         branch++)
        if (simulation->kinds.items[branch] != FY_MOVE_UNPLAYED)
            credit_branch(tree, *node, simulation, branch);
    if (turn.widest == 0)
        score_ending(tree, *node, survey, state);
    else
        fy_mcts_revalue(tree, *node);
    return true;
}

static size_t arm_count(const fy_mcts_tree *tree, size_t node) {
    return *fy_mcts_arms(tree, node + 1, 0) - *fy_mcts_arms(tree, node, 0);
}

/* The age below which nodes make up no more than a third of the tree. */
static uint64_t age_limit(const fy_mcts_tree *tree) {
    uint32_t oldest = 0;
    for (size_t node = 0; node < tree->nodes.count; node++)
        oldest = FY_MAX(oldest, tree->clock - tree->nodes.items[node].stamp);
    uint64_t span = oldest / AGE_CLASSES + 1;
    size_t bytes[AGE_CLASSES] = {0};
    for (size_t node = 0; node < tree->nodes.count; node++)
        bytes[(tree->clock - tree->nodes.items[node].stamp) / span] += bytes_for(tree, 1, arm_count(tree, node));
    size_t room = bytes_for(tree, tree->nodes.count, tree->arms.count) / 3, kept = 0;
    for (; kept < AGE_CLASSES && bytes[kept] <= room; kept++)
        room -= bytes[kept];
    return kept * span;
}

/* Moves a node down to number `to`. Those below that are in place already. */
static void move_node(fy_mcts_tree *tree, size_t from, size_t to, const uint32_t *numbers) {
    size_t roles = tree->roles, count = arm_count(tree, from);
    uint32_t old_first = *fy_mcts_arms(tree, from, 0), new_first = *fy_mcts_arms(tree, to, 0);
    tree->nodes.items[to] = tree->nodes.items[from];
    memmove(fy_mcts_node_values(tree, to), fy_mcts_node_values(tree, from), FY_NODE_FIGURES * roles * sizeof(float));
    for (size_t role = 1; role <= roles; role++)
        tree->first_arm.items[to * roles + role] = *fy_mcts_arms(tree, from, role) - old_first + new_first;
    for (size_t i = 0; i < count; i++) {
        fy_arm arm = tree->arms.items[old_first + i];
        arm.child = arm.child == FY_NO_STATE ? FY_NO_STATE : numbers[arm.child];
        tree->arms.items[new_first + i] = arm;
    }
    memmove(fy_mcts_arm_values(tree, new_first), fy_mcts_arm_values(tree, old_first),
            count * FY_ARM_FIGURES * roles * sizeof(float));
}

bool fy_mcts_tree_prune(fy_mcts_tree *tree, uint32_t *root) {
    uint64_t limit = age_limit(tree);
    fy_states keys = {.words = tree->keys.words};
    uint32_t *numbers = FY_ALLOCATE(uint32_t, tree->nodes.count);
    bool fits = numbers;
    for (size_t node = 0; fits && node < tree->nodes.count; node++) {
        numbers[node] = FY_NO_STATE;
        if (node == *root || tree->clock - tree->nodes.items[node].stamp < limit)
            fits = fy_states_add(&keys, fy_states_at(&tree->keys, node), 1, &numbers[node]);
    }
    if (fits) {
        for (size_t node = 0; node < tree->nodes.count; node++)
            if (numbers[node] != FY_NO_STATE)
                move_node(tree, node, numbers[node], numbers);
        set_counts(tree, keys.count, *fy_mcts_arms(tree, keys.count, 0));
        fy_map_clear(&tree->links);
        *root = numbers[*root];
        fy_states dropped = tree->keys;
        tree->keys = keys;
        keys = dropped;
    }
    fy_states_free(&keys);
    free(numbers);
    return fits;
}
