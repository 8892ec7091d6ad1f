#include "search/patterns/databases.h"

#include "base/host.h"

typedef uint32_t vector __attribute__((vector_size(16), aligned(4), may_alias));

enum {
    VECTOR_WIDTH = sizeof(vector) / sizeof(uint32_t),
    GROUP = 32, /* States are looked up in groups, so that their cache misses overlap. */
};

size_t fy_databases_peak_bytes(const fy_selection *selection, unsigned threads) {
    size_t most = 0;
    for (size_t i = 0; i < selection->count; i++)
        most = FY_MAX(most, fy_backward_bytes(selection->patterns[i].size, threads));
    return selection->size + most;
}

/* A variable has just one value, so its part of an entry is a sum over all of them. An empty value holds unless one of
 * its facts does: it is added to the base, and each of them takes it away again. */
static void add_value(fy_databases *self, size_t pattern, const fy_state_value *value, uint32_t part) {
    if (value->empty)
        self->bases[pattern] += part;
    for (size_t i = 0; i < value->count; i++)
        self->addends[value->facts[i] * self->width + pattern] += value->empty ? 0 - part : part;
}

bool fy_databases_open(fy_databases *databases, const fy_circuit *circuit, const fy_operators *operators,
                       const fy_selection *selection) {
    size_t width = (selection->count + VECTOR_WIDTH - 1) / VECTOR_WIDTH * VECTOR_WIDTH;
    *databases = (fy_databases){*selection,
                                operators->safe_moves,
                                .state_words = (circuit->facts.count + 63) / 64,
                                .width = width,
                                .bases = FY_ALLOCATE(uint32_t, width),
                                .addends = FY_ALLOCATE(uint32_t, width * circuit->facts.count),
                                .operators = operators};
    if (!databases->bases || !databases->addends)
        return false;
    const fy_state_variables *variables = &operators->variables;
    for (size_t i = 0; i < selection->count; i++)
        for (uint32_t place = 0, stride = 1; place < selection->patterns[i].count; place++) {
            uint32_t variable = selection->patterns[i].variables[place];
            for (uint32_t value = variables->first.items[variable]; value < variables->first.items[variable + 1];
                 value++)
                add_value(databases, i, &variables->values.items[value], operators->digits[value] * stride);
            stride *= operators->traits[variable].size;
        }
    return true;
}

static fy_status fill(fy_databases *self, unsigned threads, const fy_budget *budget, fy_error *error) {
    const fy_pattern *pattern = &self->selection.patterns[self->filled];
    uint8_t **table = &self->tables[self->filled];
    if (*table)
        return fy_backward_step(&self->pass, error);
    FY_NEED(*table = FY_ALLOCATE(uint8_t, pattern->size), error);
    fy_prefer_huge_pages(*table);
    return fy_backward_begin(&self->pass, self->operators, pattern, self->selection.additive, *table, threads, budget,
                             error);
}

fy_status fy_databases_step(fy_databases *databases, unsigned threads, const fy_budget *budget, fy_error *error) {
    double before = databases->pass.work;
    fy_status status = fill(databases, threads, budget, error);
    databases->work += databases->pass.work - before;
    if (status == FY_OK && databases->pass.complete) {
        fy_backward_free(&databases->pass);
        databases->complete = ++databases->filled == databases->selection.count;
    }
    return status;
}

void fy_databases_free(fy_databases *databases) {
    fy_backward_free(&databases->pass);
    for (size_t i = 0; i < FY_MOST_PATTERNS; i++)
        free(databases->tables[i]);
    free(databases->bases);
    free(databases->addends);
    *databases = (fy_databases){0};
}

static void find_entries(const fy_databases *self, const uint64_t *state, uint32_t *entries) {
    for (size_t first = 0; first < self->selection.count; first += VECTOR_WIDTH) {
        vector sum = *(const vector *)(self->bases + first);
        const uint32_t *addends = self->addends + first;
        for (size_t word = 0; word < self->state_words; word++, addends += 64 * self->width)
            for (uint64_t bits = state[word]; bits; bits &= bits - 1)
                sum += *(const vector *)(addends + (size_t)__builtin_ctzll(bits) * self->width);
        *(vector *)(entries + first) = sum;
    }
    for (size_t i = 0; i < self->selection.count; i++)
        __builtin_prefetch(&self->tables[i][entries[i]]);
}

static uint32_t look_up(const fy_databases *self, const uint32_t *entries, uint32_t *total) {
    uint32_t sum = 0, most = 0;
    for (size_t i = 0; i < self->selection.count; i++) {
        uint32_t distance = (uint32_t)self->tables[i][entries[i]] - 1; /* FY_NO_WIN if it is 0. */
        sum += distance;
        most = FY_MAX(most, distance);
    }
    if (total)
        *total = sum;
    return self->selection.additive && most != FY_NO_WIN ? sum : most;
}

void fy_estimate_moves(const fy_databases *databases, const uint64_t *states, size_t count, uint32_t *estimates,
                       uint32_t *sums) {
    uint32_t entries[GROUP][FY_MOST_PATTERNS];
    for (size_t first = 0; first < count; first += GROUP) {
        size_t size = FY_MIN(count - first, (size_t)GROUP);
        for (size_t i = 0; i < size; i++)
            find_entries(databases, states + (first + i) * databases->state_words, entries[i]);
        for (size_t i = 0; i < size; i++)
            estimates[first + i] = look_up(databases, entries[i], sums ? sums + first + i : NULL);
    }
}
