/* Unit propagation on a circuit, in many cases at once. Unlike ternary simulation it also runs backward, from what is
 * known of a gate to what its inputs must be. */
#ifndef FY_SEARCH_BOUNDS_PROPAGATION_H
#define FY_SEARCH_BOUNDS_PROPAGATION_H

#include "circuit/ternary.h"

/* A zeroed one may be freed. */
typedef struct {
    fy_ternary values;        /* A case in each lane. */
    fy_lane_set refuted;      /* The lanes that have come to a contradiction. Their values mean nothing. */
    fy_u32_vector given;      /* Wires that are high in every case. */
    fy_u32_vector exclusions; /* Lists of wires of which at most one is high, each after its length. */
    uint64_t work;            /* Wires visited so far. */
} fy_propagation;

void fy_propagation_free(fy_propagation *propagation);

/* Makes every wire unknown. The caller then states each case with fy_ternary_set. */
void fy_propagation_clear(fy_propagation *propagation);
/* Works out what follows in the first `cases` lanes, or as much of it as a few sweeps show. */
void fy_propagate(fy_propagation *propagation, size_t cases);

static inline bool fy_is_refuted(const fy_propagation *propagation, size_t lane) {
    return propagation->refuted.words[lane / 64] >> lane % 64 & 1;
}

#endif
