/* Instantiates a rule for one call. Unification happens here, once, so that run time seldom does more than match. */
#include "plan/draft.h"

#include "syntax/pattern.h"

/* A partly known term passes from a call into the rule's body only if it is small, so that procedures stay few. */
enum { LARGEST_PASSED_TERM = 24 };

typedef struct {
    fy_draft *draft;
    fy_terms *terms;
    fy_variables given;
    const fy_term *aliases[FY_MAX_SLOTS];
    const fy_term *meanings[FY_MAX_VARIABLES]; /* Of the rule's variables, over slots. */
    const fy_term *entry;                      /* The term of the fy_entry_goal, or NULL. */
    fy_term_vector equations;                  /* What is left of unification for run time. */
} instance;

static const fy_goal equation_goal = {.kind = FY_GOAL_UNIFY};
const fy_goal fy_entry_goal = {.kind = FY_GOAL_UNIFY};
static const fy_goal conjunction_goal = {.kind = FY_GOAL_AND};

static const fy_term *resolve(instance *self, const fy_term *term) {
    for (const fy_term *before = NULL; term && term != before;) {
        before = term;
        term = fy_substitute(self->terms, term, self->aliases);
    }
    return fy_planner_keep(self->draft->planner, term);
}

static const fy_term *over_slots(instance *self, const fy_term *term) {
    return resolve(self, fy_substitute(self->terms, term, self->meanings));
}

static bool is_open(const instance *self, const fy_term *term) {
    return term->kind == FY_VARIABLE && !fy_has(&self->given, term->variable);
}

static bool try_alias(instance *self, const fy_term *variable, const fy_term *value) {
    if (!is_open(self, variable))
        return false;
    fy_variables inside = fy_variables_of(value);
    bool is_callers = variable->variable < self->draft->first_own_slot;
    bool worth_passing = !fy_within(inside, self->given) && value->size <= LARGEST_PASSED_TERM;
    if (fy_has(&inside, variable->variable) || !(is_callers || value->kind == FY_VARIABLE || worth_passing))
        return false;
    self->aliases[variable->variable] = value;
    return true;
}

static bool unify(instance *self, const fy_term *asked, const fy_term *head) {
    asked = resolve(self, asked);
    head = resolve(self, head);
    if (!asked || !head)
        return false;
    if (asked == head || try_alias(self, asked, head) || try_alias(self, head, asked))
        return true;
    if (asked->kind == FY_VARIABLE || head->kind == FY_VARIABLE) {
        const fy_term *equation =
            fy_compound(self->terms, fy_atom(self->terms, "="), 2, (const fy_term *[]){asked, head});
        return fy_planner_keep(self->draft->planner, equation && FY_PUSH(&self->equations, equation) ? equation : NULL);
    }
    if ((asked->ground && head->ground) || asked->arity != head->arity || asked->functor != head->functor)
        return false;
    for (uint32_t i = 0; i < asked->arity; i++)
        if (!unify(self, asked->args[i], head->args[i]))
            return false;
    return true;
}

static void tally_goal(instance *self, const fy_goal *goal, fy_variables *seen) {
    const fy_term *term = goal->term ? over_slots(self, goal->term) : NULL;
    if (term)
        fy_tally_variables(term, seen, seen);
    for (size_t i = 0; i < goal->part_count; i++)
        tally_goal(self, goal->parts[i], seen);
}

/* `X = f(Y)`, where X is new, only names a term that may be completed later. */
static void absorb_definitions(instance *self, const fy_goal *const *goals, size_t count) {
    fy_variables seen = self->entry ? fy_variables_of(self->entry) : (fy_variables){0};
    for (size_t i = 0; i < self->equations.count; i++)
        fy_tally_variables(self->equations.items[i], &seen, &seen);
    for (size_t i = 0; i < count; i++) {
        const fy_term *pair = goals[i]->kind == FY_GOAL_UNIFY ? over_slots(self, goals[i]->term) : NULL;
        for (int side = 0; pair && side < 2; side++) {
            const fy_term *name = pair->args[side];
            if (name->kind == FY_VARIABLE && !fy_has(&seen, name->variable) && try_alias(self, name, pair->args[!side]))
                break;
        }
        tally_goal(self, goals[i], &seen);
    }
}

static fy_variables builtin_outputs(const fy_builtin *builtin, const fy_term *call) {
    unsigned always_known = ~0U;
    for (size_t i = 0; i < FY_COUNT(builtin->modes) && builtin->modes[i]; i++)
        always_known &= builtin->modes[i];
    fy_variables outputs = {0};
    for (uint32_t i = 0; i < builtin->arity; i++)
        if (!(always_known >> i & 1))
            fy_tally_variables(call->args[i], &outputs, &outputs);
    return outputs;
}

static fy_variables given_by(const fy_goal *goal, const fy_term *term) {
    switch (goal->kind) {
    case FY_GOAL_CALL:
    case FY_GOAL_UNIFY:
        return fy_variables_of(term);
    case FY_GOAL_BUILTIN:
        return builtin_outputs(goal->builtin, term);
    case FY_GOAL_AGGREGATE:
        return fy_variables_of(term->args[1]);
    default:
        return (fy_variables){0};
    }
}

static fy_variables shaped_by(const fy_goal *goal, const fy_term *term) {
    const fy_partial_form *form = goal->kind == FY_GOAL_BUILTIN ? fy_partial_form_of(goal->builtin) : NULL;
    if (form)
        return fy_variables_in(term, form->makes);
    for (unsigned side = 0; goal->kind == FY_GOAL_UNIFY && side < 2; side++)
        if (term->args[side]->kind == FY_VARIABLE)
            return term->args[!side]->kind == FY_COMPOUND ? fy_variables_of(term->args[side]) : (fy_variables){0};
    return goal->kind == FY_GOAL_BUILTIN ? (fy_variables){0} : given_by(goal, term);
}

/* Sums up a subgoal from its term and its parts. */
static void describe(fy_subgoal *subgoal) {
    fy_goal_kind kind = subgoal->goal->kind;
    if (subgoal->term)
        subgoal->mentions = fy_variables_of(subgoal->term);
    for (size_t i = 0; i < subgoal->part_count; i++) {
        const fy_subgoal *part = &subgoal->parts[i];
        subgoal->mentions = fy_union(subgoal->mentions, part->mentions);
        subgoal->gives = fy_union(subgoal->gives, part->gives);
        subgoal->shapes = fy_union(subgoal->shapes, part->shapes);
        subgoal->generates |= part->generates;
        subgoal->cuts |= part->cuts;
        subgoal->sensitive |= part->sensitive;
        subgoal->impure |= part->impure;
        subgoal->recursive |= part->recursive;
    }
    subgoal->cuts |= kind == FY_GOAL_CUT;
    subgoal->sensitive |= kind == FY_GOAL_IF || kind == FY_GOAL_AGGREGATE || kind == FY_GOAL_IS_FREE;
    subgoal->impure |= subgoal->cuts || subgoal->sensitive || kind == FY_GOAL_BUILTIN;
    if (kind == FY_GOAL_CALL) {
        subgoal->sensitive = subgoal->goal->relation->has_cut;
        subgoal->impure = !subgoal->goal->relation->pure;
        subgoal->recursive = subgoal->goal->relation->recursive;
        subgoal->generates = subgoal->impure && (subgoal->recursive || subgoal->goal->relation->may_loop);
    }
    if (subgoal->term || kind == FY_GOAL_NOT) {
        subgoal->gives = subgoal->term ? given_by(subgoal->goal, subgoal->term) : (fy_variables){0};
        subgoal->shapes = subgoal->term ? shaped_by(subgoal->goal, subgoal->term) : (fy_variables){0};
    }
}

static bool make_parts(instance *self, fy_subgoal *subgoal, size_t count) {
    subgoal->part_count = count;
    subgoal->parts = FY_NEW(&self->draft->arena, fy_subgoal, count);
    return fy_planner_keep(self->draft->planner, subgoal->parts);
}

static bool make_subgoal(instance *self, const fy_goal *goal, fy_subgoal *subgoal) {
    subgoal->goal = goal;
    subgoal->term = goal->term ? over_slots(self, goal->term) : NULL;
    if ((goal->term && !subgoal->term) || !make_parts(self, subgoal, goal->part_count))
        return false;
    for (size_t i = 0; i < goal->part_count; i++)
        if (!make_subgoal(self, goal->parts[i], &subgoal->parts[i]))
            return false;
    describe(subgoal);
    return true;
}

static bool make_body(instance *self) {
    const fy_goal *const *goals = &self->draft->rule->body;
    size_t count = *goals ? 1 : 0;
    if (*goals && (*goals)->kind == FY_GOAL_AND) {
        count = (*goals)->part_count;
        goals = (*goals)->parts;
    }
    absorb_definitions(self, goals, count);

    fy_subgoal *body = &self->draft->body;
    body->goal = &conjunction_goal;
    if (self->entry && !FY_PUSH(&self->equations, self->entry))
        return fy_planner_keep(self->draft->planner, NULL);
    if (!make_parts(self, body, self->equations.count + count))
        return false;
    fy_subgoal *part = body->parts;
    for (size_t i = 0; i < self->equations.count; i++, part++) {
        const fy_term *equation = self->equations.items[i];
        *part =
            (fy_subgoal){equation == self->entry ? &fy_entry_goal : &equation_goal, .term = resolve(self, equation)};
        if (!part->term)
            return false;
        describe(part);
    }
    for (size_t i = 0; i < count; i++)
        if (!make_subgoal(self, goals[i], part++))
            return false;
    describe(body);
    return true;
}

static bool make_entry(instance *self) {
    const fy_procedure *procedure = self->draft->procedure;
    if (!strchr(procedure->mode, FY_PARTIAL))
        return true;
    const fy_term *sides[] = {fy_tuple_of(self->draft->planner, procedure, NULL, false),
                              fy_variable(self->terms, fy_pattern_width(procedure))};
    self->entry = resolve(self, fy_compound(self->terms, fy_atom(self->terms, "="), 2, sides));
    return self->entry != NULL;
}

static bool make_answer(instance *self) {
    const fy_procedure *procedure = self->draft->procedure;
    const fy_term **answer = FY_NEW(&self->draft->planner->arena, const fy_term *, procedure->output_count);
    for (uint32_t i = 0; answer && i < procedure->output_count; i++) {
        answer[i] = resolve(self, procedure->openness ? fy_tuple_of(self->draft->planner, procedure, NULL, true)
                                                      : fy_variable(self->terms, procedure->outputs[i]));
        if (answer[i])
            fy_tally_variables(answer[i], &self->draft->answered, &self->draft->answered);
    }
    self->draft->answer = fy_planner_keep(self->draft->planner, (const void *)answer);
    return !fy_planner_failed(self->draft->planner);
}

bool fy_instantiate(fy_draft *draft) {
    instance *self = fy_planner_keep(draft->planner, FY_NEW(&draft->arena, instance, 1));
    if (!self)
        return false;
    self->draft = draft;
    self->terms = draft->planner->program->terms;
    for (uint32_t i = 0; i < draft->procedure->input_count; i++)
        fy_include(&self->given, draft->procedure->inputs[i]);
    for (uint32_t i = 0; i < draft->rule->variable_count; i++)
        self->meanings[i] = fy_planner_keep(draft->planner, fy_variable(self->terms, draft->first_own_slot + i));

    bool applies = !fy_planner_failed(draft->planner) &&
                   unify(self, draft->procedure->pattern, over_slots(self, draft->rule->head)) && make_entry(self) &&
                   make_body(self) && make_answer(self);
    free((void *)self->equations.items);
    return applies;
}
