/* Strongly connected components, found without recursion. */
#ifndef FY_RULES_COMPONENTS_H
#define FY_RULES_COMPONENTS_H

#include "base/vector.h"

/* The edges of node i lead to `targets` from `starts[i]` up to `starts[i + 1]`. A zeroed graph is empty. */
typedef struct {
    fy_u32_vector starts, targets;
} fy_digraph;

/* The edges pushed onto `targets` from now on belong to a new node. One more call ends the last node. */
static inline bool fy_digraph_mark(fy_digraph *graph) {
    return FY_PUSH(&graph->starts, (uint32_t)graph->targets.count);
}

void fy_digraph_free(fy_digraph *graph);

/* The component of each node, numbered so that no edge leads to a higher one. NULL when memory runs out; otherwise the
 * caller frees it. */
uint32_t *fy_digraph_components(const fy_digraph *graph);

#endif
