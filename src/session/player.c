#include "session/player.h"

#include "search/player/agent.h"
#include "session/chance.h"
#include "session/search.h"

void fy_session_drop_player(fy_session *session) {
    fy_player_free(session->player);
    fy_agent_free(session->agent);
    session->player = NULL;
    session->agent = NULL;
}

fy_status fy_session_need_player(fy_session *session, fy_player_kind kind, const fy_term_vector *origin,
                                 fy_error *error) {
    if ((session->player || session->agent) && fy_terms_same(origin, &session->player_origin))
        return FY_OK;
    fy_session_drop_player(session);
    FY_NEED(FY_ASSIGN(&session->player_origin, origin), error);
    fy_player_options options = {.kind = kind,
                                 .engine = session->settings.engine,
                                 .threads = session->settings.threads,
                                 .seed = session->settings.seed,
                                 .start = fy_terms_same(origin, &session->game->initial) ? NULL : origin};
    if (fy_has_chance_or_secrets(session->game))
        session->agent = fy_agent_new(session->game, &options);
    else
        session->player = fy_player_new(session->game, &options);
    FY_NEED(session->player || session->agent, error);
    return FY_OK;
}

static fy_status ask_player(fy_session *session, size_t role, fy_decision *choice, fy_error *error) {
    const fy_history *history = &session->history;
    FY_TRY(
        fy_session_need_player(session, FY_PLAYER_AUTO, fy_history_facts(history, fy_history_origin(history)), error));
    return fy_player_choose(session->player, fy_history_now(history), role, &session->budget, choice, error);
}

fy_status fy_session_choose(fy_session *session, size_t role, const fy_term **move, fy_error *error) {
    if (!fy_has_chance_or_secrets(session->game)) {
        fy_decision choice;
        FY_TRY(ask_player(session, role, &choice, error));
        *move = choice.best.move;
        return FY_OK;
    }
    const fy_position *position = &session->history.position;
    FY_TRY(fy_position_require_move(position, role, error));
    if (role == session->game->chance) {
        *move = fy_session_roll(session);
        return FY_OK;
    }
    FY_TRY(fy_session_consult(session, role, move, error));
    /* As a referee would, if the agent had to guess. */
    *move = fy_position_allows(position, role, *move) ? *move : position->legal[role].items[0];
    return FY_OK;
}

bool fy_session_player_is_next(const fy_session *session) {
    bool any = false;
    for (size_t role = 0; role < session->game->roles.count; role++) {
        size_t moves = fy_history_legal(&session->history, role).count;
        if (moves == 0 || (moves > 1 && !session->automatic[role]))
            return false;
        any |= session->automatic[role];
    }
    return any;
}

size_t fy_session_role_to_advise(const fy_session *session) {
    size_t advised = 0;
    int best = 0;
    for (size_t role = 0; role < session->game->roles.count; role++) {
        int preference = role == session->game->chance ? 1 : 3 - session->automatic[role];
        int score = fy_history_legal(&session->history, role).count > 1 ? preference : 0;
        if (score > best) {
            best = score;
            advised = role;
        }
    }
    return session->history.masked ? session->history.viewer : advised;
}
