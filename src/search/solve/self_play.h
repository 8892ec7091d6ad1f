/* A line for a game that is too large for the graph table: the player takes every role, and plays it out. */
#ifndef FY_SEARCH_SOLVE_SELF_PLAY_H
#define FY_SEARCH_SOLVE_SELF_PLAY_H

#include "search/solve/context.h"

/* If `timed`, the moves share the context's time. Otherwise each gets the player's fixed amount of work. */
fy_status fy_self_play(fy_solve_context *context, bool timed, fy_error *error);

#endif
