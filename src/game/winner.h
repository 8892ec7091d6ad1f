/* Who has won, to judge by the goals. */
#ifndef FY_GAME_WINNER_H
#define FY_GAME_WINNER_H

#include "game/game.h"
#include "game/results.h"

typedef enum { FY_RESULT_WIN, FY_RESULT_DRAW, FY_RESULT_LOSS, FY_RESULT_COUNT } fy_result;

static inline bool fy_is_puzzle(const fy_game *game) {
    return game->roles.count == 1 && game->chance == FY_NO_ROLE;
}

/* A player wins with more than every other, and draws with as much as the best of them. One that plays alone wins with
 * 100. `goals` is by role. */
static inline fy_result fy_result_for(const fy_game *game, const int *goals, size_t role) {
    if (fy_player_count(game) == 1)
        return goals[role] >= FY_WIN ? FY_RESULT_WIN : FY_RESULT_LOSS;
    fy_result result = FY_RESULT_WIN;
    for (size_t other = 0; other < game->roles.count; other++) {
        if (other == role || other == game->chance || goals[other] < goals[role])
            continue;
        if (goals[other] > goals[role])
            return FY_RESULT_LOSS;
        result = FY_RESULT_DRAW;
    }
    return result;
}

/* Of a puzzle. Neither holds if the search left the question open. */
static inline bool fy_solution_wins(const fy_solution *solution) {
    return solution->found && solution->goals.items[0] >= FY_WIN;
}

static inline bool fy_solution_rules_out_win(const fy_solution *solution) {
    return solution->endless || (solution->found && solution->proven && !fy_solution_wins(solution)) ||
           (solution->goal_bounds.count > 0 && solution->goal_bounds.items[0].most < FY_WIN);
}

/* The role that has won, or FY_NO_ROLE. */
static inline size_t fy_winner(const fy_game *game, const int *goals) {
    for (size_t role = 0; role < game->roles.count; role++)
        if (role != game->chance && fy_result_for(game, goals, role) == FY_RESULT_WIN)
            return role;
    return FY_NO_ROLE;
}

#endif
