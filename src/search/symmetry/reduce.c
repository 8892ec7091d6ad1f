/* A state's representative is the greatest of its images, once their pieces are sorted. The states are bit-sliced, so
 * an image is a copy of slots, and a sorting network sorts the pieces of all of them at once. */
#include "search/symmetry/finder.h"

#include "kernel/kernel.h"

/* Runs of slots, with one for each fact. The first is where the lanes have their facts, and the others are spare. */
typedef enum { BEST, IMAGE, GIVEN, RUN_COUNT } run;

/* Two lists of slots to put in order. */
typedef struct {
    const uint32_t *greater, *lesser;
    size_t length;
} comparator;

struct fy_reducer {
    const fy_symmetry *symmetry;
    size_t facts;
    const fy_lanes *lanes;
    uint32_t first_spare;
    fy_code layout; /* Just what lanes of its own need. */
    fy_lanes own;
    FY_VECTOR(comparator) networks[GIVEN]; /* By the run that they sort. */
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
    size_t first = where == BEST ? self->lanes->code->first_fact : self->first_spare + (where - IMAGE) * self->facts;
    return fact == FY_NO_ATOM ? FY_SLOT_ZERO : (uint32_t)(first + fact);
}

/* Batcher's odd-even merge sort. What a row lacks is compared first, and is low, so a piece that has such a fact is
 * never moved to that row. */
static bool add_sorter(fy_reducer *self, const fy_pieces *kind, run where) {
    size_t width = kind->width, rows = kind->facts.count / width;
    uint32_t *slots = FY_NEW(&self->arena, uint32_t, kind->facts.count);
    bool room = slots != NULL;
    for (size_t i = 0; room && i < kind->facts.count; i++)
        slots[i] = slot_of(self, where, kind->facts.items[i]);
    for (size_t sorted = 1; sorted < rows; sorted *= 2)
        for (size_t gap = sorted; gap > 0; gap /= 2)
            for (size_t row = gap % sorted; room && row + gap < rows; row++)
                if ((row - gap % sorted) / gap % 2 == 0 && row / (2 * sorted) == (row + gap) / (2 * sorted))
                    room = FY_PUSH(&self->networks[where],
                                   (comparator){slots + row * width, slots + (row + gap) * width, width});
    return room;
}

static bool prepare(fy_reducer *self, const fy_lanes *lanes, uint32_t first_spare) {
    const fy_symmetry *symmetry = self->symmetry;
    self->facts = symmetry->engine->circuit->facts.count;
    self->lanes = lanes;
    self->first_spare = first_spare;
    uint32_t *slots = FY_NEW(&self->arena, uint32_t, 2 * self->facts);
    if (!slots)
        return false;
    for (size_t fact = 0; fact < self->facts; fact++) {
        slots[fact] = slot_of(self, BEST, fact);
        slots[self->facts + fact] = slot_of(self, IMAGE, fact);
    }
    self->with_best = (comparator){slots, slots + self->facts, self->facts};
    for (size_t i = 0; i < symmetry->kinds.count; i++)
        if (!add_sorter(self, &symmetry->kinds.items[i], BEST) || !add_sorter(self, &symmetry->kinds.items[i], IMAGE))
            return false;
    return true;
}

size_t fy_reducer_slots(const fy_symmetry *symmetry) {
    return symmetry->images.count > 1 ? (RUN_COUNT - IMAGE) * symmetry->engine->circuit->facts.count : 0;
}

static bool open_own_lanes(fy_reducer *self) {
    const fy_engine *engine = self->symmetry->engine;
    uint32_t first_fact = FY_SLOT_ONES + 1, first_spare = first_fact + (uint32_t)engine->circuit->facts.count;
    self->layout = (fy_code){.isa = engine->isa,
                             .first_fact = first_fact,
                             .slot_count = first_spare + (uint32_t)fy_reducer_slots(self->symmetry)};
    return fy_lanes_open(&self->own, &self->layout, 0) && prepare(self, &self->own, first_spare);
}

fy_reducer *fy_reducer_within(const fy_symmetry *symmetry, const fy_lanes *lanes, uint32_t first_spare) {
    fy_reducer *self = FY_ALLOCATE(fy_reducer, 1);
    if (!self)
        return NULL;
    self->symmetry = symmetry;
    if (symmetry->order == 1 || (lanes ? prepare(self, lanes, first_spare) : open_own_lanes(self)))
        return self;
    fy_reducer_free(self);
    return NULL;
}

fy_reducer *fy_reducer_new(const fy_symmetry *symmetry) {
    return fy_reducer_within(symmetry, NULL, 0);
}

void fy_reducer_free(fy_reducer *reducer) {
    if (!reducer)
        return;
    fy_lanes_close(&reducer->own);
    fy_arena_free(&reducer->arena);
    free(reducer->networks[BEST].items);
    free(reducer->networks[IMAGE].items);
    free(reducer);
}

static void put_in_order(const fy_reducer *self, const comparator *steps, size_t count) {
    for (size_t i = 0; i < count; i++)
        self->lanes->kernel->order(self->lanes, steps[i].greater, steps[i].lesser, steps[i].length);
}

/* The images are a group, so it does not matter that this applies the inverse of each. */
void fy_reduce_lanes(const fy_reducer *reducer) {
    const fy_lanes *lanes = reducer->lanes;
    const fy_permutations *images = &reducer->symmetry->images;
    uint32_t best = slot_of(reducer, BEST, 0), image = slot_of(reducer, IMAGE, 0), given = slot_of(reducer, GIVEN, 0);
    if (images->count > 2)
        lanes->kernel->gather(lanes, given, best, images->items[0], reducer->facts);
    if (images->count > 1)
        lanes->kernel->gather(lanes, image, best, images->items[1], reducer->facts);
    put_in_order(reducer, reducer->networks[BEST].items, reducer->networks[BEST].count);
    for (size_t i = 1; i < images->count; i++) {
        if (i > 1)
            lanes->kernel->gather(lanes, image, given, images->items[i], reducer->facts);
        put_in_order(reducer, reducer->networks[IMAGE].items, reducer->networks[IMAGE].count);
        put_in_order(reducer, &reducer->with_best, 1);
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
        fy_packing packing = {words, FY_MIN(count - done, engine->lanes), slot_of(reducer, BEST, 0),
                              (uint32_t)reducer->facts};
        reducer->own.kernel->load(&reducer->own, packing, states + done * words, NULL);
        fy_reduce_lanes(reducer);
        reducer->own.kernel->store(&reducer->own, packing, representatives + done * words);
    }
}
