/* A depth-first search for the answer to one question, which is yes or no in every state: a mover gets its way by any
 * one move, and fails only if all do. To fill the lanes it follows several lines at once, and expands the ends of all
 * of them in one batch. A node forks only once its first move has failed, since the rest are then likely to be needed.
 *
 * A state that repeats one on its own line counts as endless play. That holds only as long as the earlier state is on
 * the line, so a result that leans on a state above its own is passed up but never stored. */
#include "search/proof/worker.h"

#include "search/core/ambiguity.h"

/* Guesses. A node is old once that many have been made after it. */
enum { SWEEP_ROUNDS = 16, OLD_AGE = 2000 };

static const uint32_t no_repeat = UINT32_MAX;

static bool is_alive(fy_node_ref ref) {
    return ref.node->serial == ref.serial;
}

static void drop_dead(fy_node_refs *refs) {
    size_t kept = 0;
    for (size_t i = 0; i < refs->count; i++)
        if (is_alive(refs->items[i]))
            refs->items[kept++] = refs->items[i];
    refs->count = kept;
}

static _Atomic uint64_t *busy_slot(const fy_proof_worker *self, uint64_t hash) {
    return &self->commons->busy[hash % FY_BUSY_SLOTS];
}

static bool is_busy(const fy_proof_worker *self, uint64_t hash) {
    return !self->commons->alone && atomic_load_explicit(busy_slot(self, hash), memory_order_relaxed) == hash;
}

static void release(fy_proof_worker *self, fy_proof_node *node) {
    for (uint32_t i = 0; i < node->started; i++)
        if (node->options.items[i].child)
            release(self, node->options.items[i].child);
    if (node->announced && is_busy(self, node->hash))
        atomic_store_explicit(busy_slot(self, node->hash), 0, memory_order_relaxed);
    if (node->parent) {
        node->parent->work += node->work;
        node->parent->options.items[node->place].child = NULL;
    }
    self->live[node->hash % FY_LIVE_SLOTS]--;
    node->serial = 0;
    node->parent = self->spare;
    self->spare = node;
}

static fy_status add_leaf(fy_proof_worker *self, fy_proof_node *parent, const uint64_t *state, uint64_t hash) {
    FY_NEED(FY_RESERVE(&self->leaves, self->leaves.count + 1), self->error);
    FY_NEED(self->spare || (self->spare = FY_ALLOCATE(fy_proof_node, 1)), self->error);
    fy_proof_node *node = self->spare;
    self->spare = node->parent;
    node->parent = parent;
    node->place = parent ? parent->started - 1 : 0;
    node->serial = ++self->serials;
    node->state = state;
    node->hash = hash;
    node->ply = parent ? parent->ply + 1 : 0;
    node->work = node->options.count = node->started = node->failed = 0;
    node->shared = node->announced = false;
    node->repeats = no_repeat;
    *(parent ? &parent->options.items[node->place].child : &self->root) = node;
    self->live[hash % FY_LIVE_SLOTS]++;
    self->leaves.items[self->leaves.count++] = (fy_node_ref){node, node->serial};
    return FY_OK;
}

/* Whether the table answers the question for a state at this ply. */
static bool recall(const fy_proof_worker *self, const uint64_t *state, uint64_t hash, uint32_t ply,
                   fy_guarantee *known) {
    fy_proof_question question = self->commons->question;
    if (!fy_proof_table_find(&self->commons->table, state, hash, known))
        return false;
    if (known->role == question.role)
        return known->lead >= question.lead && known->moves + ply <= question.moves;
    return known->lead > -question.lead && (known->lead > 0 || known->moves + ply >= question.moves);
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
static void note_failure(fy_proof_node *node, uint32_t choice, fy_guarantee after, uint32_t repeats) {
    fy_guarantee *all = &node->against;
    if (after.lead < all->lead || (after.lead == all->lead && after.moves > all->moves))
        node->stubborn = choice;
    if (after.lead > 0 && all->lead > 0)
        all->moves = FY_MAX(all->moves, after.moves);
    else if (after.lead <= 0)
        all->moves = all->lead > 0 ? after.moves : FY_MIN(all->moves, after.moves);
    all->lead = FY_MIN(all->lead, after.lead);
    node->repeats = FY_MIN(node->repeats, repeats);
}

/* What is known of a node, by one of its moves or by all. */
typedef struct {
    bool known;
    fy_guarantee guarantee;
    uint32_t choice, repeats;
} verdict;

static verdict judge(fy_proof_node *node, uint32_t choice, fy_guarantee after, uint32_t repeats) {
    if (after.role == node->mover)
        return (verdict){true, one_earlier(after), choice, repeats};
    note_failure(node, choice, after, repeats);
    return (verdict){0};
}

static verdict judge_option(fy_proof_worker *self, fy_proof_node *node, fy_open_move *option, fy_guarantee after,
                            uint32_t repeats) {
    verdict result = judge(node, option->choice, after, repeats);
    option->failed = !result.known;
    node->failed += option->failed;
    if (result.known)
        fy_learn_order(self, node, option);
    return result;
}

/* Brings the best of the waiting options to the front. Once the node may fork, one that is being searched elsewhere
 * goes last, by when the table may have its result. */
static fy_open_move *next_option(const fy_proof_worker *self, fy_proof_node *node) {
    fy_open_move *first = node->options.items + node->started++, *best = first;
    float best_score = -1e9F;
    for (fy_open_move *option = first; option < node->options.items + node->options.count; option++) {
        bool taken = node->shared && (self->live[option->hash % FY_LIVE_SLOTS] > 0 || is_busy(self, option->hash));
        float score = option->score - (taken ? 1e6F : 0);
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
static fy_status start_option(fy_proof_worker *self, fy_proof_node *node, verdict *result) {
    while (!result->known && node->started < node->options.count) {
        fy_open_move *option = next_option(self, node);
        const uint64_t *child = node->children.items + option->choice * self->commons->table.words;
        fy_guarantee after;
        if (node->started == 1 || !recall(self, child, option->hash, node->ply + 1, &after))
            return add_leaf(self, node, child, option->hash);
        *result = judge_option(self, node, option, after, no_repeat);
    }
    if (!result->known && node->failed == node->options.count) {
        *result = (verdict){true, one_earlier(node->against), node->stubborn, node->repeats};
        fy_learn_order(self, node, NULL);
    }
    return FY_OK;
}

/* Carries on at a node, and at those above it for as long as each is finished. */
static fy_status proceed(fy_proof_worker *self, fy_proof_node *node, verdict result) {
    for (;;) {
        if (!result.known && !node->shared && node->failed > 0) {
            FY_NEED(FY_PUSH(&self->forks, (fy_node_ref){node, node->serial}), self->error);
            node->shared = true;
        }
        FY_TRY(start_option(self, node, &result));
        if (!result.known)
            return FY_OK;
        fy_proof_node *parent = node->parent;
        uint32_t place = node->place, repeats = result.repeats < node->ply ? result.repeats : no_repeat;
        if (repeats == no_repeat)
            fy_proof_table_store(&self->commons->table, node->state, node->hash, result.guarantee, node->work);
        self->stored++;
        release(self, node);
        if (!parent) {
            self->root = NULL;
            self->answered = true;
            self->answer = (fy_proof_answer){result.guarantee, result.choice};
            return FY_OK;
        }
        node = parent;
        result = judge_option(self, node, &node->options.items[place], result.guarantee, repeats);
    }
}

/* The ply at which a node's own line has this state, or `no_repeat`. */
static uint32_t find_on_line(const fy_proof_worker *self, const fy_proof_node *node, const uint64_t *state,
                             uint64_t hash) {
    for (; node && self->live[hash % FY_LIVE_SLOTS] > 0; node = node->parent)
        if (node->hash == hash && memcmp(node->state, state, self->commons->table.words * sizeof *state) == 0)
            return node->ply;
    return no_repeat;
}

/* False if the child at the end of an edge needs a search. */
static bool look_at_child(fy_proof_worker *self, const fy_proof_node *node, size_t edge, fy_guarantee *after,
                          uint32_t *repeats) {
    fy_proof_question question = self->commons->question;
    const uint64_t *state = self->children.items + edge * self->commons->table.words;
    const uint32_t *first_move = self->outcomes.first_move.items + 2 * edge;
    *after = (fy_guarantee){0, FY_FOR_EVER, !question.role};
    *repeats = no_repeat;
    if (self->outcomes.terminal.items[edge]) {
        const int *goals = self->outcomes.goals.items + 2 * edge;
        int lead = goals[question.role] - goals[!question.role];
        self->seen.other_sums |= goals[0] + goals[1] != FY_WIN;
        *after = lead >= question.lead ? (fy_guarantee){lead, 0, question.role}
                                       : (fy_guarantee){-lead, lead < 0 ? 0 : FY_FOR_EVER, !question.role};
        return true;
    }
    if (first_move[0] == first_move[1] || first_move[1] == first_move[2])
        return true;
    if (node->ply + 1 >= question.moves) {
        after->moves = 0;
        return true;
    }
    fy_guarantee known;
    if (recall(self, state, self->hashes.items[edge], node->ply + 1, &known)) {
        *after = known;
        return true;
    }
    *repeats = find_on_line(self, node, state, self->hashes.items[edge]);
    self->seen.cycles |= *repeats != no_repeat;
    return *repeats != no_repeat;
}

/* Gives a node its options from the round's edges, or finishes it if those that are known suffice. */
static fy_status open_node(fy_proof_worker *self, fy_proof_node *node, size_t first, uint32_t count) {
    size_t words = self->commons->table.words;
    FY_NEED(FY_RESERVE(&node->options, count) && FY_RESERVE(&node->children, count * words), self->error);
    node->work = count;
    node->against = (fy_guarantee){FY_MOST_LEAD, 0, !node->mover};
    verdict best = {0};
    for (uint32_t choice = 0; choice < count && (!best.known || node->ply == 0); choice++) {
        fy_guarantee after;
        uint32_t repeats;
        if (!look_at_child(self, node, first + choice, &after, &repeats)) {
            node->options.items[node->options.count++] =
                (fy_open_move){self->hashes.items[first + choice], .choice = choice};
            continue;
        }
        verdict result = judge(node, choice, after, repeats);
        if (result.known && (!best.known || result.guarantee.moves < best.guarantee.moves))
            best = result;
    }
    if (best.known || node->options.count == 0)
        return proceed(self, node, best);
    memcpy(node->children.items, self->children.items + first * words, count * words * sizeof(uint64_t));
    for (size_t i = 0; i < node->options.count; i++)
        fy_score_option(self, node, first + node->options.items[i].choice, &node->options.items[i]);
    return FY_OK;
}

/* Plays every move of every node in the batch. */
static fy_status play_batch(fy_proof_worker *self, fy_error *error) {
    const fy_proof_table *table = &self->commons->table;
    size_t words = table->words, count = self->batch.count, edges = 0;
    FY_NEED(FY_RESERVE(&self->parents, count * words), error);
    for (size_t i = 0; i < count; i++)
        memcpy(self->parents.items + i * words, self->batch.items[i].node->state, words * sizeof(uint64_t));
    FY_TRY(fy_machine_survey(self->machine, self->parents.items, count, &self->survey, error));
    size_t most = self->survey.moves.count;
    FY_NEED(FY_RESERVE(&self->sources, most * words) && FY_RESERVE(&self->children, most * words), error);
    FY_NEED(FY_RESERVE(&self->moves, 2 * most) && FY_RESERVE(&self->hashes, most), error);
    for (size_t i = 0; i < count; i++) {
        fy_turn turn = fy_turn_in(&self->survey, 2, i);
        fy_proof_node *node = self->batch.items[i].node, *parent = node->parent;
        node->mover = (uint8_t)(turn.widest == 1 && parent ? !parent->mover : turn.mover);
        node->hopeful = !parent || (parent->hopeful && parent->failed == 0) == (parent->mover == node->mover);
        __builtin_prefetch(fy_bucket_of(table, node->hash), 1);
        self->seen.simultaneous |= turn.simultaneous;
        const fy_move *own = self->survey.moves.items + self->survey.first_move.items[2 * i + node->mover];
        fy_move other = self->survey.moves.items[self->survey.first_move.items[2 * i + !node->mover]];
        for (uint32_t choice = 0; choice < turn.widest && !turn.simultaneous; choice++, edges++) {
            self->moves.items[2 * edges + node->mover] = own[choice];
            self->moves.items[2 * edges + !node->mover] = other;
            for (size_t word = 0; word < words; word++)
                self->sources.items[edges * words + word] = node->state[word];
        }
    }
    FY_TRY(
        fy_machine_advance(self->machine, self->sources.items, self->moves.items, edges, self->children.items, error));
    for (size_t edge = 0; edge < edges; edge++) {
        self->hashes.items[edge] = fy_proof_hash(table, self->children.items + edge * words);
        __builtin_prefetch(fy_bucket_of(table, self->hashes.items[edge]), 0, 2);
    }
    self->work += edges;
    FY_TRY(fy_machine_survey(self->machine, self->children.items, edges, &self->outcomes, error));
    if (!self->commons->tolerant)
        return fy_refuse_ambiguous_in(self->commons->engine, self->children.items, &self->outcomes, error);
    self->seen.ambiguous |= fy_has_ambiguous(&self->outcomes);
    return FY_OK;
}

/* Tells the other threads which old states this one is at, and takes up the first that they have finished. */
static fy_status sweep(fy_proof_worker *self, fy_proof_node *node, bool *changed) {
    fy_guarantee known;
    if (node->parent && recall(self, node->state, node->hash, node->ply, &known)) {
        *changed = true;
        return proceed(self, node, (verdict){true, known, 0, no_repeat});
    }
    node->announced = true;
    atomic_store_explicit(busy_slot(self, node->hash), node->hash, memory_order_relaxed);
    for (uint32_t i = 0; !*changed && i < node->started; i++) {
        fy_proof_node *child = node->options.items[i].child;
        if (child && child->serial + OLD_AGE < self->serials)
            FY_TRY(sweep(self, child, changed));
    }
    return FY_OK;
}

/* The newest forks go first. They are the smallest, so least is lost if one of their moves succeeds after all. */
static fy_status fill_lanes(fy_proof_worker *self) {
    /* Enough leaves for their children to take about half of the lanes. More lines at once waste more work. */
    size_t wanted = self->commons->engine->lanes / 2 * (self->serials + 1) / (self->work + self->serials + 1) + 1;
    drop_dead(&self->leaves);
    while (self->leaves.count < wanted && self->forks.count > 0) {
        fy_node_ref fork = self->forks.items[self->forks.count - 1];
        if (is_alive(fork) && fork.node->started < fork.node->options.count)
            FY_TRY(proceed(self, fork.node, (verdict){0}));
        else
            self->forks.count--;
    }
    drop_dead(&self->leaves);
    return FY_OK;
}

fy_status fy_worker_step(fy_proof_worker *worker, fy_error *error) {
    worker->error = error;
    if (++worker->rounds % SWEEP_ROUNDS == 0) {
        drop_dead(&worker->forks);
        if (!worker->commons->alone)
            FY_TRY(sweep(worker, worker->root, &(bool){false}));
    }
    FY_TRY(fill_lanes(worker));
    fy_node_refs spare = worker->batch;
    worker->batch = worker->leaves;
    worker->leaves = spare;
    worker->leaves.count = 0;
    if (worker->answered)
        return FY_OK;
    FY_TRY(play_batch(worker, error));
    if (worker->seen.simultaneous)
        return FY_OK;
    for (size_t i = 0, first = 0; i < worker->batch.count; i++) {
        const uint32_t *first_move = worker->survey.first_move.items + 2 * i;
        uint32_t count = first_move[2] - first_move[0] - 1;
        if (is_alive(worker->batch.items[i]))
            FY_TRY(open_node(worker, worker->batch.items[i].node, first, count));
        first += count;
    }
    drop_dead(&worker->batch);
    FY_TRY(fy_score_by_playouts(worker));
    for (size_t i = 0; i < worker->batch.count; i++)
        if (is_alive(worker->batch.items[i]))
            FY_TRY(proceed(worker, worker->batch.items[i].node, (verdict){0}));
    return FY_OK;
}

static void drop_tree(fy_proof_worker *self) {
    if (self->root)
        release(self, self->root);
    self->root = NULL;
    self->leaves.count = self->forks.count = 0;
}

fy_status fy_worker_begin(fy_proof_worker *worker, const uint64_t *root, fy_error *error) {
    drop_tree(worker);
    worker->answered = false;
    worker->error = error;
    return add_leaf(worker, NULL, root, fy_proof_hash(&worker->commons->table, root));
}

void fy_worker_free(fy_proof_worker *worker) {
    drop_tree(worker);
    for (fy_proof_node *node; (node = worker->spare);) {
        worker->spare = node->parent;
        free(node->options.items);
        free(node->children.items);
        free(node);
    }
    free(worker->leaves.items);
    free(worker->batch.items);
    free(worker->forks.items);
    free(worker->parents.items);
    free(worker->sources.items);
    free(worker->children.items);
    free(worker->hashes.items);
    free(worker->moves.items);
    free(worker->starts.items);
    free(worker->goal_sums.items);
    fy_survey_free(&worker->survey);
    fy_survey_free(&worker->outcomes);
    fy_machine_free(worker->machine);
}
