/* Solving from a session's position, and ranking its moves. */
#ifndef FY_SESSION_SOLVE_H
#define FY_SESSION_SOLVE_H

#include "search/graph/rank.h"
#include "search/solve/solve.h"
#include "session/session.h"

/* The session gives the threads, the seed and the budget. */
fy_status fy_session_solve(fy_session *session, fy_solve_options options, fy_solution *solution, fy_error *error);
/* What each of a role's moves is worth, by deepening the graph table. */
fy_status fy_session_hint(fy_session *session, size_t role, fy_ranking *ranking, fy_error *error);

#endif
