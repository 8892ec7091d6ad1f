#include "json/reports.h"

#include <float.h>

static json_t *json_located(const fy_game *game, json_t *object, const fy_error *detail) {
    fy_location where = fy_source_locate(game->source, detail->span);
    object = fy_json_set(object, "line", json_integer(where.line));
    object = fy_json_set(object, "column", json_integer(where.column));
    return fy_json_set(object, "message", fy_json_text(detail->message));
}

json_t *fy_json_finding(const fy_game *game, const fy_finding *finding) {
    const fy_diagnostic *diagnostic = &finding->diagnostic;
    json_t *object = json_pack("{ss ss}", "code", diagnostic->code, "severity",
                               diagnostic->severity == FY_ERROR ? "error" : "warning");
    object = json_located(game, object, &diagnostic->detail);
    object =
        fy_json_set(object, "moves", fy_json_line(game, finding->line.items, finding->line.count / game->roles.count));
    object = fy_json_set(object, "shortest", finding->played ? json_boolean(finding->shortest) : json_null());
    object =
        fy_json_set(object, "help", *diagnostic->detail.help ? fy_json_text(diagnostic->detail.help) : json_null());
    json_t *notes = json_array();
    for (size_t i = 0; i < finding->notes.count; i++)
        notes = fy_json_append(notes, json_located(game, json_object(), &finding->notes.items[i].detail));
    return fy_json_set(object, "notes", notes);
}

static json_t *json_ratio(double part, double whole) {
    return whole > 0 ? json_real(part / whole) : json_null();
}

static json_t *json_line_count(double count) {
    if (count == 0)
        return json_null();
    return count < (double)INT64_MAX ? json_integer((json_int_t)count) : json_real(FY_MIN(count, DBL_MAX));
}

static json_t *json_role(const fy_game *game, const fy_check_report *report, size_t role) {
    const fy_role_figures *figures = &report->roles[role];
    double games = (double)report->random_games;
    return json_pack("{so so so so so}", "role", fy_json_term(game, game->roles.items[role]), "shortest_win",
                     figures->wins ? json_integer(figures->shortest_win) : json_null(), "shortest_wins",
                     json_line_count(figures->shortest_wins), "random_win_rate",
                     json_ratio((double)figures->random_wins, games), "random_mean_goal",
                     json_ratio((double)figures->random_goal_sum, games));
}

json_t *fy_json_check_report(const fy_game *game, const fy_check_report *report) {
    const fy_state_figures *explored = &report->explored;
    json_t *findings = json_array(), *roles = json_array();
    for (size_t i = 0; i < report->findings.list.count; i++)
        findings = fy_json_append(findings, fy_json_finding(game, &report->findings.list.items[i]));
    for (size_t role = 0; role < game->roles.count; role++)
        roles = fy_json_append(roles, json_role(game, report, role));
    return json_pack("{sb sI so sI sI so so so sI sb ss}", "exhaustive", explored->end == FY_EXPLORED_COMPLETE,
                     "states", (json_int_t)explored->states, "findings", findings, "depth", (json_int_t)explored->depth,
                     "dead_ends", (json_int_t)explored->dead_ends, "branching",
                     json_ratio(explored->joint_moves, (double)explored->branching), "acyclic",
                     explored->cycles == FY_CYCLES_UNKNOWN ? json_null() : json_boolean(explored->cycles == FY_ACYCLIC),
                     "roles", roles, "random_games", (json_int_t)report->random_games, "unused_rules_checked",
                     report->rules_covered, "engine", report->engine);
}
