/* One match as a player sees it: the game that START described, the position that the manager's moves have led to, and
 * the player that thinks about it. A match belongs to one thread. */
#ifndef FY_NET_MATCH_STATE_H
#define FY_NET_MATCH_STATE_H

#include "game/position.h"
#include "net/respell.h"
#include "search/player/agent.h"

typedef struct {
    fy_source source;
    fy_game *game;
    fy_respeller respeller;
    size_t role;
    fy_position position;
    size_t ply;
    fy_error broken;   /* If its status is not FY_OK, the rules failed on a move, and the position is lost. */
    fy_player *player; /* Once the match has started, one of these two is set. */
    fy_agent *agent;
    fy_term_vector joint_move; /* Or percepts. */

    bool blind; /* The moves are not told, so `position` stays at the start, and this is all that is known: */
    fy_knowledge knowledge;
    const fy_term *sent; /* The reply to the latest PLAY, or NULL if there was none in time. */
} fy_match_state;

/* `lifetime` is borrowed, and stops any slow rule. Free *match, which may not be moved, whatever the result. */
fy_status fy_match_state_start(fy_match_state *match, const fy_message *start, const fy_player_options *options,
                               const fy_budget *lifetime, fy_error *error);
void fy_match_state_free(fy_match_state *match);

/* Takes in the moves or percepts of a PLAY or STOP. If they are malformed, illegal or out of order, nothing changes. */
fy_status fy_match_state_advance(fy_match_state *match, fy_slice own_move, fy_slice moves, fy_error *error);

fy_status fy_match_state_ponder(fy_match_state *match, const fy_budget *budget, fy_error *error);
fy_status fy_match_state_choose(fy_match_state *match, const fy_budget *budget, fy_decision *choice, fy_error *error);

/* Appends a move in the manager's spelling. */
void fy_match_state_write_move(const fy_match_state *match, const fy_term *move, fy_text *out);

#endif
