/* Tries a permutation on states from random play, which turns down most false candidates long before a proof could. */
#ifndef FY_SEARCH_SYMMETRY_SCREEN_H
#define FY_SEARCH_SYMMETRY_SCREEN_H

#include "circuit/ternary.h"
#include "search/bounds/columns.h"
#include "search/symmetry/atoms.h"

/* A zeroed one may be freed. */
typedef struct {
    const uint64_t *mask;
    fy_column *columns; /* By atom. */
    fy_ternary plain, permuted;
} fy_screen;

/* Free *screen whatever the result. */
fy_status fy_screen_start(fy_screen *screen, const fy_engine *engine, const fy_symmetry_options *options,
                          fy_error *error);
void fy_screen_free(fy_screen *screen);

bool fy_screen_passes(const fy_screen *screen, const uint32_t *permutation);

#endif
