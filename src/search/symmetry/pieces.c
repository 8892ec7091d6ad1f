/* Two swaps of pieces that have one piece in common show which facts are that piece's. The other swaps then lead from
 * it to the rest of its kind. */
#include "search/symmetry/finder.h"

static bool is_swap(const fy_symmetry_finder *self, const uint32_t *permutation) {
    size_t fact = 0;
    while (fact < self->facts && permutation[permutation[fact]] == fact)
        fact++;
    return fact == self->facts;
}

/* Makes the first row of the facts that both swaps move, if those are half of what the first moves. */
static bool start_kind(fy_symmetry_finder *self, const uint32_t *swap, const uint32_t *other, fy_pieces *kind) {
    bool vacant = true;
    kind->facts.count = 0;
    for (uint32_t fact = 0; fact < self->facts; fact++) {
        if (swap[fact] == fact || other[fact] == fact)
            continue;
        if (!FY_PUSH(&kind->facts, fact))
            return false;
        vacant &= self->ranks[fact] == 0;
    }
    kind->width = vacant && 2 * kind->facts.count == fy_facts_moved(self, swap) ? kind->facts.count : 0;
    return true;
}

/* The first fact of the row that `swap` exchanges with facts that are in none, or the end if there is no such row. */
static size_t row_swapped(const fy_symmetry_finder *self, const fy_pieces *kind, const uint32_t *swap) {
    size_t row = 0;
    while (row < kind->facts.count && swap[kind->facts.items[row]] == kind->facts.items[row])
        row += kind->width;
    for (size_t column = 0; row < kind->facts.count && column < kind->width; column++)
        if (self->ranks[swap[kind->facts.items[row + column]]] != 0)
            return kind->facts.count;
    return row < kind->facts.count && fy_facts_moved(self, swap) == 2 * kind->width ? row : kind->facts.count;
}

static void set_ranks(fy_symmetry_finder *self, const fy_pieces *kind, bool taken) {
    for (size_t i = 0; i < kind->facts.count; i++)
        self->ranks[kind->facts.items[i]] = taken ? (uint32_t)(1 + i / kind->width) : 0;
}

/* A swap that has been tried is taken off the list. */
static fy_status grow_kind(fy_symmetry_finder *self, fy_permutations *swaps, fy_pieces *kind, fy_error *error) {
    set_ranks(self, kind, true);
    for (size_t i = 0; i < swaps->count;) {
        const uint32_t *swap = swaps->items[i++];
        size_t row = row_swapped(self, kind, swap);
        if (row == kind->facts.count)
            continue;
        bool proven;
        FY_TRY(fy_try_symmetry(self, swap, &proven, error));
        for (size_t column = 0; proven && column < kind->width; column++)
            FY_NEED(FY_PUSH(&kind->facts, swap[kind->facts.items[row + column]]), error);
        set_ranks(self, kind, true);
        swaps->items[i - 1] = swaps->items[--swaps->count];
        i = 0;
    }
    return FY_OK;
}

/* Adds the kind that the last swap belongs to, if there is one. */
static fy_status add_kind(fy_symmetry_finder *self, fy_permutations *swaps, fy_pieces *kind, fy_error *error) {
    size_t count = swaps->count;
    for (size_t i = 0; kind->width == 0 && i + 1 < count; i++)
        FY_NEED(start_kind(self, swaps->items[count - 1], swaps->items[i], kind), error);
    if (kind->width > 0)
        FY_TRY(grow_kind(self, swaps, kind, error));
    swaps->count -= swaps->count == count;
    if (kind->width > 0 && kind->facts.count >= 3 * kind->width) {
        FY_NEED(FY_PUSH(&self->symmetry->kinds, *kind), error);
        *kind = (fy_pieces){0};
    } else if (kind->width > 0) {
        set_ranks(self, kind, false);
    }
    return FY_OK;
}

fy_status fy_find_pieces(fy_symmetry_finder *finder, const fy_permutations *candidates, fy_error *error) {
    fy_permutations swaps = {0};
    fy_status status = FY_RESERVE(&swaps, candidates->count) ? FY_OK : fy_out_of_memory(error);
    for (size_t i = 0; status == FY_OK && i < candidates->count; i++)
        if (is_swap(finder, candidates->items[i]))
            swaps.items[swaps.count++] = candidates->items[i];
    while (status == FY_OK && swaps.count > 1) {
        fy_pieces kind = {0};
        status = add_kind(finder, &swaps, &kind, error);
        free(kind.facts.items);
    }
    free((void *)swaps.items);
    return status;
}
