/* Plays a line on the evaluator, which defines the rules, to confirm what a search has found. */
#ifndef FY_GAME_LINE_H
#define FY_GAME_LINE_H

#include "game/position.h"

/* One joint move of a line. */
typedef struct {
    size_t ply;
    const fy_term *const *moves;
    const fy_term_vector *before, *after;
} fy_replayed_move;

typedef struct {
    fy_position *position; /* Started, and then used as scratch. */
    const fy_term_vector *start;
    const fy_term *const *moves; /* By ply, then role. */
    size_t length;
    const int *goals;
    fy_status (*visit)(void *context, const fy_replayed_move *move, fy_error *error); /* May be NULL. */
    void *context;
} fy_replay;

/* FY_INVALID unless every move is legal, and the line ends at its first terminal state, with those goals. */
fy_status fy_replay_line(const fy_replay *replay, fy_error *error);

#endif
