/* A depth-first search for the answer to one question, which is yes or no in every state: a mover gets its way by any
 * one move, and fails only if all do. To fill the lanes it follows several lines at once, and expands the ends of all
 * of them in one batch. A node forks only once its first move has failed, since the rest are then likely to be needed.
 *
 * A state that repeats one on its own line counts as endless play. So does the image of one under a symmetry, since it
 * is as far from a win. That holds only as long as the earlier state is on the line, so a result that leans on a state
 * above its own is passed up but never stored. A question with a nearer limit on the moves needs no such rule, and is
 * better off without: a cycle then ends at the limit, and every result is stored. */
#include "search/proof/worker.h"

#include <math.h>

/* Guesses. A node is old once that many have been made after it. */
enum { SWEEP_ROUNDS = 16, REVIEW_ROUNDS = 4 * SWEEP_ROUNDS, OLD_AGE = 1000, LEAST_SHARED_WORK = 500 };
enum { BATCH_EDGES = 64 }; /* More would fill the lanes, but with lines that are less likely to be needed. */
static const float root_work = 2e4F, first_move_share = 0.7F; /* For expecting work where there is no record. */
static const float remembered_nodes = 20;                     /* In a ply's usual work. */
static const float review_growth = 3, review_margin = 0.5F;
static const float decisive_score = 1e4F;

static void drop_dead(fy_node_refs *refs) {
    size_t kept = 0;
    for (size_t i = 0; i < refs->count; i++)
        if (fy_is_alive(refs->items[i]))
            refs->items[kept++] = refs->items[i];
    refs->count = kept;
}

static _Atomic uint64_t *claim_slot(const fy_proof_worker *self, uint64_t hash) {
    return &self->commons->claims[hash % FY_CLAIM_SLOTS];
}

/* The bits of a hash that choose its slot make room for the worker's number. */
static uint64_t own_claim(const fy_proof_worker *self, uint64_t hash) {
    return hash - hash % FY_CLAIM_SLOTS + self->number % FY_CLAIM_SLOTS;
}

/* Whether another worker has claimed the state. */
static bool is_busy(const fy_proof_worker *self, uint64_t hash) {
    if (self->commons->alone)
        return false;
    uint64_t difference = atomic_load_explicit(claim_slot(self, hash), memory_order_relaxed) ^ own_claim(self, hash);
    return difference > 0 && difference < FY_CLAIM_SLOTS;
}

/* It takes only an empty slot. Or else the many small nodes would wipe out the claims to the large ones. */
static void claim(fy_proof_worker *self, fy_proof_node *node) {
    _Atomic uint64_t *slot = claim_slot(self, node->hash);
    if (!self->commons->alone && atomic_load_explicit(slot, memory_order_relaxed) == 0)
        node->claimed = atomic_compare_exchange_strong(slot, &(uint64_t){0}, own_claim(self, node->hash));
}

/* What all workers have spent on a node on which this one has spent `work`. They all search the first line. */
static float joint_work(const fy_proof_worker *self, const fy_proof_node *node, float work) {
    return node->prospect == FY_IN_DOUBT && !self->commons->alone ? work * (float)self->commons->table.threads : work;
}

/* Below this size, keeping the threads apart would cost more than it saves. */
static bool is_worth_sharing(const fy_proof_node *node) {
    return node->expected_work > LEAST_SHARED_WORK;
}

static void release(fy_proof_worker *self, fy_proof_node *node) {
    for (uint32_t i = 0; node->failed < node->started && i < node->started; i++)
        if (node->options.items[i].child)
            release(self, node->options.items[i].child);
    if (node->claimed)
        atomic_compare_exchange_strong(claim_slot(self, node->hash), &(uint64_t){own_claim(self, node->hash)}, 0);
    if (node->parent) {
        node->parent->work += node->work;
        node->parent->options.items[node->place].child = NULL;
    }
    self->live[node->hash % FY_LIVE_SLOTS]--;
    node->serial = 0;
    node->parent = self->spare;
    self->spare = node;
}

/* A leaf waits if another line has reached its state. Only at the same ply, so that no two can wait for each other. */
static fy_status enqueue(fy_proof_worker *self, fy_proof_node *node) {
    fy_node_ref leaf = {node, node->serial};
    fy_proof_node **slot = &self->owners[node->hash % FY_OWNER_SLOTS], *owner = *slot;
    if (self->live[node->hash % FY_LIVE_SLOTS] > 1 && owner && owner != node && owner->serial &&
        owner->hash == node->hash && owner->ply == node->ply && owner->work > 0) {
        FY_NEED(FY_PUSH(&self->waiting, (fy_waiting_leaf){leaf, {owner, owner->serial}}), self->error);
        return FY_OK;
    }
    *slot = node;
    node->work = 1;
    FY_NEED(FY_PUSH(&self->leaves, leaf), self->error);
    return FY_OK;
}

static fy_status add_leaf(fy_proof_worker *self, fy_proof_node *parent, const uint64_t *record, uint64_t hash) {
    FY_NEED(self->spare || (self->spare = FY_ALLOCATE(fy_proof_node, 1)), self->error);
    fy_proof_node *node = self->spare;
    self->spare = node->parent;
    node->parent = parent;
    node->place = parent ? parent->started - 1 : 0;
    node->serial = ++self->serials;
    node->record = record;
    node->hash = hash;
    node->ply = parent ? parent->ply + 1 : 0;
    node->work = node->options.count = node->started = node->failed = 0;
    node->shared = node->claimed = false;
    node->repeats = FY_NO_REPEAT;
    node->trial_work = 0;
    *(parent ? &parent->options.items[node->place].child : &self->root) = node;
    self->live[hash % FY_LIVE_SLOTS]++;
    if (parent && is_worth_sharing(parent))
        claim(self, node);
    return enqueue(self, node);
}

/* The same guarantee, one move earlier. A win that is too far off to count is still no loss. */
static fy_guarantee one_earlier(fy_guarantee after) {
    if (after.moves < FY_LONGEST_PROOF)
        after.moves++;
    else if (after.lead > 0)
        return (fy_guarantee){0, FY_FOR_EVER, after.role};
    return after;
}

/* Notes that a move fails, since the other role then has this guarantee. */
static void note_failure(fy_proof_node *node, fy_move move, fy_guarantee after, uint16_t repeats) {
    fy_guarantee *all = &node->against;
    if (after.lead < all->lead || (after.lead == all->lead && after.moves > all->moves))
        node->stubborn = move;
    if (after.lead > 0 && all->lead > 0)
        all->moves = FY_MAX(all->moves, after.moves);
    else if (after.lead <= 0)
        all->moves = all->lead > 0 ? after.moves : FY_MIN(all->moves, after.moves);
    all->lead = FY_MIN(all->lead, after.lead);
    node->repeats = FY_MIN(node->repeats, repeats);
}

fy_verdict fy_judge_move(fy_proof_node *node, fy_move move, fy_verdict after) {
    if (after.guarantee.role == node->mover)
        return (fy_verdict){one_earlier(after.guarantee), true, after.repeats, move};
    note_failure(node, move, after.guarantee, after.repeats);
    return (fy_verdict){0};
}

static fy_verdict judge_option(fy_proof_node *node, const fy_open_move *option, fy_verdict after) {
    fy_verdict result = fy_judge_move(node, option->move, after);
    node->failed += !result.known;
    return result;
}

static fy_verdict recall_node(const fy_proof_worker *self, const fy_proof_node *node) {
    return fy_recall(self, fy_key_in(&self->batch, node->record), node->hash, node->ply);
}

/* Brings the best of the waiting options to the front. Threads search a first move together, since it may be the only
 * one needed. The thread that claimed the node chooses it, as only that one makes forecasts there. After that, a move
 * that is being searched elsewhere goes last, by when the table may have its result. */
static fy_open_move *next_option(const fy_proof_worker *self, fy_proof_node *node) {
    fy_open_move *first = node->options.items + node->started++, *best = first;
    float best_score = -INFINITY;
    bool heeds_others = is_worth_sharing(node) && (node->shared || is_busy(self, node->hash));
    for (fy_open_move *option = first; option < FY_END(&node->options); option++) {
        float score = option->score;
        if ((heeds_others && is_busy(self, option->hash)) ||
            (node->shared && self->live[option->hash % FY_LIVE_SLOTS] > 0))
            score += node->shared ? -decisive_score : decisive_score;
        if (score > best_score) {
            best = option;
            best_score = score;
        }
    }
    fy_open_move chosen = *best;
    *best = *first;
    *first = chosen;
    return first;
}

/* Starts the node's next move that needs a search, unless the node turns out to be finished. */
static fy_status start_option(fy_proof_worker *self, fy_proof_node *node, fy_verdict *result) {
    while (!result->known && node->started < node->options.count) {
        const fy_open_move *option = next_option(self, node);
        const uint64_t *child = fy_record_of(node, option);
        fy_verdict after = {0};
        if (node->started > 1)
            after = fy_recall(self, fy_key_in(&self->batch, child), option->hash, node->ply + 1U);
        if (!after.known)
            return add_leaf(self, node, child, option->hash);
        *result = judge_option(node, option, after);
    }
    if (!result->known && node->failed == node->options.count)
        *result = (fy_verdict){one_earlier(node->against), true, node->repeats, node->stubborn};
    return FY_OK;
}

static void learn(fy_proof_worker *self, const fy_proof_node *node, fy_guarantee guarantee) {
    const fy_proof_node *parent = node->parent;
    fy_ply_record *ply = &self->plies[node->ply];
    if (node->started > 0)
        ply->usual_work +=
            (joint_work(self, node, (float)node->work) - ply->usual_work) / fminf(++ply->finished, remembered_nodes);
    if (node->trial_work > 0)
        fy_end_trial(self, node);
    if (parent && node->work > 0)
        fy_order_learn_result(self->order,
                              (fy_played_move){parent->mover, parent->options.items[node->place].move, node->record},
                              guarantee.role == parent->mover, node->work);
}

static void answer(fy_proof_worker *self, const fy_proof_node *root, fy_verdict result) {
    self->root = NULL;
    self->answered = true;
    self->answer.guarantee = result.guarantee;
    self->answer.moves[root->mover] = result.move;
    self->answer.moves[!root->mover] = root->idle;
}

fy_status fy_proceed(fy_proof_worker *worker, fy_proof_node *node, fy_verdict result) {
    for (;;) {
        if (!result.known && !node->shared && node->failed > 0) {
            FY_NEED(FY_PUSH(&worker->forks, (fy_node_ref){node, node->serial}), worker->error);
            node->shared = true;
        }
        FY_TRY(start_option(worker, node, &result));
        if (!result.known)
            return FY_OK;
        fy_proof_node *parent = node->parent;
        if (result.repeats >= node->ply) {
            result.repeats = FY_NO_REPEAT;
            fy_proof_table_store(&worker->commons->table, fy_key_in(&worker->batch, node->record), node->hash,
                                 result.guarantee, node->work);
        }
        worker->stored++;
        learn(worker, node, result.guarantee);
        release(worker, node);
        if (!parent) {
            answer(worker, node, result);
            return FY_OK;
        }
        result = judge_option(parent, &parent->options.items[node->place], result);
        node = parent;
    }
}

/* A leaf whose owner is gone takes its result from the table or, if it is not there, is searched after all. */
static fy_status wake_leaves(fy_proof_worker *self) {
    for (size_t i = 0; i < self->waiting.count;) {
        fy_waiting_leaf waiting = self->waiting.items[i];
        if (fy_is_alive(waiting.owner)) {
            i++;
            continue;
        }
        self->waiting.items[i] = self->waiting.items[--self->waiting.count];
        if (!fy_is_alive(waiting.leaf))
            continue;
        fy_verdict known = recall_node(self, waiting.leaf.node);
        FY_TRY(known.known ? fy_proceed(self, waiting.leaf.node, known) : enqueue(self, waiting.leaf.node));
    }
    return FY_OK;
}

static fy_open_move *current_option(const fy_proof_node *node) {
    fy_open_move *option = node->options.items;
    while (!option->child)
        option++;
    return option;
}

/* Puts the one move that the node is searching back among those that wait, and chooses again. */
static fy_status change_move(fy_proof_worker *self, fy_proof_node *node) {
    fy_open_move *current = current_option(node), *last = &node->options.items[node->started - 1];
    release(self, current->child);
    fy_open_move given_up = *current;
    *current = *last;
    *last = given_up;
    node->started--;
    return fy_proceed(self, node, (fy_verdict){0});
}

/* Whether the thread that claimed this node is at another first move. */
static bool has_strayed(const fy_proof_worker *self, const fy_proof_node *node) {
    if (node->shared || node->started != 1 || !is_busy(self, node->hash) || is_busy(self, node->options.items[0].hash))
        return false;
    for (size_t i = 1; i < node->options.count; i++)
        if (is_busy(self, node->options.items[i].hash))
            return true;
    return false;
}

/* Claims the old states that no other thread has. It stops at the first that another has finished, or searches by
 * another move, and falls in with that. */
static fy_status sweep(fy_proof_worker *self, fy_proof_node *node, bool *changed) {
    fy_verdict known = recall_node(self, node);
    if (node->parent && known.known) {
        *changed = true;
        return fy_proceed(self, node, known);
    }
    if (has_strayed(self, node)) {
        *changed = true;
        return change_move(self, node);
    }
    claim(self, node);
    for (uint32_t i = 0; !*changed && i < node->started; i++) {
        fy_proof_node *child = node->options.items[i].child;
        if (child && (child->claimed || child->serial + OLD_AGE < self->serials))
            FY_TRY(sweep(self, child, changed));
    }
    return FY_OK;
}

static fy_status reconsider(fy_proof_worker *self, fy_proof_node *node, float work, bool *changed) {
    FY_TRY(fy_forecast(self, node, work));
    float to_beat = current_option(node)->score + review_margin;
    for (size_t i = node->started; i < node->options.count; i++)
        *changed |= node->options.items[i].score > to_beat;
    return *changed ? change_move(self, node) : FY_OK;
}

/* A node that has taken far more work than was expected deserved a better forecast, so it gets one now. Adds the work
 * of the node and all below it to *total, and stops at the first change. */
static fy_status review(fy_proof_worker *self, fy_proof_node *node, float *total, bool *changed) {
    float work = (float)node->work;
    for (uint32_t i = 0; !*changed && i < node->started; i++)
        if (node->options.items[i].child)
            FY_TRY(review(self, node->options.items[i].child, &work, changed));
    *total += work;
    work = joint_work(self, node, work);
    bool has_choice = node->started == node->failed + 1 && node->started < node->options.count &&
                      (node->prospect != FY_EXPECTED_TO_FAIL || node->failed == 0);
    if (*changed || !has_choice || work < review_growth * node->expected_work || !fy_deserves_review(self, work))
        return FY_OK;
    node->expected_work = work;
    return is_busy(self, node->hash) ? FY_OK : reconsider(self, node, work, changed);
}

static bool has_free_option(const fy_proof_worker *self, const fy_proof_node *node) {
    for (size_t i = node->started; i < node->options.count; i++)
        if (!is_worth_sharing(node) || !is_busy(self, node->options.items[i].hash))
            return true;
    return false;
}

/* The newest forks go first. They are the smallest, so least is lost if one of their moves succeeds after all. */
static fy_status fill_lanes(fy_proof_worker *self) {
    size_t edges = FY_MIN((size_t)BATCH_EDGES, self->batch.engine->lanes / 2);
    size_t wanted = edges * (self->serials + 1) / (self->work + self->serials + 1) + 1;
    drop_dead(&self->leaves);
    while (self->leaves.count < wanted && self->forks.count > 0) {
        fy_node_ref fork = self->forks.items[self->forks.count - 1];
        if (fy_is_alive(fork) && has_free_option(self, fork.node))
            FY_TRY(fy_proceed(self, fork.node, (fy_verdict){0}));
        else
            self->forks.count--;
    }
    drop_dead(&self->leaves);
    return FY_OK;
}

static fy_status look_over_tree(fy_proof_worker *self) {
    drop_dead(&self->forks);
    if (!self->commons->alone)
        FY_TRY(sweep(self, self->root, &(bool){false}));
    return self->root && self->rounds % REVIEW_ROUNDS == 0 ? review(self, self->root, &(float){0}, &(bool){false})
                                                           : FY_OK;
}

static fy_status start_node(fy_proof_worker *self, fy_proof_node *node) {
    float usual = self->plies[node->ply].usual_work;
    node->expected_work = usual > 0 ? usual : node->parent ? first_move_share * node->parent->expected_work : root_work;
    if (!is_worth_sharing(node) || !is_busy(self, node->hash)) /* Or else it will follow the other thread. */
        FY_TRY(fy_forecast_first(self, node));
    return fy_proceed(self, node, (fy_verdict){0});
}

fy_status fy_worker_step(fy_proof_worker *worker, fy_error *error) {
    worker->error = error;
    if (++worker->rounds % SWEEP_ROUNDS == 0)
        FY_TRY(look_over_tree(worker));
    FY_TRY(wake_leaves(worker));
    FY_TRY(fill_lanes(worker));
    fy_node_refs spare = worker->expanded;
    worker->expanded = worker->leaves;
    worker->leaves = spare;
    worker->leaves.count = 0;
    if (worker->expanded.count == 0)
        return FY_OK;
    FY_TRY(fy_expand_leaves(worker));
    for (size_t i = 0; !worker->seen.simultaneous && i < worker->expanded.count; i++)
        if (fy_is_alive(worker->expanded.items[i]))
            FY_TRY(start_node(worker, worker->expanded.items[i].node));
    return FY_OK;
}

static void drop_tree(fy_proof_worker *self) {
    if (self->root)
        release(self, self->root);
    self->root = NULL;
    self->leaves.count = self->forks.count = self->waiting.count = 0;
}

fy_status fy_worker_begin(fy_proof_worker *worker, const uint64_t *root, fy_error *error) {
    drop_tree(worker);
    memset(worker->plies, 0, sizeof worker->plies);
    worker->answered = false;
    worker->error = error;
    uint64_t *record = worker->root_record.items;
    FY_TRY(fy_proof_batch_record(&worker->batch, root, record, error));
    return add_leaf(worker, NULL, record, fy_proof_hash(fy_key_in(&worker->batch, record), worker->batch.words));
}

static void unequip(fy_proof_worker *self) {
    drop_tree(self);
    fy_proof_batch_free(&self->batch);
    free(self->order);
    self->order = NULL;
}

fy_status fy_worker_equip(fy_proof_worker *worker, uint64_t seed, const fy_budget *budget, fy_error *error) {
    const fy_proof_aids *aids = &worker->commons->aids;
    unequip(worker);
    FY_NEED(fy_proof_batch_start(&worker->batch, aids, seed + worker->number, budget) &&
                FY_RESIZE(&worker->root_record, worker->batch.record_words) &&
                (worker->order = fy_move_order_new(aids->playing, aids->outlook, seed)),
            error);
    return FY_OK;
}

void fy_worker_free(fy_proof_worker *worker) {
    unequip(worker);
    for (fy_proof_node *node; (node = worker->spare);) {
        worker->spare = node->parent;
        free(node->options.items);
        free(node->children.items);
        free(node);
    }
    fy_forecaster_free(worker->forecaster);
    free(worker->root_record.items);
    free(worker->leaves.items);
    free(worker->expanded.items);
    free(worker->forks.items);
    free(worker->waiting.items);
}
