/* The half from the wins is only a list of keys to pass through, since its moves go the wrong way and may be those of a
 * mirror image. The line goes on from the real state at which the other half ends, to a child with each key in turn. */
#include "search/breadth/meeting.h"

typedef struct {
    fy_u32_vector moves;
    size_t root;
    fy_u64_vector keys, state; /* Of each state on the way; and the last of those. */
} half;

static size_t find_key(const fy_children *children, const uint64_t *key) {
    size_t words = children->space->key_words, child = 0;
    while (child < children->count && memcmp(fy_children_keys(children) + child * words, key, words * sizeof *key) != 0)
        child++;
    return child;
}

static fy_status go_to_child(half *self, const fy_children *children, size_t child, fy_error *error) {
    const fy_space *space = children->space;
    if (child >= children->count)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "internal error: the two halves of a line do not join");
    self->state.count = 0;
    FY_NEED(FY_APPEND(&self->state, children->states.items + child * space->state_words, space->state_words) &&
                FY_APPEND(&self->keys, fy_children_keys(children) + child * space->key_words, space->key_words),
            error);
    return FY_OK;
}

static fy_status replay(half *self, fy_children *children, fy_side side, fy_error *error) {
    const fy_space *space = children->space;
    const uint64_t *roots = side == FY_FROM_ROOT ? space->root : space->near_wins.items;
    FY_TRY(fy_children_begin(children, roots + self->root * space->engine->state_words, 1, error));
    FY_TRY(go_to_child(self, children, 0, error));
    for (size_t ply = 0; ply < self->moves.count; ply++) {
        FY_TRY(fy_children_of(children, self->state.items, 1, 0, error));
        size_t child = 0;
        while (child < children->count && (fy_move)children->arrivals.items[child] != self->moves.items[ply])
            child++;
        FY_TRY(go_to_child(self, children, child, error));
    }
    return FY_OK;
}

/* Sets *place to that of the key in this process's share of a layer, if it is there. */
static fy_status find_in_layer(const fy_layers *layers, fy_children *children, const uint64_t *key, uint64_t *place,
                               fy_error *error) {
    for (uint64_t done = 0; done < layers->size; done += fy_layers_round(layers)) {
        fy_block block = fy_layers_block(layers, done);
        FY_TRY(fy_children_copy(children, block.states, block.count, error));
        size_t found = find_key(children, key);
        if (found < block.count) {
            *place = block.first + found;
            break;
        }
    }
    return FY_OK;
}

static fy_status complete(half *line, const half *guide, fy_children *children, int64_t *goal, fy_error *error) {
    for (size_t ply = guide->moves.count; ply-- > 0;) {
        FY_TRY(fy_children_of(children, line->state.items, 1, 0, error));
        size_t child = find_key(children, guide->keys.items + ply * children->space->key_words);
        FY_TRY(go_to_child(line, children, child, error));
        FY_NEED(FY_PUSH(&line->moves, (fy_move)children->arrivals.items[child]), error);
    }
    FY_TRY(fy_children_of(children, line->state.items, 1, 0, error));
    FY_TRY(fy_children_sift(children, NULL, NULL, error));
    *goal = children->tally.goal;
    FY_NEED(FY_PUSH(&line->moves, (fy_move)children->tally.arrival), error);
    return FY_OK;
}

static fy_status join(fy_breadth *search, half *halves, uint64_t arrival, int64_t *goal, fy_error *error) {
    const fy_cluster *cluster = search->options.cluster;
    fy_children *children = search->children;
    fy_side side = search->side, other = fy_other_side(side);
    const fy_layers *own_layers = &search->sides[side], *other_layers = &search->sides[other];
    half *own = &halves[side], *met = &halves[other];
    FY_TRY(fy_layers_trace(own_layers, fy_layers_next_depth(own_layers), arrival, &own->moves, &own->root, error));

    uint64_t place = UINT64_MAX;
    fy_status status = replay(own, children, side, error);
    if (status == FY_OK)
        status = find_in_layer(other_layers, children, own->keys.items + own->keys.count - search->space->key_words,
                               &place, error);
    FY_TRY(fy_cluster_agree(cluster, status, error));
    place = fy_cluster_least(cluster, place);
    if (place == UINT64_MAX)
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "internal error: the two halves of a line do not join");

    /* The line to a state is that to any child of it, but for the last move. */
    FY_TRY(fy_layers_trace(other_layers, fy_layers_next_depth(other_layers), fy_arrival_by(place, 0), &met->moves,
                           &met->root, error));
    met->moves.count--;
    status = replay(met, children, other, error);
    if (status == FY_OK)
        status = complete(&halves[FY_FROM_ROOT], &halves[FY_FROM_WINS], children, goal, error);
    if (status == FY_OK && !FY_ASSIGN(&search->line, &halves[FY_FROM_ROOT].moves))
        status = fy_out_of_memory(error);
    return fy_cluster_agree(cluster, status, error);
}

fy_status fy_join_sides(fy_breadth *search, uint64_t arrival, int64_t *goal, fy_error *error) {
    half halves[FY_SIDES] = {0};
    fy_status status = join(search, halves, arrival, goal, error);
    for (size_t side = 0; side < FY_SIDES; side++) {
        free(halves[side].moves.items);
        free(halves[side].keys.items);
        free(halves[side].state.items);
    }
    return status;
}
