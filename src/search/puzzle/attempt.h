/* A heuristic looks for a good line through a puzzle, and proves nothing. It makes attempt after attempt, at a higher
 * level each time, and each level should take about twice the work of the one before. */
#ifndef FY_SEARCH_PUZZLE_ATTEMPT_H
#define FY_SEARCH_PUZZLE_ATTEMPT_H

#include "base/random.h"
#include "game/machine.h"

/* Work is counted, not timed. The unit is a nanosecond of a nominal processor. */
#define FY_WORK_SECOND 1e9

/* The work of playing one move and looking its result up. */
double fy_edge_work(const fy_engine *engine);

typedef struct fy_attempt fy_attempt;
struct fy_attempt {
    const fy_engine *engine;
    fy_machine *machine;
    const uint64_t *root;
    const fy_budget *budget;
    size_t engine_bytes; /* What the engine takes beyond this counts against the budget. */
    fy_random random;
    unsigned level;
    uint32_t max_length;
    int goal_bound;

    /* The best line that anyone has found. The heuristic replaces it only by one with a higher goal. */
    bool found;
    int goal;
    fy_term_vector line;
    bool improved;

    double work; /* The heuristic adds to both. */
    uint64_t states;
    bool retired; /* Set by a heuristic for which a higher level would do no better. */
};

static inline bool fy_attempt_wants(const fy_attempt *attempt, int goal) {
    return !attempt->found || goal > attempt->goal;
}

static inline bool fy_attempt_won(const fy_attempt *attempt) {
    return attempt->found && attempt->goal == attempt->goal_bound;
}

/* Notes that `attempt->line` has been replaced. */
static inline void fy_attempt_improve(fy_attempt *attempt, int goal) {
    attempt->found = attempt->improved = true;
    attempt->goal = goal;
}

typedef fy_status fy_heuristic(fy_attempt *attempt, fy_error *error);

/* What makes a state promising. Ties are broken at random. */
typedef struct {
    /* Gives each state of a surveyed batch a rating, where more is better. */
    fy_status (*rate)(void *context, const uint64_t *states, const fy_survey *survey, uint32_t *ratings,
                      fy_error *error);
    /* Sees each depth's states once they have been chosen. May be NULL. */
    void (*kept)(void *context, const uint64_t *states, size_t count);
    void *context;
    double work; /* Of rating a state. */
} fy_guide;

/* Breadth first, but keeps only the most promising states of each depth. The width doubles with the level. */
fy_status fy_beam_search(fy_attempt *attempt, const fy_guide *guide, fy_error *error);

/* Beam searches, which differ in the states that they favour. */
fy_heuristic fy_beam_by_distance, fy_beam_by_score, fy_beam_by_mobility, fy_beam_by_novelty;
/* Asks a SAT solver for a set of moves that wins in any order. */
fy_heuristic fy_choose_move_set;

#endif
