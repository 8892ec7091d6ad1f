/* Values and strategies as people would say them. */
#ifndef FY_CLI_OUTPUT_STRATEGY_H
#define FY_CLI_OUTPUT_STRATEGY_H

#include "base/text.h"
#include "game/game.h"
#include "game/strategy.h"

/* Appends the start of each player's strategy, and then what is known of the values. */
fy_status fy_describe_expectation(const fy_game *game, const fy_expectation *expectation, fy_text *out,
                                  fy_error *error);

/* Appends "1 time in 3" where that is near enough, and otherwise a percentage. */
void fy_describe_odds(fy_text *out, double probability);

#endif
