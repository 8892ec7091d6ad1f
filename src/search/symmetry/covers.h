/* Wires multiplied out into sums of products of facts and moves. That form does not depend on how the rules were
 * factored, or on the order of their joins, so it is symmetric where the gates are not. */
#ifndef FY_SEARCH_SYMMETRY_COVERS_H
#define FY_SEARCH_SYMMETRY_COVERS_H

#include "search/symmetry/walk.h"

typedef struct {
    const fy_wire *literals; /* Ascending. */
    uint32_t length;
    uint64_t signature; /* A bit for each literal, to tell quickly that one cube is not within another. */
} fy_cube;

#define FY_WHOLE_COVER UINT32_MAX

/* Short cubes come only from short ones, so a cover that would be too large is still exact up to some length. */
typedef struct {
    const fy_cube *cubes; /* The shortest first. None is within another. */
    uint32_t count;
    uint32_t too_long; /* It has just the cubes that are shorter than this, which may be FY_WHOLE_COVER. */
} fy_cover;

/* Failure is sticky: once memory has run out, or its work is spent, the covers have no cubes and are not whole. */
typedef struct {
    fy_walk walk;
    fy_cover *by_wire;
    fy_arena arena;
    FY_VECTOR(fy_cover) operands;
    FY_VECTOR(fy_cube) cubes;
    fy_u32_vector literals;
    int64_t work_left;
    bool failed;
} fy_covers;

/* False when memory runs out. Free *covers either way, and do not move it. */
bool fy_covers_start(fy_covers *covers, const fy_circuit *circuit);
void fy_covers_free(fy_covers *covers);

/* The cover of `wire` and `given` together, where `given` is a fact's wire, its negation, or FY_HIGH. */
fy_cover fy_cover_of(fy_covers *covers, fy_wire wire, fy_wire given);
fy_cover fy_shorter_than(fy_cover cover, uint32_t length);

#endif
