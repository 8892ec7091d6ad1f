/* A step has three parts. The threads expand neighbouring runs of states and look the children up; the calling thread
 * numbers the new ones, in order; and the threads survey those. So nothing is locked, and nothing depends on timing. */
#include "search/core/breadth_first.h"

#include "base/parallel.h"
#include "search/core/expand.h"

/* In a step a thread plays about this many batches of edges: enough to pay for starting it. A guess. */
enum { BATCHES_A_STEP = 16 };

typedef struct fy_explorer {
    fy_expander expander;
    size_t first, count; /* Its run of states. */

    size_t edge_count;
    fy_u32_vector parents, children, moves; /* Of every edge, if there is a hook for them. */

    /* The edges whose children were not in the set. */
    fy_trail arrivals;
    fy_u64_vector arrived;
    fy_u32_vector numbers;
} explorer;

static size_t buffer_bytes(const explorer *self) {
    return (self->parents.count + self->children.count + self->moves.count) * sizeof(uint32_t) +
           self->arrivals.count * (sizeof(fy_arrival) + sizeof(uint32_t)) + self->arrived.count * sizeof(uint64_t);
}

static size_t bytes_with(const fy_exploration *exploration, size_t more) {
    return fy_merged_bytes(&exploration->states, more) + (exploration->count + more) * sizeof(fy_arrival) +
           fy_engine_bytes(exploration->engine) + exploration->extra_bytes;
}

static fy_status keep_links(explorer *self, fy_error *error) {
    const fy_expander *expander = &self->expander;
    size_t first = self->parents.count;
    FY_NEED(FY_APPEND(&self->parents, expander->parents.items, expander->count), error);
    FY_NEED(FY_APPEND(&self->children, self->numbers.items, expander->count), error);
    FY_NEED(FY_APPEND(&self->moves, expander->moves.items, expander->count * expander->engine->roles), error);
    for (size_t i = first; i < self->parents.count; i++)
        self->parents.items[i] += (uint32_t)self->first;
    return FY_OK;
}

static fy_status sift_edges(const fy_exploration *exploration, explorer *self, fy_error *error) {
    const fy_expander *expander = &self->expander;
    size_t words = exploration->engine->state_words;
    FY_NEED(FY_RESERVE(&self->numbers, expander->count + 1), error);
    fy_merged_find(&exploration->states, expander->children.items, expander->count, self->numbers.items);
    self->edge_count += expander->count;
    for (size_t i = 0; i < expander->count; i++) {
        if (self->numbers.items[i] != FY_NO_STATE)
            continue;
        fy_arrival arrival = {(uint32_t)self->first + expander->parents.items[i], expander->choices.items[i]};
        FY_NEED(FY_PUSH(&self->arrivals, arrival), error);
        FY_NEED(FY_APPEND(&self->arrived, expander->children.items + i * words, words), error);
    }
    return exploration->options.linked ? keep_links(self, error) : FY_OK;
}

static fy_status expand_run(void *context, unsigned worker, fy_error *error) {
    const fy_exploration *exploration = context;
    const fy_budget *budget = exploration->options.budget;
    explorer *self = &exploration->explorers[worker];
    self->edge_count = self->arrivals.count = self->arrived.count = 0;
    self->parents.count = self->children.count = self->moves.count = 0;
    FY_TRY(fy_expander_begin(&self->expander, fy_exploration_state(exploration, (uint32_t)self->first), self->count,
                             error));
    while (!fy_expander_done(&self->expander)) {
        size_t used = bytes_with(exploration, 0); /* The evaluator's terms grow from batch to batch. */
        FY_TRY(fy_budget_check(budget, error));
        FY_TRY(fy_budget_check_memory(budget, used + buffer_bytes(self) * exploration->options.threads, error));
        FY_TRY(fy_expander_next(&self->expander, error));
        FY_TRY(sift_edges(exploration, self, error));
    }
    return FY_OK;
}

static fy_status survey_run(void *context, unsigned worker, fy_error *error) {
    const fy_exploration *exploration = context;
    explorer *self = &exploration->explorers[worker];
    return fy_machine_survey(self->expander.machine, fy_exploration_state(exploration, (uint32_t)self->first),
                             self->count, &self->expander.survey, error);
}

/* Shares out `count` states in runs of at least `least`, and runs a task on each. */
static fy_status share(fy_exploration *exploration, size_t first, size_t count, size_t least, fy_task *task,
                       unsigned *workers, fy_error *error) {
    *workers = (unsigned)FY_MIN(FY_MAX(count / least, 1), exploration->options.threads);
    for (unsigned i = 0; i < *workers; i++) {
        explorer *self = &exploration->explorers[i];
        self->first = first + count * i / *workers;
        self->count = first + count * (i + 1) / *workers - self->first;
        self->expander.engine = exploration->engine;
        if (!self->expander.machine)
            self->expander.machine = fy_machine_new(exploration->engine, 0, exploration->options.budget);
        FY_NEED(self->expander.machine, error);
    }
    return fy_parallel(*workers, task, exploration, error);
}

/* Numbers a thread's new states, and fills in the children that it could not. */
static fy_status admit(fy_exploration *exploration, explorer *self, fy_error *error) {
    size_t count = self->arrivals.count;
    if (count == 0)
        return FY_OK;
    exploration->full = exploration->count + count > FY_MAX_STATES;
    if (exploration->full)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "the table of states is full");
    FY_TRY(fy_budget_check_memory(exploration->options.budget, bytes_with(exploration, count), error));
    FY_NEED(FY_RESERVE(&self->numbers, count) && FY_RESERVE(&exploration->trail, exploration->count + count), error);
    FY_TRY(fy_merged_add(&exploration->states, self->arrived.items, count, self->numbers.items, error));
    for (size_t i = 0; i < count; i++)
        if (self->numbers.items[i] == exploration->count)
            exploration->trail.items[exploration->count++] = self->arrivals.items[i];
    for (size_t i = 0, next = 0; i < self->children.count; i++)
        if (self->children.items[i] == FY_NO_STATE)
            self->children.items[i] = self->numbers.items[next++];
    return FY_OK;
}

static fy_status announce_states(fy_exploration *exploration, size_t first, uint32_t depth, fy_error *error) {
    const fy_exploration_options *options = &exploration->options;
    if (!options->discovered || first == exploration->count)
        return FY_OK;
    unsigned workers;
    FY_TRY(share(exploration, first, exploration->count - first, fy_batch_size(exploration->engine), survey_run,
                 &workers, error));
    for (const explorer *self = exploration->explorers; self < exploration->explorers + workers; self++) {
        fy_discovery discovery = {(uint32_t)self->first, depth, self->count,
                                  fy_exploration_state(exploration, (uint32_t)self->first), &self->expander.survey};
        FY_TRY(options->discovered(options->context, &discovery, error));
    }
    return FY_OK;
}

static fy_status announce_links(const fy_exploration *exploration, const explorer *self, fy_error *error) {
    if (self->parents.count == 0)
        return FY_OK;
    fy_links links = {self->parents.count, self->parents.items, self->children.items, self->moves.items};
    return exploration->options.linked(exploration->options.context, &links, error);
}

/* The stride follows the number of edges to a state, but only doubles at a step in case that number leaps. */
static void adapt_stride(fy_exploration *exploration, size_t states, size_t edges) {
    size_t wanted = BATCHES_A_STEP * fy_batch_size(exploration->engine);
    exploration->stride = FY_MIN(2 * exploration->stride, wanted * states / FY_MAX(edges, states) + 1);
}

static fy_status step(fy_exploration *exploration, fy_error *error) {
    size_t layer_end = exploration->layer_ends.items[exploration->depth], first_new = exploration->count, edges = 0;
    size_t count = FY_MIN(layer_end - exploration->expanded, exploration->stride * exploration->options.threads);
    size_t least = FY_MAX(exploration->stride / 4, exploration->engine->lanes / 4 + 1);
    unsigned workers;
    FY_TRY(share(exploration, exploration->expanded, count, least, expand_run, &workers, error));
    for (unsigned i = 0; i < workers; i++) {
        FY_TRY(admit(exploration, &exploration->explorers[i], error));
        edges += exploration->explorers[i].edge_count;
    }
    adapt_stride(exploration, count, edges);
    FY_TRY(announce_states(exploration, first_new, exploration->depth + 1, error));
    for (unsigned i = 0; i < workers; i++)
        FY_TRY(announce_links(exploration, &exploration->explorers[i], error));
    exploration->expanded += count;
    if (exploration->expanded < layer_end || fy_exploration_complete(exploration))
        return FY_OK;
    FY_NEED(FY_PUSH(&exploration->layer_ends, (uint32_t)exploration->count), error);
    exploration->depth++;
    return FY_OK;
}

fy_status fy_exploration_step(fy_exploration *exploration, fy_error *error) {
    if (fy_exploration_complete(exploration))
        return FY_OK;
    fy_status status = step(exploration, error);
    exploration->full |= status == FY_STOPPED && !fy_budget_spent(exploration->options.budget);
    return status;
}

fy_status fy_exploration_deepen(fy_exploration *exploration, fy_error *error) {
    for (uint32_t depth = exploration->depth; exploration->depth == depth && !fy_exploration_complete(exploration);)
        FY_TRY(fy_exploration_step(exploration, error));
    return FY_OK;
}

fy_status fy_exploration_start(fy_exploration *exploration, const fy_engine *engine,
                               const fy_exploration_options *options, fy_error *error) {
    *exploration = (fy_exploration){.engine = engine, .options = *options, .stride = fy_batch_size(engine) / 4};
    exploration->options.threads = FY_MAX(options->threads, 1);
    exploration->explorers = FY_ALLOCATE(explorer, exploration->options.threads);
    FY_NEED(exploration->explorers, error);
    FY_NEED(fy_merged_start(&exploration->states, engine, options->filter), error);
    FY_NEED(FY_PUSH(&exploration->trail, (fy_arrival){FY_NO_STATE, 0}), error);
    FY_NEED(FY_PUSH(&exploration->layer_ends, 1), error);
    uint32_t number;
    FY_TRY(fy_merged_add(&exploration->states, options->root ? options->root : engine->start, 1, &number, error));
    exploration->count = 1;
    return announce_states(exploration, 0, 0, error);
}

void fy_exploration_free(fy_exploration *exploration) {
    for (unsigned i = 0; exploration->explorers && i < exploration->options.threads; i++) {
        explorer *self = &exploration->explorers[i];
        fy_machine_free(self->expander.machine);
        fy_expander_free(&self->expander);
        free(self->parents.items);
        free(self->children.items);
        free(self->moves.items);
        free(self->arrivals.items);
        free(self->arrived.items);
        free(self->numbers.items);
    }
    free(exploration->explorers);
    free(exploration->trail.items);
    free(exploration->layer_ends.items);
    fy_merged_free(&exploration->states);
    *exploration = (fy_exploration){0};
}

const uint64_t *fy_exploration_state(const fy_exploration *exploration, uint32_t state) {
    return fy_merged_at(&exploration->states, state);
}

uint32_t fy_exploration_depth_of(const fy_exploration *exploration, uint32_t state) {
    size_t low = 0, high = exploration->layer_ends.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (state < exploration->layer_ends.items[middle])
            high = middle;
        else
            low = middle + 1;
    }
    return (uint32_t)low;
}

size_t fy_exploration_bytes(const fy_exploration *exploration) {
    return bytes_with(exploration, 0);
}

fy_status fy_exploration_line(const fy_exploration *exploration, uint32_t state, fy_term_vector *line,
                              fy_error *error) {
    return fy_trail_line(&exploration->trail, exploration->engine, fy_exploration_state(exploration, 0), state, line,
                         error);
}
