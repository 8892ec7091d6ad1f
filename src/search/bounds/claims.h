/* The two ways in which guessed groups are proven. Both are inductions: they drop the claims that some move may break,
 * from a state that keeps all that still stand, until there is no such move. */
#ifndef FY_SEARCH_BOUNDS_CLAIMS_H
#define FY_SEARCH_BOUNDS_CLAIMS_H

#include "search/bounds/invariants.h"

/* What is proven of a guessed group. */
typedef struct {
    bool at_most_one;
    bool at_least_one; /* Never without `at_most_one`. */
    bool one_gap;      /* Of its board. */
    bool counted;      /* Its `most` is more than 1, and right. */
} fy_claims_proven;

typedef struct {
    const fy_circuit *circuit;
    const fy_invariants *guessed;
    fy_claims_proven *proven; /* By group. */
    const fy_budget *budget;
    bool moves_stay; /* It is proven too that no move escapes from a state that keeps those claims, unless that does. */
} fy_group_proof;

/* Quick, and enough for most groups. It starts from a zeroed `proven`. */
fy_status fy_prove_by_cases(fy_group_proof *proof, fy_error *error);
/* Adds what it can of the rest. */
fy_status fy_prove_by_solver(const fy_group_proof *proof, fy_error *error);

bool fy_group_includes(const fy_fact_group *large, const fy_fact_group *small);
size_t fy_first_of_board(const fy_invariants *invariants, size_t number);

#endif
