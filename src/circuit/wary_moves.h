/* Uniform play walks past wins and into losses, so it misjudges games that end suddenly. This wires two moves of
 * lookahead into a circuit's `legal` outputs, so that only the wary moves remain:
 *
 * 1. those that win, if there are any;
 * 2. or else, of two roles, those after which the other has not won and has no winning reply, if there are any;
 * 3. or else all.
 *
 * To win is to end with the highest goal that the circuit has for the winner, and the lowest for every other role,
 * where endless play counts as 50 and no goal as 0. Nothing is better for the winner and, if there is one other role,
 * nothing is worse for it. So no move that is left out is better than the best that remains, whatever the sums. Where
 * more than one role may have a choice, all moves remain. */
#ifndef FY_CIRCUIT_WARY_MOVES_H
#define FY_CIRCUIT_WARY_MOVES_H

#include "circuit/phases.h"

/* False for a puzzle, for a circuit with recursion or escapes, and if trying every pair of moves would take long. */
bool fy_wary_moves_apply(const fy_circuit *game);

/* Makes *wary, which is empty, with the facts and moves of `game`. False when memory runs out; free it either way. */
bool fy_keep_wary_moves(const fy_circuit *game, const fy_phases *phases, fy_circuit *wary);

#endif
