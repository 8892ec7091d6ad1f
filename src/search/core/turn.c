#include "search/core/turn.h"

/* More than any two goals differ by, and than any distance. */
static const int64_t goal_span = (int64_t)1 << 34, distance_span = 1 << 19;

fy_turn fy_turn_in(const fy_survey *survey, size_t roles, size_t state) {
    const uint32_t *first_move = survey->first_move.items + state * roles;
    fy_turn turn = {0};
    for (uint32_t role = 0; role < roles; role++) {
        uint32_t count = first_move[role + 1] - first_move[role];
        if (count == 0)
            return (fy_turn){0};
        if (count > 1 && turn.widest > 1)
            turn.simultaneous = true;
        else if (count > 1)
            turn.mover = role;
        turn.widest = FY_MAX(turn.widest, count);
    }
    return turn;
}

/* Positive for an ending, and more so the nearer it is. */
static int64_t nearness(bool ended, uint32_t distance) {
    return ended ? distance_span / 2 - FY_MIN(distance + 1, distance_span / 2 - 1) : 0;
}

fy_merit fy_merit_of(const int *utilities, size_t roles, size_t role, bool ended, uint32_t distance) {
    int64_t others = 0;
    bool losing = false;
    for (size_t other = 0; other < roles; other++) {
        others += other == role ? 0 : utilities[other];
        losing |= utilities[other] > utilities[role];
    }
    int64_t won = ended && utilities[role] >= FY_WIN, near = nearness(ended, distance);
    return (fy_merit){won * goal_span + utilities[role], -others, losing ? -near : near};
}

int64_t fy_rival_merit(const int *utilities, size_t role, bool ended, uint32_t distance) {
    int64_t lead = (int64_t)utilities[role] - utilities[1 - role];
    int64_t side = (lead > 0) - (lead < 0);
    int64_t decided = ended && FY_MAX(utilities[0], utilities[1]) >= FY_WIN ? side : 0;
    return (decided * goal_span + lead) * distance_span + side * nearness(ended, distance);
}
