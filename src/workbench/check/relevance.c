/* Calls are followed with what is known of their arguments, so that a frame rule such as `next(F) :- true(F)` does not
 * make every fact depend on every other. */
#include "workbench/check/relevance.h"

#include "search/graph.h"
#include "syntax/pattern.h"
#include "workbench/check/calls.h"

/* Beyond these, arguments are forgotten. That keeps the number of calls finite, and small. */
enum { DEEPEST_ARGUMENT = 3, MOST_CALLS_OF_A_RELATION = 64 };

typedef struct {
    const fy_program *program;
    fy_relevance *relevance;
    fy_term_vector pending;
    fy_map seen;
    uint32_t *call_counts; /* By relation. */
    fy_goal_list calls;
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

static bool is_relevant(const fy_relevance *relevance, const fy_term *fact) {
    for (size_t i = 0; i < relevance->patterns.count; i++)
        if (covers(relevance->patterns.items[i], fact))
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
    fy_map_entry *entry = call ? fy_map_insert(&self->seen, FY_KEY(call)) : NULL;
    if (!entry || entry->index++ > 0)
        return entry != NULL;
    ++*count;
    return FY_PUSH(&self->pending, call);
}

/* Gives the head's variables what the call knows about them. */
static void bind_head(const fy_term *head, const fy_term *call, const fy_term **bindings) {
    if (head->kind == FY_VARIABLE && call->kind != FY_VARIABLE)
        bindings[head->variable] = call;
    for (uint32_t i = 0; head->arity == call->arity && i < head->arity; i++)
        bind_head(head->args[i], call->args[i], bindings);
}

/* Whether what the goal does for one binding depends on what it could do for others. */
static bool sees_other_bindings(const fy_goal *goal) {
    bool sees = goal->kind == FY_GOAL_CUT || goal->kind == FY_GOAL_IF || goal->kind == FY_GOAL_AGGREGATE;
    for (size_t i = 0; i < goal->part_count && !sees; i++)
        sees = sees_other_bindings(goal->parts[i]);
    return sees;
}

/* `call` may be NULL. */
static bool follow_rule(tracer *self, const fy_rule *rule, const fy_term *call) {
    if (!rule->body)
        return true;
    const fy_term *bindings[FY_MAX_VARIABLES] = {0};
    if (call && !sees_other_bindings(rule->body))
        bind_head(rule->head, call, bindings);
    self->calls.count = 0;
    bool complete = fy_goal_calls(rule->body, &self->calls);
    for (size_t i = 0; complete && i < self->calls.count; i++) {
        const fy_goal *goal = self->calls.items[i];
        complete = add_call(self, goal->relation, fy_substitute(self->program->terms, goal->term, bindings));
    }
    return complete;
}

static bool follow_call(tracer *self, const fy_term *call) {
    const fy_relation *relation = fy_program_relation(self->program, fy_functor(call), call->arity);
    const fy_relation *next = self->program->keywords[FY_NEXT];
    if (relation == self->program->keywords[FY_TRUE])
        return is_relevant(self->relevance, call->args[0]) ||
               (FY_PUSH(&self->relevance->patterns, call->args[0]) &&
                add_call(self, next, fy_compound(self->program->terms, next->name, 1, call->args)));
    for (size_t i = 0; relation->scope != FY_STATIC && i < relation->rules.count; i++) {
        const fy_rule *rule = relation->rules.items[i];
        if ((fy_may_unify(rule->head, call) || fy_goal_cuts(rule->body)) && !follow_rule(self, rule, call))
            return false;
    }
    return true;
}

static bool follow_rules(tracer *self, fy_keyword keyword, size_t count, bool (*wanted)(const fy_rule *rule)) {
    for (size_t i = 0; i < count; i++) {
        const fy_rule *rule = self->program->keywords[keyword]->rules.items[i];
        if ((!wanted || wanted(rule) || fy_goal_cuts(rule->body)) && !follow_rule(self, rule, NULL))
            return false;
    }
    while (self->pending.count > 0)
        if (!follow_call(self, self->pending.items[--self->pending.count]))
            return false;
    return true;
}

bool fy_rule_may_win(const fy_rule *rule) {
    const fy_term *value = rule->head->args[1];
    return value->kind == FY_VARIABLE || (value->kind == FY_INTEGER && value->value >= FY_WIN);
}

/* The facts that winning adds are counted and then dropped. A cut matters only ahead of a rule that may win. */
static bool follow_winning(tracer *self) {
    const fy_rule_vector *rules = &self->program->keywords[FY_GOAL]->rules;
    size_t count = rules->count, known = self->relevance->patterns.count;
    while (count > 0 && !fy_rule_may_win(rules->items[count - 1]))
        count--;
    bool complete = follow_rules(self, FY_GOAL, count, fy_rule_may_win);
    self->relevance->decides_winning = self->relevance->patterns.count == known;
    self->relevance->patterns.count = known;
    return complete;
}

bool fy_relevance_find(const fy_program *program, fy_relevance *relevance) {
    *relevance = (fy_relevance){0};
    tracer self = {.program = program, .relevance = relevance};
    self.call_counts = FY_ALLOCATE(uint32_t, program->relations.count);
    bool complete = self.call_counts &&
                    follow_rules(&self, FY_TERMINAL, program->keywords[FY_TERMINAL]->rules.count, NULL) &&
                    follow_rules(&self, FY_LEGAL, program->keywords[FY_LEGAL]->rules.count, NULL) &&
                    follow_winning(&self);
    free(self.call_counts);
    free((void *)self.pending.items);
    free((void *)self.calls.items);
    fy_map_free(&self.seen);
    return complete;
}

void fy_relevance_free(fy_relevance *relevance) {
    free((void *)relevance->patterns.items);
}

static bool ignores(const void *relevance, const fy_term *fact) {
    return !is_relevant(relevance, fact);
}

static bool may_have_irrelevant(const fy_relevance *relevance, const fy_engine *engine) {
    const fy_game *game = engine->game;
    const fy_rule_vector *rules = &game->program.keywords[FY_NEXT]->rules;
    bool may = false;
    for (size_t i = 0; engine->circuit && !may && i < engine->circuit->facts.count; i++)
        may = !is_relevant(relevance, engine->circuit->facts.items[i].term);
    for (size_t i = 0; !engine->circuit && !may && i < game->initial.count; i++)
        may = !is_relevant(relevance, game->initial.items[i]);
    for (size_t i = 0; !engine->circuit && !may && i < rules->count; i++)
        may = !fy_is_frame_rule(&game->program, rules->items[i]) && !is_relevant(relevance, rules->items[i]->head->args[0]);
    return may;
}

fy_fact_filter fy_relevance_filter(const fy_relevance *relevance, const fy_engine *engine) {
    return may_have_irrelevant(relevance, engine) ? (fy_fact_filter){ignores, relevance} : (fy_fact_filter){0};
}
