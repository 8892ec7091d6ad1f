/* Turns assessed subgoals into steps. It works backwards: each subgoal is given the step that follows it. */
#include "plan/draft.h"

typedef struct {
    fy_planner *planner;
    const fy_rule *rule;
    fy_draft *draft;
} compiler;

static fy_step *compile(compiler *self, const fy_subgoal *subgoal, bool before_cut, fy_step *next);

static fy_step *new_step(compiler *self, fy_step_kind kind, fy_span span, fy_step *next) {
    fy_step *step = fy_planner_keep(self->planner, FY_NEW(&self->planner->arena, fy_step, 1));
    step = step ? step : &self->planner->spare;
    *step = (fy_step){.kind = kind, .next = next, .rule = self->rule, .span = span.end ? span : self->rule->head_span};
    return step;
}

static void set_terms(compiler *self, fy_step *step, const fy_term *const *terms, uint32_t count) {
    void *copy = fy_arena_copy(&self->planner->arena, (const void *)terms, count, sizeof(const fy_term *));
    step->terms = fy_planner_keep(self->planner, copy);
    step->term_count = count;
}

static void set_slots(compiler *self, fy_step *step, const uint16_t *slots, uint32_t count) {
    step->slots = fy_planner_keep(self->planner, fy_arena_copy(&self->planner->arena, slots, count, sizeof *slots));
    step->slot_count = count;
}

static fy_step *filling(compiler *self, fy_step *step, fy_variables variables) {
    uint16_t slots[FY_MAX_SLOTS];
    uint32_t count = 0;
    FY_EACH_VARIABLE (slot, &variables)
        slots[count++] = (uint16_t)slot;
    set_slots(self, step, slots, count);
    return step;
}

static fy_step *reading(compiler *self, fy_step *step, fy_variables variables) {
    const fy_term *terms[FY_MAX_SLOTS];
    uint32_t count = 0;
    FY_EACH_VARIABLE (slot, &variables)
        terms[count++] = fy_planner_keep(self->planner, fy_variable(self->planner->program->terms, slot));
    set_terms(self, step, terms, count);
    return step;
}

/* A step over the subgoal's own arguments, which fills whatever the subgoal binds. */
static fy_step *step_for(compiler *self, fy_step_kind kind, const fy_subgoal *subgoal, fy_step *next) {
    fy_step *step = new_step(self, kind, subgoal->goal->span, next);
    set_terms(self, step, subgoal->term->args, subgoal->term->arity);
    return filling(self, step, fy_without(subgoal->outlook.bound, subgoal->setting.bound));
}

static fy_step *call_step(compiler *self, const fy_call_site *site, fy_span span, fy_step *next) {
    const fy_term *inputs[FY_MAX_VARIABLES];
    uint16_t outputs[FY_MAX_VARIABLES];
    fy_step *step = new_step(self, FY_STEP_CALL, span, next);
    step->callee = site->callee;
    for (uint32_t i = 0; i < site->callee->input_count; i++)
        inputs[i] = site->parts[site->callee->inputs[i]];
    for (uint32_t i = 0; i < site->callee->output_count; i++)
        outputs[i] = (uint16_t)site->parts[site->callee->outputs[i]]->variable;
    set_terms(self, step, inputs, site->callee->input_count);
    set_slots(self, step, outputs, site->callee->output_count);
    return step;
}

static fy_step *compile_call(compiler *self, const fy_subgoal *subgoal, bool before_cut, fy_step *next) {
    fy_call_site site;
    if (!fy_call_site_of(self->draft, subgoal, &subgoal->setting, &site))
        return NULL;
    fy_require_plan(self->planner, site.callee);
    fy_step *step = call_step(self, &site, subgoal->goal->span, next);
    if (site.callee->listing == FY_PROOFS && site.callee->relation->may_loop)
        step->kind = FY_STEP_PROVE;
    step->urgent = before_cut || (step->kind == FY_STEP_CALL && self->draft->procedure->listing == FY_PROOFS);
    if (site.fallback) {
        fy_require_plan(self->planner, site.fallback);
        site.callee = site.fallback;
        step->otherwise = call_step(self, &site, subgoal->goal->span, next);
    }
    return step;
}

static fy_step *compile_builtin(compiler *self, const fy_subgoal *subgoal, fy_step *next) {
    fy_step *step = step_for(self, FY_STEP_BUILTIN, subgoal, next);
    step->builtin = subgoal->goal->builtin;
    step->counted = subgoal->setting.counting != FY_UNCOUNTED;
    for (uint32_t i = 0; i < subgoal->term->arity; i++)
        step->known |= (uint8_t)(fy_within(fy_variables_of(subgoal->term->args[i]), subgoal->setting.bound) << i);
    return step;
}

static fy_step *compile_unify(compiler *self, const fy_subgoal *subgoal, fy_step *next) {
    const fy_term *const *sides = subgoal->term->args;
    bool left_known = fy_within(fy_variables_of(sides[0]), subgoal->setting.bound);
    bool right_known = fy_within(fy_variables_of(sides[1]), subgoal->setting.bound);
    int value = right_known && !(left_known && sides[0]->kind == FY_VARIABLE); /* A slot needs no building. */
    fy_step *step = step_for(self, FY_STEP_MATCH, subgoal, next);
    set_terms(self, step, (const fy_term *[]){sides[!value], sides[value]}, 2);
    return step;
}

static fy_step *compile_conjunction(compiler *self, const fy_subgoal *subgoal, bool before_cut, fy_step *next) {
    const fy_subgoal **order =
        fy_planner_keep(self->planner, FY_NEW(&self->draft->arena, const fy_subgoal *, subgoal->part_count));
    size_t count = 0;
    for (const fy_subgoal *part = subgoal->first; order && part; part = part->following)
        order[count++] = part;

    fy_variables live = subgoal->setting.live;
    while (count > 0) {
        const fy_subgoal *part = order[--count];
        if (part->merges) {
            fy_variables key = fy_without(fy_common(part->outlook.bound, live), subgoal->setting.bound);
            next = reading(self, new_step(self, FY_STEP_MERGE, part->goal->span, next), key);
        }
        next = compile(self, part, before_cut, next);
        live = fy_union(live, part->mentions);
        before_cut |= part->cuts;
    }
    return next;
}

static fy_step *compile_branches(compiler *self, const fy_subgoal *subgoal, bool before_cut, fy_step *next) {
    fy_step *rest = NULL;
    for (size_t i = subgoal->part_count; i-- > 0;) {
        fy_step *branch = compile(self, &subgoal->parts[i], before_cut, next);
        if (rest) {
            branch = new_step(self, FY_STEP_EITHER, subgoal->goal->span, branch);
            branch->otherwise = rest;
        }
        rest = branch;
    }
    return rest;
}

static fy_step *if_step(compiler *self, const fy_subgoal *subgoal, fy_step *then, fy_step *otherwise) {
    fy_step *step = new_step(self, FY_STEP_IF, subgoal->goal->span, then);
    step->otherwise = otherwise;
    step->inner = new_step(self, FY_STEP_FOUND, subgoal->goal->span, NULL);
    return step;
}

static fy_step *compile_or(compiler *self, const fy_subgoal *subgoal, bool before_cut, fy_step *next) {
    bool binds = !fy_within(fy_common(subgoal->gives, subgoal->setting.live), subgoal->setting.bound);
    if (!binds && subgoal->setting.counting == FY_UNCOUNTED && !subgoal->cuts && !subgoal->recursive &&
        subgoal->part_count > 1) {
        fy_step *test = if_step(self, subgoal, next, NULL); /* It binds nothing, so one solution is enough. */
        test->inner = compile_branches(self, subgoal, false, test->inner);
        return test;
    }
    return compile_branches(self, subgoal, before_cut, next);
}

static fy_step *compile_if(compiler *self, const fy_subgoal *subgoal, bool before_cut, fy_step *next) {
    const fy_subgoal *condition = &subgoal->parts[0];
    fy_step *step = if_step(self, subgoal, NULL, NULL);
    step->binds = condition->setting.ordered;
    step->inner = compile(self, condition, false, step->inner);
    if (condition->outlook.certainty != FY_NEVER_HOLDS)
        step->next = compile(self, &subgoal->parts[1], before_cut, next);
    if (condition->outlook.certainty != FY_ALWAYS_HOLDS)
        step->otherwise = compile(self, &subgoal->parts[2], before_cut, next);
    return step;
}

static fy_step *compile_not(compiler *self, const fy_subgoal *subgoal, fy_step *next) {
    fy_step *step = if_step(self, subgoal, NULL, next);
    step->inner = compile(self, &subgoal->parts[0], false, step->inner);
    return step;
}

static fy_step *compile_aggregate(compiler *self, const fy_subgoal *subgoal, fy_step *next) {
    const fy_subgoal *inner = &subgoal->parts[0];
    const fy_term *const *args = subgoal->term->args;
    bool has_discriminator = subgoal->term->arity > 2;
    bool needs_template = has_discriminator || subgoal->goal->aggregate != FY_COUNT_OF;
    const fy_term *identity[] = {needs_template ? args[0] : fy_nil(self->planner->program->terms),
                                 args[subgoal->term->arity - 1]};
    fy_step *found = new_step(self, FY_STEP_FOUND, subgoal->goal->span, NULL);
    set_terms(self, found, identity, 1 + has_discriminator);

    fy_step *step = step_for(self, FY_STEP_AGGREGATE, subgoal, next);
    set_terms(self, step, &args[1], 1);
    step->aggregate = subgoal->goal->aggregate;
    step->inner = compile(self, inner, false, found);
    return step;
}

static fy_step *compile(compiler *self, const fy_subgoal *subgoal, bool before_cut, fy_step *next) {
    if (subgoal->outlook.certainty == FY_ALWAYS_HOLDS)
        return next;
    if (subgoal->outlook.certainty == FY_NEVER_HOLDS && !subgoal->cuts)
        return NULL;
    switch (subgoal->goal->kind) {
    case FY_GOAL_CALL:
        return compile_call(self, subgoal, before_cut, next);
    case FY_GOAL_BUILTIN:
        return compile_builtin(self, subgoal, next);
    case FY_GOAL_UNIFY:
        return compile_unify(self, subgoal, next);
    case FY_GOAL_DISTINCT:
        return step_for(self, FY_STEP_DISTINCT, subgoal, next);
    case FY_GOAL_AND:
        return compile_conjunction(self, subgoal, before_cut, next);
    case FY_GOAL_OR:
        return compile_or(self, subgoal, before_cut, next);
    case FY_GOAL_NOT:
        return compile_not(self, subgoal, next);
    case FY_GOAL_IF:
        return compile_if(self, subgoal, before_cut, next);
    case FY_GOAL_AGGREGATE:
        return compile_aggregate(self, subgoal, next);
    case FY_GOAL_CUT:
        return new_step(self, FY_STEP_CUT, subgoal->goal->span, next);
    case FY_GOAL_IS_FREE: /* Always certain. */
        break;
    }
    return NULL;
}

fy_step *fy_compile(fy_draft *draft) {
    compiler self = {.planner = draft->planner, .rule = draft->rule, .draft = draft};
    fy_step *answer = new_step(&self, FY_STEP_ANSWER, FY_NOWHERE, NULL);
    set_terms(&self, answer, draft->answer, draft->procedure->output_count);
    fy_step *first = compile(&self, &draft->body, false, answer);
    return fy_planner_failed(draft->planner) ? NULL : first;
}

static fy_variables slots_in_mode(const fy_procedure *procedure, char mode) {
    fy_variables slots = {0};
    for (uint32_t slot = 0; procedure->mode[slot]; slot++)
        if (procedure->mode[slot] == mode)
            fy_include(&slots, slot);
    return slots;
}

fy_step *fy_compile_forwarding(fy_planner *planner, const fy_procedure *procedure, fy_procedure *source,
                               const fy_rule *rule) {
    compiler self = {.planner = planner, .rule = rule};
    fy_call_site site = {.callee = source};
    for (uint32_t slot = 0; source->mode[slot]; slot++)
        site.parts[slot] = fy_planner_keep(planner, fy_variable(planner->program->terms, slot));
    if (fy_planner_failed(planner))
        return NULL;
    fy_variables found = slots_in_mode(source, FY_WANTED);
    fy_step *next =
        reading(&self, new_step(&self, FY_STEP_ANSWER, FY_NOWHERE, NULL), slots_in_mode(procedure, FY_WANTED));
    if (procedure->listing == FY_INSTANCES && source->ordered &&
        planner->relaxed) /* It has a row for each derivation. */
        next = reading(&self, new_step(&self, FY_STEP_MERGE, FY_NOWHERE, next), found);
    if (source->listing == FY_BEST) {
        uint32_t moded = source->relation->moded_argument;
        const fy_term *asked = procedure->pattern->args[moded];
        next = new_step(&self, FY_STEP_MATCH, FY_NOWHERE, next);
        set_terms(&self, next, (const fy_term *[]){asked, source->pattern->args[moded]}, 2);
        filling(&self, next, fy_without(fy_variables_of(asked), fy_union(found, slots_in_mode(procedure, FY_GIVEN))));
    }
    fy_step *first = call_step(&self, &site, FY_NOWHERE, next);
    first->urgent = fy_is_counted(procedure->listing);
    return fy_planner_failed(planner) ? NULL : first;
}
