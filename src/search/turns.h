/* Works out whose turn it is. The rules do not say, and no move's name means anything, so a move counts as waiting if
 * its role has been seen with nothing else to play while another role had a choice. */
#ifndef FY_SEARCH_TURNS_H
#define FY_SEARCH_TURNS_H

#include "base/map.h"
#include "game/machine.h"

/* Set `roles` in an otherwise zeroed one, and release it by freeing the map. */
typedef struct {
    size_t roles;
    fy_map idle_moves;
    bool failed; /* Memory ran out. */
} fy_turns;

/* Learns from one state of a survey. Returns how many roles have a choice there, and sets *mover to the first. */
size_t fy_turns_observe(fy_turns *turns, const fy_survey *survey, size_t state, uint32_t *mover);

/* The mover in a state with one joint move: the first role that is not waiting. */
uint32_t fy_turns_forced_mover(const fy_turns *turns, const fy_move *joint_move);

#endif
