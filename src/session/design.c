#include "session/design.h"

#include "session/search.h"

fy_status fy_session_generate(fy_session *session, fy_generate_options options, fy_generation *levels,
                              fy_error *error) {
    options.engine = fy_session_engine_options(session, fy_history_now(&session->history));
    options.threads = session->settings.threads;
    options.seed = session->settings.seed;
    return fy_generate(session->game, &options, levels, error);
}

fy_status fy_session_compare(fy_session *older, fy_session *newer, fy_compare_options options,
                             fy_comparison *comparison, fy_error *error) {
    const fy_session *sessions[FY_SIDES] = {older, newer};
    for (size_t side = 0; side < FY_SIDES; side++) {
        options.games[side] = sessions[side]->game;
        options.engines[side] = fy_session_engine_options(sessions[side], fy_history_now(&sessions[side]->history));
    }
    options.budget = &older->budget;
    options.seed = older->settings.seed;
    return fy_compare(&options, comparison, error);
}
