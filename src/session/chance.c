#include "session/chance.h"

#include "base/hash.h"
#include "base/random.h"
#include "search/chance/prospects.h"
#include "search/player/agent.h"
#include "session/player.h"
#include "session/search.h"

const fy_term *fy_session_roll(fy_session *session) {
    fy_term_vector legal = fy_history_legal(&session->history, session->game->chance);
    fy_random dice = {fy_hash_mix(fy_hash_mix(0, session->settings.seed), session->rolls++)};
    return legal.items[fy_random_below(&dice, (uint32_t)legal.count)];
}

fy_status fy_session_observe(fy_session *session, size_t role, size_t turn, fy_knowledge *knowledge, fy_error *error) {
    const fy_history *history = &session->history;
    fy_position before = {session->game, history->position.eval, .facts = *fy_history_facts(history, turn)};
    return fy_observe(knowledge, &before, history->turns.items[turn].moves.items, role, error);
}

/* Makes the agent ready too. */
static fy_status recall(fy_session *session, size_t role, fy_knowledge *knowledge, fy_error *error) {
    const fy_history *history = &session->history;
    size_t origin = fy_history_origin(history);
    FY_TRY(fy_session_need_player(session, FY_PLAYER_AUTO, fy_history_facts(history, origin), error));
    for (size_t turn = origin; session->game->has_percepts && turn < history->taken; turn++)
        FY_TRY(fy_session_observe(session, role, turn, knowledge, error));
    return FY_OK;
}

fy_status fy_session_consult(fy_session *session, size_t role, const fy_term **move, fy_error *error) {
    fy_decision choice = {0};
    fy_knowledge knowledge = {0};
    fy_status status = recall(session, role, &knowledge, error);
    if (status == FY_OK && session->game->has_percepts)
        status = fy_agent_choose(session->agent, role, &knowledge, &session->budget, &choice, error);
    else if (status == FY_OK)
        status = fy_agent_choose_openly(session->agent, role, fy_history_now(&session->history), &session->budget,
                                        &choice, error);
    free(knowledge.items);
    *move = choice.best.move;
    return status;
}

const fy_advice *fy_session_advice(const fy_session *session) {
    return fy_agent_advice(session->agent);
}

fy_status fy_session_list_states(fy_session *session, size_t role, size_t most, fy_term_vector *states,
                                 fy_error *error) {
    fy_knowledge knowledge = {0};
    fy_status status = recall(session, role, &knowledge, error);
    if (status == FY_OK)
        status = fy_agent_list_states(session->agent, role, &knowledge, most, &session->budget, states, error);
    free(knowledge.items);
    return status;
}

typedef struct {
    const fy_budget *budget;
    fy_real_vector *goals;
} prospects_job;

static fy_status find_prospects(const fy_engine *engine, void *context, fy_error *error) {
    const prospects_job *job = context;
    fy_prospects prospects;
    fy_status status = fy_prospects_find(&prospects, engine, job->budget, error);
    for (uint32_t choice = 0; choice < job->goals->count; choice++)
        job->goals->items[choice] = fy_prospect(&prospects, engine->start, choice, 0);
    fy_prospects_free(&prospects);
    return status;
}

fy_status fy_session_prospects(fy_session *session, size_t count, fy_real_vector *goals, fy_error *error) {
    FY_NEED(FY_RESIZE(goals, count), error);
    FY_TRY(fy_session_need_engine(session, fy_history_now(&session->history), false, error));
    return fy_session_run(session, find_prospects, &(prospects_job){&session->budget, goals}, error);
}
