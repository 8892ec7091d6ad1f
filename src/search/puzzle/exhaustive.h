/* Breadth-first search as one of a puzzle's methods. It begins on states as they are, so that a small puzzle waits for
 * no analysis, and takes up each shortcut once it has worked about as long as finding that shortcut takes. */
#ifndef FY_SEARCH_PUZZLE_EXHAUSTIVE_H
#define FY_SEARCH_PUZZLE_EXHAUSTIVE_H

#include "search/breadth/breadth.h"
#include "search/breadth/reversible.h"
#include "search/solve/context.h"

#define FY_BREADTH_FIRST "breadth-first search"
#define FY_FROM_BOTH_ENDS "breadth-first search from both ends"

/* It must stay where it is. */
typedef struct {
    fy_solve_context *context;
    double work;    /* In the unit of attempt.h. */
    bool dropped;   /* It outgrew the memory, and has given that back. */
    uint32_t depth; /* It has followed every line of this many moves, even the hopeless ones. */
    bool found;
    int best_goal; /* To which it has found a shortest line itself. */

    fy_budget budget;
    fy_space space;
    fy_invariants groups; /* That the space uses. */
    fy_reversal reversal;
    fy_breadth search;
    fy_tally counted;       /* The search's, as last seen. */
    uint64_t sizes[3];      /* Of the last layers, latest first. */
    uint64_t milestones[2]; /* The states within the last depth that was a power of 2, and within half of that. */
    bool analysed;          /* It has looked for groups and symmetries. */
    bool doubted;           /* It keeps to groups that are proven. */
    int aim;                /* The goal for whose sake it leaves out others, or 0. */
    int failed_aim;
    double next_lesson;   /* The work at which it asks for more lost states. */
    double next_reversal; /* And at which it tries again to search from both ends. */
} fy_exhaustive;

/* Looks at the root. Free *self whatever the result. */
fy_status fy_exhaustive_start(fy_exhaustive *self, fy_solve_context *context, fy_error *error);
void fy_exhaustive_free(fy_exhaustive *self);

/* Searches on for some milliseconds, and tells the context what it has found and proven. Other methods hold `used`
 * bytes of the context's memory. */
fy_status fy_exhaustive_step(fy_exhaustive *self, size_t used, fy_error *error);

/* Whether its answer is one that no method can better. */
bool fy_exhaustive_settled(const fy_exhaustive *self);
/* A guess at the work that is left until it has searched the lines of this length. */
double fy_exhaustive_forecast(const fy_exhaustive *self, size_t length);
size_t fy_exhaustive_bytes(const fy_exhaustive *self);

#endif
