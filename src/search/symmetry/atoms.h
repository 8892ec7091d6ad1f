/* A circuit's facts and moves, taken as one list. */
#ifndef FY_SEARCH_SYMMETRY_ATOMS_H
#define FY_SEARCH_SYMMETRY_ATOMS_H

#include "search/core/states.h"
#include "search/symmetry/symmetry.h"

static inline size_t fy_atom_count(const fy_circuit *circuit) {
    return circuit->facts.count + circuit->moves.count;
}

static inline fy_wire fy_atom_wire(size_t atom) {
    return fy_wire_of(1 + atom);
}

static inline const fy_term *fy_term_of(const fy_circuit *circuit, size_t atom) {
    size_t facts = circuit->facts.count;
    return atom < facts ? circuit->facts.items[atom].term : circuit->moves.items[atom - facts].term;
}

/* 0 for a fact, and otherwise from 1. */
static inline size_t fy_role_of(const fy_circuit *circuit, size_t atom) {
    return atom < circuit->facts.count ? 0 : 1 + circuit->moves.items[atom - circuit->facts.count].role;
}

static inline bool fy_is_masked(const uint64_t *mask, size_t fact) {
    return mask && !fy_bit(mask, fact);
}

/* A fact's `next`, or a move's `legal`. Low for FY_NO_ATOM. */
static inline fy_wire fy_output_of(const fy_circuit *circuit, size_t atom) {
    size_t facts = circuit->facts.count;
    return atom == FY_NO_ATOM ? FY_LOW
           : atom < facts     ? circuit->facts.items[atom].next
                              : circuit->moves.items[atom - facts].legal;
}

#endif
