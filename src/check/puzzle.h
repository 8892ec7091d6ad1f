/* What the edges between a puzzle's states tell of it: where it is lost, and how hard it is. */
#ifndef FY_CHECK_PUZZLE_H
#define FY_CHECK_PUZZLE_H

#include "check/check.h"
#include "search/core/wins.h"

/* Replaces *figures. The exploration is complete, and `wins` has followed it and is not yet measured. A failure changes
 * nothing in *figures. */
fy_status fy_measure_puzzle(const fy_exploration *exploration, fy_wins *wins, const fy_budget *budget,
                            fy_puzzle_figures *figures, fy_error *error);

#endif
