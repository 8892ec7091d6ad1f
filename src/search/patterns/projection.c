/* An operator that may have come to a digit from several others becomes several steps, the nth of which takes the nth
 * of them. Many operators look alike in a pattern, and are kept once. */
#include "search/patterns/projection.h"

/* A step is a row with a cell for each slot: 0 if it cannot lead there, or else the digit before plus 1, and this. */
enum { PAID = 1 << 15 };
/* Guesses. */
enum { MOST_CELLS = 1 << 22, MOST_ROWS_TRIED = 1 << 17, MOST_STEPS = 1 << 13 };

typedef struct {
    fy_pattern_projection *projection;
    const fy_operators *operators;
    const fy_pattern *pattern;
    bool additive;
    uint32_t *slot_of; /* By value: its slot plus 1, or 0. */
    struct {
        uint16_t *items;
        size_t count, capacity;
    } cells;         /* Of one operator: by rank, then slot. */
    uint32_t *ranks; /* By slot: how many it has. */
    uint64_t *row;   /* Its cells, padded to whole words. */
    fy_states steps;
    size_t tried;
} projector;

static bool add_cell(projector *self, const fy_state_operator *operator, uint32_t from, uint32_t to) {
    size_t slots = self->projection->slots, slot = self->slot_of[to] - 1, rank = self->ranks[slot]++;
    if (!FY_RESERVE(&self->cells, (rank + 1) * slots))
        return false;
    bool paid = !self->additive || fy_bit(operator->charged, from);
    self->cells.items[rank * slots + slot] = (uint16_t)((self->operators->digits[from] + 1) | (paid ? PAID : 0));
    return true;
}

static bool list_cells(projector *self, const fy_state_operator *operator, bool * changes) {
    const uint32_t *first = self->operators->variables.first.items;
    memset(self->ranks, 0, self->projection->slots * sizeof *self->ranks);
    for (const fy_transition *change = operator->changes; change < operator->changes + operator->change_count; change++)
        if (self->slot_of[change->to] && !(*changes = add_cell(self, operator, change->from, change->to)))
            return false;
    for (size_t i = 0; *changes && i < self->pattern->count; i++)
        for (uint32_t value = first[self->pattern->variables[i]]; value < first[self->pattern->variables[i] + 1];
             value++)
            if (fy_bit(operator->stays, value) && !add_cell(self, operator, value, value))
                return false;
    return true;
}

/* Adds a step for each way of filling the row from this place on. */
static fy_status add_steps(projector *self, size_t place, fy_error *error) {
    size_t slots = self->projection->slots;
    if (place == self->pattern->count) {
        uint32_t number;
        if (++self->tried > MOST_ROWS_TRIED || self->steps.count > FY_MIN(MOST_CELLS / slots, (size_t)MOST_STEPS))
            return fy_fail(error, FY_LIMIT, FY_NOWHERE, "a pattern has too many moves");
        FY_NEED(fy_states_add(&self->steps, self->row, 1, &number), error);
        return FY_OK;
    }
    size_t first = self->projection->places[place].first_slot, end = first + self->projection->places[place].size;
    for (size_t rank = 0;; rank++) {
        bool some = false;
        for (size_t slot = first; slot < end; slot++) {
            uint16_t cell = rank < self->ranks[slot] ? self->cells.items[rank * slots + slot] : 0;
            memcpy((char *)self->row + slot * sizeof cell, &cell, sizeof cell);
            some |= cell != 0;
        }
        if (!some)
            return FY_OK;
        FY_TRY(add_steps(self, place + 1, error));
    }
}

static bool tabulate(const projector *self) {
    fy_pattern_projection *projection = self->projection;
    projection->words = (self->steps.count + 63) / 64;
    projection->allowed = FY_ALLOCATE(uint64_t, projection->words * projection->slots);
    projection->paid = FY_ALLOCATE(uint64_t, projection->words * projection->slots);
    projection->sources = FY_ALLOCATE(uint32_t, self->steps.count * projection->slots);
    if (!projection->allowed || !projection->paid || !projection->sources)
        return false;
    for (size_t step = 0; step < self->steps.count; step++)
        for (const fy_pattern_place *place = projection->places; place < projection->places + projection->count;
             place++)
            for (size_t slot = place->first_slot; slot < place->first_slot + place->size; slot++) {
                uint16_t cell;
                memcpy(&cell, (const char *)fy_states_at(&self->steps, step) + slot * sizeof cell, sizeof cell);
                projection->allowed[step / 64 * projection->slots + slot] |= (uint64_t)(cell != 0) << step % 64;
                projection->paid[step / 64 * projection->slots + slot] |= (uint64_t)(cell >= PAID) << step % 64;
                projection->sources[step * projection->slots + slot] = ((uint32_t)cell % PAID - 1) * place->stride;
            }
    return true;
}

static fy_status project(projector *self, fy_error *error) {
    const fy_operators *operators = self->operators;
    FY_NEED(self->slot_of && self->ranks && self->row, error);
    for (size_t i = 0; i < self->pattern->count; i++) {
        const uint32_t *first = operators->variables.first.items + self->pattern->variables[i];
        for (uint32_t value = first[0]; value < first[1]; value++)
            self->slot_of[value] = self->projection->places[i].first_slot + operators->digits[value] + 1;
    }
    for (size_t i = 0; i < operators->all.count; i++) {
        bool changes = false;
        FY_NEED(list_cells(self, &operators->all.items[i], &changes), error);
        self->projection->work += 2 * (double)(operators->all.items[i].change_count + self->projection->slots);
        if (changes)
            FY_TRY(add_steps(self, 0, error));
    }
    FY_NEED(tabulate(self), error);
    return FY_OK;
}

fy_status fy_pattern_project(fy_pattern_projection *projection, const fy_operators *operators,
                             const fy_pattern *pattern, bool additive, fy_error *error) {
    *projection = (fy_pattern_projection){.count = pattern->count};
    for (uint32_t i = 0, stride = 1; i < pattern->count; i++) {
        uint32_t size = operators->traits[pattern->variables[i]].size;
        projection->places[i] = (fy_pattern_place){size, stride, (uint32_t)projection->slots, UINT64_MAX / size + 1};
        projection->slots += size;
        stride *= size;
    }
    size_t words = (projection->slots * sizeof(uint16_t) + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    projector self = {projection,
                      operators,
                      pattern,
                      additive,
                      FY_ALLOCATE(uint32_t, operators->variables.values.count),
                      .ranks = FY_ALLOCATE(uint32_t, projection->slots),
                      .row = FY_ALLOCATE(uint64_t, words),
                      .steps.words = words};
    fy_status status = project(&self, error);
    projection->work += (double)(self.tried * (40 + 2 * projection->slots));
    free(self.slot_of);
    free(self.cells.items);
    free(self.ranks);
    free(self.row);
    fy_states_free(&self.steps);
    return status;
}

void fy_pattern_projection_free(fy_pattern_projection *projection) {
    free(projection->allowed);
    free(projection->paid);
    free(projection->sources);
    *projection = (fy_pattern_projection){0};
}
