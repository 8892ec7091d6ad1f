/* Monte Carlo tree search over information sets, for games that are too large to solve. It proves nothing. */
#ifndef FY_SEARCH_CHANCE_SAMPLING_H
#define FY_SEARCH_CHANCE_SAMPLING_H

#include "base/random.h"
#include "search/chance/strategy.h"

/* Uniform from 0 up to 1. */
static inline double fy_draw_fraction(fy_random *random) {
    return (double)(fy_random_next(random) >> 11) * 0x1p-53;
}

typedef struct {
    const fy_engine *engine;
    fy_machine *machine;
    fy_random *random;
    size_t role;
    const uint64_t *states; /* That the role may be in. Play can go on from each. */
    const double *weights;
    size_t count;
    uint64_t most_moves; /* To play in all, or 0 to leave that to the budget. */
    const fy_budget *budget;
} fy_sampling;

/* Gives each of the role's `count` moves its mean goal as its utility, and its share of the search as its probability.
 * Adds the games played to *games. A spent budget is no failure. May return FY_HORIZON. */
fy_status fy_sample_moves(const fy_sampling *sampling, fy_mixed_move *moves, size_t count, uint64_t *games,
                          fy_error *error);

#endif
