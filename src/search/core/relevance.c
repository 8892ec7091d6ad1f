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
    fy_error *error;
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

static fy_status add_call(tracer *self, const fy_relation *relation, const fy_term *literal) {
    uint32_t *count = &self->call_counts[relation->index];
    bool many = *count >= MOST_CALLS_OF_A_RELATION;
    bool of_fact = relation == self->program->keywords[FY_TRUE] || relation == self->program->keywords[FY_NEXT];
    const fy_term *call = outline(self->program->terms, literal, many ? of_fact : DEEPEST_ARGUMENT);
    fy_map_entry *entry = call ? fy_map_insert(&self->seen, (uint64_t)(relation->index + 1) << 32 | call->id) : NULL;
    FY_NEED(entry, self->error);
    if (entry->index++ > 0)
        return FY_OK;
    ++*count;
    FY_NEED(FY_PUSH(&self->pending, (pending_call){relation, call}), self->error);
    return FY_OK;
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

static fy_status follow_goal(tracer *self, const fy_goal *goal, const fy_term *const *bindings) {
    if (goal->kind == FY_GOAL_CALL)
        return add_call(self, goal->relation, fy_substitute(self->program->terms, goal->term, bindings));
    for (size_t i = 0; i < goal->part_count; i++)
        FY_TRY(follow_goal(self, goal->parts[i], bindings));
    return FY_OK;
}

/* `call` may be NULL. */
static fy_status follow_rule(tracer *self, const fy_rule *rule, const fy_term *call) {
    const fy_term *bindings[FY_MAX_VARIABLES] = {0};
    if (call && !has_goal(rule->body, SEEING_OTHER_BINDINGS))
        bind_head(rule->head, call, bindings);
    return rule->body ? follow_goal(self, rule->body, bindings) : FY_OK;
}

static fy_status follow_call(tracer *self, pending_call pending) {
    const fy_relation *relation = pending.relation;
    const fy_term *call = pending.literal;
    const fy_relation *next = self->program->keywords[FY_NEXT];
    if (relation == self->program->keywords[FY_TRUE]) {
        if (matters(self->relevance, call->args[0], covers))
            return FY_OK;
        FY_NEED(FY_PUSH(&self->relevance->patterns, call->args[0]), self->error);
        return add_call(self, next, fy_compound(self->program->terms, next->name, 1, call->args));
    }
    for (size_t i = 0; relation->scope != FY_STATIC && i < relation->rules.count; i++) {
        const fy_rule *rule = relation->rules.items[i];
        if (fy_may_unify(rule->head, call) || has_goal(rule->body, CUTS))
            FY_TRY(follow_rule(self, rule, call));
    }
    return FY_OK;
}

static fy_status follow_pending(tracer *self) {
    while (self->pending.count > 0)
        FY_TRY(follow_call(self, self->pending.items[--self->pending.count]));
    return FY_OK;
}

static fy_status follow_rules(tracer *self, fy_keyword keyword, size_t count, bool (*wanted)(const fy_rule *rule)) {
    for (size_t i = 0; i < count; i++) {
        const fy_rule *rule = self->program->keywords[keyword]->rules.items[i];
        if (!wanted || wanted(rule) || has_goal(rule->body, CUTS))
            FY_TRY(follow_rule(self, rule, NULL));
    }
    return follow_pending(self);
}

/* Whether a rule of goal/2 could give 100, to judge by its head. */
static bool may_win(const fy_rule *rule) {
    const fy_term *value = rule->head->args[1];
    return value->kind == FY_VARIABLE || (value->kind == FY_INTEGER && value->value >= FY_WIN);
}

/* The facts that winning adds are counted and then dropped. A cut matters only ahead of a rule that may win. */
static fy_status follow_winning(tracer *self) {
    const fy_rule_vector *rules = &self->program->keywords[FY_GOAL]->rules;
    size_t count = rules->count, known = self->relevance->patterns.count;
    while (count > 0 && !may_win(rules->items[count - 1]))
        count--;
    FY_TRY(follow_rules(self, FY_GOAL, count, may_win));
    self->relevance->decides_winning = self->relevance->patterns.count == known;
    self->relevance->patterns.count = known;
    return FY_OK;
}

static bool gives_only_relevant(const fy_relevance *relevance, const fy_relation *source) {
    for (size_t i = 0; i < source->rules.count; i++)
        if (!matters(relevance, source->rules.items[i]->head->args[0], fy_may_unify))
            return false;
    return true;
}

static fy_status follow_play(tracer *self, bool with_goals) {
    static const fy_keyword keywords[] = {FY_TERMINAL, FY_LEGAL, FY_GOAL};
    for (size_t i = 0; i < FY_COUNT(keywords) - !with_goals; i++)
        FY_TRY(follow_rules(self, keywords[i], self->program->keywords[keywords[i]]->rules.count, NULL));
    return follow_winning(self);
}

/* Adds the facts that one rule depends on or, if that is NULL, those that play does. */
static fy_status trace(const fy_program *program, const fy_rule *rule, bool with_goals, fy_relevance *relevance,
                       fy_error *error) {
    tracer self = {program, relevance, .call_counts = FY_ALLOCATE(uint32_t, program->relations.count), error};
    FY_NEED(self.call_counts, error);
    fy_status status = rule ? follow_rule(&self, rule, NULL) : follow_play(&self, with_goals);
    if (status == FY_OK)
        status = follow_pending(&self);
    free(self.call_counts);
    free(self.pending.items);
    fy_map_free(&self.seen);
    return status;
}

fy_status fy_find_relevance(const fy_program *program, bool with_goals, fy_relevance *relevance, fy_error *error) {
    FY_TRY(trace(program, NULL, with_goals, relevance, error));
    relevance->total = gives_only_relevant(relevance, program->keywords[FY_INIT]) &&
                       gives_only_relevant(relevance, program->keywords[FY_NEXT]);
    return FY_OK;
}

fy_status fy_relevance_add_rule(const fy_program *program, fy_relevance *relevance, const fy_rule *rule,
                                fy_error *error) {
    return trace(program, rule, false, relevance, error);
}

fy_status fy_relevance_decides(const fy_program *program, const fy_relevance *relevance, const fy_rule *rule,
                               bool *decides, fy_error *error) {
    fy_relevance wider = {0};
    FY_NEED(FY_ASSIGN(&wider.patterns, &relevance->patterns), error);
    fy_status status = fy_relevance_add_rule(program, &wider, rule, error);
    *decides = wider.patterns.count == relevance->patterns.count;
    free((void *)wider.patterns.items);
    return status;
}

static bool ignores(const void *relevance, const fy_term *fact) {
    return !matters(relevance, fact, covers);
}

fy_fact_filter fy_relevance_filter(const fy_relevance *relevance) {
    return (fy_fact_filter){relevance->total ? NULL : ignores, relevance};
}
