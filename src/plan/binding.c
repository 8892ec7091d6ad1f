/* Binding analysis: whether a goal can run with the variables that are bound, and what it binds in turn. */
#include "plan/draft.h"

#include <assert.h>
#include <math.h>

/* Bounds the time spent on one request, since nested choices are assessed again at each turn. */
enum { MOST_EFFORT = 50 * 1000 * 1000 };

bool fy_blame_unbound(fy_draft *draft, fy_span span, fy_variables needed, fy_variables bound) {
    fy_variables missing = fy_without(needed, bound);
    uint32_t slot = fy_next_variable(&missing, draft->first_own_slot);
    uint32_t variable = slot < FY_MAX_SLOTS ? slot - draft->first_own_slot : FY_MAX_VARIABLES;
    draft->blame = (fy_blame){draft->rule, span.end ? span : draft->rule->head_span, .variable = variable};
    return false;
}

static bool require(fy_draft *draft, const fy_subgoal *subgoal, fy_variables needed) {
    return fy_within(needed, subgoal->setting.bound) ||
           fy_blame_unbound(draft, subgoal->goal->span, needed, subgoal->setting.bound);
}

static bool can_rely_on(fy_draft *draft, fy_procedure *callee) {
    if (callee->progress == FY_UNSAFE) {
        draft->blame = callee->blame;
        return false;
    }
    callee->presumed_safe |= callee->progress != FY_PLANNED;
    return true;
}

bool fy_assess_site(fy_draft *draft, fy_subgoal *call, fy_call_site *site) {
    if (!fy_call_site_of(draft, call, &call->setting, site) || !can_rely_on(draft, site->callee) ||
        (site->fallback && !can_rely_on(draft, site->fallback)))
        return false;
    call->callee = site->callee;
    call->outlook.solutions = site->callee->answers;
    call->outlook.cost = site->callee->cost;
    return true;
}

static bool assess_call(fy_draft *draft, fy_subgoal *subgoal) {
    fy_call_site site;
    if (!fy_assess_site(draft, subgoal, &site))
        return false;
    const fy_procedure *callee = site.callee;
    for (uint32_t i = 0; i < callee->output_count; i++)
        fy_include(&subgoal->outlook.bound, site.parts[callee->outputs[i]]->variable);
    return true;
}

static bool assess_builtin(fy_draft *draft, fy_subgoal *subgoal) {
    const fy_builtin *builtin = subgoal->goal->builtin;
    bool runs = builtin->arity == 0;
    for (size_t i = FY_COUNT(builtin->modes); !runs && i-- > 0;) { /* Backwards, so that the first mode is blamed. */
        fy_variables needed = fy_variables_in(subgoal->term, builtin->modes[i]);
        runs = builtin->modes[i] && require(draft, subgoal, needed);
    }
    subgoal->outlook.solutions = fy_within(subgoal->mentions, subgoal->setting.bound) ? 0.5 : 2;
    subgoal->outlook.bound = fy_union(subgoal->outlook.bound, subgoal->mentions);
    return runs;
}

static bool assess_unify(fy_draft *draft, fy_subgoal *subgoal) {
    const fy_term *left = subgoal->term->args[0], *right = subgoal->term->args[1];
    subgoal->outlook.cost = 0.2;
    if (left == right) {
        subgoal->outlook.certainty = FY_ALWAYS_HOLDS;
        return true;
    }
    subgoal->outlook.solutions = 0.5;
    subgoal->outlook.bound = fy_union(subgoal->outlook.bound, subgoal->mentions);
    return require(draft, subgoal, fy_variables_of(left)) || require(draft, subgoal, fy_variables_of(right));
}

static bool assess_distinct(fy_draft *draft, fy_subgoal *subgoal) {
    subgoal->outlook.solutions = 0.85;
    subgoal->outlook.cost = 0.2;
    return require(draft, subgoal, subgoal->mentions);
}

static bool assess_is_free(fy_subgoal *subgoal) {
    assert(subgoal->term);
    const fy_term *term = subgoal->term->args[0];
    bool is_free = !fy_within(subgoal->mentions, subgoal->setting.bound) &&
                   (term->kind == FY_VARIABLE || !fy_term_is(subgoal->term, "var", 1));
    subgoal->outlook.certainty = is_free ? FY_ALWAYS_HOLDS : FY_NEVER_HOLDS;
    return true;
}

/* The setting of a goal whose bindings go no further. */
static fy_setting enclosed(const fy_setting *outside) {
    return (fy_setting){.bound = outside->bound, .partial = outside->partial, .blank = outside->blank};
}

static bool assess_not(fy_draft *draft, fy_subgoal *subgoal) {
    fy_subgoal *inner = &subgoal->parts[0];
    fy_setting setting = enclosed(&subgoal->setting);
    fy_variables bindable = subgoal->setting.bindable, ready = FY_USABLE(&setting);
    if (draft->open) /* Its caller may bind what the rule leaves open, and the test should wait for that. */
        bindable = fy_union(bindable, draft->answered);
    fy_variables awaited = subgoal->goal->strict ? subgoal->mentions : fy_common(subgoal->mentions, bindable);
    if (subgoal->goal->strict)
        ready = fy_union(ready, setting.partial);
    if (inner->goal->kind != FY_GOAL_IS_FREE && !fy_within(awaited, ready))
        return fy_blame_blank(draft, subgoal->goal->span, awaited, ready, setting.partial);
    if (!fy_assess(draft, inner, &setting))
        return false;
    if (inner->goal->kind == FY_GOAL_IS_FREE)
        subgoal->outlook.blank = inner->outlook.blank;
    else if (fy_overlap(subgoal->mentions, setting.partial))
        fy_note_need(draft, subgoal);
    if (inner->outlook.certainty != FY_SOMETIMES)
        subgoal->outlook.certainty = inner->outlook.certainty == FY_NEVER_HOLDS ? FY_ALWAYS_HOLDS : FY_NEVER_HOLDS;
    subgoal->outlook.solutions = draft->planner->relaxed ? 0.99 : 0.7;
    subgoal->outlook.cost += inner->outlook.cost;
    return true;
}

/* Adds one more way through a choice. All of them must bind the same live variables, or the choice has to wait,
 * unless those that are left out can be holes. */
static bool add_branch(fy_draft *draft, fy_subgoal *choice, const fy_outlook *branch) {
    fy_outlook *whole = &choice->outlook;
    whole->cost += branch->cost;
    if (branch->certainty == FY_NEVER_HOLDS)
        return true;
    if (draft->open)
        fy_join_partial(choice, branch);
    fy_variables so_far = whole->certainty == FY_NEVER_HOLDS ? branch->bound : whole->bound;
    fy_variables needed = fy_common(fy_union(so_far, branch->bound), choice->setting.live);
    whole->certainty = FY_SOMETIMES;
    whole->bound = fy_common(so_far, branch->bound);
    whole->solutions += branch->solutions;
    return draft->open || fy_within(needed, whole->bound) ||
           fy_blame_unbound(draft, choice->goal->span, needed, whole->bound);
}

static bool assess_or(fy_draft *draft, fy_subgoal *subgoal) {
    subgoal->outlook = fy_outlook_in(&subgoal->setting, FY_NEVER_HOLDS, 0, 0.2);
    for (fy_subgoal *part = subgoal->parts; part < subgoal->parts + subgoal->part_count; part++)
        if (!fy_assess(draft, part, &subgoal->setting) || !add_branch(draft, subgoal, &part->outlook))
            return false;
    if (fy_within(subgoal->mentions, subgoal->setting.bound))
        subgoal->outlook.solutions = fmin(subgoal->outlook.solutions, 0.95);
    return true;
}

static bool assess_if(fy_draft *draft, fy_subgoal *subgoal) {
    fy_subgoal *condition = &subgoal->parts[0], *then = &subgoal->parts[1], *otherwise = &subgoal->parts[2];
    fy_setting setting = subgoal->setting;
    setting.live = fy_union(setting.live, then->mentions);
    setting.counting = FY_UNCOUNTED;
    setting.ordered =
        !fy_within(draft->open ? condition->mentions : fy_common(condition->gives, setting.live), setting.bound);
    setting.committed = true;
    if (!fy_assess(draft, condition, &setting))
        return false;
    subgoal->outlook = fy_outlook_in(&subgoal->setting, FY_NEVER_HOLDS, 0, condition->outlook.cost);

    setting = subgoal->setting;
    fy_carry_on(&setting, &condition->outlook);
    if (condition->outlook.certainty != FY_NEVER_HOLDS &&
        !(fy_assess(draft, then, &setting) && add_branch(draft, subgoal, &then->outlook)))
        return false;
    setting = subgoal->setting;
    setting.blank = fy_common(setting.blank, condition->outlook.blank); /* It may have failed because one is filled. */
    return condition->outlook.certainty == FY_ALWAYS_HOLDS ||
           (fy_assess(draft, otherwise, &setting) && add_branch(draft, subgoal, &otherwise->outlook));
}

static bool assess_aggregate(fy_draft *draft, fy_subgoal *subgoal) {
    fy_subgoal *inner = &subgoal->parts[0];
    bool has_discriminator = subgoal->term->arity > 2;
    fy_setting setting = enclosed(&subgoal->setting);
    setting.ordered = subgoal->goal->aggregate == FY_BAG_OF;
    if (subgoal->goal->aggregate != FY_COUNT_OF || has_discriminator)
        setting.live = fy_variables_of(subgoal->term->args[0]);
    if (has_discriminator)
        setting.live = fy_union(setting.live, fy_variables_of(subgoal->term->args[2]));
    else if (subgoal->goal->aggregate == FY_COUNT_OF || subgoal->goal->aggregate == FY_SUM_OF || setting.ordered)
        setting.counting = FY_COUNTED_HERE;
    if (!fy_assess(draft, inner, &setting))
        return false;
    subgoal->outlook.cost += inner->outlook.cost;
    bool complete = inner->outlook.certainty == FY_NEVER_HOLDS || fy_within(setting.live, inner->outlook.bound);
    subgoal->open = draft->open && (!complete || fy_overlap(subgoal->gives, setting.partial));
    if (subgoal->open)
        return fy_assess_partial_result(draft, subgoal);
    subgoal->outlook.bound = fy_union(subgoal->outlook.bound, subgoal->gives);
    return complete || fy_blame_unbound(draft, subgoal->goal->span, setting.live, inner->outlook.bound);
}

static bool assess_by_kind(fy_draft *draft, fy_subgoal *subgoal) {
    switch (subgoal->goal->kind) {
    case FY_GOAL_CALL:
        return assess_call(draft, subgoal);
    case FY_GOAL_BUILTIN:
        return assess_builtin(draft, subgoal);
    case FY_GOAL_UNIFY:
        return assess_unify(draft, subgoal);
    case FY_GOAL_DISTINCT:
        return assess_distinct(draft, subgoal);
    case FY_GOAL_IS_FREE:
        return assess_is_free(subgoal);
    case FY_GOAL_AND:
        return fy_order_conjunction(draft, subgoal);
    case FY_GOAL_OR:
        return assess_or(draft, subgoal);
    case FY_GOAL_NOT:
        return assess_not(draft, subgoal);
    case FY_GOAL_IF:
        return assess_if(draft, subgoal);
    case FY_GOAL_AGGREGATE:
        return assess_aggregate(draft, subgoal);
    case FY_GOAL_CUT:
        break;
    }
    return true;
}

bool fy_assess(fy_draft *draft, fy_subgoal *subgoal, const fy_setting *setting) {
    if (++draft->planner->effort > MOST_EFFORT)
        fy_fail(&draft->planner->failure, FY_LIMIT, draft->rule->head_span, "this rule is too intricate to plan");
    if (fy_planner_failed(draft->planner))
        return false;
    subgoal->setting = *setting;
    subgoal->outlook = fy_outlook_in(setting, FY_SOMETIMES, 1, 1);
    subgoal->open = false;
    if (!draft->open || !subgoal->term || subgoal->part_count > 0)
        return assess_by_kind(draft, subgoal);
    if (subgoal->goal != &fy_entry_goal && !fy_overlap(subgoal->mentions, setting->partial) &&
        assess_by_kind(draft, subgoal))
        return true;
    subgoal->outlook = fy_outlook_in(setting, FY_SOMETIMES, 1, 1);
    subgoal->open = true;
    return fy_assess_partial(draft, subgoal);
}
