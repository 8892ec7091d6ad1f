/* Follows stored matches on an engine, so that either engine can be held to a record. */
#ifndef FY_SESSION_REPLAY_H
#define FY_SESSION_REPLAY_H

#include "game/machine.h"
#include "session/session.h"

/* Set the first field and zero the rest. Free it before its session. */
typedef struct {
    fy_session *session;

    /* Of the latest line. */
    fy_position position;
    bool edited;      /* Its state is not the one that the rules lead to. */
    fy_error refusal; /* Why its moves were not played, if its status is not FY_OK. */

    const fy_match_line *line;
    fy_term_vector next; /* The facts that it leads to. As terms, they carry over to a wider engine. */
    fy_machine *machine;
    fy_u64_vector states; /* The state, then its child. */
    fy_survey survey;
    fy_u32_vector joint_move;
} fy_match_replay;

/* Examines the position of the next line, and plays its moves. Ply 0 begins another match. */
fy_status fy_match_replay_step(fy_match_replay *replay, const fy_match_line *line, fy_error *error);
void fy_match_replay_free(fy_match_replay *replay);

#endif
