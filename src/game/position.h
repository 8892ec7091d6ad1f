/* One position as terms, on the evaluator: for following a match move by move, where speed does not matter. */
#ifndef FY_GAME_POSITION_H
#define FY_GAME_POSITION_H

#include "game/game.h"

typedef struct {
    const fy_game *game;
    fy_eval *eval;
    fy_term_vector facts; /* In the standard order, as the moves are. */
    bool terminal;
    fy_term_vector *legal; /* By role. None if terminal. */
    fy_int_vector *goals;  /* By role, ascending. None unless terminal. */

    fy_term_vector answers;
    fy_int_vector scores;
} fy_position;

/* It holds no position until one is set. Free *position whatever the result. False when memory runs out. */
bool fy_position_start(fy_position *position, const fy_game *game);
void fy_position_free(fy_position *position);

/* After either of these fails, the position must be set again. The joint move is a legal one, in role order. */
fy_status fy_position_set(fy_position *position, const fy_term_vector *facts, fy_error *error);
fy_status fy_position_play(fy_position *position, const fy_term *const *joint_move, fy_error *error);

bool fy_position_allows(const fy_position *position, size_t role, const fy_term *move);
/* FY_INVALID, saying why, unless the role has a move. */
fy_status fy_position_require_move(const fy_position *position, size_t role, fy_error *error);
/* The role's highest goal, or 0 if it has none. */
fy_status fy_position_goal(fy_position *position, size_t role, int *goal, fy_error *error);

#endif
