#include "eval/table.h"

#include <string.h>

enum { FIRST_CAPACITY = 128, LOOKAHEAD = 32 };

bool fy_table_grow(fy_table *table) {
    size_t capacity = table->capacity ? 4 * table->capacity : FIRST_CAPACITY;
    fy_row **slots = FY_ALLOCATE(fy_row *, capacity);
    if (!slots)
        return false;
    for (size_t i = 0; i < table->capacity; i++) {
        fy_row *row = table->slots[i];
        __builtin_prefetch(table->slots[(i + LOOKAHEAD) & (table->capacity - 1)]);
        if (!row)
            continue;
        size_t slot = row->hash;
        while (slots[slot & (capacity - 1)])
            slot++;
        slots[slot & (capacity - 1)] = row;
    }
    free((void *)table->slots);
    table->slots = slots;
    table->capacity = capacity;
    return true;
}

size_t fy_table_bytes(const fy_table *table) {
    return table->arena.bytes + table->capacity * sizeof(fy_row *);
}

void fy_table_clear(fy_table *table) {
    if (table->count > 0 && table->capacity > 128 * table->count + 4096) { /* Left large by one heavy question. */
        free((void *)table->slots);
        table->slots = NULL;
        table->capacity = 0;
    } else if (table->count > 0) {
        memset((void *)table->slots, 0, table->capacity * sizeof(fy_row *));
    }
    table->count = 0;
    table->clearings++;
    fy_arena_clear(&table->arena);
}

void fy_table_free(fy_table *table) {
    free((void *)table->slots);
    fy_arena_free(&table->arena);
}
