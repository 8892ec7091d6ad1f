#include "search/turns.h"

static uint64_t key_of(size_t role, fy_move move) {
    return (uint64_t)(role + 1) << 32 | move;
}

size_t fy_turns_observe(fy_turns *turns, const fy_survey *survey, size_t state, uint32_t *mover) {
    const uint32_t *first = survey->first_move.items + state * turns->roles;
    size_t choosers = 0;
    *mover = 0;
    for (uint32_t role = 0; role < turns->roles; role++)
        if (first[role + 1] - first[role] > 1 && choosers++ == 0)
            *mover = role;
    for (size_t role = 0; choosers > 0 && role < turns->roles; role++)
        if (first[role + 1] - first[role] == 1)
            turns->failed |= !fy_map_insert(&turns->idle_moves, key_of(role, survey->moves.items[first[role]]));
    return choosers;
}

uint32_t fy_turns_forced_mover(const fy_turns *turns, const fy_move *joint_move) {
    for (uint32_t role = 0; role < turns->roles; role++)
        if (!fy_map_find(&turns->idle_moves, key_of(role, joint_move[role])))
            return role;
    return 0;
}
