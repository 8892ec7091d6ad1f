#include "session/solve.h"

#include "search/breadth/orders.h"
#include "search/proof/ranking.h"
#include "search/solve/solve.h"
#include "session/search.h"

enum { HINT_STATES = 2000000 };

/* A search takes its root to be known to every role, which is true only of the start. */
static fy_status refuse_hidden_root(const fy_session *session, fy_error *error) {
    const fy_game *game = session->game;
    if (!game->has_percepts || fy_terms_same(fy_history_now(&session->history), &game->initial))
        return FY_OK;
    fy_fail(error, FY_INVALID, FY_NOWHERE, "the roles may not know this position, so it has no value of its own");
    fy_suggest(error, "ask for a hint, which goes by what a role has seen; or make it the start, with --start");
    return FY_INVALID;
}

fy_status fy_session_solve(fy_session *session, fy_solve_request request, fy_solution *solution, fy_error *error) {
    FY_TRY(refuse_hidden_root(session, error));
    FY_TRY(fy_session_need_engine(session, fy_history_now(&session->history), false, error));
    fy_solve_options options = {.depth = request.depth,
                                .all = request.all,
                                .shortest = request.shortest,
                                .strategy = request.strategy,
                                .threads = session->settings.threads,
                                .seed = session->settings.seed,
                                .budget = &session->budget,
                                .progress = request.progress,
                                .context = request.context,
                                .cluster = session->settings.cluster};
    return fy_solve_widening(&session->engine, &options, solution, error);
}

static fy_status lend_engine(void *context, fy_engine ***engine, fy_error *error) {
    fy_session *session = context;
    if (!session) {
        fy_fail(error, FY_INVALID, FY_NOWHERE, "another process could not load the rules");
        fy_suggest(error, "every process reads the rule files for itself, so none may be standard input or a pipe");
        return FY_INVALID;
    }
    *engine = &session->engine;
    return fy_session_need_best_engine(session, fy_history_now(&session->history), error);
}

void fy_session_follow(fy_session *session, const fy_cluster *cluster) {
    fy_breadth_options options = {.threads = session ? session->settings.threads : 1,
                                  .budget = session ? &session->budget : NULL,
                                  .cluster = cluster};
    fy_follow_orders(&options, lend_engine, session);
}

void fy_dismiss_followers(const fy_cluster *cluster) {
    fy_order_dismissal(cluster);
}

typedef struct {
    size_t role;
    fy_graph_options options;
    fy_ranking *ranking;
} hint_job;

static fy_status rank(const fy_engine *engine, void *context, fy_error *error) {
    hint_job *job = context;
    return fy_rank_with_proofs(engine, job->role, HINT_STATES, &job->options, job->ranking, error);
}

fy_status fy_session_hint(fy_session *session, size_t role, fy_ranking *ranking, fy_error *error) {
    FY_TRY(fy_session_need_engine(session, fy_history_now(&session->history), false, error));
    hint_job job = {role, {.threads = session->settings.threads, .budget = &session->budget}, ranking};
    return fy_session_run(session, rank, &job, error);
}
