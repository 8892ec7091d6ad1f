/* What each move at a root is worth, by deepening the graph table. */
#ifndef FY_SEARCH_GRAPH_RANK_H
#define FY_SEARCH_GRAPH_RANK_H

#include "search/graph/graph.h"

void fy_ranking_sort(fy_ranking *ranking);

/* Replaces *ranking. Deepens until every move is exact, the table has `max_states` states or the budget is spent,
 * which is a failure only if not even one move could be played. May return FY_HORIZON. */
fy_status fy_rank_moves(const fy_engine *engine, size_t role, size_t max_states, const fy_graph_options *options,
                        fy_ranking *ranking, fy_error *error);

#endif
