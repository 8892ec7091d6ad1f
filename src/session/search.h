/* Looking ahead from a session's position, within its budget and by its settings. */
#ifndef FY_SESSION_SEARCH_H
#define FY_SESSION_SEARCH_H

#include "check/check.h"
#include "session/session.h"

/* For a job that opens an engine of its own. */
fy_engine_options fy_session_engine_options(const fy_session *session, const fy_term_vector *origin);

/* Makes `session->engine` one that was opened at `origin`, unless it is already. `brief` is as in fy_engine_options. */
fy_status fy_session_need_engine(fy_session *session, const fy_term_vector *origin, bool brief, fy_error *error);
/* Likewise, but it builds a circuit at once, rather than when a job has earned one. */
fy_status fy_session_need_best_engine(fy_session *session, const fy_term_vector *origin, fy_error *error);
/* As fy_engine_run, on that engine. */
fy_status fy_session_run(fy_session *session, fy_engine_job *job, void *context, fy_error *error);
void fy_session_drop_engine(fy_session *session);
/* Drops the engine and, if they are many, the terms made since the mark: a search may fill the budget with them, and
 * the session must go on. Free its results first. */
void fy_session_end_search(fy_session *session, const fy_terms_mark *mark);

/* Sets counts[i] to the number of lines of i + 1 joint moves, for each i below `depth`. */
fy_status fy_session_perft(fy_session *session, uint32_t depth, uint64_t *counts, fy_error *error);

/* As fy_check, with the warnings of loading among the findings. Of *options, only the progress hook need be set. */
fy_status fy_session_check(fy_session *session, fy_check_options options, fy_check_report *report, fy_error *error);

/* The player's move for a role, or a roll for chance. It keeps what it has learnt for as long as the position is not
 * edited. */
fy_status fy_session_choose(fy_session *session, size_t role, const fy_term **move, fy_error *error);
/* Whether the player has a role, and nobody else a choice. Look first. */
bool fy_session_player_is_next(const fy_session *session);
/* The first role with a choice, and for preference one that is played by hand; or the viewer. Look first. */
size_t fy_session_role_to_advise(const fy_session *session);

#endif
