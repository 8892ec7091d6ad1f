/* What the circuit shows about play from the root. Each part is found when a method first asks for it, since a small
 * game is solved sooner without. Ask on the calling thread only. The answers are borrowed from the context. */
#ifndef FY_SEARCH_SOLVE_KNOWLEDGE_H
#define FY_SEARCH_SOLVE_KNOWLEDGE_H

#include "search/lost/lost.h"
#include "search/solve/context.h"
#include "search/symmetry/symmetry.h"

fy_status fy_solve_invariants(fy_solve_context *context, const fy_invariants **invariants, fy_error *error);
/* The states from which fy_solve_aim cannot be reached, as far as `work` in all shows. Each call may add to what an
 * earlier one gave, or replace it if the aim has changed. */
fy_status fy_solve_lost(fy_solve_context *context, double work, const fy_lost **lost, fy_error *error);
/* Its representatives need not keep the invariants. */
fy_status fy_solve_symmetry(fy_solve_context *context, const fy_symmetry **symmetry, fy_error *error);

/* For when the engine changes, and at the end. */
void fy_solve_forget(fy_solve_context *context);

#endif
