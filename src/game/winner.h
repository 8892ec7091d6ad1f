/* Who has won, to judge by the goals. */
#ifndef FY_GAME_WINNER_H
#define FY_GAME_WINNER_H

#include "game/game.h"
#include "game/results.h"

typedef enum { FY_WON, FY_DRAWN, FY_LOST, FY_RESULT_COUNT } fy_result;

static inline bool fy_is_puzzle(const fy_game *game) {
    return game->roles.count == 1 && game->chance == FY_NO_ROLE;
}

/* A player wins with more than every other, and draws with as much as the best of them. One that plays alone wins with
 * 100. `goals` is by role. */
static inline fy_result fy_result_for(const fy_game *game, const int *goals, size_t role) {
    if (fy_player_count(game) == 1)
        return goals[role] >= FY_WIN ? FY_WON : FY_LOST;
    fy_result result = FY_WON;
    for (size_t other = 0; other < game->roles.count; other++) {
        if (other == role || other == game->chance || goals[other] < goals[role])
            continue;
        if (goals[other] > goals[role])
            return FY_LOST;
        result = FY_DRAWN;
    }
    return result;
}

#endif
