/* Tries the ways of finding a domain in turn. */
#include "circuit/ground/wiring.h"

enum {
    /* Rules that only look things up end by themselves, unless they nest terms, so they are followed further. */
    PURE_HORIZON_FACTOR = 16,
    MANY_FACTS = 512,
    SAMPLE_THOUSANDTHS = 9,
};

typedef struct {
    const fy_ground_request *request;
    fy_circuit *circuit;
    fy_splits *splits;
    fy_circuit_report *report;
    fy_sample sample; /* Taken when it is first needed. */
} grounding;

static fy_status end_stage(fy_stage *stage, const fy_domain *domain, fy_status status) {
    fy_end_stage(stage, NULL);
    stage->facts = domain->facts.count;
    stage->moves = domain->moves.count;
    return status;
}

static fy_status take_sample(grounding *self, fy_error *error) {
    if (self->sample.ends.count > 0)
        return FY_OK;
    fy_domain domain;
    fy_domain_start(&domain, self->request, SAMPLE_THOUSANDTHS * FY_MIN(self->request->horizon / FY_FIRST_HORIZON, 8U));
    fy_stage *stage = fy_begin_stage(self->report, "sample");
    fy_status status = end_stage(stage, &domain, fy_sample_take(&self->sample, &domain, error));
    fy_domain_free(&domain);
    return status;
}

/* Nothing outside a domain that is `exact` can occur, whatever the relaxed rules say. */
static fy_status wire_up(grounding *self, fy_domain *domain, bool exact, fy_error *error) {
    fy_stage *stage = fy_begin_stage(self->report, "ground");
    fy_wiring wiring = {0};
    fy_status status = fy_wire_domain(domain, false, &wiring, error);
    for (size_t i = domain->facts.count; i < wiring.facts.count; i++)
        wiring.facts.items[i].ruled_out = exact;
    for (size_t i = domain->moves.count; i < wiring.moves.count; i++)
        wiring.moves.items[i].ruled_out = exact;
    if (status == FY_OK && !fy_assemble(domain, &wiring, self->circuit, &self->report->border))
        status = fy_out_of_memory(error);
    fy_wiring_free(&wiring);
    fy_end_stage(stage, status == FY_OK ? self->circuit : NULL);
    return status;
}

static fy_status explore(grounding *self, fy_domain *domain, uint32_t horizon, fy_error *error) {
    fy_stage *stage = fy_begin_stage(self->report, "explore");
    FY_TRY(end_stage(stage, domain, fy_domain_explore(domain, horizon, error)));
    domain->allowed += self->request->limits.steps / 12; /* It has paid off, so it may have what others were to get. */
    return FY_OK;
}

static fy_status choose_splits(grounding *self, fy_error *error) {
    if (self->request->whole_facts)
        return FY_OK;
    FY_TRY(take_sample(self, error));
    FY_NEED(fy_choose_splits(&self->sample, self->request, self->splits), error);
    return FY_OK;
}

/* A domain with many facts makes a slow circuit, so it is passed over if they can be split. */
static fy_status explore_briefly(grounding *self, fy_domain *domain, fy_error *error) {
    FY_TRY(explore(self, domain, UINT32_MAX, error));
    if (domain->facts.count > MANY_FACTS)
        FY_TRY(choose_splits(self, error));
    return self->splits->kinds.count > 0 ? fy_domain_overflow(domain, error) : wire_up(self, domain, true, error);
}

static fy_status explore_to_horizon(grounding *self, fy_domain *domain, fy_error *error) {
    FY_TRY(explore(self, domain, self->request->horizon, error));
    return wire_up(self, domain, !domain->cut_short, error);
}

/* Once a guess has failed to close, a game with few lines reaches a far horizon sooner by playing them. */
static fy_status explore_further(grounding *self, fy_domain *domain, fy_error *error) {
    if (self->request->horizon == FY_FIRST_HORIZON)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "a guess comes first");
    return explore_to_horizon(self, domain, error);
}

static fy_status relax(grounding *self, fy_domain *domain, fy_error *error) {
    for (size_t i = 0; i < self->request->start->count; i++)
        if (!fy_domain_add_fact(domain, self->request->start->items[i]))
            return fy_out_of_memory(error);
    fy_stage *stage = fy_begin_stage(self->report, "relax");
    fy_relaxing how = {.rounds = PURE_HORIZON_FACTOR * self->request->horizon, .most_facts = SIZE_MAX};
    FY_TRY(end_stage(stage, domain, fy_domain_relax(domain, how, error)));
    return wire_up(self, domain, false, error);
}

static fy_status guess_from(grounding *self, fy_domain *domain, const fy_sample *sample, const char *name,
                            fy_error *error) {
    fy_stage *stage = fy_begin_stage(self->report, name);
    fy_status status = fy_guess(domain, sample, self->circuit, &self->report->border, error);
    fy_end_stage(stage, status == FY_OK ? self->circuit : NULL);
    return status;
}

static fy_status guess(grounding *self, fy_domain *domain, fy_error *error) {
    FY_TRY(take_sample(self, error));
    return guess_from(self, domain, &self->sample, "guess", error);
}

static fy_status split_and_guess(grounding *self, fy_domain *domain, fy_error *error) {
    FY_TRY(choose_splits(self, error));
    if (self->splits->kinds.count == 0)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "there is nothing to split");
    domain->splits = *self->splits;
    fy_sample pieces = {0};
    fy_status status = fy_sample_split(&self->sample, self->splits, &pieces)
                           ? guess_from(self, domain, &pieces, "split", error)
                           : fy_out_of_memory(error);
    fy_sample_free(&pieces);
    return status;
}

typedef enum { ANY_RULES, LOOKING_UP, COMPUTING } rule_style;

/* Patterns alone can make a list grow, so rules that start with one count as computing. */
static rule_style style_of(const fy_ground_request *request) {
    const fy_relation *const *keywords = request->program->keywords;
    bool computes = !keywords[FY_LEGAL]->pure || !keywords[FY_NEXT]->pure;
    for (size_t i = 0; i < request->start->count; i++) {
        const fy_term *fact = request->start->items[i];
        for (uint32_t arg = 0; arg < fact->arity; arg++)
            computes |= fy_term_is(fact->args[arg], FY_CONS_NAME, 2) || fy_term_is(fact->args[arg], FY_NIL_NAME, 0);
    }
    return computes ? COMPUTING : LOOKING_UP;
}

/* Rules that compute often defeat relaxing, so for them it is only the first step of a guess. */
static const struct {
    fy_status (*ground)(grounding *self, fy_domain *domain, fy_error *error);
    rule_style style;
    unsigned thousandths; /* Of the allowed steps. */
} ways[] = {
    {relax, LOOKING_UP, 1000},           {explore_briefly, COMPUTING, 2}, {split_and_guess, ANY_RULES, 150},
    {explore_further, COMPUTING, 3},     {guess, COMPUTING, 450},         {guess, LOOKING_UP, 150},
    {explore_to_horizon, ANY_RULES, 18},
};

/* The reason for failing is that of the first way that blames a rule, but for exploring, whose blame is by chance. */
static fy_status try_ways(grounding *self, fy_error *error) {
    rule_style style = style_of(self->request);
    fy_error reason = {0};
    for (size_t i = 0; i < FY_COUNT(ways); i++) {
        if (ways[i].style != ANY_RULES && ways[i].style != style)
            continue;
        fy_domain domain;
        fy_domain_start(&domain, self->request, ways[i].thousandths);
        fy_status status = ways[i].ground(self, &domain, error);
        self->report->horizon = status == FY_OK && self->report->border.status != FY_OK ? self->request->horizon : 0;
        self->report->deferral = status == FY_OK ? domain.deferral : (fy_error){0};
        fy_domain_free(&domain);
        if (status != FY_LIMIT && status != FY_INVALID)
            return status;
        bool explores = ways[i].ground != relax && ways[i].ground != split_and_guess && ways[i].ground != guess;
        if (!explores && reason.span.end == 0)
            reason = *error;
        fy_circuit_free(self->circuit);
        self->splits->kinds.count = 0;
    }
    reason.status = FY_LIMIT;
    *error = self->sample.fault.status != FY_OK ? self->sample.fault : reason;
    return error->status;
}

fy_status fy_ground(const fy_ground_request *request, fy_circuit *circuit, fy_splits *splits, fy_circuit_report *report,
                    fy_error *error) {
    grounding self = {.request = request, .circuit = circuit, .splits = splits, .report = report};
    fy_status status = try_ways(&self, error);
    fy_sample_free(&self.sample);
    return status;
}
