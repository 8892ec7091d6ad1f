/* Each round takes a batch of states from the frontier. The threads share out the playing of their macro moves, and
 * rate the children that are neither known nor lost. Those then join the frontier, in an order that timing cannot
 * change. */
#include "search/best_first/best_first.h"

#include "base/parallel.h"
#include "search/best_first/frontier.h"
#include "search/best_first/macro_moves.h"
#include "search/core/states.h"
#include "search/puzzle/attempt.h"
#include "search/puzzle/fingerprints.h"
#include "search/puzzle/gauge.h"
#include "search/solve/knowledge.h"

/* Guesses. A small batch follows the best states more closely, and a large one fills the lanes. */
enum {
    SMALLEST_BATCH = 32,
    LARGEST_BATCH = 512,     /* For each thread. */
    MOST_CHILDREN = 1 << 14, /* Likewise. */
    BATCH_SHARES = 128,      /* A batch is this small a part of all that have gone before. */
    FIRST_LESSON = 10000000,
    LEARNING_SHARES = 3, /* One goes to finding lost states. */
    WORK_A_STATE = 400,
};

typedef struct {
    uint32_t parent, length;
    bool expanded;
} node;

typedef struct {
    fy_macro_expander macros;
    fy_gauge *by_facts, *by_routes;
    fy_fingerprints prints;
    fy_lost_judge judge;
    FY_VECTOR(bool) open;
    size_t first, count; /* Its part of the batch. */
    fy_u32_vector numbers, mobility;
    FY_VECTOR(fy_reading) unmet, distances;
    double work;
} worker;

typedef struct fy_best_first_inside {
    fy_solve_context *context;
    size_t words;
    fy_tokens tokens;
    fy_routes routes;
    fy_walker walker;
    const fy_lost *lost;
    fy_invariants assumed; /* It borrows its groups. For these two, see learn_lost_states. */
    fy_lost guessed;

    fy_states known; /* The states' fingerprints. */
    fy_u64_vector states;
    FY_VECTOR(node) nodes;
    fy_frontier frontier;
    fy_states scenes;      /* The scenery of states in which the walker has walked, */
    fy_u64_vector reached; /* and all the places that it has reached in each. */
    size_t expanded, children;

    fy_u32_vector batch;
    fy_u64_vector batch_states;
    worker *workers;
    unsigned worker_count;
    fy_thread_pool *pool;
} searcher;

static bool start_worker(const searcher *self, worker *own, const fy_symmetry *symmetry, int goal) {
    const fy_engine *engine = self->context->engine;
    own->macros.edges = (fy_expander){.engine = engine, .machine = fy_machine_new(engine, 0, &self->context->budget)};
    own->macros.walker = &self->walker;
    own->by_facts = fy_gauge_new(&(fy_gauge_options){.engine = engine, .goal = goal});
    own->by_routes = fy_gauge_new(&(fy_gauge_options){engine, goal, .routes = &self->routes, .tokens = &self->tokens});
    return own->macros.edges.machine && own->by_facts && own->by_routes &&
           fy_fingerprints_open(&own->prints, engine, symmetry, self->tokens.clock);
}

static void free_worker(worker *own) {
    fy_machine_free(own->macros.edges.machine);
    fy_macro_expander_free(&own->macros);
    fy_gauge_free(own->by_facts);
    fy_gauge_free(own->by_routes);
    fy_fingerprints_free(&own->prints);
    fy_lost_judge_free(&own->judge);
    free(own->open.items);
    free(own->numbers.items);
    free(own->mobility.items);
    free(own->unmet.items);
    free(own->distances.items);
}

/* Marks the macro moves whose children are worth a place in the frontier. */
static bool judge_children(const searcher *self, worker *own) {
    const fy_macro_expander *macros = &own->macros;
    size_t count = macros->exits.count;
    if (!FY_RESIZE(&own->numbers, count) || !FY_RESIZE(&own->open, count) || !FY_RESIZE(&own->mobility, own->count) ||
        !fy_fingerprints_take(&own->prints, macros->children.items, count))
        return false;
    memset(own->mobility.items, 0, own->count * sizeof *own->mobility.items);
    fy_states_find(&self->known, own->prints.of.items, count, own->numbers.items);
    for (size_t i = 0; i < count; i++) {
        fy_step exit = macros->exits.items[i];
        uint32_t length = self->nodes.items[self->batch.items[own->first + exit.origin]].length + exit.length;
        own->mobility.items[exit.origin]++;
        own->open.items[i] = own->numbers.items[i] == FY_NO_STATE && length <= self->context->options->depth;
        own->work += own->prints.work + (own->open.items[i] ? self->lost->state_work : 0);
    }
    return fy_close_lost(self->lost, &own->judge, macros->children.items, count, own->open.items);
}

static void keep_open_children(worker *own, size_t words) {
    fy_macro_expander *macros = &own->macros;
    size_t kept = 0;
    for (size_t i = 0; i < macros->exits.count; i++) {
        if (!own->open.items[i])
            continue;
        memmove(macros->children.items + kept * words, macros->children.items + i * words, words * sizeof(uint64_t));
        own->prints.of.items[kept] = own->prints.of.items[i];
        macros->exits.items[kept++] = macros->exits.items[i];
    }
    macros->exits.count = kept;
}

static fy_status expand_part(void *context, unsigned number, fy_error *error) {
    const searcher *self = context;
    const fy_engine *engine = self->context->engine;
    worker *own = &self->workers[number];
    fy_macro_expander *macros = &own->macros;
    FY_TRY(fy_macro_expand(macros, self->batch_states.items + own->first * self->words, own->count, error));
    size_t idle_lanes = macros->waves * engine->lanes / 8; /* They cost far less than an edge. */
    own->work = fy_edge_work(engine) * (double)(macros->played + idle_lanes);
    FY_NEED(judge_children(self, own), error);
    keep_open_children(own, self->words);
    size_t count = macros->exits.count;
    FY_NEED(FY_RESIZE(&own->unmet, count) && FY_RESIZE(&own->distances, count), error);
    fy_gauge_read(own->by_facts, macros->children.items, count, own->unmet.items);
    fy_gauge_read(own->by_routes, macros->children.items, count, own->distances.items);
    own->work += (WORK_A_STATE + fy_gauge_work(own->by_facts) + fy_gauge_work(own->by_routes)) * (double)count;
    return FY_OK;
}

static const uint64_t *state_at(const searcher *self, uint32_t number) {
    return self->states.items + number * self->words;
}

/* Whether the walker has already been here, on its way from another state. */
static bool is_covered(const searcher *self, const uint64_t *state) {
    uint32_t scene;
    fy_states_find(&self->scenes, state, 1, &scene);
    return scene != FY_NO_STATE &&
           fy_bit(self->reached.items + scene * fy_place_words(&self->walker), fy_place_in(&self->walker, state));
}

static bool take_batch(searcher *self) {
    size_t largest = FY_MIN((size_t)LARGEST_BATCH, 1 + MOST_CHILDREN * self->expanded / (self->children + 1));
    size_t size = FY_MIN(SMALLEST_BATCH + self->expanded / BATCH_SHARES, largest * self->worker_count);
    self->batch.count = self->batch_states.count = 0;
    for (uint32_t number; self->batch.count < size && (number = fy_frontier_pop(&self->frontier)) != FY_NO_STATE;) {
        const uint64_t *state = state_at(self, number);
        bool wanted = !self->nodes.items[number].expanded && !is_covered(self, state) && !fy_is_lost(self->lost, state);
        self->nodes.items[number].expanded = true;
        if (wanted && !(FY_PUSH(&self->batch, number) && FY_APPEND(&self->batch_states, state, self->words)))
            return false;
    }
    self->expanded += self->batch.count;
    return true;
}

static bool cover(searcher *self, worker *own) {
    size_t words = fy_place_words(&self->walker), known = self->reached.count;
    if (own->macros.steps.count == own->count)
        return true;
    if (!FY_RESIZE(&own->numbers, own->count) ||
        !fy_states_add(&self->scenes, self->batch_states.items + own->first * self->words, own->count,
                       own->numbers.items) ||
        !FY_RESIZE(&self->reached, self->scenes.count * words))
        return false;
    memset(self->reached.items + known, 0, (self->reached.count - known) * sizeof(uint64_t));
    for (size_t i = 0; i < own->count; i++)
        for (size_t word = 0; word < words; word++)
            self->reached.items[own->numbers.items[i] * words + word] |= own->macros.reached.items[i * words + word];
    return true;
}

static bool add_children(searcher *self, worker *own) {
    const fy_macro_expander *macros = &own->macros;
    if (!FY_RESIZE(&own->numbers, macros->exits.count) ||
        !fy_states_add(&self->known, own->prints.of.items, macros->exits.count, own->numbers.items))
        return false;
    for (size_t i = 0; i < macros->exits.count; i++) {
        if (own->numbers.items[i] != self->nodes.count)
            continue;
        fy_step exit = macros->exits.items[i];
        uint32_t parent = self->batch.items[own->first + exit.origin];
        node child = {.parent = parent, .length = self->nodes.items[parent].length + exit.length};
        fy_outlook outlook = {own->unmet.items[i].distance, own->distances.items[i].distance,
                              (uint16_t)own->mobility.items[exit.origin], own->distances.items[i].vacancies};
        const uint64_t *state = macros->children.items + i * self->words;
        if (!FY_PUSH(&self->nodes, child) || !FY_APPEND(&self->states, state, self->words) ||
            !fy_frontier_push(&self->frontier, own->numbers.items[i], state, outlook))
            return false;
    }
    for (size_t i = 0; i < own->count; i++)
        self->children += own->mobility.items[i];
    return true;
}

/* Only the states between macro moves were kept, so each move is found again. */
static fy_status follow(searcher *self, const fy_u32_vector *path, fy_error *error) {
    fy_macro_expander *macros = &self->workers[0].macros;
    fy_term_vector *line = &self->context->line;
    size_t bytes = self->words * sizeof(uint64_t);
    line->count = 0;
    for (size_t i = path->count; i-- > 0;) {
        FY_TRY(fy_macro_expand(macros, state_at(self, path->items[i]), 1, error));
        size_t exit = 0;
        while (i > 0 &&
               memcmp(macros->children.items + exit * self->words, state_at(self, path->items[i - 1]), bytes) != 0)
            exit++;
        FY_NEED(fy_macro_line(macros, i > 0 ? macros->exits.items[exit] : macros->steps.items[macros->ending], line),
                error);
    }
    return fy_solve_record(self->context, FY_BEST_FIRST, &macros->goal, error);
}

static fy_status record_line(searcher *self, uint32_t last, fy_error *error) {
    fy_u32_vector path = {0};
    while (last != FY_NO_STATE && FY_PUSH(&path, last))
        last = self->nodes.items[last].parent;
    fy_status status = last == FY_NO_STATE ? follow(self, &path, error) : fy_out_of_memory(error);
    free(path.items);
    return status;
}

/* The worker is free to be used again, if it is the first. */
static fy_status offer_ending(searcher *self, const worker *own, fy_error *error) {
    if (!own->macros.ended)
        return FY_OK;
    fy_step ending = own->macros.steps.items[own->macros.ending];
    uint32_t last = self->batch.items[own->first + ending.origin],
             length = self->nodes.items[last].length + ending.length;
    if (length > self->context->options->depth || !fy_solve_improves(self->context, own->macros.goal, length))
        return FY_OK;
    return record_line(self, last, error);
}

static fy_status run_round(fy_best_first *search, fy_error *error) {
    searcher *self = search->inside;
    size_t known = self->nodes.count;
    FY_NEED(take_batch(self), error);
    size_t count = self->batch.count;
    search->spent = count == 0;
    unsigned workers = (unsigned)FY_MAX(FY_MIN(count / (2 * SMALLEST_BATCH), (size_t)self->worker_count), 1);
    for (size_t i = 0; i < workers; i++) {
        self->workers[i].first = count * i / workers;
        self->workers[i].count = count * (i + 1) / workers - self->workers[i].first;
    }
    if (count > 0)
        FY_TRY(fy_thread_pool_run(self->pool, workers, expand_part, self, error));
    for (worker *own = self->workers; count > 0 && own < self->workers + workers; own++) {
        FY_NEED(cover(self, own) && add_children(self, own), error);
        FY_TRY(offer_ending(self, own, error));
        search->work += own->work;
    }
    self->context->solution->states += self->nodes.count - known;
    search->walks = self->scenes.count > 0;
    search->bytes = fy_states_bytes(&self->known, 0) + self->states.count * sizeof(uint64_t) +
                    self->nodes.count * sizeof(node) + fy_states_bytes(&self->scenes, 0) +
                    self->reached.count * sizeof(uint64_t) + fy_frontier_bytes(&self->frontier);
    return FY_OK;
}

/* A count of the moves may outrun the circuit, and then no state is sure to be lost. But the count seldom saves one,
 * and this search proves nothing, so it learns as if the circuit held all play, and keeps the result to itself. */
static fy_status learn_lost_states(searcher *self, int goal, double work, fy_error *error) {
    fy_solve_context *context = self->context;
    if (!self->assumed.closed)
        return fy_solve_lost(context, work, &self->lost, error);
    if (!self->lost)
        FY_TRY(fy_lost_start(&self->guessed, context->engine, context->root.items, &self->assumed, goal,
                             &context->budget, error));
    self->lost = &self->guessed;
    return fy_lost_learn(&self->guessed, work, &context->budget, error);
}

fy_status fy_best_first_step(fy_best_first *search, fy_error *error) {
    searcher *self = search->inside;
    FY_TRY(fy_budget_check(&self->context->budget, error));
    fy_solve_report(self->context, FY_BEST_FIRST);
    double learnt = self->lost ? self->lost->work : 0;
    FY_TRY(learn_lost_states(self, search->goal, FIRST_LESSON + search->work / LEARNING_SHARES, error));
    search->work += self->lost->work - learnt;
    return run_round(search, error);
}

static bool add_root(searcher *self) {
    fy_fingerprints *prints = &self->workers[0].prints;
    const uint64_t *root = self->context->root.items;
    uint32_t number;
    self->known = (fy_states){.words = 1};
    self->scenes = (fy_states){.words = self->words, .mask = self->walker.scenery};
    self->frontier = (fy_frontier){.words = self->words, .mask = self->walker.scenery};
    return fy_fingerprints_take(prints, root, 1) && fy_states_add(&self->known, prints->of.items, 1, &number) &&
           FY_APPEND(&self->states, root, self->words) && FY_PUSH(&self->nodes, (node){.parent = FY_NO_STATE}) &&
           fy_frontier_push(&self->frontier, number, root, (fy_outlook){.unmet = FY_FAR, .distance = FY_FAR});
}

static fy_status study(searcher *self, int goal, fy_error *error) {
    fy_solve_context *context = self->context;
    const fy_invariants *invariants;
    FY_TRY(fy_solve_invariants(context, &invariants, error));
    FY_TRY(fy_tokens_find(&self->tokens, context->engine, invariants, goal, &context->budget, error));
    FY_NEED(fy_routes_find(&self->routes, context->engine->circuit, context->root.items, invariants, &self->tokens),
            error);
    FY_NEED(fy_walker_find(&self->walker, self->words, invariants, &self->tokens, &self->routes), error);
    self->assumed.groups = invariants->groups;
    for (size_t word = 0; word < self->words; word++)
        self->assumed.closed |= !invariants->closed && self->tokens.clock[word];
    return FY_OK;
}

fy_status fy_best_first_start(fy_best_first *search, fy_solve_context *context, fy_error *error) {
    searcher *self = FY_ALLOCATE(searcher, 1);
    *search = (fy_best_first){.goal = fy_solve_aim(context), .inside = self};
    FY_NEED(self, error);
    *self = (searcher){.context = context, .words = context->engine->state_words};
    unsigned workers = FY_MAX(context->options->threads, 1);
    const fy_symmetry *symmetry;
    FY_TRY(fy_budget_check_memory(&context->budget, 2 * workers * fy_gauge_bytes(context->engine->circuit), error));
    FY_TRY(fy_solve_symmetry(context, &symmetry, error));
    FY_TRY(study(self, search->goal, error));
    FY_NEED(self->workers = FY_ALLOCATE(worker, workers), error);
    FY_NEED(self->pool = fy_thread_pool_new(workers), error);
    while (self->worker_count < workers)
        FY_NEED(start_worker(self, &self->workers[self->worker_count++], symmetry, search->goal), error);
    FY_NEED(add_root(self), error);
    return FY_OK;
}

void fy_best_first_free(fy_best_first *search) {
    searcher *self = search->inside;
    *search = (fy_best_first){0};
    if (!self)
        return;
    for (size_t i = 0; i < self->worker_count; i++)
        free_worker(&self->workers[i]);
    free(self->workers);
    fy_thread_pool_free(self->pool);
    fy_tokens_free(&self->tokens);
    fy_routes_free(&self->routes);
    fy_walker_free(&self->walker);
    fy_lost_free(&self->guessed);
    fy_states_free(&self->known);
    free(self->states.items);
    free(self->nodes.items);
    fy_frontier_free(&self->frontier);
    fy_states_free(&self->scenes);
    free(self->reached.items);
    free(self->batch.items);
    free(self->batch_states.items);
    free(self);
}
