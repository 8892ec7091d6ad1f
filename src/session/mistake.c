/* Finds the move that has just made a puzzle impossible to win, if a brief search can prove that there is one. */
#include "session/solve.h"

#include "game/winner.h"
#include "search/solve/solve.h"
#include "session/search.h"

#include <stdatomic.h>

typedef enum { OPEN, WINNABLE, LOST } prospect;

/* Its time is the processor's, so that a busy machine gives the same answers as an idle one. */
typedef struct {
    fy_budget outer;
    double cpu_deadline;
    atomic_bool won;
} brief_search;

static bool has_had_enough(void *context) {
    brief_search *self = context;
    return self->won || fy_cpu_seconds() > self->cpu_deadline || fy_budget_spent(&self->outer);
}

static void watch_for_win(void *context, const fy_solve_progress *progress) {
    brief_search *self = context;
    if (progress->found && progress->goal >= FY_WIN)
        self->won = true;
}

/* Of the position after that many turns. A search that fails, as on an error in the rules, leaves it open. */
static prospect prospect_after(fy_session *session, size_t turns, double seconds) {
    brief_search search = {session->budget, fy_cpu_seconds() + seconds, false};
    session->budget.cancelled = has_had_enough;
    session->budget.context = &search;
    fy_solve_options options = {.depth = FY_ANY_DEPTH,
                                .seed = session->settings.seed,
                                .budget = &session->budget,
                                .progress = watch_for_win,
                                .context = &search};
    fy_terms_mark mark = fy_terms_now(session->game->terms);
    fy_solution solution = {0};
    fy_error ignored;
    bool searched =
        fy_session_need_engine(session, fy_history_facts(&session->history, turns), false, &ignored) == FY_OK &&
        fy_solve_widening(&session->engine, &options, &solution, &ignored) == FY_OK;
    prospect result = search.won || (searched && fy_solution_wins(&solution)) ? WINNABLE
                      : searched && fy_solution_rules_out_win(&solution)      ? LOST
                                                                              : OPEN;
    fy_solution_free(&solution);
    fy_session_end_search(session, &mark);
    session->budget = search.outer;
    return result;
}

/* Whatever follows a lost position is lost, so the first one can be found by bisection. */
static fy_mistake locate(fy_session *session, size_t since, double seconds) {
    size_t before = since, after = session->history.taken;
    prospect now = prospect_after(session, after, seconds);
    if (now != LOST)
        return (fy_mistake){.settled = now == WINNABLE};
    prospect earlier = prospect_after(session, before, seconds);
    if (earlier == LOST)
        return (fy_mistake){.settled = true};
    while (after - before > 1) {
        size_t middle = before + (after - before) / 2;
        prospect between = prospect_after(session, middle, seconds);
        *(between == LOST ? &after : &before) = middle;
        earlier = between == LOST ? earlier : between;
    }
    return (fy_mistake){.settled = true, .found = true, .turn = before, .was_winnable = earlier == WINNABLE};
}

fy_mistake fy_session_find_mistake(fy_session *session, size_t since, double seconds) {
    fy_settings settings = session->settings;
    session->settings.remark = NULL;
    fy_mistake mistake = locate(session, since, seconds);
    session->settings = settings;
    return mistake;
}
