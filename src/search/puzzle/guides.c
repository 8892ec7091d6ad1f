/* The two simplest guides for a beam. Mobility favours the states with the most legal moves, which suits puzzles that
 * are lost by getting stuck. Novelty favours those whose facts the search has seldom held, which suits puzzles that
 * give no sign of progress. */
#include "search/puzzle/attempt.h"

static fy_status rate_mobility(void *context, const uint64_t *states, const fy_survey *survey, uint32_t *ratings,
                               fy_error *error) {
    (void)context, (void)states, (void)error;
    for (size_t i = 0; i < survey->terminal.count; i++)
        ratings[i] = survey->first_move.items[i + 1] - survey->first_move.items[i];
    return FY_OK;
}

fy_status fy_beam_by_mobility(fy_attempt *attempt, fy_error *error) {
    return fy_beam_search(attempt, &(fy_guide){.rate = rate_mobility}, error);
}

typedef struct {
    size_t words;
    uint32_t *sightings; /* By fact. */
} census;

static fy_status rate_novelty(void *context, const uint64_t *states, const fy_survey *survey, uint32_t *ratings,
                              fy_error *error) {
    const census *self = context;
    (void)error;
    for (size_t i = 0; i < survey->terminal.count; i++) {
        float rarity = 0;
        for (size_t word = 0; word < self->words; word++)
            for (uint64_t bits = states[i * self->words + word]; bits; bits &= bits - 1)
                rarity += 1 / (float)(1 + self->sightings[64 * word + (size_t)__builtin_ctzll(bits)]);
        memcpy(&ratings[i], &rarity, sizeof rarity); /* The bits of positive floats are in the same order. */
    }
    return FY_OK;
}

static void count_facts(void *context, const uint64_t *states, size_t count) {
    census *self = context;
    for (size_t i = 0; i < count; i++)
        for (size_t word = 0; word < self->words; word++)
            for (uint64_t bits = states[i * self->words + word]; bits; bits &= bits - 1)
                self->sightings[64 * word + (size_t)__builtin_ctzll(bits)]++;
}

fy_status fy_beam_by_novelty(fy_attempt *attempt, fy_error *error) {
    const fy_engine *engine = attempt->engine;
    census self = {engine->state_words, FY_ALLOCATE(uint32_t, 64 * engine->state_words)};
    FY_NEED(self.sightings, error);
    count_facts(&self, attempt->root, 1);
    fy_guide guide = {rate_novelty, count_facts, &self, 2 * (double)engine->game->initial.count};
    fy_status status = fy_beam_search(attempt, &guide, error);
    free(self.sightings);
    return status;
}
