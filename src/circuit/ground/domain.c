#include "circuit/ground/domain.h"

/* Whether the key is new. Sets *failed when memory runs out. */
static bool is_new(fy_domain *domain, uint64_t key, bool *failed) {
    size_t before = domain->known.count;
    *failed = !fy_map_insert(&domain->known, key);
    return domain->known.count > before;
}

bool fy_domain_add_fact(fy_domain *domain, const fy_term *fact) {
    bool failed;
    return is_new(domain, (uint64_t)fact->id + 1, &failed) ? FY_PUSH(&domain->facts, fact) : !failed;
}

bool fy_domain_add_move(fy_domain *domain, const fy_term *role, const fy_term *move) {
    bool failed;
    if (!is_new(domain, ((uint64_t)role->id + 1) << 32 | move->id, &failed))
        return !failed;
    return FY_PUSH(&domain->movers, role) && FY_PUSH(&domain->moves, move);
}

fy_status fy_domain_ration(fy_domain *domain, fy_error *error) {
    uint64_t taken = fy_eval_steps(domain->eval);
    size_t room = domain->request->limits.bytes;
    size_t used = fy_terms_bytes(domain->request->program->terms) - domain->old_term_bytes;
    if (taken >= domain->last_step || used >= room)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "it has %zu facts and %zu moves, and more keep coming",
                       domain->facts.count, domain->moves.count);
    fy_eval_set_limits(domain->eval, (fy_eval_limits){domain->last_step - taken, room - used});
    return fy_budget_check(domain->request->budget, error);
}

fy_status fy_domain_suppose(fy_domain *domain, fy_error *error) {
    FY_TRY(fy_eval_set_state(domain->eval, domain->facts.items, domain->facts.count, error));
    return fy_eval_set_moves(domain->eval, domain->movers.items, domain->moves.items, domain->moves.count, error);
}

fy_status fy_domain_ask(fy_domain *domain, fy_keyword keyword, const fy_term *first, const fy_rule *only_rule,
                        fy_possibilities *possible, fy_error *error) {
    FY_TRY(fy_domain_ration(domain, error));
    fy_status status = fy_eval_possible(domain->eval, keyword, first, only_rule, possible, error);
    if (status == FY_LIMIT && error->span.end)
        return fy_fail(error, FY_LIMIT, error->span, "this rule has too many instances");
    return status;
}

void fy_domain_free(fy_domain *domain) {
    fy_eval_free(domain->eval);
    free((void *)domain->facts.items);
    free((void *)domain->movers.items);
    free((void *)domain->moves.items);
    fy_map_free(&domain->known);
}
