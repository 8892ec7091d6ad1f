#include "check/calls.h"

#include "syntax/pattern.h"
#include "syntax/unicode.h"

#include <string.h>

bool fy_goal_calls(const fy_goal *goal, fy_goal_list *calls) {
    if (goal && goal->kind == FY_GOAL_CALL)
        return FY_PUSH(calls, goal);
    for (size_t i = 0; goal && i < goal->part_count; i++)
        if (!fy_goal_calls(goal->parts[i], calls))
            return false;
    return true;
}

bool fy_is_keyword(const fy_program *program, const fy_relation *relation) {
    for (size_t i = 0; i < FY_KEYWORD_COUNT; i++)
        if (program->keywords[i] == relation)
            return true;
    return false;
}

bool fy_intends_cycles(const fy_program *program) {
    for (size_t i = 0; i < program->rules.count; i++)
        if (!program->rules.items[i]->body && fy_term_is(program->rules.items[i]->head, FY_CYCLES_INTENDED, 0))
            return true;
    return false;
}

bool fy_takes_role(const fy_program *program, const fy_relation *relation) {
    return relation == program->keywords[FY_LEGAL] || relation == program->keywords[FY_GOAL] ||
           relation == program->keywords[FY_UTILITY];
}

static bool requires_fact(const fy_program *program, const fy_goal *goal, const fy_term *fact) {
    if (goal->kind == FY_GOAL_CALL)
        return goal->relation == program->keywords[FY_TRUE] && goal->term->args[0] == fact;
    for (size_t i = 0; goal->kind == FY_GOAL_AND && i < goal->part_count; i++)
        if (requires_fact(program, goal->parts[i], fact))
            return true;
    return false;
}

bool fy_is_frame_rule(const fy_program *program, const fy_rule *rule) {
    return rule->relation == program->keywords[FY_NEXT] && rule->body &&
           requires_fact(program, rule->body, rule->head->args[0]);
}

fy_span fy_keyword_span(const fy_game *game, fy_keyword keyword, const fy_term *role) {
    const fy_rule_vector *rules = &game->program.keywords[keyword]->rules;
    for (size_t i = 0; i < rules->count; i++) {
        const fy_rule *rule = rules->items[i];
        if (!rule->implied && (!role || fy_may_unify(rule->head->args[0], role)))
            return rule->head_span;
    }
    return keyword == FY_ROLE ? FY_NOWHERE : fy_keyword_span(game, FY_ROLE, role);
}

fy_quotation fy_quote(const fy_game *game, fy_span span) {
    static const char more[] = "...";
    fy_quotation quotation = {{0}};
    size_t length = 0;
    for (const char *next = game->source->text + span.start; next < game->source->text + span.end; next++) {
        bool starts_character = !fy_utf8_continues(*next);
        if ((starts_character ? length + 4 : length) + sizeof more >= sizeof quotation.text) {
            memcpy(quotation.text + length, more, sizeof more);
            break;
        }
        if ((unsigned char)*next > ' ')
            quotation.text[length++] = *next;
        else if (length > 0 && quotation.text[length - 1] != ' ')
            quotation.text[length++] = ' ';
    }
    return quotation;
}
