/* What the steps of fy_symmetry_find share. */
#ifndef FY_SEARCH_SYMMETRY_FINDER_H
#define FY_SEARCH_SYMMETRY_FINDER_H

#include "search/symmetry/miter.h"
#include "search/symmetry/screen.h"

typedef struct {
    fy_symmetry *symmetry;
    const fy_circuit *circuit;
    const fy_symmetry_options *options;
    size_t facts, atoms;
    uint32_t *ranks; /* By atom: the row that it has among its kind of pieces, from 1; or 0. */
    /* These two are made when they are first needed. */
    fy_screen screen;
    fy_miter *miter;
    fy_arena arena;
} fy_symmetry_finder;

/* As fy_prove_symmetry. */
fy_status fy_try_symmetry(fy_symmetry_finder *finder, const uint32_t *permutation, bool *proven, fy_error *error);

size_t fy_facts_moved(const fy_symmetry_finder *finder, const uint32_t *permutation);

/* Adds the kinds of pieces whose rows are not all of one length. */
fy_status fy_find_uneven_pieces(fy_symmetry_finder *finder, fy_error *error);

/* Adds the kinds of three or more pieces that some of the candidates are proven to swap. */
fy_status fy_find_pieces(fy_symmetry_finder *finder, const fy_permutations *candidates, fy_error *error);

/* Lists the images: as many of the candidates, which keep the ranks, and of their products as are proven and pay. */
fy_status fy_find_images(fy_symmetry_finder *finder, const fy_permutations *candidates, fy_error *error);

/* The work that fy_reduce does for each image, in facts. */
size_t fy_image_cost(const fy_symmetry *symmetry);

#endif
