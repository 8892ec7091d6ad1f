/* What a game with chance, secrets or simultaneous moves is worth, and how to play it. A player's value is the highest
 * expected goal that it can be sure of, whatever the others do. */
#ifndef FY_SEARCH_CHANCE_EXPECTATION_H
#define FY_SEARCH_CHANCE_EXPECTATION_H

#include "search/chance/strategy.h"

/* Zeroed options set no limits but the budget. */
typedef struct {
    size_t most_edges;
    bool limited; /* By `depth`. */
    uint32_t depth;
    double tolerance; /* 0 for FY_VALUE_TOLERANCE. */
    void (*progress)(void *context, const fy_model *model);
    void *context;
} fy_expectation_options;

/* Grows a model that has just been started, and replaces *expectation. After FY_STOPPED that is the best so far. May
 * return FY_HORIZON. */
fy_status fy_find_expectation(fy_model *model, const fy_expectation_options *options, fy_expectation *expectation,
                              fy_error *error);
#endif
