/* Counts and sums on a relaxed game, in binary. Carrying every running total would take gates by the square. */
#ifndef FY_EVAL_ADDER_H
#define FY_EVAL_ADDER_H

#include "eval/formula.h"

/* A number that counts only under its condition, or that is the total under it. */
typedef struct {
    int64_t value;
    fy_condition when;
} fy_amount;

typedef FY_VECTOR(fy_amount) fy_amounts;

/* Whether the total lies in a range that is narrow enough, and cannot overflow. */
bool fy_can_add_up(const fy_amounts *amounts);

/* Appends each total that there can be, in ascending order, and counts the work in *steps. The amounts are used as
 * scratch. False when memory runs out. */
bool fy_add_up(fy_formula *formula, fy_amounts *amounts, fy_amounts *totals, uint64_t *steps);

#endif
