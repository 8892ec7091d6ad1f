/* Every queue prefers the states that are nearest to the goal, but each looks at something else first:
 * - Novelty: a fact, or else a pair of facts, that no earlier state at that distance had, as in best-first width
 * search. This takes it off a plateau.
 * - Cells, of the states that are alike in unmet facts and mobility, take turns. So it also goes on with states that
 *   are further from the goal but more free.
 * - Vacancies: the places that are hardest to reach should be filled first, before others block the way. */
#include "search/best_first/frontier.h"

#include "search/core/states.h"

/* In a large game, facts share the rows of a table. A guess. */
enum { MOST_TABLE_WORDS = 1 << 15 };

typedef enum { NEW_FACT, NEW_PAIR, NOTHING_NEW } novelty;

/* A power of 2. */
static size_t pair_rows(const fy_frontier *self) {
    size_t rows = 1;
    while (rows < 64 * self->words && 2 * rows * self->words <= MOST_TABLE_WORDS)
        rows *= 2;
    return rows;
}

/* A row for the facts that have been seen, and then one for those seen with each fact. NULL when memory runs out. */
static uint64_t *table_for(fy_frontier *self, uint16_t distance) {
    fy_map_entry *place = fy_map_insert(&self->table_places, (uint64_t)distance + 1);
    if (place && place->index == 0) {
        size_t first = self->tables.count, size = (1 + pair_rows(self)) * self->words;
        if (!FY_RESIZE(&self->tables, first + size))
            return NULL;
        memset(self->tables.items + first, 0, size * sizeof(uint64_t));
        place->index = first + 1;
    }
    return place ? self->tables.items + place->index - 1 : NULL;
}

static bool add_to_row(const fy_frontier *self, uint64_t *row, const uint64_t *state) {
    uint64_t fresh = 0;
    for (size_t word = 0; word < self->words; word++) {
        fresh |= state[word] & self->mask[word] & ~row[word];
        row[word] |= state[word];
    }
    return fresh != 0;
}

static novelty add_to_table(const fy_frontier *self, uint64_t *table, const uint64_t *state) {
    size_t last_row = pair_rows(self) - 1;
    bool new_pair = false;
    for (size_t word = 0; word < self->words; word++)
        for (uint64_t bits = state[word] & self->mask[word]; bits; bits &= bits - 1) {
            size_t fact = 64 * word + (size_t)__builtin_ctzll(bits);
            new_pair |= add_to_row(self, table + (1 + (fact & last_row)) * self->words, state);
        }
    return add_to_row(self, table, state) ? NEW_FACT : new_pair ? NEW_PAIR : NOTHING_NEW;
}

/* NULL when memory runs out. */
static fy_heap *cell_for(fy_frontier *self, fy_outlook outlook) {
    fy_map_entry *place = fy_map_insert(&self->cell_places, ((uint64_t)outlook.unmet << 16 | outlook.mobility) + 1);
    if (place && place->index == 0 && FY_PUSH(&self->cells, (fy_heap){0}))
        place->index = self->cells.count;
    return place && place->index ? &self->cells.items[place->index - 1] : NULL;
}

bool fy_frontier_push(fy_frontier *frontier, uint32_t number, const uint64_t *state, fy_outlook outlook) {
    uint64_t *table = table_for(frontier, outlook.distance);
    fy_heap *cell = cell_for(frontier, outlook);
    if (!table || !cell || !fy_heap_push(cell, outlook.distance, number))
        return false;
    frontier->waiting++;
    uint64_t staleness = add_to_table(frontier, table, state);
    return fy_heap_push(&frontier->by_novelty, staleness << 16 | outlook.distance, number) &&
           fy_heap_push(&frontier->by_vacancies, (uint64_t)outlook.vacancies << 16 | outlook.distance, number);
}

static fy_heap *next_cell(fy_frontier *self) {
    do
        self->next_cell = (self->next_cell + 1) % self->cells.count;
    while (self->cells.items[self->next_cell].count == 0);
    self->waiting--;
    return &self->cells.items[self->next_cell];
}

uint32_t fy_frontier_pop(fy_frontier *frontier) {
    if (frontier->by_novelty.count == 0 || frontier->waiting == 0 || frontier->by_vacancies.count == 0)
        return FY_NO_STATE;
    switch (frontier->turn++ % 3) {
    case 0:
        return fy_heap_pop(&frontier->by_novelty).item;
    case 1:
        return fy_heap_pop(next_cell(frontier)).item;
    default:
        return fy_heap_pop(&frontier->by_vacancies).item;
    }
}

size_t fy_frontier_bytes(const fy_frontier *frontier) {
    return frontier->tables.count * sizeof(uint64_t) +
           (frontier->by_novelty.count + frontier->waiting + frontier->by_vacancies.count) * sizeof(fy_heap_entry);
}

void fy_frontier_free(fy_frontier *frontier) {
    for (size_t i = 0; i < frontier->cells.count; i++)
        free(frontier->cells.items[i].items);
    free(frontier->cells.items);
    fy_map_free(&frontier->cell_places);
    free(frontier->by_vacancies.items);
    free(frontier->by_novelty.items);
    fy_map_free(&frontier->table_places);
    free(frontier->tables.items);
}
