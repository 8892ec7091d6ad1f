/* Percepts, and choosing by them alone. */
#include "api/objects.h"

#include "search/player/agent.h"

bool ferry_game_has_percepts(const ferry_game *game) {
    return game->rules->has_percepts;
}

size_t ferry_game_chance(const ferry_game *game) {
    return game->rules->chance;
}

static fy_status recall(ferry_machine *machine, const ferry_observation *steps, size_t count, fy_knowledge *knowledge,
                        fy_error *error) {
    fy_term_vector *set = &machine->terms;
    for (size_t step = 0; step < count; step++) {
        FY_NEED(FY_ASSIGN(set, &steps[step].percepts), error);
        fy_terms_make_set(set);
        fy_observation seen = {steps[step].move, fy_list(machine->game->rules->terms, set->count, set->items)};
        FY_NEED(seen.percepts && FY_PUSH(knowledge, seen), error);
    }
    return FY_OK;
}

static fy_status choose(ferry_machine *machine, size_t role, const fy_knowledge *knowledge, fy_error *error) {
    const fy_game *game = machine->game->rules;
    if (!fy_has_chance_or_secrets(game))
        return fy_fail(error, FY_INVALID, FY_NOWHERE, "this game has no chance and no percepts: use ferry_choose_move");
    fy_decision choice;
    FY_TRY(fy_api_begin(machine, &(ferry_state){.game = machine->game}, role, error));
    FY_TRY(fy_session_need_player(&machine->session, fy_api_player(machine), &game->initial, error));
    FY_TRY(fy_agent_choose(machine->session.agent, role, knowledge, &machine->session.budget, &choice, error));
    machine->blind_choice = (ferry_choice){.move = choice.best.move, .value = choice.best.value.utility};
    return FY_OK;
}

ferry_status ferry_choose_by_percepts(ferry_machine *machine, size_t role, const ferry_observation *steps, size_t count,
                                      const ferry_choice **choice, ferry_error *error) {
    fy_error cause;
    fy_knowledge knowledge = {0};
    fy_status status = recall(machine, steps, count, &knowledge, &cause);
    if (status == FY_OK)
        status = choose(machine, role, &knowledge, &cause);
    free(knowledge.items);
    *choice = status == FY_OK ? &machine->blind_choice : NULL;
    return fy_api_result(machine->game->rules->source, status, &cause, error);
}

typedef struct {
    ferry_strategy_visitor *visit;
    void *context;
    fy_term_vector terms; /* The facts or the percepts, and then the moves. */
    FY_VECTOR(ferry_observation) steps;
    fy_real_vector probabilities;
} relay;

static fy_status relay_entry(void *context, const fy_strategy_entry *entry, fy_error *error) {
    relay *self = context;
    size_t steps = entry->knowledge->count, moves = entry->situation->move_count;
    self->terms.count = self->probabilities.count = 0;
    FY_NEED(FY_RESIZE(&self->steps, steps), error);
    FY_NEED(!entry->situation->facts || fy_append_list(&self->terms, entry->situation->facts), error);
    size_t facts = self->terms.count;
    for (size_t step = 0; step < steps; step++) {
        size_t before = self->terms.count;
        FY_NEED(fy_append_list(&self->terms, entry->knowledge->items[step].percepts), error);
        self->steps.items[step] =
            (ferry_observation){entry->knowledge->items[step].move, {NULL, self->terms.count - before}};
    }
    for (size_t i = 0; i < moves; i++)
        FY_NEED(FY_PUSH(&self->terms, entry->moves[i].move) &&
                    FY_PUSH(&self->probabilities, entry->moves[i].probability),
                error);
    const fy_term *const *next = self->terms.items + facts;
    for (size_t step = 0; step < steps; next += self->steps.items[step++].percepts.count)
        self->steps.items[step].percepts.items = next;
    self->visit(self->context, &(ferry_information_set){entry->situation->role,
                                                        entry->situation->facts != NULL,
                                                        {self->terms.items, facts},
                                                        self->steps.items,
                                                        steps,
                                                        {next, moves},
                                                        self->probabilities.items});
    return FY_OK;
}

ferry_status ferry_solve_strategy(ferry_machine *machine, const ferry_state *state, ferry_strategy_visitor *visit,
                                  void *context, const ferry_solution **solution, ferry_error *error) {
    fy_error cause;
    relay self = {.visit = visit, .context = context};
    fy_status status = fy_api_solve(machine, state, true, &cause);
    if (status == FY_OK)
        status = fy_strategy_visit(&machine->best.expectation.strategy, false, relay_entry, &self, &cause);
    fy_strategy_free(&machine->best.expectation.strategy);
    free((void *)self.terms.items);
    free(self.steps.items);
    free(self.probabilities.items);
    *solution = status == FY_OK ? &machine->solution : NULL;
    return fy_api_result(machine->game->rules->source, status, &cause, error);
}
