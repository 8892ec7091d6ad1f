/* A round has three parts, each on every thread. Workers expand neighbouring runs of a layer; the owner of each set
 * looks up the keys that belong to it; and the workers survey their new children, which join the next layer in order.
 * So nothing is locked, and nothing depends on timing. */
#include "search/breadth/breadth.h"

/* Guesses: enough to pay for waking a thread, and little enough to stay in cache. */
enum {
    LONGEST_RUN = 2048,
    MOST_EDGES = 1 << 20, /* From a run, if every move were legal. */
    RUN_ON_MACHINE = 64,
    BUFFER_SHARES = 4, /* Of the memory, one of which is for the children of a round. */
};

static size_t memory_of(const fy_breadth *self) {
    const fy_budget *budget = self->options.budget;
    return budget && budget->memory > 0 ? budget->memory : SIZE_MAX - 1;
}

/* The states that one thread expands in a round. */
static size_t run_length(const fy_breadth *self) {
    if (!self->space->encoded)
        return RUN_ON_MACHINE;
    size_t edges = memory_of(self) / BUFFER_SHARES / self->options.threads / fy_child_bytes(self->space);
    return FY_MIN(FY_MIN(edges, MOST_EDGES) / (self->space->engine->circuit->moves.count + 1) + 1, LONGEST_RUN);
}

static size_t bytes_beside_keys(const fy_breadth *self) {
    size_t children = 0;
    for (unsigned i = 0; self->children && i < self->options.threads; i++)
        children += self->children[i].arrivals.capacity;
    return children * fy_child_bytes(self->space) + fy_layers_bytes(&self->layers) +
           fy_engine_bytes(self->space->engine);
}

size_t fy_breadth_bytes(const fy_breadth *search) {
    return fy_visited_bytes(&search->visited) + bytes_beside_keys(search);
}

static fy_status offer(fy_breadth *self, unsigned worker, fy_error *error) {
    const fy_children *children = &self->children[worker];
    FY_NEED(fy_visited_offer(&self->visited, worker, fy_children_keys(children), children->count), error);
    return FY_OK;
}

static fy_status expand(void *context, unsigned worker, fy_error *error) {
    fy_breadth *self = context;
    fy_block block = fy_layers_block(&self->layers);
    size_t first = block.count * worker / self->workers, end = block.count * (worker + 1) / self->workers;
    FY_TRY(fy_children_of(&self->children[worker], block.states + first * self->space->state_words, end - first,
                          block.first + first, error));
    return offer(self, worker, error);
}

static fy_status sift(void *context, unsigned worker, fy_error *error) {
    fy_breadth *self = context;
    return fy_children_sift(&self->children[worker], fy_visited_fresh(&self->visited, worker), self->lost, error);
}

/* Tells every process of the first state that broke a group, if that is why a round failed. */
static fy_status note_misfit(fy_breadth *self, fy_error *error) {
    const fy_cluster *cluster = self->options.cluster;
    const fy_children *first = NULL;
    for (unsigned i = self->workers; i-- > 0;)
        first = self->children[i].misfit ? &self->children[i] : first;
    uint64_t finder = fy_cluster_least(cluster, first ? fy_cluster_rank(cluster) : UINT64_MAX);
    size_t words = self->space->engine->state_words;
    if (finder == UINT64_MAX)
        return FY_HORIZON;
    FY_TRY(fy_cluster_need(cluster, FY_RESIZE(&self->misfit, words), error));
    if (first)
        memcpy(self->misfit.items, first->whole.items, words * sizeof(uint64_t));
    fy_cluster_broadcast(cluster, self->misfit.items, words * sizeof(uint64_t), (unsigned)finder);
    return FY_HORIZON;
}

/* Sums up the round, and sets *place to that of this process's first child in the next layer. */
static fy_tally tally_round(fy_breadth *self, uint64_t *place) {
    const fy_cluster *cluster = self->options.cluster;
    fy_tally own = {0}, all = {0};
    for (unsigned i = 0; i < self->workers; i++)
        fy_tally_add(&own, &self->children[i].tally);
    *place = self->layers.next_size;
    if (!cluster)
        return own;
    fy_tally *received = self->tallies + cluster->size;
    for (unsigned process = 0; process < cluster->size; process++)
        self->tallies[process] = own;
    cluster->transpose(&self->tallies->edges, &received->edges, sizeof own / sizeof own.edges);
    for (unsigned process = 0; process < cluster->size; process++) {
        *place += process < cluster->rank ? received[process].open : 0;
        fy_tally_add(&all, &received[process]);
    }
    return all;
}

static fy_status keep_children(fy_breadth *self, fy_error *error) {
    fy_layers *layers = &self->layers;
    uint32_t depth = fy_layers_next_depth(layers);
    uint64_t place;
    fy_tally round = tally_round(self, &place);
    if (round.best > 0 && (self->tally.best == 0 || round.goal > self->tally.goal))
        FY_TRY(fy_layers_trace(layers, depth, round.arrival, &self->line, &(size_t){0}, error));
    fy_tally_add(&self->tally, &round);
    self->layer_states += round.states;
    bool room = true;
    for (const fy_children *own = self->children; room && own < self->children + self->workers; own++) {
        room = fy_layers_add(layers, place, own->states.items, own->arrivals.items, own->count);
        place += own->count;
    }
    FY_TRY(fy_layers_end_round(layers, room ? FY_OK : fy_out_of_memory(error), round.open, error));
    if (fy_layers_next_depth(layers) > depth) {
        self->depth = self->layer_states > 0 ? depth : self->depth;
        self->layer_states = 0;
        self->exhausted = layers->size == 0;
    }
    return FY_OK;
}

/* `status` is how the first part went in this process. */
static fy_status finish_round(fy_breadth *self, fy_status status, fy_error *error) {
    size_t room = memory_of(self) - FY_MIN(bytes_beside_keys(self), memory_of(self));
    status = fy_visited_admit(&self->visited, status, self->workers, self->pool, room, error);
    FY_TRY(status == FY_HORIZON ? note_misfit(self, error) : status);
    status = fy_thread_pool_run(self->pool, self->workers, sift, self, error);
    FY_TRY(fy_cluster_agree(self->options.cluster, status, error));
    return keep_children(self, error);
}

fy_status fy_breadth_step(fy_breadth *search, fy_error *error) {
    const fy_layers *layers = &search->layers;
    size_t run = layers->block / search->options.threads, least = FY_MIN(search->space->engine->lanes / 4 + 8, run);
    size_t states = FY_MIN(layers->size - layers->expanded, layers->block);
    search->workers = (unsigned)FY_MIN(FY_MAX(states / least, 1), search->options.threads);
    size_t memory = memory_of(search), engine = fy_engine_bytes(search->space->engine);
    search->buffers.memory = engine + (memory - FY_MIN(fy_breadth_bytes(search), memory)) / search->workers +
                             search->children->arrivals.capacity * fy_child_bytes(search->space) + 1;
    return finish_round(search, fy_thread_pool_run(search->pool, search->workers, expand, search, error), error);
}

static bool allocate(fy_breadth *self, size_t run) {
    const fy_breadth_options *options = &self->options;
    self->pool = fy_thread_pool_new(options->threads);
    self->children = FY_ALLOCATE(fy_children, options->threads);
    self->tallies = FY_ALLOCATE(fy_tally, 2 * fy_cluster_size(options->cluster));
    for (unsigned i = 0; self->children && i < options->threads; i++)
        self->children[i] =
            (fy_children){.space = self->space, .budget = &self->buffers, .tolerant = options->tolerant};
    return self->pool && self->children && self->tallies &&
           fy_visited_start(&self->visited, self->space->key_words, options->threads, options->cluster) &&
           fy_layers_start(&self->layers, self->space->state_words, run * options->threads, options->cluster);
}

fy_status fy_breadth_start(fy_breadth *search, const fy_space *space, const fy_breadth_options *options,
                           fy_error *error) {
    const fy_cluster *cluster = options->cluster;
    *search = (fy_breadth){.space = space, .options = *options, .workers = 1};
    search->options.threads = (unsigned)fy_cluster_least(cluster, FY_MAX(options->threads, 1));
    if (options->budget)
        search->buffers = *options->budget;
    FY_TRY(fy_cluster_need(cluster, allocate(search, fy_cluster_least(cluster, run_length(search))), error));
    fy_status status = fy_children_begin(search->children, space->root, fy_cluster_rank(cluster) == 0, error);
    return finish_round(search, status == FY_OK ? offer(search, 0, error) : status, error);
}

void fy_breadth_free(fy_breadth *search) {
    fy_thread_pool_free(search->pool);
    for (unsigned i = 0; search->children && i < search->options.threads; i++)
        fy_children_free(&search->children[i]);
    free(search->children);
    free(search->tallies);
    free(search->line.items);
    free(search->misfit.items);
    fy_visited_free(&search->visited);
    fy_layers_free(&search->layers);
    *search = (fy_breadth){0};
}
