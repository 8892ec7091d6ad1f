/* Each descent begins in a state that is drawn from those that are possible. Every player keeps its statistics by what
 * it has done and seen since then, so none can act on what it would not know, and a move that informs has its worth.
 * Descents go in step, as the machine wants batches. */
#include "search/chance/sampling.h"

#include "base/hash.h"
#include "search/chance/matrix.h"
#include "search/core/expand.h"

#include <assert.h>
#include <math.h>

enum { WIDEST_ROUND = 32, DEEPEST = 40, LONGEST_PLAYOUT = 1000, MOST_ARMS = 4 << 20, ARM_BYTES = 64 };

#define EXPLORATION 60.0 /* In goal points. */

/* A move in one information set. */
typedef struct {
    double visits, sum;
} arm;

typedef struct {
    uint32_t arm, descent, role;
} pull;

typedef struct {
    const fy_sampling *request;
    size_t roles, words, width;
    fy_real_vector cumulative; /* Of the weights. */
    fy_map arms_by_key;
    FY_VECTOR(arm) arms;
    uint64_t moves_played;

    /* The round. */
    FY_VECTOR(pull) pulls;
    fy_u64_vector leaves; /* By descent: the state that it has come to. */
    fy_u64_vector keys;   /* By descent, then role: a hash of what the role knows. */
    uint32_t going[WIDEST_ROUND];
    bool left_tree[WIDEST_ROUND];
    size_t going_count;
    fy_u64_vector states, children; /* Of those that are going, as are the rest. */
    fy_u32_vector joint_moves;
    fy_term_vector percepts;
    fy_survey survey;
    FY_VECTOR(int64_t) goal_sums;
} search;

static uint64_t arm_key(uint64_t knows, const fy_term *move) {
    return fy_hash_mix(knows, move->hash) | 1;
}

static arm find_arm(const search *self, uint64_t key) {
    const fy_map_entry *entry = fy_map_find(&self->arms_by_key, key);
    return entry ? self->arms.items[entry->index - 1] : (arm){0};
}

static uint64_t first_key(const search *self, size_t role, const uint64_t *state) {
    bool shown = !self->request->engine->game->has_percepts && self->request->count == 1;
    return fy_hash_mix(shown ? fy_hash_bytes(state, self->words * sizeof *state) : 0, role);
}

/* By upper confidence bound, beginning at a random move so that ties fall evenly. */
static fy_move favourite(search *self, uint64_t knows, const fy_move *legal, uint32_t count) {
    const fy_engine *engine = self->request->engine;
    uint32_t start = fy_random_below(self->request->random, count);
    double visits = 0, best = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        fy_move move = legal[(start + i) % count];
        double own = find_arm(self, arm_key(knows, fy_engine_move_term(engine, move))).visits;
        if (own == 0)
            return move;
        visits += own;
    }
    fy_move chosen = legal[start];
    for (uint32_t i = 0; i < count; i++) {
        fy_move move = legal[(start + i) % count];
        arm known = find_arm(self, arm_key(knows, fy_engine_move_term(engine, move)));
        double bound = known.sum / known.visits + EXPLORATION * sqrt(log(visits) / known.visits);
        chosen = bound > best ? move : chosen;
        best = FY_MAX(best, bound);
    }
    return chosen;
}

/* The visit counts at once, as a loss, which spreads a round's descents over the moves. */
static bool choose(search *self, size_t place, uint32_t descent, uint32_t role, fy_move *move) {
    const uint32_t *first = self->survey.first_move.items + place * self->roles + role;
    const fy_move *legal = self->survey.moves.items + first[0];
    uint32_t count = first[1] - first[0];
    if (count == 1 || role == self->request->engine->game->chance) {
        *move = legal[fy_random_below(self->request->random, count)];
        return true;
    }
    uint64_t knows = self->keys.items[descent * self->roles + role];
    *move = favourite(self, knows, legal, count);
    if (!FY_RESERVE(&self->arms, self->arms.count + 1))
        return false;
    fy_map_entry *entry =
        fy_map_insert(&self->arms_by_key, arm_key(knows, fy_engine_move_term(self->request->engine, *move)));
    if (entry && entry->index == 0) {
        self->arms.items[self->arms.count++] = (arm){0};
        entry->index = self->arms.count;
        self->left_tree[descent] = true;
    }
    if (!entry || !FY_PUSH(&self->pulls, (pull){(uint32_t)entry->index - 1, descent, role}))
        return false;
    self->arms.items[entry->index - 1].visits++;
    return true;
}

static fy_status choose_joint_moves(search *self, fy_error *error) {
    size_t words = self->words, kept = 0;
    for (size_t i = 0; i < self->going_count; i++)
        memcpy(self->states.items + i * words, self->leaves.items + self->going[i] * words, words * sizeof(uint64_t));
    FY_TRY(fy_machine_survey(self->request->machine, self->states.items, self->going_count, &self->survey, error));
    for (size_t i = 0; i < self->going_count; i++) {
        if (fy_choice_count(&self->survey, self->roles, i) == 0)
            continue;
        for (uint32_t role = 0; role < self->roles; role++)
            FY_NEED(choose(self, i, self->going[i], role, &self->joint_moves.items[kept * self->roles + role]), error);
        memmove(self->states.items + kept * words, self->states.items + i * words, words * sizeof(uint64_t));
        self->going[kept++] = self->going[i];
    }
    self->going_count = kept;
    return FY_OK;
}

/* Where every move is shown, the state says all that matters, and percepts need not be asked for. */
static fy_status learn_percepts(search *self, size_t place, fy_error *error) {
    const fy_engine *engine = self->request->engine;
    const fy_move *joint_move = self->joint_moves.items + place * self->roles;
    uint64_t *keys = self->keys.items + self->going[place] * self->roles;
    if (engine->game->has_percepts)
        FY_TRY(fy_machine_percepts(self->request->machine, self->states.items + place * self->words, joint_move, 1,
                                   self->percepts.items, error));
    for (size_t role = 0; role < self->roles; role++)
        keys[role] =
            engine->game->has_percepts
                ? fy_hash_mix(arm_key(keys[role], fy_engine_move_term(engine, joint_move[role])),
                              self->percepts.items[role]->hash)
                : fy_hash_mix(fy_hash_bytes(self->children.items + place * self->words, self->words * sizeof(uint64_t)),
                              role);
    return FY_OK;
}

static fy_status step(search *self, fy_error *error) {
    size_t words = self->words, kept = 0;
    FY_TRY(choose_joint_moves(self, error));
    if (self->going_count == 0)
        return FY_OK;
    FY_TRY(fy_machine_advance(self->request->machine, self->states.items, self->joint_moves.items, self->going_count,
                              self->children.items, error));
    /* A step with percepts costs as much as a step of the evaluator. */
    self->moves_played +=
        self->going_count * (self->request->engine->game->has_percepts ? self->request->engine->lanes : 1);
    for (size_t i = 0; i < self->going_count; i++) {
        uint32_t descent = self->going[i];
        memcpy(self->leaves.items + descent * words, self->children.items + i * words, words * sizeof(uint64_t));
        if (self->left_tree[descent])
            continue;
        FY_TRY(learn_percepts(self, i, error));
        self->going[kept++] = descent;
    }
    self->going_count = kept;
    return FY_OK;
}

static const uint64_t *draw_state(const search *self) {
    const double *cumulative = self->cumulative.items;
    size_t low = 0, high = self->cumulative.count - 1;
    double drawn = fy_draw_fraction(self->request->random) * cumulative[high];
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (cumulative[middle] <= drawn)
            low = middle + 1;
        else
            high = middle;
    }
    return self->request->states + low * self->words;
}

static fy_status play_round(search *self, uint64_t *games, fy_error *error) {
    const fy_sampling *request = self->request;
    for (uint32_t descent = 0; descent < self->width; descent++) {
        const uint64_t *state = draw_state(self);
        memcpy(self->leaves.items + descent * self->words, state, self->words * sizeof *state);
        for (size_t role = 0; role < self->roles; role++)
            self->keys.items[descent * self->roles + role] = first_key(self, role, state);
        self->going[descent] = descent;
        self->left_tree[descent] = false;
    }
    self->going_count = self->width;
    for (int depth = 0; depth < DEEPEST && self->going_count > 0; depth++) {
        FY_TRY(fy_budget_check(request->budget, error));
        FY_TRY(step(self, error));
    }
    assert(self->width > 0);
    memset(self->goal_sums.items, 0, self->goal_sums.count * sizeof *self->goal_sums.items);
    fy_playouts playouts = {.starts = self->leaves.items,
                            .count = self->width,
                            .games = FY_MAX(request->engine->lanes / self->width, 1),
                            .max_length = LONGEST_PLAYOUT,
                            .goal_sums = self->goal_sums.items};
    FY_TRY(fy_machine_playouts(request->machine, &playouts, error));
    if (playouts.played < playouts.games * playouts.count)
        return FY_STOPPED;
    for (const pull *made = self->pulls.items; self->pulls.count > 0; self->pulls.count--, made++)
        self->arms.items[made->arm].sum +=
            (double)self->goal_sums.items[made->descent * self->roles + made->role] / (double)playouts.games;
    self->moves_played += playouts.moves + playouts.played;
    *games += playouts.played;
    return FY_OK;
}

static fy_status run(search *self, uint64_t *games, fy_error *error) {
    const fy_sampling *request = self->request;
    size_t words = self->width * self->words, places = self->width * self->roles;
    FY_NEED(FY_RESIZE(&self->leaves, words) && FY_RESIZE(&self->states, words) && FY_RESIZE(&self->children, words) &&
                FY_RESIZE(&self->keys, places) && FY_RESIZE(&self->joint_moves, places) &&
                FY_RESIZE(&self->goal_sums, places) && FY_RESIZE(&self->percepts, self->roles) &&
                FY_RESIZE(&self->cumulative, request->count),
            error);
    for (size_t i = 0; i < request->count; i++)
        self->cumulative.items[i] = request->weights[i] + (i > 0 ? self->cumulative.items[i - 1] : 0);
    while (self->arms.count < MOST_ARMS && (request->most_moves == 0 || self->moves_played < request->most_moves)) {
        FY_TRY(fy_budget_check_memory(request->budget,
                                      2 * (self->arms.count * ARM_BYTES + fy_engine_bytes(request->engine)), error));
        FY_TRY(play_round(self, games, error));
    }
    return FY_OK;
}

static void read_root(search *self, fy_mixed_move *moves, size_t count) {
    uint64_t knows = first_key(self, self->request->role, self->request->states);
    for (size_t i = 0; i < self->pulls.count; i++) /* Of a round that was not finished. */
        self->arms.items[self->pulls.items[i].arm].visits--;
    double visits = 0;
    for (size_t i = 0; i < count; i++)
        visits += find_arm(self, arm_key(knows, moves[i].move)).visits;
    for (size_t i = 0; visits > 0 && i < count; i++) {
        arm known = find_arm(self, arm_key(knows, moves[i].move));
        moves[i].probability = known.visits / visits;
        moves[i].utility = known.visits > 0 ? known.sum / known.visits : NAN;
    }
}

fy_status fy_sample_moves(const fy_sampling *sampling, fy_mixed_move *moves, size_t count, uint64_t *games,
                          fy_error *error) {
    const fy_engine *engine = sampling->engine;
    search self = {sampling, engine->roles, engine->state_words, .width = FY_MIN(engine->lanes, WIDEST_ROUND)};
    fy_status status = run(&self, games, error);
    read_root(&self, moves, count);
    fy_map_free(&self.arms_by_key);
    fy_survey_free(&self.survey);
    free(self.cumulative.items);
    free(self.arms.items);
    free(self.pulls.items);
    free(self.leaves.items);
    free(self.keys.items);
    free(self.states.items);
    free(self.children.items);
    free(self.joint_moves.items);
    free((void *)self.percepts.items);
    free(self.goal_sums.items);
    return status == FY_STOPPED ? FY_OK : status;
}
