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

/* After a failure the position must be set again. */
fy_status fy_position_set(fy_position *position, const fy_term_vector *facts, fy_error *error);

/* The one test of a joint move, which is in role order. FY_INVALID, saying why, unless the game goes on and every move
 * is legal. `culprit`, which may be NULL, is set to the role whose move is illegal, or else to SIZE_MAX. */
fy_status fy_position_check(const fy_position *position, const fy_term *const *joint_move, size_t *culprit,
                            fy_error *error);
/* Checks a joint move, and replaces *facts by those that it leads to, in the standard order. The position stays. */
fy_status fy_position_next(const fy_position *position, const fy_term *const *joint_move, fy_term_vector *facts,
                           fy_error *error);
/* Checks a joint move and plays it. After any failure but that of the check, the position must be set again. */
fy_status fy_position_play(fy_position *position, const fy_term *const *joint_move, fy_error *error);

/* What a role would be told after this joint move, in the standard order: its answers to sees/2 or, in a game without
 * percepts, did(Role, Move) for every role. Of the position, only `facts` is read. */
fy_status fy_position_percepts(const fy_position *position, const fy_term *const *joint_move, size_t role,
                               fy_term_vector *percepts, fy_error *error);

bool fy_position_allows(const fy_position *position, size_t role, const fy_term *move);
/* FY_INVALID, saying why, unless the role has a move. */
fy_status fy_position_require_move(const fy_position *position, size_t role, fy_error *error);
/* If a role lacks a move while the state has another in control/1, suggests in *error that it be given one. */
void fy_suggest_waiting(const fy_game *game, const fy_term_vector *facts, size_t role, fy_error *error);
/* The role's highest goal, or 0 if it has none. */
fy_status fy_position_goal(fy_position *position, size_t role, int *goal, fy_error *error);

#endif
