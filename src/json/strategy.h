/* Values and strategies, in the JSON that docs/chance.md describes. */
#ifndef FY_JSON_STRATEGY_H
#define FY_JSON_STRATEGY_H

#include "game/strategy.h"
#include "json/values.h"

json_t *fy_json_strategy_entry(const fy_game *game, const fy_strategy_entry *entry);
/* Takes over the object and returns it, as fy_json_set does. */
json_t *fy_json_add_expectation(json_t *object, const fy_expectation *expectation);

#endif
