/* A session of commands about one game, whether they come from a terminal, a pipe or a test script. */
#ifndef FY_CLI_REPL_REPL_H
#define FY_CLI_REPL_REPL_H

#include "cli/load.h"
#include "search/player/player.h"
#include "session/history.h"
#include "session/names.h"
#include "syntax/print.h"
#include "view/view.h"

typedef struct {
    size_t role;
    const fy_term *move;
} fy_listed_move;

/* Everything that belongs to one reading of a rule file. */
typedef struct {
    char *path;
    fy_rule_file file;
    fy_names names;
    fy_history history;
    size_t resume_at;                  /* The turn that a reload could not get back to, or 0. */
    FY_VECTOR(fy_listed_move) listing; /* The moves that numbers stand for. Empty once the position changes. */
    fy_term_vector supposed;           /* The joint move that questions take to be under way, or none. */
    bool *automatic;                   /* By role. */

    /* Made when they are first needed. */
    fy_viewer *viewer;
    fy_player *player;
    fy_term_vector player_start;
} fy_desk;

typedef enum { FY_FROM_TERMINAL, FY_FROM_PIPE, FY_FROM_SCRIPT } fy_repl_mode;

/* Set the first three fields and zero the rest. */
typedef struct {
    const fy_options *options;
    fy_repl_mode mode;
    const char *input_name; /* For messages. A script's paths are relative to it. */

    fy_desk *desk;       /* NULL until a game is loaded, */
    const fy_game *game; /* and so is this. */
    bool quitting;

    /* The command that is running. */
    const char *line;
    size_t line_number;
    const struct fy_repl_command *command;
    const char *argument; /* The end of `line`. */
    fy_source typed;      /* `argument`, for the parser. */
    fy_budget budget;
    fy_text out;     /* Printed when it ends, if not before. */
    fy_error error;  /* Printed if it fails. A span is in the rule file. */
    fy_text details; /* Printed after the error. */
    fy_exit verdict; /* What its failure means, where the status does not say. */
} fy_repl;

/* commands.c */

typedef fy_status fy_repl_action(fy_repl *repl);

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

typedef struct fy_repl_command {
    const char *name;
    const char *usage; /* Of the argument, which is required unless this begins with a bracket. */
    fy_argument_kind takes;
    fy_repl_action *run;
    const char *summary;
    const char *details;
    bool without_game; /* It can run before one is loaded. */
    bool asserts;      /* A script counts it as a test. */
} fy_repl_command;

/* Ends with a row that has no name. */
extern const fy_repl_command fy_repl_commands[];

const fy_repl_command *fy_repl_find_command(const char *name, size_t length); /* NULL if there is none. */
const char *fy_repl_nearest_command(const char *word);                        /* Likewise. */
fy_status fy_repl_refuse_command(fy_repl *repl, const char *word);

fy_repl_action fy_repl_state, fy_repl_legal, fy_repl_history;                           /* show.c */
fy_repl_action fy_repl_move, fy_repl_suppose;                                           /* moves.c */
fy_repl_action fy_repl_auto;                                                            /* auto.c */
fy_repl_action fy_repl_undo, fy_repl_redo, fy_repl_restart, fy_repl_set, fy_repl_unset; /* edit.c */
fy_repl_action fy_repl_query, fy_repl_why, fy_repl_whynot, fy_repl_expect;              /* ask.c */
fy_repl_action fy_repl_hint, fy_repl_solve, fy_repl_check, fy_repl_graph;               /* search.c */
fy_repl_action fy_repl_load, fy_repl_reload;                                            /* desk.c */
fy_repl_action fy_repl_save, fy_repl_restore;                                           /* matches.c */

/* session.c */

/* Runs one line and prints what it has to say. Afterwards `command` is the one that the line named, or NULL. */
fy_exit fy_repl_run(fy_repl *repl, const char *line, size_t line_number);
/* Runs an action as though it were a command with no argument. */
fy_exit fy_repl_perform(fy_repl *repl, fy_repl_action *action);
void fy_repl_free(fy_repl *repl);

void fy_repl_flush(fy_repl *repl);
/* Starts `budget` again, for work that is not a search. */
void fy_repl_renew_budget(fy_repl *repl);
/* Fails for a command that was typed wrongly, or that cannot be done. */
#define FY_REFUSE(repl, ...) fy_fail(&(repl)->error, FY_INVALID, FY_NOWHERE, __VA_ARGS__)
/* The status for work that has already said whatever went wrong. */
fy_status fy_repl_status_for(fy_repl *repl, fy_exit verdict);
/* Prints diagnostics that are located in `typed`. The command must then fail with FY_INVALID. */
void fy_repl_reject(fy_repl *repl, fy_diagnostics *diagnostics);

static inline fy_brief_text fy_repl_brief(const fy_repl *repl, const fy_term *term) {
    return fy_brief(term, repl->game->program.syntax);
}

/* arguments.c */

/* Moves past `word` if the argument begins with it. */
bool fy_repl_take_word(fy_repl *repl, const char *word);
fy_status fy_repl_read_source(fy_repl *repl, fy_diagnostics *diagnostics); /* Into `typed`. */
fy_status fy_repl_read_terms(fy_repl *repl, fy_term_vector *terms);
fy_status fy_repl_find_role(fy_repl *repl, const char *name, size_t *role);
fy_status fy_repl_read_path(fy_repl *repl, fy_text *path);
void fy_repl_resolve_path(const fy_repl *repl, const char *name, size_t length, fy_text *path);
/* Suggests the one of `terms` that `typed` may be a misspelling of. False if there is none. */
bool fy_repl_suggest_term(fy_repl *repl, const char *typed, const fy_term_vector *terms);
/* Remarks on a name in `term` that the rules do not have. */
void fy_repl_notice_stranger(fy_repl *repl, const fy_term *term);

/* desk.c */

/* Loads a game in place of the one in hand, which stays if that fails. */
fy_status fy_repl_open(fy_repl *repl, const char *path);
void fy_desk_free(fy_desk *desk);
/* Forgets what belonged to the position that was just left. */
void fy_desk_leave_position(fy_desk *desk);

/* show.c */

/* Follows any change of position. Shows the new one, unless this is a script. */
fy_status fy_repl_arrive(fy_repl *repl);
/* Adds the turn at `index` to the output, as part of a line. */
void fy_repl_describe_turn(fy_repl *repl, size_t index);
/* Lists the legal moves in their usual order, unless they are listed already. Look first. */
fy_status fy_repl_number_moves(fy_repl *repl);
/* Whether a number stands for a listed move. It does not where some move is itself a number. */
bool fy_repl_uses_numbers(const fy_repl *repl);

/* moves.c */

/* Both explain a move that is not legal. */
fy_status fy_repl_take(fy_repl *repl, fy_history_step *turn);
fy_status fy_repl_retake(fy_repl *repl);
fy_status fy_repl_check_playable(fy_repl *repl); /* Looks, and fails if the game is over. */

/* auto.c */

/* Asks the player for a role's move, by `deadline` unless that is 0. FY_STOPPED after Ctrl-C. */
fy_status fy_repl_choose(fy_repl *repl, size_t role, double deadline, const fy_term **move);
/* Fills in the moves of `turn` that are NULL, with forced ones and the player's choices, and takes it. Look first. */
fy_status fy_repl_finish_turn(fy_repl *repl, fy_history_step *turn);
/* Plays on for as long as only the player has a choice, and then arrives. */
fy_status fy_repl_play_on(fy_repl *repl);
/* Whether the player has a role, and nobody else a choice. Look first. */
bool fy_repl_player_is_next(const fy_repl *repl);

/* ask.c */

/* Adds the reason to `details`. Look first. */
void fy_repl_explain_illegal(fy_repl *repl, size_t role, const fy_term *move);

/* search.c */

fy_status fy_repl_expect_solution(fy_repl *repl);

#endif
