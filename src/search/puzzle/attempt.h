/* A scout looks for a good line through a puzzle, and proves nothing. It is sent out again and again, at a higher
 * level each time, and each level should take about twice the work of the one before. */
#ifndef FY_SEARCH_PUZZLE_ATTEMPT_H
#define FY_SEARCH_PUZZLE_ATTEMPT_H

#include "base/random.h"
#include "game/machine.h"

/* Work is counted, not timed. The unit is a nanosecond of a nominal processor. */
#define FY_WORK_SECOND 1e9

/* The work of playing one move and looking its result up. */
double fy_edge_work(const fy_engine *engine);

typedef struct fy_sortie fy_sortie;
struct fy_sortie {
    const fy_engine *engine;
    fy_machine *machine;
    const fy_budget *budget;
    size_t engine_bytes; /* What the engine takes beyond this counts against the budget. */
    fy_random random;
    unsigned level;
    uint32_t max_length;
    int ceiling;

    /* The best line that anyone has found. The scout replaces it only by one with a higher goal. */
    bool found;
    int goal;
    fy_term_vector line;
    bool improved;

    double work; /* The scout adds to both. */
    uint64_t states;
    bool retired; /* Set by a scout for which a higher level would do no better. */
};

static inline bool fy_sortie_wants(const fy_sortie *sortie, int goal) {
    return !sortie->found || goal > sortie->goal;
}

static inline bool fy_sortie_won(const fy_sortie *sortie) {
    return sortie->found && sortie->goal == sortie->ceiling;
}

/* Notes that `sortie->line` has been replaced. */
static inline void fy_sortie_improve(fy_sortie *sortie, int goal) {
    sortie->found = sortie->improved = true;
    sortie->goal = goal;
}

typedef fy_status fy_scout(fy_sortie *sortie, fy_error *error);

/* Beam searches, which differ in the states that they favour. */
fy_scout fy_beam_by_distance, fy_beam_by_score, fy_beam_by_mobility, fy_beam_by_novelty;
/* Asks a SAT solver for a set of moves that wins in any order. */
fy_scout fy_choose_move_set;

#endif
