#include "search/mcts/mcts.h"

#include "base/parallel.h"
#include "search/mcts/tree.h"

#include <pthread.h>
#include <string.h>

/* The first two are tuned, as descent.c tells. The others are guesses. */
enum {
    LEAF_GAMES = 48,     /* Random games for each new node, on a circuit. */
    BATCH_GAMES = 9,     /* For each lane: the lanes that idle while the last games end are then a small share. */
    MAX_SETTLED = 256,   /* Descents in one batch that need no games. */
    MAX_PLIES_ON = 32,   /* How far beyond the last root a new one is looked for. */
    THREADS_A_SHARE = 4, /* With more, each node gets more games, lest they queue for the tree. */
};

typedef struct {
    size_t first_step, step_count;
} leaf;

typedef struct {
    fy_simulation simulation;
    fy_visit_vector steps;
    FY_VECTOR(leaf) leaves;
    /* By leaf. */
    fy_u32_vector joint_moves;
    fy_u64_vector parents, states, plies;
    fy_u64_vector key;
} worker;

struct fy_mcts {
    const fy_engine *engine;
    unsigned threads;
    worker *workers;
    uint32_t leaf_games;
    size_t batch_leaves;
    fy_budget budget;
    fy_mcts_limits limits;

    pthread_mutex_t lock; /* Guards the rest while the workers run. */
    pthread_cond_t backed_up;
    fy_mcts_tree tree;
    uint32_t root;
    uint64_t ply;
    uint64_t moves;
    bool failed;
};

static bool start_worker(fy_mcts *self, worker *each, fy_random *seeds) {
    size_t words = self->engine->state_words, leaves = self->batch_leaves;
    return fy_simulation_start(&each->simulation, self->engine, seeds, &self->budget) &&
           FY_RESERVE(&each->leaves, leaves) && FY_RESERVE(&each->joint_moves, leaves * self->engine->roles) &&
           FY_RESERVE(&each->parents, leaves * words) && FY_RESERVE(&each->states, leaves * words) &&
           FY_RESERVE(&each->plies, leaves) && FY_RESERVE(&each->key, words + 1);
}

fy_mcts *fy_mcts_new(const fy_engine *engine, unsigned threads, uint64_t seed) {
    fy_mcts *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    const fy_engine *whole = engine;
    if (engine->wary)
        engine = engine->wary;
    *self = (fy_mcts){.engine = engine, .lock = PTHREAD_MUTEX_INITIALIZER, .backed_up = PTHREAD_COND_INITIALIZER};
    self->leaf_games = engine->lanes == 1 ? 1 : LEAF_GAMES * (1 + threads / THREADS_A_SHARE);
    self->batch_leaves = engine->lanes == 1 ? 1 : FY_MAX(engine->lanes * BATCH_GAMES / self->leaf_games, (size_t)1);
    self->workers = FY_ALLOCATE(worker, threads);
    bool fits = self->workers && fy_mcts_tree_start(&self->tree, whole);
    fy_random seeds = {seed};
    while (fits && self->threads < threads)
        fits = start_worker(self, &self->workers[self->threads++], &seeds);
    if (fits)
        return self;
    fy_mcts_free(self);
    return NULL;
}

void fy_mcts_free(fy_mcts *mcts) {
    if (!mcts)
        return;
    for (unsigned i = 0; i < mcts->threads; i++) {
        worker *each = &mcts->workers[i];
        fy_simulation_free(&each->simulation);
        free(each->steps.items);
        free(each->leaves.items);
        free(each->joint_moves.items);
        free(each->parents.items);
        free(each->states.items);
        free(each->plies.items);
        free(each->key.items);
    }
    free(mcts->workers);
    fy_mcts_tree_free(&mcts->tree);
    pthread_cond_destroy(&mcts->backed_up);
    pthread_mutex_destroy(&mcts->lock);
    free(mcts);
}

static const uint64_t *make_key(const fy_mcts *self, worker *me, const uint64_t *state, uint64_t ply) {
    size_t words = self->engine->state_words;
    memcpy(me->key.items, state, words * sizeof *state);
    me->key.items[words] = ply;
    return me->key.items;
}

static uint32_t find_node(const fy_mcts *self, worker *me, const uint64_t *state, uint64_t ply) {
    uint32_t node;
    fy_states_find(&self->tree.keys, make_key(self, me, state, ply), 1, &node);
    return node;
}

static bool is_full(const fy_mcts *self) {
    return fy_mcts_tree_bytes(&self->tree) >= self->limits.memory;
}

/* The evaluator's states cannot be dropped with their nodes. */
static bool is_finished(const fy_mcts *self) {
    return self->failed || self->tree.nodes.items[self->root].proven ||
           (self->limits.moves && self->moves >= self->limits.moves) || fy_budget_spent(&self->budget) ||
           (self->engine->lanes == 1 && fy_engine_bytes(self->engine) >= self->limits.memory);
}

static void add_leaf(fy_mcts *self, worker *me, size_t first_step) {
    size_t words = self->engine->state_words, index = me->leaves.count++;
    leaf *added = &me->leaves.items[index];
    *added = (leaf){first_step, me->steps.count - first_step};
    const uint64_t *parent = fy_states_at(&self->tree.keys, me->steps.items[me->steps.count - 1].node);
    memcpy(me->parents.items + index * words, parent, words * sizeof *parent);
    me->plies.items[index] = parent[words] + 1;
    fy_mcts_last_move(&self->tree, me->steps.items + first_step, added->step_count,
                      me->joint_moves.items + index * self->engine->roles);
}

static fy_status select_leaves(fy_mcts *self, worker *me, fy_error *error) {
    size_t settled = 0;
    me->steps.count = 0;
    self->tree.clock++;
    while (me->leaves.count < self->batch_leaves && settled < MAX_SETTLED &&
           !self->tree.nodes.items[self->root].proven) {
        size_t first_step = me->steps.count;
        fy_descent descent;
        FY_TRY(fy_mcts_descend(&self->tree, self->root, &me->simulation.random, &me->steps, &descent, error));
        if (descent == FY_DESCENT_OPEN)
            add_leaf(self, me, first_step);
        settled += descent == FY_DESCENT_SETTLED;
        if (descent == FY_DESCENT_BLOCKED) {
            /* With no leaves of its own, what blocks it is other workers' leaves, which they will finish. */
            if (me->leaves.count == 0)
                pthread_cond_wait(&self->backed_up, &self->lock);
            break;
        }
        self->moves += self->leaf_games;
    }
    return FY_OK;
}

static fy_status back_up(fy_mcts *self, const worker *me, size_t index, uint32_t child, fy_error *error) {
    leaf descent = me->leaves.items[index];
    return fy_mcts_back_up(&self->tree, me->steps.items + descent.first_step, descent.step_count, child, error);
}

/* A leaf whose state another line has reached needs no games. The others close ranks. */
static fy_status settle_transpositions(fy_mcts *self, worker *me, fy_error *error) {
    size_t words = self->engine->state_words, kept = 0;
    fy_status status = FY_OK;
    for (size_t i = 0; i < me->leaves.count; i++) {
        uint32_t known = find_node(self, me, me->states.items + i * words, me->plies.items[i]);
        if (known != FY_NO_STATE && status == FY_OK) {
            status = back_up(self, me, i, known, error);
            continue;
        }
        memmove(me->states.items + kept * words, me->states.items + i * words, words * sizeof(uint64_t));
        me->plies.items[kept] = me->plies.items[i];
        me->leaves.items[kept++] = me->leaves.items[i];
    }
    me->leaves.count = kept;
    return status;
}

/* Backs up every leaf with its new node. After a failure, this or an earlier one, the descents are only called off. */
static fy_status finish_leaves(fy_mcts *self, worker *me, fy_status status, fy_error *error) {
    for (size_t i = 0; i < me->leaves.count; i++) {
        uint32_t node = FY_NO_STATE;
        const uint64_t *key = make_key(self, me, me->states.items + i * self->engine->state_words, me->plies.items[i]);
        if (status == FY_OK && !fy_mcts_tree_add(&self->tree, key, &me->simulation, i, &node))
            status = fy_out_of_memory(error);
        if (back_up(self, me, i, node, error) != FY_OK)
            status = FY_MEMORY;
    }
    me->leaves.count = 0;
    pthread_cond_broadcast(&self->backed_up);
    return status;
}

/* Called with the lock held, which it gives up while the machine works. */
static fy_status simulate_leaves(fy_mcts *self, worker *me, fy_error *error) {
    FY_TRY(select_leaves(self, me, error));
    if (me->leaves.count == 0)
        return FY_OK;
    pthread_mutex_unlock(&self->lock);
    fy_status status = fy_machine_advance(me->simulation.machine, me->parents.items, me->joint_moves.items,
                                          me->leaves.count, me->states.items, error);
    pthread_mutex_lock(&self->lock);
    FY_TRY(status);
    FY_TRY(settle_transpositions(self, me, error));
    pthread_mutex_unlock(&self->lock);
    uint64_t moves = me->simulation.moves;
    status = fy_simulate(&me->simulation, me->states.items, me->leaves.count, self->leaf_games, error);
    pthread_mutex_lock(&self->lock);
    self->moves += me->simulation.moves - moves;
    return status;
}

static fy_status work(void *context, unsigned number, fy_error *error) {
    fy_mcts *self = context;
    worker *me = &self->workers[number];
    fy_status status = FY_OK;
    pthread_mutex_lock(&self->lock);
    while (status == FY_OK && !is_finished(self) && !is_full(self))
        status = finish_leaves(self, me, simulate_leaves(self, me, error), error);
    self->failed |= status != FY_OK;
    pthread_mutex_unlock(&self->lock);
    return status == FY_STOPPED ? FY_OK : status;
}

/* A game that can repeat may have the state at several plies. */
static bool knows_more(const fy_mcts_node *node, const fy_mcts_node *other) {
    if (node->proven != other->proven)
        return node->proven;
    return node->proven ? node->distance < other->distance : node->visits > other->visits;
}

static fy_status find_root(fy_mcts *self, const uint64_t *state, fy_error *error) {
    worker *me = self->workers;
    const fy_mcts_node *nodes = self->tree.nodes.items;
    uint64_t last_ply = self->ply;
    self->root = FY_NO_STATE;
    for (uint64_t ply = last_ply; ply <= last_ply + MAX_PLIES_ON; ply++) {
        uint32_t node = find_node(self, me, state, ply);
        if (node != FY_NO_STATE && (self->root == FY_NO_STATE || knows_more(&nodes[node], &nodes[self->root]))) {
            self->root = node;
            self->ply = ply;
        }
    }
    if (self->root != FY_NO_STATE)
        return FY_OK;
    FY_TRY(fy_simulate(&me->simulation, state, 1, self->leaf_games, error));
    FY_NEED(fy_mcts_tree_add(&self->tree, make_key(self, me, state, self->ply), &me->simulation, 0, &self->root),
            error);
    return FY_OK;
}

static fy_status grow(fy_mcts *self, fy_error *error) {
    while (!is_finished(self)) {
        FY_NEED(!is_full(self) || fy_mcts_tree_prune(&self->tree, &self->root), error);
        if (is_full(self))
            break;
        FY_TRY(fy_parallel(self->threads, work, self, error));
    }
    return FY_OK;
}

static uint64_t games_played(const fy_mcts *self) {
    uint64_t games = 0;
    for (unsigned i = 0; i < self->threads; i++)
        games += self->workers[i].simulation.games;
    return games;
}

static void report(fy_mcts *self, size_t role, fy_decision *result) {
    fy_mcts_tree *tree = &self->tree;
    const fy_mcts_node *root = &tree->nodes.items[self->root];
    if (root->turn.widest == 0)
        return;
    uint32_t arm = fy_mcts_best_arm(tree, self->root, role);
    bool choosing = root->turn.simultaneous || root->turn.mover == role;
    fy_goal_range range = tree->endings.ranges[role];
    fy_valuation value = {(choosing ? fy_mcts_arm_values(tree, arm) : fy_mcts_node_values(tree, self->root))[role],
                          range.least, range.most, .outcome = FY_ESTIMATED};
    if (root->proven)
        value = fy_mcts_valuation(tree, fy_mcts_best_proven(tree, self->root), role);
    result->settled = root->proven;
    result->best =
        (fy_edge){fy_engine_move_term(self->engine, tree->arms.items[arm].move),
                  fy_valuation_claim(value, root->proven && tree->endings.provable && !tree->doubtful, false)};
}

fy_status fy_mcts_search(fy_mcts *mcts, const uint64_t *state, size_t role, const fy_mcts_limits *limits,
                         fy_decision *result, fy_error *error) {
    mcts->limits = *limits;
    mcts->budget = limits->budget ? *limits->budget : (fy_budget){0};
    mcts->moves = 0;
    mcts->failed = false;
    *result = (fy_decision){0};
    uint64_t games = games_played(mcts);
    fy_status status = find_root(mcts, state, error);
    if (status != FY_OK)
        return status == FY_STOPPED ? FY_OK : status;
    FY_TRY(grow(mcts, error));
    report(mcts, role, result);
    result->work = games_played(mcts) - games;
    return FY_OK;
}
