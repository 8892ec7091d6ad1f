/* A slice is the facts of one relation that agree in some of their arguments, such as cell(1, 2, _). A candidate is a
 * slice, or slices with the same values there that between them always have one fact: cell(1, 2, _) and gap(1, 2). */
#include "search/bounds/candidates.h"

#include "base/hash.h"
#include "base/map.h"
#include "eval/places.h"
#include "search/bounds/claims.h"
#include "search/bounds/columns.h"
#include "search/bounds/place_groups.h"
#include "search/core/states.h"

enum {
    PLIES = FY_SAMPLE_PLIES,
    WIDEST_FACT = 5, /* Arguments, for every subset of them to be tried. */
    MOST_SLICES = 1 << 16,
    MOST_JOINED = 256,    /* Slices with the same values, for them to be tried together. */
    SMALLEST_BOARD = 3,   /* Slices. */
    SAME_SYMBOL = 1 << 2, /* The arguments that agree in a slice of fillings. Places have groups of their own. */
};

typedef struct {
    fy_u32_vector facts;
    uint64_t shape, values; /* Hashes: of the relation and which arguments agree, and of those arguments. */
    uint32_t at_root, board;
    bool suggested;         /* By place_groups.h, and so worth claiming even of a single fact. */
    bool exclusive, steady; /* In the sample it never has two facts; or has on average as many as at the root. */
    fy_column occupied;
} slice;

typedef struct {
    const fy_engine *engine;
    const uint64_t *root;
    fy_column *columns; /* By fact. */
    FY_VECTOR(slice) slices;
    fy_invariants *candidates;
} guess;

/* at(pos(1, 2)) has the arguments of pos(1, 2). */
static const fy_term *unwrapped(const fy_term *fact, uint64_t *hash) {
    for (;; fact = fact->args[0]) {
        *hash = fy_hash_mix(fy_hash_mix(*hash, fy_functor(fact)->id), fact->arity);
        if (fact->arity != 1 || fact->args[0]->arity == 0)
            return fact;
    }
}

/* Hashes that collide only make a worse guess. */
static bool add_to_slices(guess *self, fy_map *numbers, uint32_t fact) {
    uint64_t relation = 0;
    const fy_term *term = unwrapped(self->engine->circuit->facts.items[fact].term, &relation);
    for (uint32_t agreed = 0; agreed < 1U << FY_MIN(term->arity, (uint32_t)WIDEST_FACT); agreed++) {
        if (fy_is_filling_fact(term) && agreed != SAME_SYMBOL)
            continue;
        uint64_t shape = fy_hash_mix(relation, agreed), values = 0;
        for (uint32_t rest = agreed; rest; rest &= rest - 1)
            values = fy_hash_mix(values, term->args[__builtin_ctz(rest)]->hash);
        uint64_t key = fy_hash_mix(shape, values) | 1;
        if (self->slices.count == MOST_SLICES && !fy_map_find(numbers, key))
            continue;
        fy_map_entry *entry = fy_map_insert(numbers, key);
        if (!entry || (entry->index == 0 && !FY_PUSH(&self->slices, (slice){.shape = shape, .values = values})))
            return false;
        entry->index = entry->index ? entry->index : self->slices.count;
        if (!FY_PUSH(&self->slices.items[entry->index - 1].facts, fact))
            return false;
    }
    return true;
}

/* Each becomes a slice with a shape and values of its own. */
static bool add_place_groups(guess *self) {
    fy_invariants suggested = {0};
    bool room = fy_suggest_place_groups(self->engine->circuit, &suggested);
    for (size_t i = 0; room && i < suggested.groups.count; i++) {
        fy_u32_vector *facts = &suggested.groups.items[i].facts;
        if ((room = FY_PUSH(&self->slices, (slice){*facts, .shape = i, .values = i + 1, .suggested = true})))
            *facts = (fy_u32_vector){0};
    }
    fy_invariants_free(&suggested);
    return room;
}

static void measure(const guess *self, slice *part) {
    uint64_t twice = 0, total = 0;
    for (size_t i = 0; i < part->facts.count; i++) {
        const fy_column *fact = &self->columns[part->facts.items[i]];
        part->at_root += fy_bit(self->root, part->facts.items[i]);
        for (size_t ply = 0; ply < PLIES; ply++) {
            twice |= part->occupied.plies[ply] & fact->plies[ply];
            part->occupied.plies[ply] |= fact->plies[ply];
            total += (uint64_t)__builtin_popcountll(fact->plies[ply]);
        }
    }
    part->exclusive = twice == 0;
    part->steady = total == (uint64_t)part->at_root * FY_SAMPLE_GAMES * PLIES;
}

/* Adds the states of `part` to *sum, unless they have one in common. */
static bool add_apart(fy_column *sum, const fy_column *part, bool negated) {
    uint64_t flip = negated ? UINT64_MAX : 0;
    for (size_t ply = 0; ply < PLIES; ply++)
        if (sum->plies[ply] & (part->plies[ply] ^ flip))
            return false;
    for (size_t ply = 0; ply < PLIES; ply++)
        sum->plies[ply] |= part->plies[ply] ^ flip;
    return true;
}

static bool is_part(const slice *part) {
    return part->exclusive && !fy_is_always(&part->occupied, true) && !fy_is_always(&part->occupied, false);
}

/* Tries to fill the states in which a slice is empty, from those of `run`. */
static bool join(guess *self, slice *first, const slice *run, size_t count) {
    fy_column occupied = first->occupied;
    fy_fact_group group = {.least = 1, .most = 1};
    bool room = FY_ASSIGN(&group.facts, &first->facts);
    for (const slice *other = run; room && other < run + count; other++)
        if (is_part(other) && add_apart(&occupied, &other->occupied, false))
            room = FY_APPEND(&group.facts, other->facts.items, other->facts.count);
    if (room && fy_is_always(&occupied, true)) {
        first->board = 0; /* Its gap has a fact of its own. */
        group.facts.count = fy_sort_unique_u32(group.facts.items, group.facts.count);
        if ((room = FY_PUSH(&self->candidates->groups, group)))
            return true;
    }
    free(group.facts.items);
    return room;
}

static int compare_facts(const fy_u32_vector *left, const fy_u32_vector *right) {
    if (left->count != right->count)
        return left->count > right->count ? -1 : 1;
    for (size_t i = 0; i < left->count; i++)
        if (left->items[i] != right->items[i])
            return left->items[i] < right->items[i] ? -1 : 1;
    return 0;
}

static int by_values(const void *left, const void *right) {
    const slice *a = left, *b = right;
    return a->values != b->values ? (a->values < b->values ? -1 : 1) : compare_facts(&a->facts, &b->facts);
}

static bool join_slices(guess *self) {
    FY_SORT(&self->slices, by_values);
    slice *end = FY_END(&self->slices);
    for (slice *run = self->slices.items, *next = run; run < end; run = next) {
        while (next < end && next->values == run->values)
            next++;
        for (slice *first = run; next - run <= MOST_JOINED && first < next; first++)
            if (is_part(first) && !join(self, first, run, (size_t)(next - run)))
                return false;
    }
    return true;
}

static int by_shape(const void *left, const void *right) {
    const slice *a = left, *b = right;
    return (a->shape > b->shape) - (a->shape < b->shape);
}

/* Numbers the slices of each shape of which just one is ever empty. */
static void find_boards(guess *self) {
    FY_SORT(&self->slices, by_shape);
    slice *end = FY_END(&self->slices);
    for (slice *run = self->slices.items, *next = run; run < end; run = next) {
        fy_column empty = {0};
        uint32_t first_fact = UINT32_MAX;
        bool fits = true;
        for (; next < end && next->shape == run->shape; next++) {
            fits = fits && next->exclusive && next->facts.count > 1 && add_apart(&empty, &next->occupied, true);
            first_fact = FY_MIN(first_fact, next->facts.items[0]);
        }
        for (slice *part = run; fits && next - run >= SMALLEST_BOARD && fy_is_always(&empty, true) && part < next;
             part++)
            part->board = first_fact + 1;
    }
}

static int by_facts(const void *left, const void *right) {
    const fy_fact_group *a = left, *b = right;
    int order = compare_facts(&a->facts, &b->facts);
    return order ? order : (a->board < b->board) - (a->board > b->board);
}

static bool list_candidates(guess *self) {
    for (slice *part = self->slices.items; part < FY_END(&self->slices); part++) {
        bool one = part->exclusive && fy_is_always(&part->occupied, true);
        fy_fact_group group = {part->facts, part->exclusive ? one : part->at_root, part->exclusive ? 1 : part->at_root,
                               part->board};
        if ((part->facts.count < 2 && !(one && part->suggested)) ||
            !(part->exclusive || (part->steady && part->at_root > 1)))
            continue;
        if (!FY_PUSH(&self->candidates->groups, group))
            return false;
        part->facts = (fy_u32_vector){0};
    }
    FY_SORT(&self->candidates->groups, by_facts);
    fy_fact_group *groups = self->candidates->groups.items;
    size_t kept = 0;
    for (size_t i = 0; i < self->candidates->groups.count; i++)
        if (kept == 0 || compare_facts(&groups[kept - 1].facts, &groups[i].facts) != 0)
            groups[kept++] = groups[i];
        else
            free(groups[i].facts.items);
    self->candidates->groups.count = kept;
    return true;
}

static bool is_made_of_groups(const fy_invariants *candidates, const fy_fact_group *count, bool *placed) {
    for (size_t at = 0; at < count->facts.count; at++)
        placed[count->facts.items[at]] = false;
    for (size_t i = 0; i < candidates->groups.count; i++) {
        const fy_fact_group *group = &candidates->groups.items[i];
        bool part = group->least == 1 && fy_group_includes(count, group);
        for (size_t at = 0; part && at < group->facts.count; at++)
            placed[group->facts.items[at]] = true;
    }
    for (size_t at = 0; at < count->facts.count; at++)
        if (!placed[count->facts.items[at]])
            return false;
    return true;
}

/* A larger count says nothing new where it only adds up groups that have one true fact each, as a row of squares does.
 * The crates on all the squares are no such sum. */
static bool drop_needless_counts(const guess *self) {
    bool *placed = FY_ALLOCATE(bool, self->engine->circuit->facts.count);
    if (!placed)
        return false;
    fy_fact_group *groups = self->candidates->groups.items;
    size_t count = self->candidates->groups.count, kept = 0;
    for (size_t i = 0; i < count; i++)
        if (groups[i].most > 1 && is_made_of_groups(self->candidates, &groups[i], placed)) {
            free(groups[i].facts.items);
            groups[i] = (fy_fact_group){0};
        }
    for (size_t i = 0; i < count; i++)
        if (groups[i].facts.items)
            groups[kept++] = groups[i];
    self->candidates->groups.count = kept;
    free(placed);
    return true;
}

static bool guess_from_sample(guess *self) {
    fy_map numbers = {0};
    bool room = FY_RESERVE(&self->slices, self->engine->circuit->facts.count + 1);
    for (uint32_t fact = 0; room && fact < self->engine->circuit->facts.count; fact++)
        room = add_to_slices(self, &numbers, fact);
    fy_map_free(&numbers);
    if (!room || !add_place_groups(self))
        return false;
    for (size_t i = 0; i < self->slices.count; i++)
        measure(self, &self->slices.items[i]);
    find_boards(self);
    return join_slices(self) && list_candidates(self) && drop_needless_counts(self);
}

fy_status fy_guess_invariants(fy_invariants *candidates, const fy_engine *engine, const uint64_t *root,
                              const fy_budget *budget, fy_error *error) {
    guess self = {engine, root, FY_ALLOCATE(fy_column, engine->circuit->facts.count + engine->circuit->moves.count),
                  .candidates = candidates};
    fy_status status =
        self.columns ? fy_sample_columns(engine, root, budget, self.columns, error) : fy_out_of_memory(error);
    if (status == FY_OK && !guess_from_sample(&self))
        status = fy_out_of_memory(error);
    for (size_t i = 0; i < self.slices.count; i++)
        free(self.slices.items[i].facts.items);
    free(self.slices.items);
    free(self.columns);
    return status;
}
