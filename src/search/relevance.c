#include "search/relevance.h"

#include "syntax/pattern.h"

typedef struct {
    const fy_program *program;
    fy_relevance *relevance;
    bool *reached; /* By rule. */
    fy_rule_vector pending;
    fy_map literals; /* Those already followed. */
} tracer;

/* Reaches the rules that may derive `literal`, or all of a relation's if it is NULL. */
static bool reach(tracer *self, const fy_relation *relation, const fy_term *literal) {
    for (size_t i = 0; relation->scope != FY_STATIC && i < relation->rules.count; i++) {
        const fy_rule *rule = relation->rules.items[i];
        if (self->reached[rule->index] || (literal && !relation->has_cut && !fy_may_unify(rule->head, literal)))
            continue;
        self->reached[rule->index] = true;
        if (!FY_PUSH(&self->pending, rule))
            return false;
    }
    return true;
}

static bool follow_call(tracer *self, const fy_goal *call) {
    fy_map_entry *entry = fy_map_insert(&self->literals, FY_KEY(call->term));
    if (!entry || entry->index++ > 0)
        return entry != NULL;
    if (call->relation != self->program->keywords[FY_TRUE])
        return reach(self, call->relation, call->term);
    const fy_relation *next = self->program->keywords[FY_NEXT];
    const fy_term *successor = fy_compound(self->program->terms, next->name, 1, call->term->args);
    return successor && FY_PUSH(&self->relevance->patterns, call->term->args[0]) && reach(self, next, successor);
}

static bool follow(tracer *self, const fy_goal *goal) {
    if (goal->kind == FY_GOAL_CALL)
        return follow_call(self, goal);
    for (size_t i = 0; i < goal->part_count; i++)
        if (!follow(self, goal->parts[i]))
            return false;
    return true;
}

static bool matters(const fy_relevance *relevance, const fy_term *fact) {
    for (size_t i = 0; i < relevance->patterns.count; i++)
        if (fy_may_unify(relevance->patterns.items[i], fact))
            return true;
    return false;
}

static bool trace(tracer *self, bool with_goals) {
    const fy_relation *const *keywords = self->program->keywords;
    if (!reach(self, keywords[FY_TERMINAL], NULL) || !reach(self, keywords[FY_LEGAL], NULL) ||
        (with_goals && !reach(self, keywords[FY_GOAL], NULL)))
        return false;
    while (self->pending.count > 0) {
        const fy_rule *rule = self->pending.items[--self->pending.count];
        if (rule->body && !follow(self, rule->body))
            return false;
    }
    self->relevance->total = true;
    for (size_t i = 0; i < keywords[FY_NEXT]->rules.count; i++)
        self->relevance->total &= matters(self->relevance, keywords[FY_NEXT]->rules.items[i]->head->args[0]);
    return true;
}

bool fy_find_relevance(const fy_program *program, bool with_goals, fy_relevance *relevance) {
    tracer self = {.program = program, .relevance = relevance, .reached = FY_ALLOCATE(bool, program->rules.count)};
    bool traced = self.reached && trace(&self, with_goals);
    free(self.reached);
    free((void *)self.pending.items);
    fy_map_free(&self.literals);
    return traced;
}

static bool ignores(const void *relevance, const fy_term *fact) {
    return !matters(relevance, fact);
}

fy_fact_filter fy_relevance_filter(const fy_relevance *relevance) {
    return (fy_fact_filter){relevance->total ? NULL : ignores, relevance};
}
