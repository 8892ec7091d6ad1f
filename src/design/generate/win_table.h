/* The states of a puzzle near a root, each with the length and the number of its shortest wins. */
#ifndef FY_DESIGN_GENERATE_WIN_TABLE_H
#define FY_DESIGN_GENERATE_WIN_TABLE_H

#include "design/generate/generator.h"
#include "search/core/wins.h"

/* It must stay where it is. A zeroed one is empty. */
typedef struct {
    fy_exploration exploration;
    fy_wins wins;
    double *lines; /* By state. */
} fy_win_table;

/* Explores for `depth` moves from `root`, on the generator's engine. The figures are true of every state if that is all
 * there are, and of the root if its win lies within the depth. FY_STOPPED if the table does not fit the budget. Free
 * *table whatever the result. */
fy_status fy_win_table_build(fy_win_table *table, const fy_generator *generator, const fy_term_vector *root,
                             uint32_t depth, const fy_budget *budget, fy_error *error);
void fy_win_table_free(fy_win_table *table);

#endif
