/* Proves that a permutation is a symmetry, by comparing the circuit with a copy whose inputs are permuted. */
#ifndef FY_SEARCH_SYMMETRY_MITER_H
#define FY_SEARCH_SYMMETRY_MITER_H

#include "search/symmetry/atoms.h"

typedef struct fy_miter fy_miter;

/* It borrows both. NULL when memory runs out. */
fy_miter *fy_miter_new(const fy_circuit *circuit, const fy_symmetry_options *options);
void fy_miter_free(fy_miter *miter);

/* The permutation must keep the roles, and fix the facts outside the mask. One that is its own inverse may take atoms
 * to FY_NO_ATOM. Then it is proven for the states that lack those, and that play from such a state never comes to one.
 * All the proofs of a miter share a limit on their work. */
fy_status fy_prove_symmetry(fy_miter *miter, const uint32_t *permutation, bool *proven, fy_error *error);

#endif
