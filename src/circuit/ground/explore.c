/* Finds a domain by playing every line, breadth first, as far as the horizon. */
#include "circuit/ground/domain.h"

typedef struct {
    fy_domain *domain;
    uint32_t horizon;
    fy_terms *states;     /* Each is one term, whose arguments are its facts. */
    fy_term_vector queue; /* Every state met, in order. */
    fy_map met;
    fy_term_vector answers, joint_move;
    fy_term_vector *legal; /* By role. */
} exploration;

static fy_status ask(exploration *self, fy_keyword keyword, const fy_term *role, fy_term_vector *answers,
                     fy_error *error) {
    FY_TRY(fy_domain_ration(self->domain, error));
    return fy_eval_ask(self->domain->eval, keyword, role, answers, error);
}

/* A line ends where a rule raises an error. A job that comes there will report it. */
static fy_status unless_invalid(fy_status status) {
    return status == FY_INVALID ? FY_OK : status;
}

static fy_status meet(exploration *self, fy_term_vector *facts, fy_error *error) {
    fy_terms_sort(facts->items, facts->count);
    const fy_term *state = fy_compound(self->states, fy_nil(self->states), facts->count, facts->items);
    size_t before = self->met.count;
    bool noted = state && fy_map_insert(&self->met, FY_KEY(state));
    if (noted && self->met.count == before)
        return FY_OK;
    noted = noted && FY_PUSH(&self->queue, state);
    for (size_t i = 0; noted && i < facts->count; i++)
        noted = fy_domain_add_fact(self->domain, facts->items[i]);
    return noted ? FY_OK : fy_out_of_memory(error);
}

/* Plays each way of completing the joint move from `role` on. */
static fy_status play_from(exploration *self, size_t role, fy_error *error) {
    const fy_term_vector *roles = self->domain->request->roles;
    if (role == roles->count) {
        FY_TRY(fy_eval_set_moves(self->domain->eval, roles->items, self->joint_move.items, roles->count, error));
        fy_status status = ask(self, FY_NEXT, NULL, &self->answers, error);
        return status == FY_OK ? meet(self, &self->answers, error) : unless_invalid(status);
    }
    for (size_t i = 0; i < self->legal[role].count; i++) {
        self->joint_move.items[role] = self->legal[role].items[i];
        FY_TRY(play_from(self, role + 1, error));
    }
    return FY_OK;
}

static fy_status visit(exploration *self, const fy_term *state, bool at_horizon, fy_error *error) {
    const fy_term_vector *roles = self->domain->request->roles;
    FY_TRY(fy_domain_ration(self->domain, error));
    FY_TRY(fy_eval_set_state(self->domain->eval, state->args, state->arity, error));
    FY_TRY(ask(self, FY_TERMINAL, NULL, &self->answers, error));
    if (self->answers.count > 0)
        return FY_OK;
    for (size_t role = 0; role < roles->count; role++) {
        FY_TRY(ask(self, FY_LEGAL, roles->items[role], &self->legal[role], error));
        for (size_t i = 0; i < self->legal[role].count; i++)
            if (!fy_domain_add_move(self->domain, roles->items[role], self->legal[role].items[i]))
                return fy_out_of_memory(error);
    }
    self->domain->cut_short |= at_horizon;
    return at_horizon ? FY_OK : play_from(self, 0, error);
}

static fy_status explore(exploration *self, fy_error *error) {
    if (!FY_ASSIGN(&self->answers, self->domain->request->start))
        return fy_out_of_memory(error);
    FY_TRY(meet(self, &self->answers, error));
    for (size_t next = 0, depth = 0; next < self->queue.count; depth++)
        for (size_t end = self->queue.count; next < end; next++)
            FY_TRY(unless_invalid(visit(self, self->queue.items[next], depth == self->horizon, error)));
    return FY_OK;
}

fy_status fy_domain_explore(fy_domain *domain, uint32_t horizon, fy_error *error) {
    size_t roles = domain->request->roles->count;
    if (roles > FY_MAX_NESTING)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "there are too many roles for a circuit");
    exploration self = {domain, horizon, fy_terms_new(), .legal = FY_ALLOCATE(fy_term_vector, roles)};
    bool ready = self.states && self.legal && FY_RESIZE(&self.joint_move, roles);
    fy_status status = ready ? explore(&self, error) : fy_out_of_memory(error);
    for (size_t role = 0; self.legal && role < roles; role++)
        free((void *)self.legal[role].items);
    free(self.legal);
    free((void *)self.queue.items);
    free((void *)self.answers.items);
    free((void *)self.joint_move.items);
    fy_map_free(&self.met);
    fy_terms_free(self.states);
    fy_domain_release(domain);
    return status;
}
