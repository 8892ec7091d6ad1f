/* Showing the position, its moves and how it came about. */
#ifndef FY_CLI_REPL_SHOW_H
#define FY_CLI_REPL_SHOW_H

#include "cli/repl/repl.h"

/* Forgets what belonged to the position that was just left. */
void fy_repl_leave_position(fy_repl *repl);
/* Follows any change of position. Shows the new one, unless this is a script. */
fy_status fy_repl_arrive(fy_repl *repl);
/* Adds the turn at `index` to the output, as part of a line. */
void fy_repl_describe_turn(fy_repl *repl, size_t index);
/* Lists the legal moves in their usual order, unless they are listed already. Look first. */
fy_status fy_repl_number_moves(fy_repl *repl);
/* Whether a number stands for a listed move. It does not where some move is itself a number. */
bool fy_repl_uses_numbers(const fy_repl *repl);

#endif
