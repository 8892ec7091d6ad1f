/* Solving from a session's position, and ranking its moves. */
#ifndef FY_SESSION_SOLVE_H
#define FY_SESSION_SOLVE_H

#include "game/results.h"
#include "session/session.h"

typedef struct {
    uint32_t depth;     /* The most moves in a line, or FY_ANY_DEPTH. */
    bool all, shortest; /* As the options of `ferry solve`. */
    bool strategy;      /* All of a strategy is wanted, and not only its start. */
    void (*progress)(void *context, const fy_solve_progress *progress); /* May be NULL. Called on this thread. */
    void *context;
} fy_solve_request;

/* Replaces *solution. A spent budget is no failure: the solution is then the best so far. */
fy_status fy_session_solve(fy_session *session, fy_solve_request request, fy_solution *solution, fy_error *error);
/* What each of a role's moves is worth. */
fy_status fy_session_hint(fy_session *session, size_t role, fy_ranking *ranking, fy_error *error);

#endif
