/* `graph`, for the command line and the REPL. */
#ifndef FY_CLI_COMMANDS_GRAPH_H
#define FY_CLI_COMMANDS_GRAPH_H

#include "cli/load.h"

/* Draws play from `start`, or from the initial state if that is NULL, as the options ask. It starts its own budget, and
 * says on standard error whatever goes wrong. */
fy_exit fy_graph_game(const fy_game *game, const fy_term_vector *start, const fy_options *options);

#endif
