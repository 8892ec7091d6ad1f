/* Finds a domain by feeding `legal` and `next` their own answers until nothing new comes. */
#include "circuit/ground/domain.h"

enum { PRICE_OF_FAILING = 8, PRICES_IN_A_ROUND = 3 };

typedef struct {
    const fy_rule *rule;
    uint32_t rounds; /* How many more times it may add to the domain. */
    size_t asked_at; /* The size of the domain when it was last asked. */
    uint64_t cost;   /* The most steps that it has taken. It takes fewer when another has done its work. */
    uint64_t price;  /* Likewise, but more if it was last asked in vain. */
} source;

typedef struct {
    fy_domain *domain;
    fy_relaxing how;
    fy_formula sketch;
    size_t supposed, planned_for; /* Sizes of the domain. */
    FY_VECTOR(source) sources;
    fy_possibilities possible;
} relaxation;

static bool reads(const fy_program *program, const fy_term *fact, const fy_goal *goal) {
    if (goal->kind == FY_GOAL_CALL)
        return goal->relation == program->keywords[FY_TRUE] && goal->term->args[0] == fact;
    for (size_t i = 0; goal->kind == FY_GOAL_AND && i < goal->part_count; i++)
        if (reads(program, fact, goal->parts[i]))
            return true;
    return false;
}

bool fy_only_preserves(const fy_program *program, const fy_rule *rule) {
    return rule->body && reads(program, rule->head->args[0], rule->body);
}

/* Rules are asked one at a time. One that has a cut before it may then give more, which does no harm. */
static bool list_sources(relaxation *self, fy_keyword keyword) {
    const fy_program *program = self->domain->request->program;
    const fy_rule_vector *rules = &program->keywords[keyword]->rules;
    for (size_t i = 0; !self->domain->defers[keyword] && i < rules->count; i++)
        if ((keyword != FY_NEXT || !fy_only_preserves(program, rules->items[i])) &&
            !FY_PUSH(&self->sources, (source){rules->items[i], .rounds = self->how.rounds}))
            return false;
    return true;
}

static size_t size_of(const fy_domain *domain) {
    return 1 + domain->facts.count + domain->moves.count;
}

static fy_status suppose(relaxation *self, fy_error *error) {
    self->supposed = size_of(self->domain);
    bool replan = self->supposed > 3 * self->planned_for;
    self->planned_for = replan ? self->supposed : self->planned_for;
    return fy_domain_suppose(self->domain, &self->sketch, replan, error);
}

static fy_status add_moves(relaxation *self, const fy_rule *rule, fy_error *error) {
    const fy_term_vector *roles = self->domain->request->roles;
    for (size_t role = 0; role < roles->count; role++) {
        FY_TRY(fy_domain_ask(self->domain, FY_LEGAL, roles->items[role], rule, &self->possible, error));
        for (size_t i = 0; i < self->possible.answers.count; i++)
            if (!fy_domain_add_move(self->domain, roles->items[role], self->possible.answers.items[i].term))
                return fy_out_of_memory(error);
    }
    return FY_OK;
}

static fy_status add_facts(relaxation *self, const fy_rule *rule, fy_error *error) {
    FY_TRY(fy_domain_ask(self->domain, FY_NEXT, NULL, rule, &self->possible, error));
    for (size_t i = 0; i < self->possible.answers.count; i++) {
        const fy_term *fact = self->possible.answers.items[i].term;
        bool wanted = !self->how.kinds || fy_map_find(self->how.kinds, fy_kind_of(fact));
        if (wanted && fy_splits_admit(&self->domain->splits, fact) && !fy_domain_add_fact(self->domain, fact))
            return fy_out_of_memory(error);
    }
    return FY_OK;
}

static fy_status draw_from(relaxation *self, source *from, fy_error *error) {
    fy_domain *domain = self->domain;
    size_t before = size_of(domain);
    uint64_t steps = fy_domain_steps(domain);
    bool is_legal = from->rule->relation == domain->request->program->keywords[FY_LEGAL];
    FY_TRY(is_legal ? add_moves(self, from->rule, error) : add_facts(self, from->rule, error));
    from->asked_at = self->supposed;
    bool in_vain = size_of(domain) == before;
    from->cost = FY_MAX(from->cost, fy_domain_steps(domain) - steps + before);
    from->price = from->cost * (in_vain ? PRICE_OF_FAILING : 1);
    from->rounds -= !in_vain;
    domain->cut_short |= from->rounds == 0 || domain->facts.count > self->how.most_facts;
    return FY_OK;
}

static bool must_stop(const relaxation *self) {
    return self->domain->facts.count > self->how.most_facts || (self->how.gives_up && self->domain->cut_short);
}

static bool is_due(const source *from, size_t size) {
    return from->rounds > 0 && from->asked_at != size;
}

/* Rules for `legal` tend to share what is dear to derive, so one that has paid for that brings the others along. */
static fy_status ask_cheapest(relaxation *self, size_t size, uint64_t limit, fy_error *error) {
    const fy_relation *legal = self->domain->request->program->keywords[FY_LEGAL];
    source *first = self->sources.items, *end = first + self->sources.count;
    uint64_t before = fy_domain_steps(self->domain);
    for (source *from = first; from < end && from->rule->relation == legal && !must_stop(self); from++)
        if (is_due(from, size) && from->price <= limit)
            FY_TRY(draw_from(self, from, error));
    uint64_t paid = fy_domain_steps(self->domain) - before;
    for (source *from = first; from < end && !must_stop(self); from++)
        if (is_due(from, size) && from->price <= limit + (from->rule->relation == legal ? PRICE_OF_FAILING * paid : 0))
            FY_TRY(draw_from(self, from, error));
    return FY_OK;
}

/* Each round asks the cheapest of the rules that have not seen the whole domain. So a counter runs to its end, and a
 * piece crosses the board, without the whole game being derived again at each step. */
static fy_status relax(relaxation *self, fy_error *error) {
    while (!must_stop(self)) {
        size_t size = size_of(self->domain);
        uint64_t least = UINT64_MAX;
        for (size_t i = 0; i < self->sources.count; i++)
            least = is_due(&self->sources.items[i], size) ? FY_MIN(least, self->sources.items[i].price) : least;
        if (least == UINT64_MAX)
            break;
        if (size != self->supposed)
            FY_TRY(suppose(self, error));
        FY_TRY(ask_cheapest(self, size, PRICES_IN_A_ROUND * least, error));
    }
    return FY_OK;
}

fy_status fy_domain_relax(fy_domain *domain, fy_relaxing how, fy_error *error) {
    relaxation self = {.domain = domain, .how = how};
    bool listed = FY_RESERVE(&self.sources, 1) && list_sources(&self, FY_LEGAL) && list_sources(&self, FY_NEXT);
    fy_status status = listed ? relax(&self, error) : fy_out_of_memory(error);
    free(self.sources.items);
    free(self.possible.answers.items);
    fy_domain_release(domain);
    return status;
}
