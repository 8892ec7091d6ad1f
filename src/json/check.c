#include "json/reports.h"

#include <float.h>

static json_t *json_located(const fy_source *source, json_t *object, const fy_error *detail) {
    fy_location where = fy_source_locate(source, detail->span);
    object = fy_json_set(object, "file", fy_json_text(where.file ? where.file : ""));
    object = fy_json_set(object, "line", json_integer(where.line));
    object = fy_json_set(object, "column", json_integer(where.column));
    return fy_json_set(object, "message", fy_json_text(detail->message));
}

/* Takes over `moves` and `shortest`. */
static json_t *json_diagnostic(const fy_source *source, const fy_diagnostic *diagnostic, json_t *moves,
                               json_t *shortest, const fy_diagnostic *notes, size_t note_count) {
    const char *code = fy_finding_code(diagnostic);
    json_t *object =
        json_pack("{ss ss}", "code", code, "severity", diagnostic->severity == FY_ERROR ? "error" : "warning");
    object = json_located(source, object, &diagnostic->detail);
    object = fy_json_set(object, "moves", moves);
    object = fy_json_set(object, "shortest", shortest);
    object =
        fy_json_set(object, "help", *diagnostic->detail.help ? fy_json_text(diagnostic->detail.help) : json_null());
    json_t *array = json_array();
    for (size_t i = 0; i < note_count; i++)
        array = fy_json_append(array, json_located(source, json_object(), &notes[i].detail));
    return fy_json_set(object, "notes", array);
}

json_t *fy_json_finding(const fy_game *game, const fy_finding *finding) {
    json_t *object = json_diagnostic(game->source, &finding->diagnostic,
                                     fy_json_line(game, finding->line.items, finding->line.count / game->roles.count),
                                     finding->played ? json_boolean(finding->shortest) : json_null(),
                                     finding->notes.items, finding->notes.count);
    const fy_term_vector *other = &finding->other_line;
    if (other->count == 0)
        return object;
    return fy_json_set(object, "other_moves", fy_json_line(game, other->items, other->count / game->roles.count));
}

json_t *fy_json_load_failure(const fy_source *source, const fy_diagnostics *diagnostics) {
    json_t *findings = json_array();
    const fy_diagnostic *entries = diagnostics->list.items;
    for (size_t first = 0, end = 1; first < diagnostics->list.count; first = end++) {
        while (end < diagnostics->list.count && entries[end].severity == FY_NOTE)
            end++;
        findings = fy_json_append(findings, json_diagnostic(source, &entries[first], json_array(), json_null(),
                                                            entries + first + 1, end - first - 1));
    }
    return json_pack("{so}", "findings", findings);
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
