/* unused-control: a game that keeps control/1 as though ferry took turns by it. */
#include "check/lint.h"

#include "check/calls.h"
#include "syntax/print.h"

static bool starts_with_one_in_control(const fy_game *game) {
    size_t count = 0;
    for (size_t i = 0; i < game->initial.count; i++)
        for (size_t role = 0; role < game->roles.count && fy_term_is(game->initial.items[i], "control", 1); role++)
            count += game->initial.items[i]->args[0] == game->roles.items[role];
    return count == 1;
}

static bool add_calls(const fy_relation *relation, fy_map *seen, fy_goal_list *calls) {
    fy_map_entry *entry = fy_map_insert(seen, FY_KEY(relation));
    bool first = entry && entry->index++ == 0;
    for (size_t i = 0; first && i < relation->rules.count; i++)
        if (!fy_goal_calls(relation->rules.items[i]->body, calls))
            return false;
    return entry != NULL;
}

/* Whether any rule that `legal` leads to may read the fact. */
static bool legal_reads_control(const fy_program *program, fy_findings *findings) {
    fy_map seen = {0};
    fy_goal_list calls = {0};
    bool reads = false;
    findings->failed |= !add_calls(program->keywords[FY_LEGAL], &seen, &calls);
    for (size_t i = 0; i < calls.count && !reads; i++) {
        const fy_goal *call = calls.items[i];
        if (call->relation == program->keywords[FY_TRUE])
            reads = call->term->args[0]->kind == FY_VARIABLE || fy_term_is(call->term->args[0], "control", 1);
        findings->failed |= !add_calls(call->relation, &seen, &calls);
    }
    fy_map_free(&seen);
    free((void *)calls.items);
    return reads;
}

static fy_span control_span(const fy_game *game) {
    const fy_rule_vector *rules = &game->program.keywords[FY_INIT]->rules;
    for (size_t i = 0; i < rules->count; i++)
        if (fy_term_is(rules->items[i]->head->args[0], "control", 1))
            return rules->items[i]->head_span;
    return fy_keyword_span(game, FY_LEGAL, NULL);
}

void fy_lint_turns(const fy_game *game, fy_findings *findings) {
    if (fy_player_count(game) < 2 || !starts_with_one_in_control(game) || legal_reads_control(&game->program, findings))
        return;
    fy_finding *finding = fy_add_finding(findings, FY_UNUSED_CONTROL, control_span(game),
                                         "no rule for legal asks who is in control, so every role moves at every step");
    fy_suggest(&finding->diagnostic.detail,
               "control/1 does not take turns by itself: test it in each rule for legal, and give the others noop");
}
