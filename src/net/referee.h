/* Referees games between seats, on the evaluator. */
#ifndef FY_NET_REFEREE_H
#define FY_NET_REFEREE_H

#include "base/random.h"
#include "net/seat.h"

enum { FY_MAX_GAME_LENGTH = 10000 }; /* A game that gets this long is scored where it stands. */

/* Set the first group of fields, all borrowed, and zero the rest. */
typedef struct {
    const fy_game *game;
    const fy_text *rules; /* As in fy_match_view, and so are the clocks. */
    fy_clocks clocks;
    fy_percept_form form;
    const fy_budget *budget;
    const char *const *specs; /* By seat, as for fy_seat_open. */
    size_t count;             /* Of seats: at least one for each role but chance. */
    fy_player_options player; /* For built-in players, each of which gets a seed of its own. */
    fy_random random;
    /* Hears of each fault, on the calling thread. `ply` is SIZE_MAX for a fault at the start. */
    void (*faulted)(void *context, const fy_seat *seat, size_t ply);
    void *context;

    fy_seat *seats;
    fy_standing *standings;   /* By seat. */
    fy_terms_mark mark;       /* From before the first game. */
    size_t games, unfinished; /* Completed so far, and those of them that were cut short. */
    /* The latest of them. */
    fy_term_vector moves; /* By ply, then role. */
    fy_int_vector goals;  /* By role. */
    bool cut_short;       /* It reached FY_MAX_GAME_LENGTH. */

    fy_position position;
} fy_referee;

/* Seats take the players' roles in rotation. */
static inline size_t fy_referee_seat(const fy_referee *referee, size_t game, size_t role) {
    return (game + role - (role > referee->game->chance)) % referee->count;
}

/* Call it before play. FY_INVALID if a spec names no player. */
fy_status fy_referee_seat_players(fy_referee *referee, fy_error *error);
/* Plays the next game. If that fails, as with FY_STOPPED when the budget is spent, the game is aborted, and only its
 * faults count. */
fy_status fy_referee_play(fy_referee *referee, fy_error *error);
void fy_referee_free(fy_referee *referee);

#endif
