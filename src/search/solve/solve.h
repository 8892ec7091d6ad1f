/* Finds the best line from a position, by whichever method suits the game. */
#ifndef FY_SEARCH_SOLVE_SOLVE_H
#define FY_SEARCH_SOLVE_SOLVE_H

#include "search/graph/graph.h"

/* What a search may spend when its budget does not say. */
#define FY_DEFAULT_SOLVE_SECONDS 60
#define FY_DEFAULT_SOLVE_MEMORY ((size_t)2 << 30)

#define FY_ANY_DEPTH UINT32_MAX

typedef struct {
    const char *method;
    uint64_t states;
    uint32_t depth; /* Searched in full. */
    bool found;
    int goal; /* The first role's, on the best line found. */
} fy_solve_progress;

typedef struct {
    uint32_t depth;   /* The most moves in a line, or FY_ANY_DEPTH. */
    bool all;         /* Find every shortest line. */
    bool shortest;    /* Spend the whole budget, if need be, to prove that a puzzle's line is a shortest one. */
    bool tolerant;    /* An ending with several goals for a role is no error, though nothing is proven after it. */
    unsigned threads; /* 0 counts as 1. */
    uint64_t seed;
    const fy_budget *budget;
    void (*progress)(void *context, const fy_solve_progress *progress); /* May be NULL. Called on this thread. */
    void *context;
    const fy_term_vector *root; /* A position that play can reach from the engine's origin, or NULL for that. */
} fy_solve_options;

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
    uint64_t states;
    uint32_t depth;     /* Every line of this many moves was considered. */
    const char *method; /* The one that found the line. */
    fy_search_end end;
} fy_solution;

static inline const fy_term *const *fy_solution_line(const fy_solution *solution, size_t line) {
    return solution->lines.items + line * solution->length * solution->goals.count;
}

/* A role's move at a ply of the first line. */
fy_edge fy_solution_edge(const fy_solution *solution, size_t ply, size_t role);

/* Replaces *solution. A spent budget is no failure: the solution is then the best so far. FY_INVALID if it meets an
 * ending with several goals for a role. May return FY_HORIZON. */
fy_status fy_solve(const fy_engine *engine, const fy_solve_options *options, fy_solution *solution, fy_error *error);
/* The same, but widens *engine as often as the search needs, within one budget. */
fy_status fy_solve_widening(fy_engine **engine, const fy_solve_options *options, fy_solution *solution,
                            fy_error *error);
void fy_solution_free(fy_solution *solution);

#endif
