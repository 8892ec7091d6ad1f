/* Runs commands on a session, whether they come from a terminal, a pipe or a test script. */
#ifndef FY_CLI_REPL_REPL_H
#define FY_CLI_REPL_REPL_H

#include "cli/load.h"
#include "session/names.h"
#include "syntax/print.h"

typedef struct {
    size_t role;
    const fy_term *move;
} fy_listed_move;

typedef struct {
    const char *path;   /* As it was given. */
    fy_options options; /* Those that it was loaded with. */
    fy_arena words;     /* Of those two. */
    fy_rule_file file;
    fy_names names;
} fy_repl_rules;

typedef enum { FY_FROM_TERMINAL, FY_FROM_PIPE, FY_FROM_SCRIPT } fy_repl_mode;

/* Set the first three fields and zero the rest. */
typedef struct {
    const fy_options *options;
    fy_repl_mode mode;
    const char *input_name; /* For messages. A script's paths are relative to it. */

    fy_session session;
    fy_repl_rules *rules;              /* NULL until a game is loaded, */
    const fy_game *game;               /* and so is this. */
    FY_VECTOR(fy_listed_move) listing; /* The moves that numbers stand for. Empty once the position changes. */
    bool quitting;
    bool hides_mistakes;
    int halvings; /* Of the time that a search for a mistake gets. */

    /* The command that is running. */
    const char *line;
    size_t line_number;
    const struct fy_repl_command *command;
    const char *argument; /* The end of `line`. */
    bool unfolds;         /* Its reasons go into what is true of every position. */
    fy_text out;          /* Printed when it ends, if not before. */
    fy_error error;       /* Printed if it fails. A span is in the rule file. */
    fy_text details;      /* Printed after the error. */
    fy_exit verdict;      /* What its failure means, where the status does not say. */
} fy_repl;

typedef fy_status fy_repl_action(fy_repl *repl);

/* Runs one line and prints what it has to say. Afterwards `command` is the one that the line named, or NULL. */
fy_exit fy_repl_run(fy_repl *repl, const char *line, size_t line_number);
/* Runs an action as though it were a command with no argument. */
fy_exit fy_repl_perform(fy_repl *repl, fy_repl_action *action);
void fy_repl_free(fy_repl *repl);

void fy_repl_flush(fy_repl *repl);
/* Gives the session the REPL's own settings, and a budget for work that is not a search. */
void fy_repl_start_budget(fy_repl *repl);
/* Fails for a command that was typed wrongly, or that cannot be done. */
#define FY_REFUSE(repl, ...) fy_fail(&(repl)->error, FY_INVALID, FY_NOWHERE, __VA_ARGS__)
/* The status for work that has already said whatever went wrong. */
fy_status fy_repl_status_for(fy_repl *repl, fy_exit verdict);
/* Prints diagnostics that are located in `argument`. The command must then fail. */
void fy_repl_reject(fy_repl *repl, fy_diagnostics *diagnostics);

static inline fy_brief_text fy_repl_brief(const fy_repl *repl, const fy_term *term) {
    return fy_brief(term, repl->game->program.syntax);
}

#endif
