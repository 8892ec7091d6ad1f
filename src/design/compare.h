/* Whether two sets of rules are the same game and, if not, where and why they part. They are the same if they have the
 * same roles, and every line of play gives the same legal moves, percepts, ending and final goals in both. */
#ifndef FY_DESIGN_COMPARE_H
#define FY_DESIGN_COMPARE_H

#include "explain/explain.h"
#include "game/engine.h"

#define FY_DEFAULT_COMPARE_SECONDS 20

/* The two games are called sides. */
enum { FY_OLD_SIDE, FY_NEW_SIDE, FY_SIDES };

typedef enum { FY_BY_READING, FY_BY_EXPLORING, FY_BY_RANDOM_PLAY, FY_BY_INDUCTION, FY_BY_UNROLLING } fy_compare_method;

typedef struct {
    const fy_game *games[FY_SIDES];
    fy_engine_options engines[FY_SIDES]; /* Their budgets are not read. */
    const fy_budget *budget;             /* It should have a deadline. */
    uint64_t seed;
    unsigned left_out; /* A bit for each method that is not to be used, so that the others can be tested. */
    void (*progress)(void *context, size_t pairs); /* May be NULL. */
    void *context;
} fy_compare_options;

typedef enum {
    FY_GAMES_UNDECIDED,
    FY_GAMES_SAME,
    FY_GAMES_DIFFERENT,
    FY_GAMES_BROKEN, /* A rule raises an error in play. */
} fy_verdict;

/* A literal of a keyword or a helper that holds in one game and fails in the other. */
typedef struct {
    size_t side;            /* Where it holds. */
    const fy_term *literal; /* Of that game. */
    size_t ply;             /* The moves made before it is asked. */
    bool moving;            /* It is asked with the next move under way. */
} fy_divergence;

/* Where a difference comes from, as far back as it can be traced. It is a guide, and not a proof. */
typedef struct {
    fy_divergence origin;    /* Its literal is NULL if there is nothing to say. */
    fy_span rules[FY_SIDES]; /* The one that gives it, and its nearest counterpart. Either may be nowhere. */
    fy_explanation failure;  /* In the other game. */
    bool unsure;             /* The games keep facts that cannot be paired, and the fault may lie in those. */
} fy_cause;

typedef struct {
    fy_verdict verdict;
    fy_compare_method method;
    bool roles_reordered;
    size_t pairs;          /* Of states, that were explored. */
    size_t fewest;         /* No line of fewer moves shows a difference. */
    uint64_t random_games; /* Played in both. */

    /* If the games are different or broken: a line that shows it, by ply and then role, as the old game has it. */
    fy_term_vector line;
    size_t length;

    fy_keyword difference;     /* FY_ROLE, FY_LEGAL, FY_TERMINAL, FY_GOAL or FY_SEES. */
    fy_divergence symptom;     /* A literal of that keyword. */
    const fy_term *other_goal; /* What the other game gives that role in place of the goal, if each gives one. */
    fy_cause cause;

    /* If broken, the error. If undecided, what stopped the exploration. */
    fy_error obstacle;
    size_t obstacle_side; /* Whose text that points into. So does a failure of fy_compare. */
} fy_comparison;

/* Whether there is a verdict that more time could not change, nor its line shorten. */
static inline bool fy_comparison_exhaustive(const fy_comparison *comparison) {
    return comparison->verdict == FY_GAMES_SAME ||
           (comparison->verdict == FY_GAMES_DIFFERENT && comparison->length <= comparison->fewest);
}

/* A spent budget is no failure. Free *comparison whatever the result. */
fy_status fy_compare(const fy_compare_options *options, fy_comparison *comparison, fy_error *error);
void fy_comparison_free(fy_comparison *comparison);

#endif
