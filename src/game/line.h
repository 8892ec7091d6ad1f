/* A line is a sequence of joint moves, as terms by ply and then role. It is replayed on the evaluator, which defines
 * the rules. */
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
    fy_position *position; /* Started. It follows the line, and is left at the end of it. */
    const fy_term_vector *start;
    const fy_term *const *moves; /* By ply, then role. */
    size_t length;
    const int *goals; /* By role: those with which a search claims that the line ends. NULL if there is no claim. */
    /* Either may be NULL. `visit` is called after each move. `arrive` is called at each position, the first and the
     * last too, with the joint move that comes next or NULL. */
    fy_status (*visit)(void *context, const fy_replayed_move *move, fy_error *error);
    void *context;
    fy_status (*arrive)(void *context, size_t ply, const fy_term *const *next, fy_error *error);
} fy_replay;

/* FY_INVALID if a move is illegal, or the claim is false. */
fy_status fy_replay_line(const fy_replay *replay, fy_error *error);

#endif
