/* The slow way to value a graph table, for cycles among roles whose interests are not simply opposed. */
#ifndef FY_SEARCH_GRAPH_INDUCTION_H
#define FY_SEARCH_GRAPH_INDUCTION_H

#include "search/graph/graph.h"

/* The table is complete, its edges into leaves have their values, and all others are endless. The values that it leaves
 * mean nothing unless *converged: roles that each wait for the other to end the game never settle. */
fy_status fy_graph_induce(fy_graph *graph, bool *converged, fy_error *error);

#endif
