/* What each move at a root is worth, by proof search where that settles it and otherwise by the graph table. */
#ifndef FY_SEARCH_PROOF_RANKING_H
#define FY_SEARCH_PROOF_RANKING_H

#include "search/graph/rank.h"

/* As fy_rank_moves, for any game. */
fy_status fy_rank_with_proofs(const fy_engine *engine, size_t role, size_t max_states, const fy_graph_options *options,
                              fy_ranking *ranking, fy_error *error);

#endif
