#include "search/patterns/refinement.h"

#include "search/core/sample.h"

#include <math.h>

/* Guesses. */
enum {
    GROWTH = 16,
    DEARER_VIEW = 2,
    SAMPLE_GAMES = 8,
    SAMPLE_PLIES = 256,
};
#define CHEAP_WORK 3e7 /* A round for which a candidate needs no promise. */
#define CONTENDING 0.9 /* Of the best rating. */

static const fy_selection_policy policies[FY_POLICY_COUNT] = {
    {.additive = true},
    {.additive = true, .with_helpers = true},
    {.with_helpers = true},
};

static void drop_view(fy_operators *view) {
    fy_operators_free(view);
    *view = (fy_operators){0};
}

/* A view that has no win at all proves that there is none, as far as it holds. */
static fy_status adopt_view(fy_refinement *self, const fy_operators *view, fy_error *error) {
    size_t number = (size_t)(view - self->views);
    if (view->wins.count == 0)
        self->fewest_moves = FY_MAX(self->fewest_moves, view->safe_moves);
    FY_NEED(self->needs[number] = fy_measure_needs(view), error);
    for (size_t i = 0; i < FY_POLICY_COUNT; i++)
        self->candidates[self->candidate_count++] = (fy_pattern_candidate){number, .policy = policies[i]};
    return FY_OK;
}

static fy_status probe_view(fy_refinement *self, fy_operators *view, fy_error *error) {
    double before = view->work;
    fy_status status =
        view->traits ? fy_operators_step(view, error)
                     : fy_operators_begin(view, self->engine->circuit, self->root, self->goal, self->budget, error);
    self->work += view->work - before;
    if (status == FY_OK && view->safe_moves > self->known_moves)
        return view->complete ? adopt_view(self, view, error) : FY_OK;
    drop_view(view);
    return status == FY_LIMIT ? FY_OK : status;
}

static bool choose_views(fy_refinement *self) {
    bool *used = FY_ALLOCATE(bool, self->invariants->groups.count), room = used != NULL;
    for (size_t i = 0; room && i < FY_MOST_VIEWS; i++)
        room = fy_variables_choose(&self->views[i].variables, self->engine->circuit, self->invariants, i == 0, used);
    free(used);
    return room;
}

/* The views take turns. One whose moves have far more cases than another's is as a rule the wrong way to see them. */
static fy_status probe(fy_refinement *self, fy_error *error) {
    if (!self->viewed)
        FY_NEED(self->viewed = choose_views(self), error);
    fy_operators *next = NULL, *end = self->views + FY_MOST_VIEWS;
    double allowed = INFINITY;
    for (fy_operators *view = self->views; view < end; view++)
        if (view->complete)
            allowed = FY_MIN(allowed, DEARER_VIEW * view->work + CHEAP_WORK);
        else if (view->variables.count > 0 && (!next || view->work < next->work))
            next = view;
    if (next && next->work < allowed)
        return probe_view(self, next, error);
    for (fy_operators *view = self->views; view < end; view++)
        if (!view->complete)
            drop_view(view);
    self->probed = true;
    return FY_OK;
}

/* False unless the candidate has patterns for this round that fit the room, and that are new. */
static bool plan(const fy_refinement *self, const fy_pattern_candidate *candidate, size_t room,
                 fy_selection *selection) {
    if (candidate->dropped)
        return false;
    size_t limit = self->limit, view = candidate->view;
    do {
        fy_select_patterns(&self->views[view], self->needs[view], candidate->policy, limit, selection);
        limit /= 2;
    } while (limit > 0 && self->best.selection.size + fy_databases_peak_bytes(selection, self->threads) > room);
    for (const fy_pattern_candidate *other = self->candidates; other <= candidate; other++)
        if (other->view == view && fy_same_selection(&other->selection, selection))
            return false;
    return selection->size > candidate->selection.size;
}

/* The mean estimate, in which a state that is lost counts as twice as far as the root. */
static double rate(const fy_refinement *self, uint32_t at_root) {
    uint32_t estimates[SAMPLE_GAMES * SAMPLE_PLIES];
    fy_estimate_moves(&self->trial, self->sample.items, FY_COUNT(estimates), estimates, NULL);
    double sum = 0;
    for (size_t i = 0; i < FY_COUNT(estimates); i++)
        sum += estimates[i] == FY_NO_WIN ? 2 * (double)at_root : estimates[i];
    return sum / (SAMPLE_GAMES * SAMPLE_PLIES);
}

static fy_status end_trial(fy_refinement *self, fy_pattern_candidate *candidate, fy_error *error) {
    if (self->sample.count == 0)
        FY_TRY(
            fy_sample_states(self->engine, self->root, SAMPLE_GAMES, SAMPLE_PLIES, self->budget, &self->sample, error));
    uint32_t at_root;
    fy_estimate_moves(&self->trial, self->root, 1, &at_root, NULL);
    self->fewest_moves = FY_MAX(self->fewest_moves, FY_MIN(at_root, self->trial.safe_moves));
    candidate->rating = rate(self, at_root);
    candidate->work = self->trial.work;
    if (candidate->rating > self->rating) {
        fy_databases_free(&self->best);
        self->best = self->trial;
        self->trial = (fy_databases){0};
        self->rating = candidate->rating;
    }
    return FY_OK;
}

static fy_status fill_trial(fy_refinement *self, fy_pattern_candidate *candidate, fy_error *error) {
    double before = self->trial.work;
    fy_status status = fy_databases_step(&self->trial, self->threads, self->budget, error);
    self->work += self->trial.work - before;
    candidate->dropped = status == FY_LIMIT;
    if (status != FY_OK)
        return candidate->dropped ? FY_OK : status;
    return self->trial.complete ? end_trial(self, candidate, error) : FY_OK;
}

static fy_status try_candidate(fy_refinement *self, fy_pattern_candidate *candidate, size_t room, fy_error *error) {
    fy_selection selection;
    if (self->trial.operators) {
        FY_TRY(fill_trial(self, candidate, error));
    } else if (plan(self, candidate, room, &selection)) {
        candidate->selection = selection;
        FY_NEED(fy_databases_open(&self->trial, self->engine->circuit, &self->views[candidate->view], &selection),
                error);
    }
    if (!self->trial.operators || self->trial.complete || candidate->dropped) {
        fy_databases_free(&self->trial);
        self->next_candidate++;
    }
    return FY_OK;
}

/* The dearer a candidate's next databases, the nearer it must be to the best. */
static double least_rating(const fy_refinement *self, double work) {
    if (work < CHEAP_WORK)
        return 0;
    return work < GROWTH * CHEAP_WORK ? CONTENDING * self->rating : self->rating;
}

static void end_round(fy_refinement *self, size_t room) {
    self->resting = true;
    self->finished = self->limit == FY_LARGEST_PATTERN;
    self->limit = FY_MIN(self->limit * GROWTH, FY_LARGEST_PATTERN);
    self->next_work = 0;
    self->next_candidate = 0;
    for (fy_pattern_candidate *each = self->candidates; each < self->candidates + self->candidate_count; each++) {
        fy_selection next;
        if (!plan(self, each, room, &next) || each->selection.size == 0)
            continue;
        double work = each->work * (double)next.size / (double)each->selection.size;
        each->dropped = each->rating < least_rating(self, work);
        self->next_work += each->dropped ? 0 : work;
    }
}

static fy_status go_on_with_round(fy_refinement *self, size_t room, fy_error *error) {
    self->resting = false;
    if (self->next_candidate < self->candidate_count)
        FY_TRY(try_candidate(self, &self->candidates[self->next_candidate], room, error));
    if (self->next_candidate == self->candidate_count)
        end_round(self, room);
    return FY_OK;
}

fy_status fy_refinement_step(fy_refinement *refinement, size_t room, fy_error *error) {
    FY_TRY(refinement->probed ? go_on_with_round(refinement, room, error) : probe(refinement, error));
    refinement->bytes =
        refinement->best.selection.size + fy_databases_peak_bytes(&refinement->trial.selection, refinement->threads);
    for (const fy_operators *view = refinement->views; view < refinement->views + FY_MOST_VIEWS; view++)
        refinement->bytes += view->arena.bytes + view->variables.arena.bytes;
    return FY_OK;
}

void fy_refinement_free(fy_refinement *refinement) {
    fy_databases_free(&refinement->best);
    fy_databases_free(&refinement->trial);
    for (size_t view = 0; view < FY_MOST_VIEWS; view++) {
        fy_operators_free(&refinement->views[view]);
        free(refinement->needs[view]);
    }
    free(refinement->sample.items);
}
