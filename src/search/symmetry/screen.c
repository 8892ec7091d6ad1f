#include "search/symmetry/screen.h"

/* A word of lanes is one ply of the sample. They are an odd number apart, so a round has the turns of both roles, and
 * all the rounds have every ply. */
enum { WORDS = FY_TERNARY_WORDS, FIRST_PLY = 7, PLIES_APART = 15, ROUNDS = FY_SAMPLE_PLIES / WORDS };

/* Without a permutation, on the states as they are. */
static void run(const fy_screen *self, const fy_ternary *copy, const uint32_t *permutation, size_t round) {
    for (uint32_t atom = 0; atom < fy_atom_count(copy->circuit); atom++)
        for (size_t word = 0; word < WORDS; word++) {
            size_t ply = (FIRST_PLY + (round * WORDS + word) * PLIES_APART) % FY_SAMPLE_PLIES;
            uint32_t source = permutation ? permutation[atom] : atom;
            uint64_t high = source == FY_NO_ATOM ? 0 : self->columns[source].plies[ply];
            copy->sure[fy_atom_wire(atom)].words[word] = high;
            copy->sure[fy_not(fy_atom_wire(atom))].words[word] = ~high;
        }
    fy_ternary_run(copy);
}

fy_status fy_screen_start(fy_screen *screen, const fy_engine *engine, const fy_symmetry_options *options,
                          fy_error *error) {
    *screen = (fy_screen){options->mask, .columns = FY_ALLOCATE(fy_column, fy_atom_count(engine->circuit))};
    FY_NEED(screen->columns && fy_ternary_open(&screen->plain, engine->circuit) &&
                fy_ternary_open(&screen->permuted, engine->circuit),
            error);
    FY_TRY(fy_sample_columns(engine, engine->start, options->budget, screen->columns, error));
    run(screen, &screen->plain, NULL, 0);
    return FY_OK;
}

void fy_screen_free(fy_screen *screen) {
    free(screen->columns);
    free(screen->plain.sure);
    free(screen->permuted.sure);
}

static uint64_t high(const fy_screen *self, fy_wire wire, size_t word) {
    return self->plain.sure[wire].words[word];
}

static uint64_t differing(const fy_screen *self, fy_wire output, fy_wire counterpart, size_t word) {
    return self->permuted.sure[output].words[word] ^ high(self, counterpart, word);
}

static bool agrees(const fy_screen *self, const uint32_t *permutation, size_t word) {
    const fy_circuit *circuit = self->plain.circuit;
    uint64_t ended = high(self, circuit->terminal, word), moved = 0, excused = 0;
    uint64_t faults = differing(self, circuit->terminal, circuit->terminal, word);
    for (size_t atom = fy_atom_count(circuit); atom-- > 0;) {
        uint64_t lanes = differing(self, fy_output_of(circuit, atom), fy_output_of(circuit, permutation[atom]), word);
        if (atom >= circuit->facts.count) {
            moved |= high(self, fy_atom_wire(atom), word);
            faults |= lanes & ~ended;
        } else if (!fy_is_masked(self->mask, atom)) {
            faults |= lanes & moved;
            excused |= permutation[atom] == FY_NO_ATOM ? high(self, fy_atom_wire(atom), word) : 0;
        }
    }
    for (size_t i = 0; i < circuit->goals.count; i++)
        faults |= differing(self, circuit->goals.items[i].holds, circuit->goals.items[i].holds, word) & ended;
    excused |= high(self, circuit->escapes[FY_CONE_LEGAL], word) | high(self, circuit->escapes[FY_CONE_NEXT], word);
    return (faults & ~excused) == 0;
}

/* Nothing is gained by moving facts that are always true, such as the spine of a list that keeps its length. */
static bool is_idle(const fy_screen *self, const uint32_t *permutation) {
    for (size_t fact = 0; fact < self->plain.circuit->facts.count; fact++)
        if (permutation[fact] != fact && !fy_is_always(&self->columns[fact], true))
            return false;
    return true;
}

/* One round is enough where the solver refutes the rest. With loops it cannot, and a proof that fails takes long. */
bool fy_screen_passes(const fy_screen *screen, const uint32_t *permutation) {
    size_t rounds = screen->plain.circuit->feedbacks.count > 0 ? ROUNDS : 1;
    for (size_t round = 0; round < rounds; round++) {
        if (rounds > 1)
            run(screen, &screen->plain, NULL, round);
        run(screen, &screen->permuted, permutation, round);
        for (size_t word = 0; word < WORDS; word++)
            if (!agrees(screen, permutation, word))
                return false;
    }
    return !is_idle(screen, permutation);
}
