/* Finds the move that has just made a puzzle impossible to win, if a brief search can prove that there is one. */
#include "session/solve.h"

#include "game/winner.h"
#include "search/lost/lost.h"
#include "search/solve/solve.h"
#include "session/search.h"

#include <math.h>
#include <stdatomic.h>

typedef enum { OPEN, WINNABLE, LOST } prospect;

/* Sets of facts that are known to lose, such as a crate in a corner, in a puzzle that is too large to search quickly.
 */
typedef struct fy_known_traps {
    fy_term_vector origin;
    fy_engine *engine; /* NULL if there is no circuit that covers all play from there. */
    fy_invariants invariants;
    fy_lost lost;
    fy_u64_vector state;
} known_traps;

void fy_session_forget_traps(fy_session *session) {
    known_traps *traps = session->traps;
    if (!traps)
        return;
    fy_lost_free(&traps->lost);
    fy_invariants_free(&traps->invariants);
    fy_engine_free(traps->engine);
    free((void *)traps->origin.items);
    free(traps->state.items);
    free(traps);
    session->traps = NULL;
}

/* Its time is the processor's, so that a busy machine gives the same answers as an idle one. */
typedef struct {
    fy_budget outer;
    double cpu_deadline;
    atomic_bool won;
} brief_job;

static bool has_had_enough(void *context) {
    brief_job *job = context;
    return job->won || fy_cpu_seconds() > job->cpu_deadline || fy_budget_spent(&job->outer);
}

/* The caller puts `outer` back. */
static void begin_job(brief_job *job, fy_session *session, double seconds) {
    *job = (brief_job){session->budget, fy_cpu_seconds() + seconds, false};
    session->budget.cancelled = has_had_enough;
    session->budget.context = job;
}

static void watch_for_win(void *context, const fy_solve_progress *progress) {
    brief_job *job = context;
    if (progress->found && progress->goal >= FY_WIN)
        job->won = true;
}

/* A search that fails, as on an error in the rules, leaves the question open. */
static prospect search_from(fy_session *session, const fy_term_vector *facts, double seconds) {
    brief_job job;
    begin_job(&job, session, seconds);
    fy_solve_options options = {.depth = FY_ANY_DEPTH,
                                .seed = session->settings.seed,
                                .budget = &session->budget,
                                .progress = watch_for_win,
                                .context = &job};
    fy_terms_mark mark = fy_terms_now(session->game->terms);
    fy_solution solution = {0};
    fy_error ignored;
    bool searched = fy_session_need_engine(session, facts, false, &ignored) == FY_OK &&
                    fy_solve_widening(&session->engine, &options, &solution, &ignored) == FY_OK;
    prospect result = job.won || (searched && fy_solution_wins(&solution)) ? WINNABLE
                      : searched && fy_solution_rules_out_win(&solution)   ? LOST
                                                                           : OPEN;
    fy_solution_free(&solution);
    fy_session_end_search(session, &mark);
    session->budget = job.outer;
    return result;
}

/* Gives the session an engine whose circuit covers all play from the origin, if the invariants come out closed. */
static fy_status close_circuit(fy_session *session, known_traps *traps, fy_error *error) {
    FY_TRY(fy_session_need_best_engine(session, &traps->origin, error));
    for (const fy_engine *engine; (engine = session->engine)->circuit;) {
        FY_TRY(fy_invariants_find(&traps->invariants, engine, engine->start, &session->budget, error));
        if (traps->invariants.closed || engine->report.horizon == 0)
            break;
        fy_invariants_free(&traps->invariants);
        FY_TRY(fy_engine_widen(&session->engine, &session->budget, error));
    }
    return FY_OK;
}

/* Whatever was learnt before the time ran out holds too. */
static void learn_traps(fy_session *session, const fy_term_vector *origin, double seconds) {
    known_traps *traps = session->traps = FY_ALLOCATE(known_traps, 1);
    if (!traps || !FY_ASSIGN(&traps->origin, origin))
        return;
    brief_job job;
    begin_job(&job, session, seconds);
    fy_error ignored;
    if (close_circuit(session, traps, &ignored) == FY_OK && traps->invariants.closed &&
        FY_RESIZE(&traps->state, session->engine->state_words)) {
        const fy_engine *engine = traps->engine = session->engine;
        session->engine = NULL;
        if (fy_lost_start(&traps->lost, engine, engine->start, &traps->invariants, FY_WIN, &session->budget,
                          &ignored) == FY_OK)
            fy_lost_learn(&traps->lost, HUGE_VAL, &session->budget, &ignored);
    }
    fy_session_drop_engine(session);
    session->budget = job.outer;
}

static bool is_known_trap(const known_traps *traps, const fy_term_vector *facts) {
    fy_error ignored;
    return traps && traps->engine &&
           fy_engine_pack(traps->engine, facts->items, facts->count, traps->state.items, &ignored) == FY_OK &&
           fy_is_lost(&traps->lost, traps->state.items);
}

/* Of the position after that many turns, which is not before the latest edit. */
static prospect prospect_after(fy_session *session, size_t turns, fy_mistake_times times) {
    const fy_history *history = &session->history;
    const fy_term_vector *facts = fy_history_facts(history, turns);
    const fy_term_vector *origin = fy_history_facts(history, fy_history_origin(history));
    if (session->traps && !fy_terms_same(&session->traps->origin, origin))
        fy_session_forget_traps(session);
    if (is_known_trap(session->traps, facts))
        return LOST;
    prospect result = search_from(session, facts, times.searching);
    if (result != OPEN || session->traps)
        return result;
    learn_traps(session, origin, times.learning);
    return is_known_trap(session->traps, facts) ? LOST : OPEN;
}

/* Whatever follows a lost position is lost, so the first one can be found by bisection. */
static fy_mistake locate(fy_session *session, size_t since, fy_mistake_times times) {
    size_t before = since, after = session->history.taken;
    prospect now = prospect_after(session, after, times);
    if (now != LOST)
        return (fy_mistake){.settled = now == WINNABLE};
    prospect earlier = prospect_after(session, before, times);
    if (earlier == LOST)
        return (fy_mistake){.settled = true};
    while (after - before > 1) {
        size_t middle = before + (after - before) / 2;
        prospect between = prospect_after(session, middle, times);
        *(between == LOST ? &after : &before) = middle;
        earlier = between == LOST ? earlier : between;
    }
    return (fy_mistake){.settled = true, .found = true, .turn = before, .was_winnable = earlier == WINNABLE};
}

fy_mistake fy_session_find_mistake(fy_session *session, size_t since, fy_mistake_times times) {
    fy_settings settings = session->settings;
    session->settings.remark = NULL;
    fy_mistake mistake = locate(session, since, times);
    session->settings = settings;
    return mistake;
}
