/* The solve command, for the REPL to share. */
#ifndef FY_CLI_COMMANDS_SOLVE_H
#define FY_CLI_COMMANDS_SOLVE_H

#include "cli/options/options.h"
#include "cli/output/console.h"
#include "game/game.h"

/* Solves from `start`, or from the initial state if that is NULL, and prints the result. */
fy_exit fy_solve_game(const fy_game *game, const fy_term_vector *start, const fy_options *options);

#endif
