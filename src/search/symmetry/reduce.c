/* A state's representative is the greatest of its images, once their pieces are sorted. The states are bit-sliced, so
 * an image is a copy of slots, and a sorting network sorts the pieces of all of them at once. */
#include "search/symmetry/finder.h"

#include "kernel/kernel.h"

/* Runs of slots, with one for each fact. */
typedef enum { GIVEN, IMAGE, BEST, RUN_COUNT } run;

/* Two lists of slots to put in order. */
typedef struct {
    const uint32_t *greater, *lesser;
    size_t length;
} comparator;

struct fy_reducer {
    const fy_symmetry *symmetry;
    size_t facts;
    fy_code layout; /* Just what the lanes need. */
    fy_lanes lanes;
    FY_VECTOR(comparator) network;
    comparator with_best;
    fy_arena arena;
};

size_t fy_image_cost(const fy_symmetry *symmetry) {
    size_t cost = symmetry->engine->circuit->facts.count;
    for (size_t i = 0; i < symmetry->kinds.count; i++) {
        const fy_pieces *kind = &symmetry->kinds.items[i];
        size_t levels = 64 - (size_t)__builtin_clzll(kind->facts.count / kind->width - 1);
        cost += kind->facts.count * levels * levels / 4;
    }
    return cost;
}

static uint32_t slot_of(const fy_reducer *self, run where, size_t fact) {
    return fact == FY_NO_ATOM ? FY_SLOT_ZERO : (uint32_t)(FY_SLOT_ONES + 1 + where * self->facts + fact);
}

/* Batcher's odd-even merge sort. What a row lacks is compared first, and is low, so a piece that has such a fact is
 * never moved to that row. */
static bool add_sorter(fy_reducer *self, const fy_pieces *kind) {
    size_t width = kind->width, rows = kind->facts.count / width;
    uint32_t *slots = FY_NEW(&self->arena, uint32_t, kind->facts.count);
    bool room = slots != NULL;
    for (size_t i = 0; room && i < kind->facts.count; i++)
        slots[i] = slot_of(self, IMAGE, kind->facts.items[i]);
    for (size_t sorted = 1; sorted < rows; sorted *= 2)
        for (size_t gap = sorted; gap > 0; gap /= 2)
            for (size_t row = gap % sorted; room && row + gap < rows; row++)
                if ((row - gap % sorted) / gap % 2 == 0 && row / (2 * sorted) == (row + gap) / (2 * sorted))
                    room =
                        FY_PUSH(&self->network, (comparator){slots + row * width, slots + (row + gap) * width, width});
    return room;
}

static bool prepare(fy_reducer *self) {
    const fy_symmetry *symmetry = self->symmetry;
    self->facts = symmetry->engine->circuit->facts.count;
    self->layout = (fy_code){.isa = symmetry->engine->isa, .slot_count = slot_of(self, RUN_COUNT, 0)};
    uint32_t *slots = FY_NEW(&self->arena, uint32_t, 2 * self->facts);
    if (!slots)
        return false;
    for (size_t i = 0; i < 2 * self->facts; i++)
        slots[i] = slot_of(self, IMAGE, i);
    self->with_best = (comparator){slots + self->facts, slots, self->facts};
    for (size_t i = 0; i < symmetry->kinds.count; i++)
        if (!add_sorter(self, &symmetry->kinds.items[i]))
            return false;
    return fy_lanes_open(&self->lanes, &self->layout, 0);
}

fy_reducer *fy_reducer_new(const fy_symmetry *symmetry) {
    fy_reducer *self = FY_ALLOCATE(fy_reducer, 1);
    if (!self)
        return NULL;
    self->symmetry = symmetry;
    if (symmetry->order == 1 || prepare(self))
        return self;
    fy_reducer_free(self);
    return NULL;
}

void fy_reducer_free(fy_reducer *reducer) {
    if (!reducer)
        return;
    fy_lanes_close(&reducer->lanes);
    fy_arena_free(&reducer->arena);
    free(reducer->network.items);
    free(reducer);
}

/* The images are a group, so it does not matter that this applies the inverse of each. */
static void reduce_lanes(const fy_reducer *self) {
    const fy_lanes *lanes = &self->lanes;
    const fy_permutations *images = &self->symmetry->images;
    for (size_t i = 0; i < images->count; i++) {
        lanes->kernel->gather(lanes, slot_of(self, IMAGE, 0), slot_of(self, GIVEN, 0), images->items[i], self->facts);
        for (size_t step = 0; step < self->network.count; step++) {
            comparator rows = self->network.items[step];
            lanes->kernel->order(lanes, rows.greater, rows.lesser, rows.length);
        }
        if (i == 0)
            lanes->kernel->gather(lanes, slot_of(self, BEST, 0), slot_of(self, IMAGE, 0), images->items[0],
                                  self->facts);
        else
            lanes->kernel->order(lanes, self->with_best.greater, self->with_best.lesser, self->facts);
    }
}

void fy_reduce(fy_reducer *reducer, const uint64_t *states, size_t count, uint64_t *representatives) {
    const fy_engine *engine = reducer->symmetry->engine;
    size_t words = engine->state_words;
    if (reducer->symmetry->order == 1) {
        if (count > 0)
            memmove(representatives, states, count * words * sizeof *states);
        return;
    }
    for (size_t done = 0; done < count; done += engine->lanes) {
        fy_packing packing = {words, FY_MIN(count - done, engine->lanes), slot_of(reducer, GIVEN, 0),
                              (uint32_t)reducer->facts};
        reducer->lanes.kernel->load(&reducer->lanes, packing, states + done * words, NULL);
        reduce_lanes(reducer);
        packing.first_slot = slot_of(reducer, BEST, 0);
        reducer->lanes.kernel->store(&reducer->lanes, packing, representatives + done * words);
    }
}

void fy_reduce_slots(fy_reducer *reducer, uint64_t *slots) {
    size_t bytes = reducer->facts * reducer->lanes.kernel->lanes / 8;
    memcpy(fy_slot_words(&reducer->lanes, slot_of(reducer, GIVEN, 0)), slots, bytes);
    reduce_lanes(reducer);
    memcpy(slots, fy_slot_words(&reducer->lanes, slot_of(reducer, BEST, 0)), bytes);
}
