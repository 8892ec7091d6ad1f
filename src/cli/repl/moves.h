/* Taking turns, with typed moves or the player's. */
#ifndef FY_CLI_REPL_MOVES_H
#define FY_CLI_REPL_MOVES_H

#include "cli/repl/repl.h"

/* Both explain a move that is not legal. */
fy_status fy_repl_take(fy_repl *repl, fy_history_step *turn);
fy_status fy_repl_retake(fy_repl *repl, fy_status (*retake)(fy_session *, size_t *culprit, fy_error *));
/* Adds the reason to `details`. Look first. */
void fy_repl_explain_illegal(fy_repl *repl, size_t role, const fy_term *move);
fy_status fy_repl_check_playable(fy_repl *repl); /* Looks, and fails if the game is over. */

/* Asks the player for a role's move, by `deadline` unless that is 0. FY_STOPPED after Ctrl-C. */
fy_status fy_repl_choose(fy_repl *repl, size_t role, double deadline, const fy_term **move);
/* Fills in the moves of `turn` that are NULL, with forced ones and the player's choices, and takes it. Look first. */
fy_status fy_repl_finish_turn(fy_repl *repl, fy_history_step *turn);
/* Plays on for as long as only the player has a choice, and then arrives. */
fy_status fy_repl_play_on(fy_repl *repl);
/* In a puzzle, says so if the moves from the turn `since` on have lost it. Arrive first. */
void fy_repl_point_out_mistake(fy_repl *repl, size_t since);

#endif
