/* States are divided by hash among shards, one for each thread. In a round, each shard takes in the children that were
 * sent to it in the round before, expands its best states, and sends their children on. So no thread writes where
 * another reads.
 *
 * A batch may expand a state before its shortest line is known, and a state that is reached sooner is opened again. So,
 * whatever the order, every line that could still be of use has a state that is open or on its way, reached in no more
 * moves than that line takes to it. The least key among those is a lower bound.
 *
 * Where each rise of the bound multiplies the states, most children are never expanded. Expansion is then partial: it
 * keeps only the children whose key is the parent's, and opens the parent again under the least key of the rest.
 *
 * A beam takes a state's depth for its key, and drops what is left of each depth. A state that was dropped may be
 * opened again by a longer line. */
#include "search/patterns/astar.h"

#include "base/hash.h"
#include "base/host.h"
#include "search/core/ambiguity.h"
#include "search/core/expand.h"
#include "search/core/trail.h"
#include "search/patterns/buckets.h"
#include "search/puzzle/attempt.h"

#define NO_KEY UINT32_MAX

/* Guesses. */
enum {
    MOST_SHARDS = 64,
    STATES_A_QUOTA = 256, /* A large batch strays from the best order, which a large search can afford. */
    LARGEST_QUOTA = 1 << 14,
    LEAST_QUOTA = 64,
    WORK_FOR_A_THREAD = 50000, /* In a round. Less is done sooner than the thread is woken. */
    GROWTH_FOR_PARTIAL = 3,
    STORING_WORK = 60,
    LOOKING_WORK = 4,
};

/* A state is named by its number in its shard, times the number of shards, plus the shard's. */
typedef struct {
    fy_arrival arrival;
    uint32_t moves;
    uint32_t key; /* Under which it is open, or NO_KEY. */
} node;

typedef struct {
    fy_arrival arrival;
    uint32_t moves, rank;
} child;

typedef struct {
    fy_u64_vector states;
    FY_VECTOR(child) children;
} outbox;

/* A state of the batch. */
typedef struct {
    uint32_t number, moves, key, rank;
    uint32_t next_key; /* The least of the children that were left for later. */
} parent;

typedef struct fy_astar_shard {
    fy_states states;
    FY_VECTOR(node) nodes;
    fy_buckets open;                 /* By key, then rank. An entry is stale unless its node has that key. */
    outbox outboxes[2][MOST_SHARDS]; /* By the parity of the round, then the shard that they are for. */

    fy_expander expander;
    fy_u64_vector batch;
    FY_VECTOR(parent) parents;
    fy_u32_vector scratch;

    /* Of the last round. */
    uint32_t least_sent;
    uint32_t win, win_moves; /* The nearest that it met, if `win_moves` is below `too_long`. */
    int win_goal;
    bool ambiguous;
    double work;
    char apart[64]; /* So that two threads do not write to one cache line. */
} shard;

/* A* ranks a state by its estimate, and a beam by the sum of the databases. */
static uint32_t key_of(const fy_astar *self, uint32_t moves, uint32_t rank) {
    return self->width ? moves : moves + rank;
}

static bool is_of_use(const fy_astar *self, uint32_t moves, uint32_t estimate) {
    return (uint64_t)moves + estimate < self->too_long;
}

static uint32_t name_of(const fy_astar *self, const shard *own, uint32_t number) {
    return number * self->shard_count + (uint32_t)(own - self->shards);
}

static const node *node_named(const fy_astar *self, uint32_t name) {
    return &self->shards[name % self->shard_count].nodes.items[name / self->shard_count];
}

static bool send(const fy_astar *self, shard *own, const uint64_t *state, child sent) {
    size_t words = own->states.words;
    uint64_t hash = 0;
    for (size_t i = 0; self->shard_count > 1 && i < words; i++)
        hash = fy_hash_mix(hash, state[i]);
    outbox *box = &own->outboxes[self->round % 2][(hash >> 32) * self->shard_count >> 32];
    own->least_sent = FY_MIN(own->least_sent, key_of(self, sent.moves, sent.rank));
    if (!FY_RESIZE(&box->states, (box->children.count + 1) * words))
        return false;
    memcpy(box->states.items + box->children.count * words, state, words * sizeof *state);
    return FY_PUSH(&box->children, sent);
}

static bool receive(const fy_astar *self, shard *own, const outbox *box) {
    size_t count = box->children.count, capacity = own->nodes.capacity;
    if (count == 0)
        return true;
    if (!FY_RESERVE(&own->scratch, count) || !FY_RESERVE(&own->nodes, own->nodes.count + count) ||
        !fy_states_add(&own->states, box->states.items, count, own->scratch.items))
        return false;
    if (own->nodes.capacity > capacity)
        fy_prefer_huge_pages(own->nodes.items);
    const uint32_t *numbers = own->scratch.items;
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&own->nodes.items[numbers[i]]);
    for (size_t i = 0; i < count; i++) {
        const child *sent = &box->children.items[i];
        node *known = &own->nodes.items[numbers[i]];
        bool passed_over = self->width && numbers[i] < own->nodes.count && known->key < sent->moves;
        if (numbers[i] < own->nodes.count && known->moves <= sent->moves && !passed_over)
            continue;
        own->nodes.count += numbers[i] == own->nodes.count;
        *known = (node){sent->arrival, sent->moves, key_of(self, sent->moves, sent->rank)};
        if (!fy_buckets_push(&own->open, known->key, sent->rank, numbers[i]))
            return false;
    }
    own->work += (double)(count * STORING_WORK);
    return true;
}

static bool take_batch(const fy_astar *self, shard *own) {
    size_t words = own->states.words, count = 0;
    if (!FY_RESERVE(&own->parents, self->quota) || !FY_RESERVE(&own->batch, self->quota * words))
        return false;
    parent *parents = own->parents.items;
    fy_buckets_drop_below(&own->open, self->depth);
    for (; count < self->quota && own->open.count > 0 && (!self->width || own->open.least_key == self->depth);
         count++) {
        parents[count].number = fy_buckets_pop(&own->open, &parents[count].key, &parents[count].rank);
        __builtin_prefetch(&own->nodes.items[parents[count].number]);
        __builtin_prefetch(fy_states_at(&own->states, parents[count].number));
    }
    own->parents.count = 0;
    for (size_t i = 0; i < count; i++) {
        node *known = &own->nodes.items[parents[i].number];
        if (known->key != parents[i].key || !is_of_use(self, known->moves, self->width ? 0 : parents[i].rank))
            continue;
        known->key = parents[i].next_key = NO_KEY;
        parents[i].moves = known->moves;
        memcpy(own->batch.items + own->parents.count * words, fy_states_at(&own->states, parents[i].number),
               words * sizeof(uint64_t));
        parents[own->parents.count++] = parents[i];
    }
    return true;
}

static fy_status note_endings(const fy_astar *self, shard *own, fy_error *error) {
    const fy_survey *survey = &own->expander.survey;
    if (!self->context->options->tolerant)
        FY_TRY(fy_refuse_ambiguous_in(self->context->engine, own->batch.items, survey, error));
    own->ambiguous |= fy_has_ambiguous(survey);
    for (size_t i = 0; i < own->parents.count; i++) {
        const parent *state = &own->parents.items[i];
        if (survey->terminal.items[i] && survey->goals.items[i] >= self->goal && state->moves < own->win_moves) {
            own->win = name_of(self, own, state->number);
            own->win_moves = state->moves;
            own->win_goal = survey->goals.items[i];
        }
    }
    return FY_OK;
}

static bool send_children(const fy_astar *self, shard *own) {
    const fy_expander *edges = &own->expander;
    if (!FY_RESERVE(&own->scratch, 2 * edges->count + 1))
        return false;
    uint32_t *estimates = own->scratch.items, *sums = self->width ? estimates + edges->count : NULL;
    fy_estimate_moves(self->databases, edges->children.items, edges->count, estimates, sums);
    for (size_t i = 0; i < edges->count; i++) {
        parent *from = &own->parents.items[edges->parents.items[i]];
        if (!is_of_use(self, from->moves + 1, estimates[i]))
            continue;
        fy_arrival arrival = {name_of(self, own, from->number), edges->choices.items[i]};
        child sent = {arrival, from->moves + 1, sums ? sums[i] : estimates[i]};
        uint32_t key = key_of(self, sent.moves, sent.rank);
        if (self->partial && key > from->key)
            from->next_key = FY_MIN(from->next_key, key);
        else if (!send(self, own, edges->children.items + i * own->states.words, sent))
            return false;
    }
    size_t looking = (LOOKING_WORK + 3 * self->databases->state_words) * self->databases->selection.count;
    own->work += (double)edges->count * (fy_edge_work(edges->engine) / 2 + (double)looking);
    return true;
}

static bool reopen_parents(shard *own) {
    for (const parent *state = own->parents.items; state < FY_END(&own->parents); state++) {
        own->nodes.items[state->number].key = state->next_key;
        if (state->next_key != NO_KEY && !fy_buckets_push(&own->open, state->next_key, state->rank, state->number))
            return false;
    }
    return true;
}

static fy_status play_round(void *context, unsigned worker, fy_error *error) {
    const fy_astar *self = context;
    shard *own = &self->shards[worker];
    own->least_sent = NO_KEY;
    own->win_moves = self->too_long;
    /* All shards grow their tables in the same round, since the rest would wait for each one that did so alone. */
    if (!fy_states_expect(&own->states, self->largest_shard, &self->context->budget)) {
        FY_TRY(fy_budget_check(&self->context->budget, error));
        return fy_out_of_memory(error);
    }
    for (unsigned i = 0; i < self->shard_count; i++) {
        outbox *box = &own->outboxes[self->round % 2][i];
        box->states.count = box->children.count = 0;
        FY_NEED(receive(self, own, &self->shards[i].outboxes[(self->round + 1) % 2][worker]), error);
    }
    FY_NEED(take_batch(self, own), error);
    if (own->parents.count == 0)
        return FY_OK;
    FY_TRY(fy_expander_begin(&own->expander, own->batch.items, own->parents.count, error));
    FY_TRY(note_endings(self, own, error));
    own->work += (double)(own->parents.count + self->context->engine->lanes) * fy_edge_work(self->context->engine) / 2;
    while (!fy_expander_done(&own->expander)) {
        FY_TRY(fy_expander_next(&own->expander, error));
        FY_NEED(send_children(self, own), error);
    }
    FY_NEED(reopen_parents(own), error);
    return FY_OK;
}

static fy_status begin(fy_astar *self, fy_error *error) {
    const fy_solve_context *context = self->context;
    unsigned count = FY_MIN(FY_MAX(context->options->threads, 1), (unsigned)MOST_SHARDS);
    FY_NEED(self->shards = FY_ALLOCATE(shard, count), error);
    self->shard_count = count;
    FY_NEED(self->pool = fy_thread_pool_new(count), error);
    for (shard *own = self->shards; own < self->shards + count; own++) {
        own->states.words = context->engine->state_words;
        own->expander.engine = context->engine;
        FY_NEED(own->expander.machine = fy_machine_new(context->engine, 0, &context->budget), error);
    }
    child root = {.arrival.parent = FY_NO_STATE};
    fy_estimate_moves(self->databases, context->root.items, 1, &root.rank, NULL);
    FY_NEED(root.rank == FY_NO_WIN || send(self, self->shards, context->root.items, root), error);
    return FY_OK;
}

/* The line may be shorter than the win's node says, if a state on it has been reached sooner since. */
static fy_status record(fy_astar *self, const shard *finder, fy_error *error) {
    uint32_t length = 0;
    for (const node *at = node_named(self, finder->win); at->moves > 0; at = node_named(self, at->arrival.parent))
        length++;
    fy_trail trail = {0};
    FY_NEED(FY_RESIZE(&trail, length + 1), error);
    const node *at = node_named(self, finder->win);
    for (uint32_t ply = length; ply > 0; ply--, at = node_named(self, at->arrival.parent))
        trail.items[ply] = (fy_arrival){ply - 1, at->arrival.choice};
    fy_solve_context *context = self->context;
    fy_status status = fy_trail_line(&trail, context->engine, context->root.items, length, &context->line, error);
    free(trail.items);
    FY_TRY(status);
    self->too_long = length;
    if (!fy_solve_improves(context, finder->win_goal, length))
        return FY_OK;
    return fy_solve_record(context, FY_PATTERN_METHOD, &finder->win_goal, error);
}

static void raise_bound(fy_astar *self, uint32_t least_key) {
    uint32_t bound = FY_MIN(FY_MIN(least_key, self->too_long), self->databases->safe_moves);
    if (bound <= self->fewest_moves)
        return;
    self->fewest_moves = bound;
    self->partial = self->states > GROWTH_FOR_PARTIAL * self->states_at_bound;
    self->states_at_bound = self->states;
}

/* The most states that any shard may have once it has taken in its children. */
static size_t largest_shard(const fy_astar *self) {
    size_t most = 0;
    for (unsigned number = 0; number < self->shard_count; number++) {
        size_t states = self->shards[number].states.count;
        for (unsigned i = 0; i < self->shard_count; i++)
            states += self->shards[i].outboxes[self->round % 2][number].children.count;
        most = FY_MAX(most, states);
    }
    return most;
}

static size_t shard_bytes(const fy_astar *self, const shard *own) {
    size_t states = self->largest_shard, boxes = 0;
    if (states * self->shard_count > FY_MAX_STATES) /* There would be no names for them. */
        return SIZE_MAX / MOST_SHARDS;
    for (unsigned i = 0; i < self->shard_count; i++)
        boxes += own->outboxes[0][i].children.capacity + own->outboxes[1][i].children.capacity;
    return fy_states_bytes(&own->states, states - own->states.count) + states * (sizeof(node) + sizeof(uint32_t)) +
           boxes * (sizeof(child) + own->states.words * sizeof(uint64_t));
}

static fy_status sum_up(fy_astar *self, fy_error *error) {
    uint32_t least_key = NO_KEY;
    size_t states = 0;
    self->bytes = 0;
    self->round_work = 0;
    self->largest_shard = largest_shard(self);
    for (shard *own = self->shards; own < self->shards + self->shard_count; own++) {
        least_key = FY_MIN(least_key, own->least_sent);
        least_key = own->open.count > 0 ? FY_MIN(least_key, own->open.least_key) : least_key;
        states += own->states.count;
        self->bytes += shard_bytes(self, own);
        self->round_work += own->work;
        own->work = 0;
        self->context->ambiguous |= own->ambiguous;
        if (own->win_moves < self->too_long)
            FY_TRY(record(self, own, error));
    }
    self->context->solution->states += states - self->states;
    self->states = states;
    self->work += self->round_work;
    self->over = least_key >= self->too_long;
    if (!self->width)
        raise_bound(self, least_key);
    return FY_OK;
}

/* A beam gives each depth the same few rounds, in which the shards share its width equally. */
static void plan_round(fy_astar *self) {
    const fy_solve_context *context = self->context;
    self->too_long = FY_MIN(context->options->depth, (uint32_t)FY_NO_LINE - 1) + 1;
    if (context->solution->found && context->solution->goals.items[0] >= self->goal)
        self->too_long = FY_MIN(self->too_long, (uint32_t)context->solution->length);
    size_t wanted = self->width ? self->width : context->engine->lanes + self->states / STATES_A_QUOTA;
    size_t each = FY_MAX(wanted / self->shard_count, (size_t)LEAST_QUOTA);
    self->quota = FY_MIN(each, (size_t)LARGEST_QUOTA);
    self->depth = self->width ? self->round / (uint32_t)(each / self->quota) : 0;
    self->round++;
}

fy_status fy_astar_step(fy_astar *search, size_t room, fy_error *error) {
    if (!search->shards)
        FY_TRY(begin(search, error));
    FY_TRY(fy_budget_check_memory(&(fy_budget){.memory = FY_MAX(room, 1)}, search->bytes, error));
    plan_round(search);
    bool at_once = search->round_work >= WORK_FOR_A_THREAD * search->shard_count;
    if (at_once)
        FY_TRY(fy_thread_pool_run(search->pool, search->shard_count, play_round, search, error));
    for (unsigned i = 0; !at_once && i < search->shard_count; i++)
        FY_TRY(play_round(search, i, error));
    return sum_up(search, error);
}

void fy_astar_free(fy_astar *search) {
    for (unsigned number = 0; number < search->shard_count; number++) {
        shard *own = &search->shards[number];
        for (size_t i = 0; i < 2 * (size_t)search->shard_count; i++) {
            free(own->outboxes[i % 2][i / 2].states.items);
            free(own->outboxes[i % 2][i / 2].children.items);
        }
        fy_states_free(&own->states);
        fy_buckets_free(&own->open);
        fy_machine_free(own->expander.machine);
        fy_expander_free(&own->expander);
        free(own->nodes.items);
        free(own->batch.items);
        free(own->parents.items);
        free(own->scratch.items);
    }
    fy_thread_pool_free(search->pool);
    free(search->shards);
    *search = (fy_astar){0};
}
