/* Turns a literal into the pattern and mode that name its procedure. */
#include "plan/draft.h"

typedef struct {
    fy_planner *planner;
    const fy_subgoal *call;
    const fy_setting *setting;
    fy_variables wanted;
    bool open;
    fy_variables partial;      /* Of an open call: the variables of the arguments that may have holes. */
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
    uint32_t number = mode == FY_WANTED || mode == FY_FREE ? 0 : self->count;
    while (number < self->count && self->site->parts[number] != part)
        number++;
    if (number == FY_MAX_VARIABLES - (self->open ? 2 : 0))
        return too_large(self);
    self->site->parts[number] = part;
    self->mode[number] = mode;
    self->count += number == self->count;
    return fy_variable(self->planner->program->terms, number);
}

static const fy_term *abstract(abstraction *self, const fy_term *term, uint32_t depth) {
    if (self->open && depth > 0 && fy_overlap(fy_variables_of(term), self->partial))
        return placeholder(self, term, FY_PARTIAL);
    if (term->kind == FY_VARIABLE) {
        if (fy_has(&self->setting->bound, term->variable))
            return placeholder(self, term, FY_GIVEN);
        if (!fy_has(&self->wanted, term->variable))
            return placeholder(self, term, FY_IGNORED);
        return placeholder(self, term, self->open ? FY_FREE : FY_WANTED);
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

/* Facts that are all different have one proof each. */
static bool is_set(const fy_planner *planner, const fy_relation *relation) {
    if (relation->tabling != FY_UNTABLED || relation->rules.count == 0)
        return true;
    return relation->only_facts && planner->statics->tables[relation->index].rows.count == relation->rules.count;
}

static fy_listing listing_for(const fy_draft *draft, const fy_relation *callee, const fy_setting *setting) {
    if (setting->counting != FY_UNCOUNTED)
        return is_set(draft->planner, callee) ? FY_INSTANCES : FY_PROOFS;
    const fy_procedure *caller = draft->procedure;
    bool unsettled = caller->listing == FY_BEST || caller->listing == FY_PROVISIONAL;
    return unsettled && callee->component == caller->relation->component ? FY_PROVISIONAL : FY_ANSWERS;
}

/* A free variable that occurs twice is a hole too. An argument that has one is partial as a whole. */
static fy_variables partial_in(const fy_term *literal, const fy_setting *setting) {
    fy_variables partial = setting->partial, before = {0}, seen = {0};
    fy_tally_variables(literal, &seen, &partial);
    partial = fy_without(partial, setting->bound);
    while (!fy_within(partial, before)) {
        before = partial;
        for (uint32_t i = 0; i < literal->arity; i++) {
            fy_variables inside = fy_without(fy_variables_of(literal->args[i]), setting->bound);
            if (fy_overlap(inside, partial))
                partial = fy_union(partial, inside);
        }
    }
    return partial;
}

const fy_term *fy_tuple_of(fy_planner *planner, const fy_procedure *procedure, const fy_term *const *parts,
                           bool answer) {
    fy_terms *terms = planner->program->terms;
    const fy_term *args[FY_MAX_VARIABLES];
    size_t count = 0;
    for (uint32_t slot = 0; procedure->mode[slot]; slot++)
        if (procedure->mode[slot] == FY_PARTIAL || (answer && procedure->mode[slot] == FY_FREE))
            args[count++] = parts ? parts[slot] : fy_variable(terms, slot);
    return fy_planner_keep(planner, fy_compound(terms, fy_atom(terms, "tuple"), count, args));
}

bool fy_call_site_of(const fy_draft *draft, const fy_subgoal *call, const fy_setting *setting, fy_call_site *site) {
    fy_planner *planner = draft->planner;
    abstraction self = {.planner = planner,
                        .call = call,
                        .setting = setting,
                        .wanted = fy_union(setting->live, setting->partial),
                        .site = site};
    fy_variables seen = {0};
    fy_tally_variables(call->term, &seen, &self.wanted);

    fy_request request = {.relation = call->goal->relation, .mode = self.mode};
    request.listing = listing_for(draft, request.relation, setting);
    request.ordered = setting->ordered && !fy_within(fy_common(seen, self.wanted), setting->bound);
    bool stored = fy_stored_rows(planner, &request);
    self.constants_are_inputs = stored && call->term->arity < FY_MAX_VARIABLES;
    /* Rows that are stored, or are the best of a table, are asked for in full and then unified. */
    request.open = self.open = call->open && !stored && !fy_is_moded(request.relation);
    if (self.open)
        self.partial = partial_in(call->term, setting);
    request.pattern = fy_planner_keep(planner, abstract(&self, call->term, 0));
    free((void *)self.stack.items);
    if (self.open) {
        self.mode[self.count] = FY_GIVEN;
        self.mode[self.count + 1] = FY_WANTED;
    }
    site->callee = request.pattern ? fy_procedure_for(planner, &request) : NULL;
    site->fallback = NULL;
    if (site->callee && request.listing == FY_PROOFS && request.relation->may_loop &&
        setting->counting == FY_COUNTED_HERE) {
        request.listing = FY_INSTANCES;
        site->fallback = fy_procedure_for(planner, &request);
    }
    return site->callee && !fy_planner_failed(planner);
}

/* A set is counted by all of its arguments, unless its rules leave some open. */
static fy_procedure *set_behind(fy_planner *planner, const fy_procedure *procedure) {
    char mode[FY_MAX_VARIABLES + 1] = {0};
    for (size_t slot = 0; procedure->mode[slot]; slot++)
        mode[slot] = procedure->mode[slot] == FY_GIVEN ? FY_GIVEN : FY_WANTED;
    fy_request request = {procedure->relation, procedure->pattern, mode, procedure->ordered,
                          .open = procedure->openness};
    fy_procedure *set = procedure->openness ? NULL : fy_procedure_for(planner, &request);
    request.mode = procedure->mode;
    return !set || set->progress == FY_UNSAFE ? fy_procedure_for(planner, &request) : set;
}

/* The best value is found with the moded argument free, whatever the caller knows of it. */
static fy_procedure *table_behind(fy_planner *planner, const fy_procedure *procedure) {
    fy_terms *terms = planner->program->terms;
    const fy_term *pattern = procedure->pattern;
    uint32_t width = (uint32_t)strlen(procedure->mode);
    if (width == FY_MAX_VARIABLES) {
        fy_fail(&planner->failure, FY_LIMIT, procedure->relation->table_span,
                "a call of this table has too many parts that vary");
        return NULL;
    }
    const fy_term **args =
        fy_arena_copy(&planner->arena, (const void *)pattern->args, pattern->arity, sizeof(const fy_term *));
    if (args)
        args[procedure->relation->moded_argument] = fy_variable(terms, width);
    pattern = args ? fy_compound(terms, pattern->functor, pattern->arity, args) : NULL;
    if (!pattern)
        return fy_planner_keep(planner, NULL);
    fy_variables used = fy_variables_of(pattern);
    char mode[FY_MAX_VARIABLES + 1] = {0};
    memset(mode, FY_IGNORED, width);
    FY_EACH_VARIABLE (slot, &used)
        mode[slot] = procedure->mode[slot] == FY_GIVEN ? FY_GIVEN : FY_WANTED;
    return fy_procedure_for(planner, &(fy_request){procedure->relation, pattern, mode, .listing = FY_BEST});
}

fy_procedure *fy_source_of(fy_planner *planner, const fy_procedure *procedure) {
    if (procedure->listing == FY_INSTANCES)
        return set_behind(planner, procedure);
    bool selects = !procedure->only_rule && fy_is_moded(procedure->relation) && procedure->listing != FY_BEST;
    return selects ? table_behind(planner, procedure) : NULL;
}
