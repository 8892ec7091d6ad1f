/* Counts lines of play, to compare one engine with another. */
#ifndef FY_SEARCH_CORE_PERFT_H
#define FY_SEARCH_CORE_PERFT_H

#include "game/engine.h"

/* Sets counts[i] to the number of sequences of i + 1 joint moves from `root`, for each i below `depth`. Terminal
 * states are not expanded. FY_LIMIT if a count passes INT64_MAX, FY_STOPPED if the budget runs out, or FY_HORIZON. */
fy_status fy_perft(const fy_engine *engine, const uint64_t *root, uint32_t depth, unsigned threads,
                   const fy_budget *budget, uint64_t *counts, fy_error *error);

#endif
