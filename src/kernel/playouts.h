/* A request for random games, and its results. */
#ifndef FY_KERNEL_PLAYOUTS_H
#define FY_KERNEL_PLAYOUTS_H

#include <stddef.h>
#include <stdint.h>

/* Uniformly random play. A game ends in a terminal state, where some role has no move, or at `max_length`, and is
 * scored by the goals there. For full speed, `count` times `games` should be several times `engine->lanes`. */
typedef struct {
    const uint64_t *starts;
    size_t count;
    uint64_t games;      /* From each start. */
    uint32_t max_length; /* 0 for no limit but the budget. */

    /* Results, which are added to what is there. */
    int64_t *goal_sums;  /* By start, then role. */
    int *best_goals;     /* By start, then role: raised to the highest goal of any one game. May be NULL. */
    uint64_t *wins;      /* By start, then role: games scored 100 or more. May be NULL. */
    uint64_t played;     /* All of the games, unless the budget ran out. */
    uint64_t unfinished; /* Of those, the ones that did not end in a terminal state. */
    uint64_t stuck;      /* Of those, the ones in which a role had no move. */
    uint64_t moves;      /* Joint moves made. */
    uint64_t lane_steps; /* Joint moves that there was room for: `moves` over this is the lanes' occupancy. */
} fy_playouts;

/* Adds `games` finished games with this goal to the results of one start and role. */
static inline void fy_record_goal(fy_playouts *playouts, size_t place, int goal, uint64_t games) {
    playouts->goal_sums[place] += (int64_t)games * goal;
    if (playouts->best_goals && goal > playouts->best_goals[place])
        playouts->best_goals[place] = goal;
    if (playouts->wins && goal >= 100)
        playouts->wins[place] += games;
}

#endif
