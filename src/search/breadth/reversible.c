/* For each move, the solver looks for a state in which none of the moves tried so far undoes it. The machine then finds
 * one that does, or shows that there is none. The gates are copied with constant moves, so that the facts which a move
 * leaves alone drop out of the question. */
#include "search/breadth/reversible.h"

#include "circuit/copies.h"
#include "search/bounds/encode.h"
#include "search/breadth/encoding.h"
#include "search/core/expand.h"
#include "search/core/states.h"

/* Guesses, meant to keep the question well under a second. */
enum {
    MOST_NEAR_WINS = 256,
    MOST_COPIED = 1 << 23, /* Wires. */
    MOST_WORK = 1 << 27,   /* Conflicts, times the literals that each may have to visit. */
    CONFLICTS_A_QUESTION = 4,
};

#define NO_MOVE UINT32_MAX

typedef struct {
    const fy_engine *engine;
    const fy_invariants *invariants;
    const uint64_t *mask;
    int goal;
    const fy_budget *budget;
    fy_u64_vector *near_wins;
    bool suits; /* So far. */

    fy_circuit copies;
    fy_copier copier;
    fy_wire *before, *after, *undone; /* Copies of the gates: with the move, after it, and with the move back. */
    fy_sat *sat;
    fy_u32_vector literals, clause; /* The first is by node of the copies. */
    size_t copied, questions;
    fy_expander expander;
    uint64_t *state, *child;
} prover;

static bool counts(const prover *self, size_t fact) {
    return !self->mask || fy_bit(self->mask, fact);
}

/* Fills in a copy for the state that `former` leads to, or for the free one if that is NULL. */
static void copy_gates(prover *self, const fy_wire *former, fy_move move, fy_wire *copy) {
    const fy_circuit *game = self->engine->circuit;
    for (size_t fact = 0; fact < game->facts.count; fact++)
        copy[fy_wire_node(fy_fact_wire(fact))] =
            former ? fy_in_copy(former, game->facts.items[fact].next) : fy_fact_wire(fact);
    for (size_t other = 0; other < game->moves.count; other++)
        copy[fy_wire_node(fy_move_wire(game, other))] = other == move ? FY_HIGH : FY_LOW;
    fy_copy_gates(&self->copier, copy);
    self->copied += game->inputs.count;
}

/* Gives the solver the gates that are new. False when memory runs out. */
static bool encode_copies(prover *self) {
    const fy_circuit *copies = &self->copies;
    while (!self->copier.builder.failed && self->literals.count < copies->gates.count) {
        fy_gate gate = copies->gates.items[self->literals.count];
        if (!FY_RESIZE(&self->clause, (size_t)gate.count))
            return false;
        for (size_t i = 0; i < gate.count; i++)
            self->clause.items[i] = fy_literal_of(self->literals.items, fy_gate_inputs(copies, gate)[i]);
        fy_wire literal = gate.kind == FY_GATE_AND    ? fy_sat_and(self->sat, self->clause.items, gate.count)
                          : gate.kind == FY_GATE_FACT ? fy_sat_variable(self->sat)
                                                      : FY_LOW;
        if (!FY_PUSH(&self->literals, literal))
            return false;
    }
    return !self->copier.builder.failed;
}

static fy_wire fact_literal(const prover *self, size_t fact) {
    return fy_literal_of(self->literals.items, fy_fact_wire(fact));
}

/* Looks for a state in which a wire of the copies is high, and leaves it in `state`. */
static fy_status find_state(prover *self, fy_wire wire, bool *found, fy_error *error) {
    FY_NEED(encode_copies(self), error);
    uint64_t allowed = MOST_WORK / (fy_sat_literals(self->sat) + 1), spent = CONFLICTS_A_QUESTION * self->questions++;
    fy_sat_answer answer = FY_UNDECIDED;
    if (self->copied < MOST_COPIED && spent < allowed) {
        fy_sat_assume(self->sat, fy_literal_of(self->literals.items, wire));
        FY_TRY(fy_sat_solve(self->sat, allowed - spent, self->budget, &answer, error));
    }
    self->suits &= answer != FY_UNDECIDED;
    *found = answer == FY_SATISFIABLE;
    memset(self->state, 0, self->engine->state_words * sizeof *self->state);
    for (size_t fact = 0; *found && fact < self->engine->circuit->facts.count; fact++)
        if (fy_sat_value(self->sat, fact_literal(self, fact)))
            fy_set_bit(self->state, fact);
    return FY_OK;
}

static bool is_state(const prover *self, const uint64_t *other) {
    for (size_t word = 0; word < self->engine->state_words; word++)
        if ((self->state[word] ^ other[word]) & (self->mask ? self->mask[word] : UINT64_MAX))
            return false;
    return true;
}

static fy_status find_move_back(prover *self, fy_move move, fy_move *back, fy_error *error) {
    fy_expander *expander = &self->expander;
    *back = NO_MOVE;
    FY_TRY(fy_machine_advance(expander->machine, self->state, &move, 1, self->child, error));
    FY_TRY(fy_expander_begin(expander, self->child, 1, error));
    while (*back == NO_MOVE && !fy_expander_done(expander)) {
        FY_TRY(fy_expander_next(expander, error));
        for (size_t i = 0; *back == NO_MOVE && i < expander->count; i++)
            if (is_state(self, expander->children.items + i * self->engine->state_words))
                *back = expander->moves.items[i];
    }
    return FY_OK;
}

static fy_wire fails_to_undo(prover *self, fy_move back) {
    const fy_circuit *game = self->engine->circuit;
    fy_copier *copier = &self->copier;
    copy_gates(self, self->before, back, self->undone);
    fy_wire fails = fy_not(fy_in_copy(self->after, game->moves.items[back].legal));
    for (size_t fact = 0; fact < game->facts.count; fact++) {
        fy_wire was = fy_fact_wire(fact), is = fy_in_copy(self->undone, game->facts.items[fact].next);
        if (counts(self, fact))
            fails = fy_either(copier, fails,
                              fy_either(copier, fy_both(copier, was, fy_not(is)), fy_both(copier, fy_not(was), is)));
    }
    return fails;
}

/* `played` is high where the move can be made. */
static fy_status prove_undone(prover *self, fy_move move, fy_wire played, fy_error *error) {
    fy_wire doubt = fy_both(&self->copier, played, fy_not(fy_in_copy(self->after, self->engine->circuit->terminal)));
    for (bool found = true; found && self->suits;) {
        fy_move back = NO_MOVE;
        FY_TRY(find_state(self, doubt, &found, error));
        if (found)
            FY_TRY(find_move_back(self, move, &back, error));
        if (back != NO_MOVE)
            doubt = fy_both(&self->copier, doubt, fails_to_undo(self, back));
        self->suits &= !found || back != NO_MOVE;
    }
    return FY_OK;
}

static bool is_listed(const prover *self) {
    for (size_t at = 0; at < self->near_wins->count; at += self->engine->state_words)
        if (is_state(self, self->near_wins->items + at))
            return true;
    return false;
}

static fy_wire differs_from_state(prover *self) {
    fy_gate_builder *builder = &self->copier.builder;
    size_t base = builder->stack.count;
    for (size_t fact = 0; fact < self->engine->circuit->facts.count; fact++)
        if (counts(self, fact))
            fy_push_wire(builder, fy_fact_wire(fact) ^ !fy_bit(self->state, fact));
    return fy_not(fy_pop_and(builder, base));
}

/* The solver is not told of every count, and need not keep to those. */
static bool keeps_invariants(const prover *self) {
    for (size_t i = 0; i < self->invariants->groups.count; i++)
        if (!fy_keeps_group(&self->invariants->groups.items[i], self->state))
            return false;
    return true;
}

static fy_status list_near_wins(prover *self, fy_wire played, fy_error *error) {
    const fy_circuit *game = self->engine->circuit;
    fy_copier *copier = &self->copier;
    size_t words = self->engine->state_words;
    fy_wire wins = FY_LOW;
    for (size_t i = 0; i < game->goals.count; i++)
        if (game->goals.items[i].value >= self->goal)
            wins = fy_either(copier, wins, fy_in_copy(self->after, game->goals.items[i].holds));
    wins = fy_both(copier, wins, fy_both(copier, played, fy_in_copy(self->after, game->terminal)));
    for (bool found = true; found && self->suits;) {
        FY_TRY(find_state(self, wins, &found, error));
        if (!found)
            break;
        FY_NEED(is_listed(self) || FY_APPEND(self->near_wins, self->state, words), error);
        self->suits &= keeps_invariants(self) && self->near_wins->count <= MOST_NEAR_WINS * words;
        wins = fy_both(copier, wins, differs_from_state(self));
    }
    return FY_OK;
}

static fy_status prove(prover *self, fy_error *error) {
    const fy_circuit *game = self->engine->circuit;
    fy_start_building(&self->copier.builder, &self->copies);
    FY_NEED(encode_copies(self), error);
    FY_TRY(fy_require_invariants(self->sat, self->invariants, self->literals.items, error));
    for (fy_move move = 0; self->suits && move < game->moves.count; move++) {
        copy_gates(self, NULL, move, self->before);
        copy_gates(self, self->before, NO_MOVE, self->after);
        fy_wire played = fy_both(&self->copier, fy_in_copy(self->before, game->moves.items[move].legal),
                                 fy_not(fy_in_copy(self->before, game->terminal)));
        FY_TRY(prove_undone(self, move, played, error));
        FY_TRY(list_near_wins(self, played, error));
    }
    return FY_OK;
}

fy_status fy_find_near_wins(const fy_engine *engine, const fy_invariants *invariants, const uint64_t *mask, int goal,
                            const fy_budget *budget, fy_u64_vector *states, fy_error *error) {
    const fy_circuit *game = engine->circuit;
    states->count = 0;
    if (!invariants->closed || game->feedbacks.count > 0 || 3 * game->moves.count * game->inputs.count > MOST_COPIED)
        return FY_OK;
    size_t nodes = game->gates.count;
    prover self = {engine, invariants, mask, goal, budget, states, .suits = true, .copier.game = game};
    self.copies.roles = game->roles;
    self.before = FY_ALLOCATE(fy_wire, 3 * nodes);
    self.state = FY_ALLOCATE(uint64_t, 2 * engine->state_words);
    self.sat = fy_sat_new();
    self.expander = (fy_expander){.engine = engine, .machine = fy_machine_new(engine, 0, budget)};
    fy_status status = fy_out_of_memory(error);
    if (self.before && self.state && self.sat && self.expander.machine && FY_ASSIGN(&self.copies.facts, &game->facts)) {
        self.after = self.before + nodes;
        self.undone = self.after + nodes;
        self.child = self.state + engine->state_words;
        status = prove(&self, error);
        fy_finish_copying(&self.copier);
    }
    if (status != FY_OK || !self.suits)
        states->count = 0;
    fy_circuit_free(&self.copies);
    fy_sat_free(self.sat);
    fy_machine_free(self.expander.machine);
    fy_expander_free(&self.expander);
    free(self.before);
    free(self.state);
    free(self.literals.items);
    free(self.clause.items);
    return status == FY_HORIZON ? FY_OK : status; /* From a state that breaks a count, and so is not one of play's. */
}
