#include "circuit/ground/domain.h"

typedef struct {
    const char *name;
    fy_status (*find_domain)(fy_domain *domain, fy_error *error);
    unsigned thousandths; /* Of the allowed steps. */
    bool only_if_impure;
} strategy;

/* Rules that compute may well defeat relaxing, which would take long to find out, so they get a quick look first. */
static const strategy strategies[] = {
    {"explore", fy_domain_explore, 15, .only_if_impure = true},
    {"relax", fy_domain_relax, 850, .only_if_impure = false},
    {"explore", fy_domain_explore, 135, .only_if_impure = false},
};

static fy_status attempt(const strategy *way, fy_domain *domain, fy_circuit *circuit, fy_circuit_report *report,
                         fy_error *error) {
    const fy_ground_request *request = domain->request;
    domain->eval = fy_eval_new(request->program, request->statics);
    if (!domain->eval)
        return fy_out_of_memory(error);
    fy_eval_set_budget(domain->eval, request->budget);
    domain->last_step = request->limits.steps / 1000 * way->thousandths;
    for (size_t i = 0; i < request->start->count; i++)
        if (!fy_domain_add_fact(domain, request->start->items[i]))
            return fy_out_of_memory(error);

    fy_stage *stage = fy_begin_stage(report, way->name);
    fy_status status = way->find_domain(domain, error);
    fy_end_stage(stage, NULL);
    stage->facts = domain->facts.count;
    stage->moves = domain->moves.count;
    FY_TRY(status);

    if (way->only_if_impure) /* It has paid off, so it may have what the others were to get. */
        domain->last_step = request->limits.steps / 4;
    stage = fy_begin_stage(report, "ground");
    status = fy_domain_wire(domain, circuit, error);
    fy_end_stage(stage, status == FY_OK ? circuit : NULL);
    report->horizon = domain->cut_short ? request->horizon : 0;
    return status;
}

fy_status fy_ground(const fy_ground_request *request, fy_circuit *circuit, fy_circuit_report *report, fy_error *error) {
    const fy_relation *const *keywords = request->program->keywords;
    bool pure = keywords[FY_LEGAL]->pure && keywords[FY_NEXT]->pure;
    fy_error reason = {0};
    for (const strategy *way = strategies; way < strategies + FY_COUNT(strategies); way++) {
        if (way->only_if_impure && pure)
            continue;
        fy_domain domain = {.request = request, .old_term_bytes = fy_terms_bytes(request->program->terms)};
        fy_status status = attempt(way, &domain, circuit, report, error);
        fy_domain_free(&domain);
        if (status != FY_LIMIT && status != FY_INVALID)
            return status;
        if (way->find_domain == fy_domain_relax) /* It knows best which rule is to blame. */
            reason = *error;
        fy_circuit_free(circuit);
    }
    return fy_fail(error, FY_LIMIT, reason.span, "the game is too large for a circuit: when grounded, %s",
                   reason.message);
}
