#include "batch/percepts.h"

#include "circuit/ground/wiring.h"

typedef struct {
    fy_numbering *numbering;
    fy_eval *eval;
    fy_formula formula;
    fy_possibilities possible;
    fy_term_vector movers;
} grounding;

/* Every fact and move that has a number is taken to be possible, and is an input of the formula. */
static fy_status suppose_all(grounding *self, fy_error *error) {
    const fy_term_vector *facts = &self->numbering->facts, *roles = &self->numbering->game->roles;
    const fy_role_terms *moves = &self->numbering->moves;
    for (size_t role = 0; role < roles->count; role++)
        while (self->movers.count < moves->firsts.items[role + 1])
            FY_NEED(FY_PUSH(&self->movers, roles->items[role]), error);
    self->formula.inputs = facts->count + moves->terms.count;
    FY_NEED(FY_RESIZE(&self->formula.nodes, 1 + self->formula.inputs), error);
    fy_eval_relax(self->eval, &self->formula);
    FY_TRY(fy_eval_set_state(self->eval, facts->items, facts->count, error));
    FY_TRY(fy_eval_set_moves(self->eval, self->movers.items, moves->terms.items, moves->terms.count, error));
    return FY_OK;
}

static int compare_answers(const void *left, const void *right) {
    return fy_term_compare(((const fy_possibility *)left)->term, ((const fy_possibility *)right)->term);
}

static fy_status ask(grounding *self, const fy_term *role, fy_condition *fault, fy_error *error) {
    fy_numbering *numbering = self->numbering;
    fy_possibility_vector *answers = &self->possible.answers;
    FY_TRY(fy_eval_possible(self->eval, FY_SEES, role, NULL, &self->possible, error));
    FY_SORT(answers, compare_answers);
    for (size_t i = 0; i < answers->count; i++)
        FY_NEED(FY_PUSH(&numbering->percepts.terms, answers->items[i].term) &&
                    FY_PUSH(&numbering->percept_wires, answers->items[i].when),
                error);
    *fault = fy_either(&self->formula, *fault, self->possible.fault);
    return FY_OK;
}

static fy_status ground(grounding *self, fy_error *error) {
    fy_numbering *numbering = self->numbering;
    const fy_game *game = numbering->game;
    fy_condition fault = FY_NEVER;
    FY_TRY(suppose_all(self, error));
    FY_NEED(fy_end_role(&numbering->percepts), error);
    for (size_t role = 0; role < game->roles.count; role++) {
        if (role != game->chance)
            FY_TRY(ask(self, game->roles.items[role], &fault, error));
        FY_NEED(fy_end_role(&numbering->percepts), error);
    }
    FY_NEED(!self->formula.failed && FY_PUSH(&numbering->percept_wires, fault) &&
                fy_translate_alone(&self->formula, numbering->facts.count, &numbering->percept_wires,
                                   &numbering->percept_gates),
            error);
    return FY_OK;
}

fy_status fy_number_percepts(fy_numbering *numbering, const fy_budget *budget, fy_error *error) {
    grounding self = {numbering, .eval = fy_eval_new(&numbering->game->program, &numbering->game->statics)};
    FY_NEED(self.eval, error);
    fy_eval_set_budget(self.eval, budget);
    fy_status status = ground(&self, error);
    if (status == FY_LIMIT) {
        fy_fail(error, FY_LIMIT, error->span, "there are too many percepts to number");
        fy_suggest(error, "give each part of a percept one of its own");
    }
    fy_eval_free(self.eval);
    free(self.formula.nodes.items);
    free(self.possible.answers.items);
    free((void *)self.movers.items);
    return status;
}

static uint64_t value_of(const uint64_t *nodes, fy_wire wire) {
    return nodes[fy_wire_node(wire)] ^ (fy_wire_negated(wire) ? UINT64_MAX : 0);
}

static void run_gates(const fy_circuit *circuit, size_t first, uint64_t *nodes) {
    for (size_t node = first; node < circuit->gates.count; node++) {
        fy_gate gate = circuit->gates.items[node];
        uint64_t all = gate.kind == FY_GATE_FEEDBACK ? nodes[node] : UINT64_MAX;
        for (uint32_t i = 0; i < gate.count; i++)
            all &= value_of(nodes, fy_gate_inputs(circuit, gate)[i]);
        nodes[node] = all;
    }
}

/* Raises the feedbacks of the first loop that has not settled, and says whether there was one. */
static bool feed_back(const fy_circuit *circuit, size_t first, uint32_t *loop, uint64_t *nodes) {
    for (; *loop <= circuit->feedbacks.count; ++*loop) {
        uint64_t risen = 0;
        for (size_t node = first; node < circuit->gates.count; node++) {
            fy_gate gate = circuit->gates.items[node];
            if (gate.kind == FY_GATE_FEEDBACK && circuit->feedbacks.items[gate.index].loop == *loop) {
                uint64_t source = value_of(nodes, circuit->feedbacks.items[gate.index].source);
                risen |= source & ~nodes[node];
                nodes[node] |= source;
            }
        }
        if (risen)
            return true;
    }
    return false;
}

uint64_t fy_perceive(const fy_numbering *numbering, const uint64_t *facts, const uint64_t *played, uint64_t *nodes,
                     uint64_t *percepts) {
    const fy_circuit *circuit = &numbering->percept_gates;
    size_t first = 1 + circuit->facts.count + circuit->moves.count, count = numbering->percepts.terms.count;
    memset(nodes, 0, circuit->gates.count * sizeof *nodes);
    memcpy(nodes + 1, facts, circuit->facts.count * sizeof *nodes);
    memcpy(nodes + 1 + circuit->facts.count, played, circuit->moves.count * sizeof *nodes);
    uint32_t loop = 1;
    do
        run_gates(circuit, first, nodes);
    while (feed_back(circuit, first, &loop, nodes));
    for (size_t i = 0; i < count; i++)
        percepts[i] = value_of(nodes, numbering->percept_wires.items[i]);
    return value_of(nodes, numbering->percept_wires.items[count]);
}
