/* What searches find, as plain data. It lies below them, so that the session hands its clients the very edges and lines
 * that a search filled, and they need know nothing of the search. */
#ifndef FY_GAME_RESULTS_H
#define FY_GAME_RESULTS_H

#include "game/strategy.h"

enum { FY_DRAW = 50, FY_WIN = 100 };

typedef struct {
    int least, most;
} fy_goal_range;

/* Where best play leads. */
typedef enum {
    FY_ENDS,      /* To a terminal state, whose goals are the utilities. */
    FY_ESTIMATED, /* To where the search left off, and estimated. */
    FY_ENDLESS,   /* Round a cycle, or to a state with no move. That is worth 0 in a puzzle, and otherwise 50. */
} fy_outcome;

typedef struct {
    double utility;
    double least, most; /* The utility of best play is proven to lie between these. */
    double others;      /* The sum of the other roles' utilities. */
    uint32_t distance;  /* Moves to the outcome, the first included. 0 if it is FY_ENDLESS. */
    uint8_t outcome;
    int8_t decided; /* 1 for a win that is reached, which no estimate can outbid; -1 for a rival's. */
    int8_t haste;   /* 1 if the role wants the end sooner, and -1 if later. */
    bool proven;    /* No deeper search could change the utilities. */
    bool exact;     /* Nor the distance. */
} fy_valuation;

/* A role's move with its worth: what `solve`, `hint` and `graph` print, whichever search filled it. */
typedef struct {
    const fy_term *move;
    fy_valuation value;
} fy_edge;

/* A zeroed ranking is empty, and `free(ranking.moves.items)` releases it. */
typedef struct {
    /* Best first, and none if no joint move can be made. If others choose too, a move is worth the least that they can
     * leave it. */
    FY_VECTOR(fy_edge) moves;
    uint32_t depth; /* Of the table that the values come from. */
    uint64_t states;
} fy_ranking;

/* What a search may spend when its budget does not say. */
#define FY_DEFAULT_SOLVE_SECONDS 60
#define FY_DEFAULT_SOLVE_MEMORY ((size_t)2 << 30)

#define FY_ANY_DEPTH UINT32_MAX

/* The method whose line, unless it is proven, says nothing of best play. */
#define FY_SELF_PLAY "self-play"

typedef struct {
    const char *method;
    uint64_t states;
    uint32_t depth; /* Searched in full. */
    bool found;
    int goal;                          /* The first role's, on the best line found. */
    uint32_t fewest_moves, most_moves; /* To a puzzle's highest goal. 0 if unknown. */
} fy_solve_progress;

typedef enum {
    FY_SEARCH_FINISHED,
    FY_DEPTH_REACHED,
    FY_TIME_SPENT,
    FY_MEMORY_SPENT,
    FY_CANCELLED,
    FY_TOO_LARGE, /* The search gave up on a proof, or on a shorter line, with some of its budget left. */
} fy_search_end;

/* It holds terms and no packed states, so it outlives the engine. A zeroed solution is empty. */
typedef struct {
    bool found;           /* A line to a terminal state. Without one, there are no goals and no lines. */
    fy_int_vector goals;  /* By role. */
    size_t length;        /* In joint moves. */
    size_t line_count;    /* 1, unless all were asked for. */
    fy_term_vector lines; /* By line, then ply, then role. Each has been replayed on the evaluator. */

    bool proven;        /* No better goal exists or, when roles take turns, these are the goals of best play. */
    bool length_proven; /* And best play takes just this many moves to reach them. */
    bool endless;       /* There is no line, and it is proven that best play never ends. */
    bool shortest;      /* No shorter line reaches these goals. */
    bool all;           /* `lines` has every shortest line. */
    bool exhausted;     /* Every reachable state was visited. */
    bool simultaneous;  /* Roles were seen to choose at the same time. */

    FY_VECTOR(fy_goal_range) goal_bounds; /* By role: on the goals of best play. None if no search gave any. */
    /* On the length of best play, or of a puzzle's shortest line to the most in `goal_bounds`. 0 if unknown. */
    uint32_t fewest_moves, most_moves;

    uint64_t states;
    uint32_t depth;     /* Every line of this many moves was considered. */
    const char *method; /* The one that found the line. */
    fy_search_end end;

    bool expected; /* The game has chance, secrets or simultaneous moves, and this is what it is worth. */
    fy_expectation expectation;
} fy_solution;

static inline const fy_term *const *fy_solution_line(const fy_solution *solution, size_t line) {
    return solution->lines.items + line * solution->length * solution->goals.count;
}

/* A role's move at a ply of the first line. */
fy_edge fy_solution_edge(const fy_solution *solution, size_t ply, size_t role);

/* Whether the line of a game only shows one way in which it may go. */
bool fy_solution_is_sample(const fy_solution *solution);

void fy_solution_free(fy_solution *solution);

#endif
