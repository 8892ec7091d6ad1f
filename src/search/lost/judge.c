#include "search/lost/lost.h"

#include "search/core/states.h"
#include "search/lost/relaxation.h"

bool fy_close_lost(const fy_lost *lost, fy_lost_judge *judge, const uint64_t *states, size_t count, bool *open) {
    size_t words = lost->sets.words;
    for (size_t i = 0; lost->sets.count > 0 && i < count; i++)
        open[i] = open[i] && !fy_is_lost(lost, states + i * words);
    if (!lost->relaxed)
        return true;
    if (!FY_RESIZE(&judge->states, FY_TERNARY_LANES * words) ||
        (!judge->ternary.sure && !fy_ternary_open(&judge->ternary, lost->relaxed)))
        return false;
    for (size_t next = 0; next < count;) {
        size_t places[FY_TERNARY_LANES], lanes = 0;
        for (; next < count && lanes < FY_TERNARY_LANES; next++) {
            memcpy(judge->states.items + lanes * words, states + next * words, words * sizeof *states);
            places[lanes] = next;
            lanes += open[next];
        }
        fy_lane_set hopeless = fy_relax(&judge->ternary, lost->goal, judge->states.items, lanes, words, &judge->work);
        for (size_t lane = 0; lane < lanes; lane++)
            open[places[lane]] = !fy_bit(hopeless.words, lane);
    }
    return true;
}

void fy_lost_judge_free(fy_lost_judge *judge) {
    free(judge->ternary.sure);
    free(judge->states.items);
}
