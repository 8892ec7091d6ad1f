/* Three-valued simulation: runs a circuit on states that are only partly known, one in each lane. A wire that comes out
 * sure has that value in every state which agrees with what was given. */
#ifndef FY_CIRCUIT_TERNARY_H
#define FY_CIRCUIT_TERNARY_H

#include "circuit/circuit.h"

enum { FY_TERNARY_WORDS = 4, FY_TERNARY_LANES = 64 * FY_TERNARY_WORDS };

/* Lane i is bit i % 64 of word i / 64. */
typedef struct {
    uint64_t words[FY_TERNARY_WORDS];
} fy_lane_set;

/* It belongs to one thread. */
typedef struct {
    const fy_circuit *circuit;
    fy_lane_set *sure; /* By wire: the lanes in which it is surely high. Where neither it nor its negation is, it is
                          unknown. The caller sets those of the facts and moves. */
} fy_ternary;

/* False when memory runs out. `free(ternary.sure)` releases it. */
bool fy_ternary_open(fy_ternary *ternary, const fy_circuit *circuit);

/* Makes every fact and move unknown in every lane. */
void fy_ternary_clear(const fy_ternary *ternary);
/* Makes each move surely low in the lanes in which it has not been set. */
void fy_ternary_exclude_moves(const fy_ternary *ternary);
/* Works out all the gates. */
void fy_ternary_run(const fy_ternary *ternary);

static inline void fy_ternary_set(const fy_ternary *ternary, fy_wire wire, size_t lane) {
    ternary->sure[wire].words[lane / 64] |= (uint64_t)1 << lane % 64;
}

static inline bool fy_ternary_sure(const fy_ternary *ternary, fy_wire wire, size_t lane) {
    return ternary->sure[wire].words[lane / 64] >> lane % 64 & 1;
}

static inline bool fy_ternary_possible(const fy_ternary *ternary, fy_wire wire, size_t lane) {
    return !fy_ternary_sure(ternary, fy_not(wire), lane);
}

#endif
