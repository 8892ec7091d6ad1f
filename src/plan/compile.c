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

static fy_step *partial_step(compiler *self, fy_partial_step action, fy_span span, fy_step *next) {
    fy_step *step = new_step(self, FY_STEP_PARTIAL, span, next);
    step->partial = action;
    self->draft->uses_holes = true;
    return step;
}

/* A slot beyond the rule's, for a value that the next step takes. */
static const fy_term *spare_slot(compiler *self, uint32_t number) {
    uint32_t slot = self->draft->first_own_slot + self->rule->variable_count + number;
    self->draft->slot_count = FY_MAX(self->draft->slot_count, slot + 1);
    return fy_planner_keep(self->planner, fy_variable(self->planner->program->terms, slot));
}

/* Makes a hole of each of `wanted` that is neither bound nor partial. */
static fy_step *opening(compiler *self, fy_variables wanted, fy_variables bound, fy_variables partial, fy_span span,
                        fy_step *next) {
    fy_variables fresh = fy_without(wanted, fy_union(bound, partial));
    if (fy_within(fresh, (fy_variables){0}))
        return next;
    return filling(self, reading(self, partial_step(self, FY_OPEN, span, next), fresh), partial);
}

static fy_step *opening_for(compiler *self, const fy_subgoal *subgoal, fy_variables touched, fy_step *next) {
    return opening(self, touched, subgoal->setting.bound, subgoal->setting.partial, subgoal->goal->span, next);
}

static fy_step *unifying(compiler *self, fy_partial_step action, const fy_subgoal *subgoal, const fy_term *left,
                         const fy_term *right, fy_step *next) {
    fy_step *step = partial_step(self, action, subgoal->goal->span, next);
    set_terms(self, step, (const fy_term *[]){left, right}, 2);
    return filling(self, step, fy_rewritten_by(subgoal, subgoal->part_count ? subgoal->gives : subgoal->mentions));
}

static fy_step *exporting(compiler *self, const fy_term *value, const fy_term *spare, fy_span span, fy_step *next) {
    fy_step *step = partial_step(self, FY_EXPORT, span, next);
    set_terms(self, step, &value, 1);
    set_slots(self, step, &(uint16_t){spare ? (uint16_t)spare->variable : 0}, 1);
    return step;
}

static fy_step *requiring(compiler *self, fy_variables needed, fy_variables bound, fy_span span, fy_step *next) {
    if (fy_within(needed, bound))
        return next;
    return reading(self, partial_step(self, FY_REQUIRE_GROUND, span, next), fy_without(needed, bound));
}

/* Follows `goal`, and leaves in `spare` a value that may have holes. */
static fy_step *handing_on(compiler *self, const fy_subgoal *goal, const fy_term *value, const fy_term *spare,
                           fy_step *next) {
    fy_step *step = exporting(self, value, spare, goal->goal->span, next);
    return opening(self, fy_variables_of(value), goal->outlook.bound, goal->outlook.partial, goal->goal->span, step);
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

static fy_step *calling(compiler *self, const fy_subgoal *subgoal, fy_call_site site, bool before_cut, fy_step *next) {
    fy_require_plan(self->planner, site.callee);
    self->draft->uses_holes |= site.callee->uses_holes;
    self->draft->uses_dif |= site.callee->uses_dif && site.callee->openness;
    fy_step *step = call_step(self, &site, subgoal->goal->span, next);
    if (site.callee->listing == FY_PROOFS && site.callee->relation->may_loop)
        step->kind = FY_STEP_PROVE;
    step->urgent = before_cut || (step->kind == FY_STEP_CALL && self->draft->procedure->listing == FY_PROOFS);
    if (site.fallback) {
        fy_require_plan(self->planner, site.fallback);
        site.callee = site.fallback;
        step->otherwise = call_step(self, &site, subgoal->goal->span, next);
    }
    return self->draft->open ? step : fy_inlined(self->planner, step);
}

static fy_step *compile_open_call(compiler *self, const fy_subgoal *subgoal, fy_call_site *site, bool before_cut,
                                  fy_step *next) {
    const fy_procedure *callee = site->callee;
    const fy_term *given = fy_tuple_of(self->planner, callee, site->parts, false);
    const fy_term *answer = fy_tuple_of(self->planner, callee, site->parts, true);
    const fy_term *there = site->parts[fy_pattern_width(callee)] = spare_slot(self, 0);
    const fy_term *back = site->parts[fy_pattern_width(callee) + 1] = spare_slot(self, 1);
    if (fy_planner_failed(self->planner))
        return NULL;
    next = calling(self, subgoal, *site, before_cut, unifying(self, FY_IMPORT, subgoal, answer, back, next));
    return exporting(self, given, there, subgoal->goal->span, next);
}

/* The answers go to spare slots, and are unified from there. */
static fy_step *compile_lookup(compiler *self, const fy_subgoal *subgoal, fy_call_site *site, bool before_cut,
                               fy_step *next) {
    fy_terms *terms = self->planner->program->terms;
    const fy_procedure *callee = site->callee;
    const fy_term *sides[2][FY_MAX_VARIABLES], *tuples[2];
    for (uint32_t i = 0; i < callee->output_count; i++) {
        sides[0][i] = site->parts[callee->outputs[i]];
        sides[1][i] = site->parts[callee->outputs[i]] = spare_slot(self, i);
    }
    for (size_t i = 0; i < 2; i++)
        tuples[i] = callee->output_count == 1
                        ? sides[i][0]
                        : fy_planner_keep(self->planner,
                                          fy_compound(terms, fy_atom(terms, "tuple"), callee->output_count, sides[i]));
    if (fy_planner_failed(self->planner))
        return NULL;
    return calling(self, subgoal, *site, before_cut, unifying(self, FY_UNIFY, subgoal, tuples[0], tuples[1], next));
}

static fy_step *compile_call(compiler *self, const fy_subgoal *subgoal, bool before_cut, fy_step *next) {
    fy_call_site site;
    if (!fy_call_site_of(self->draft, subgoal, &subgoal->setting, &site))
        return NULL;
    if (!subgoal->open)
        return calling(self, subgoal, site, before_cut, next);
    return (site.callee->openness ? compile_open_call : compile_lookup)(self, subgoal, &site, before_cut, next);
}

/* Two terms that differ but could still be made equal are more than dif/2 can settle. */
static fy_step *compile_open_distinct(compiler *self, const fy_subgoal *subgoal, fy_step *next) {
    fy_span span = subgoal->goal->span;
    if (!fy_term_is(subgoal->term, "\\==", 2)) {
        fy_step *found = new_step(self, FY_STEP_FOUND, span, NULL);
        fy_step *test =
            new_step(self, FY_STEP_IF, span, requiring(self, subgoal->mentions, subgoal->setting.bound, span, NULL));
        test->inner = unifying(self, FY_UNIFY, subgoal, subgoal->term->args[0], subgoal->term->args[1], found);
        self->draft->uses_dif = true;
        test->otherwise = next;
        next = test;
    }
    return step_for(self, FY_STEP_DISTINCT, subgoal, next);
}

static fy_step *compile_open(compiler *self, const fy_subgoal *subgoal, bool before_cut, fy_step *next) {
    const fy_term *const *args = subgoal->term->args;
    fy_step *step;
    switch (subgoal->goal->kind) {
    case FY_GOAL_CALL:
        step = compile_call(self, subgoal, before_cut, next);
        break;
    case FY_GOAL_UNIFY:
        step = unifying(self, subgoal->goal == &fy_entry_goal ? FY_IMPORT : FY_UNIFY, subgoal, args[0], args[1], next);
        break;
    case FY_GOAL_BUILTIN:
        step = filling(self, partial_step(self, FY_SOLVE, subgoal->goal->span, next),
                       fy_rewritten_by(subgoal, subgoal->mentions));
        set_terms(self, step, args, subgoal->term->arity);
        step->builtin = subgoal->goal->builtin;
        step->form = fy_partial_form_of(step->builtin);
        step->counted = subgoal->setting.counting != FY_UNCOUNTED;
        break;
    case FY_GOAL_DISTINCT:
        return compile_open_distinct(self, subgoal, next);
    default:
        step = partial_step(self, fy_term_is(subgoal->term, "var", 1) ? FY_IS_HOLE : FY_HAS_HOLE, subgoal->goal->span,
                            next);
        set_terms(self, step, args, 1);
        break;
    }
    return opening_for(self, subgoal, subgoal->mentions, step);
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

/* One way through a choice. What only other ways bind becomes a hole. */
static fy_step *compile_way(compiler *self, const fy_subgoal *choice, const fy_subgoal *way, bool before_cut,
                            fy_step *next) {
    if (self->draft->open)
        next = opening(self, choice->outlook.partial, way->outlook.bound, way->outlook.partial, way->goal->span, next);
    return compile(self, way, before_cut, next);
}

static fy_step *compile_branches(compiler *self, const fy_subgoal *subgoal, bool before_cut, fy_step *next) {
    fy_step *rest = NULL;
    for (size_t i = subgoal->part_count; i-- > 0;) {
        fy_step *branch = compile_way(self, subgoal, &subgoal->parts[i], before_cut, next);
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
    fy_variables useful = self->draft->open ? subgoal->mentions : fy_common(subgoal->gives, subgoal->setting.live);
    bool binds = !fy_within(useful, subgoal->setting.bound);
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
        step->next = compile_way(self, subgoal, &subgoal->parts[1], before_cut, next);
    if (condition->outlook.certainty != FY_ALWAYS_HOLDS)
        step->otherwise = compile_way(self, subgoal, &subgoal->parts[2], before_cut, next);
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
    step->aggregate = subgoal->goal->aggregate;
    const fy_term *result = subgoal->open ? spare_slot(self, 0) : args[1];
    set_terms(self, step, &result, 1);
    if (subgoal->open && result) {
        set_slots(self, step, &(uint16_t){(uint16_t)result->variable}, 1);
        step->next = unifying(self, FY_IMPORT_EACH, subgoal, args[1], result, next);
        step->next = opening_for(self, subgoal, subgoal->gives, step->next);
        if (fy_keeps_holes(subgoal)) {
            set_terms(self, found, &result, 1);
            found = handing_on(self, inner, args[0], result, found);
        } else {
            found = requiring(self, inner->setting.live, inner->outlook.bound, subgoal->goal->span, found);
        }
    }
    step->inner = compile(self, inner, false, found);
    return step;
}

static fy_step *compile(compiler *self, const fy_subgoal *subgoal, bool before_cut, fy_step *next) {
    if (subgoal->outlook.certainty == FY_ALWAYS_HOLDS)
        return next;
    if (subgoal->outlook.certainty == FY_NEVER_HOLDS && !subgoal->cuts)
        return NULL;
    if (subgoal->open && subgoal->part_count == 0)
        return compile_open(self, subgoal, before_cut, next);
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
    case FY_GOAL_IS_FREE: /* Certain, unless it is open. */
        break;
    }
    return NULL;
}

fy_step *fy_compile(fy_draft *draft) {
    compiler self = {.planner = draft->planner, .rule = draft->rule, .draft = draft};
    fy_step *answer = new_step(&self, FY_STEP_ANSWER, FY_NOWHERE, NULL);
    draft->slot_count = draft->first_own_slot + draft->rule->variable_count;
    if (draft->procedure->openness) {
        const fy_term *tuple = spare_slot(&self, 0);
        set_terms(&self, answer, &tuple, 1);
        answer = handing_on(&self, &draft->body, draft->answer[0], tuple, answer);
    } else {
        set_terms(&self, answer, draft->answer, draft->procedure->output_count);
        if (draft->open)
            answer = requiring(&self, draft->answered, draft->body.outlook.bound, FY_NOWHERE, answer);
    }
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
