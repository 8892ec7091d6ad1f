#include "json/design.h"

#include "json/reports.h"

#include <float.h>

static const char *const side_names[FY_SIDES] = {"old", "new"};

static json_t *json_place(const fy_game *const *games, size_t side, fy_span span) {
    fy_location where = fy_source_locate(games[side]->source, span);
    return json_pack("{ss so si si}", "game", side_names[side], "file", fy_json_text(where.file ? where.file : ""),
                     "line", (int)where.line, "column", (int)where.column);
}

static json_t *json_divergence(const fy_game *const *games, const fy_divergence *divergence) {
    if (!divergence->literal)
        return json_null();
    return json_pack("{so ss sI}", "literal", fy_json_term(games[divergence->side], divergence->literal), "holds_in",
                     side_names[divergence->side], "ply", (json_int_t)divergence->ply);
}

static json_t *json_cause(const fy_game *const *games, const fy_cause *cause) {
    if (!cause->origin.literal)
        return json_null();
    json_t *rules = json_array();
    for (size_t side = 0; side < FY_SIDES; side++)
        if (cause->rules[side].end > 0)
            rules = fy_json_append(rules, json_place(games, side, cause->rules[side]));
    json_t *object = fy_json_set(json_divergence(games, &cause->origin), "rules", rules);
    object = fy_json_set(object, "unsure", json_boolean(cause->unsure));
    return fy_json_set(object, "reasons", fy_json_explanation(games[!cause->origin.side], &cause->failure));
}

json_t *fy_json_comparison(const fy_game *const *games, const fy_comparison *comparison) {
    static const char *const differences[FY_KEYWORD_COUNT] = {
        [FY_ROLE] = "roles", [FY_LEGAL] = "legal", [FY_TERMINAL] = "terminal", [FY_GOAL] = "goal", [FY_SEES] = "sees"};
    static const char *const methods[] = {[FY_BY_READING] = "reading",
                                          [FY_BY_EXPLORING] = "exploring",
                                          [FY_BY_INDUCTION] = "induction",
                                          [FY_BY_UNROLLING] = "unrolling",
                                          [FY_BY_RANDOM_PLAY] = "random play"};
    bool same = comparison->verdict == FY_GAMES_SAME, different = comparison->verdict == FY_GAMES_DIFFERENT;
    bool broken = comparison->verdict == FY_GAMES_BROKEN;
    json_t *fault = broken ? fy_json_set(json_place(games, comparison->obstacle_side, comparison->obstacle.span),
                                         "message", fy_json_text(comparison->obstacle.message))
                           : json_null();
    return json_pack(
        "{so sb ss? so so so so ss? sI sI sI sb}", "same", same || different ? json_boolean(same) : json_null(),
        "exhaustive", fy_comparison_exhaustive(comparison), "difference",
        different ? differences[comparison->difference] : NULL, "moves",
        fy_json_line(games[FY_OLD_SIDE], comparison->line.items, comparison->length), "symptom",
        json_divergence(games, &comparison->symptom), "cause", json_cause(games, &comparison->cause), "error", fault,
        "method", comparison->verdict == FY_GAMES_UNDECIDED ? NULL : methods[comparison->method], "pairs",
        (json_int_t)comparison->pairs, "fewest_moves", (json_int_t)comparison->fewest, "random_games",
        (json_int_t)comparison->random_games, "roles_reordered", comparison->roles_reordered);
}

json_t *fy_json_level(const fy_game *game, const fy_generation *levels, size_t index) {
    const fy_generated_level *level = &levels->list.items[index];
    bool exact = level->solutions > 0 && level->solutions < FY_EXACT_COUNTS;
    json_t *solutions = exact                  ? json_integer((json_int_t)level->solutions)
                        : level->solutions > 0 ? json_real(FY_MIN(level->solutions, DBL_MAX))
                                               : json_null();
    return json_pack("{so sI so sb sb}", "state", fy_json_term_set(game, level->facts.items, level->facts.count),
                     "moves", (json_int_t)levels->moves, "solutions", solutions, "solutions_exact", exact, "repeat",
                     level->repeat);
}

json_t *fy_json_generation(const fy_game *game, const fy_generation *levels) {
    json_t *positions = json_array();
    for (size_t i = 0; i < levels->list.count; i++)
        positions = fy_json_append(positions, fy_json_level(game, levels, i));
    return json_pack("{so sb so so sI so}", "positions", positions, "exhaustive", levels->exhaustive, "total",
                     levels->exhaustive ? json_integer((json_int_t)levels->total) : json_null(), "longest",
                     levels->exhaustive ? json_integer(levels->longest) : json_null(), "states",
                     (json_int_t)levels->states, "symmetries",
                     levels->symmetries > 0 ? json_real(FY_MIN(levels->symmetries, DBL_MAX)) : json_null());
}
