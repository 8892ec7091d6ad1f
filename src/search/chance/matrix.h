/* One round in which two rivals choose at once. */
#ifndef FY_SEARCH_CHANCE_MATRIX_H
#define FY_SEARCH_CHANCE_MATRIX_H

#include "game/strategy.h"

/* Reuse one from call to call; a zeroed one is empty. */
typedef struct {
    size_t rows, columns;
    fy_real_vector payoffs; /* By row, then column: what the chooser of the row gains and the other loses. */

    fy_real_vector row_mix, column_mix; /* The probabilities of best play. */
    double guarantee; /* The least that `row_mix` gains against any column. It is worked out from the mix alone, so it
                         holds however the search for the mix fared. */
    fy_real_vector tableau;
    fy_u32_vector labels;
} fy_matrix;

/* Leaves the payoffs to be filled in. False when memory runs out. */
bool fy_matrix_resize(fy_matrix *matrix, size_t rows, size_t columns);
/* Of pure moves that are equally good it takes the first, counting on from `rotation`. False when memory runs out. */
bool fy_matrix_solve(fy_matrix *matrix, size_t rotation);
void fy_matrix_free(fy_matrix *matrix);

#endif
