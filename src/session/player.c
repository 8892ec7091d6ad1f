#include "session/player.h"

#include "session/search.h"

void fy_session_drop_player(fy_session *session) {
    fy_player_free(session->player);
    session->player = NULL;
}

fy_status fy_session_need_player(fy_session *session, fy_player_kind kind, const fy_term_vector *origin,
                                 fy_error *error) {
    if (session->player && fy_terms_same(origin, &session->player_origin))
        return FY_OK;
    fy_session_drop_player(session);
    FY_NEED(FY_ASSIGN(&session->player_origin, origin), error);
    fy_player_options options = {.kind = kind,
                                 .engine = session->settings.engine,
                                 .threads = session->settings.threads,
                                 .seed = session->settings.seed,
                                 .start = fy_terms_same(origin, &session->game->initial) ? NULL : origin};
    session->player = fy_player_new(session->game, &options);
    FY_NEED(session->player, error);
    return FY_OK;
}

/* The position after the latest edit, which is where everything since has followed from. */
static const fy_term_vector *origin_of(const fy_history *history) {
    size_t turns = history->taken;
    while (turns > 0 && history->turns.items[turns - 1].moves.count > 0)
        turns--;
    return fy_history_facts(history, turns);
}

fy_status fy_session_choose(fy_session *session, size_t role, const fy_term **move, fy_error *error) {
    fy_decision choice;
    FY_TRY(fy_session_need_player(session, FY_PLAYER_AUTO, origin_of(&session->history), error));
    FY_TRY(
        fy_player_choose(session->player, fy_history_now(&session->history), role, &session->budget, &choice, error));
    *move = choice.best.move;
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
        int score = fy_history_legal(&session->history, role).count > 1 ? 2 - session->automatic[role] : 0;
        if (score > best) {
            best = score;
            advised = role;
        }
    }
    return advised;
}
