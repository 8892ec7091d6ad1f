/* The value of a position by proof search: first its goals with a line to them, and then the distance. */
#ifndef FY_SEARCH_PROOF_VALUE_H
#define FY_SEARCH_PROOF_VALUE_H

#include "search/core/valuation.h"
#include "search/proof/prover.h"

/* A zeroed one is empty, and `free(proof.line.items)` releases it. */
typedef struct {
    fy_goal_range bounds[2];           /* By role: on its goal in best play. */
    bool proven;                       /* They have met. */
    bool ends;                         /* `line` keeps to those goals, and ends with them. */
    bool exact;                        /* It is also as long as best play. */
    fy_term_vector line;               /* By ply, then role. If it does not end, it is only a beginning. */
    uint32_t fewest_moves, most_moves; /* In best play, if one role wins outright. Otherwise 0. */
    int leads[2];                      /* By role: what it is known to make sure of. */
} fy_proven_value;

/* Replaces *proof, which holds what is known so far even after FY_STOPPED. The limits are those for the goals: a line
 * is sought within `for_line`, whatever the work. Unless `patient`, the distance then gets only a little more work,
 * since it can take far longer than the goals. */
fy_status fy_prove_value(fy_prover *prover, const uint64_t *root, const fy_proof_limits *limits,
                         const fy_budget *for_line, bool patient, fy_proven_value *proof, fy_error *error);

/* What a proof with a line is worth to a role, `earlier` moves before its root. */
fy_valuation fy_proof_valuation(const fy_prover *prover, const fy_proven_value *proof, size_t role, uint32_t earlier);

#endif
