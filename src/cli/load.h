/* Opening a session on the game that a command line names. These say on standard error whatever goes wrong, so a
 * caller only passes on their exit status. */
#ifndef FY_CLI_LOAD_H
#define FY_CLI_LOAD_H

#include "cli/options/options.h"
#include "cli/output/console.h"
#include "session/session.h"

typedef enum { FY_SHOW_WARNINGS, FY_HIDE_WARNINGS } fy_warning_policy;

fy_settings fy_settings_from(const fy_options *options);

/* `name` is a path, "-" for standard input, or the name of a bundled game. The options may add rules and a start. Free
 * *file whatever the result. */
fy_exit fy_load_named(fy_rule_file *file, const char *name, const fy_options *options, fy_warning_policy policy);

/* A command's work at the session's position. It starts its own budget. */
typedef fy_exit fy_session_command(fy_session *session, const fy_options *options);
/* Runs it on the game of the first operand. --seconds and --memory count from here. */
fy_exit fy_with_session(const fy_options *options, fy_warning_policy policy, fy_session_command *run);

/* The commands that the REPL shares. */
fy_session_command fy_check_command, fy_graph_command, fy_solve_command;

/* Says so if the game stops before its first move because a role is not told to wait. */
void fy_remark_on_turns(fy_session *session);

/* Prints an error that may be located in `source`, and returns its exit status. */
fy_exit fy_complain_at(const fy_source *source, const fy_error *error);
/* Prints them all, and returns the exit status for their first error. */
fy_exit fy_show_diagnostics(const fy_source *source, const fy_diagnostics *diagnostics);

#endif
