/* Favours the states with the most legal moves, which suits puzzles that are lost by getting stuck. */
#include "search/puzzle/beam.h"

static fy_status rate(void *context, const uint64_t *states, const fy_survey *survey, uint32_t *merits,
                      fy_error *error) {
    (void)context, (void)states, (void)error;
    for (size_t i = 0; i < survey->terminal.count; i++)
        merits[i] = survey->first_move.items[i + 1] - survey->first_move.items[i];
    return FY_OK;
}

fy_status fy_beam_by_mobility(fy_attempt *attempt, fy_error *error) {
    return fy_beam_search(attempt, &(fy_guide){.rate = rate}, error);
}
