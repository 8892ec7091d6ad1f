/* What solving, counting, measuring and matches find, in the JSON that docs/commands.md describes. */
#ifndef FY_JSON_RESULTS_H
#define FY_JSON_RESULTS_H

#include "session/measure.h"
#include "session/solve.h"
#include "session/standing.h"
#include "json/values.h"

json_t *fy_json_solution(const fy_engine *engine, const fy_solution *solution, bool all);
json_t *fy_json_perft(const fy_engine *engine, const uint64_t *counts, size_t depth);
json_t *fy_json_measurement(const fy_engine *engine, const fy_measurement *measured, bool details);
/* `specs` and `pins` are by seat, and a pin is a role or FY_NO_ROLE. At least one game has been played. */
json_t *fy_json_tally(const fy_game *game, const fy_tally *tally, const char *const *specs, const size_t *pins,
                      size_t count);

#endif
