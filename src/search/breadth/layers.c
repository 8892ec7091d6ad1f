#include "search/breadth/layers.h"

enum { STATES, ARRIVALS, PARCELS }; /* What is dealt to each process. */

bool fy_layers_start(fy_layers *layers, size_t words, size_t block, const fy_cluster *cluster) {
    *layers = (fy_layers){.cluster = cluster, .words = words, .block = block};
    return FY_PUSH(&layers->starts, 0) && FY_RESERVE(&layers->states, 1) && FY_RESERVE(&layers->next_states, 1) &&
           fy_exchange_start(&layers->dealt, cluster, PARCELS);
}

void fy_layers_free(fy_layers *layers) {
    free(layers->states.items);
    free(layers->next_states.items);
    free(layers->arrivals.items);
    free(layers->starts.items);
    fy_exchange_free(&layers->dealt);
}

size_t fy_layers_bytes(const fy_layers *layers) {
    return (layers->states.capacity + layers->next_states.capacity + layers->arrivals.count + layers->starts.count) *
           sizeof(uint64_t);
}

static unsigned holder_of(const fy_layers *self, uint64_t place) {
    return (unsigned)(place / self->block % fy_cluster_size(self->cluster));
}

/* In its holder's share of the layer. */
static size_t local_place(const fy_layers *self, uint64_t place) {
    return place / self->block / fy_cluster_size(self->cluster) * self->block + place % self->block;
}

fy_block fy_layers_block(const fy_layers *layers, uint64_t done) {
    uint64_t first = done + fy_cluster_rank(layers->cluster) * layers->block;
    if (first >= layers->size)
        return (fy_block){.states = layers->states.items};
    return (fy_block){layers->states.items + local_place(layers, first) * layers->words, first,
                      FY_MIN(layers->size - first, layers->block)};
}

static bool keep(fy_layers *self, const uint64_t *states, const uint64_t *arrivals, size_t count) {
    return count == 0 ||
           (FY_APPEND(&self->next_states, states, count * self->words) && FY_APPEND(&self->arrivals, arrivals, count));
}

bool fy_layers_add(fy_layers *layers, uint64_t place, const uint64_t *states, const uint64_t *arrivals, size_t count) {
    if (!layers->cluster)
        return keep(layers, states, arrivals, count);
    for (size_t done = 0, run; done < count; done += run, place += run) {
        fy_u64_vector *out = layers->dealt.out + (size_t)holder_of(layers, place) * PARCELS;
        run = FY_MIN(count - done, layers->block - place % layers->block);
        if (!FY_APPEND(&out[STATES], states + done * layers->words, run * layers->words) ||
            !FY_APPEND(&out[ARRIVALS], arrivals + done, run))
            return false;
    }
    return true;
}

static bool move_on(fy_layers *self) {
    fy_u64_vector spent = self->states;
    self->states = self->next_states;
    self->next_states = spent;
    self->size = self->next_size;
    self->next_states.count = self->expanded = self->next_size = 0;
    return FY_PUSH(&self->starts, self->arrivals.count);
}

fy_status fy_layers_end_round(fy_layers *layers, fy_status status, uint64_t added, fy_error *error) {
    const fy_cluster *cluster = layers->cluster;
    FY_TRY(fy_exchange_deliver(&layers->dealt, status, error));
    bool room = true;
    for (size_t process = 0; room && cluster && process < cluster->size; process++) {
        const fy_u64_vector *in = layers->dealt.in + process * PARCELS;
        room = keep(layers, in[STATES].items, in[ARRIVALS].items, in[ARRIVALS].count);
    }
    layers->next_size += added;
    if (layers->next_size > INT32_MAX) /* An arrival could not say where its parent is. */
        return fy_fail(error, FY_STOPPED, FY_NOWHERE, "one depth has more than %d states", INT32_MAX);
    layers->expanded += fy_layers_round(layers);
    return fy_cluster_need(cluster, room && (layers->expanded < layers->size || move_on(layers)), error);
}

fy_status fy_layers_trace(const fy_layers *layers, uint32_t depth, uint64_t arrival, fy_u32_vector *moves, size_t *root,
                          fy_error *error) {
    FY_TRY(fy_cluster_need(layers->cluster, FY_RESIZE(moves, depth), error));
    while (depth-- > 0) {
        uint64_t parent = arrival >> 32;
        moves->items[depth] = (uint32_t)arrival;
        if (holder_of(layers, parent) == fy_cluster_rank(layers->cluster))
            arrival = layers->arrivals.items[layers->starts.items[depth] + local_place(layers, parent)];
        fy_cluster_broadcast(layers->cluster, &arrival, sizeof arrival, holder_of(layers, parent));
    }
    *root = arrival >> 32;
    return FY_OK;
}
