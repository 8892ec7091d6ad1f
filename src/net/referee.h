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
    const size_t *pins;       /* By seat: the one role that it plays, which is not chance, or FY_NO_ROLE. */
    size_t count;             /* Of seats: at least one for each role but chance. */
    fy_player_options player; /* For built-in players, each of which gets a seed of its own. */
    fy_random random;
    /* Hears of each fault, on the calling thread. `ply` is SIZE_MAX for a fault at the start. */
    void (*faulted)(void *context, const fy_seat *seat, size_t ply);
    void *context;

    fy_seat *seats;
    fy_tally tally;
    fy_terms_mark mark; /* From before the first game. */
    /* The latest game. */
    size_t *seating;      /* By role: its seat. */
    fy_term_vector moves; /* By ply, then role. */
    fy_int_vector goals;  /* By role. */
    bool cut_short;       /* It reached FY_MAX_GAME_LENGTH. */

    fy_position position;
} fy_referee;

/* Call it before play. FY_INVALID if a spec names no player, or if the pins leave a role with no seat or a seat with no
 * role. */
fy_status fy_referee_seat_players(fy_referee *referee, fy_error *error);
/* Plays the next game. If that fails, as with FY_STOPPED when the budget is spent, the game is aborted, and only its
 * faults count. */
fy_status fy_referee_play(fy_referee *referee, fy_error *error);
void fy_referee_free(fy_referee *referee);

#endif
