/* A player for games with chance or secrets. It is told a role's own moves and percepts, and has no way to be told the
 * position, so it cannot peek. It plays the solved strategy if it can find that in time, and otherwise searches the
 * histories that fit what it knows. It belongs to one thread at a time. */
#ifndef FY_SEARCH_PLAYER_AGENT_H
#define FY_SEARCH_PLAYER_AGENT_H

#include "game/position.h"
#include "search/chance/strategy.h"
#include "search/player/player.h"

typedef struct fy_agent fy_agent;

/* Knowledge begins at the options' start, which everyone knows. NULL when memory runs out. */
fy_agent *fy_agent_new(const fy_game *game, const fy_player_options *options);
void fy_agent_free(fy_agent *agent);

/* Spends the budget on what any role can use: the circuit and the solved strategy. */
fy_status fy_agent_prepare(fy_agent *agent, const fy_budget *budget, fy_error *error);

/* As fy_player_choose. What it is asked for one role has no bearing on its choices for another. If it finds no history
 * that fits, it guesses, and the move may not be legal. */
fy_status fy_agent_choose(fy_agent *agent, size_t role, const fy_knowledge *knowledge, const fy_budget *budget,
                          fy_decision *choice, fy_error *error);
/* For a game that shows every move, in which to know the position is no peeking. */
fy_status fy_agent_choose_openly(fy_agent *agent, size_t role, const fy_term_vector *facts, const fy_budget *budget,
                                 fy_decision *choice, fy_error *error);

const fy_advice *fy_agent_advice(const fy_agent *agent); /* Of the latest choice. */

/* Replaces *states by every state in which play goes on and that fits the knowledge, each as a list of facts in the
 * standard order. Leaves it empty if there are more than `most`, or the budget ends first. */
fy_status fy_agent_list_states(fy_agent *agent, size_t role, const fy_knowledge *knowledge, size_t most,
                               const fy_budget *budget, fy_term_vector *states, fy_error *error);

/* Appends what a role learns from a joint move. Of the position, only `facts` is read. */
fy_status fy_observe(fy_knowledge *knowledge, const fy_position *position, const fy_term *const *joint_move,
                     size_t role, fy_error *error);

#endif
