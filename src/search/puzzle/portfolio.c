#include "search/puzzle/portfolio.h"

#include "base/hash.h"
#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

static const struct {
    const char *name;
    fy_scout *run;
    bool reads_circuit;
} roster[FY_SCOUT_COUNT] = {
    {"SAT on sets of moves", fy_choose_move_set, true},      {"beam search by distance", fy_beam_by_distance, true},
    {"beam search by mobility", fy_beam_by_mobility, false}, {"beam search by score", fy_beam_by_score, false},
    {"beam search by novelty", fy_beam_by_novelty, true},
};

/* A scout may widen the circuit to this many moves. Beyond it, a line that is long is more likely endless. */
enum { FARTHEST_HORIZON = 256, HIGHEST_LEVEL = 30 };

typedef struct {
    fy_scouts *scouts;
    fy_quest *quest;
    pthread_mutex_t lock; /* For the quest. */
    double work;
    fy_budget budget;
    size_t engine_bytes;
    pthread_t caller;
    const char *activity; /* The caller's. */
    atomic_size_t next;
    atomic_bool recalled;
} mission;

double fy_edge_work(const fy_engine *engine) {
    if (!engine->circuit)
        return 2000 + 20 * (double)engine->game->program.rules.count + 100 * (double)engine->game->initial.count;
    return 40 + 10 * (double)engine->state_words + (double)engine->circuit->inputs.count / 256;
}

/* Scouts poll this often, so it is also where progress is reported. */
static bool recalled(void *context) {
    mission *self = context;
    if (pthread_equal(pthread_self(), self->caller) && self->activity) {
        pthread_mutex_lock(&self->lock);
        fy_quest_report(self->quest, self->activity);
        pthread_mutex_unlock(&self->lock);
    }
    return self->recalled || fy_budget_spent(&self->quest->budget);
}

static void brief(mission *self, size_t scout, fy_sortie *sortie) {
    const fy_solution *solution = self->quest->solution;
    pthread_mutex_lock(&self->lock);
    sortie->level = self->scouts->records[scout].level++;
    sortie->random.state = fy_hash_mix(fy_hash_mix(self->quest->options->seed, scout), sortie->level);
    sortie->found = solution->found;
    sortie->goal = solution->found ? solution->goals.items[0] : 0;
    if (pthread_equal(pthread_self(), self->caller))
        self->activity = roster[scout].name;
    pthread_mutex_unlock(&self->lock);
}

static fy_status debrief(mission *self, size_t scout, fy_sortie *sortie, fy_error *error) {
    fy_quest *quest = self->quest;
    fy_status status = FY_OK;
    pthread_mutex_lock(&self->lock);
    self->scouts->records[scout].work += sortie->work;
    self->scouts->records[scout].retired = sortie->retired || sortie->level == HIGHEST_LEVEL;
    quest->solution->states += sortie->states;
    if (sortie->improved && fy_quest_improves(quest, sortie->goal, sortie->line.count)) {
        fy_term_vector spare = quest->line;
        quest->line = sortie->line;
        sortie->line = spare;
        status = fy_quest_record(quest, roster[scout].name, &sortie->goal, error);
    }
    if (fy_quest_won(quest))
        self->recalled = true;
    pthread_mutex_unlock(&self->lock);
    free((void *)sortie->line.items);
    return status;
}

/* Scouts need a goal to steer by. Where no ceiling is known, a win will do until one is found. */
static int aim_of(const fy_quest *quest) {
    bool won = quest->solution->found && quest->solution->goals.items[0] >= FY_WIN;
    return quest->ceiling == FY_ANY_GOAL.most && !won ? FY_WIN : quest->ceiling;
}

static fy_status send(mission *self, size_t scout, fy_machine *machine, fy_error *error) {
    const fy_quest *quest = self->quest;
    fy_sortie sortie = {.engine = quest->engine,
                        .machine = machine,
                        .budget = &self->budget,
                        .engine_bytes = self->engine_bytes,
                        .max_length = quest->options->depth,
                        .ceiling = aim_of(quest)};
    brief(self, scout, &sortie);
    fy_status status = fy_budget_explain(&self->budget, roster[scout].run(&sortie, error), error);
    bool beyond = status == FY_HORIZON && quest->engine->report.horizon >= FARTHEST_HORIZON;
    bool halted = status == FY_STOPPED || status == FY_LIMIT || beyond;
    sortie.retired |= halted;
    FY_TRY(debrief(self, scout, &sortie, error));
    return halted ? FY_OK : status;
}

static fy_status work(void *context, unsigned worker, fy_error *error) {
    mission *self = context;
    (void)worker;
    fy_machine *machine = fy_machine_new(self->quest->engine, 0, &self->budget);
    fy_status status = machine ? FY_OK : fy_out_of_memory(error);
    for (size_t scout; status == FY_OK && (scout = self->next++) < FY_SCOUT_COUNT;)
        while (status == FY_OK && !recalled(self) && !self->scouts->records[scout].retired &&
               self->scouts->records[scout].work < self->work)
            status = send(self, scout, machine, error);
    if (status != FY_OK)
        self->recalled = true;
    fy_machine_free(machine);
    return status;
}

fy_status fy_send_scouts(fy_scouts *scouts, fy_quest *quest, double amount, size_t used, fy_error *error) {
    for (size_t scout = 0; scout < FY_SCOUT_COUNT; scout++)
        scouts->records[scout].retired |= roster[scout].reads_circuit && !quest->engine->circuit;
    unsigned workers = FY_MIN(FY_MAX(quest->options->threads, 1), (unsigned)FY_SCOUT_COUNT);
    /* `used` looks ahead, so there is still a little room when it has reached the budget. */
    size_t memory = quest->budget.memory, room = FY_MAX(memory - FY_MIN(used, memory), memory / 8) / workers;
    mission self = {
        .scouts = scouts, .quest = quest, .lock = PTHREAD_MUTEX_INITIALIZER, .caller = pthread_self(), .work = amount};
    self.engine_bytes = fy_engine_bytes(quest->engine);
    self.budget = (fy_budget){.memory = room + 1, .cancelled = recalled, .context = &self, .cap = quest->budget.cap};
    FY_TRY(fy_parallel(workers, work, &self, error));
    return fy_quest_won(quest) ? FY_OK : fy_budget_check(&quest->budget, error);
}

bool fy_scouts_retired(const fy_scouts *scouts) {
    for (size_t scout = 0; scout < FY_SCOUT_COUNT; scout++)
        if (!scouts->records[scout].retired)
            return false;
    return true;
}
