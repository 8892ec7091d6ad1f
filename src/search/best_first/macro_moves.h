/* A macro move is any number of steps that move only the walker, and then one move that changes something else. A
 * search that takes these as its moves never stores the states in between. */
#ifndef FY_SEARCH_BEST_FIRST_MACRO_MOVES_H
#define FY_SEARCH_BEST_FIRST_MACRO_MOVES_H

#include "search/best_first/walker.h"
#include "search/core/expand.h"

typedef struct {
    uint32_t origin;   /* The state of the batch that its line began in. */
    uint32_t previous; /* The step before it on that line. */
    fy_move move;
    uint32_t length; /* Of the line. */
} fy_step;

typedef FY_VECTOR(fy_step) fy_step_vector;

/* Set the first two, which borrow, in an otherwise zeroed one. */
typedef struct {
    fy_expander edges;
    const fy_walker *walker;

    /* Of the latest batch. */
    fy_u64_vector reached;  /* By origin: the set of places that the walker can reach. */
    fy_step_vector steps;   /* One to each of those. They begin with the origins, which have no moves. */
    fy_step_vector exits;   /* The last move of each macro move, */
    fy_u64_vector children; /* and the state that it leads to. */
    bool ended;             /* Some step is to an ending, */
    uint32_t ending;        /* of which this one is best, */
    int goal;               /* with this goal. */
    size_t played, waves;

    fy_u64_vector wave, next_wave;
} fy_macro_expander;

fy_status fy_macro_expand(fy_macro_expander *expander, const uint64_t *batch, size_t count, fy_error *error);
/* Appends the line that ends in a step or an exit. False when memory runs out. */
bool fy_macro_line(const fy_macro_expander *expander, fy_step last, fy_term_vector *line);
void fy_macro_expander_free(fy_macro_expander *expander);

#endif
