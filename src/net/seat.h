/* One of the players that a referee deals with, built in or remote. */
#ifndef FY_NET_SEAT_H
#define FY_NET_SEAT_H

#include "base/random.h"
#include "game/position.h"
#include "net/http_client.h"
#include "net/respell.h"
#include "search/player/agent.h"
#include "session/standing.h"

typedef struct {
    double start, play; /* In seconds. At 0, a built-in player does not think ahead, or does a fixed amount of work. */
} fy_clocks;

/* Dresden's two: (PLAY id turn move (percepts)), and the older (PLAY id (percepts)). */
typedef enum { FY_LONG_FORM, FY_SHORT_FORM } fy_percept_form;

/* What a player is told about the game in hand. */
typedef struct {
    const char *id;
    const fy_text *rules; /* In KIF, if there are remote players. */
    fy_clocks clocks;     /* In whole seconds, if there are remote players. */
    const fy_budget *budget;
    const fy_position *position;
    const fy_term *const *last_move; /* By role, or NULL at the start. */
    fy_percept_form form;
} fy_match_view;

typedef struct {
    const char *spec;
    fy_player *player; /* At most one of these three is set. With none, the seat moves at random. */
    fy_agent *agent;
    fy_remote *remote;
    fy_random random;
    fy_knowledge knowledge; /* In a game with percepts, all that the agent or the remote player is given. */
    fy_respeller respeller;
    fy_text message, reply;

    /* Of the latest call. */
    const fy_term *move; /* Legal, or NULL. */
    fy_fault fault;
    fy_error complaint;
} fy_seat;

/* `spec` is borrowed, and is a player's name, which overrides `options->kind`, or http://HOST:PORT. FY_INVALID if it is
 * neither. Free *seat whatever the result. */
fy_status fy_seat_open(fy_seat *seat, const char *spec, const fy_game *game, const fy_player_options *options,
                       fy_error *error);
void fy_seat_free(fy_seat *seat);

/* What a player does wrong is its `fault`, and no failure of these. */
typedef fy_status fy_seat_call(fy_seat *seat, const fy_match_view *view, size_t role, fy_error *error);
fy_seat_call fy_seat_start, fy_seat_play;
fy_seat_call fy_seat_finish; /* Aborts, if the position is not terminal. */

#endif
