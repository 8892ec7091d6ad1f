#include "search/puzzle/portfolio.h"

#include "base/hash.h"
#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

static const struct {
    const char *name;
    fy_heuristic *run;
    bool reads_circuit;
} heuristics[FY_HEURISTIC_COUNT] = {
    {"SAT on sets of moves", fy_choose_move_set, true},      {"beam search by distance", fy_beam_by_distance, true},
    {"beam search by mobility", fy_beam_by_mobility, false}, {"beam search by score", fy_beam_by_score, false},
    {"beam search by novelty", fy_beam_by_novelty, true},
};

/* A heuristic may widen the circuit to this many moves. Beyond it, a line that is long is more likely endless.
 * A guess. */
enum { FARTHEST_HORIZON = 256, HIGHEST_LEVEL = 30 };

typedef struct {
    fy_portfolio *portfolio;
    fy_solve_context *context;
    pthread_mutex_t lock; /* For the context. */
    double work;
    fy_budget budget;
    size_t engine_bytes;
    pthread_t caller;
    const char *activity; /* The caller's. */
    atomic_size_t next;
    atomic_bool called_off;
} portfolio_turn;

/* The figures are guesses. They decide how time is shared, and never what is claimed. */
double fy_edge_work(const fy_engine *engine) {
    if (!engine->circuit)
        return 2000 + 20 * (double)engine->game->program.rules.count + 100 * (double)engine->game->initial.count;
    return 40 + 10 * (double)engine->state_words + (double)engine->circuit->inputs.count / 256;
}

/* Heuristics poll this often, so it is also where progress is reported. */
static bool called_off(void *context) {
    portfolio_turn *self = context;
    if (pthread_equal(pthread_self(), self->caller) && self->activity) {
        pthread_mutex_lock(&self->lock);
        fy_solve_report(self->context, self->activity);
        pthread_mutex_unlock(&self->lock);
    }
    return self->called_off || fy_budget_spent(&self->context->budget);
}

static void prepare(portfolio_turn *self, size_t heuristic, fy_attempt *attempt) {
    const fy_solution *solution = self->context->solution;
    pthread_mutex_lock(&self->lock);
    attempt->level = self->portfolio->records[heuristic].level++;
    attempt->random.state = fy_hash_mix(fy_hash_mix(self->context->options->seed, heuristic), attempt->level);
    attempt->found = solution->found;
    attempt->goal = solution->found ? solution->goals.items[0] : 0;
    if (pthread_equal(pthread_self(), self->caller))
        self->activity = heuristics[heuristic].name;
    pthread_mutex_unlock(&self->lock);
}

static fy_status collect(portfolio_turn *self, size_t heuristic, fy_attempt *attempt, fy_error *error) {
    fy_solve_context *context = self->context;
    fy_status status = FY_OK;
    pthread_mutex_lock(&self->lock);
    self->portfolio->records[heuristic].work += attempt->work;
    self->portfolio->records[heuristic].retired = attempt->retired || attempt->level == HIGHEST_LEVEL;
    context->solution->states += attempt->states;
    if (attempt->improved && fy_solve_improves(context, attempt->goal, attempt->line.count)) {
        fy_term_vector spare = context->line;
        context->line = attempt->line;
        attempt->line = spare;
        status = fy_solve_record(context, heuristics[heuristic].name, &attempt->goal, error);
    }
    if (fy_solve_won(context))
        self->called_off = true;
    pthread_mutex_unlock(&self->lock);
    free((void *)attempt->line.items);
    return status;
}

static fy_status run_attempt(portfolio_turn *self, size_t heuristic, fy_machine *machine, fy_error *error) {
    const fy_solve_context *context = self->context;
    fy_attempt attempt = {.engine = context->engine,
                          .machine = machine,
                          .root = context->root.items,
                          .budget = &self->budget,
                          .engine_bytes = self->engine_bytes,
                          .max_length = context->options->depth,
                          .goal_bound = fy_solve_aim(context)};
    prepare(self, heuristic, &attempt);
    fy_status status = fy_budget_explain(&self->budget, heuristics[heuristic].run(&attempt, error), error);
    bool beyond = status == FY_HORIZON && context->engine->report.horizon >= FARTHEST_HORIZON;
    bool halted = status == FY_STOPPED || status == FY_LIMIT || beyond;
    attempt.retired |= halted;
    FY_TRY(collect(self, heuristic, &attempt, error));
    return halted ? FY_OK : status;
}

static fy_status work(void *context, unsigned worker, fy_error *error) {
    portfolio_turn *self = context;
    (void)worker;
    fy_machine *machine = fy_machine_new(self->context->engine, 0, &self->budget);
    fy_status status = machine ? FY_OK : fy_out_of_memory(error);
    for (size_t heuristic; status == FY_OK && (heuristic = self->next++) < FY_HEURISTIC_COUNT;)
        while (status == FY_OK && !called_off(self) && !self->portfolio->records[heuristic].retired &&
               self->portfolio->records[heuristic].work < self->work)
            status = run_attempt(self, heuristic, machine, error);
    if (status != FY_OK)
        self->called_off = true;
    fy_machine_free(machine);
    return status;
}

fy_status fy_portfolio_run(fy_portfolio *portfolio, fy_solve_context *context, double amount, size_t used,
                           fy_error *error) {
    for (size_t heuristic = 0; heuristic < FY_HEURISTIC_COUNT; heuristic++)
        portfolio->records[heuristic].retired |= (heuristics[heuristic].reads_circuit && !context->engine->circuit) ||
                                                 !fy_solve_uses(context, heuristics[heuristic].name);
    unsigned workers = FY_MIN(FY_MAX(context->options->threads, 1), (unsigned)FY_HEURISTIC_COUNT);
    /* `used` looks ahead, so there is still a little room when it has reached the budget. */
    size_t memory = context->budget.memory, room = FY_MAX(memory - FY_MIN(used, memory), memory / 8) / workers;
    portfolio_turn self = {.portfolio = portfolio,
                           .context = context,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .caller = pthread_self(),
                           .work = amount};
    self.engine_bytes = fy_engine_bytes(context->engine);
    self.budget =
        (fy_budget){.memory = room + 1, .cancelled = called_off, .context = &self, .cap = context->budget.cap};
    FY_TRY(fy_parallel(workers, work, &self, error));
    return fy_solve_won(context) ? FY_OK : fy_budget_check(&context->budget, error);
}

bool fy_portfolio_retired(const fy_portfolio *portfolio) {
    for (size_t heuristic = 0; heuristic < FY_HEURISTIC_COUNT; heuristic++)
        if (!portfolio->records[heuristic].retired)
            return false;
    return true;
}
