/* Pieces that are alike, but start where some can reach more than others, as heaps of different sizes do. The circuit
 * has no facts for what cannot be reached, so its graph does not show them. Their names do: heap(a, _) and take(a, _)
 * have counterparts with b for a. */
#include "search/symmetry/finder.h"

#include "base/hash.h"
#include "base/map.h"

enum { MOST_ARGUMENTS = 4, MOST_SORTS = 16, MOST_ROWS = 128, MOST_FAILURES = 24 };

/* An atom, as a piece's name and all the rest. Hashes that collide only make a worse guess. */
typedef struct {
    uint32_t name, atom;
    uint64_t rest;
} cell;

/* The cells with one name. */
typedef struct {
    const cell *first, *end;
    size_t facts;
    bool taken;
} row;

typedef struct {
    fy_symmetry_finder *finder;
    fy_map sorts; /* By a relation's argument: a hash of the set of its values. Those with one set are of one sort. */
    FY_VECTOR(cell) cells;
    FY_VECTOR(row) rows;
    FY_VECTOR(row *) chain; /* Each has counterparts for all of the next one's atoms. */
    uint32_t *swap;
    unsigned failures; /* In this sort. */
} namer;

static uint32_t arguments_of(const namer *self, size_t atom) {
    const fy_term *term = fy_term_of(self->finder->circuit, atom);
    return term->ground ? FY_MIN(term->arity, (uint32_t)MOST_ARGUMENTS) : 0;
}

static uint64_t key_of(const namer *self, size_t atom, uint32_t argument) {
    const fy_circuit *circuit = self->finder->circuit;
    const fy_term *term = fy_term_of(circuit, atom);
    uint64_t role = fy_role_of(circuit, atom);
    return fy_hash_mix(fy_hash_mix(fy_hash_mix(fy_hash_mix(0, role), term->functor->hash), term->arity), argument) | 1;
}

static size_t sort_of(const namer *self, size_t atom, uint32_t argument) {
    return fy_map_find(&self->sorts, key_of(self, atom, argument))->index;
}

static bool find_sorts(namer *self) {
    fy_map seen = {0};
    bool room = true;
    for (size_t atom = 0; room && atom < self->finder->atoms; atom++)
        for (uint32_t i = 0; room && i < arguments_of(self, atom); i++) {
            uint64_t key = key_of(self, atom, i), value = fy_term_of(self->finder->circuit, atom)->args[i]->hash;
            fy_map_entry *sort = fy_map_insert(&self->sorts, key);
            fy_map_entry *pair = fy_map_insert(&seen, fy_hash_mix(key, value) | 1);
            room = sort && pair;
            if (room && pair->index++ == 0)
                sort->index += fy_hash_mix(0, value);
        }
    fy_map_free(&seen);
    return room;
}

static int compare_cells(const void *left, const void *right) {
    const cell *a = left, *b = right;
    if (a->name != b->name)
        return a->name < b->name ? -1 : 1;
    return a->rest != b->rest ? (a->rest < b->rest ? -1 : 1) : (a->atom > b->atom) - (a->atom < b->atom);
}

/* An atom's name is its first argument of the sort. */
static bool list_cells(namer *self, size_t sort) {
    self->cells.count = 0;
    for (uint32_t atom = 0; atom < self->finder->atoms; atom++) {
        const fy_term *term = fy_term_of(self->finder->circuit, atom);
        uint32_t named = 0;
        while (named < arguments_of(self, atom) && sort_of(self, atom, named) != sort)
            named++;
        if (named == arguments_of(self, atom))
            continue;
        uint64_t rest = key_of(self, atom, named);
        for (uint32_t i = 0; i < term->arity; i++)
            rest = fy_hash_mix(rest, i == named ? 0 : term->args[i]->hash);
        if (!FY_PUSH(&self->cells, (cell){term->args[named]->hash, atom, rest}))
            return false;
    }
    FY_SORT(&self->cells, compare_cells);
    return true;
}

static int compare_rows(const void *left, const void *right) {
    const row *a = left, *b = right;
    return a->facts != b->facts ? (a->facts > b->facts ? -1 : 1) : (a->first > b->first) - (a->first < b->first);
}

/* The longest first. */
static bool list_rows(namer *self) {
    const fy_symmetry_finder *finder = self->finder;
    self->rows.count = 0;
    for (const cell *each = self->cells.items; each < FY_END(&self->cells); each++) {
        if ((self->rows.count == 0 || each->name != each[-1].name) && !FY_PUSH(&self->rows, (row){.first = each}))
            return false;
        row *last = &self->rows.items[self->rows.count - 1];
        last->end = each + 1;
        if (each->atom < finder->facts) {
            last->facts++;
            last->taken |= finder->ranks[each->atom] != 0 || fy_is_masked(finder->options->mask, each->atom);
        }
    }
    FY_SORT(&self->rows, compare_rows);
    return true;
}

/* False unless all of the shorter row's atoms have counterparts. */
static bool make_swap(namer *self, const row *longer, const row *shorter) {
    for (uint32_t atom = 0; atom < self->finder->atoms; atom++)
        self->swap[atom] = atom;
    const cell *other = shorter->first;
    for (const cell *each = longer->first; each < longer->end; each++) {
        self->swap[each->atom] = FY_NO_ATOM;
        if (other < shorter->end && other->rest == each->rest &&
            fy_role_of(self->finder->circuit, other->atom) == fy_role_of(self->finder->circuit, each->atom)) {
            self->swap[each->atom] = other->atom;
            self->swap[other++->atom] = each->atom;
        }
    }
    return other == shorter->end;
}

/* Swaps of neighbours are enough. Any two pieces that fit each other's rows change places by a series of those. */
static fy_status grow_chain(namer *self, row *first, fy_error *error) {
    self->chain.count = 0;
    FY_NEED(FY_PUSH(&self->chain, first), error);
    for (row *next = first + 1; next < FY_END(&self->rows) && self->failures < MOST_FAILURES; next++) {
        bool proven = false;
        if (next->taken || next->facts == 0)
            continue;
        if (!make_swap(self, self->chain.items[self->chain.count - 1], next))
            continue;
        FY_TRY(fy_try_symmetry(self->finder, self->swap, &proven, error));
        self->failures += !proven;
        FY_NEED(!proven || FY_PUSH(&self->chain, next), error);
    }
    return FY_OK;
}

/* Fills the rows from the last. A row's facts that the next one lacks go before those that it has. */
static bool add_kind(namer *self) {
    fy_symmetry_finder *finder = self->finder;
    size_t rows = self->chain.count, width = self->chain.items[0]->facts;
    fy_pieces kind = {.width = width};
    if (!FY_RESERVE(&finder->symmetry->kinds, finder->symmetry->kinds.count + 1) ||
        !FY_RESIZE(&kind.facts, rows * width))
        return false;
    for (size_t i = rows; i-- > 0;) {
        row *piece = self->chain.items[i];
        uint32_t *facts = kind.facts.items + i * width;
        bool is_last = i + 1 == rows;
        size_t column = width - piece->facts, shared = is_last ? 0 : self->chain.items[i + 1]->facts;
        if (!is_last)
            make_swap(self, piece, self->chain.items[i + 1]);
        for (size_t at = 0; at < width; at++)
            facts[at] = at < width - shared ? FY_NO_ATOM : self->swap[facts[width + at]];
        for (const cell *each = piece->first; each < piece->end; each++) {
            if (each->atom >= finder->facts)
                continue;
            if (is_last || self->swap[each->atom] == FY_NO_ATOM)
                facts[column++] = each->atom;
            finder->ranks[each->atom] = (uint32_t)i + 1;
        }
        piece->taken = true;
    }
    return FY_PUSH(&finder->symmetry->kinds, kind);
}

/* Rows of one length are left to the graph, which finds their mirror images too. */
static fy_status try_sort(namer *self, size_t sort, fy_error *error) {
    self->failures = 0;
    FY_NEED(list_cells(self, sort) && list_rows(self), error);
    for (size_t i = 0; self->rows.count <= MOST_ROWS && i < self->rows.count; i++) {
        row *first = &self->rows.items[i];
        if (first->taken || first->facts == self->rows.items[self->rows.count - 1].facts)
            continue;
        FY_TRY(grow_chain(self, first, error));
        bool uneven = self->chain.items[self->chain.count - 1]->facts < first->facts;
        FY_NEED(!uneven || add_kind(self), error);
        for (size_t at = 0; at < self->chain.count; at++)
            self->chain.items[at]->taken = true;
    }
    return FY_OK;
}

static fy_status try_sorts(namer *self, fy_map *tried, fy_error *error) {
    FY_NEED(find_sorts(self), error);
    for (size_t fact = 0; fact < self->finder->facts; fact++)
        for (uint32_t i = 0; i < arguments_of(self, fact) && tried->count < MOST_SORTS; i++) {
            fy_map_entry *entry = fy_map_insert(tried, sort_of(self, fact, i) | 1);
            FY_NEED(entry, error);
            if (entry->index++ == 0)
                FY_TRY(try_sort(self, sort_of(self, fact, i), error));
        }
    return FY_OK;
}

fy_status fy_find_uneven_pieces(fy_symmetry_finder *finder, fy_error *error) {
    namer self = {finder, .swap = FY_NEW(&finder->arena, uint32_t, finder->atoms)};
    fy_map tried = {0};
    fy_status status = self.swap ? try_sorts(&self, &tried, error) : fy_out_of_memory(error);
    fy_map_free(&tried);
    fy_map_free(&self.sorts);
    free(self.cells.items);
    free(self.rows.items);
    free((void *)self.chain.items);
    return status;
}
