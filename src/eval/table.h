/* All that the evaluator remembers is rows of terms, each filed under an owner. A procedure owns a row for each call,
 * holding its inputs; that row owns the answers. A zeroed table is empty. */
#ifndef FY_EVAL_TABLE_H
#define FY_EVAL_TABLE_H

#include "base/arena.h"
#include "eval/formula.h"
#include "syntax/term.h"

typedef struct fy_row {
    const void *owner;
    struct fy_row *next;         /* The owner's following row. */
    struct fy_row *first, *last; /* The rows that this one owns, in the order they were found. */
    uint32_t hash;
    fy_condition condition; /* When an answer holds, or when a call raises an error. */
    uint32_t unfinished;    /* For a call that may get more answers: its place among such calls, from 1. */
    fy_condition endless;   /* For a call that lists proofs: when Prolog would not end on it. */
    const fy_term *terms[];
} fy_row;

typedef struct {
    fy_row **slots;
    size_t count, capacity;
    uint64_t clearings, rows_made; /* Ever. */
    fy_arena arena;
} fy_table;

static inline uint32_t fy_row_hash(const void *owner, const fy_term *const *terms, size_t width) {
    uint64_t hash = (uintptr_t)owner;
#pragma GCC unroll 4
    for (size_t i = 0; i < width; i++)
        hash = hash * 0x9E3779B97F4A7C15U + (uintptr_t)terms[i];
    return (uint32_t)(hash * 0xD6E8FEB86659FD93U >> 32);
}

/* The slot that holds the row, or the empty one where it belongs. The table has some capacity. */
static inline fy_row **fy_table_probe(const fy_table *table, uint32_t hash, const void *owner,
                                      const fy_term *const *terms, size_t width) {
    for (size_t slot = hash;; slot++) {
        fy_row **place = &table->slots[slot & (table->capacity - 1)];
        if (!*place)
            return place;
        if ((*place)->hash != hash || (*place)->owner != owner)
            continue;
        bool same = true;
#pragma GCC unroll 4
        for (size_t i = 0; i < width; i++)
            same &= (*place)->terms[i] == terms[i];
        if (same)
            return place;
    }
}

static inline fy_row *fy_table_find(const fy_table *table, const void *owner, const fy_term *const *terms,
                                    size_t width) {
    return table->count ? *fy_table_probe(table, fy_row_hash(owner, terms, width), owner, terms, width) : NULL;
}

/* A row that cannot be looked up. It and fy_table_insert return NULL when memory runs out. */
static inline fy_row *fy_table_loose_row(fy_table *table, const fy_term *const *terms, size_t width) {
    fy_row *row = fy_arena_take(&table->arena, sizeof *row + width * sizeof(const fy_term *));
    if (!row)
        return NULL;
    *row = (fy_row){.condition = FY_NEVER};
    table->rows_made++;
    for (size_t i = 0; i < width; i++)
        row->terms[i] = terms[i];
    return row;
}

bool fy_table_grow(fy_table *table);

/* Finds the row, or makes it with the condition FY_NEVER and sets *is_new. */
static inline fy_row *fy_table_insert_hashed(fy_table *table, uint32_t hash, const void *owner,
                                             const fy_term *const *terms, size_t width, bool *is_new) {
    if (2 * table->count >= table->capacity && !fy_table_grow(table))
        return NULL;
    fy_row **place = fy_table_probe(table, hash, owner, terms, width);
    *is_new = !*place;
    if (*is_new && (*place = fy_table_loose_row(table, terms, width))) {
        (*place)->owner = owner;
        (*place)->hash = hash;
        table->count++;
    }
    return *place;
}

static inline fy_row *fy_table_insert(fy_table *table, const void *owner, const fy_term *const *terms, size_t width,
                                      bool *is_new) {
    return fy_table_insert_hashed(table, fy_row_hash(owner, terms, width), owner, terms, width, is_new);
}

static inline void fy_row_adopt(fy_row *owner, fy_row *row) {
    *(owner->last ? &owner->last->next : &owner->first) = row;
    owner->last = row;
}

/* Adds a way for a row of `owner` to hold. Unless `distinct`, a repeat becomes a row of its own. */
static inline bool fy_table_add(fy_table *table, fy_formula *formula, fy_row *owner, const fy_term *const *terms,
                                size_t width, bool distinct, fy_condition when) {
    bool is_new = !(distinct && width == 0 && owner->first); /* There is only one row of no terms. */
    fy_row *row = owner->first;
    if (distinct && width > 0)
        row = fy_table_insert(table, owner, terms, width, &is_new);
    else if (is_new)
        row = fy_table_loose_row(table, terms, width);
    if (!row)
        return false;
    if (is_new)
        fy_row_adopt(owner, row);
    if (distinct)
        fy_add_way(formula, &row->condition, when);
    else
        row->condition = when;
    return true;
}

size_t fy_table_bytes(const fy_table *table);
void fy_table_clear(fy_table *table);
void fy_table_free(fy_table *table);

#endif
