/* The checker: what is wrong with a game that loads, and what its designer would like to know about it. */
#ifndef FY_CHECK_CHECK_H
#define FY_CHECK_CHECK_H

#include "check/findings.h"
#include "game/engine.h"
#include "game/results.h"

#define FY_DEFAULT_CHECK_SECONDS 10

typedef struct {
    fy_engine_options engine; /* Its budget is for the whole check, and should have a deadline. */
    unsigned threads;
    uint64_t seed;
    bool screening; /* It is one level of many, so whatever is slow and says little of a level is left out. */
    const fy_diagnostics *warnings;                 /* From loading, to be counted as findings. May be NULL. */
    void (*progress)(void *context, size_t states); /* May be NULL. Called on this thread. */
    void *context;
} fy_check_options;

typedef enum {
    FY_EXPLORED_COMPLETE,
    FY_EXPLORED_OUT_OF_TIME, /* Or cancelled. */
    FY_EXPLORED_OUT_OF_MEMORY,
    FY_EXPLORED_TOO_WIDE, /* A state has more joint moves than can be numbered. */
    FY_EXPLORED_TOO_DEEP, /* Play went on and on, as it does with a counter that has no bound. */
    FY_EXPLORED_BROKEN,   /* A rule failed with an error. */
} fy_explored_end;

typedef enum { FY_CYCLES_UNKNOWN, FY_ACYCLIC, FY_CYCLIC } fy_cycles;

/* The figures of a breadth-first exploration of the states. Unless it was complete, they are for the part that was
 * seen. */
typedef struct {
    fy_explored_end end;
    size_t states;
    uint32_t depth;         /* Every state within this many moves was seen. */
    size_t wins, dead_ends; /* States with no way on, in which some role has 100, or none has. */
    size_t branching;       /* States with a way on. */
    double joint_moves;     /* In all of those. */
    uint64_t most_moves;    /* In any one. */
    fy_cycles cycles;
    bool simultaneous; /* Several roles were seen to have a choice at once. */
} fy_state_figures;

typedef struct {
    bool wins;             /* A shortest line is known on which the role scores 100. */
    uint32_t shortest_win; /* In moves. */
    double shortest_wins;  /* The number of lines of that length, or 0 if the exploration did not see them all. */
    uint64_t random_wins;
    int64_t random_goal_sum;
} fy_role_figures;

enum { FY_LOOKAHEAD = 3 }; /* In moves, of the searcher whose effort is measured. */

/* As docs/check.md defines them. */
typedef struct {
    uint32_t length;
    double decisions, critical, losing_share;
    size_t effort;
} fy_difficulty;

typedef struct {
    bool known;   /* The game is a puzzle, and all its states were weighed. If not, only the last two are set. */
    bool of_core; /* That was done only without the facts that cannot affect the ending. */
    bool winnable;
    size_t lost_states;       /* They are not terminal, and no win follows. */
    double lost_share;        /* Of the states that are not terminal or, with a counter, of such positions. */
    fy_term_vector trap;      /* A shortest line to one. */
    fy_difficulty difficulty; /* If it is winnable. */

    /* If it is winnable and seems to count its moves: the name of that fact, and the same counts without it. */
    const fy_term *counter;
    size_t positions, lost_positions;

    uint32_t fewest_moves, most_moves; /* Bounds on the shortest win, if it took the solver to find one. Else 0. */
} fy_puzzle_figures;

typedef struct {
    fy_findings findings; /* In the order of the file. */
    fy_state_figures explored;
    size_t core_states;     /* The number of states once facts that cannot affect the ending are set aside, or 0 if
                               there are no such facts or the number is not known. */
    fy_role_figures *roles; /* By role. */
    fy_puzzle_figures puzzle;
    bool repeats; /* Some line comes back to a position, if only in the facts that can affect the ending. */
    bool solver_ran;
    fy_solution best_play; /* If it did. */
    uint64_t random_games;
    uint64_t unfinished_games; /* Of those, the ones that got stuck or were given up. */
    bool rules_covered;        /* There was time to see which rules fire, so any unused rule is among the findings. */
    const char *engine;
} fy_check_report;

/* The findings that need no play. `start` and `warnings` are as in the options. */
void fy_check_by_reading(const fy_game *game, const fy_term_vector *start, const fy_diagnostics *warnings,
                         fy_findings *findings);

/* A spent budget is no failure: the report says how far it got. Free *report whatever the result. */
fy_status fy_check(const fy_game *game, const fy_check_options *options, fy_check_report *report, fy_error *error);
void fy_check_report_free(fy_check_report *report);

#endif
