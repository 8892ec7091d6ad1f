/* One user's work on one game: the match so far, and whatever is asked about its present position. The commands, the
 * REPL and the public API are its clients. It returns data and prints nothing, and belongs to one thread. */
#ifndef FY_SESSION_SESSION_H
#define FY_SESSION_SESSION_H

#include "game/engine.h"
#include "session/history.h"
#include "session/rule_file.h"
#include "view/view.h"

typedef struct {
    fy_engine_kind engine;
    fy_isa isa;
    unsigned threads;
    uint64_t seed;
    bool colour;         /* Positions are drawn in a terminal's colours. */
    double step_seconds; /* If set, each turn of a reload or a save has this long, in place of the budget's deadline. */
    bool game_shared;    /* Other threads may be using the game, so none of its terms can be freed. */
    const struct fy_cluster *cluster; /* Other processes that help to solve, or NULL. */
    /* Hears when the evaluator stands in for a circuit, and the reason unless that is NULL. May itself be NULL. */
    void (*remark)(const char *message, const fy_source *source, const fy_error *reason);
} fy_settings;

/* A zeroed session has no game. It must stay where it is once it has one. */
typedef struct {
    /* The client sets these, and may change them between calls. */
    fy_settings settings;
    fy_budget budget;

    const fy_rule_file *file;
    const fy_game *game;
    fy_history history;
    size_t resume_at;        /* The turn that a reload could not get back to, or 0. */
    fy_term_vector supposed; /* The joint move that questions take to be under way, or none. */
    bool *automatic;         /* By role: it has been handed to the player, or is chance and needs no asking. */
    uint64_t rolls;          /* Of the dice, so far. */

    /* Made when they are first needed. */
    fy_viewer *viewer;
    fy_engine *engine;
    struct fy_player *player;
    struct fy_agent *agent; /* Takes its place in a game with chance or secrets. */
    fy_term_vector player_origin;
    struct fy_known_traps *traps;
} fy_session;

/* Starts on rules that have loaded, which are borrowed. A failure changes nothing. */
fy_status fy_session_open(fy_session *session, const fy_rule_file *file, fy_error *error);
/* The same for a new reading of the game in hand, whose turns are kept for fy_session_resume. */
fy_status fy_session_reload(fy_session *session, const fy_rule_file *file, fy_error *error);
/* As fy_history_redo. */
fy_status fy_session_redo(fy_session *session, size_t *culprit, fy_error *error);
/* Likewise for every turn that had been taken before a reload. The ones that it cannot are kept for the next reload. */
fy_status fy_session_resume(fy_session *session, size_t *culprit, fy_error *error);
void fy_session_free(fy_session *session);

/* Gives the budget `step_seconds` from now, if they are set. */
void fy_session_renew(fy_session *session);
/* Forgets what belonged to the position that was just left. */
void fy_session_leave_position(fy_session *session);

/* The present position, as fy_view_state and fy_draw_state give it. */
fy_status fy_session_view(fy_session *session, const fy_view **view, fy_error *error);
fy_status fy_session_draw(fy_session *session, size_t indent, fy_text *out, fy_error *error);
/* As fy_label_move, for a move in that position. */
fy_status fy_session_label(fy_session *session, const fy_term *move, fy_text *out, fy_error *error);

#endif
