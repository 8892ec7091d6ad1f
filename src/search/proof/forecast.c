/* Near the root too few searches finish for the order to learn from, and a poor move costs most. So there the moves
 * are also judged by random games: first straight after each, and if there is time, at the leaves of a small Monte
 * Carlo tree. The order learns from the first kind, and so comes to foresee them where there is no time for any. */
#include "search/proof/worker.h"

#include <math.h>

/* The best of a few tries, as in order.c. Work and costs are in edges of the search. */
enum { LEAF_GAMES = 32, MOST_GAMES = 4096, LONGEST_GAME = 200 };
static const float games_an_edge = 0.06F;
static const float games_weights[] = {1.5F, 6}; /* Where trials have gone against forecasts, and for them. */
static const float least_trust = 0.3F, half_trust_nodes = 30; /* In what the order has learnt. */

/* The tree. It needs so many times the least work that gets a forecast, and its cost bounds its memory. */
enum { TREE_WORK = 25, MOST_LEAVES = 64, GAMES_A_LANE = 4 };
static const float tree_share = 0.04F, most_cost = 1e6F, exploration = 0.3F;

/* What all forecasts together may cost, beside all work. */
static const float first_share = 0.5F, review_share = 0.7F, free_cost = 1e4F;

/* The trials. One in each period goes against their verdict so far. */
enum { LEAST_TRIALS = 30, MANY_TRIALS = 300, FIRST_RIVAL_PERIOD = 7, LATER_RIVAL_PERIOD = 61 };
static const float least_trial_share = 0.1F, most_trial_ratio = 8, remembered_trials = 2000;

/* Roughly, in operations of the kernel. */
enum { EDGE_COST = 1000, STEP_COST = 300, GAME_COST = 60, BATCH_COST = 20 * EDGE_COST };

typedef enum { LEAF, PENDING, INNER, SETTLED } guess_kind;

/* A node of the tree. The first is its root. */
typedef struct {
    float value; /* For the role of the question, from 0 to 1. */
    float visits;
    uint32_t parent, first_child, child_count;
    uint16_t ply;
    uint8_t mover, kind;
} guess;

typedef struct fy_forecaster {
    fy_proof_worker *worker;
    FY_VECTOR(guess) guesses;
    fy_u64_vector records; /* By guess. */
    fy_u64_vector starts;
    FY_VECTOR(int64_t) goal_sums;
    FY_VECTOR(fy_rating) ratings;
    float cost; /* So far, in edges of the search. */
} forecaster;

static uint64_t *record_at(const forecaster *self, size_t number) {
    return self->records.items + number * self->worker->batch.record_words;
}

static bool resize(forecaster *self, size_t count) {
    return FY_RESIZE(&self->guesses, count) && FY_RESIZE(&self->records, count * self->worker->batch.record_words);
}

static float for_mover(const forecaster *self, const guess *node, float value) {
    return node->mover == self->worker->commons->question.role ? value : 1 - value;
}

static float cost_of(const fy_engine *engine, const fy_playouts *playouts) {
    if (!engine->circuit)
        return (float)playouts->moves;
    uint64_t steps = playouts->lane_steps / engine->lanes;
    return (float)(steps * (STEP_COST + engine->report.step_operations) + playouts->played * GAME_COST) / EDGE_COST;
}

/* Values the leaves from number `first` on. */
static fy_status play_games(forecaster *self, size_t first, uint64_t games) {
    fy_proof_worker *worker = self->worker;
    guess *guesses = self->guesses.items;
    self->starts.count = 0;
    for (size_t i = first; i < self->guesses.count; i++)
        FY_NEED(guesses[i].kind != LEAF || FY_APPEND(&self->starts, record_at(self, i), worker->batch.words),
                worker->error);
    size_t count = self->starts.count / worker->batch.words, role = worker->commons->question.role;
    if (count == 0)
        return FY_OK;
    FY_NEED(FY_RESIZE(&self->goal_sums, 2 * count), worker->error);
    int64_t *sums = memset(self->goal_sums.items, 0, 2 * count * sizeof *sums);
    fy_playouts playouts = {self->starts.items, count, games, LONGEST_GAME, .goal_sums = sums};
    FY_TRY(fy_machine_playouts(worker->batch.machine, &playouts, worker->error));
    self->cost += cost_of(worker->batch.engine, &playouts);
    for (size_t i = first; i < self->guesses.count; i++)
        if (guesses[i].kind == LEAF) {
            guesses[i].value = (1 + (float)(sums[role] - sums[!role]) / worker->commons->goal_span / (float)games) / 2;
            sums += 2;
        }
    return FY_OK;
}

/* A node is settled as a proof would be. Until then it is worth the mean of its open children, by their visits. */
static void revalue(const forecaster *self, guess *node) {
    float sum = 0, visits = 0, settled_value = for_mover(self, node, 0);
    for (const guess *child = self->guesses.items + node->first_child, *end = child + node->child_count; child < end;
         child++) {
        if (child->kind != SETTLED) {
            sum += child->visits * child->value;
            visits += child->visits;
        } else if (child->value != settled_value) {
            settled_value = child->value;
            visits = 0;
            break;
        }
    }
    node->kind = visits > 0 ? INNER : SETTLED;
    node->value = visits > 0 ? sum / visits : settled_value;
}

/* Follows the upper confidence bounds to a leaf. 0 if those on the way are all pending. */
static uint32_t descend(forecaster *self) {
    guess *guesses = self->guesses.items, *node = guesses;
    while (node->kind == INNER) {
        guess *best = NULL;
        float best_score = -1, bonus = exploration * sqrtf(logf(++node->visits));
        for (guess *child = guesses + node->first_child, *end = child + node->child_count; child < end; child++) {
            float score = for_mover(self, node, child->value) + bonus / sqrtf(child->visits);
            if ((child->kind == LEAF || child->kind == INNER) && score > best_score) {
                best = child;
                best_score = score;
            }
        }
        if (!best)
            return 0;
        node = best;
    }
    node->kind = PENDING;
    node->visits++;
    return (uint32_t)(node - guesses);
}

static void add_children(forecaster *self, uint32_t leaf, fy_proof_batch_parent edges, size_t first) {
    const fy_proof_worker *worker = self->worker;
    guess *node = &self->guesses.items[leaf];
    node->first_child = (uint32_t)first + edges.first_edge;
    node->child_count = edges.edge_count;
    node->mover = edges.mover;
    uint16_t ply = node->ply + 1;
    for (size_t edge = edges.first_edge; edge < edges.first_edge + edges.edge_count; edge++) {
        fy_verdict verdict = fy_judge_child(worker, edge, ply);
        self->guesses.items[first + edge] =
            (guess){verdict.guarantee.role == worker->commons->question.role ? 1.0F : 0.0F, 1, leaf, .ply = ply,
                    .kind = verdict.known ? SETTLED : LEAF};
        fy_copy_record(&worker->batch, edge, record_at(self, first + edge));
    }
}

static fy_status grow(forecaster *self) {
    fy_proof_worker *worker = self->worker;
    fy_proof_batch *batch = &worker->batch;
    uint32_t leaves[MOST_LEAVES];
    size_t count = 0, first = self->guesses.count;
    fy_proof_batch_clear(batch);
    while (count < MOST_LEAVES && batch->edge_count * LEAF_GAMES < GAMES_A_LANE * batch->engine->lanes &&
           (leaves[count] = descend(self)))
        FY_TRY(fy_proof_batch_add(batch, record_at(self, leaves[count++]), worker->error));
    FY_TRY(fy_proof_batch_play(batch, &worker->commons->table, worker->error));
    self->cost += (float)BATCH_COST / EDGE_COST + (float)batch->edge_count;
    FY_NEED(resize(self, first + batch->edge_count), worker->error);
    for (size_t i = 0; i < count; i++)
        add_children(self, leaves[i], batch->parents.items[i], first);
    FY_TRY(play_games(self, first, LEAF_GAMES));
    for (size_t i = 0; i < count; i++)
        for (uint32_t node = leaves[i]; node != 0; node = self->guesses.items[node].parent)
            revalue(self, &self->guesses.items[node]);
    revalue(self, self->guesses.items);
    return FY_OK;
}

static bool has_failed(const fy_proof_node *node, size_t option) {
    return option < node->started && !node->options.items[option].child;
}

/* The root's children are the node's options. */
static bool plant(forecaster *self, const fy_proof_node *node) {
    size_t count = node->options.count;
    if (!resize(self, 1 + count) || !FY_RESIZE(&self->ratings, count))
        return false;
    guess *root = self->guesses.items;
    *root = (guess){.visits = 1, .first_child = 1, .child_count = (uint32_t)count, .mover = node->mover, .kind = INNER};
    for (size_t i = 0; i < count; i++) {
        root[1 + i] =
            (guess){for_mover(self, root, 0), 1, .ply = node->ply + 1, .kind = has_failed(node, i) ? SETTLED : LEAF};
        memcpy(record_at(self, 1 + i), fy_record_of(node, &node->options.items[i]),
               self->worker->batch.record_words * sizeof(uint64_t));
    }
    return true;
}

static fy_played_move played(const forecaster *self, const fy_proof_node *node, size_t option) {
    return (fy_played_move){node->mover, node->options.items[option].move, record_at(self, 1 + option)};
}

static float surprise_of(const forecaster *self, size_t option) {
    const guess *root = self->guesses.items;
    return for_mover(self, root, root[1 + option].value) - self->ratings.items[option].promise;
}

/* Rates the options, and teaches the order how their games went. Returns the offset of their promises. */
static float compare_with_order(forecaster *self, const fy_proof_node *node) {
    fy_move_order *order = self->worker->order;
    float offset = 0;
    fy_order_begin(order, node->record, node->mover);
    for (size_t i = 0; i < node->options.count; i++) {
        self->ratings.items[i] = fy_order_rate(order, played(self, node, i));
        offset += has_failed(node, i) ? 0 : surprise_of(self, i) / (float)(node->options.count - node->failed);
    }
    for (size_t i = 0; i < node->options.count; i++)
        if (!has_failed(node, i))
            fy_order_learn_promise(order, played(self, node, i), surprise_of(self, i) - offset);
    return offset;
}

static bool forecasts_pay(const fy_proof_worker *worker) {
    return FY_MIN(worker->trials[0], worker->trials[1]) >= LEAST_TRIALS &&
           worker->trial_ratios[1] < worker->trial_ratios[0];
}

static fy_status score_options(fy_proof_worker *worker, fy_proof_node *node, float work) {
    FY_NEED(worker->forecaster || (worker->forecaster = FY_ALLOCATE(forecaster, 1)), worker->error);
    forecaster *self = worker->forecaster;
    self->worker = worker;
    self->cost = 0;
    FY_NEED(plant(self, node), worker->error);
    float share = work * games_an_edge / (float)(node->options.count - node->failed);
    float games = FY_MIN(FY_MAX(share, (float)LEAF_GAMES), (float)MOST_GAMES);
    FY_TRY(play_games(self, 1, (uint64_t)games));
    float offset = compare_with_order(self, node);
    bool deep = worker->batch.outlook && work > TREE_WORK * worker->commons->least_forecast_work;
    while (deep && self->cost < FY_MIN(work * tree_share, most_cost) && self->guesses.items[0].kind == INNER)
        FY_TRY(grow(self));

    /* Few games count for little, and so does what the order has learnt while it has seen few such states. */
    float seen = worker->plies[node->ply + 1].finished;
    for (size_t i = 0; i < node->options.count; i++) {
        fy_rating rating = self->ratings.items[i];
        rating.learnt *= (seen + least_trust * half_trust_nodes) / (seen + half_trust_nodes);
        rating.promise += (surprise_of(self, i) - offset) * games / (games + LEAF_GAMES);
        rating.promise *= games_weights[node->trial_work > 0 || forecasts_pay(worker)];
        node->options.items[i].score = fy_score_of(rating);
    }
    worker->forecast_cost += (uint64_t)self->cost;
    return FY_OK;
}

fy_status fy_forecast(fy_proof_worker *worker, fy_proof_node *node, float work) {
    worker->commons->forecasting++;
    fy_status status = score_options(worker, node, work);
    worker->commons->forecasting--;
    return status;
}

/* Each forecast is small beside its node's work, but a long line has many nodes above the same work. */
static bool can_afford(const fy_proof_worker *worker, float share) {
    return (float)worker->forecast_cost < share * (float)worker->work + free_cost;
}

/* In some games random play says far more than the order can learn, and in others it misleads. So the nodes that are a
 * little too small for a forecast serve as trials: most do as has cost less so far, and the rest the opposite. */
fy_status fy_forecast_first(fy_proof_worker *worker, fy_proof_node *node) {
    float work = node->expected_work, least = worker->commons->least_forecast_work;
    if (node->prospect == FY_EXPECTED_TO_FAIL || node->options.count < 2 || work < least * least_trial_share ||
        !can_afford(worker, first_share))
        return FY_OK;
    if (work >= least)
        return fy_forecast(worker, node, work);
    node->trial_work = work;
    node->trial_cost = 0;
    bool early = FY_MIN(worker->trials[0], worker->trials[1]) < MANY_TRIALS;
    if (forecasts_pay(worker) == (node->serial % (early ? FIRST_RIVAL_PERIOD : LATER_RIVAL_PERIOD) == 0))
        return FY_OK;
    FY_TRY(fy_forecast(worker, node, work));
    node->trial_cost = worker->forecaster->cost;
    return FY_OK;
}

void fy_end_trial(fy_proof_worker *worker, const fy_proof_node *node) {
    bool forecast = node->trial_cost > 0;
    float ratio = fminf(((float)node->work + node->trial_cost) / node->trial_work, most_trial_ratio);
    worker->trials[forecast] = fminf(worker->trials[forecast] + 1, remembered_trials);
    worker->trial_ratios[forecast] += (ratio - worker->trial_ratios[forecast]) / worker->trials[forecast];
}

bool fy_deserves_review(const fy_proof_worker *worker, float work) {
    return work >= worker->commons->least_forecast_work && can_afford(worker, review_share);
}

void fy_forecaster_free(struct fy_forecaster *self) {
    if (!self)
        return;
    free(self->guesses.items);
    free(self->records.items);
    free(self->starts.items);
    free(self->goal_sums.items);
    free(self->ratings.items);
    free(self);
}
