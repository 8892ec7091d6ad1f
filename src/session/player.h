/* The session's player, for clients in the library that keep positions of their own. */
#ifndef FY_SESSION_PLAYER_H
#define FY_SESSION_PLAYER_H

#include "search/player/player.h"
#include "session/session.h"

/* Makes `session->player`, or `session->agent`, one for the positions that follow from `origin`, unless it is already.
 */
fy_status fy_session_need_player(fy_session *session, fy_player_kind kind, const fy_term_vector *origin,
                                 fy_error *error);
void fy_session_drop_player(fy_session *session);

#endif
