/* What is worked out once, when a game is loaded. */
#ifndef FY_EVAL_PREPARE_H
#define FY_EVAL_PREPARE_H

#include "eval/eval.h"

/* Derives each static relation in full, callees first. One that is unsafe alone, has a cut or is too large is left to
 * be derived on demand. Free *statics whatever the result. */
fy_status fy_statics_derive(fy_statics *statics, const fy_program *program, const fy_budget *budget, fy_error *error);
void fy_statics_free(fy_statics *statics);

/* Reports each unsafe rule: as an error if play can reach it, and otherwise as a warning. It gives up in silence once
 * the budget is spent. */
fy_status fy_check_safety(const fy_program *program, const fy_statics *statics, const fy_budget *budget,
                          fy_diagnostics *diagnostics);

#endif
