/* How far each state in a puzzle's table is from a win, and by how many lines. */
#ifndef FY_SEARCH_GRAPH_WINS_H
#define FY_SEARCH_GRAPH_WINS_H

#include "search/graph/graph.h"

#define FY_NO_WIN UINT32_MAX

/* Both are by node, and speak only of lines within the table. So they are true of the puzzle if the table is complete,
 * and for the root once the table is as deep as its win. */
typedef struct {
    uint32_t *distances; /* The fewest moves to an ending with a goal of 100 or more, or FY_NO_WIN. */
    double *lines;       /* The number of lines of that length. Exact below 2^53, and it may be infinite. */
} fy_wins;

/* The table need not be valued. Free *wins whatever the result. False when memory runs out. */
bool fy_wins_find(fy_wins *wins, const fy_graph *graph);
void fy_wins_free(fy_wins *wins);

#endif
