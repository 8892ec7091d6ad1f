#include "search/proof/outlook.h"

#include "base/random.h"
#include "circuit/copies.h"
#include "search/bounds/endings.h"
#include "search/core/expand.h"

/* Guesses. */
enum {
    MOST_WIRES = 1 << 17,
    MOST_THREAT_WORK = 1 << 20, /* Facts, times wires. */
    MOST_WIRES_A_THREAT = 256,
    SAMPLE_GAMES = 256,
    SAMPLE_MOVES = 100,
    LEAST_MEETINGS = 4,
};

typedef struct {
    const fy_circuit *game;
    fy_copier copier;
    fy_wire *own, *other; /* Copies. */
    fy_u32_vector outputs, addends, threats;
    uint64_t *met;     /* By fact, as a state: the facts that have been true with it in random games. */
    uint32_t *endings; /* By fact: how many of those games ended with it. */
} designer;

static void push(designer *self, fy_u32_vector *wires, fy_wire wire) {
    self->copier.builder.failed |= !FY_PUSH(wires, wire);
}

static fy_wire differ(fy_copier *copier, fy_wire left, fy_wire right) {
    return fy_either(copier, fy_both(copier, left, fy_not(right)), fy_both(copier, fy_not(left), right));
}

/* Adds the first `count` wires, and leaves their carries in their place. Returns the lowest bit of the sum. */
static fy_wire add_column(fy_copier *copier, fy_wire *wires, size_t *count) {
    fy_wire sum = *count % 2 ? wires[*count - 1] : FY_LOW;
    *count /= 2;
    for (size_t i = 0; i < *count; i++) {
        fy_wire left = wires[2 * i], right = wires[2 * i + 1];
        wires[i] =
            fy_either(copier, fy_both(copier, left, right), fy_both(copier, sum, fy_either(copier, left, right)));
        sum = differ(copier, sum, differ(copier, left, right));
    }
    return sum;
}

/* Outputs how many of the addends are high, and drops them. */
static void output_count(designer *self) {
    fy_wire bits[FY_COUNT_BITS], overflow = FY_LOW;
    for (size_t bit = 0; bit < FY_COUNT_BITS; bit++)
        bits[bit] = add_column(&self->copier, self->addends.items, &self->addends.count);
    while (self->addends.count > 0)
        overflow = fy_either(&self->copier, overflow, self->addends.items[--self->addends.count]);
    for (size_t bit = 0; bit < FY_COUNT_BITS; bit++)
        push(self, &self->outputs, fy_either(&self->copier, bits[bit], overflow));
}

static void count_moves(designer *self, const fy_circuit *circuit, const fy_wire *copy, size_t role) {
    for (size_t i = 0; i < circuit->moves.count; i++) {
        fy_circuit_move move = circuit->moves.items[i];
        fy_wire legal = copy ? fy_in_copy(copy, move.legal) : move.legal;
        if (move.role == role && legal != FY_LOW)
            push(self, &self->addends, legal);
    }
}

/* A role's turn is the phase in which it can have the most moves. */
static void count_mobility(designer *self, const fy_phases *phases, size_t role) {
    size_t most = 0;
    for (size_t phase = 0; phase < phases->count; phase++) {
        memcpy(self->other + 1, phases->values[phase], self->game->facts.count * sizeof(fy_wire));
        fy_copy_gates(&self->copier, self->other);
        count_moves(self, self->game, self->other, role);
        size_t found = self->addends.count - most;
        if (found > most)
            memmove(self->addends.items, self->addends.items + most, found * sizeof(fy_wire));
        self->addends.count = most = FY_MAX(most, found);
    }
    output_count(self);
}

static void note_meetings(designer *self, const uint64_t *state, size_t words, bool last) {
    for (size_t word = 0; word < words; word++)
        for (uint64_t bits = state[word]; bits; bits &= bits - 1) {
            size_t fact = 64 * word + (size_t)__builtin_ctzll(bits);
            self->endings[fact] += last;
            for (size_t i = 0; i < words; i++)
                self->met[fact * words + i] |= state[i];
        }
}

/* `states` has room for two batches. */
static fy_status play_sample(designer *self, const fy_engine *engine, fy_machine *machine, uint64_t *states,
                             fy_survey *survey, fy_error *error) {
    size_t words = engine->state_words, count = SAMPLE_GAMES;
    uint64_t *sources = states + SAMPLE_GAMES * words;
    fy_move moves[2 * SAMPLE_GAMES];
    fy_random random = {0};
    for (size_t i = 0; i < count * words; i++)
        states[i] = engine->start[i % words];
    for (size_t ply = 1; count > 0; ply++) {
        FY_TRY(fy_machine_survey(machine, states, count, survey, error));
        size_t going = 0;
        for (size_t i = 0; i < count; i++) {
            uint32_t choices = ply < SAMPLE_MOVES ? (uint32_t)fy_choice_count(survey, 2, i) : 0;
            note_meetings(self, states + i * words, words, choices == 0);
            if (choices == 0)
                continue;
            fy_choice_moves(survey, 2, i, fy_random_below(&random, choices), moves + 2 * going);
            memcpy(sources + going++ * words, states + i * words, words * sizeof *states);
        }
        FY_TRY(fy_machine_advance(machine, sources, moves, count = going, states, error));
    }
    return FY_OK;
}

static fy_status sample(designer *self, const fy_engine *engine, fy_error *error) {
    fy_machine *machine = fy_machine_new(engine, 0, NULL);
    uint64_t *states = FY_ALLOCATE(uint64_t, engine->state_words * 2 * SAMPLE_GAMES);
    fy_survey survey = {0};
    self->met = FY_ALLOCATE(uint64_t, self->game->facts.count * engine->state_words);
    self->endings = FY_ALLOCATE(uint32_t, self->game->facts.count);
    fy_status status = machine && states && self->met && self->endings
                           ? play_sample(self, engine, machine, states, &survey, error)
                           : fy_out_of_memory(error);
    fy_survey_free(&survey);
    free(states);
    fy_machine_free(machine);
    return status;
}

/* High unless a fact is true that seems to exclude this one, as two marks in one square do. */
static fy_wire has_room(designer *self, size_t fact) {
    size_t facts = self->game->facts.count, base = self->copier.builder.stack.count;
    const uint64_t *met = self->met + fact * fy_words_for(facts);
    for (size_t other = 0; other < facts; other++)
        if (!(met[other / 64] >> other % 64 & 1) && !self->game->facts.items[other].initial &&
            self->endings[fact] * self->endings[other] >= LEAST_MEETINGS * SAMPLE_GAMES)
            fy_push_wire(&self->copier.builder, fy_not(fy_fact_wire(other)));
    return fy_pop_and(&self->copier.builder, base);
}

/* Gives a threat for each fact and role, or none if they would cost too much. */
static void find_threats(designer *self) {
    fy_copier *copier = &self->copier;
    size_t facts = self->game->facts.count, wires = copier->builder.circuit->inputs.count;
    fy_copy_unended(copier, self->own);
    for (size_t fact = 0; fact < facts; fact++) {
        memcpy(self->other, self->own, (1 + facts) * sizeof(fy_wire));
        self->other[fy_wire_node(fy_fact_wire(fact))] = FY_HIGH;
        fy_copy_gates(copier, self->other);
        fy_wire open = fy_both(copier, fy_not(fy_fact_wire(fact)), has_room(self, fact));
        for (size_t role = 0; role < 2; role++)
            push(self, &self->threats, fy_both(copier, open, fy_has_won(copier, self->other, role)));
        if (copier->builder.circuit->inputs.count - wires > MOST_WIRES_A_THREAT * (fact + 4)) {
            self->threats.count = 0;
            return;
        }
    }
}

static void add_outputs(designer *self, const fy_phases *phases, fy_outlook *outlook) {
    for (size_t role = 0; role < 2; role++) {
        count_moves(self, &outlook->circuit, NULL, role);
        output_count(self);
    }
    for (size_t role = 0; role < 2; role++)
        count_mobility(self, phases, role);
    if (self->met)
        find_threats(self);
    for (size_t role = 0; role < 2; role++) {
        for (size_t i = role; i < self->threats.count; i += 2)
            if (self->threats.items[i] != FY_LOW)
                push(self, &self->addends, self->threats.items[i]);
        output_count(self);
    }
    outlook->first_goal = FY_FIRST_COUNT + (uint32_t)self->outputs.count;
    for (size_t i = 0; i < outlook->circuit.goals.count; i++)
        push(self, &self->outputs, outlook->circuit.goals.items[i].holds);
    outlook->first_threat = FY_FIRST_COUNT + (uint32_t)self->outputs.count;
    for (size_t i = 0; i + 1 < self->threats.count; i += 2) {
        fy_wire threat = fy_either(&self->copier, self->threats.items[i], self->threats.items[i + 1]);
        if (threat != FY_LOW)
            push(self, &self->outputs, threat);
    }
    outlook->first_move = FY_FIRST_COUNT + (uint32_t)self->outputs.count;
}

static bool design(designer *self, const fy_circuit *playing, fy_outlook *outlook) {
    fy_circuit *circuit = &outlook->circuit;
    fy_phases phases = {0};
    self->own = fy_new_copy(self->game);
    self->other = fy_new_copy(self->game);
    bool ready = fy_start_copying(&self->copier, self->game, playing, circuit) && self->own && self->other &&
                 fy_find_phases(self->game, &phases);
    if (ready)
        add_outputs(self, &phases, outlook);
    fy_phases_free(&phases);
    if (!fy_finish_copying(&self->copier) || !ready || !FY_RESIZE(&circuit->goals, self->outputs.count))
        return false;
    for (size_t i = 0; i < self->outputs.count; i++)
        circuit->goals.items[i] = (fy_circuit_goal){.holds = self->outputs.items[i]};
    for (size_t i = 0; i < circuit->moves.count; i++)
        outlook->moves[1] += circuit->moves.items[i].role == 0;
    outlook->moves[2] = (uint32_t)circuit->moves.count;
    outlook->bits = outlook->first_move + outlook->moves[2];
    return true;
}

static fy_status build(designer *self, const fy_engine *engine, const fy_engine *playing, const fy_budget *budget,
                       fy_outlook *outlook, fy_error *error) {
    if (self->game->feedbacks.count == 0 && self->game->facts.count * self->game->inputs.count <= MOST_THREAT_WORK)
        FY_TRY(sample(self, engine, error));
    FY_NEED(design(self, playing->circuit, outlook), error);
    return fy_code_build(&outlook->code, &outlook->circuit, &(fy_phases){0}, engine->isa, &(fy_circuit_report){0},
                         budget, error);
}

fy_status fy_outlook_new(const fy_engine *engine, const fy_engine *playing, const fy_budget *budget,
                         fy_outlook **result, fy_error *error) {
    if (!fy_circuit_covers_all_play(engine) || engine->circuit->inputs.count > MOST_WIRES)
        return FY_OK;
    fy_outlook *outlook = FY_ALLOCATE(fy_outlook, 1);
    FY_NEED(outlook, error);
    designer self = {engine->circuit, .own = NULL};
    fy_status status = build(&self, engine, playing, budget, outlook, error);
    free(self.own);
    free(self.other);
    free(self.outputs.items);
    free(self.addends.items);
    free(self.threats.items);
    free(self.met);
    free(self.endings);
    if (status == FY_OK)
        *result = outlook;
    else
        fy_outlook_free(outlook);
    return status;
}

void fy_outlook_free(fy_outlook *outlook) {
    if (!outlook)
        return;
    fy_code_free(&outlook->code);
    fy_circuit_free(&outlook->circuit);
    free(outlook);
}
