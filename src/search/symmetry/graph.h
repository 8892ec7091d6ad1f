/* A coloured graph of the rules. Its automorphisms are only candidates, since it leaves out what is too large. */
#ifndef FY_SEARCH_SYMMETRY_GRAPH_H
#define FY_SEARCH_SYMMETRY_GRAPH_H

#include "search/symmetry/atoms.h"

/* The first vertices are the atoms. A zeroed one is empty. */
typedef struct {
    size_t atoms;
    fy_u32_vector colours; /* By vertex. */
    fy_u32_vector ends;    /* Two for each edge. */
} fy_rule_graph;

/* Facts outside `mask`, which may be NULL, are left unconnected. False when memory runs out. */
bool fy_rule_graph_build(fy_rule_graph *graph, const fy_circuit *circuit, const uint64_t *mask);
void fy_rule_graph_free(fy_rule_graph *graph);

/* Appends generators, made in `arena`, of the automorphisms that also keep the atoms' `ranks`; or only some of them, if
 * it would take long to find all. */
fy_status fy_find_automorphisms(const fy_rule_graph *graph, const uint32_t *ranks, const fy_budget *budget,
                                fy_arena *arena, fy_permutations *generators, fy_error *error);

#endif
