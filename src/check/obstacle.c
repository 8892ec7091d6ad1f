/* Tries each goal of a rule alone, and each prefix of its body, in every state. A note then says just what was tried.
 */
#include "check/audit.h"

#include "syntax/print.h"

static fy_variables mentions(const fy_goal *goal) {
    fy_variables all = goal->term ? fy_variables_of(goal->term) : (fy_variables){0};
    for (size_t i = 0; i < goal->part_count; i++)
        all = fy_union(all, mentions(goal->parts[i]));
    return all;
}

/* Adds to *enclosed the variables within negations and aggregates, and to *bound the others. */
static void sort_variables(const fy_goal *goal, fy_variables *bound, fy_variables *enclosed) {
    if (goal->kind == FY_GOAL_NOT || goal->kind == FY_GOAL_AGGREGATE) {
        *enclosed = fy_union(*enclosed, mentions(goal->parts[0]));
        if (goal->term)
            *bound = fy_union(*bound, fy_variables_of(goal->term->args[1]));
        return;
    }
    if (goal->term)
        *bound = fy_union(*bound, fy_variables_of(goal->term));
    for (size_t i = 0; i < goal->part_count; i++)
        sort_variables(goal->parts[i], bound, enclosed);
}

/* A trial of the goals from `first` up to `end`. Cut off from a caller or another goal that binds its variable, a
 * negation would turn into "there is none". Here that cannot be told; and so that a helper's negation is caught too,
 * the trial asks for the values of the variables that the goals share with the rest. */
static fy_rule_trial trial_part(fy_audit *audit, const fy_obstacle *obstacle, const fy_goal_list *goals, size_t first,
                                size_t end, fy_variables given) {
    const fy_rule *rule = obstacle->rule;
    fy_variables bound = given, enclosed = {0}, outside = fy_variables_of(rule->head), ignored = {0};
    for (size_t i = 0; i < goals->count; i++) {
        bool inside = i >= first && i < end;
        sort_variables(goals->items[i], inside ? &bound : &outside, inside ? &enclosed : &ignored);
    }
    const fy_term *shared[FY_MAX_VARIABLES];
    size_t count = 0;
    FY_EACH_VARIABLE (variable, &bound)
        if (fy_has(&outside, variable))
            shared[count++] = fy_variable(audit->game->terms, variable);
    const fy_term *head = fy_compound(audit->game->terms, rule->relation->name, count, shared);
    return (fy_rule_trial){fy_audit_rule(audit, rule, head, goals->items + first, end - first), obstacle->call, rule,
                           .verdict = fy_within(fy_common(enclosed, outside), bound) ? FY_NOT_SEEN : FY_CANNOT_TELL};
}

/* Only a call or a ground test means the same without the goals around it. */
static bool stands_alone(const fy_goal *goal) {
    if (goal->kind == FY_GOAL_CALL)
        return !goal->relation->has_cut || goal->term->ground;
    return goal->kind == FY_GOAL_NOT && goal->parts[0]->kind == FY_GOAL_CALL && goal->parts[0]->term->ground;
}

/* Lowering joins a findall and the later goal that measures its list. This names the measure, or is NULL. */
static const char *measure_of(const fy_goal *goal) {
    static const char *const measures[] = {
        [FY_COUNT_OF] = "length", [FY_SUM_OF] = "sum", [FY_MAX_OF] = "maximum", [FY_MIN_OF] = "minimum"};
    if (fy_goal_is_one_call(goal)) {
        const char *measure = NULL;
        for (size_t i = 0; i < goal->part_count && !measure; i++)
            measure = measure_of(goal->parts[i]);
        return measure;
    }
    if (goal->kind != FY_GOAL_AGGREGATE || goal->aggregate >= FY_COUNT(measures))
        return NULL;
    const fy_term *name = fy_functor(goal->term);
    bool collects = fy_term_is(name, "findall", 0) || fy_term_is(name, "bagof", 0) || fy_term_is(name, "setof", 0);
    return collects ? measures[goal->aggregate] : NULL;
}

/* Lowering may also copy later goals into the branches of a choice. */
static bool reaches_beyond(const fy_goal *goal, fy_span span) {
    bool beyond = goal->span.end > span.end;
    for (size_t i = 0; i < goal->part_count && !beyond; i++)
        beyond = reaches_beyond(goal->parts[i], span);
    return beyond;
}

/* A test that comes before its binder fails in a short prefix and yet holds in a longer one, so the obstacle is the
 * goal after the longest prefix that holds. */
static void judge(const fy_goal_list *goals, const fy_rule_trial *alone, const fy_rule_trial *prefixes,
                  fy_obstacle *obstacle) {
    for (size_t i = 0; i < goals->count; i++) {
        if (alone[i].verdict == FY_NOT_SEEN) {
            obstacle->goal = goals->items[i];
            obstacle->variables = mentions(obstacle->goal);
            return;
        }
    }
    size_t passed = goals->count;
    while (passed > 0 && prefixes[passed - 1].verdict != FY_SEEN)
        passed--;
    while (passed < goals->count && prefixes[passed].verdict == FY_CANNOT_TELL)
        passed++;
    if (passed == goals->count)
        return;
    obstacle->goal = goals->items[passed];
    obstacle->company = passed == 0 ? FY_ALONE : FY_WITH_EARLIER;
    for (size_t i = 0; i <= passed; i++) {
        obstacle->variables = fy_union(obstacle->variables, mentions(goals->items[i]));
        if (i < passed ? measure_of(goals->items[i]) != NULL : reaches_beyond(obstacle->goal, obstacle->goal->span))
            obstacle->company = FY_WITH_OTHERS;
    }
}

static fy_variables given_variables(const fy_audit *audit, const fy_obstacle *obstacle) {
    const fy_term *bindings[FY_MAX_VARIABLES] = {0};
    bool each_role = fy_trial_bindings(audit, obstacle->rule, obstacle->call, bindings);
    fy_variables given = each_role ? fy_variables_of(obstacle->rule->head->args[0]) : (fy_variables){0};
    for (uint32_t i = 0; i < obstacle->rule->variable_count; i++)
        if (bindings[i])
            fy_include(&given, i);
    return given;
}

static fy_status trial_goals(fy_audit *audit, const fy_goal_list *goals, fy_obstacle *obstacle) {
    const fy_rule *rule = obstacle->rule;
    fy_variables given = given_variables(audit, obstacle);
    bool depends_on_call = rule->relation->has_cut && !fy_is_keyword(&audit->game->program, rule->relation);
    if (depends_on_call && !fy_within(fy_variables_of(rule->head), given))
        return FY_OK;
    fy_rule_trial *trials = FY_NEW(&audit->arena, fy_rule_trial, 2 * goals->count);
    FY_NEED(trials, audit->error);
    fy_rule_trial *prefixes = trials + goals->count;
    for (size_t i = 0; i < goals->count; i++) {
        trials[i] = trial_part(audit, obstacle, goals, i, i + 1, given);
        prefixes[i] = trial_part(audit, obstacle, goals, 0, i + 1, given);
        if (!stands_alone(goals->items[i]))
            trials[i].verdict = FY_CANNOT_TELL;
    }
    FY_TRY(fy_try_rules(audit, trials, 2 * goals->count));
    judge(goals, trials, prefixes, obstacle);
    return FY_OK;
}

fy_status fy_find_obstacle(fy_audit *audit, const fy_rule *rule, const fy_term *call, fy_obstacle *obstacle) {
    *obstacle = (fy_obstacle){.rule = rule, .call = call};
    if (!rule->body)
        return FY_OK;
    fy_goal_list goals = {0};
    fy_status status =
        fy_goal_conjuncts(rule->body, &goals) ? trial_goals(audit, &goals, obstacle) : fy_out_of_memory(audit->error);
    free((void *)goals.items);
    return status;
}

/* With other values than those that the trials gave, the goal may well hold. */
static void add_values(const fy_audit *audit, const fy_obstacle *obstacle, fy_text *out) {
    const fy_term *bindings[FY_MAX_VARIABLES] = {0};
    fy_trial_bindings(audit, obstacle->rule, obstacle->call, bindings);
    fy_variables shown = fy_common(given_variables(audit, obstacle), obstacle->variables);
    const char *lead = " when";
    FY_EACH_VARIABLE (variable, &shown) {
        fy_text_format(out, "%s %s is %s", lead, obstacle->rule->variable_names[variable],
                       bindings[variable] ? fy_brief(bindings[variable], audit->game->program.syntax).text : "a role");
        lead = " and";
    }
}

void fy_note_obstacle(fy_audit *audit, fy_finding *finding, const fy_obstacle *obstacle) {
    static const char *const companies[] = {
        [FY_ALONE] = "",
        [FY_WITH_EARLIER] = " together with the conditions before it",
        [FY_WITH_OTHERS] = " together with the rule's other conditions",
    };
    const fy_goal *goal = obstacle->goal;
    if (!goal || goal->span.end == 0)
        return;
    fy_text note = {0};
    fy_text_add(&note, fy_quote(audit->game, goal->span).text);
    if (measure_of(goal))
        fy_text_format(&note, " never gives a list with the %s that the rule needs", measure_of(goal));
    else
        fy_text_add(&note, " never holds");
    fy_text_add(&note, companies[obstacle->company]);
    add_values(audit, obstacle, &note);
    fy_add_note(audit->findings, finding, goal->span, "%s", fy_text_string(&note));
    audit->findings->failed |= note.failed;
    fy_text_free(&note);
}
