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

/* A heuristic may widen the circuit to this many moves, or more if it passes over a walker's steps. Beyond it, a line
 * that is long is more likely endless. A guess. */
enum { FARTHEST_HORIZON = 256, FARTHEST_WALK = 2048, HIGHEST_LEVEL = 30 };

/* Guesses. Best-first search has more turns where it passes over a walker's steps. Shortening has fewer, or none, once
 * it has gained nothing for a while. */
enum { WALKING_TURNS = 12, SHORTENING_TURNS = 2, PATIENCE = 4, STALE_SHARES = 16 };
/* It waits for a turn that is worth the study of the circuit that it begins with. */
enum { START_WORK_A_WIRE = 10000 };
#define LEAST_PATIENCE (0.03 * FY_WORK_SECOND)
#define PATIENCE_A_MOVE (0.0005 * FY_WORK_SECOND)
#define MOST_PATIENCE (2 * FY_WORK_SECOND) /* Unless the shortest line is wanted. */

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

/* Whether a failure ends only the heuristic that had it. */
static bool met_limit(const fy_solve_context *context, fy_status status, size_t farthest) {
    return status == FY_STOPPED || status == FY_LIMIT ||
           (status == FY_HORIZON && context->engine->report.horizon >= farthest);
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
    bool halted = met_limit(context, status, FARTHEST_HORIZON);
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

/* Each heuristic has a thread to itself. */
static fy_status run_attempts(fy_portfolio *portfolio, fy_solve_context *context, double amount, size_t room,
                              fy_error *error) {
    for (size_t heuristic = 0; heuristic < FY_HEURISTIC_COUNT; heuristic++)
        portfolio->records[heuristic].retired |= (heuristics[heuristic].reads_circuit && !context->engine->circuit) ||
                                                 !fy_solve_uses(context, heuristics[heuristic].name);
    unsigned workers = FY_MIN(FY_MAX(context->options->threads, 1), (unsigned)FY_HEURISTIC_COUNT);
    portfolio_turn self = {.portfolio = portfolio,
                           .context = context,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .caller = pthread_self(),
                           .work = amount};
    self.engine_bytes = fy_engine_bytes(context->engine);
    self.budget = (fy_budget){
        .memory = room / workers + 1, .cancelled = called_off, .context = &self, .cap = context->budget.cap};
    FY_TRY(fy_parallel(workers, work, &self, error));
    for (size_t heuristic = 0; heuristic < FY_HEURISTIC_COUNT; heuristic++)
        portfolio->idle &= portfolio->records[heuristic].retired || fy_solve_won(context);
    return FY_OK;
}

/* Out of room, it keeps its states and waits, since the other searches may yet free theirs. */
static bool can_go_on(const fy_best_first *search, const fy_solve_context *context, size_t room) {
    const fy_solution *solution = context->solution;
    return !search->spent && search->bytes < room && !(solution->found && solution->goals.items[0] >= search->goal);
}

static fy_status run_best_first(fy_portfolio *portfolio, fy_solve_context *context, double amount, size_t room,
                                fy_error *error) {
    fy_best_first *search = &portfolio->best_first;
    if (fy_solve_won(context) || search->goal != fy_solve_aim(context))
        fy_best_first_free(search);
    if (fy_solve_won(context) || portfolio->best_first_halted || !context->engine->circuit ||
        !fy_solve_uses(context, FY_BEST_FIRST))
        return FY_OK;
    if (amount < START_WORK_A_WIRE * (double)context->engine->circuit->inputs.count) {
        portfolio->idle = false;
        return FY_OK;
    }
    fy_status status = search->inside ? FY_OK : fy_best_first_start(search, context, error);
    while (status == FY_OK && can_go_on(search, context, room) &&
           search->work < amount * (search->walks ? WALKING_TURNS : 1))
        status = fy_best_first_step(search, error);
    portfolio->best_first_halted = met_limit(context, fy_budget_explain(&context->budget, status, error),
                                             search->walks ? FARTHEST_WALK : FARTHEST_HORIZON);
    portfolio->idle &= status != FY_OK || !can_go_on(search, context, room);
    if (status != FY_OK || fy_solve_won(context))
        fy_best_first_free(search);
    return portfolio->best_first_halted ? FY_OK : status;
}

static double shortening_turns(const fy_portfolio *portfolio, const fy_solve_context *context) {
    const fy_shortening *shortening = &portfolio->shortening;
    const fy_solution *solution = context->solution;
    if (!solution->found || solution->goals.items[0] <= 0 || shortening->complete || portfolio->shortening_halted)
        return 0;
    if (!context->options->shortest && fy_solve_won(context) && shortening->work > MOST_PATIENCE)
        return 0;
    if (shortening->work <
        LEAST_PATIENCE + PATIENCE_A_MOVE * (double)solution->length + PATIENCE * shortening->useful_work)
        return fy_solve_won(context) ? SHORTENING_TURNS : 1;
    return context->options->shortest || !fy_solve_won(context) ? 1.0 / STALE_SHARES : 0;
}

static fy_status run_shortening(fy_portfolio *portfolio, fy_solve_context *context, double amount, size_t room,
                                fy_error *error) {
    const fy_solution *solution = context->solution;
    fy_shortening *shortening = &portfolio->shortening;
    if (solution->found && (solution->goals.items[0] != shortening->goal || solution->length != shortening->length)) {
        *shortening = (fy_shortening){0};
        portfolio->shortening_halted = false;
    }
    fy_status status = FY_OK;
    while (status == FY_OK && shortening->work < amount * shortening_turns(portfolio, context))
        status = fy_shorten(shortening, context, room, error);
    bool halted = met_limit(context, fy_budget_explain(&context->budget, status, error),
                            FY_MAX(2 * solution->length, (size_t)FARTHEST_HORIZON));
    portfolio->shortening_halted |= halted;
    portfolio->idle &= shortening_turns(portfolio, context) == 0;
    return halted ? FY_OK : status;
}

/* `used` looks ahead, so there is still a little room when it has reached the budget. */
static size_t room_beside(const fy_solve_context *context, size_t used) {
    size_t memory = context->budget.memory;
    return FY_MAX(memory - FY_MIN(used, memory), memory / 8);
}

fy_status fy_portfolio_run(fy_portfolio *portfolio, fy_solve_context *context, double amount, size_t used,
                           fy_error *error) {
    const fy_best_first *search = &portfolio->best_first;
    portfolio->idle = true;
    if (!fy_solve_won(context))
        FY_TRY(run_attempts(portfolio, context, amount, room_beside(context, used + search->bytes), error));
    FY_TRY(run_best_first(portfolio, context, amount, room_beside(context, used) / 4 * 3, error));
    FY_TRY(run_shortening(portfolio, context, amount, room_beside(context, used + search->bytes), error));
    return fy_budget_check(&context->budget, error);
}

bool fy_portfolio_retired(const fy_portfolio *portfolio) {
    return portfolio->idle;
}

void fy_portfolio_revive(fy_portfolio *portfolio) {
    *portfolio = (fy_portfolio){.best_first = portfolio->best_first, .shortening = portfolio->shortening};
}

size_t fy_portfolio_bytes(const fy_portfolio *portfolio) {
    return portfolio->best_first.bytes;
}

void fy_portfolio_free(fy_portfolio *portfolio) {
    fy_best_first_free(&portfolio->best_first);
}
