/* Finds a domain by feeding `legal` and `next` their own answers until nothing new comes. */
#include "circuit/ground/domain.h"

/* Rules that only look things up end by themselves, unless they nest terms, so they are followed this much further. */
enum { PURE_HORIZON_FACTOR = 16 };

typedef struct {
    const fy_rule *rule;
    uint32_t allowance; /* How many more times it may add facts. */
    bool active;
} source;

typedef struct {
    fy_domain *domain;
    fy_formula sketch;
    size_t planned_for; /* The size of the domain when plans were last made. */
    FY_VECTOR(source) sources;
    fy_possibilities possible;
} relaxation;

/* A rule that carries a true fact over can never be the first to give it. */
static bool only_preserves(const fy_program *program, const fy_term *fact, const fy_goal *goal) {
    if (goal->kind == FY_GOAL_CALL)
        return goal->relation == program->keywords[FY_TRUE] && goal->term->args[0] == fact;
    for (size_t i = 0; goal->kind == FY_GOAL_AND && i < goal->part_count; i++)
        if (only_preserves(program, fact, goal->parts[i]))
            return true;
    return false;
}

static bool list_sources(relaxation *self) {
    const fy_ground_request *request = self->domain->request;
    const fy_relation *next = request->program->keywords[FY_NEXT];
    uint32_t allowance = request->horizon * (next->pure ? PURE_HORIZON_FACTOR : 1);
    for (size_t i = 0; i < next->rules.count; i++) {
        const fy_rule *rule = next->rules.items[i];
        if (rule->body && only_preserves(request->program, rule->head->args[0], rule->body))
            continue;
        if (!FY_PUSH(&self->sources, (source){.rule = rule, .allowance = allowance}))
            return false;
    }
    return true;
}

static fy_status suppose(relaxation *self, fy_error *error) {
    fy_domain *domain = self->domain;
    size_t size = 1 + domain->facts.count + domain->moves.count;
    if (size > 3 * self->planned_for) {
        fy_eval_relax(domain->eval, &self->sketch);
        self->planned_for = size;
    }
    return fy_domain_suppose(domain, error);
}

static fy_status add_moves(relaxation *self, fy_error *error) {
    const fy_term_vector *roles = self->domain->request->roles;
    FY_TRY(suppose(self, error));
    for (size_t role = 0; role < roles->count; role++) {
        FY_TRY(fy_domain_ask(self->domain, FY_LEGAL, roles->items[role], NULL, &self->possible, error));
        for (size_t i = 0; i < self->possible.answers.count; i++)
            if (!fy_domain_add_move(self->domain, roles->items[role], self->possible.answers.items[i].term))
                return fy_out_of_memory(error);
    }
    return FY_OK;
}

static fy_status draw_from(relaxation *self, source *from, fy_error *error) {
    fy_domain *domain = self->domain;
    size_t before = domain->facts.count;
    FY_TRY(fy_domain_ask(domain, FY_NEXT, NULL, from->rule, &self->possible, error));
    for (size_t i = 0; i < self->possible.answers.count; i++)
        if (!fy_domain_add_fact(domain, self->possible.answers.items[i].term))
            return fy_out_of_memory(error);
    from->active = domain->facts.count > before && --from->allowance > 0;
    domain->cut_short |= from->allowance == 0;
    return FY_OK;
}

/* Each rule is repeated for as long as it adds facts, so that a counter runs to its end without the whole game being
 * derived again at each tick. */
static fy_status add_facts(relaxation *self, fy_error *error) {
    for (size_t i = 0; i < self->sources.count; i++)
        self->sources.items[i].active = self->sources.items[i].allowance > 0;
    for (size_t before = SIZE_MAX; before != self->domain->facts.count;) {
        before = self->domain->facts.count;
        FY_TRY(suppose(self, error));
        for (size_t i = 0; i < self->sources.count; i++)
            if (self->sources.items[i].active)
                FY_TRY(draw_from(self, &self->sources.items[i], error));
    }
    return FY_OK;
}

fy_status fy_domain_relax(fy_domain *domain, fy_error *error) {
    relaxation self = {.domain = domain};
    fy_status status = list_sources(&self) ? FY_OK : fy_out_of_memory(error);
    for (size_t before = SIZE_MAX; status == FY_OK && before != domain->facts.count;) {
        before = domain->facts.count;
        status = add_moves(&self, error);
        if (status == FY_OK)
            status = add_facts(&self, error);
    }
    free(self.sources.items);
    free(self.possible.answers.items);
    return status;
}
