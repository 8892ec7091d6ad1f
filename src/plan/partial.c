/* Binding analysis for goals that meet or make partial terms. It is hopeful: a goal may run if its variables might be
 * known by then, and is checked when it does. Only what is sure to be unknown makes a rule unsafe. */
#include "plan/draft.h"

#include "builtin/solve.h"

enum { COST = 20 }; /* Of such a goal, where an ordinary one costs 1. */

bool fy_blame_blank(fy_draft *draft, fy_span span, fy_variables needed, fy_variables usable, fy_variables partial) {
    fy_blame_unbound(draft, span, needed, usable);
    draft->blame.is_blank = fy_within(needed, fy_union(usable, partial));
    return false;
}

/* The goal may bind the `touched` variables. It is sure to make some ground, and to leave holes in others. */
static void settle(fy_subgoal *subgoal, fy_variables touched, fy_variables grounded, fy_variables blank) {
    const fy_setting *setting = &subgoal->setting;
    fy_outlook *outlook = &subgoal->outlook;
    outlook->bound = fy_union(setting->bound, grounded);
    outlook->partial = fy_without(fy_rewritten_by(subgoal, touched), outlook->bound);
    /* Holes may be shared, so whatever fills one might fill any. */
    blank = fy_overlap(touched, setting->partial) ? (fy_variables){0} : fy_union(setting->blank, blank);
    outlook->blank = fy_common(blank, outlook->partial);
    outlook->cost += COST;
}

static bool is_fresh(const fy_setting *setting, const fy_term *term) {
    return term->kind == FY_VARIABLE && !fy_has(&setting->bound, term->variable) &&
           !fy_has(&setting->partial, term->variable);
}

static void raise_doubt(fy_draft *draft, fy_doubt doubt) {
    draft->doubt = FY_MAX(draft->doubt, doubt);
}

void fy_note_need(fy_draft *draft, const fy_subgoal *subgoal) {
    const fy_setting *setting = &subgoal->setting;
    draft->needs_values = true;
    if (!fy_overlap(subgoal->mentions, fy_without(setting->partial, setting->blank)))
        raise_doubt(draft, FY_SOME_DOUBT);
}

static bool assess_unify(fy_subgoal *subgoal) {
    const fy_variables nothing = {0}, all = subgoal->mentions, bound = subgoal->setting.bound;
    const fy_term *const *sides = subgoal->term->args;
    if (subgoal->goal == &fy_entry_goal)
        settle(subgoal, all, nothing, nothing);
    else if (fy_within(fy_variables_of(sides[0]), bound) || fy_within(fy_variables_of(sides[1]), bound))
        settle(subgoal, all, all, nothing);
    else
        settle(subgoal, all, nothing, all);
    return true;
}

static bool assess_distinct(fy_draft *draft, fy_subgoal *subgoal) {
    const fy_setting *setting = &subgoal->setting;
    fy_variables ready = fy_union(setting->bound, setting->partial);
    if (fy_within(subgoal->mentions, ready))
        fy_note_need(draft, subgoal);
    return fy_within(subgoal->mentions, ready) ||
           fy_blame_unbound(draft, subgoal->goal->span, subgoal->mentions, ready);
}

fy_variables fy_variables_in(const fy_term *call, unsigned arguments) {
    fy_variables variables = {0};
    for (uint32_t i = 0; i < call->arity; i++)
        if (arguments >> i & 1)
            fy_tally_variables(call->args[i], &variables, &variables);
    return variables;
}

static bool has_mode_within(const fy_subgoal *subgoal, fy_variables known) {
    const uint8_t *modes = subgoal->goal->builtin->modes;
    for (size_t i = 0; i < FY_COUNT(subgoal->goal->builtin->modes) && modes[i]; i++)
        if (fy_within(fy_variables_in(subgoal->term, modes[i]), known))
            return true;
    return false;
}

/* Whether the form can run without guessing the length of a list that nothing has touched. */
static bool has_shape(const fy_subgoal *subgoal, const fy_partial_form *form) {
    const fy_setting *setting = &subgoal->setting;
    unsigned shapeless = 0;
    for (uint32_t i = 0; i < form->arity; i++) {
        size_t length;
        const fy_term *end =
            form->lists >> i & 1 ? fy_list_end(subgoal->term->args[i], &length) : subgoal->term->args[i];
        shapeless |= (unsigned)is_fresh(setting, end) << i;
    }
    unsigned needed = form->lists | form->subjects ? form->lists | form->subjects : ARG1;
    const uint8_t *modes = subgoal->goal->builtin->modes;
    for (size_t i = 0; i < FY_COUNT(subgoal->goal->builtin->modes) && modes[i]; i++)
        if ((modes[i] & needed & shapeless) == 0)
            return true;
    return form->sizes && fy_within(fy_variables_in(subgoal->term, form->sizes), FY_USABLE(setting));
}

/* These try ever longer lists, which ends if only one solution is wanted. */
static bool may_guess(const fy_subgoal *subgoal) {
    return subgoal->setting.committed &&
           (fy_term_is(subgoal->term, "length", 2) || fy_term_is(subgoal->term, "member", 2));
}

/* Whether it only gives new names to parts of one blank list, and so fills nothing in. */
static bool only_selects(const fy_subgoal *subgoal, const fy_partial_form *form) {
    const fy_setting *setting = &subgoal->setting;
    unsigned others = 0;
    for (uint32_t i = 0; i < form->arity; i++) {
        const fy_term *arg = subgoal->term->args[i];
        if ((form->sizes >> i & 1) || is_fresh(setting, arg))
            continue;
        if (++others > 1 || arg->kind != FY_VARIABLE || !fy_has(&setting->blank, arg->variable))
            return false;
    }
    return form->lists != 0;
}

static bool assess_builtin(fy_draft *draft, fy_subgoal *subgoal) {
    const fy_setting *setting = &subgoal->setting;
    const fy_partial_form *form = fy_partial_form_of(subgoal->goal->builtin);
    if (!(form ? has_shape(subgoal, form) : has_mode_within(subgoal, FY_USABLE(setting)))) {
        fy_variables needed = fy_variables_in(subgoal->term, subgoal->goal->builtin->modes[0]);
        if (!may_guess(subgoal))
            return fy_blame_blank(draft, subgoal->goal->span, needed, FY_USABLE(setting), setting->partial);
        bool deepens = fy_term_is(subgoal->term, "length", 2); /* That is how Prolog looks for the shortest list. */
        raise_doubt(draft, deepens ? FY_SOME_DOUBT : FY_GRAVE_DOUBT);
        draft->endless |= !deepens;
    }
    bool runs_anyway = has_mode_within(subgoal, setting->bound);
    if (!runs_anyway && (!form || form->arity == 1))
        fy_note_need(draft, subgoal);
    fy_variables grounded = !form || runs_anyway ? subgoal->mentions : fy_variables_in(subgoal->term, form->sizes);
    settle(subgoal, subgoal->mentions, grounded, fy_variables_in(subgoal->term, form && form->sizes ? form->makes : 0));
    if (form && only_selects(subgoal, form))
        subgoal->outlook.blank = fy_common(fy_union(setting->blank, subgoal->mentions), subgoal->outlook.partial);
    return true;
}

/* Whether an open procedure calls itself with nothing but its own inputs. */
static bool repeats_call(const fy_draft *draft, const fy_call_site *site) {
    const fy_procedure *callee = site->callee;
    bool same = callee == draft->procedure && !strchr(callee->mode, FY_PARTIAL);
    for (uint32_t i = 0; same && i + 1 < callee->input_count; i++)
        same = site->parts[callee->inputs[i]]->kind == FY_VARIABLE &&
               site->parts[callee->inputs[i]]->variable == callee->inputs[i];
    return same;
}

static void inherit_doubt(fy_draft *draft, const fy_subgoal *call, const fy_call_site *site) {
    const fy_procedure *callee = site->callee;
    bool all_free = !fy_overlap(call->mentions, call->setting.partial);
    draft->endless |= callee->endless || (!callee->relation->pure && repeats_call(draft, site));
    if (callee->needs_values)
        fy_note_need(draft, call);
    if (all_free && (callee->endless || (callee->needs_values && strchr(callee->mode, FY_PARTIAL))))
        raise_doubt(draft, FY_GRAVE_DOUBT);
}

static bool assess_call(fy_draft *draft, fy_subgoal *subgoal) {
    fy_call_site site;
    if (!fy_assess_site(draft, subgoal, &site))
        return false;
    if (site.callee->openness)
        inherit_doubt(draft, subgoal, &site);
    fy_variables grounded = {0}, blank = {0};
    for (uint32_t slot = 0; site.callee->mode[slot]; slot++) {
        fy_openness left = site.callee->openness ? site.callee->openness[slot] : FY_GROUND;
        if (site.callee->mode[slot] == FY_IGNORED || (site.callee->openness && slot >= fy_pattern_width(site.callee)))
            continue;
        fy_variables *set = left == FY_GROUND ? &grounded : &blank;
        if (left != FY_MAYBE_PARTIAL)
            fy_tally_variables(site.parts[slot], set, set);
    }
    settle(subgoal, subgoal->mentions, grounded, blank);
    return true;
}

bool fy_is_constraint(const fy_subgoal *subgoal) {
    if (!subgoal->open || subgoal->goal->kind != FY_GOAL_CALL)
        return subgoal->open && subgoal->goal->kind == FY_GOAL_DISTINCT && fy_term_is(subgoal->term, "dif", 2);
    const fy_procedure *callee = subgoal->callee;
    return callee->uses_dif && !subgoal->sensitive && !strchr(callee->mode, FY_FREE) &&
           fy_within(subgoal->outlook.bound, subgoal->setting.bound);
}

bool fy_assess_partial(fy_draft *draft, fy_subgoal *subgoal) {
    switch (subgoal->goal->kind) {
    case FY_GOAL_CALL:
        return assess_call(draft, subgoal);
    case FY_GOAL_BUILTIN:
        return assess_builtin(draft, subgoal);
    case FY_GOAL_UNIFY:
        return assess_unify(subgoal);
    case FY_GOAL_DISTINCT:
        return assess_distinct(draft, subgoal);
    default: /* Having asked whether a variable is free, a rule knows what it is doing. */
        subgoal->outlook.blank = (fy_variables){0};
        return true;
    }
}

/* A collected list may hold partial terms. A variable that is named but never bound is more likely a slip. */
bool fy_assess_partial_result(fy_draft *draft, fy_subgoal *aggregate) {
    const fy_subgoal *inner = &aggregate->parts[0];
    fy_variables open = fy_without(inner->setting.live, inner->outlook.bound),
                 refused = fy_without(open, FY_USABLE(&inner->outlook));
    if (inner->outlook.certainty == FY_NEVER_HOLDS)
        open = refused = (fy_variables){0};
    bool keeps_holes = fy_keeps_holes(aggregate);
    FY_EACH_VARIABLE (slot, &refused) {
        bool named = slot < draft->first_own_slot || !draft->rule->variable_names ||
                     draft->rule->variable_names[slot - draft->first_own_slot][0] != '_';
        if (!keeps_holes || (named && !fy_has(&inner->outlook.partial, slot)))
            return fy_blame_blank(draft, aggregate->goal->span, open, FY_USABLE(&inner->outlook),
                                  inner->outlook.partial);
    }
    fy_variables nothing = {0}, result = aggregate->gives;
    settle(aggregate, result, keeps_holes ? nothing : result, nothing);
    return true;
}

void fy_join_partial(fy_subgoal *choice, const fy_outlook *branch) {
    fy_outlook *whole = &choice->outlook;
    const fy_outlook *so_far = whole->certainty == FY_NEVER_HOLDS ? branch : whole;
    fy_variables before = fy_union(so_far->bound, so_far->partial), here = fy_union(branch->bound, branch->partial);
    fy_variables valued = fy_common(fy_union(before, here), choice->setting.live);
    fy_variables blank = fy_union(fy_union(so_far->blank, branch->blank), fy_without(valued, fy_common(before, here)));
    whole->partial = fy_without(valued, fy_common(so_far->bound, branch->bound));
    whole->blank = fy_common(blank, whole->partial);
}

void fy_note_openness(fy_draft *draft, fy_procedure *procedure) {
    const fy_outlook *outlook = &draft->body.outlook;
    for (uint32_t slot = 0, arg = 0; outlook->certainty != FY_NEVER_HOLDS && procedure->mode[slot]; slot++) {
        if (procedure->mode[slot] != FY_PARTIAL && procedure->mode[slot] != FY_FREE)
            continue;
        fy_variables variables = fy_variables_of(draft->answer[0]->args[arg++]);
        bool is_blank = procedure->mode[slot] == FY_FREE && !fy_within(variables, FY_USABLE(outlook));
        fy_raise_openness(draft->planner, procedure, slot,
                          is_blank                               ? FY_BLANK
                          : fy_within(variables, outlook->bound) ? FY_GROUND
                                                                 : FY_MAYBE_PARTIAL);
    }
}

void fy_raise_openness(fy_planner *planner, fy_procedure *procedure, uint32_t slot, fy_openness openness) {
    if (openness <= procedure->openness[slot])
        return;
    procedure->openness[slot] = openness;
    planner->misled |= procedure->presumed_safe;
}
