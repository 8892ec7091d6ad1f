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
json_t *fy_json_standings(const char *const *specs, const fy_standing *standings, size_t count, size_t games,
                          size_t unfinished);

#endif
