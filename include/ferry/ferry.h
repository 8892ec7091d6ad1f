/* libferry loads, plays and solves games written in the Game Description Language.
 *
 * Calls    A call that can fail returns a status, writes its results through pointers, and fills *error on failure
 *          unless `error` is NULL. No other pointer may be NULL unless its call says so. After a failure every object
 *          is still usable. The library never prints, exits or keeps global state.
 * Memory   What a call gives you as `T **` is yours, and its _free function accepts NULL. Whatever is const is
 *          borrowed. Free a game last.
 * Threads  Games, terms, states and reports do not change, so threads may share them. A machine belongs to one thread
 *          at a time.
 * Growth   Later versions may add functions, enumerators, and fields at the end of the structs that the library lends
 *          by pointer. */
#ifndef FERRY_H
#define FERRY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define FERRY_API __attribute__((visibility("default")))
#else
#define FERRY_API
#endif

/* Such as "0.1.0". */
FERRY_API const char *ferry_version(void);

/* ---- Errors ---- */

typedef enum {
    FERRY_OK,
    FERRY_ERR_INVALID, /* The rules or an argument are wrong, or a file cannot be read. */
    FERRY_ERR_LIMIT,   /* A limit was passed, or a circuit was asked for and cannot be built. */
    FERRY_ERR_MEMORY,  /* An allocation failed. */
    FERRY_ERR_STOPPED  /* The time ran out, or the call was cancelled, before there was any answer. */
} ferry_status;

typedef struct {
    ferry_status status;
    uint32_t line, column; /* In the rules, from 1. Line 0 means no location. */
    char message[512];     /* If that is in any file but the first, it begins "in FILE: ". */
    char help[256];        /* The fix, or "" if none is known. */
} ferry_error;

typedef enum { FERRY_SEVERITY_ERROR, FERRY_SEVERITY_WARNING, FERRY_SEVERITY_NOTE } ferry_severity;

typedef struct {
    ferry_severity severity; /* A note belongs to the entry before it. */
    const char *code;        /* Such as "undefined-relation", or "". */
    ferry_error detail;
    const char *file; /* The path that the location is in, or a name in angle brackets for text in memory. */
} ferry_diagnostic;

/* All that loading had to say about the rules. */
typedef struct ferry_report ferry_report;

/* NULL past the last entry. */
FERRY_API const ferry_diagnostic *ferry_report_entry(const ferry_report *report, size_t index);
/* The entries as the ferry program prints them, with source lines and carets. */
FERRY_API const char *ferry_report_text(const ferry_report *report);
FERRY_API void ferry_report_free(ferry_report *report);

/* ---- Games ---- */

typedef struct ferry_game ferry_game;

typedef enum { FERRY_SYNTAX_DETECT, FERRY_SYNTAX_PROLOG, FERRY_SYNTAX_KIF, FERRY_SYNTAX_INFIX } ferry_syntax;

/* Parses and checks `size` bytes of rules, which are not retained and need not end in NUL. On failure *game is NULL
 * and *error is the first error. `report` may be NULL; otherwise *report is set, whether the rules load or not, and is
 * NULL only when memory ran out. Rules in memory can read no file. */
FERRY_API ferry_status ferry_game_load(const char *text, size_t size, ferry_syntax syntax, ferry_game **game,
                                       ferry_report **report, ferry_error *error);
/* The same from a file, and any that it includes. The path "-" is standard input. */
FERRY_API ferry_status ferry_game_load_file(const char *path, ferry_syntax syntax, ferry_game **game,
                                            ferry_report **report, ferry_error *error);

/* A file, or if `path` is NULL then `size` bytes of text. */
typedef struct {
    const char *path;
    const char *text;
    size_t size;
} ferry_input;

/* The same from `count` inputs in one syntax, such as rules and a level. Unless `start` is NULL it holds one line of
 * the match format, and the game begins at that line's "state" instead of init's. */
FERRY_API ferry_status ferry_game_load_inputs(const ferry_input *rules, size_t count, const ferry_input *start,
                                              ferry_syntax syntax, ferry_game **game, ferry_report **report,
                                              ferry_error *error);
FERRY_API void ferry_game_free(ferry_game *game);

/* ---- Terms ---- */

/* A role, a fact, a move or a part of one. Terms live as long as their game, and are equal exactly when their
 * addresses are. */
typedef struct fy_term ferry_term;

typedef struct {
    const ferry_term *const *items;
    size_t count;
} ferry_terms;

/* In file order. Other calls name a role by its index here. */
FERRY_API ferry_terms ferry_game_roles(const ferry_game *game);

/* The prefix form, "(mark 1 1)" or "noop", whatever the rules' syntax. It lives as long as the game. NULL when memory
 * runs out. */
FERRY_API const char *ferry_term_text(const ferry_game *game, const ferry_term *term);
FERRY_API ferry_status ferry_term_parse(const ferry_game *game, const char *text, const ferry_term **term,
                                        ferry_error *error);

/* "mark" for (mark 1 1), and NULL for an integer. */
FERRY_API const char *ferry_term_name(const ferry_term *term);
FERRY_API ferry_terms ferry_term_arguments(const ferry_term *term);
/* 0 unless the term is an integer. */
FERRY_API int64_t ferry_term_integer(const ferry_term *term);

/* ---- States ---- */

/* A set of facts. It suits every machine of its game, whichever engine that is on. */
typedef struct ferry_state ferry_state;

FERRY_API ferry_status ferry_state_initial(const ferry_game *game, ferry_state **state, ferry_error *error);
/* Any position, whether play can reach it or not. The game remembers it, and a machine builds a circuit for it and its
 * successors, so prefer ferry_next_state where that will do. */
FERRY_API ferry_status ferry_state_from_facts(const ferry_game *game, ferry_terms facts, ferry_state **state,
                                              ferry_error *error);
FERRY_API ferry_status ferry_state_copy(const ferry_state *original, ferry_state **state, ferry_error *error);
FERRY_API void ferry_state_free(ferry_state *state);

/* They live as long as the state, and are sorted, so equal states have equal arrays. */
FERRY_API ferry_terms ferry_state_facts(const ferry_state *state);

/* ---- Machines ---- */

/* A machine answers questions about any states of one game, in any order. What a call lends is valid until that same
 * function is next called on the machine, so you can play through a list of moves or a solution. */
typedef struct ferry_machine ferry_machine;

FERRY_API ferry_status ferry_machine_new(const ferry_game *game, ferry_machine **machine, ferry_error *error);
FERRY_API void ferry_machine_free(ferry_machine *machine);

typedef enum { FERRY_ENGINE_AUTO, FERRY_ENGINE_RULES, FERRY_ENGINE_CIRCUIT } ferry_engine;
typedef enum { FERRY_PLAYER_AUTO, FERRY_PLAYER_RANDOM, FERRY_PLAYER_DEEPENING, FERRY_PLAYER_MCTS } ferry_player;

typedef enum {
    FERRY_OPTION_ENGINE,  /* A ferry_engine, for playouts and searches. At first FERRY_ENGINE_AUTO. */
    FERRY_OPTION_PLAYER,  /* A ferry_player, for ferry_choose_move. At first FERRY_PLAYER_AUTO. */
    FERRY_OPTION_THREADS, /* For searches, where 0 means every core. At first 1. */
    FERRY_OPTION_SEED,    /* At first 1. */
    FERRY_OPTION_DEPTH    /* The most moves in a solution or a playout. At first 0: any, and 10,000 in a playout. */
} ferry_option;

/* FERRY_ERR_INVALID for an option or a value that this version lacks. The machine forgets what it has learnt. */
FERRY_API ferry_status ferry_set_option(ferry_machine *machine, ferry_option option, uint64_t value,
                                        ferry_error *error);

/* What each later call may spend. With 0, as at first, ferry_solve takes up to 60 seconds and 2 GiB, ferry_choose_move
 * does a fixed amount of work, and other calls have no limit. But where half of RAM or of the cgroup's limit, or a
 * third of what RLIMIT_AS and RLIMIT_DATA leave, is under 2 GiB, 0 bytes means that much. */
FERRY_API void ferry_set_budget(ferry_machine *machine, double seconds, size_t bytes);

/* Long calls poll `cancelled`, from any of their threads, and end once it returns true. NULL removes it. */
FERRY_API void ferry_set_cancel(ferry_machine *machine, bool (*cancelled)(void *context), void *context);

/* ---- Playing ---- */

FERRY_API ferry_status ferry_is_terminal(ferry_machine *machine, const ferry_state *state, bool *terminal,
                                         ferry_error *error);
/* Sorted, and none if the state is terminal. */
FERRY_API ferry_status ferry_legal_moves(ferry_machine *machine, const ferry_state *state, size_t role,
                                         ferry_terms *moves, ferry_error *error);
/* `joint_move` has a move for each role. FERRY_ERR_INVALID if one is not legal. */
FERRY_API ferry_status ferry_next_state(ferry_machine *machine, const ferry_state *state,
                                        const ferry_term *const *joint_move, ferry_state **next, ferry_error *error);
/* The highest goal that the rules give, or 0 if there is none. */
FERRY_API ferry_status ferry_goal(ferry_machine *machine, const ferry_state *state, size_t role, int *goal,
                                  ferry_error *error);

typedef struct {
    size_t count; /* A goal without variables has one answer or none. */
    size_t variable_count;
    const char *const *variables;    /* Their names. */
    const ferry_term *const *values; /* By answer, then variable. */
} ferry_answers;

/* Every answer to a goal written in the rules' own syntax, such as "true(cell(X, Y, b))". */
FERRY_API ferry_status ferry_query(ferry_machine *machine, const ferry_state *state, const char *goal,
                                   const ferry_answers **answers, ferry_error *error);

/* ---- Searching ---- */

typedef struct {
    const double *mean_goals; /* By state, then role. */
    uint64_t moves;           /* Joint moves made in all. */
    uint64_t unfinished;      /* Games scored where they stopped: a role had no move, or the depth was reached. */
} ferry_tally;

/* Plays `games` uniformly random games from each of `count` states. Ask for thousands in all, since a circuit plays
 * hundreds at once. */
FERRY_API ferry_status ferry_playouts(ferry_machine *machine, const ferry_state *const *states, size_t count,
                                      uint32_t games, const ferry_tally **tally, ferry_error *error);

typedef struct {
    bool found;                    /* A line to a terminal state. Without one, `goals` and `line` are NULL. */
    bool proven;                   /* No better goal exists or, when roles take turns, this is best play. */
    bool shortest;                 /* No shorter line reaches these goals. */
    const int *goals;              /* By role. */
    size_t length;                 /* In joint moves. */
    const ferry_term *const *line; /* By ply, then role. */
    uint64_t states;               /* Visited. */

    /* In a game with chance, percepts or simultaneous moves. Both arrays go by role, leaving out chance. */
    const double *values;       /* The expected goals under the strategy that was found, or NULL if none was. */
    double value_error;         /* None of those is farther than this from the game's value. Negative if not proven. */
    const double *value_bounds; /* For each, the least and then the most that its value is proven to be; or NULL. */
} ferry_solution;

/* The best line from a state. A search that is cancelled or spends its budget gives the best so far. */
FERRY_API ferry_status ferry_solve(ferry_machine *machine, const ferry_state *state, const ferry_solution **solution,
                                   ferry_error *error);

typedef struct {
    const ferry_term *move;
    double value; /* The goal that the role expects. */
    bool proven;  /* `value` is the result of best play. */
} ferry_choice;

/* The best move found within the budget. The machine keeps its search for later positions of the same match.
 * FERRY_ERR_INVALID if the role has no legal move or is chance, or if the game has percepts: the state would show more
 * than the role knows. */
FERRY_API ferry_status ferry_choose_move(ferry_machine *machine, const ferry_state *state, size_t role,
                                         const ferry_choice **choice, ferry_error *error);

/* ---- Chance and hidden information ---- */

/* The index of the role `random`, which picks uniformly among its legal moves, or SIZE_MAX. */
FERRY_API size_t ferry_game_chance(const ferry_game *game);
/* Whether a role is told only what `sees` gives it. Otherwise it is told (did Role Move) for every role. */
FERRY_API bool ferry_game_has_percepts(const ferry_game *game);

/* What a role is told after a legal joint move in a state. Sorted. */
FERRY_API ferry_status ferry_percepts(ferry_machine *machine, const ferry_state *state,
                                      const ferry_term *const *joint_move, size_t role, ferry_terms *percepts,
                                      ferry_error *error);

/* All that a role learns from one step. */
typedef struct {
    const ferry_term *move; /* Its own. */
    ferry_terms percepts;   /* In any order. */
} ferry_observation;

/* As ferry_choose_move, for a game with chance or percepts, from the role's steps since the initial state. If no
 * history that fits them is found within the budget, the move is a guess and may not be legal. */
FERRY_API ferry_status ferry_choose_by_percepts(ferry_machine *machine, size_t role, const ferry_observation *steps,
                                                size_t count, const ferry_choice **choice, ferry_error *error);

/* What a role may know when it has a choice, and how it then plays. */
typedef struct {
    size_t role;
    bool knows_state; /* Nothing is hidden, so it is given by `facts`. Otherwise it is given by `steps`. */
    ferry_terms facts;
    const ferry_observation *steps;
    size_t step_count;
    ferry_terms moves;
    const double *probabilities; /* By move. */
} ferry_information_set;

/* The set is lent for the call, which may not use the machine. */
typedef void ferry_strategy_visitor(void *context, const ferry_information_set *set);

/* As ferry_solve, whose solution it replaces. If that has values, it then visits each information set. */
FERRY_API ferry_status ferry_solve_strategy(ferry_machine *machine, const ferry_state *state,
                                            ferry_strategy_visitor *visit, void *context,
                                            const ferry_solution **solution, ferry_error *error);

#ifdef __cplusplus
}
#endif

#endif
