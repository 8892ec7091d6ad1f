/* A session's dice, and what each role knows of its match. A role's knowledge begins at the latest edit, whose position
 * everyone is taken to know. */
#ifndef FY_SESSION_CHANCE_H
#define FY_SESSION_CHANCE_H

#include "game/strategy.h"
#include "session/session.h"

/* One of chance's legal moves, uniformly. The seed decides the whole series. Look first. */
const fy_term *fy_session_roll(fy_session *session);

/* Appends what a role learnt from the turn at that index, which is a move that has been taken at some time. */
fy_status fy_session_observe(fy_session *session, size_t role, size_t turn, fy_knowledge *knowledge, fy_error *error);

/* The agent's move for a player, from what that knows. */
fy_status fy_session_consult(fy_session *session, size_t role, const fy_term **move, fy_error *error);
const fy_advice *fy_session_advice(const fy_session *session); /* What lay behind it. */
/* As fy_agent_list_states. */
fy_status fy_session_list_states(fy_session *session, size_t role, size_t most, fy_term_vector *states,
                                 fy_error *error);

/* Replaces *goals by the first player's expected goal after each joint move from here, or NAN, as if everyone knew the
 * position. `count` is how many there are. */
fy_status fy_session_prospects(fy_session *session, size_t count, fy_real_vector *goals, fy_error *error);

#endif
