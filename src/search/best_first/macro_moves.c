/* The walkers of a whole batch spread out together, a step at a time, so that their moves fill the lanes. */
#include "search/best_first/macro_moves.h"

#include "search/core/states.h"

static void note_endings(fy_macro_expander *self, size_t first_step) {
    const fy_survey *survey = &self->edges.survey;
    for (size_t i = 0; i < survey->terminal.count; i++)
        if (survey->terminal.items[i] && (!self->ended || survey->goals.items[i] > self->goal)) {
            self->ended = true;
            self->goal = survey->goals.items[i];
            self->ending = (uint32_t)(first_step + i);
        }
}

static bool make_room(fy_macro_expander *self, size_t words) {
    size_t count = self->edges.count;
    return FY_RESERVE(&self->steps, self->steps.count + count) && FY_RESERVE(&self->exits, self->exits.count + count) &&
           FY_RESERVE(&self->next_wave, self->next_wave.count + count * words) &&
           FY_RESERVE(&self->children, self->children.count + count * words);
}

/* Whether the walker is in a place that it had not reached from this origin. */
static bool arrives(const fy_macro_expander *self, size_t origin, const uint64_t *state) {
    uint64_t *reached = self->reached.items + origin * fy_place_words(self->walker);
    size_t place = fy_place_in(self->walker, state);
    bool first = !fy_bit(reached, place);
    fy_set_bit(reached, place);
    return first;
}

static void sort_edges(fy_macro_expander *self, size_t first_step, size_t words) {
    const fy_expander *edges = &self->edges;
    for (size_t i = 0; i < edges->count; i++) {
        uint32_t previous = (uint32_t)first_step + edges->parents.items[i], origin = self->steps.items[previous].origin;
        const uint64_t *parent = self->wave.items + edges->parents.items[i] * words;
        const uint64_t *child = edges->children.items + i * words;
        uint64_t changed = 0;
        for (size_t word = 0; word < words; word++)
            changed |= (parent[word] ^ child[word]) & self->walker->scenery[word];
        if (!changed && !arrives(self, origin, child))
            continue;
        fy_step_vector *steps = changed ? &self->exits : &self->steps;
        fy_u64_vector *states = changed ? &self->children : &self->next_wave;
        steps->items[steps->count++] =
            (fy_step){origin, previous, edges->moves.items[i], self->steps.items[previous].length + 1};
        for (size_t word = 0; word < words; word++)
            states->items[states->count++] = child[word];
    }
}

static fy_status spread(fy_macro_expander *self, size_t words, fy_error *error) {
    size_t count = self->wave.count / words, first_step = self->steps.count - count;
    self->next_wave.count = 0;
    self->waves++;
    FY_TRY(fy_expander_begin(&self->edges, self->wave.items, count, error));
    note_endings(self, first_step);
    while (!fy_expander_done(&self->edges)) {
        FY_TRY(fy_expander_next(&self->edges, error));
        FY_NEED(make_room(self, words), error);
        sort_edges(self, first_step, words);
        self->played += self->edges.count;
    }
    fy_u64_vector spare = self->wave;
    self->wave = self->next_wave;
    self->next_wave = spare;
    return FY_OK;
}

fy_status fy_macro_expand(fy_macro_expander *expander, const uint64_t *batch, size_t count, fy_error *error) {
    size_t words = expander->edges.engine->state_words;
    expander->wave.count = expander->exits.count = expander->children.count = expander->played = expander->waves = 0;
    expander->ended = false;
    FY_NEED(FY_APPEND(&expander->wave, batch, count * words), error);
    FY_NEED(FY_RESIZE(&expander->reached, count * fy_place_words(expander->walker)) &&
                FY_RESIZE(&expander->steps, count),
            error);
    memset(expander->reached.items, 0, expander->reached.count * sizeof(uint64_t));
    for (uint32_t i = 0; i < count; i++) {
        expander->steps.items[i] = (fy_step){.origin = i};
        arrives(expander, i, batch + i * words);
    }
    while (expander->wave.count > 0)
        FY_TRY(spread(expander, words, error));
    return FY_OK;
}

bool fy_macro_line(const fy_macro_expander *expander, fy_step last, fy_term_vector *line) {
    size_t first = line->count;
    if (!FY_RESIZE(line, first + last.length))
        return false;
    for (fy_step step = last; step.length > 0; step = expander->steps.items[step.previous])
        line->items[first + step.length - 1] = fy_engine_move_term(expander->edges.engine, step.move);
    return true;
}

void fy_macro_expander_free(fy_macro_expander *expander) {
    fy_expander_free(&expander->edges);
    free(expander->reached.items);
    free(expander->steps.items);
    free(expander->exits.items);
    free(expander->children.items);
    free(expander->wave.items);
    free(expander->next_wave.items);
}
