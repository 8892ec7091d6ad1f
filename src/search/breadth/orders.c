#include "search/breadth/orders.h"

#include "base/hash.h"

typedef struct {
    enum { START, STEP, FREE, DISMISS } kind;

    uint32_t horizon, state_bits, key_bits;
    uint64_t digest;
    double symmetries;
    bool tolerant, masked;

    bool prunes, relaxes, new_lost;
    int aim;
} order;

typedef struct {
    fy_breadth_options options;
    fy_engine_source *source;
    void *context;
    const fy_circuit *circuit;
    fy_u64_vector root;
    fy_space space;
    fy_lost lost;
    fy_breadth search;
} follower;

static void give(const fy_cluster *cluster, order given) {
    fy_cluster_broadcast(cluster, &given, sizeof given, 0);
}

/* Processes whose circuits have the same digest read each other's states and moves alike. */
static uint64_t digest_of(const fy_engine *engine) {
    const fy_circuit *circuit = engine->circuit;
    uint64_t digest = fy_hash_bytes(engine->game->source->text, engine->game->source->size);
    for (size_t i = 0; circuit && i < circuit->facts.count; i++)
        digest = fy_hash_mix(digest, circuit->facts.items[i].term->hash);
    for (size_t i = 0; circuit && i < circuit->moves.count; i++)
        digest = fy_hash_mix(digest, circuit->moves.items[i].term->hash);
    return digest;
}

/* Replaces the followers' vector by the leader's. */
#define SHARE(cluster, vector, error)                                                                                  \
    do {                                                                                                               \
        size_t count_ = (vector)->count;                                                                               \
        (cluster)->broadcast(&count_, sizeof count_, 0);                                                               \
        FY_TRY(fy_cluster_need(cluster, FY_RESIZE(vector, count_), error));                                            \
        (cluster)->broadcast((vector)->items, count_ * sizeof *(vector)->items, 0);                                    \
    } while (0)

static fy_status share_space(const fy_cluster *cluster, fy_space *space, fy_error *error) {
    SHARE(cluster, &space->states.fields, error);
    SHARE(cluster, &space->keys.fields, error);
    SHARE(cluster, &space->near_wins, error);
    return FY_OK;
}

static fy_status share_lost(const fy_cluster *cluster, fy_fact_sets *sets, fy_error *error) {
    fy_fact_sets leaders = *sets;
    cluster->broadcast(&leaders, sizeof leaders, 0);
    leaders.nodes = sets->nodes;
    *sets = leaders;
    SHARE(cluster, &sets->nodes, error);
    return FY_OK;
}

fy_status fy_order_start(fy_breadth *search, fy_space *space, const fy_breadth_options *options, fy_error *error) {
    const fy_cluster *cluster = options->cluster;
    if (cluster) {
        size_t bytes = space->engine->state_words * sizeof(uint64_t);
        give(cluster, (order){START, space->engine->report.horizon, space->states.bits, space->keys.bits,
                              digest_of(space->engine), space->symmetry.order, options->tolerant,
                              .masked = space->relevant.mask != NULL});
        FY_TRY(fy_cluster_agree(cluster, FY_OK, error));
        cluster->broadcast((uint64_t *)space->root, bytes, 0);
        cluster->broadcast(space->relevant.mask, space->relevant.mask ? bytes : 0, 0);
        FY_TRY(fy_cluster_agree(cluster, FY_OK, error));
        FY_TRY(share_space(cluster, space, error));
    }
    return fy_breadth_start(search, space, options, error);
}

fy_status fy_order_step(fy_breadth *search, fy_error *error) {
    const fy_cluster *cluster = search->options.cluster;
    const fy_lost *lost = search->lost ? search->lost : &(fy_lost){0};
    bool new_lost = cluster && lost->sets.count != search->lost_sets_sent;
    give(cluster, (order){STEP, .prunes = search->lost != NULL, .relaxes = lost->relaxed != NULL, .new_lost = new_lost,
                          .aim = lost->goal});
    search->lost_sets_sent = lost->sets.count;
    if (new_lost) {
        fy_fact_sets sets = lost->sets;
        FY_TRY(share_lost(cluster, &sets, error));
    }
    return fy_breadth_step(search, error);
}

void fy_order_free(fy_breadth *search) {
    give(search->options.cluster, (order){.kind = FREE});
    fy_breadth_free(search);
}

void fy_order_dismissal(const fy_cluster *cluster) {
    give(cluster, (order){.kind = DISMISS});
}

static fy_status refuse(const follower *self, const char *what, fy_error *error) {
    fy_fail(error, FY_INVALID, FY_NOWHERE, "process %u does not have the same %s as the first",
            self->options.cluster->rank, what);
    fy_suggest(error, "every process needs the same ferry-mpi, the same rule files, and enough memory to compile them");
    return FY_INVALID;
}

static fy_status match_engine(follower *self, const order *given, fy_error *error) {
    fy_engine **engine;
    fy_space_free(&self->space);
    fy_lost_free(&self->lost);
    FY_TRY(self->source(self->context, &engine, error));
    while ((*engine)->circuit && (*engine)->report.horizon > 0 && digest_of(*engine) != given->digest &&
           (given->horizon == 0 || (*engine)->report.horizon < given->horizon))
        FY_TRY(fy_engine_widen(engine, self->options.budget, error));
    if (digest_of(*engine) != given->digest)
        return refuse(self, "circuit", error);
    self->circuit = (*engine)->circuit;
    size_t words = (*engine)->state_words;
    FY_NEED(FY_RESIZE(&self->root, words) &&
                fy_space_start(&self->space, *engine, self->root.items, (fy_fact_filter){0}),
            error);
    FY_NEED(!given->masked || (self->space.relevant.mask = FY_ALLOCATE(uint64_t, words)), error);
    return FY_OK;
}

/* Looking for symmetries always gives the same result, and that is simpler than sending them. */
static fy_status match_symmetry(follower *self, const order *given, fy_error *error) {
    if (given->symmetries <= 1)
        return FY_OK;
    FY_TRY(fy_space_use_symmetry(&self->space, self->options.budget, error));
    return self->space.symmetry.order == given->symmetries ? FY_OK : refuse(self, "symmetries", error);
}

static fy_status start(follower *self, const order *given, fy_error *error) {
    const fy_cluster *cluster = self->options.cluster;
    fy_space *space = &self->space;
    FY_TRY(fy_cluster_agree(cluster, match_engine(self, given, error), error));
    size_t bytes = self->root.count * sizeof(uint64_t);
    cluster->broadcast(self->root.items, bytes, 0);
    cluster->broadcast(space->relevant.mask, given->masked ? bytes : 0, 0);
    FY_TRY(fy_cluster_agree(cluster, match_symmetry(self, given, error), error));
    FY_TRY(share_space(cluster, space, error));
    space->states.bits = given->state_bits;
    space->keys.bits = given->key_bits;
    space->state_words = fy_words_for(given->state_bits);
    space->key_words = fy_words_for(given->key_bits);
    self->options.tolerant = given->tolerant;
    return fy_breadth_start(&self->search, space, &self->options, error);
}

static fy_status step(follower *self, const order *given, fy_error *error) {
    if (given->new_lost)
        FY_TRY(share_lost(self->options.cluster, &self->lost.sets, error));
    self->lost.goal = given->aim;
    self->lost.relaxed = given->relaxes ? self->circuit : NULL;
    self->search.lost = given->prunes ? &self->lost : NULL;
    return fy_breadth_step(&self->search, error);
}

void fy_follow_orders(const fy_breadth_options *options, fy_engine_source *source, void *context) {
    follower self = {.options = *options, .source = source, .context = context};
    fy_error known_to_leader;
    for (order given = {.kind = FREE}; given.kind != DISMISS;) {
        options->cluster->broadcast(&given, sizeof given, 0);
        if (given.kind != STEP)
            fy_breadth_free(&self.search);
        if (given.kind == START)
            start(&self, &given, &known_to_leader);
        if (given.kind == STEP)
            step(&self, &given, &known_to_leader);
    }
    fy_space_free(&self.space);
    fy_lost_free(&self.lost);
    free(self.root.items);
}
