/* Turns a literal into the pattern and mode that name its procedure. */
#include "plan/draft.h"

typedef struct {
    fy_planner *planner;
    const fy_subgoal *call;
    const fy_setting *setting;
    fy_variables wanted;
    bool constants_are_inputs; /* One index serves all the constants; rules are chosen by them instead. */
    fy_call_site *site;
    char mode[FY_MAX_VARIABLES + 1];
    uint32_t count;
    fy_term_vector stack;
} abstraction;

static const fy_term *too_large(abstraction *self) {
    fy_fail(&self->planner->failure, FY_LIMIT, self->call->goal->span, "this goal has too many parts that vary");
    return NULL;
}

static const fy_term *placeholder(abstraction *self, const fy_term *part, char mode) {
    uint32_t number = mode == FY_WANTED ? 0 : self->count;
    while (number < self->count && self->site->parts[number] != part)
        number++;
    if (number == FY_MAX_VARIABLES)
        return too_large(self);
    self->site->parts[number] = part;
    self->mode[number] = mode;
    self->count += number == self->count;
    return fy_variable(self->planner->program->terms, number);
}

static const fy_term *abstract(abstraction *self, const fy_term *term, uint32_t depth) {
    if (term->kind == FY_VARIABLE) {
        if (fy_has(&self->setting->bound, term->variable))
            return placeholder(self, term, FY_GIVEN);
        return placeholder(self, term, fy_has(&self->wanted, term->variable) ? FY_WANTED : FY_IGNORED);
    }
    if (term->ground && depth > 0 && self->constants_are_inputs)
        return placeholder(self, term, FY_GIVEN);
    if (term->ground && (depth > 0 || term->arity == 0))
        return term;
    if (depth > FY_MAX_TERM_DEPTH)
        return too_large(self);

    size_t base = self->stack.count;
    for (uint32_t i = 0; i < term->arity; i++) {
        const fy_term *arg = abstract(self, term->args[i], depth + 1);
        if (!arg || !FY_PUSH(&self->stack, arg))
            return NULL;
    }
    self->stack.count = base;
    return fy_compound(self->planner->program->terms, term->functor, term->arity, self->stack.items + base);
}

bool fy_call_site_of(fy_planner *planner, const fy_subgoal *call, const fy_setting *setting, fy_call_site *site) {
    abstraction self = {.planner = planner, .call = call, .setting = setting, .site = site};
    fy_variables seen = {0};
    self.wanted = fy_union(setting->live, setting->counted);
    fy_tally_variables(call->term, &seen, &self.wanted);

    fy_request request = {.relation = call->goal->relation, .mode = self.mode};
    request.ordered = setting->ordered && !fy_within(fy_common(seen, self.wanted), setting->bound);
    self.constants_are_inputs =
        fy_stored_rows(planner, request.relation, request.ordered) && call->term->arity < FY_MAX_VARIABLES;
    request.pattern = fy_planner_keep(planner, abstract(&self, call->term, 0));
    free((void *)self.stack.items);
    site->callee = request.pattern ? fy_procedure_for(planner, &request) : NULL;
    return site->callee != NULL;
}
