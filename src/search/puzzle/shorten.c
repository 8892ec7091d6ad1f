/* A pass first gathers the neighbourhood, breadth first from all the line's states at once, and keeps only
 * fingerprints. It then searches it from the root. Where moves can be undone, a radius of n moves holds every short cut
 * of 2n. The clock is ignored, or no short cut would rejoin the line; but the search plays real states, so its lines
 * are real. */
#include "search/puzzle/shorten.h"

#include "base/parallel.h"
#include "search/bounds/tokens.h"
#include "search/core/expand.h"
#include "search/core/states.h"
#include "search/puzzle/attempt.h"
#include "search/puzzle/fingerprints.h"
#include "search/solve/knowledge.h"

#include <math.h>

/* Guesses. */
#define FIRST_PASS (0.002 * FY_WORK_SECOND)
enum {
    INFORMED_LEVEL = 5,  /* From here on it pays to look for symmetries and lost states. */
    SMALLEST_PART = 256, /* Of a layer, for one thread. */
    LARGEST_PART = 4096,
};

typedef struct {
    uint32_t parent;
    fy_move move;
} arrival;

typedef struct {
    uint32_t state, length;
    int goal;
    bool found;
} ending;

typedef struct {
    fy_u64_vector states;
    fy_u32_vector numbers; /* In the neighbourhood. */
} layer;

typedef struct {
    fy_expander edges;
    fy_fingerprints prints;
    fy_u32_vector numbers;
    size_t first, count; /* Its part of the layer. */
    double work;

    /* The children of that part which may be new. */
    fy_u64_vector children, child_prints;
    FY_VECTOR(arrival) arrivals;
} worker;

typedef struct {
    fy_solve_context *context;
    size_t words, room;
    uint64_t *clock;
    const fy_lost *lost;
    worker *workers;
    unsigned worker_count;
    fy_thread_pool *pool;

    fy_states neighbourhood;
    size_t size;                 /* That it should have. */
    bool gathered;               /* And so the search from the root has begun. */
    FY_VECTOR(arrival) arrivals; /* By state. One that the search has not reached has FY_NO_STATE for a parent. */
    layer current, next;
    uint32_t depth;
    ending best;
} pass;

static bool is_wanted(const pass *self, uint32_t number, const uint64_t *state) {
    if (self->gathered)
        return number != FY_NO_STATE && self->arrivals.items[number].parent == FY_NO_STATE;
    return number == FY_NO_STATE && !(self->lost && fy_is_lost(self->lost, state));
}

static bool keep_children(const pass *self, worker *own) {
    const fy_expander *edges = &own->edges;
    if (!fy_fingerprints_take(&own->prints, edges->children.items, edges->count) ||
        !FY_RESIZE(&own->numbers, edges->count))
        return false;
    fy_states_find(&self->neighbourhood, own->prints.of.items, edges->count, own->numbers.items);
    for (size_t i = 0; i < edges->count; i++) {
        const uint64_t *child = edges->children.items + i * self->words;
        arrival edge = {self->current.numbers.items[own->first + edges->parents.items[i]], edges->moves.items[i]};
        if (is_wanted(self, own->numbers.items[i], child) &&
            !(FY_APPEND(&own->children, child, self->words) && FY_PUSH(&own->child_prints, own->prints.of.items[i]) &&
              FY_PUSH(&own->arrivals, edge)))
            return false;
    }
    return true;
}

static fy_status expand_part(void *context, unsigned number, fy_error *error) {
    const pass *self = context;
    worker *own = &self->workers[number];
    const fy_engine *engine = self->context->engine;
    size_t played = own->count + engine->lanes / 4;
    own->children.count = own->child_prints.count = own->arrivals.count = 0;
    FY_TRY(fy_expander_begin(&own->edges, self->current.states.items + own->first * self->words, own->count, error));
    while (!fy_expander_done(&own->edges) && (self->gathered || own->arrivals.count < self->size)) {
        FY_TRY(fy_budget_check(&self->context->budget, error));
        FY_TRY(fy_expander_next(&own->edges, error));
        FY_NEED(keep_children(self, own), error);
        played += own->edges.count;
    }
    own->work += (fy_edge_work(engine) + own->prints.work) * (double)played;
    return FY_OK;
}

static void note_endings(pass *self, const worker *own) {
    const fy_survey *survey = &own->edges.survey;
    for (size_t i = 0; i < own->count; i++)
        if (survey->terminal.items[i] && (!self->best.found || survey->goals.items[i] > self->best.goal))
            self->best =
                (ending){self->current.numbers.items[own->first + i], self->depth, survey->goals.items[i], true};
}

static bool extend_layer(pass *self, worker *own) {
    size_t count = own->child_prints.count, fresh = self->neighbourhood.count;
    if (!FY_RESIZE(&own->numbers, count))
        return false;
    if (self->gathered)
        fy_states_find(&self->neighbourhood, own->child_prints.items, count, own->numbers.items);
    else if (!fy_states_add(&self->neighbourhood, own->child_prints.items, count, own->numbers.items))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t number = own->numbers.items[i];
        if (self->gathered ? self->arrivals.items[number].parent != FY_NO_STATE : number != fresh)
            continue;
        if (self->gathered)
            self->arrivals.items[number] = own->arrivals.items[i];
        fresh++;
        if (!FY_APPEND(&self->next.states, own->children.items + i * self->words, self->words) ||
            !FY_PUSH(&self->next.numbers, number))
            return false;
    }
    return true;
}

static fy_status check_room(const pass *self, fy_error *error) {
    size_t bytes = fy_states_bytes(&self->neighbourhood, 0) + self->neighbourhood.count * sizeof(arrival) +
                   (self->current.states.capacity + self->next.states.capacity) * sizeof(uint64_t);
    if (self->neighbourhood.count > FY_MAX_STATES / 2)
        bytes = SIZE_MAX;
    return fy_budget_check_memory(&(fy_budget){.memory = self->room + 1}, bytes, error);
}

static bool is_full(const pass *self) {
    return !self->gathered && self->neighbourhood.count >= self->size;
}

static void turn_layer(pass *self) {
    layer spare = self->current;
    self->current = self->next;
    self->next = spare;
    self->next.states.count = self->next.numbers.count = 0;
}

static fy_status deepen(pass *self, fy_error *error) {
    for (size_t first = 0, count; first < self->current.numbers.count && !is_full(self); first += count) {
        count = FY_MIN(self->current.numbers.count - first, (size_t)LARGEST_PART * self->worker_count);
        unsigned workers = (unsigned)FY_MIN(FY_MAX(count / SMALLEST_PART, 1), (size_t)self->worker_count);
        for (size_t i = 0; i < workers; i++) {
            self->workers[i].first = first + count * i / workers;
            self->workers[i].count = first + count * (i + 1) / workers - self->workers[i].first;
        }
        FY_TRY(fy_thread_pool_run(self->pool, workers, expand_part, self, error));
        for (size_t i = 0; i < workers; i++) {
            if (self->gathered)
                note_endings(self, &self->workers[i]);
            FY_NEED(extend_layer(self, &self->workers[i]), error);
        }
        FY_TRY(check_room(self, error));
        fy_solve_report(self->context, FY_SHORTENING);
    }
    turn_layer(self);
    return FY_OK;
}

/* Makes the line's states the first layer, and sizes the neighbourhood so that searching it takes about `work`. */
static fy_status follow_line(pass *self, double work, fy_error *error) {
    const fy_engine *engine = self->context->engine;
    const fy_term_vector *line = &self->context->solution->lines;
    worker *own = self->workers;
    const fy_survey *survey = &own->edges.survey;
    size_t moves = 0;
    FY_NEED(FY_RESIZE(&own->children, (line->count + 1) * self->words), error);
    uint64_t *state = memcpy(own->children.items, self->context->root.items, self->words * sizeof *state);
    for (size_t ply = 0; ply < line->count; ply++, state += self->words) {
        FY_TRY(fy_budget_check(&self->context->budget, error));
        FY_TRY(fy_machine_survey(own->edges.machine, state, 1, &own->edges.survey, error));
        const fy_move *move = survey->moves.items;
        while (fy_engine_move_term(engine, *move) != line->items[ply])
            move++;
        FY_TRY(fy_machine_advance(own->edges.machine, state, move, 1, state + self->words, error));
        moves += survey->moves.count;
    }
    double edge_work = fy_edge_work(engine) + own->prints.work, length = (double)line->count;
    own->work += edge_work * length * (double)FY_MAX(engine->lanes / 4, 1);
    self->size = (size_t)fmin(work / edge_work / (1 + (double)moves / (length + 1)), (double)FY_MAX_STATES);
    FY_NEED(fy_fingerprints_take(&own->prints, own->children.items, line->count + 1), error);
    FY_NEED(FY_ASSIGN(&own->child_prints, &own->prints.of) && extend_layer(self, own), error);
    turn_layer(self);
    return FY_OK;
}

/* Until the line's goal is known to be the best, a longer line may improve on it. */
static fy_status search(pass *self, fy_error *error) {
    const fy_solve_context *context = self->context;
    self->gathered = true;
    self->current.states.count = self->current.numbers.count = 0;
    FY_NEED(FY_RESIZE(&self->arrivals, self->neighbourhood.count), error);
    for (size_t i = 0; i < self->arrivals.count; i++)
        self->arrivals.items[i] = (arrival){.parent = i == 0 ? 0 : FY_NO_STATE};
    FY_NEED(FY_APPEND(&self->current.states, context->root.items, self->words), error);
    FY_NEED(FY_PUSH(&self->current.numbers, 0), error);
    for (; self->current.numbers.count > 0 && self->depth <= context->options->depth; self->depth++) {
        FY_TRY(deepen(self, error));
        if (self->best.found && self->best.goal >= context->goal_bound)
            break;
    }
    return FY_OK;
}

static fy_status record_line(const pass *self, fy_error *error) {
    fy_solve_context *context = self->context;
    FY_NEED(FY_RESIZE(&context->line, self->best.length), error);
    for (uint32_t state = self->best.state, ply = self->best.length; ply-- > 0;) {
        context->line.items[ply] = fy_engine_move_term(context->engine, self->arrivals.items[state].move);
        state = self->arrivals.items[state].parent;
    }
    return fy_solve_record(context, FY_SHORTENING, &self->best.goal, error);
}

static fy_status prepare(pass *self, const fy_shortening *shortening, fy_error *error) {
    fy_solve_context *context = self->context;
    const fy_engine *engine = context->engine;
    const fy_symmetry *symmetry = NULL;
    unsigned workers = FY_MAX(context->options->threads, 1);
    if (shortening->level >= INFORMED_LEVEL)
        FY_TRY(fy_solve_symmetry(context, &symmetry, error));
    if (shortening->level >= INFORMED_LEVEL && fy_solve_won(context))
        FY_TRY(fy_solve_lost(context, 0, &self->lost, error));
    self->clock = FY_ALLOCATE(uint64_t, self->words);
    self->workers = FY_ALLOCATE(worker, workers);
    self->pool = fy_thread_pool_new(workers);
    FY_NEED(self->clock && self->workers && self->pool, error);
    FY_NEED(shortening->clock_matters || !engine->circuit || fy_find_clock(engine->circuit, self->clock), error);
    while (self->worker_count < workers) {
        worker *own = &self->workers[self->worker_count++];
        own->edges = (fy_expander){.engine = engine, .machine = fy_machine_new(engine, 0, &context->budget)};
        FY_NEED(own->edges.machine && fy_fingerprints_open(&own->prints, engine, symmetry, self->clock), error);
    }
    return FY_OK;
}

static fy_status run_pass(pass *self, fy_shortening *shortening, fy_error *error) {
    const fy_solution *solution = self->context->solution;
    FY_TRY(prepare(self, shortening, error));
    FY_TRY(follow_line(self, ldexp(FIRST_PASS, (int)shortening->level), error));
    while (self->current.numbers.count > 0 && !is_full(self))
        FY_TRY(deepen(self, error));
    bool complete = !is_full(self);
    FY_TRY(search(self, error));
    const ending *best = &self->best;
    bool missed = !best->found || best->goal < solution->goals.items[0] ||
                  (best->goal == solution->goals.items[0] && best->length > solution->length);
    shortening->complete = complete && (!missed || shortening->clock_matters);
    shortening->clock_matters |= missed;
    return best->found && fy_solve_improves(self->context, best->goal, best->length) ? record_line(self, error) : FY_OK;
}

static void free_pass(pass *self) {
    for (size_t i = 0; i < self->worker_count; i++) {
        worker *own = &self->workers[i];
        fy_machine_free(own->edges.machine);
        fy_expander_free(&own->edges);
        fy_fingerprints_free(&own->prints);
        free(own->numbers.items);
        free(own->children.items);
        free(own->child_prints.items);
        free(own->arrivals.items);
    }
    free(self->workers);
    fy_thread_pool_free(self->pool);
    free(self->clock);
    fy_states_free(&self->neighbourhood);
    free(self->arrivals.items);
    free(self->current.states.items);
    free(self->current.numbers.items);
    free(self->next.states.items);
    free(self->next.numbers.items);
}

fy_status fy_shorten(fy_shortening *shortening, fy_solve_context *context, size_t room, fy_error *error) {
    fy_solution *solution = context->solution;
    pass self = {.context = context, .words = context->engine->state_words, .room = room, .neighbourhood.words = 1};
    size_t length = solution->length;
    int goal = solution->goals.items[0];
    fy_status status = run_pass(&self, shortening, error);
    for (size_t i = 0; i < self.worker_count; i++)
        shortening->work += self.workers[i].work;
    if (solution->length != length || solution->goals.items[0] != goal)
        shortening->useful_work = shortening->work;
    else
        shortening->level++;
    shortening->goal = solution->goals.items[0];
    shortening->length = solution->length;
    solution->states += self.neighbourhood.count;
    free_pass(&self);
    return status;
}
