/* Calls are followed with what is known of their arguments, so that a frame rule such as `next(F) :- true(F)` does not
 * make every fact depend on every other. */
#include "search/core/relevance.h"

#include "search/bounds/endings.h"
#include "syntax/pattern.h"

/* Beyond these, arguments are forgotten. That keeps the number of calls finite, and small. */
enum { DEEPEST_ARGUMENT = 3, MOST_CALLS_OF_A_RELATION = 64 };

/* Sets of kinds of goal. What one of the second does for one binding depends on what it could do for others. */
enum { CUTS = 1 << FY_GOAL_CUT, SEEING_OTHER_BINDINGS = CUTS | 1 << FY_GOAL_IF | 1 << FY_GOAL_AGGREGATE };

typedef struct {
    const fy_relation *relation;
    const fy_term *literal;
} pending_call;

typedef struct {
    const fy_program *program;
    fy_relevance *relevance;
    FY_VECTOR(pending_call) pending;
    fy_map seen;
    uint32_t *call_counts; /* By relation. */
} tracer;

static bool covers(const fy_term *pattern, const fy_term *term) {
    if (pattern == term || pattern->kind == FY_VARIABLE)
        return true;
    if (pattern->kind != FY_COMPOUND || pattern->arity != term->arity || pattern->functor != term->functor)
        return false;
    for (uint32_t i = 0; i < pattern->arity; i++)
        if (!covers(pattern->args[i], term->args[i]))
            return false;
    return true;
}

static bool matters(const fy_relevance *relevance, const fy_term *fact,
                    bool (*fits)(const fy_term *, const fy_term *)) {
    for (size_t i = 0; i < relevance->patterns.count; i++)
        if (fits(relevance->patterns.items[i], fact))
            return true;
    return false;
}

/* The term down to `depth`, with one variable in place of all variables and of whatever is deeper. */
static const fy_term *outline(fy_terms *terms, const fy_term *term, int depth) {
    if (!term || (term->kind != FY_VARIABLE && term->arity == 0 && depth >= 0))
        return term;
    if (term->kind == FY_VARIABLE || depth < 0)
        return fy_variable(terms, 0);
    const fy_term **args = FY_ALLOCATE(const fy_term *, term->arity);
    for (uint32_t i = 0; args && i < term->arity; i++)
        args[i] = outline(terms, term->args[i], depth - 1);
    const fy_term *result = args ? fy_compound(terms, term->functor, term->arity, args) : NULL;
    free((void *)args);
    return result;
}

static bool add_call(tracer *self, const fy_relation *relation, const fy_term *literal) {
    uint32_t *count = &self->call_counts[relation->index];
    bool many = *count >= MOST_CALLS_OF_A_RELATION;
    bool of_fact = relation == self->program->keywords[FY_TRUE] || relation == self->program->keywords[FY_NEXT];
    const fy_term *call = outline(self->program->terms, literal, many ? of_fact : DEEPEST_ARGUMENT);
    fy_map_entry *entry = call ? fy_map_insert(&self->seen, (uint64_t)(relation->index + 1) << 32 | call->id) : NULL;
    if (!entry || entry->index++ > 0)
        return entry != NULL;
    ++*count;
    return FY_PUSH(&self->pending, (pending_call){relation, call});
}

/* Gives the head's variables what the call knows about them. */
static void bind_head(const fy_term *head, const fy_term *call, const fy_term **bindings) {
    if (head->kind == FY_VARIABLE && call->kind != FY_VARIABLE)
        bindings[head->variable] = call;
    for (uint32_t i = 0; head->arity == call->arity && i < head->arity; i++)
        bind_head(head->args[i], call->args[i], bindings);
}

static bool has_goal(const fy_goal *goal, unsigned kinds) {
    bool has = goal && (kinds >> goal->kind & 1);
    for (size_t i = 0; goal && i < goal->part_count && !has; i++)
        has = has_goal(goal->parts[i], kinds);
    return has;
}

static bool follow_goal(tracer *self, const fy_goal *goal, const fy_term *const *bindings) {
    if (goal->kind == FY_GOAL_CALL)
        return add_call(self, goal->relation, fy_substitute(self->program->terms, goal->term, bindings));
    for (size_t i = 0; i < goal->part_count; i++)
        if (!follow_goal(self, goal->parts[i], bindings))
            return false;
    return true;
}

/* `call` may be NULL. */
static bool follow_rule(tracer *self, const fy_rule *rule, const fy_term *call) {
    const fy_term *bindings[FY_MAX_VARIABLES] = {0};
    if (call && !has_goal(rule->body, SEEING_OTHER_BINDINGS))
        bind_head(rule->head, call, bindings);
    return !rule->body || follow_goal(self, rule->body, bindings);
}

static bool follow_call(tracer *self, pending_call pending) {
    const fy_relation *relation = pending.relation;
    const fy_term *call = pending.literal;
    const fy_relation *next = self->program->keywords[FY_NEXT];
    if (relation == self->program->keywords[FY_TRUE])
        return matters(self->relevance, call->args[0], covers) ||
               (FY_PUSH(&self->relevance->patterns, call->args[0]) &&
                add_call(self, next, fy_compound(self->program->terms, next->name, 1, call->args)));
    for (size_t i = 0; relation->scope != FY_STATIC && i < relation->rules.count; i++) {
        const fy_rule *rule = relation->rules.items[i];
        if ((fy_may_unify(rule->head, call) || has_goal(rule->body, CUTS)) && !follow_rule(self, rule, call))
            return false;
    }
    return true;
}

static bool follow_pending(tracer *self) {
    while (self->pending.count > 0)
        if (!follow_call(self, self->pending.items[--self->pending.count]))
            return false;
    return true;
}

static bool follow_rules(tracer *self, fy_keyword keyword, size_t count, bool (*wanted)(const fy_rule *rule)) {
    for (size_t i = 0; i < count; i++) {
        const fy_rule *rule = self->program->keywords[keyword]->rules.items[i];
        if ((!wanted || wanted(rule) || has_goal(rule->body, CUTS)) && !follow_rule(self, rule, NULL))
            return false;
    }
    return follow_pending(self);
}

/* Whether a rule of goal/2 could give 100, to judge by its head. */
static bool may_win(const fy_rule *rule) {
    const fy_term *value = rule->head->args[1];
    return value->kind == FY_VARIABLE || (value->kind == FY_INTEGER && value->value >= FY_WIN);
}

/* The facts that winning adds are counted and then dropped. A cut matters only ahead of a rule that may win. */
static bool follow_winning(tracer *self) {
    const fy_rule_vector *rules = &self->program->keywords[FY_GOAL]->rules;
    size_t count = rules->count, known = self->relevance->patterns.count;
    while (count > 0 && !may_win(rules->items[count - 1]))
        count--;
    bool complete = follow_rules(self, FY_GOAL, count, may_win);
    self->relevance->decides_winning = self->relevance->patterns.count == known;
    self->relevance->patterns.count = known;
    return complete;
}

static bool gives_only_relevant(const fy_relevance *relevance, const fy_relation *source) {
    for (size_t i = 0; i < source->rules.count; i++)
        if (!matters(relevance, source->rules.items[i]->head->args[0], fy_may_unify))
            return false;
    return true;
}

static bool follow_keyword(tracer *self, fy_keyword keyword) {
    return follow_rules(self, keyword, self->program->keywords[keyword]->rules.count, NULL);
}

static tracer start_tracer(const fy_program *program, fy_relevance *relevance) {
    return (tracer){
        .program = program, .relevance = relevance, .call_counts = FY_ALLOCATE(uint32_t, program->relations.count)};
}

static void free_tracer(tracer *self) {
    free(self->call_counts);
    free(self->pending.items);
    fy_map_free(&self->seen);
}

bool fy_find_relevance(const fy_program *program, bool with_goals, fy_relevance *relevance) {
    tracer self = start_tracer(program, relevance);
    bool traced = self.call_counts && follow_keyword(&self, FY_TERMINAL) && follow_keyword(&self, FY_LEGAL) &&
                  (!with_goals || follow_keyword(&self, FY_GOAL)) && follow_winning(&self);
    relevance->total = gives_only_relevant(relevance, program->keywords[FY_INIT]) &&
                       gives_only_relevant(relevance, program->keywords[FY_NEXT]);
    free_tracer(&self);
    return traced;
}

bool fy_relevance_decides(const fy_program *program, const fy_relevance *relevance, const fy_rule *rule,
                          bool *decides) {
    fy_relevance wider = {0};
    tracer self = start_tracer(program, &wider);
    bool traced = self.call_counts && FY_ASSIGN(&wider.patterns, &relevance->patterns) &&
                  follow_rule(&self, rule, NULL) && follow_pending(&self);
    *decides = wider.patterns.count == relevance->patterns.count;
    free((void *)wider.patterns.items);
    free_tracer(&self);
    return traced;
}

static bool ignores(const void *relevance, const fy_term *fact) {
    return !matters(relevance, fact, covers);
}

fy_fact_filter fy_relevance_filter(const fy_relevance *relevance) {
    return (fy_fact_filter){relevance->total ? NULL : ignores, relevance};
}
