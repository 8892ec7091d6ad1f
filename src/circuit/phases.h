/* Most games go round a short cycle whatever is played: whose turn it is, or which part of a turn. While all lanes are
 * at the same point of it, the facts that tell are constants, and the gates of the idle roles fall away. */
#ifndef FY_CIRCUIT_PHASES_H
#define FY_CIRCUIT_PHASES_H

#include "circuit/circuit.h"

enum { FY_MAX_PHASES = 12 };

/* Play from the start is in phase i after i moves, modulo `count`. */
typedef struct {
    size_t count;
    fy_wire *values[FY_MAX_PHASES]; /* By fact: FY_LOW or FY_HIGH if the phase fixes it, else the fact's own wire. */
} fy_phases;

/* A game with no such cycle has one phase. False when memory runs out; free *phases either way. */
bool fy_find_phases(const fy_circuit *circuit, fy_phases *phases);
void fy_phases_free(fy_phases *phases);

#endif
