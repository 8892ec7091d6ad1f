/* Adds to a circuit copies of a game's gates on other inputs, so that it can look at states beside its own. A *copy*
 * has, by node of the game's circuit, the wire with that node's value there. The builder never makes a gate twice, so a
 * copy costs only the gates whose inputs differ. */
#ifndef FY_CIRCUIT_COPIES_H
#define FY_CIRCUIT_COPIES_H

#include "circuit/builder.h"

typedef struct {
    const fy_circuit *game;
    fy_gate_builder builder;
    fy_u32_vector known; /* By new node: FY_LOW or FY_HIGH if it is assumed to be so. */
} fy_copier;

/* A copy in which every node stands for itself, for the caller to free. NULL when memory runs out. */
fy_wire *fy_new_copy(const fy_circuit *game);

/* Makes *circuit, which is empty, the same as `base`, and starts adding to it. `base` has the game's facts and moves,
 * and is the game if that has feedbacks. False when memory runs out; finish either way. */
bool fy_start_copying(fy_copier *copier, const fy_circuit *game, const fy_circuit *base, fy_circuit *circuit);
/* Frees the copier, and says whether its circuit is whole. */
bool fy_finish_copying(fy_copier *copier);

static inline fy_wire fy_in_copy(const fy_wire *copy, fy_wire wire) {
    return copy[fy_wire_node(wire)] ^ fy_wire_negated(wire);
}

fy_wire fy_both(fy_copier *copier, fy_wire left, fy_wire right);
fy_wire fy_either(fy_copier *copier, fy_wire left, fy_wire right);

/* Works out a copy's AND gates from its facts, moves and feedbacks. */
void fy_copy_gates(fy_copier *copier, fy_wire *copy);
/* The same, and from now on takes that state not to be terminal. A way of ending that a later copy does not touch then
 * costs it nothing. */
void fy_copy_unended(fy_copier *copier, fy_wire *copy);

/* High if the state is terminal with the highest goal that the circuit has for the winner, and the lowest for every
 * other role. Endless play counts as 50, and no goal as 0. */
fy_wire fy_has_won(fy_copier *copier, const fy_wire *copy, size_t winner);

#endif
