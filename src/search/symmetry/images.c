/* The symmetries that are few enough to list. They form a group, and each takes a kind of pieces to a kind of pieces,
 * so the best of a state's images, with its pieces sorted, is the best of all that are symmetric to it. */
#include "search/symmetry/finder.h"

enum {
    FEW_IMAGES = 8,
    MOST_IMAGES = 256,
    MOST_COST = 1 << 15, /* Of more than a few images. It comes to about a fifth of a microsecond a state. */
    MOST_PRODUCTS = 64,
    MOST_FAILURES = 12,
};

/* Permutations that differ only in moves count as one. */
typedef struct {
    fy_permutations generators, members;
} group;

typedef struct {
    fy_symmetry_finder *finder;
    group proven;
    size_t most;       /* Images. */
    uint32_t *columns; /* By fact of a piece: a number that is its kind's and column's alone. */
    uint32_t *product;
    unsigned failures;
} lister;

static bool has(const lister *self, const group *set, const uint32_t *permutation) {
    size_t i = 0;
    while (i < set->members.count &&
           memcmp(set->members.items[i], permutation, self->finder->facts * sizeof *permutation) != 0)
        i++;
    return i < set->members.count;
}

static bool add_product(lister *self, group *set) {
    uint32_t *member = fy_arena_copy(&self->finder->arena, self->product, self->finder->atoms, sizeof *member);
    return member && FY_PUSH(&set->members, member);
}

/* Adds the products of the generators until there are no more, or the members are more than `most`. */
static bool close_up(lister *self, group *set, size_t most) {
    for (uint32_t atom = 0; atom < self->finder->atoms; atom++)
        self->product[atom] = atom;
    bool room = set->members.count > 0 || add_product(self, set);
    for (size_t i = 0; room && i < set->members.count; i++)
        for (size_t j = 0; room && j < set->generators.count && set->members.count <= most; j++) {
            for (size_t atom = 0; atom < self->finder->atoms; atom++)
                self->product[atom] = set->generators.items[j][set->members.items[i][atom]];
            room = has(self, set, self->product) || add_product(self, set);
        }
    return room;
}

/* It keeps the rows, so it is enough that it takes each column to one column. The first row lacks none. */
static bool keeps_kinds(const lister *self, const uint32_t *permutation) {
    const fy_symmetry *symmetry = self->finder->symmetry;
    bool kept = true;
    for (const fy_pieces *kind = symmetry->kinds.items; kind < FY_END(&symmetry->kinds); kind++)
        for (size_t i = 0; i < kind->facts.count; i++) {
            const uint32_t *facts = kind->facts.items;
            if (facts[i] == FY_NO_ATOM)
                continue;
            uint32_t column = self->columns[permutation[facts[i]]];
            kept &= column == self->columns[permutation[facts[i % kind->width]]] &&
                    column / self->finder->facts == self->columns[permutation[facts[0]]] / self->finder->facts;
        }
    return kept;
}

static fy_status try_generator(lister *self, uint32_t *candidate, fy_error *error) {
    group *set = &self->proven;
    size_t count = set->members.count;
    if (self->failures == MOST_FAILURES || 2 * count > self->most || has(self, set, candidate) ||
        !keeps_kinds(self, candidate))
        return FY_OK;
    FY_NEED(FY_PUSH(&set->generators, candidate) && close_up(self, set, self->most), error);
    bool proven = false;
    if (set->members.count <= self->most)
        FY_TRY(fy_try_symmetry(self->finder, candidate, &proven, error));
    self->failures += !proven;
    set->generators.count -= !proven;
    set->members.count = proven ? set->members.count : count;
    return FY_OK;
}

/* The candidates come with those that move most at the end. Where some fail, their products may still be symmetries. */
static fy_status try_all(lister *self, const fy_permutations *candidates, fy_error *error) {
    FY_NEED(close_up(self, &self->proven, 1), error);
    for (size_t i = candidates->count; i-- > 0;)
        FY_TRY(try_generator(self, candidates->items[i], error));
    if (self->failures == 0)
        return FY_OK;
    group all = {.generators = *candidates};
    fy_status status = close_up(self, &all, MOST_PRODUCTS) ? FY_OK : fy_out_of_memory(error);
    for (size_t i = 1 + candidates->count; status == FY_OK && i < all.members.count; i++)
        status = try_generator(self, all.members.items[i], error);
    free((void *)all.members.items);
    return status;
}

fy_status fy_find_images(fy_symmetry_finder *finder, const fy_permutations *candidates, fy_error *error) {
    fy_symmetry *symmetry = finder->symmetry;
    size_t affordable = FY_MIN(MOST_COST / fy_image_cost(symmetry), (size_t)MOST_IMAGES);
    lister self = {finder, .most = FY_MAX(affordable, (size_t)FEW_IMAGES),
                   .columns = FY_NEW(&finder->arena, uint32_t, finder->facts),
                   .product = FY_NEW(&finder->arena, uint32_t, finder->atoms)};
    FY_NEED(self.columns && self.product, error);
    for (size_t number = 0; number < symmetry->kinds.count; number++) {
        const fy_pieces *kind = &symmetry->kinds.items[number];
        for (size_t i = 0; i < kind->facts.count; i++)
            if (kind->facts.items[i] != FY_NO_ATOM)
                self.columns[kind->facts.items[i]] = (uint32_t)(number * finder->facts + i % kind->width);
    }
    fy_status status = try_all(&self, candidates, error);
    symmetry->images = self.proven.members;
    free((void *)self.proven.generators.items);
    return status;
}
