#include "json/results.h"

#include "json/strategy.h"

static const char *const end_names[] = {
    [FY_SEARCH_FINISHED] = "finished", [FY_DEPTH_REACHED] = "depth", [FY_TIME_SPENT] = "time",
    [FY_MEMORY_SPENT] = "memory",      [FY_CANCELLED] = "interrupt", [FY_TOO_LARGE] = "size",
};

static json_t *json_lines(const fy_game *game, const fy_solution *solution) {
    json_t *lines = json_array();
    for (size_t i = 0; lines && i < solution->line_count; i++)
        lines = fy_json_append(lines, fy_json_line(game, fy_solution_line(solution, i), solution->length));
    return lines;
}

static json_t *json_goal_bounds(const fy_solution *solution) {
    size_t roles = solution->proven ? solution->goals.count : solution->goal_bounds.count;
    json_t *bounds = roles > 0 ? json_array() : json_null();
    for (size_t role = 0; role < roles; role++) {
        fy_goal_range range = solution->proven
                                  ? (fy_goal_range){solution->goals.items[role], solution->goals.items[role]}
                                  : solution->goal_bounds.items[role];
        bounds = fy_json_append(bounds, json_pack("[ii]", range.least, range.most));
    }
    return bounds;
}

static json_t *json_move_bounds(const fy_solution *solution) {
    if (solution->length_proven)
        return json_pack("[II]", (json_int_t)solution->length, (json_int_t)solution->length);
    if (solution->fewest_moves == 0)
        return json_null();
    return json_pack("[Io]", (json_int_t)solution->fewest_moves,
                     solution->most_moves > 0 ? json_integer(solution->most_moves) : json_null());
}

json_t *fy_json_solution(const fy_engine *engine, const fy_solution *solution, bool all) {
    const fy_game *game = engine->game;
    json_t *goals = solution->found ? fy_json_integers(solution->goals.items, solution->goals.count) : json_null();
    json_t *line = solution->found ? fy_json_line(game, solution->lines.items, solution->length) : json_null();
    json_t *result =
        json_pack("{so so sb sb sb ss sI sI ss? ss}", "goals", goals, "line", line, "proven", solution->proven,
                  "shortest", solution->shortest, "length_proven", solution->length_proven, "engine",
                  fy_engine_name(engine), "states", (json_int_t)solution->states, "depth", (json_int_t)solution->depth,
                  "method", solution->method, "end", end_names[solution->end]);
    result = fy_json_set(result, "sample", json_boolean(fy_solution_is_sample(solution)));
    result = fy_json_set(result, "goal_bounds", json_goal_bounds(solution));
    result = fy_json_set(result, "move_bounds", json_move_bounds(solution));
    if (solution->expected)
        result = fy_json_add_expectation(result, &solution->expectation);
    if (!all)
        return result;
    result = fy_json_set(result, "lines", json_lines(game, solution));
    return fy_json_set(result, "all_lines", json_boolean(solution->all));
}

json_t *fy_json_perft(const fy_engine *engine, const uint64_t *counts, size_t depth) {
    json_t *array = json_array();
    for (size_t ply = 0; array && ply < depth; ply++)
        array = fy_json_append(array, json_integer((json_int_t)counts[ply]));
    return json_pack("{so ss}", "counts", array, "engine", fy_engine_name(engine));
}

static json_t *details_json(const fy_engine *engine, const fy_measurement *measured) {
    const fy_circuit_report *report = &engine->report;
    json_t *stages = json_array();
    for (const fy_stage *stage = report->stages; stage < report->stages + report->stage_count; stage++)
        stages =
            fy_json_append(stages, json_pack("{ss sf sI sI sI sI}", "name", stage->name, "seconds", stage->seconds,
                                             "facts", (json_int_t)stage->facts, "moves", (json_int_t)stage->moves,
                                             "gates", (json_int_t)stage->gates, "wires", (json_int_t)stage->wires));
    return json_pack("{so sI sf sI sI sI sI ss?}", "stages", stages, "lanes", (json_int_t)engine->lanes, "occupancy",
                     fy_occupancy(measured), "horizon", (json_int_t)report->horizon, "phases",
                     (json_int_t)report->phases, "step_operations", (json_int_t)report->step_operations,
                     "machine_code_bytes", (json_int_t)report->machine_code_bytes, "refusal",
                     report->refusal.status != FY_OK ? report->refusal.message : NULL);
}

json_t *fy_json_measurement(const fy_engine *engine, const fy_measurement *measured, bool details) {
    json_t *goals = json_array();
    for (size_t role = 0; role < engine->roles; role++)
        goals = fy_json_append(goals, json_real(fy_per_game(measured, (double)measured->goal_sums[role])));
    json_t *result = json_pack("{sI}", "playouts", (json_int_t)measured->played);
    result = fy_json_set(result, "playouts_per_s", json_real(fy_per_second(measured, measured->played)));
    result = fy_json_set(result, "states_per_s", json_real(fy_per_second(measured, measured->moves)));
    result = fy_json_set(result, "mean_length", json_real(fy_per_game(measured, (double)measured->moves)));
    result = fy_json_set(result, "mean_goals", goals);
    result = fy_json_set(result, "load_s", json_real(measured->load_seconds));
    result = fy_json_set(result, "engine", json_string(fy_engine_name(engine)));
    result = fy_json_set(result, "isa", json_string(fy_isa_name(engine->isa)));
    result = fy_json_set(result, "unfinished", json_integer((json_int_t)measured->unfinished));
    result = fy_json_set(result, "stuck", json_integer((json_int_t)measured->stuck));
    result = fy_json_set(result, "threads", json_integer(measured->threads));
    result = fy_json_set(result, "seconds", json_real(measured->seconds));
    result = fy_json_set(result, "peak_bytes", json_integer((json_int_t)measured->peak_bytes));
    return details ? fy_json_set(result, "details", details_json(engine, measured)) : result;
}

static json_t *standing_json(const char *spec, json_t *pinned, const fy_standing *standing) {
    double mean = standing->games > 0 ? fy_standing_mean(standing) : 0;
    fy_interval interval = standing->games > 1 ? fy_standing_interval(standing) : (fy_interval){0};
    return json_pack("{so so sI sI so so sI sI sI}", "spec", fy_json_text(spec), "mean_goal",
                     standing->games > 0 ? json_real(mean) : json_null(), "errors",
                     (json_int_t)fy_standing_errors(standing), "games", (json_int_t)standing->games, "interval",
                     standing->games > 1 ? json_pack("[ff]", interval.low, interval.high) : json_null(), "pinned",
                     pinned, "late", (json_int_t)standing->faults[FY_LATE], "illegal",
                     (json_int_t)standing->faults[FY_ILLEGAL], "unreachable",
                     (json_int_t)standing->faults[FY_UNREACHABLE]);
}

static json_t *role_json(json_t *name, const fy_standing *standing) {
    return json_pack("{so sf sI sI sI}", "role", name, "mean_goal", fy_standing_mean(standing), "wins",
                     (json_int_t)standing->results[FY_RESULT_WIN], "draws",
                     (json_int_t)standing->results[FY_RESULT_DRAW], "losses",
                     (json_int_t)standing->results[FY_RESULT_LOSS]);
}

json_t *fy_json_tally(const fy_game *game, const fy_tally *tally, const char *const *specs, const size_t *pins,
                      size_t count) {
    json_t *players = json_array(), *roles = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *pinned = pins[i] == FY_NO_ROLE ? json_null() : fy_json_term(game, game->roles.items[pins[i]]);
        players = fy_json_append(players, standing_json(specs[i], pinned, &tally->seats[i]));
    }
    for (size_t player = 0; player < fy_player_count(game); player++) {
        size_t role = fy_player_role(game, player);
        roles = fy_json_append(roles, role_json(fy_json_term(game, game->roles.items[role]), &tally->roles[role]));
    }
    return json_pack("{sI so sI so sf sI sI}", "games", (json_int_t)tally->games, "players", players, "unfinished",
                     (json_int_t)tally->unfinished, "roles", roles, "mean_length",
                     (double)tally->moves / (double)tally->games, "shortest_game", (json_int_t)tally->shortest,
                     "longest_game", (json_int_t)tally->longest);
}
