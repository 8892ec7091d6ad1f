/* A round has three parts, each on every thread. Workers expand neighbouring runs of a layer; the owner of each set
 * looks up the keys that belong to it; and the workers survey their new children, which join the next layer in order.
 * So nothing is locked, and nothing depends on timing. */
#include "search/breadth/breadth.h"

#include "search/breadth/meeting.h"

/* Guesses: enough to pay for waking a thread, and little enough to stay in cache. */
enum {
    LONGEST_RUN = 2048,
    MOST_EDGES = 1 << 20, /* From a run, if every move were legal. */
    RUN_ON_MACHINE = 64,
    RUN_PARTS = 16,    /* Less than one such part of a run is not worth a thread. */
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
    return children * fy_child_bytes(self->space) + fy_layers_bytes(&self->sides[FY_FROM_ROOT]) +
           fy_layers_bytes(&self->sides[FY_FROM_WINS]) + fy_engine_bytes(self->space->engine);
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
    fy_block block = fy_layers_block(&self->sides[self->side], self->sides[self->side].expanded);
    size_t first = block.count * worker / self->workers, end = block.count * (worker + 1) / self->workers;
    FY_TRY(fy_children_of(&self->children[worker], block.states + first * self->space->state_words, end - first,
                          block.first + first, error));
    return offer(self, worker, error);
}

static fy_status sift(void *context, unsigned worker, fy_error *error) {
    fy_breadth *self = context;
    fy_children *children = &self->children[worker];
    bool real = self->side == FY_FROM_ROOT; /* Play may never come to the endings that the other side finds. */
    children->tolerant = self->options.tolerant || !real;
    FY_TRY(fy_children_sift(children, fy_visited_verdicts(&self->visited, worker), self->lost, error));
    if (!real)
        children->tally.best = children->tally.ambiguous = 0;
    return FY_OK;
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
    *place = self->sides[self->side].next_size;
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

static void end_layer(fy_breadth *self) {
    const fy_layers *from_root = &self->sides[FY_FROM_ROOT], *from_wins = &self->sides[FY_FROM_WINS];
    if (self->side == FY_FROM_ROOT && self->layer_states > 0)
        self->depth = fy_layers_next_depth(from_root) - 1;
    self->reach = self->depth + fy_layers_next_depth(from_wins); /* Its first layer is one move from a win. */
    self->layer_states = 0;
    self->exhausted = self->sides[self->side].size == 0;
    if (fy_breadth_from_both_ends(self))
        self->side = from_wins->size < from_root->size ? FY_FROM_WINS : FY_FROM_ROOT;
    fy_visited_turn_to(&self->visited, self->side);
}

static fy_status join_sides(fy_breadth *self, fy_tally round, fy_error *error) {
    FY_TRY(fy_join_sides(self, round.meeting, &round.goal, error));
    round.best = round.met;
    fy_tally_add(&self->tally, &round);
    return FY_OK;
}

static fy_status keep_children(fy_breadth *self, fy_error *error) {
    fy_layers *layers = &self->sides[self->side];
    uint32_t depth = fy_layers_next_depth(layers);
    uint64_t place;
    fy_tally round = tally_round(self, &place);
    if (round.met > 0)
        return join_sides(self, round, error);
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
    if (fy_layers_next_depth(layers) > depth)
        end_layer(self);
    return FY_OK;
}

/* `status` is how the first part went in this process. */
static fy_status finish_round(fy_breadth *self, fy_status status, fy_error *error) {
    fy_budget room = self->buffers;
    room.memory = memory_of(self) - FY_MIN(bytes_beside_keys(self), memory_of(self) - 1);
    status = fy_visited_admit(&self->visited, status, self->workers, self->pool, &room, error);
    if (status == FY_OK)
        status = fy_cluster_agree(self->options.cluster,
                                  fy_thread_pool_run(self->pool, self->workers, sift, self, error), error);
    if (status == FY_OK)
        status = keep_children(self, error);
    return status == FY_HORIZON ? note_misfit(self, error) : status;
}

fy_status fy_breadth_step(fy_breadth *search, fy_error *error) {
    const fy_layers *layers = &search->sides[search->side];
    size_t least = FY_MAX(layers->block / search->options.threads / RUN_PARTS, 1);
    size_t states = FY_MIN(layers->size - layers->expanded, layers->block);
    search->workers = (unsigned)FY_MIN(FY_MAX(states / least, 1), search->options.threads);
    size_t memory = memory_of(search), spare = memory - FY_MIN(fy_breadth_bytes(search), memory);
    size_t held = search->children->arrivals.capacity * fy_child_bytes(search->space);
    search->buffers.memory = fy_engine_bytes(search->space->engine) + held + spare / search->workers + 1;
    return finish_round(search, fy_thread_pool_run(search->pool, search->workers, expand, search, error), error);
}

static bool allocate(fy_breadth *self, size_t run) {
    const fy_breadth_options *options = &self->options;
    self->pool = fy_thread_pool_new(options->threads);
    self->children = FY_ALLOCATE(fy_children, options->threads);
    self->tallies = FY_ALLOCATE(fy_tally, 2 * fy_cluster_size(options->cluster));
    for (unsigned i = 0; self->children && i < options->threads; i++)
        self->children[i] = (fy_children){.space = self->space, .budget = &self->buffers};
    bool room = self->pool && self->children && self->tallies;
    for (size_t side = 0; room && side < FY_SIDES; side++)
        room = fy_layers_start(&self->sides[side], self->space->state_words, run * options->threads, options->cluster);
    return room && fy_visited_start(&self->visited, self->space->key_words, options->threads, options->cluster);
}

static fy_status begin_side(fy_breadth *self, const uint64_t *roots, size_t count, fy_error *error) {
    bool first = fy_cluster_rank(self->options.cluster) == 0;
    fy_status status = fy_children_begin(self->children, roots, first ? count : 0, error);
    return finish_round(self, status == FY_OK ? offer(self, 0, error) : status, error);
}

fy_status fy_breadth_start(fy_breadth *search, const fy_space *space, const fy_breadth_options *options,
                           fy_error *error) {
    const fy_cluster *cluster = options->cluster;
    *search = (fy_breadth){.space = space, .options = *options, .workers = 1};
    search->options.threads = (unsigned)fy_cluster_least(cluster, FY_MAX(options->threads, 1));
    if (options->budget)
        search->buffers = *options->budget;
    FY_TRY(fy_cluster_need(cluster, allocate(search, fy_cluster_least(cluster, run_length(search))), error));
    FY_TRY(begin_side(search, space->root, 1, error));
    if (search->side == FY_FROM_ROOT)
        return FY_OK;
    return begin_side(search, space->near_wins.items, space->near_wins.count / space->engine->state_words, error);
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
    for (size_t side = 0; side < FY_SIDES; side++)
        fy_layers_free(&search->sides[side]);
    *search = (fy_breadth){0};
}
