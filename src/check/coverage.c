/* unused-rule: the rules that fire in no reachable state. */
#include "check/audit.h"

static bool is_called(const fy_program *program, const fy_relation *relation) {
    fy_goal_list calls = {0};
    bool called = false;
    for (size_t i = 0; i < program->rules.count && !called; i++) {
        calls.count = 0;
        called = !fy_goal_calls(program->rules.items[i]->body, &calls); /* In doubt, nothing is reported. */
        for (size_t j = 0; j < calls.count; j++)
            called |= calls.items[j]->relation == relation;
    }
    free((void *)calls.items);
    return called;
}

/* Taken alone, a rule has the solutions of all its calls together, unless a cut makes them depend on the call. Then it
 * can be judged only if it is called just as it is probed. */
static bool can_judge(const fy_program *program, const fy_rule *rule) {
    const fy_relation *relation = rule->relation;
    if (!rule->body || rule->implied || !relation->in_play)
        return false;
    return !relation->has_cut || rule->head->ground ||
           (fy_is_keyword(program, relation) && !is_called(program, relation));
}

/* By an earlier exploration, or as the winning rule of a puzzle that cannot be won. */
static bool is_reported(const fy_findings *findings, const fy_rule *rule) {
    for (size_t i = 0; i < findings->list.count; i++) {
        const fy_finding *finding = &findings->list.items[i];
        if ((finding->kind == FY_UNUSED_RULE || finding->kind == FY_UNWINNABLE) &&
            finding->diagnostic.detail.span.start == rule->head_span.start)
            return true;
    }
    return false;
}

static bool sets_facts_aside(const fy_audit *audit) {
    return audit->exploration->options.filter.ignores != NULL;
}

static fy_status report_unused(fy_audit *audit, const fy_rule *rule) {
    bool certain = true;
    if (sets_facts_aside(audit))
        FY_TRY(fy_relevance_decides(&audit->game->program, &audit->checker->relevance, rule, &certain, audit->error));
    if (!certain || is_reported(audit->findings, rule))
        return FY_OK;
    fy_obstacle obstacle = {0};
    fy_status status = rule->body->kind == FY_GOAL_AND ? fy_find_obstacle(audit, rule, NULL, &obstacle) : FY_OK;
    fy_finding *finding =
        fy_add_finding(audit->findings, FY_UNUSED_RULE, rule->head_span, "this rule for %s fires in no reachable state",
                       fy_quote(audit->game, rule->head_span).text);
    fy_note_obstacle(audit, finding, &obstacle);
    return status == FY_STOPPED ? FY_OK : status;
}

/* Lowering may make several rules of one sentence, which is in use if any of them is. They are neighbours. */
static fy_status report_sentences(fy_audit *audit, const fy_rule_trial *trials, size_t count) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool unused = true;
        for (; end < count && trials[end].rule->span.start == trials[first].rule->span.start; end++)
            unused &= trials[end].verdict == FY_NOT_SEEN;
        if (unused)
            FY_TRY(report_unused(audit, trials[first].rule));
    }
    return FY_OK;
}

fy_status fy_audit_coverage(fy_audit *audit) {
    const fy_program *program = &audit->game->program;
    fy_rule_trial *trials = FY_NEW(&audit->arena, fy_rule_trial, program->rules.count);
    FY_NEED(trials, audit->error);
    size_t count = 0;
    for (size_t i = 0; i < program->rules.count; i++)
        if (can_judge(program, program->rules.items[i]))
            trials[count++] = (fy_rule_trial){.rule = program->rules.items[i], .original = program->rules.items[i]};
    audit->budget = fy_checker_budget(audit->checker, sets_facts_aside(audit) ? 0.2 : 0.7);
    FY_TRY(fy_try_rules(audit, trials, count));
    audit->checker->report->rules_covered = !sets_facts_aside(audit);
    audit->budget = fy_checker_budget(audit->checker, 0.3);
    return report_sentences(audit, trials, count);
}
