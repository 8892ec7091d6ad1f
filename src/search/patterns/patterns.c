/* Small databases come first. Searches run on them until they have cost as much as larger ones would, and then start
 * again on those. Two searches take turns: A*, which raises the lower bound, and a beam, which finds a line far sooner
 * and is repeated ever wider. */
#include "search/patterns/patterns.h"

#include "search/patterns/astar.h"
#include "search/patterns/refinement.h"
#include "search/solve/knowledge.h"

/* Guesses. */
enum {
    FIRST_LIMIT = 1 << 12,
    FIRST_WIDTH = 256,
    PROOF_SHARE = 4, /* Where only the proof is lacking, A* gets this many times the work of the beam. */
    WEAKNESS = 3,    /* Estimates are of little use where lines are known to be this many times as long. */
    /* A beam has strayed beyond a short line and so many times the root's estimate, or at so far a horizon. */
    SHORT_LINE = 16,
    DETOUR = 4,
    FARTHEST_HORIZON = 256,
};
#define TRIAL_WORK 1e8 /* Databases that are cheaper than this are too small to judge the method by. */

typedef struct {
    fy_solve_context *context;
    fy_exact_progress *progress;
    fy_refinement refinement;
    fy_astar proof, beam;          /* Zeroed unless they are under way. */
    size_t width;                  /* Of the next beam. */
    double search_work, beam_work; /* On these databases: of both searches, and of the beam. */
} pattern_search;

static fy_astar new_search(const pattern_search *self, size_t width) {
    return (fy_astar){self->context, &self->refinement.best, self->progress->goal, .width = width};
}

static void prove(pattern_search *self, uint32_t moves) {
    self->progress->fewest_moves = FY_MAX(self->progress->fewest_moves, FY_MIN(moves, (uint32_t)FY_NO_LINE));
}

static fy_status refine(pattern_search *self, fy_error *error) {
    fy_refinement *refinement = &self->refinement;
    fy_astar_free(&self->proof);
    fy_astar_free(&self->beam);
    self->search_work = self->beam_work = 0;
    double before = refinement->work;
    FY_TRY(fy_refinement_step(refinement, self->progress->room / 2, error));
    self->progress->work += refinement->work - before;
    prove(self, refinement->fewest_moves);
    if (refinement->resting && refinement->best.complete) {
        self->proof = new_search(self, 0);
        self->beam = new_search(self, self->width);
    }
    return FY_OK;
}

static void widen_beam(pattern_search *self) {
    bool was_full = self->beam.states > self->width;
    fy_astar_free(&self->beam);
    if (was_full)
        self->beam = new_search(self, self->width *= 2);
}

/* A search that outgrows the memory makes way for the other, or for larger databases. */
static fy_status search(pattern_search *self, fy_astar *astar, fy_error *error) {
    size_t room = self->progress->room, others = self->progress->bytes - astar->bytes;
    double before = astar->work;
    fy_status status = fy_astar_step(astar, room - FY_MIN(others, room), error);
    self->progress->work += astar->work - before;
    self->search_work += astar->work - before;
    self->beam_work += astar == &self->beam ? astar->work - before : 0;
    const fy_budget *budget = &self->context->budget;
    bool full = fy_budget_outgrown(budget, status, error);
    bool astray =
        status == FY_HORIZON && astar == &self->beam && self->context->engine->report.horizon >= FARTHEST_HORIZON;
    if (full || astray) {
        fy_astar_free(astar);
        return FY_OK;
    }
    FY_TRY(status);
    prove(self, astar->fewest_moves);
    self->progress->retired = self->proof.over;
    if (self->beam.over || self->beam.depth > SHORT_LINE + DETOUR * self->refinement.fewest_moves)
        widen_beam(self);
    return FY_OK;
}

/* NULL if it is time for larger databases, or if nothing is left to do. */
static fy_astar *next_search(pattern_search *self) {
    if (!self->refinement.finished && self->search_work >= self->refinement.next_work)
        return NULL;
    if (!self->beam.context)
        return self->proof.context ? &self->proof : NULL;
    double share = self->context->options->shortest && fy_solve_won(self->context) ? PROOF_SHARE : 1;
    return self->proof.context && self->proof.work < share * self->beam_work ? &self->proof : &self->beam;
}

/* A* is only a slower breadth-first search where lines are far longer than the estimates, or where these say the same
 * of every line, as when all have one length. */
static bool is_weak(const pattern_search *self) {
    const fy_refinement *refinement = &self->refinement;
    if (!refinement->resting || (!refinement->finished && refinement->next_work < TRIAL_WORK))
        return false;
    uint32_t known = FY_MAX(self->progress->fewest_moves, self->context->solution->depth);
    bool flat = self->progress->fewest_moves == refinement->fewest_moves && !fy_solve_won(self->context) &&
                self->search_work >= TRIAL_WORK;
    return flat || known / WEAKNESS >= refinement->fewest_moves;
}

static fy_status step(void *argument, fy_error *error) {
    pattern_search *self = argument;
    fy_astar *astar = next_search(self);
    self->progress->retired =
        (is_weak(self) && !self->context->options->method) || (!astar && self->refinement.finished);
    if (!self->progress->retired)
        FY_TRY(astar ? search(self, astar, error) : refine(self, error));
    self->progress->bytes = self->refinement.bytes + self->proof.bytes + self->beam.bytes;
    return FY_OK;
}

static fy_status start(fy_solve_context *context, fy_exact_progress *progress, void **result, fy_error *error) {
    if (!context->engine->circuit)
        return FY_OK;
    const fy_invariants *invariants;
    FY_TRY(fy_solve_invariants(context, &invariants, error));
    pattern_search *self = *result = FY_ALLOCATE(pattern_search, 1);
    FY_NEED(self, error);
    self->context = context;
    self->progress = progress;
    self->width = FIRST_WIDTH;
    self->refinement = (fy_refinement){.engine = context->engine,
                                       .root = context->root.items,
                                       .invariants = invariants,
                                       .goal = progress->goal,
                                       .threads = context->options->threads,
                                       .budget = &context->budget,
                                       .known_moves = context->solution->depth,
                                       .limit = FIRST_LIMIT};
    return FY_OK;
}

static void free_search(void *argument) {
    pattern_search *self = argument;
    fy_astar_free(&self->proof);
    fy_astar_free(&self->beam);
    fy_refinement_free(&self->refinement);
    free(self);
}

const fy_exact_method fy_pattern_search = {FY_PATTERN_METHOD, start, step, free_search};
