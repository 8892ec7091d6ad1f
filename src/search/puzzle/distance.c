/* Beams that favour the states nearest to the goal, or those with the highest goal so far. */
#include "search/core/expand.h"
#include "search/puzzle/attempt.h"
#include "search/puzzle/gauge.h"

typedef struct {
    fy_gauge *gauge;
    fy_reading *readings; /* For one batch. */
} rater;

static fy_status rate(void *context, const uint64_t *states, const fy_survey *survey, uint32_t *ratings,
                      fy_error *error) {
    const rater *self = context;
    (void)error;
    fy_gauge_read(self->gauge, states, survey->terminal.count, self->readings);
    for (size_t i = 0; i < survey->terminal.count; i++)
        ratings[i] = (uint32_t)self->readings[i].score << 16 | (uint32_t)(FY_FAR - self->readings[i].distance);
    return FY_OK;
}

static fy_status search(fy_attempt *attempt, bool by_score, fy_error *error) {
    const fy_engine *engine = attempt->engine;
    FY_TRY(fy_budget_check_memory(attempt->budget, fy_gauge_bytes(engine->circuit), error));
    rater self = {fy_gauge_new(&(fy_gauge_options){engine, attempt->goal_bound, .scores = by_score}),
                  FY_ALLOCATE(fy_reading, fy_batch_size(engine))};
    fy_status status = self.gauge && self.readings ? FY_OK : fy_out_of_memory(error);
    if (status == FY_OK)
        status = fy_beam_search(attempt, &(fy_guide){.rate = rate, .context = &self, .work = fy_gauge_work(self.gauge)},
                                error);
    fy_gauge_free(self.gauge);
    free(self.readings);
    return status;
}

fy_status fy_beam_by_distance(fy_attempt *attempt, fy_error *error) {
    return search(attempt, false, error);
}

static fy_status rate_by_rules(void *context, const uint64_t *states, const fy_survey *survey, uint32_t *ratings,
                               fy_error *error) {
    const fy_attempt *attempt = context;
    fy_int_vector goals = {0};
    fy_status status = FY_OK;
    for (size_t i = 0; status == FY_OK && i < survey->terminal.count; i++) {
        status = fy_machine_goals(attempt->machine, states + i * attempt->engine->state_words, 0, &goals, error);
        ratings[i] = status == FY_OK && goals.count > 0 ? (uint32_t)FY_MAX(goals.items[goals.count - 1], 0) : 0;
    }
    free(goals.items);
    return status;
}

fy_status fy_beam_by_score(fy_attempt *attempt, fy_error *error) {
    if (attempt->engine->circuit)
        return search(attempt, true, error);
    return fy_beam_search(
        attempt, &(fy_guide){.rate = rate_by_rules, .context = attempt, .work = fy_edge_work(attempt->engine)}, error);
}
