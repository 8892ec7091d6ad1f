/* What the other commands do differently in a game with chance or secrets. */
#ifndef FY_CLI_REPL_CHANCE_H
#define FY_CLI_REPL_CHANCE_H

#include "cli/repl/repl.h"

/* Whether only what one role knows may be shown. That role is `session.history.viewer`. */
static inline bool fy_repl_masked(const fy_repl *repl) {
    return repl->session.history.masked;
}

/* viewpoint.c, for when it is masked. */

/* Fails unless the role is the viewer. */
fy_status fy_repl_require_viewer(fy_repl *repl, size_t role);
/* Refuses the command, since it would show more. */
fy_status fy_repl_refuse_to_peek(fy_repl *repl);
/* Adds the viewer's move and percepts in the turn at `index` to the output, as part of a line. */
void fy_repl_describe_observation(fy_repl *repl, size_t index);
/* Replaces *facts by those that the viewer is sure of. *possible is the number of states that it may be in, or 0 if
 * they are too many to list. */
fy_status fy_repl_known_facts(fy_repl *repl, fy_term_vector *facts, size_t *possible);
/* Runs a question in every state that the viewer may be in, and shows as much as comes out alike in all. */
fy_status fy_repl_ask_as_viewer(fy_repl *repl, fy_repl_action *question);

/* odds.c: the hint for a role, within the session's budget. Look first. */
fy_status fy_repl_show_odds(fy_repl *repl, size_t role);

#endif
