/* The REPL's commands. To add one, write its action, declare it here and give it a row in commands.c. */
#ifndef FY_CLI_REPL_COMMANDS_H
#define FY_CLI_REPL_COMMANDS_H

#include "cli/repl/repl.h"

/* What follows a command's name, which decides how it is completed. */
typedef enum {
    FY_TAKES_NOTHING,
    FY_TAKES_MOVES,
    FY_TAKES_GOAL,
    FY_TAKES_NEW_FACTS,
    FY_TAKES_FACTS,
    FY_TAKES_ROLE,
    FY_TAKES_FILE,
    FY_TAKES_OPTIONS,
    FY_TAKES_COMMAND,
} fy_argument_kind;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the fields are in the order that the table is read in. */
typedef struct fy_repl_command {
    const char *name;
    const char *usage; /* Of the argument, which is required unless all of this is in brackets. */
    fy_argument_kind takes;
    fy_repl_action *run;
    const char *summary;
    const char *details;
    bool without_game; /* It can run before one is loaded. */
    bool asserts;      /* A script counts it as a test. */
    bool discreet;     /* It can keep to what one role knows. */
} fy_repl_command;

/* Ends with a row that has no name. */
extern const fy_repl_command fy_repl_commands[];

const fy_repl_command *fy_repl_find_command(const char *name, size_t length); /* NULL if there is none. */
const char *fy_repl_nearest_command(const char *word);                        /* Likewise. */
fy_status fy_repl_refuse_command(fy_repl *repl, const char *word);

fy_repl_action fy_repl_state, fy_repl_legal, fy_repl_history;                           /* show.c */
fy_repl_action fy_repl_move, fy_repl_suppose;                                           /* moves.c */
fy_repl_action fy_repl_auto;                                                            /* auto.c */
fy_repl_action fy_repl_traps;                                                           /* mistakes.c */
fy_repl_action fy_repl_as;                                                              /* viewpoint.c */
fy_repl_action fy_repl_undo, fy_repl_redo, fy_repl_restart, fy_repl_set, fy_repl_unset; /* edit.c */
fy_repl_action fy_repl_query, fy_repl_why, fy_repl_whynot, fy_repl_expect;              /* ask.c */
fy_repl_action fy_repl_hint, fy_repl_solve, fy_repl_check, fy_repl_graph;               /* search.c */
fy_repl_action fy_repl_load, fy_repl_reload;                                            /* load.c */
fy_repl_action fy_repl_save, fy_repl_restore;                                           /* matches.c */

/* Loads a game in place of the one in hand, which stays if that fails. */
fy_status fy_repl_open(fy_repl *repl, const char *path);
fy_repl_action fy_repl_expect_solution;

#endif
