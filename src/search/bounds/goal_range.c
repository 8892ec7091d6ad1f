/* Follows a goal's value back through the calls that pass it on, to the numbers that the rules and the start spell out.
 * Any one positive call that mentions a variable limits its values, so the rest of a body can be passed over. */
#include "search/bounds/endings.h"

#include "eval/relaxed.h"
#include "syntax/pattern.h"

enum { DEEPEST_PATH = 8, MOST_PLACES = 256 };

typedef struct {
    const fy_term *functor;
    uint32_t arity, argument;
} step;

/* The way down to a subterm. */
typedef struct {
    step steps[DEEPEST_PATH];
    size_t count;
} path;

/* A subterm of each row of a relation. */
typedef struct {
    const fy_relation *relation;
    uint32_t argument;
    path within;
} place;

typedef struct {
    const fy_program *program;
    const fy_term_vector *start;
    FY_VECTOR(place) places; /* Those that the value may come from, with room for MOST_PLACES. */
    fy_goal_range range;
} tracer;

static bool same_place(const place *left, const place *right) {
    bool same = left->relation == right->relation && left->argument == right->argument &&
                left->within.count == right->within.count;
    for (size_t i = 0; same && i < left->within.count; i++) {
        step one = left->within.steps[i], other = right->within.steps[i];
        same = one.functor == other.functor && one.arity == other.arity && one.argument == other.argument;
    }
    return same;
}

static void add_place(tracer *self, const place *added) {
    for (size_t i = 0; i < self->places.count; i++)
        if (same_place(&self->places.items[i], added))
            return;
    if (self->places.count < MOST_PLACES)
        self->places.items[self->places.count++] = *added;
    else
        self->range = FY_ANY_GOAL;
}

/* Extends *way down to the variable. False if it is absent, or too deep. */
static bool find_variable(const fy_term *term, const fy_term *variable, path *way) {
    if (term == variable || term->ground || way->count == DEEPEST_PATH)
        return term == variable;
    for (uint32_t i = 0; i < term->arity; i++) {
        way->steps[way->count++] = (step){term->functor, term->arity, i};
        if (find_variable(term->args[i], variable, way))
            return true;
        way->count--;
    }
    return false;
}

static bool find_in_call(const fy_goal *call, const fy_term *variable, place *found) {
    *found = (place){.relation = call->relation};
    for (; found->argument < call->term->arity; found->argument++)
        if (find_variable(call->term->args[found->argument], variable, &found->within))
            return true;
    return false;
}

/* The ground term that a unification equates the variable with, or NULL. */
static const fy_term *equated(const fy_goal *goal, const fy_term *variable) {
    const fy_term *const *sides = goal->term->args;
    const fy_term *other = sides[0] == variable ? sides[1] : sides[1] == variable ? sides[0] : NULL;
    return other && other->ground ? other : NULL;
}

/* Whether every solution of the goal takes the variable from something that can be followed. */
static bool limits(const fy_goal *goal, const fy_term *variable) {
    if (goal->kind == FY_GOAL_CALL)
        return find_in_call(goal, variable, &(place){0});
    if (goal->kind == FY_GOAL_UNIFY)
        return equated(goal, variable);
    if (goal->kind == FY_GOAL_IF)
        return limits(goal->parts[1], variable) && limits(goal->parts[2], variable);
    if (goal->kind != FY_GOAL_AND && goal->kind != FY_GOAL_OR)
        return false;
    size_t limiting = 0;
    for (size_t i = 0; i < goal->part_count; i++)
        limiting += limits(goal->parts[i], variable);
    return goal->kind == FY_GOAL_AND ? limiting > 0 : limiting == goal->part_count;
}

/* A table of facts is the surest part to follow, since it leads to no arithmetic. */
static const fy_goal *best_limit(const fy_goal *conjunction, const fy_term *variable) {
    const fy_goal *best = NULL;
    for (size_t i = 0; i < conjunction->part_count; i++) {
        const fy_goal *part = conjunction->parts[i];
        bool table = part->kind == FY_GOAL_CALL && part->relation->scope == FY_STATIC && part->relation->only_facts;
        if ((!best || table) && limits(part, variable))
            best = part;
    }
    return best;
}

static void trace_term(tracer *self, const fy_term *term, const step *steps, size_t count, const fy_goal *body);

/* The goal limits the variable, and the steps lead on from there to the value. */
static void trace_variable(tracer *self, const fy_term *variable, const step *steps, size_t count,
                           const fy_goal *goal) {
    place source;
    if (goal->kind == FY_GOAL_UNIFY) {
        trace_term(self, equated(goal, variable), steps, count, NULL);
    } else if (goal->kind == FY_GOAL_AND) {
        trace_variable(self, variable, steps, count, best_limit(goal, variable));
    } else if (goal->kind != FY_GOAL_CALL) {
        for (size_t i = goal->kind == FY_GOAL_IF; i < goal->part_count; i++)
            trace_variable(self, variable, steps, count, goal->parts[i]);
    } else if (find_in_call(goal, variable, &source) && source.within.count + count <= DEEPEST_PATH) {
        for (size_t i = 0; i < count; i++)
            source.within.steps[source.within.count++] = steps[i];
        add_place(self, &source);
    } else {
        self->range = FY_ANY_GOAL;
    }
}

/* `body`, which may be NULL, binds the term's variables. */
static void trace_term(tracer *self, const fy_term *term, const step *steps, size_t count, const fy_goal *body) {
    for (; count > 0 && term->kind == FY_COMPOUND && term->functor == steps->functor && term->arity == steps->arity;
         count--)
        term = term->args[steps++->argument];
    int goal;
    if (term->kind == FY_VARIABLE && body && limits(body, term))
        trace_variable(self, term, steps, count, body);
    else if (term->kind == FY_VARIABLE)
        self->range = FY_ANY_GOAL;
    else if (count == 0 && fy_score_value(term, &goal))
        fy_goal_range_include(&self->range, goal);
}

static void trace_place(tracer *self, const place *source) {
    const fy_relation *const *keywords = self->program->keywords, *relation = source->relation;
    const path *within = &source->within;
    if (relation == keywords[FY_TRUE]) {
        for (size_t i = 0; i < self->start->count; i++)
            trace_term(self, self->start->items[i], within->steps, within->count, NULL);
        relation = keywords[FY_NEXT];
    } else if (relation == keywords[FY_DOES]) {
        relation = keywords[source->argument == 0 ? FY_ROLE : FY_LEGAL];
    }
    for (size_t i = 0; i < relation->rules.count; i++) {
        const fy_rule *rule = relation->rules.items[i];
        trace_term(self, rule->head->args[source->argument], within->steps, within->count, rule->body);
    }
}

bool fy_goal_range_in_rules(const fy_game *game, const fy_term_vector *start, size_t role, fy_goal_range *range) {
    tracer self = {.program = &game->program, .start = start};
    if (!FY_RESERVE(&self.places, (size_t)MOST_PLACES))
        return false;
    const fy_rule_vector *rules = &game->program.keywords[FY_GOAL]->rules;
    for (size_t i = 0; i < rules->count; i++)
        if (fy_may_unify(rules->items[i]->head->args[0], game->roles.items[role]))
            trace_term(&self, rules->items[i]->head->args[1], NULL, 0, rules->items[i]->body);
    for (size_t i = 0; i < self.places.count; i++)
        trace_place(&self, &self.places.items[i]);
    free(self.places.items);
    *range = self.range;
    return true;
}
