/* What each move at an engine's start is worth, by deepening the graph table. */
#ifndef FY_SEARCH_GRAPH_RANK_H
#define FY_SEARCH_GRAPH_RANK_H

#include "search/graph/graph.h"

typedef struct {
    const fy_term *move;
    int utility;       /* To the role that was asked about. If others choose too, it is the least they can leave it. */
    uint32_t distance; /* As on an edge of the graph table. */
    fy_outcome outcome;
    bool proven, exact; /* Likewise. */
} fy_ranked_move;

/* A zeroed ranking is empty, and `free(ranking.moves.items)` releases it. */
typedef struct {
    FY_VECTOR(fy_ranked_move) moves; /* Best first. None if the start is terminal, or no joint move can be made. */
    uint32_t depth;                  /* Of the table that the values come from. */
    uint64_t states;
} fy_ranking;

/* Replaces *ranking. Deepens until every move is exact, the table has `max_states` states or the budget is spent,
 * which is a failure only if not even one move could be played. May return FY_HORIZON. */
fy_status fy_rank_moves(const fy_engine *engine, size_t role, size_t max_states, const fy_graph_options *options,
                        fy_ranking *ranking, fy_error *error);

#endif
