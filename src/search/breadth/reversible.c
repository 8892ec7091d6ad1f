/* For each move, the solver looks for a state in which none of the moves tried so far undoes it. The machine then finds
 * one that does, or shows that there is none. The gates are copied with constant moves, so that the facts which a move
 * leaves alone drop out of the question. */
#include "search/breadth/reversible.h"

#include "base/parallel.h"
#include "circuit/copies.h"
#include "search/bounds/encode.h"
#include "search/breadth/encoding.h"
#include "search/core/expand.h"
#include "search/core/states.h"
#include "search/lost/pairs.h"

#include <stdatomic.h>

enum {
    MOST_NEAR_WINS = 256, /* A guess. */
    WORK_A_WIRE = 300,    /* To copy it, and give it to the solver. */
};

#define NO_MOVE UINT32_MAX

/* One thread's. It has a new solver for each move, which the gates of the others would only slow down. */
typedef struct {
    const fy_engine *engine;
    fy_reversal_options options;
    fy_u64_vector near_wins; /* By the move that it is at. */
    bool suits;              /* So far. */
    bool undecided;          /* It does not, but only for want of work. */
    double work;             /* That is left for the solver. */

    fy_circuit copies;
    fy_copier copier;
    fy_wire *before, *after, *undone; /* Copies of the gates: with the move, after it, and with the move back. */
    fy_sat *sat;
    fy_u32_vector literals, clause; /* The first is by node of the copies. */
    size_t questions;
    fy_expander expander;
    uint64_t *state, *child;
} prover;

static bool counts(const prover *self, size_t fact) {
    return !self->options.mask || fy_bit(self->options.mask, fact);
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
    self->work -= WORK_A_WIRE * (double)game->inputs.count;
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

/* As measured. A question costs about half as much. */
static double conflict_work(const prover *self) {
    return 3e4 + (double)fy_sat_literals(self->sat) / 8;
}

/* Looks for a state in which a wire of the copies is high, and leaves it in `state`. */
static fy_status find_state(prover *self, fy_wire wire, bool *found, fy_error *error) {
    FY_NEED(encode_copies(self), error);
    double conflicts = FY_MIN(self->work / conflict_work(self), UINT32_MAX) - (double)self->questions++ / 2;
    fy_sat_answer answer = FY_UNDECIDED;
    if (conflicts >= 1) {
        fy_sat_assume(self->sat, fy_literal_of(self->literals.items, wire));
        FY_TRY(fy_sat_solve(self->sat, (uint64_t)conflicts, self->options.budget, &answer, error));
    }
    self->undecided |= answer == FY_UNDECIDED;
    self->suits &= !self->undecided;
    *found = answer == FY_SATISFIABLE;
    memset(self->state, 0, self->engine->state_words * sizeof *self->state);
    for (size_t fact = 0; *found && fact < self->engine->circuit->facts.count; fact++)
        if (fy_sat_value(self->sat, fact_literal(self, fact)))
            fy_set_bit(self->state, fact);
    return FY_OK;
}

static bool are_alike(const prover *self, const uint64_t *one, const uint64_t *other) {
    for (size_t word = 0; word < self->engine->state_words; word++)
        if ((one[word] ^ other[word]) & (self->options.mask ? self->options.mask[word] : UINT64_MAX))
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
            if (are_alike(self, self->state, expander->children.items + i * self->engine->state_words))
                *back = expander->moves.items[i];
    }
    return FY_OK;
}

/* Narrows *doubt to the states in which `back` does not undo the move. Where that one move always does, the solver is
 * far quicker if it is asked about one fact at a time. So it is, until an answer shows that this is not such a move. */
static fy_status try_move_back(prover *self, fy_move back, fy_wire *doubt, fy_error *error) {
    const fy_circuit *game = self->engine->circuit;
    fy_copier *copier = &self->copier;
    copy_gates(self, self->before, back, self->undone);
    fy_wire fails = fy_not(fy_in_copy(self->after, game->moves.items[back].legal));
    bool found;
    FY_TRY(find_state(self, fy_both(copier, *doubt, fails), &found, error));
    for (size_t i = 0; i < 2 * game->facts.count; i++) {
        fy_wire was = fy_fact_wire(i / 2) ^ i % 2, is = fy_in_copy(self->undone, game->facts.items[i / 2].next) ^ i % 2;
        fy_wire changed = counts(self, i / 2) ? fy_both(copier, was, fy_not(is)) : FY_LOW;
        if (changed != FY_LOW && !found && self->suits)
            FY_TRY(find_state(self, fy_both(copier, *doubt, changed), &found, error));
        if (found)
            fails = fy_either(copier, fails, changed);
    }
    *doubt = fy_both(copier, *doubt, fails);
    return FY_OK;
}

static fy_status prove_undone(prover *self, fy_move move, fy_error *error) {
    fy_wire doubt = fy_not(fy_in_copy(self->after, self->engine->circuit->terminal));
    for (bool found = true; found && self->suits;) {
        fy_move back = NO_MOVE;
        FY_TRY(find_state(self, doubt, &found, error));
        if (found)
            FY_TRY(find_move_back(self, move, &back, error));
        self->suits &= !found || back != NO_MOVE;
        if (back != NO_MOVE)
            FY_TRY(try_move_back(self, back, &doubt, error));
    }
    return FY_OK;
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
    for (size_t i = 0; i < self->options.invariants->groups.count; i++)
        if (!fy_keeps_group(&self->options.invariants->groups.items[i], self->state))
            return false;
    return true;
}

static fy_status list_near_wins(prover *self, fy_error *error) {
    const fy_circuit *game = self->engine->circuit;
    fy_copier *copier = &self->copier;
    size_t words = self->engine->state_words;
    fy_wire wins = FY_LOW;
    for (size_t i = 0; i < game->goals.count; i++)
        if (game->goals.items[i].value >= self->options.goal)
            wins = fy_either(copier, wins, fy_in_copy(self->after, game->goals.items[i].holds));
    wins = fy_both(copier, wins, fy_in_copy(self->after, game->terminal));
    for (bool found = true; found && self->suits;) {
        FY_TRY(find_state(self, wins, &found, error));
        if (!found)
            break;
        FY_NEED(FY_APPEND(&self->near_wins, self->state, words), error);
        self->suits &= keeps_invariants(self) && self->near_wins.count <= MOST_NEAR_WINS * words;
        wins = fy_both(copier, wins, differs_from_state(self));
    }
    return FY_OK;
}

static fy_status prove_move(prover *self, fy_move move, fy_error *error) {
    const fy_circuit *game = self->engine->circuit;
    const fy_u32_vector *pairs = &self->options.so_far->pairs;
    FY_NEED(encode_copies(self), error);
    FY_TRY(fy_require_invariants(self->sat, self->options.invariants, self->literals.items, error));
    for (size_t i = 0; i < pairs->count; i += 2)
        FY_SAT_REQUIRE(self->sat, fy_not(fact_literal(self, pairs->items[i])),
                       fy_not(fact_literal(self, pairs->items[i + 1])));
    copy_gates(self, NULL, move, self->before);
    copy_gates(self, self->before, NO_MOVE, self->after);
    fy_wire played = fy_both(&self->copier, fy_in_copy(self->before, game->moves.items[move].legal),
                             fy_not(fy_in_copy(self->before, game->terminal)));
    FY_NEED(encode_copies(self), error);
    FY_SAT_REQUIRE(self->sat, fy_literal_of(self->literals.items, played));
    FY_TRY(prove_undone(self, move, error));
    return list_near_wins(self, error);
}

typedef enum { UNDECIDED, REFUTED, PROVEN } verdict;

typedef struct {
    verdict result;
    fy_u64_vector near_wins;
} outcome;

/* Threads take the moves in order until one fails, so every move before that one has an outcome. */
typedef struct {
    prover *provers;
    double work;       /* For each move. */
    outcome *outcomes; /* By move. */
    atomic_size_t next_move;
    atomic_bool failed;
} agenda;

static fy_status work_on_move(prover *self, fy_move move, double work, outcome *found, fy_error *error) {
    FY_NEED(self->sat = fy_sat_new(), error);
    self->work = work;
    self->suits = true;
    self->undecided = false;
    self->copies.gates.count = self->copies.inputs.count = 0;
    self->literals.count = self->questions = 0;
    fy_start_building(&self->copier.builder, &self->copies);
    fy_status status = prove_move(self, move, error);
    fy_finish_building(&self->copier.builder);
    fy_sat_free(self->sat);
    bool proven = status == FY_OK && self->suits;
    *found = (outcome){proven ? PROVEN : self->undecided ? UNDECIDED : REFUTED, self->near_wins};
    self->near_wins = (fy_u64_vector){0};
    return status == FY_HORIZON ? FY_OK : status; /* From a state that breaks a count, and so is not one of play's. */
}

static fy_status take_moves(void *context, unsigned worker, fy_error *error) {
    agenda *self = context;
    prover *own = &self->provers[worker];
    for (size_t move; !self->failed && (move = self->next_move++) < own->engine->circuit->moves.count;) {
        fy_status status = work_on_move(own, (fy_move)move, self->work, &self->outcomes[move], error);
        if (status != FY_OK || self->outcomes[move].result != PROVEN) {
            self->failed = true;
            return status;
        }
    }
    return FY_OK;
}

static bool gather_near_wins(const prover *self, const fy_u64_vector *news, fy_u64_vector *states) {
    size_t words = self->engine->state_words;
    for (size_t found = 0; found < news->count; found += words) {
        size_t at = 0;
        while (at < states->count && !are_alike(self, states->items + at, news->items + found))
            at += words;
        if (at == states->count && !FY_APPEND(states, news->items + found, words))
            return false;
    }
    return true;
}

/* The first move that fails decides, and those after it are forgotten, however many threads there are. */
static fy_status keep_proofs(const prover *self, const outcome *outcomes, verdict *result, fy_error *error) {
    fy_reversal *so_far = self->options.so_far;
    for (*result = PROVEN; so_far->moves_proven < self->engine->circuit->moves.count; so_far->moves_proven++) {
        const outcome *next = &outcomes[so_far->moves_proven];
        if (next->result == PROVEN)
            FY_NEED(gather_near_wins(self, &next->near_wins, &so_far->near_wins), error);
        *result = so_far->near_wins.count > MOST_NEAR_WINS * self->engine->state_words ? REFUTED : next->result;
        if (*result != PROVEN)
            break;
    }
    return FY_OK;
}

/* A move has little more than its share of the work, so that a proof which will not fit is given up early. */
static fy_status prove_moves(prover *provers, verdict *result, fy_error *error) {
    const fy_reversal_options *options = &provers->options;
    size_t moves = provers->engine->circuit->moves.count, left = FY_MAX(moves - options->so_far->moves_proven, 1);
    agenda self = {provers, 1.5 * options->work / (double)left, FY_ALLOCATE(outcome, moves),
                   .next_move = options->so_far->moves_proven};
    FY_NEED(self.outcomes, error);
    fy_status status = fy_parallel((unsigned)FY_MIN(left, options->threads), take_moves, &self, error);
    if (status == FY_OK)
        status = keep_proofs(provers, self.outcomes, result, error);
    for (size_t move = 0; move < moves; move++)
        free(self.outcomes[move].near_wins.items);
    free(self.outcomes);
    return status;
}

static void forget_proofs(fy_reversal *reversal) {
    reversal->moves_proven = reversal->near_wins.count = 0;
}

/* Most puzzles fail here, at no cost. */
static fy_status try_first_moves(prover *self, fy_error *error) {
    fy_survey survey = {0};
    memcpy(self->state, self->options.root, self->engine->state_words * sizeof *self->state);
    fy_status status = fy_machine_survey(self->expander.machine, self->state, 1, &survey, error);
    self->suits = true;
    for (size_t i = 0; status == FY_OK && self->suits && i < survey.moves.count; i++) {
        fy_move back;
        status = find_move_back(self, survey.moves.items[i], &back, error);
        self->suits = status == FY_OK && (back != NO_MOVE || self->expander.survey.terminal.items[0]);
    }
    fy_survey_free(&survey);
    return status;
}

/* What refutes the proof may be a state that play never reaches, and the pairs may show that. */
static fy_status prove(prover *provers, verdict *result, fy_error *error) {
    const fy_reversal_options *options = &provers->options;
    const fy_circuit *game = provers->engine->circuit;
    fy_u32_vector *pairs = &options->so_far->pairs;
    FY_TRY(try_first_moves(provers, error));
    if (!provers->suits)
        return FY_OK;
    FY_TRY(prove_moves(provers, result, error));
    if (*result != REFUTED || pairs->count > 0)
        return FY_OK;
    if (fy_exclusive_pairs_work(game, options->invariants) > options->work) {
        *result = UNDECIDED;
        return FY_OK;
    }
    FY_TRY(fy_find_exclusive_pairs(game, options->root, options->invariants, options->budget, pairs, error));
    forget_proofs(options->so_far); /* With the pairs, there may be fewer near wins. */
    return pairs->count > 0 ? prove_moves(provers, result, error) : FY_OK;
}

static bool open_prover(prover *self, const fy_engine *engine, const fy_reversal_options *options) {
    const fy_circuit *game = engine->circuit;
    *self = (prover){engine, *options, .copies.roles = game->roles, .copier.game = game};
    self->before = FY_ALLOCATE(fy_wire, 3 * game->gates.count);
    self->state = FY_ALLOCATE(uint64_t, 2 * engine->state_words);
    self->expander = (fy_expander){.engine = engine, .machine = fy_machine_new(engine, 0, options->budget)};
    if (!self->before || !self->state || !self->expander.machine)
        return false;
    self->after = self->before + game->gates.count;
    self->undone = self->after + game->gates.count;
    self->child = self->state + engine->state_words;
    return FY_ASSIGN(&self->copies.facts, &game->facts);
}

static void close_prover(prover *self) {
    fy_circuit_free(&self->copies);
    fy_machine_free(self->expander.machine);
    fy_expander_free(&self->expander);
    free(self->before);
    free(self->state);
    free(self->literals.items);
    free(self->clause.items);
}

fy_status fy_find_near_wins(const fy_engine *engine, const fy_reversal_options *options, fy_u64_vector *states,
                            bool *undecided, fy_error *error) {
    states->count = 0;
    *undecided = false;
    if (!options->invariants->closed || engine->circuit->feedbacks.count > 0)
        return FY_OK;
    if (options->so_far->goal != options->goal)
        forget_proofs(options->so_far);
    options->so_far->goal = options->goal;
    prover *provers = FY_ALLOCATE(prover, options->threads);
    bool room = provers && open_prover(provers, engine, options);
    for (unsigned i = 1; room && i < options->threads; i++)
        room = open_prover(&provers[i], engine, options);
    verdict result = REFUTED;
    fy_status status = room ? prove(provers, &result, error) : fy_out_of_memory(error);
    if (status == FY_OK && result == PROVEN && !FY_ASSIGN(states, &options->so_far->near_wins))
        status = fy_out_of_memory(error);
    *undecided = status == FY_OK && result == UNDECIDED;
    for (unsigned i = 0; provers && i < options->threads; i++)
        close_prover(&provers[i]);
    free(provers);
    return status == FY_HORIZON ? FY_OK : status; /* A first move has left the circuit. */
}

void fy_reversal_free(fy_reversal *reversal) {
    free(reversal->pairs.items);
    free(reversal->near_wins.items);
}
