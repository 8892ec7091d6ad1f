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
/* For each process of a cluster but the first, which has it in its settings and solves: helps to search from the
 * session's position, until that one dismisses it. `session` is NULL if the rules did not load here. */
void fy_session_follow(fy_session *session, const struct fy_cluster *cluster);
void fy_dismiss_followers(const struct fy_cluster *cluster);

/* What each of a role's moves is worth. */
fy_status fy_session_hint(fy_session *session, size_t role, fy_ranking *ranking, fy_error *error);

typedef struct {
    bool settled;      /* It is known whether the present position can be won. */
    bool found;        /* It cannot, and the position at `since` was not known to be lost. Only then is the rest set. */
    size_t turn;       /* The index of the first turn that is known to lead to a lost position. */
    bool was_winnable; /* The position before it is known not to be one. */
} fy_mistake;

/* In seconds of processor time. */
typedef struct {
    double searching; /* For each position. */
    double learning;  /* For sets of facts that always lose, once, if a search settles nothing. */
} fy_mistake_times;

/* For a puzzle whose turns from the index `since` on are moves. It is only advice, so it cannot fail. */
fy_mistake fy_session_find_mistake(fy_session *session, size_t since, fy_mistake_times times);
/* Frees what that has learnt of the puzzle. */
void fy_session_forget_traps(fy_session *session);

#endif
