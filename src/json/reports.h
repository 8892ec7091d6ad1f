/* What the checker, the explainer and the graph find, in the JSON that docs/commands.md describes. */
#ifndef FY_JSON_REPORTS_H
#define FY_JSON_REPORTS_H

#include "check/check.h"
#include "explain/explain.h"
#include "view/chart.h"
#include "json/values.h"

json_t *fy_json_finding(const fy_game *game, const fy_finding *finding);
/* What loading had to say, as findings. */
json_t *fy_json_load_failure(const fy_source *source, const fy_diagnostics *diagnostics);
json_t *fy_json_check_report(const fy_game *game, const fy_check_report *report);

/* An array of the reasons at the top, each with those beneath it. */
json_t *fy_json_explanation(const fy_game *game, const fy_explanation *explanation);

/* Fails, and gives nothing to release, on an error in the game's views. */
fy_status fy_json_chart(fy_chart *chart, json_t **report, fy_error *error);

#endif
