#include "session/search.h"

#include "search/core/perft.h"
#include "session/player.h"

fy_engine_options fy_session_engine_options(const fy_session *session, const fy_term_vector *origin) {
    return (fy_engine_options){.kind = session->settings.engine,
                               .isa = session->settings.isa,
                               .gradual = true,
                               .start = fy_terms_same(origin, &session->game->initial) ? NULL : origin,
                               /* The player may be at work in the background. */
                               .alone = !session->settings.game_shared && !session->player && !session->agent,
                               .budget = &session->budget};
}

/* Why some or all of the game is played on the evaluator, if a circuit was tried. */
static const fy_error *shortfall(const fy_engine *engine) {
    return engine->circuit ? &engine->report.deferral : &engine->report.refusal;
}

static void remark_on_fallback(const fy_session *session) {
    const fy_circuit *circuit = session->engine->circuit;
    const fy_error *reason = shortfall(session->engine);
    if (!session->settings.remark || reason->status == FY_OK)
        return;
    const char *message = !circuit ? "playing on the evaluator, without a circuit"
                          : circuit->escapes[FY_CONE_LEGAL] == FY_HIGH
                              ? "the circuit leaves `legal` and `terminal` to the evaluator"
                              : "the circuit leaves `goal` to the evaluator";
    session->settings.remark(message, session->game->source, reason);
}

void fy_session_drop_engine(fy_session *session) {
    fy_engine_free(session->engine);
    session->engine = NULL;
}

static fy_status open_engine(fy_session *session, const fy_engine_options *options, fy_error *error) {
    fy_session_drop_engine(session);
    FY_TRY(fy_engine_open(session->game, options, &session->engine, error));
    remark_on_fallback(session);
    return FY_OK;
}

static bool has_engine_at(const fy_session *session, const fy_term_vector *origin) {
    return session->engine && fy_terms_same(origin, fy_engine_origin(session->engine));
}

fy_status fy_session_need_engine(fy_session *session, const fy_term_vector *origin, bool brief, fy_error *error) {
    fy_engine_options options = fy_session_engine_options(session, origin);
    options.brief = brief;
    return has_engine_at(session, origin) ? FY_OK : open_engine(session, &options, error);
}

fy_status fy_session_need_best_engine(fy_session *session, const fy_term_vector *origin, fy_error *error) {
    fy_engine_options options = fy_session_engine_options(session, origin);
    options.gradual = false;
    bool settled = has_engine_at(session, origin) && (session->engine->circuit || options.kind == FY_ENGINE_RULES ||
                                                      session->engine->report.refusal.status != FY_OK);
    return settled ? FY_OK : open_engine(session, &options, error);
}

fy_status fy_session_run(fy_session *session, fy_engine_job *job, void *context, fy_error *error) {
    fy_engine_kind kind = session->engine->kind;
    fy_status known = shortfall(session->engine)->status;
    fy_status status = fy_engine_run(&session->engine, job, context, &session->budget, error);
    if (known == FY_OK || session->engine->kind != kind)
        remark_on_fallback(session);
    return status;
}

void fy_session_end_search(fy_session *session, const fy_terms_mark *mark) {
    fy_session_drop_engine(session);
    if (session->settings.game_shared || !fy_terms_crowded(session->game->terms, mark, session->budget.cap.bytes))
        return;
    fy_session_drop_player(session); /* It may have been making some of them meanwhile. */
    fy_terms_rewind(session->game->terms, mark);
}

typedef struct {
    const fy_session *session;
    uint32_t depth;
    uint64_t *counts;
} perft_job;

static fy_status count_lines(const fy_engine *engine, void *context, fy_error *error) {
    const perft_job *job = context;
    return fy_perft(engine, engine->start, job->depth, job->session->settings.threads, &job->session->budget,
                    job->counts, error);
}

fy_status fy_session_perft(fy_session *session, uint32_t depth, uint64_t *counts, fy_error *error) {
    FY_TRY(fy_session_need_engine(session, fy_history_now(&session->history), depth <= 2, error));
    return fy_session_run(session, count_lines, &(perft_job){session, depth, counts}, error);
}

fy_status fy_session_check(fy_session *session, fy_check_options options, fy_check_report *report, fy_error *error) {
    options.engine = fy_session_engine_options(session, fy_history_now(&session->history));
    options.threads = session->settings.threads;
    options.seed = session->settings.seed;
    options.warnings = &session->file->diagnostics;
    return fy_check(session->game, &options, report, error);
}
