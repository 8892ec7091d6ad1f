/* Lines are counted depth first, but a whole layer of states at a time. Lines that meet within a layer are merged
 * into one state with a weight, and the last ply is counted without being played. One walker takes the first plies,
 * and hands each wide layer that it reaches to the threads in slices. */
#include "search/core/perft.h"

#include "base/parallel.h"
#include "search/core/expand.h"
#include "search/core/states.h"

#include <stdatomic.h>

/* The first two are in batches. A thread's layers are meant to stay in cache. All three are guesses. */
enum { TRUNK_LAYER = 256, BRANCH_LAYER = 16, SLICES = 64 };

typedef struct {
    fy_states states;
    fy_u64_vector weights; /* By state: the number of lines that reach it. */
    uint32_t ply;
    fy_expander expander;
} layer;

typedef struct {
    fy_machine *machine;
    FY_VECTOR(layer) stack; /* Those from `height` on are spare. */
    size_t height;
    fy_u32_vector numbers;
    fy_u64_vector counts; /* By ply, as far as it has been. */
} walker;

typedef struct {
    const fy_engine *engine;
    const fy_budget *budget;
    uint32_t depth;
    unsigned threads;
    walker *walkers; /* One for each thread, and then the trunk's. */
    const layer *shared;
    atomic_size_t next_slice;
    atomic_bool failed;
} counter;

static fy_status add_lines(uint64_t *count, uint64_t weight, uint64_t choices, uint32_t ply, fy_error *error) {
    uint64_t lines;
    if (__builtin_mul_overflow(weight, choices, &lines) || lines > INT64_MAX - *count)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "there are more lines of %u moves than a 64-bit integer holds",
                       ply + 1);
    *count += lines;
    return FY_OK;
}

/* An empty layer on top of the stack, or NULL. */
static layer *push_layer(const counter *self, walker *walk, uint32_t ply) {
    layer fresh = {.states.words = self->engine->state_words,
                   .expander = {.engine = self->engine, .machine = walk->machine}};
    if (walk->height == walk->stack.count && !FY_PUSH(&walk->stack, fresh))
        return NULL;
    layer *top = &walk->stack.items[walk->height++];
    fy_states_clear(&top->states);
    top->weights.count = 0;
    top->ply = ply;
    return top;
}

/* State i has the weight `weights[sources[i]]`, or `weights[i]` if there are no sources. No sum can overflow, since
 * these lines have already been counted. */
static fy_status add_states(walker *walk, layer *to, const uint64_t *states, size_t count, const uint64_t *weights,
                            const uint32_t *sources, fy_error *error) {
    FY_NEED(FY_RESERVE(&walk->numbers, count) && FY_RESERVE(&to->weights, to->weights.count + count), error);
    FY_NEED(fy_states_add(&to->states, states, count, walk->numbers.items), error);
    while (to->weights.count < to->states.count)
        to->weights.items[to->weights.count++] = 0;
    for (size_t i = 0; i < count; i++)
        to->weights.items[walk->numbers.items[i]] += weights[sources ? sources[i] : i];
    return FY_OK;
}

/* Counts the moves from the top layer, and drops it unless they have to be played. */
static fy_status count_top(const counter *self, walker *walk, fy_error *error) {
    layer *top = &walk->stack.items[walk->height - 1];
    while (walk->counts.count <= top->ply)
        FY_NEED(FY_PUSH(&walk->counts, 0), error);
    if (top->states.count > 0)
        FY_TRY(fy_expander_begin(&top->expander, fy_states_at(&top->states, 0), top->states.count, error));
    for (size_t i = 0; i < top->states.count; i++)
        FY_TRY(add_lines(&walk->counts.items[top->ply], top->weights.items[i],
                         fy_choice_count(&top->expander.survey, self->engine->roles, i), top->ply, error));
    walk->height -= top->ply + 1 == self->depth || top->states.count == 0;
    return FY_OK;
}

static fy_status check_budget(const counter *self, const walker *walk, fy_error *error) {
    size_t bytes = 0;
    for (const layer *at = walk->stack.items; at < FY_END(&walk->stack); at++)
        bytes += fy_states_bytes(&at->states, 0) + at->weights.count * sizeof(uint64_t) +
                 at->expander.survey.moves.count * sizeof(fy_move);
    FY_TRY(fy_budget_check_memory(self->budget, bytes * self->threads + fy_engine_bytes(self->engine), error));
    return fy_budget_check(self->budget, error);
}

/* Pushes a layer of the top layer's next children. A parent that has no more makes way, so long games need no stack. */
static fy_status descend(const counter *self, walker *walk, size_t batches, fy_error *error) {
    layer *child = push_layer(self, walk, walk->stack.items[walk->height - 1].ply + 1);
    FY_NEED(child, error);
    layer *parent = child - 1;
    fy_expander *edges = &parent->expander;
    while (!fy_expander_done(edges) && child->states.count < batches * fy_batch_size(self->engine)) {
        FY_TRY(check_budget(self, walk, error));
        FY_TRY(fy_expander_next(edges, error));
        FY_TRY(add_states(walk, child, edges->children.items, edges->count, parent->weights.items, edges->parents.items,
                          error));
    }
    if (fy_expander_done(edges)) {
        layer spare = *parent;
        *parent = *child;
        *child = spare;
        walk->height--;
    }
    return FY_OK;
}

static fy_status start_walk(const counter *self, walker *walk, uint32_t ply, const uint64_t *states, size_t count,
                            const uint64_t *weights, fy_error *error) {
    if (!walk->machine)
        walk->machine = fy_machine_new(self->engine, 0, self->budget);
    layer *first = walk->machine ? push_layer(self, walk, ply) : NULL;
    FY_NEED(first, error);
    FY_TRY(add_states(walk, first, states, count, weights, NULL, error));
    return count_top(self, walk, error);
}

static fy_status walk_slices(counter *self, walker *walk, fy_error *error) {
    const layer *shared = self->shared;
    size_t total = shared->states.count, lanes = self->engine->lanes, size = (total / SLICES / lanes + 1) * lanes;
    for (size_t first; !self->failed && (first = size * self->next_slice++) < total;) {
        FY_TRY(start_walk(self, walk, shared->ply, fy_states_at(&shared->states, first), FY_MIN(size, total - first),
                          shared->weights.items + first, error));
        while (walk->height > 0 && !self->failed) {
            FY_TRY(descend(self, walk, BRANCH_LAYER, error));
            FY_TRY(count_top(self, walk, error));
        }
    }
    return FY_OK;
}

static fy_status work(void *context, unsigned worker, fy_error *error) {
    counter *self = context;
    fy_status status = walk_slices(self, &self->walkers[worker], error);
    if (status != FY_OK)
        self->failed = true;
    return status;
}

static fy_status walk_trunk(counter *self, const uint64_t *root, fy_error *error) {
    walker *trunk = &self->walkers[self->threads];
    FY_TRY(start_walk(self, trunk, 0, root, 1, &(uint64_t){1}, error));
    while (trunk->height > 0) {
        FY_TRY(descend(self, trunk, TRUNK_LAYER, error));
        self->shared = &trunk->stack.items[trunk->height - 1];
        if (self->shared->states.count < FY_MAX(SLICES * self->engine->lanes / 4, 4 * (size_t)SLICES)) {
            FY_TRY(count_top(self, trunk, error));
            continue;
        }
        self->next_slice = 0;
        FY_TRY(fy_parallel(self->threads, work, self, error));
        trunk->height--;
    }
    return FY_OK;
}

static void free_walker(walker *walk) {
    for (layer *at = walk->stack.items; at < FY_END(&walk->stack); at++) {
        fy_states_free(&at->states);
        free(at->weights.items);
        fy_expander_free(&at->expander);
    }
    fy_machine_free(walk->machine);
    free(walk->stack.items);
    free(walk->numbers.items);
    free(walk->counts.items);
}

fy_status fy_perft(const fy_engine *engine, const uint64_t *root, uint32_t depth, unsigned threads,
                   const fy_budget *budget, uint64_t *counts, fy_error *error) {
    counter self = {.engine = engine, .budget = budget, .depth = depth, .threads = FY_MAX(threads, 1)};
    self.walkers = FY_ALLOCATE(walker, self.threads + 1);
    FY_NEED(self.walkers, error);
    for (uint32_t ply = 0; ply < depth; ply++)
        counts[ply] = 0;
    fy_status status = depth > 0 ? walk_trunk(&self, root, error) : FY_OK;
    for (walker *walk = self.walkers; walk <= self.walkers + self.threads; walk++) {
        for (uint32_t ply = 0; status == FY_OK && ply < walk->counts.count; ply++)
            status = add_lines(&counts[ply], walk->counts.items[ply], 1, ply, error);
        free_walker(walk);
    }
    free(self.walkers);
    return status;
}
