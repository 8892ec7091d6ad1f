/* The methods behind fy_find_expectation. Each works on as much of the game as the model has so far. */
#ifndef FY_SEARCH_CHANCE_METHODS_H
#define FY_SEARCH_CHANCE_METHODS_H

#include "search/chance/stages.h"
#include "search/chance/strategy.h"

/* Payoffs are the first player's goals. A second player gets `sum` less that. */
typedef struct {
    const fy_model *model;
    size_t most_histories;
    double tolerance; /* A method that only comes near to the value may stop when it is this near. */
    double sum;
    fy_bounds range, endless; /* As in fy_stages. */

    /* Results. They stand after FY_STOPPED too, if `bounded` is set. */
    fy_strategy strategy;
    fy_bounds bounds; /* What the first player's strategy is sure of, and the most that can be had against the rest. */
    bool bounded;
    fy_real_vector values; /* By player: the expected goals under the strategy, if the method has worked them out. */
    bool cut;              /* There were more than `most_histories`. */
    bool confused;         /* A player cannot tell its legal moves from what it has seen. */
} fy_trial;

typedef fy_status fy_chance_method(fy_trial *trial, fy_error *error);

fy_chance_method fy_solve_by_states;    /* by_states.c: one player or two rivals, and nothing hidden. */
fy_chance_method fy_solve_by_beliefs;   /* beliefs.c: one player. */
fy_chance_method fy_solve_by_regret;    /* regret.c: two rivals. */
fy_chance_method fy_solve_by_induction; /* induction.c: any players who take turns, and nothing hidden. No bounds. */

/* by_states.c: gives a strategy by state its situations and moves, but no probabilities. */
fy_status fy_lay_out_by_state(fy_trial *trial, fy_error *error);
/* Solves a game whose stage i is, for side s, situation i * players + s, and reads the strategy and the bounds off it.
 */
fy_status fy_solve_stages_for(fy_trial *trial, fy_stages *game, fy_error *error);

#endif
