#include "search/core/ambiguity.h"

#include "eval/relaxed.h"
#include "syntax/pattern.h"
#include "syntax/print.h"

static size_t first_ambiguous(const fy_survey *survey) {
    size_t place = 0;
    while (place < survey->goal_counts.count && survey->goal_counts.items[place] < 2)
        place++;
    return place;
}

bool fy_has_ambiguous(const fy_survey *survey) {
    return first_ambiguous(survey) < survey->goal_counts.count;
}

/* Sets *span to the head of the first rule that gives the role this goal. */
static fy_status find_rule(fy_position *position, const fy_term *role, int goal, fy_span *span, fy_error *error) {
    const fy_rule_vector *rules = &position->game->program.keywords[FY_GOAL]->rules;
    for (size_t i = 0; i < rules->count; i++) {
        const fy_rule *rule = rules->items[i];
        const fy_term *bindings[FY_MAX_VARIABLES] = {0};
        if (!fy_match(rule->head->args[0], role, bindings))
            continue;
        FY_TRY(fy_eval_rule(position->eval, rule, bindings, &position->answers, error));
        *span = rule->head_span;
        int given;
        for (size_t answer = 0; answer < position->answers.count; answer++)
            if (fy_score_value(position->answers.items[answer]->args[1], &given) && given == goal)
                return FY_OK;
    }
    return FY_OK;
}

fy_status fy_refuse_ambiguous(fy_position *position, fy_error *error) {
    const fy_game *game = position->game;
    for (size_t role = 0; role < game->roles.count; role++) {
        const fy_int_vector *goals = &position->goals[role];
        if (goals->count < 2 || role == game->chance)
            continue;
        const fy_term *name = game->roles.items[role];
        int low = goals->items[0], high = goals->items[goals->count - 1];
        fy_span low_rule = FY_NOWHERE, high_rule = FY_NOWHERE;
        FY_TRY(find_rule(position, name, low, &low_rule, error));
        FY_TRY(find_rule(position, name, high, &high_rule, error));
        fy_location first = fy_source_locate(game->source, low_rule), other = fy_source_locate(game->source, high_rule);
        fy_fail(error, FY_INVALID, low_rule,
                "the rules are ambiguous: the game can end with several goals for %s, %d by the rule at %s:%u:%u and "
                "%d by the rule at %s:%u:%u",
                fy_brief(name, game->program.syntax).text, low, first.file, first.line, first.column, high, other.file,
                other.line, other.column);
        fy_suggest(error,
                   "add a condition, so that each ending gives a role one goal; `check` shows a line to this one");
        return FY_INVALID;
    }
    return FY_OK;
}

fy_status fy_refuse_ambiguous_in(const fy_engine *engine, const uint64_t *states, const fy_survey *survey,
                                 fy_error *error) {
    if (!fy_has_ambiguous(survey))
        return FY_OK;
    const uint64_t *state = states + first_ambiguous(survey) / engine->roles * engine->state_words;
    fy_position position;
    fy_status status = fy_position_start(&position, engine->game)
                           ? fy_engine_unpack(engine, state, &position.facts, error)
                           : fy_out_of_memory(error);
    if (status == FY_OK && (status = fy_position_set(&position, &position.facts, error)) == FY_OK)
        status = fy_refuse_ambiguous(&position, error);
    fy_position_free(&position);
    return status;
}
