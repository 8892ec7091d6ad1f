#include "search/puzzle/exhaustive.h"

#include "search/bounds/candidates.h"
#include "search/breadth/orders.h"
#include "search/puzzle/attempt.h"
#include "search/solve/knowledge.h"

#include <math.h>

/* Roughly as measured: the work of proving invariants, of finding groups and symmetries, and of undoing moves. */
#define PROOF_WORK(circuit) FY_MIN(5e6 + 15e3 * (double)(circuit)->inputs.count, FY_WORK_SECOND)
#define ANALYSIS_WORK(circuit) (PROOF_WORK(circuit) / 4)
#define REVERSAL_WORK(circuit) (PROOF_WORK(circuit) * 4)

/* Guesses. */
enum {
    MOST_GROUPED_FACTS = 1 << 13,
    LEARNING_SHARES = 4, /* Of its work, one of which is matched in looking for lost states. */
    LEAST_GROWTH = 4,
    FORECAST_DEPTH = 4,
};

static double edge_work(const fy_space *space) {
    if (!space->encoded)
        return fy_edge_work(space->engine);
    const fy_circuit *circuit = space->engine->circuit;
    double facts = (double)circuit->facts.count, pieces = (double)space->symmetry.kinds.count;
    double reduction = space->symmetry.order > 1 ? (double)space->symmetry.images.count * (4 + 12 * pieces) : 0;
    return 25 + 5 * (double)(space->state_words + space->key_words) +
           ((double)circuit->inputs.count + facts * (8 + reduction)) / 400;
}

/* The search can do without any analysis that there is no room for. */
static fy_status if_room(const fy_exhaustive *self, fy_status status, fy_error *error) {
    return fy_budget_outgrown(&self->context->budget, status, error) ? FY_OK : status;
}

static const char *method_name(const fy_exhaustive *self) {
    return fy_breadth_from_both_ends(&self->search) ? FY_FROM_BOTH_ENDS : FY_BREADTH_FIRST;
}

static fy_status offer_line(fy_exhaustive *self, int goal, fy_error *error) {
    fy_solve_context *context = self->context;
    const fy_solution *solution = context->solution;
    const fy_u32_vector *moves = &self->search.line;
    if (!fy_breadth_aims(&self->search) || goal >= self->aim) {
        self->best_goal = self->found ? FY_MAX(self->best_goal, goal) : goal;
        self->found = true;
    }
    /* Another method's line that is only as good gives way, since this one depends on neither threads nor seed. */
    if (!fy_solve_improves(context, goal, moves->count) &&
        (goal != solution->goals.items[0] || moves->count != solution->length))
        return FY_OK;
    context->line.count = 0;
    for (size_t i = 0; i < moves->count; i++)
        FY_NEED(fy_line_append(&context->line, context->engine, &moves->items[i]), error);
    return fy_solve_record(context, method_name(self), &goal, error);
}

static void note_layer(fy_exhaustive *self) {
    const fy_breadth *search = &self->search;
    self->work += (double)self->space.engine->lanes * edge_work(&self->space); /* Lanes left empty cost as much. */
    memmove(self->sizes + 1, self->sizes, sizeof self->sizes - sizeof *self->sizes);
    self->sizes[0] = search->sides[search->side].size;
    if ((search->depth & (search->depth - 1)) == 0) {
        self->milestones[1] = search->depth > 0 ? self->milestones[0] : 0;
        self->milestones[0] = search->tally.states;
    }
}

/* Passes on what the search has met since it was last seen. */
static fy_status take_stock(fy_exhaustive *self, fy_error *error) {
    fy_solve_context *context = self->context;
    fy_solution *solution = context->solution;
    const fy_breadth *search = &self->search;
    fy_tally before = self->counted, now = search->tally;
    bool won = now.best > 0 && now.goal == context->goal_bound;
    if (won && now.best > before.states) /* How far a round goes beyond the win depends on the threads. */
        now.states = now.best;
    self->counted = now;
    self->work += (double)(now.edges - before.edges) * edge_work(&self->space);
    self->work += (double)(now.states - before.states) * (search->lost ? search->lost->state_work : 0);
    solution->states += now.states - before.states;
    context->ambiguous |= now.ambiguous != 0;
    if (now.best != before.best)
        FY_TRY(offer_line(self, (int)now.goal, error));

    solution->depth = FY_MAX(solution->depth, won ? (uint32_t)search->line.count : search->depth);
    if (!fy_breadth_aims(search)) {
        self->depth = FY_MAX(self->depth, search->depth);
        solution->exhausted = search->exhausted;
    }
    fy_solve_rule_out(context, context->goal_bound, won ? (uint32_t)search->line.count : search->reach + 1);
    if (search->sides[search->side].expanded == 0)
        note_layer(self);
    return FY_OK;
}

static void abandon_search(fy_exhaustive *self) {
    self->context->solution->states -= self->counted.states;
    self->counted = (fy_tally){0};
    memset(self->sizes, 0, sizeof self->sizes);
    self->next_lesson = 0;
    fy_order_free(&self->search);
}

/* A guess that fails late costs as much as a proof, so from then on there are no guesses. */
static fy_status regroup(fy_exhaustive *self, fy_error *error) {
    const fy_solve_context *context = self->context;
    if (!self->doubted && self->work > PROOF_WORK(context->engine->circuit)) {
        self->doubted = true;
        fy_invariants_free(&self->groups);
        FY_TRY(fy_invariants_find(&self->groups, context->engine, context->root.items, &context->budget, error));
    }
    fy_drop_broken_groups(&self->groups, self->search.misfit.items);
    abandon_search(self);
    FY_NEED(fy_space_use_groups(&self->space, &self->groups), error);
    return FY_OK;
}

/* Takes a step, or begins again if the search has been abandoned. */
static fy_status search_on(fy_exhaustive *self, fy_error *error) {
    const fy_solve_options *asked = self->context->options;
    fy_breadth_options options = {asked->threads, &self->budget, .tolerant = asked->tolerant};
    options.cluster = self->analysed ? asked->cluster : NULL;
    fy_status status = self->search.space ? fy_order_step(&self->search, error)
                                          : fy_order_start(&self->search, &self->space, &options, error);
    if (status == FY_HORIZON && self->search.misfit.count > 0)
        return regroup(self, error);
    return status == FY_OK ? take_stock(self, error) : status;
}

fy_status fy_exhaustive_start(fy_exhaustive *self, fy_solve_context *context, fy_error *error) {
    *self = (fy_exhaustive){.context = context, .budget = context->budget};
    fy_fact_filter filter = fy_relevance_filter(&context->relevance);
    FY_NEED(fy_space_start(&self->space, context->engine, context->root.items, filter), error);
    return search_on(self, error);
}

void fy_exhaustive_free(fy_exhaustive *self) {
    fy_order_free(&self->search);
    fy_space_free(&self->space);
    fy_invariants_free(&self->groups);
    fy_reversal_free(&self->reversal);
}

static fy_status analyse(fy_exhaustive *self, fy_error *error) {
    const fy_solve_context *context = self->context;
    const fy_engine *engine = context->engine;
    fy_space *space = &self->space;
    size_t words = space->state_words + space->key_words;
    self->analysed = true;
    if (engine->state_words > 1 && engine->circuit->facts.count <= MOST_GROUPED_FACTS) {
        FY_TRY(if_room(self, fy_guess_invariants(&self->groups, engine, space->root, &context->budget, error), error));
        FY_NEED(fy_space_use_groups(space, &self->groups), error);
    }
    FY_TRY(if_room(self, fy_space_use_symmetry(space, &context->budget, error), error));
    if (space->state_words + space->key_words < words || space->symmetry.order > 1 || context->options->cluster)
        abandon_search(self);
    return FY_OK;
}

/* A bound that is no goal of the game's would only be lowered by one with each search. */
static bool is_worth_aiming_at(const fy_exhaustive *self, int goal) {
    const fy_circuit *circuit = self->context->engine->circuit;
    for (size_t i = 0; goal != self->failed_aim && goal > 0 && i < circuit->goals.count; i++)
        if (circuit->goals.items[i].value == goal)
            return true;
    return false;
}

/* Two searches of half the depth gain little, unless each has far fewer than half of the states. */
static bool is_worth_reversing(const fy_exhaustive *self) {
    const fy_solve_options *options = self->context->options;
    return options->depth > 1 && (options->method ? fy_solve_uses(self->context, FY_FROM_BOTH_ENDS)
                                                  : self->milestones[0] >= LEAST_GROWTH * self->milestones[1]);
}

static fy_status reverse(fy_exhaustive *self, double work, fy_error *error) {
    fy_solve_context *context = self->context;
    fy_space *space = &self->space;
    fy_reversal_options options = {.root = space->root,
                                   .mask = space->relevant.mask,
                                   .goal = context->goal_bound,
                                   .work = work,
                                   .budget = &context->budget,
                                   .threads = FY_MAX(context->options->threads, 1),
                                   .so_far = &self->reversal};
    size_t proven = self->reversal.moves_proven;
    bool undecided;
    self->next_reversal = INFINITY;
    FY_TRY(fy_solve_invariants(context, &options.invariants, error));
    FY_TRY(fy_find_near_wins(context->engine, &options, &space->near_wins, &undecided, error));
    if (undecided) /* Where some moves have been proven, the rest are likely to need only a little more. */
        self->next_reversal = self->reversal.moves_proven > proven ? work : 2 * work;
    if (space->near_wins.count > 0) {
        self->aim = context->goal_bound;
        abandon_search(self);
    }
    return FY_OK;
}

static fy_status learn_lost_states(fy_exhaustive *self, fy_error *error) {
    fy_solve_context *context = self->context;
    const fy_lost *lost;
    double work = FY_MAX(self->work, PROOF_WORK(context->engine->circuit));
    self->next_lesson = 2 * work;
    FY_TRY(fy_solve_lost(context, work / LEARNING_SHARES, &lost, error));
    if (fy_lost_knows_any(lost)) {
        self->aim = lost->goal;
        self->search.lost = lost;
    }
    return FY_OK;
}

/* A search that has an aim speaks only of that. If it is not to be had, the lesser goals are wanted after all. */
static void review_aim(fy_exhaustive *self) {
    fy_solve_context *context = self->context;
    fy_breadth *search = &self->search;
    bool aims = fy_breadth_aims(search);
    if (aims && (search->exhausted || search->reach >= context->options->depth))
        self->failed_aim = self->aim;
    if (aims && search->exhausted)
        fy_solve_rule_out(context, self->aim, FY_NO_LINE);
    if (self->aim == 0 || (self->aim == context->goal_bound && self->aim != self->failed_aim))
        return;
    if (aims)
        abandon_search(self);
    search->lost = NULL;
    self->space.near_wins.count = 0;
    self->aim = 0;
}

/* This waits for the end of a layer, so that the states visited do not depend on how the work is divided. A method that
 * is asked for by name waits for nothing else, and only the one from both ends goes from both. */
static fy_status take_shortcuts(fy_exhaustive *self, fy_error *error) {
    const fy_solve_context *context = self->context;
    const fy_circuit *circuit = context->engine->circuit;
    review_aim(self);
    if (self->search.sides[self->search.side].expanded > 0)
        return FY_OK;
    double work =
        context->options->method ? INFINITY : self->work + fy_exhaustive_forecast(self, self->search.reach + 1);
    if (!self->analysed && work >= ANALYSIS_WORK(circuit))
        FY_TRY(analyse(self, error));
    if (work < PROOF_WORK(circuit) || !is_worth_aiming_at(self, context->goal_bound))
        return FY_OK;
    if (work > FY_MAX(self->next_reversal, REVERSAL_WORK(circuit)) && is_worth_reversing(self))
        FY_TRY(if_room(self, reverse(self, work, error), error));
    if (self->search.space && !fy_breadth_from_both_ends(&self->search) && self->work >= self->next_lesson)
        FY_TRY(if_room(self, learn_lost_states(self, error), error));
    return FY_OK;
}

fy_status fy_exhaustive_step(fy_exhaustive *self, size_t used, fy_error *error) {
    fy_solve_context *context = self->context;
    self->budget.memory = context->budget.memory - FY_MIN(used, context->budget.memory - 1);
    fy_status status = self->space.encoded ? take_shortcuts(self, error) : FY_OK;
    if (status == FY_OK)
        status = search_on(self, error);
    self->dropped = fy_budget_outgrown(&self->context->budget, status, error);
    bool shared = self->search.options.cluster != NULL; /* Then it is what the whole run was for. */
    if (self->dropped)
        fy_order_free(&self->search);
    if (status != FY_OK && (!self->dropped || shared))
        return self->dropped ? FY_STOPPED : status;
    fy_solve_report(context, method_name(self));
    return FY_OK;
}

bool fy_exhaustive_settled(const fy_exhaustive *self) {
    const fy_solve_context *context = self->context;
    return context->solution->exhausted || self->depth >= context->options->depth ||
           (self->found && self->best_goal == context->goal_bound);
}

/* The first few layers grow as the last one did, unless that was a leap among small ones, and the rest grow no more. */
double fy_exhaustive_forecast(const fy_exhaustive *self, size_t length) {
    const fy_breadth *search = &self->search;
    const fy_layers *side = &search->sides[search->side];
    if (self->sizes[2] == 0 || search->tally.edges == 0)
        return 0;
    double size = (double)side->size, left = size - (double)side->expanded;
    uint64_t waiting = side->next_size + search->sides[fy_other_side(search->side)].size;
    double expanded = FY_MAX((double)(search->tally.open - waiting) - left, 1);
    double growth = FY_MIN(sqrt(size / (double)self->sizes[2]), 1 + size / expanded);
    size_t layers = length - FY_MIN(length, search->reach);
    for (size_t i = 1; i < FY_MIN(layers, FORECAST_DEPTH); i++)
        left += size *= growth;
    left += size * (double)(layers - FY_MIN(layers, FORECAST_DEPTH));
    return left * (double)search->tally.edges / expanded * edge_work(&self->space);
}

size_t fy_exhaustive_bytes(const fy_exhaustive *self) {
    return self->search.space ? fy_breadth_bytes(&self->search) : fy_engine_bytes(self->context->engine);
}
