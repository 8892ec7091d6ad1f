/* What `compare` and `generate` find, in the JSON that docs/commands.md describes. */
#ifndef FY_JSON_DESIGN_H
#define FY_JSON_DESIGN_H

#include "design/compare.h"
#include "design/generate.h"
#include "json/values.h"

/* `games` is by side. */
json_t *fy_json_comparison(const fy_game *const *games, const fy_comparison *comparison);

json_t *fy_json_generation(const fy_game *game, const fy_generation *levels);
/* One of its positions, which is also a start. */
json_t *fy_json_level(const fy_game *game, const fy_generation *levels, size_t index);

#endif
