#include "search/puzzle/attempt.h"

#include "base/hash.h"
#include "base/heap.h"
#include "search/core/expand.h"
#include "search/core/states.h"
#include "search/core/trail.h"

/* Play may never end, so a search stops at this many moves for each level. A guess. */
enum { LENGTH_A_LEVEL = 64 };

typedef struct {
    fy_attempt *attempt;
    const fy_guide *guide;
    size_t width, words;
    bool narrowed; /* Some state was dropped. */

    fy_trail trail;
    size_t first_parent; /* Where the current layer begins in the trail. */
    fy_u64_vector layer;
    fy_expander expander;

    /* The next layer: its states, their arrivals, and their positions with the least promising first. */
    fy_u64_vector chosen;
    fy_trail arrivals;
    fy_heap ranking;
    fy_states seen; /* A hash of each state that was considered for it. */

    /* For one batch of children. */
    uint64_t *hashes;
    uint32_t *numbers, *ratings;
    fy_survey survey;
} beam;

/* Keeps only the expander's edges whose children are new to this depth. */
static fy_status drop_repeats(beam *self, fy_error *error) {
    fy_expander *edges = &self->expander;
    size_t bytes = self->words * sizeof(uint64_t), known = self->seen.count, kept = 0;
    for (size_t i = 0; i < edges->count; i++)
        self->hashes[i] = fy_hash_bytes(edges->children.items + i * self->words, bytes);
    FY_NEED(fy_states_add(&self->seen, self->hashes, edges->count, self->numbers), error);
    for (size_t i = 0; i < edges->count; i++) {
        if (self->numbers[i] != known + kept)
            continue;
        memmove(edges->children.items + kept * self->words, edges->children.items + i * self->words, bytes);
        edges->parents.items[kept] = edges->parents.items[i];
        edges->choices.items[kept++] = edges->choices.items[i];
    }
    edges->count = kept;
    return FY_OK;
}

static fy_status record_line(beam *self, fy_arrival arrival, int goal, fy_error *error) {
    fy_attempt *attempt = self->attempt;
    FY_NEED(FY_PUSH(&self->trail, arrival), error);
    attempt->improved = false; /* Its line is incomplete if this fails. */
    FY_TRY(fy_trail_line(&self->trail, attempt->engine, attempt->root, (uint32_t)--self->trail.count, &attempt->line,
                         error));
    fy_attempt_improve(attempt, goal);
    return FY_OK;
}

static fy_status consider(beam *self, const uint64_t *state, fy_arrival arrival, uint32_t rating, fy_error *error) {
    uint64_t key = (uint64_t)rating << 32 | fy_random_next(&self->attempt->random) >> 32;
    size_t place = self->ranking.count;
    if (place == self->width) {
        self->narrowed = true;
        if (key <= self->ranking.items[0].key)
            return FY_OK;
        place = fy_heap_pop(&self->ranking).item;
    } else {
        FY_NEED(FY_RESIZE(&self->chosen, (place + 1) * self->words) && FY_RESIZE(&self->arrivals, place + 1), error);
    }
    memcpy(self->chosen.items + place * self->words, state, self->words * sizeof *state);
    self->arrivals.items[place] = arrival;
    FY_NEED(fy_heap_push(&self->ranking, key, (uint32_t)place), error);
    return FY_OK;
}

static fy_status judge_children(beam *self, size_t first_parent, fy_error *error) {
    fy_attempt *attempt = self->attempt;
    const fy_expander *edges = &self->expander;
    double edge_work = fy_edge_work(attempt->engine);
    attempt->work += edge_work * (double)FY_MAX(edges->count, attempt->engine->lanes / 4);
    FY_TRY(drop_repeats(self, error));
    if (edges->count == 0)
        return FY_OK;
    FY_TRY(fy_machine_survey(attempt->machine, edges->children.items, edges->count, &self->survey, error));
    FY_TRY(self->guide->rate(self->guide->context, edges->children.items, &self->survey, self->ratings, error));
    attempt->work += (edge_work + self->guide->work) * (double)edges->count + 2 * (double)self->survey.moves.count;
    attempt->states += edges->count;
    for (size_t i = 0; i < edges->count; i++) {
        fy_arrival arrival = {(uint32_t)first_parent + edges->parents.items[i], edges->choices.items[i]};
        if (self->survey.terminal.items[i] && fy_attempt_wants(attempt, self->survey.goals.items[i]))
            FY_TRY(record_line(self, arrival, self->survey.goals.items[i], error));
        if (fy_choice_count(&self->survey, 1, i) > 0)
            FY_TRY(consider(self, edges->children.items + i * self->words, arrival, self->ratings[i], error));
    }
    return FY_OK;
}

static fy_status check_budget(const beam *self, fy_error *error) {
    size_t bytes = (self->trail.count + self->arrivals.count) * sizeof(fy_arrival) +
                   (self->layer.count + self->chosen.count) * sizeof(uint64_t) +
                   self->ranking.count * sizeof(fy_heap_entry) + fy_states_bytes(&self->seen, 0);
    size_t engine_bytes = fy_engine_bytes(self->attempt->engine);
    bytes += engine_bytes - FY_MIN(self->attempt->engine_bytes, engine_bytes);
    if (self->trail.count + self->width > FY_MAX_STATES)
        bytes = SIZE_MAX;
    FY_TRY(fy_budget_check_memory(self->attempt->budget, bytes, error));
    return fy_budget_check(self->attempt->budget, error);
}

static fy_status choose_next_layer(beam *self, fy_error *error) {
    size_t count = self->trail.count - self->first_parent, batch = fy_batch_size(self->attempt->engine);
    self->chosen.count = self->arrivals.count = self->ranking.count = 0;
    fy_states_clear(&self->seen);
    for (size_t first = 0; first < count && !fy_attempt_won(self->attempt); first += batch) {
        FY_TRY(fy_expander_begin(&self->expander, self->layer.items + first * self->words, FY_MIN(batch, count - first),
                                 error));
        while (!fy_expander_done(&self->expander)) {
            FY_TRY(check_budget(self, error));
            FY_TRY(fy_expander_next(&self->expander, error));
            FY_TRY(judge_children(self, self->first_parent + first, error));
        }
    }
    return FY_OK;
}

static fy_status search(beam *self, fy_error *error) {
    fy_attempt *attempt = self->attempt;
    FY_NEED(self->hashes && self->numbers && self->ratings, error);
    FY_NEED(FY_PUSH(&self->trail, (fy_arrival){FY_NO_STATE, 0}), error);
    FY_NEED(FY_APPEND(&self->layer, attempt->root, self->words), error);
    FY_NEED(FY_RESERVE(&self->chosen, 1), error);
    uint32_t longest = FY_MIN(attempt->max_length, LENGTH_A_LEVEL * (attempt->level + 1));
    for (uint32_t length = 0; length < longest && !fy_attempt_won(attempt); length++) {
        FY_TRY(choose_next_layer(self, error));
        if (self->arrivals.count == 0)
            break;
        self->first_parent = self->trail.count;
        FY_NEED(FY_APPEND(&self->trail, self->arrivals.items, self->arrivals.count), error);
        fy_u64_vector spare = self->layer;
        self->layer = self->chosen;
        self->chosen = spare;
        if (self->guide->kept)
            self->guide->kept(self->guide->context, self->layer.items, self->arrivals.count);
    }
    attempt->retired = !self->narrowed && (self->arrivals.count == 0 || longest == attempt->max_length);
    return FY_OK;
}

fy_status fy_beam_search(fy_attempt *attempt, const fy_guide *guide, fy_error *error) {
    size_t batch = fy_batch_size(attempt->engine);
    beam self = {.attempt = attempt,
                 .guide = guide,
                 .width = (size_t)1 << attempt->level,
                 .words = attempt->engine->state_words,
                 .expander = {.engine = attempt->engine, .machine = attempt->machine},
                 .seen.words = 1,
                 .hashes = FY_ALLOCATE(uint64_t, batch),
                 .numbers = FY_ALLOCATE(uint32_t, batch),
                 .ratings = FY_ALLOCATE(uint32_t, batch)};
    fy_status status = search(&self, error);
    free(self.trail.items);
    free(self.layer.items);
    fy_expander_free(&self.expander);
    free(self.chosen.items);
    free(self.arrivals.items);
    free(self.ranking.items);
    fy_states_free(&self.seen);
    free(self.hashes);
    free(self.numbers);
    free(self.ratings);
    fy_survey_free(&self.survey);
    return status;
}
