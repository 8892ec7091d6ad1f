/* A saddle point if there is one, and otherwise the simplex method on a condensed tableau. */
#include "search/chance/matrix.h"

#include <math.h>

#define NEGLIGIBLE 1e-12

bool fy_matrix_resize(fy_matrix *matrix, size_t rows, size_t columns) {
    matrix->rows = rows;
    matrix->columns = columns;
    return FY_RESIZE(&matrix->payoffs, rows * columns) && FY_RESIZE(&matrix->row_mix, rows) &&
           FY_RESIZE(&matrix->column_mix, columns);
}

void fy_matrix_free(fy_matrix *matrix) {
    free(matrix->payoffs.items);
    free(matrix->row_mix.items);
    free(matrix->column_mix.items);
    free(matrix->tableau.items);
    free(matrix->labels.items);
}

/* Sets the mix of the rows, or else of the columns, to the one move whose worst case is best, and returns that. */
static double play_safe(fy_matrix *matrix, bool by_row, size_t rotation) {
    fy_real_vector *mix = by_row ? &matrix->row_mix : &matrix->column_mix;
    size_t replies = by_row ? matrix->columns : matrix->rows, safest = 0;
    double best = -INFINITY;
    for (size_t i = 0, move = rotation % mix->count; i < mix->count; i++, move = move + 1 < mix->count ? move + 1 : 0) {
        double worst = INFINITY;
        for (size_t reply = 0; reply < replies; reply++) {
            double gain = by_row ? matrix->payoffs.items[move * matrix->columns + reply]
                                 : -matrix->payoffs.items[reply * matrix->columns + move];
            worst = FY_MIN(worst, gain);
        }
        mix->items[move] = 0;
        safest = worst > best ? move : safest;
        best = FY_MAX(best, worst);
    }
    mix->items[safest] = 1;
    return best;
}

/* With payoffs scaled to lie from 1 to 2, the columns' weights y maximise their sum subject to A y <= 1. */
static void fill_tableau(fy_matrix *matrix) {
    size_t rows = matrix->rows, columns = matrix->columns;
    const double *payoffs = matrix->payoffs.items;
    double least = INFINITY, most = -INFINITY, *cell = matrix->tableau.items;
    for (size_t i = 0; i < rows * columns; i++) {
        least = FY_MIN(least, payoffs[i]);
        most = FY_MAX(most, payoffs[i]);
    }
    for (size_t row = 0; row <= rows; row++) {
        for (size_t column = 0; column < columns; column++)
            *cell++ = row < rows ? 1 + (payoffs[row * columns + column] - least) / (most - least) : -1;
        *cell++ = row < rows;
    }
    for (uint32_t i = 0; i < rows + columns; i++)
        matrix->labels.items[i] = i;
}

static void pivot(fy_matrix *matrix, size_t at_row, size_t at_column) {
    size_t width = matrix->columns + 1;
    double *chosen = matrix->tableau.items + at_row * width, inverse = 1 / chosen[at_column];
    chosen[at_column] = 1;
    for (size_t column = 0; column < width; column++)
        chosen[column] *= inverse;
    for (size_t row = 0; row <= matrix->rows; row++) {
        if (row == at_row)
            continue;
        double *other = matrix->tableau.items + row * width, factor = other[at_column];
        other[at_column] = 0;
        for (size_t column = 0; column < width; column++)
            other[column] -= factor * chosen[column];
    }
    uint32_t *labels = matrix->labels.items, left = labels[at_row];
    labels[at_row] = labels[matrix->rows + at_column];
    labels[matrix->rows + at_column] = left;
}

/* False if no pivot gains anything. */
static bool improve(fy_matrix *matrix) {
    size_t rows = matrix->rows, columns = matrix->columns, width = columns + 1, entering = 0, leaving = rows;
    const double *tableau = matrix->tableau.items, *costs = tableau + rows * width;
    for (size_t column = 1; column < columns; column++)
        entering = costs[column] < costs[entering] ? column : entering;
    double tightest = INFINITY;
    for (size_t row = 0; costs[entering] < -NEGLIGIBLE && row < rows; row++) {
        const double *line = tableau + row * width;
        if (line[entering] > 1000 * NEGLIGIBLE && line[columns] / line[entering] < tightest) {
            tightest = line[columns] / line[entering];
            leaving = row;
        }
    }
    if (leaving < rows)
        pivot(matrix, leaving, entering);
    return leaving < rows;
}

static void normalise(fy_real_vector *mix) {
    double total = 0;
    for (size_t i = 0; i < mix->count; i++)
        total += mix->items[i] = mix->items[i] > NEGLIGIBLE ? mix->items[i] : 0;
    for (size_t i = 0; i < mix->count; i++)
        mix->items[i] = total > 0 ? mix->items[i] / total : 1 / (double)mix->count;
}

/* A column's weight is in the last column if its label has moved to a row, and the other way round. */
static void read_mixes(fy_matrix *matrix) {
    size_t rows = matrix->rows, columns = matrix->columns, width = columns + 1;
    const double *tableau = matrix->tableau.items;
    for (size_t place = 0; place < rows + columns; place++) {
        uint32_t label = matrix->labels.items[place];
        if (label < rows)
            matrix->row_mix.items[label] = place < rows ? 0 : tableau[rows * width + place - rows];
        else
            matrix->column_mix.items[label - rows] = place < rows ? tableau[place * width + columns] : 0;
    }
    normalise(&matrix->row_mix);
    normalise(&matrix->column_mix);
}

bool fy_matrix_solve(fy_matrix *matrix, size_t rotation) {
    size_t rows = matrix->rows, columns = matrix->columns;
    matrix->guarantee = play_safe(matrix, true, rotation);
    if (-play_safe(matrix, false, rotation) <= matrix->guarantee)
        return true;
    if (!FY_RESIZE(&matrix->tableau, (rows + 1) * (columns + 1)) || !FY_RESIZE(&matrix->labels, rows + columns))
        return false;
    fill_tableau(matrix);
    for (size_t pivots = 20 * (rows + columns); pivots > 0 && improve(matrix);) /* It can cycle. */
        pivots--;
    read_mixes(matrix);
    matrix->guarantee = INFINITY;
    for (size_t column = 0; column < columns; column++) {
        double gain = 0;
        for (size_t row = 0; row < rows; row++)
            gain += matrix->row_mix.items[row] * matrix->payoffs.items[row * columns + column];
        matrix->guarantee = FY_MIN(matrix->guarantee, gain);
    }
    return true;
}
