#include "session/session.h"

#include "session/player.h"
#include "session/solve.h"

void fy_session_free(fy_session *session) {
    fy_session_drop_player(session);
    fy_session_forget_traps(session);
    fy_engine_free(session->engine);
    fy_viewer_free(session->viewer);
    fy_history_free(&session->history);
    free(session->player_origin.items);
    free(session->supposed.items);
    free(session->automatic);
}

/* `next` is made ready in full before it takes the place of `session`, whose budget its evaluator is given. */
static fy_status prepare(fy_session *next, const fy_session *session, bool keep_match, fy_error *error) {
    size_t roles = next->game->roles.count;
    next->automatic = FY_ALLOCATE(bool, roles);
    FY_NEED(next->automatic, error);
    FY_TRY(fy_history_open(&next->history, next->game, &session->budget, error));
    if (!keep_match)
        return FY_OK;
    if (roles == session->game->roles.count)
        memcpy(next->automatic, session->automatic, roles * sizeof(bool));
    next->resume_at = FY_MAX(session->resume_at, session->history.taken);
    return fy_history_adopt(&next->history, &session->history, error);
}

static fy_status replace(fy_session *session, const fy_rule_file *file, bool keep_match, fy_error *error) {
    fy_session next = {.settings = session->settings, .budget = session->budget, .file = file, .game = file->game};
    fy_status status = prepare(&next, session, keep_match, error);
    fy_session_free(status == FY_OK ? session : &next);
    if (status == FY_OK)
        *session = next;
    return status;
}

fy_status fy_session_open(fy_session *session, const fy_rule_file *file, fy_error *error) {
    return replace(session, file, false, error);
}

fy_status fy_session_reload(fy_session *session, const fy_rule_file *file, fy_error *error) {
    return replace(session, file, true, error);
}

fy_status fy_session_redo(fy_session *session, size_t *culprit, fy_error *error) {
    FY_TRY(fy_history_redo(&session->history, culprit, error));
    fy_session_leave_position(session);
    return FY_OK;
}

fy_status fy_session_resume(fy_session *session, size_t *culprit, fy_error *error) {
    while (session->history.taken < session->resume_at) {
        fy_session_renew(session);
        FY_TRY(fy_history_redo(&session->history, culprit, error));
    }
    session->resume_at = 0;
    return FY_OK;
}

void fy_session_renew(fy_session *session) {
    if (session->settings.step_seconds > 0)
        session->budget.deadline = fy_wall_seconds() + session->settings.step_seconds;
}

void fy_session_leave_position(fy_session *session) {
    session->supposed.count = session->resume_at = 0;
}

static fy_viewer *viewer_of(fy_session *session) {
    if (!session->viewer)
        session->viewer = fy_viewer_new(session->game);
    return session->viewer;
}

fy_status fy_session_view(fy_session *session, const fy_view **view, fy_error *error) {
    FY_NEED(viewer_of(session), error);
    return fy_view_state(session->viewer, fy_history_now(&session->history), view, error);
}

fy_status fy_session_draw(fy_session *session, size_t indent, fy_text *out, fy_error *error) {
    FY_NEED(viewer_of(session), error);
    fy_viewer_use_colour(session->viewer, session->settings.colour);
    return fy_draw_state(session->viewer, fy_history_now(&session->history), indent, out, error);
}

fy_status fy_session_label(fy_session *session, const fy_term *move, fy_text *out, fy_error *error) {
    FY_NEED(viewer_of(session), error);
    return fy_label_move(session->viewer, fy_history_now(&session->history), move, out, error);
}
