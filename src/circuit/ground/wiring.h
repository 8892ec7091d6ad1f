/* A game's rules over one domain, as conditions. They are exact in every state whose facts are all in the domain. */
#ifndef FY_CIRCUIT_GROUND_WIRING_H
#define FY_CIRCUIT_GROUND_WIRING_H

#include "circuit/builder.h"
#include "circuit/ground/sample.h"

/* A fact or a move that is in the domain, or that the rules might lead to from there. */
typedef struct {
    const fy_term *term;
    uint32_t role;      /* Of a move. */
    fy_condition input; /* That it is true, or is played. FY_NEVER if it is outside the domain. */
    fy_condition when;  /* That it will be true, or is legal. */
    bool possible;      /* Play may come to it, for all that is known. */
    bool ruled_out;     /* Play is proven not to. One that is neither is only guessed not to. */
} fy_atom_wiring;

typedef FY_VECTOR(fy_atom_wiring) fy_atom_wirings;

typedef struct {
    fy_formula formula;
    fy_atom_wirings facts, moves;
    FY_VECTOR(fy_circuit_goal) goals; /* With conditions for wires. */
    fy_condition terminal;
    fy_condition faults[FY_CONE_COUNT]; /* When only the evaluator can answer. */
} fy_wiring;

/* Wires the domain, all of which is taken to be possible. A question that is too large is deferred: its cone always
 * faults. That is never done to `next`, and to `legal` only if allowed. Free *wiring whatever the result. */
fy_status fy_wire_domain(fy_domain *domain, bool may_defer_legal, fy_wiring *wiring, fy_error *error);
void fy_wiring_free(fy_wiring *wiring);

/* Works out what else is possible, given what is marked so, and rules out the rest and the faults if it can. */
fy_status fy_find_possible(fy_domain *domain, const fy_sample *sample, fy_wiring *wiring, fy_error *error);

/* Makes the circuit. What is possible and in the domain is inside it, and whatever else is not ruled out is on its
 * border. If there is any of that, *border says what. False when memory runs out. */
bool fy_assemble(const fy_domain *domain, fy_wiring *wiring, fy_circuit *circuit, fy_error *border);

/* Builds the gates for some conditions, and replaces each by its wire. `inputs` has one for each of the formula's. */
void fy_translate(const fy_formula *formula, const fy_wire *inputs, fy_u32_vector *conditions,
                  fy_gate_builder *builder);
/* The same as a circuit of its own, whose facts and then moves are the formula's inputs. False when memory runs out. */
bool fy_translate_alone(const fy_formula *formula, size_t facts, fy_u32_vector *conditions, fy_circuit *circuit);

/* Grounds on a domain that begins as the sample's, and grows until it is closed or reaches the horizon. */
fy_status fy_guess(fy_domain *domain, const fy_sample *sample, fy_circuit *circuit, fy_error *border, fy_error *error);

#endif
