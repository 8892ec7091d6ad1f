#include "circuit/ground/domain.h"

#include "syntax/pattern.h"
#include "syntax/print.h"

static uint64_t fact_key(const fy_term *fact) {
    return (uint64_t)fact->id + 1;
}

static uint64_t move_key(const fy_term *role, const fy_term *move) {
    return ((uint64_t)role->id + 1) << 32 | move->id;
}

bool fy_domain_has_fact(const fy_domain *domain, const fy_term *fact) {
    return fy_map_find(&domain->known, fact_key(fact)) != NULL;
}

bool fy_domain_has_move(const fy_domain *domain, const fy_term *role, const fy_term *move) {
    return fy_map_find(&domain->known, move_key(role, move)) != NULL;
}

bool fy_domain_add_fact(fy_domain *domain, const fy_term *fact) {
    return fy_domain_has_fact(domain, fact) ||
           (fy_map_insert(&domain->known, fact_key(fact)) && FY_PUSH(&domain->facts, fact));
}

bool fy_domain_add_move(fy_domain *domain, const fy_term *role, const fy_term *move) {
    return fy_domain_has_move(domain, role, move) || (fy_map_insert(&domain->known, move_key(role, move)) &&
                                                      FY_PUSH(&domain->movers, role) && FY_PUSH(&domain->moves, move));
}

void fy_domain_clear(fy_domain *domain) {
    domain->facts.count = domain->movers.count = domain->moves.count = 0;
    fy_map_clear(&domain->known);
}

void fy_domain_start(fy_domain *domain, const fy_ground_request *request, unsigned thousandths) {
    *domain = (fy_domain){.request = request,
                          .allowed = request->limits.steps / 1000 * thousandths,
                          .old_term_bytes = fy_terms_bytes(request->program->terms)};
    if (request->meter) {
        domain->outer = request->meter->attempt;
        request->meter->attempt = domain;
    }
}

void fy_domain_free(fy_domain *domain) {
    if (domain->request && domain->request->meter) {
        domain->request->meter->steps += fy_domain_steps(domain);
        domain->request->meter->attempt = domain->outer;
    }
    fy_eval_free(domain->eval);
    free((void *)domain->facts.items);
    free((void *)domain->movers.items);
    free((void *)domain->moves.items);
    fy_map_free(&domain->known);
}

uint64_t fy_domain_steps(const fy_domain *domain) {
    return domain->spent + (domain->eval ? fy_eval_steps(domain->eval) : 0);
}

uint64_t fy_ground_steps(const fy_ground_meter *meter) {
    return meter->steps + (meter->attempt ? fy_domain_steps(meter->attempt) : 0);
}

void fy_domain_release(fy_domain *domain) {
    domain->spent = fy_domain_steps(domain);
    fy_eval_free(domain->eval);
    domain->eval = NULL;
}

/* Sets *example to the latest fact of the commonest kind, and *count to their number. */
static bool find_commonest(const fy_domain *domain, const fy_term **example, size_t *count) {
    fy_map counts = {0};
    fy_map_entry *entry = NULL;
    for (size_t i = 0; i < domain->facts.count; i++) {
        const fy_term *fact = fy_whole_fact_of(domain->facts.items[i]);
        if (!(entry = fy_map_insert(&counts, fy_kind_of(fact))))
            break;
        if (++entry->index > *count) {
            *count = entry->index;
            *example = fact;
        }
    }
    fy_map_free(&counts);
    return entry || domain->facts.count == 0;
}

/* A rule that only carries facts over names them in its body too, so the first that does not is the likelier source. */
static fy_span source_of(const fy_program *program, const fy_term *fact) {
    const fy_rule_vector *rules = &program->keywords[FY_NEXT]->rules;
    for (size_t i = 0; i < rules->count; i++) {
        const fy_term *head = rules->items[i]->head->args[0];
        bool fits = head->kind == FY_VARIABLE || fy_kind_of(head) == fy_kind_of(fact);
        if (fits && !rules->items[i]->implied && !fy_only_preserves(program, rules->items[i]))
            return rules->items[i]->head_span;
    }
    return FY_NOWHERE;
}

fy_status fy_domain_blame(const fy_domain *domain, const fy_term *fact, fy_error *error) {
    const fy_program *program = domain->request->program;
    if (!fact) {
        const fy_rule_vector *legal = &program->keywords[FY_LEGAL]->rules;
        fy_fail(error, FY_LIMIT, legal->count ? legal->items[0]->head_span : FY_NOWHERE,
                "play keeps making new moves, more than a circuit can hold");
        fy_suggest(error, "let a move name the choice that is made, and not the position that it leads to");
        return FY_LIMIT;
    }
    fact = fy_whole_fact_of(fact);
    fy_fail(error, FY_LIMIT, source_of(program, fact),
            "play keeps making new facts %s/%u, more than a circuit can hold",
            fy_brief(fy_functor(fact), program->syntax).text, fact->arity);
    fy_suggest(error, "keep its numbers within a small range, or give each of its parts a fact of its own");
    return FY_LIMIT;
}

fy_status fy_domain_overflow(const fy_domain *domain, fy_error *error) {
    const fy_term *example = NULL;
    size_t count = 0;
    if (!find_commonest(domain, &example, &count))
        return fy_out_of_memory(error);
    return fy_domain_blame(domain, count < domain->moves.count ? NULL : example, error);
}

fy_status fy_domain_ration(fy_domain *domain, fy_error *error) {
    const fy_ground_request *request = domain->request;
    if (!domain->eval && !(domain->eval = fy_eval_new(request->program, request->statics)))
        return fy_out_of_memory(error);
    uint64_t taken = fy_domain_steps(domain);
    size_t used = fy_terms_bytes(request->program->terms) - domain->old_term_bytes;
    if (taken >= domain->allowed || used >= request->limits.bytes)
        return fy_domain_overflow(domain, error);
    fy_eval_set_budget(domain->eval, request->budget);
    fy_eval_set_limits(domain->eval, (fy_eval_limits){domain->allowed - taken, request->limits.bytes - used});
    return fy_budget_check(request->budget, error);
}

fy_status fy_domain_suppose(fy_domain *domain, fy_formula *formula, bool replan, fy_error *error) {
    FY_TRY(fy_domain_ration(domain, error));
    if (replan)
        fy_eval_relax(domain->eval, formula);
    FY_TRY(fy_eval_set_state(domain->eval, domain->facts.items, domain->facts.count, error));
    FY_TRY(fy_eval_set_moves(domain->eval, domain->movers.items, domain->moves.items, domain->moves.count, error));
    return domain->splits.kinds.count > 0 ? fy_eval_use_places(domain->eval, error) : FY_OK;
}

/* The evaluator has blamed the rule that was at work, which is fair only if this one question took much of the time. */
static fy_status blame_size(const fy_domain *domain, uint64_t steps, fy_error *error) {
    if (steps < domain->allowed / 8 && fy_domain_steps(domain) >= domain->allowed)
        return fy_domain_overflow(domain, error);
    fy_fail(error, FY_LIMIT, error->span,
            "this rule has too many instances for a circuit, over %zu facts and %zu moves", domain->facts.count,
            domain->moves.count);
    fy_suggest(error, "a circuit has a gate for every combination of values: use fewer variables at once, or move some "
                      "goals to a relation with few arguments");
    return FY_LIMIT;
}

fy_status fy_domain_ask(fy_domain *domain, fy_keyword keyword, const fy_term *first, const fy_rule *only_rule,
                        fy_possibilities *possible, fy_error *error) {
    FY_TRY(fy_domain_ration(domain, error));
    uint64_t before = fy_domain_steps(domain);
    fy_status status = fy_eval_possible(domain->eval, keyword, first, only_rule, possible, error);
    if (status == FY_LIMIT && fy_eval_overran(domain->eval))
        return blame_size(domain, fy_domain_steps(domain) - before, error);
    FY_TRY(status);
    fy_places *places = fy_eval_places(domain->eval);
    if (!places)
        return FY_OK;
    const fy_rule_vector *rules = &domain->request->program->keywords[keyword]->rules;
    fy_span span = only_rule ? only_rule->head_span : rules->count ? rules->items[0]->head_span : FY_NOWHERE;
    return fy_split_answers(keyword == FY_NEXT ? &domain->splits : NULL, places, span, possible, error);
}
