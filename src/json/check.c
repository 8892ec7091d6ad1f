#include "json/reports.h"

#include "game/winner.h"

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

static json_t *json_count_if(bool known, size_t count) {
    return known ? json_integer((json_int_t)count) : json_null();
}

static json_t *json_winnable(const fy_game *game, const fy_check_report *report) {
    if (!fy_is_puzzle(game))
        return json_null();
    if (report->roles[0].wins || report->puzzle.most_moves > 0)
        return json_true();
    return report->findings.counts[FY_UNWINNABLE] > 0 ? json_false() : json_null();
}

static json_t *json_difficulty(const fy_difficulty *difficulty) {
    return json_pack("{sI sf sf sf sI}", "moves", (json_int_t)difficulty->length, "decisions", difficulty->decisions,
                     "critical", difficulty->critical, "losing_share", difficulty->losing_share, "effort",
                     (json_int_t)difficulty->effort);
}

/* Any line of a puzzle is something to go by. An unproven line of a game is not. */
static json_t *json_best_play(const fy_game *game, const fy_solution *best) {
    bool shown = best->found && (best->proven || fy_is_puzzle(game));
    return json_pack("{so so sb sb}", "goals",
                     shown ? fy_json_integers(best->goals.items, best->goals.count) : json_null(), "line",
                     shown ? fy_json_line(game, best->lines.items, best->length) : json_null(), "proven", best->proven,
                     "length_proven", best->length_proven);
}

static json_t *json_counter(const fy_game *game, const fy_puzzle_figures *puzzle) {
    return json_pack("{so sI sI}", "name", fy_json_term(game, puzzle->counter), "positions",
                     (json_int_t)puzzle->positions, "lost_positions", (json_int_t)puzzle->lost_positions);
}

static json_t *add_design_figures(json_t *object, const fy_game *game, const fy_check_report *report) {
    const fy_puzzle_figures *puzzle = &report->puzzle;
    object = fy_json_set(object, "winnable", json_winnable(game, report));
    object = fy_json_set(object, "lost_states", json_count_if(puzzle->known && !puzzle->of_core, puzzle->lost_states));
    object = fy_json_set(object, "core_lost_states", json_count_if(puzzle->of_core, puzzle->lost_states));
    object =
        fy_json_set(object, "shortest_trap",
                    puzzle->lost_states > 0 ? fy_json_line(game, puzzle->trap.items, puzzle->trap.count) : json_null());
    object = fy_json_set(object, "lost_share", puzzle->known ? json_real(puzzle->lost_share) : json_null());
    object = fy_json_set(object, "counter", puzzle->counter ? json_counter(game, puzzle) : json_null());
    object = fy_json_set(object, "difficulty", puzzle->winnable ? json_difficulty(&puzzle->difficulty) : json_null());
    return fy_json_set(object, "best_play",
                       report->solver_ran ? json_best_play(game, &report->best_play) : json_null());
}

json_t *fy_json_check_report(const fy_game *game, const fy_check_report *report) {
    const fy_state_figures *explored = &report->explored;
    json_t *findings = json_array(), *roles = json_array();
    for (size_t i = 0; i < report->findings.list.count; i++)
        findings = fy_json_append(findings, fy_json_finding(game, &report->findings.list.items[i]));
    for (size_t role = 0; role < game->roles.count; role++)
        roles = fy_json_append(roles, json_role(game, report, role));
    json_t *object = json_pack(
        "{sb sI so sI sI so so so sI sb ss}", "exhaustive", explored->end == FY_EXPLORED_COMPLETE, "states",
        (json_int_t)explored->states, "findings", findings, "depth", (json_int_t)explored->depth, "dead_ends",
        (json_int_t)explored->dead_ends, "branching", json_ratio(explored->joint_moves, (double)explored->branching),
        "acyclic", explored->cycles == FY_CYCLES_UNKNOWN ? json_null() : json_boolean(explored->cycles == FY_ACYCLIC),
        "roles", roles, "random_games", (json_int_t)report->random_games, "unused_rules_checked", report->rules_covered,
        "engine", report->engine);
    return add_design_figures(object, game, report);
}
