/* An operator that may have come to a value from several others becomes several steps, the nth of which takes the nth
 * of them. Many operators look alike in a pattern, and are kept once. */
#include "search/patterns/projection.h"

/* A step is a row with a column for each value of the pattern. A cell is 0 if the step cannot lead to that value, or
 * else the digit before plus 1, and perhaps this. */
enum { PAID = 1 << 15 };
/* Guesses. */
enum {
    MOST_CELLS = 1 << 22,
    MOST_ROWS_TRIED = 1 << 17,
    MOST_STEPS = 1 << 13,
    SOURCES_A_PLACE = 1 << 16, /* They should stay in the cache. */
    ENTRIES_A_SOURCE = 8,      /* And take little time beside the table. */
};

typedef struct {
    fy_pattern_projection *projection;
    const fy_operators *operators;
    const fy_pattern *pattern;
    bool additive;
    size_t columns;
    uint32_t first_columns[FY_WIDEST_PATTERN + 1]; /* By variable of the pattern. */
    uint32_t *column_of;                           /* By value: its column plus 1, or 0. */
    FY_VECTOR(uint16_t) cells;                     /* Of one operator: by rank, then column. */
    uint32_t *ranks;                               /* By column: how many it has. */
    uint64_t *row;                                 /* Its cells, padded to whole words. */
    fy_states steps;
    size_t tried;
} projector;

static bool add_cell(projector *self, const fy_state_operator *operation, uint32_t from, uint32_t to) {
    size_t column = self->column_of[to] - 1, rank = self->ranks[column]++;
    if (!FY_RESIZE(&self->cells, (rank + 1) * self->columns))
        return false;
    bool paid = !self->additive || fy_bit(operation->charged, from);
    self->cells.items[rank * self->columns + column] =
        (uint16_t)((self->operators->digits[from] + 1) | (paid ? PAID : 0));
    return true;
}

static bool list_cells(projector *self, const fy_state_operator *operation, bool *changes) {
    memset(self->ranks, 0, self->columns * sizeof *self->ranks);
    for (size_t i = 0; i < operation->change_count; i++) {
        fy_transition change = operation->changes[i];
        *changes |= self->column_of[change.to] != 0;
        if (self->column_of[change.to] && !add_cell(self, operation, change.from, change.to))
            return false;
    }
    for (size_t i = 0; *changes && i < self->pattern->count; i++) {
        const uint32_t *first = self->operators->variables.first.items + self->pattern->variables[i];
        for (uint32_t value = first[0]; value < first[1]; value++)
            if (fy_bit(operation->stays, value) && !add_cell(self, operation, value, value))
                return false;
    }
    return true;
}

/* Adds a step for each way of filling the row from this variable on. */
static fy_status add_steps(projector *self, size_t variable, fy_error *error) {
    if (variable == self->pattern->count) {
        uint32_t number;
        if (++self->tried > MOST_ROWS_TRIED ||
            self->steps.count > FY_MIN(MOST_CELLS / self->columns, (size_t)MOST_STEPS))
            return fy_fail(error, FY_LIMIT, FY_NOWHERE, "a pattern has too many moves");
        FY_NEED(fy_states_add(&self->steps, self->row, 1, &number), error);
        return FY_OK;
    }
    for (size_t rank = 0;; rank++) {
        bool some = false;
        for (size_t column = self->first_columns[variable]; column < self->first_columns[variable + 1]; column++) {
            uint16_t cell = rank < self->ranks[column] ? self->cells.items[rank * self->columns + column] : 0;
            memcpy((char *)self->row + column * sizeof cell, &cell, sizeof cell);
            some |= cell != 0;
        }
        if (!some)
            return FY_OK;
        FY_TRY(add_steps(self, variable + 1, error));
    }
}

static uint32_t size_of(const projector *self, size_t variable) {
    return self->first_columns[variable + 1] - self->first_columns[variable];
}

static void choose_places(const projector *self) {
    fy_pattern_projection *projection = self->projection;
    size_t sources = FY_MIN(self->pattern->size / ENTRIES_A_SOURCE, (size_t)SOURCES_A_PLACE);
    for (size_t variable = 0; variable < self->pattern->count;) {
        uint32_t size = size_of(self, variable++);
        while (variable < self->pattern->count && (self->steps.count + 1) * size * size_of(self, variable) <= sources)
            size *= size_of(self, variable++);
        projection->places[projection->count++] =
            (fy_pattern_place){size, (uint32_t)projection->slots, UINT64_MAX / size + 1};
        projection->slots += size;
    }
}

/* The place's variables begin with `first`, whose digit is worth `stride`. Returns the variable after them. */
static size_t fill_slot(const projector *self, const fy_pattern_place *place, uint32_t digit, size_t first,
                        uint32_t stride) {
    const fy_pattern_projection *projection = self->projection;
    size_t slot = place->first_slot + digit, variable = first;
    uint64_t *allowed = projection->allowed + slot * projection->words;
    for (size_t step = 0; step < projection->steps; step++)
        fy_set_bit(allowed, step);
    for (uint32_t worth = 1; worth < place->size; worth *= size_of(self, variable++)) {
        /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a variable has two values or more. */
        size_t column = self->first_columns[variable] + digit / worth % size_of(self, variable);
        for (size_t step = 0; step < projection->steps; step++) {
            uint16_t cell;
            memcpy(&cell, (const char *)fy_states_at(&self->steps, step) + column * sizeof cell, sizeof cell);
            allowed[step / 64] &= ~((uint64_t)(cell == 0) << step % 64);
            projection->paid[slot * projection->words + step / 64] |= (uint64_t)(cell >= PAID) << step % 64;
            projection->sources[slot * projection->steps + step] += ((uint32_t)cell % PAID - 1) * worth * stride;
        }
    }
    return variable;
}

static bool tabulate(const projector *self) {
    fy_pattern_projection *projection = self->projection;
    choose_places(self);
    projection->steps = self->steps.count;
    projection->words = (projection->steps + 63) / 64;
    projection->allowed = FY_ALLOCATE(uint64_t, projection->slots * projection->words);
    projection->paid = FY_ALLOCATE(uint64_t, projection->slots * projection->words);
    projection->sources = FY_ALLOCATE(uint32_t, projection->slots * projection->steps);
    if (!projection->allowed || !projection->paid || !projection->sources)
        return false;
    size_t first = 0, end = 0;
    for (uint32_t i = 0, stride = 1; i < projection->count; stride *= projection->places[i++].size, first = end)
        for (uint32_t digit = 0; digit < projection->places[i].size; digit++)
            end = fill_slot(self, &projection->places[i], digit, first, stride);
    projection->work += 8 * (double)(projection->slots * projection->steps);
    return true;
}

static fy_status project(projector *self, fy_error *error) {
    const fy_operators *operators = self->operators;
    FY_NEED(self->column_of && self->ranks && self->row, error);
    for (size_t i = 0; i < self->pattern->count; i++) {
        const uint32_t *first = operators->variables.first.items + self->pattern->variables[i];
        for (uint32_t value = first[0]; value < first[1]; value++)
            self->column_of[value] = self->first_columns[i] + operators->digits[value] + 1;
    }
    for (size_t i = 0; i < operators->all.count; i++) {
        bool changes = false;
        FY_NEED(list_cells(self, &operators->all.items[i], &changes), error);
        self->projection->work += 2 * (double)(operators->all.items[i].change_count + self->columns);
        if (changes)
            FY_TRY(add_steps(self, 0, error));
    }
    FY_NEED(tabulate(self), error);
    return FY_OK;
}

fy_status fy_pattern_project(fy_pattern_projection *projection, const fy_operators *operators,
                             const fy_pattern *pattern, bool additive, fy_error *error) {
    *projection = (fy_pattern_projection){0};
    projector self = {projection, operators, pattern, .additive = additive};
    for (size_t i = 0; i < pattern->count; i++)
        self.first_columns[i + 1] = self.first_columns[i] + operators->traits[pattern->variables[i]].size;
    self.columns = self.first_columns[pattern->count];
    self.steps.words = (self.columns * sizeof(uint16_t) + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    self.column_of = FY_ALLOCATE(uint32_t, operators->variables.values.count);
    self.ranks = FY_ALLOCATE(uint32_t, self.columns);
    self.row = FY_ALLOCATE(uint64_t, self.steps.words);
    fy_status status = project(&self, error);
    projection->work += (double)(self.tried * (40 + 2 * self.columns));
    free(self.column_of);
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
