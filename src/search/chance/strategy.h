/* Laying out a strategy over a model, and finding one's place in it. */
#ifndef FY_SEARCH_CHANCE_STRATEGY_H
#define FY_SEARCH_CHANCE_STRATEGY_H

#include "search/chance/model.h"

size_t fy_strategy_bytes(const fy_strategy *strategy);

/* These three are false when memory runs out. A new situation has no moves. */
bool fy_strategy_add(fy_strategy *strategy, size_t role);
/* Gives a situation the moves that its role has at a node. */
bool fy_strategy_add_moves(fy_strategy *strategy, uint32_t situation, const fy_model *model, uint32_t node);
bool fy_strategy_link(fy_strategy *strategy, uint32_t move, const fy_term *percepts, uint32_t situation);

/* Whether a situation's moves are just those of its role at a node. */
bool fy_strategy_fits(const fy_strategy *strategy, uint32_t situation, const fy_model *model, uint32_t node);
/* Where a move, by its index in `moves`, and those percepts lead; or FY_NONE. */
uint32_t fy_strategy_follow(const fy_strategy *strategy, uint32_t move, const fy_term *percepts);
/* The situation of a player with this knowledge, in a game with percepts; or FY_NONE. */
uint32_t fy_strategy_locate(const fy_strategy *strategy, const fy_model *model, size_t role,
                            const fy_knowledge *knowledge);

/* Fills in `facts` for the first `most` situations with a choice, if the strategy is by state. */
fy_status fy_strategy_name_states(fy_strategy *strategy, const fy_model *model, size_t most, fy_error *error);

#endif
