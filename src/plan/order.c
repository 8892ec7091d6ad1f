/* Orders the goals of a conjunction. Where order can be seen, each goal runs as early as it was written or, failing
 * that, as soon as its variables are bound. Elsewhere the cheapest join is chosen, though no goal crosses an impure one
 * that is ready to run. */
#include "plan/draft.h"

#include <math.h>

enum {
    WINDOW = 48,          /* How many goals compete for the next place. */
    LONGEST_EXPLORED = 12 /* Up to this many goals, every opening is tried. */
};

typedef struct {
    fy_draft *draft;
    fy_subgoal *conjunction;
    fy_subgoal *start, *end; /* The goals before `start` are placed. */
    fy_subgoal **link;
    fy_outlook so_far;
    bool keeps_order;

    /* About the goals that are not placed, worked out only when one of them has something to bind. */
    bool surveyed;
    fy_variables mentioned, shared, bindable;
    bool cut_ahead;

    fy_variables merged; /* Live at the last merge, or bound since. */
    fy_subgoal *opening; /* The first goal that multiplies solutions, if it is dictated. */
} schedule;

static void survey(schedule *self) {
    if (self->surveyed)
        return;
    self->surveyed = true;
    self->mentioned = self->shared = self->bindable = (fy_variables){0};
    self->cut_ahead = false;
    for (const fy_subgoal *subgoal = self->start; subgoal < self->end; subgoal++) {
        if (subgoal->placed)
            continue;
        self->shared = fy_union(self->shared, fy_common(self->mentioned, subgoal->mentions));
        self->mentioned = fy_union(self->mentioned, subgoal->mentions);
        if (!self->cut_ahead)
            self->bindable = fy_union(self->bindable, subgoal->gives);
        self->cut_ahead |= subgoal->cuts;
    }
}

static fy_variables live_after(schedule *self, const fy_subgoal *subgoal) {
    survey(self);
    fy_variables others = fy_union(self->shared, fy_without(self->mentioned, subgoal->mentions));
    return fy_union(self->conjunction->setting.live, others);
}

/* Only one solution gets past a cut, so those before it need not be counted. */
static bool precedes_cut(const schedule *self, const fy_subgoal *subgoal) {
    while (subgoal < self->end && (subgoal->placed || subgoal->goal->kind != FY_GOAL_CUT))
        subgoal++;
    return subgoal < self->end;
}

static bool assess_next(schedule *self, fy_subgoal *subgoal) {
    fy_setting setting = self->conjunction->setting;
    fy_carry_on(&setting, &self->so_far);
    if (self->conjunction->cuts && precedes_cut(self, subgoal)) {
        setting.counting = FY_UNCOUNTED;
        setting.committed = true;
    }
    if (self->draft->open || !fy_within(subgoal->mentions, setting.bound)) {
        setting.live = live_after(self, subgoal);
        fy_variables own = fy_without(subgoal->gives, self->shared);
        setting.bindable = fy_union(setting.bindable, fy_without(self->bindable, own));
        setting.ordered |= self->cut_ahead;
    }
    if (!fy_assess(self->draft, subgoal, &setting))
        return false;
    if (subgoal->goal->kind == FY_GOAL_CALL && subgoal->recursive && subgoal->callee &&
        subgoal->callee->progress != FY_PLANNED && !self->draft->planner->relaxed)
        fy_estimate_recursion(self->draft, subgoal);
    return true;
}

/* Whether `earlier`, which is still waiting, would have bound something that changes the meaning of `later`. */
static bool must_precede(const schedule *self, const fy_subgoal *earlier, const fy_subgoal *later) {
    fy_goal_kind kind = earlier->goal->kind;
    if (earlier->cuts || later->cuts)
        return earlier->cuts || (kind != FY_GOAL_UNIFY && kind != FY_GOAL_DISTINCT);
    if (!later->sensitive || fy_within(fy_common(earlier->gives, later->mentions), self->so_far.bound))
        return false;
    for (int side = 0; kind == FY_GOAL_UNIFY && side < 2; side++) {
        const fy_term *name = earlier->term->args[side];
        if (name->kind == FY_VARIABLE && !fy_has(&later->mentions, name->variable))
            return false;
    }
    return true;
}

/* Whether a goal that is waiting would, in Prolog, have given `later` a partial term that it cannot do without: one
 * that bounds a recursion, changes what a condition sees, or sets the order of solutions. */
static bool needs_shape(const schedule *self, const fy_subgoal *later) {
    fy_variables shaped = {0};
    bool matters = later->generates || later->sensitive;
    for (const fy_subgoal *earlier = self->start; earlier < later; earlier++) {
        if (earlier->placed)
            continue;
        shaped = fy_union(shaped, fy_overlap(earlier->mentions, shaped) ? earlier->mentions : earlier->shapes);
        shaped = fy_without(shaped, self->so_far.bound);
        matters |= self->draft->doubt == FY_NO_DOUBT && self->keeps_order && earlier->goal->kind != FY_GOAL_BUILTIN &&
                   earlier->goal->kind != FY_GOAL_UNIFY && fy_overlap(earlier->shapes, later->mentions);
    }
    return matters && fy_overlap(shaped, later->mentions);
}

static bool is_held_back(const schedule *self, const fy_subgoal *subgoal) {
    if (!self->draft->open && self->draft->doubt < FY_GRAVE_DOUBT &&
        self->draft->planner->program->syntax == FY_SYNTAX_PROLOG && needs_shape(self, subgoal))
        return true;
    for (const fy_subgoal *earlier = self->start; earlier < subgoal; earlier++)
        if (!earlier->placed && must_precede(self, earlier, subgoal))
            return true;
    return false;
}

/* How many solutions can differ in the variables of `set`, those that the conjunction was given aside. */
static double combinations(const schedule *self, fy_variables set) {
    fy_variables varying = fy_without(set, self->conjunction->setting.bound);
    double product = 1;
    FY_EACH_VARIABLE (slot, &varying)
        product *= self->draft->variety[slot];
    return product;
}

/* A derived goal is worked out once for each value of its inputs, however often it is asked. */
static double cost_for_each(const schedule *self, const fy_subgoal *subgoal) {
    double inputs = combinations(self, fy_common(subgoal->mentions, self->so_far.bound));
    double share = fmin(1, inputs / fmax(self->so_far.solutions, 1));
    return fmin(subgoal->outlook.cost, 1 + subgoal->outlook.cost * share) + subgoal->outlook.solutions;
}

static double solutions_after(schedule *self, const fy_subgoal *subgoal) {
    double solutions = self->so_far.solutions * subgoal->outlook.solutions;
    return fmin(solutions, combinations(self, fy_common(subgoal->outlook.bound, live_after(self, subgoal))));
}

static bool is_filter(const fy_subgoal *subgoal) {
    return subgoal->outlook.solutions <= 1 && fy_within(subgoal->outlook.bound, subgoal->setting.bound);
}

/* Lower is better. Filters go first, those that remove the most for their cost ahead. */
static double rank(schedule *self, const fy_subgoal *subgoal) {
    if (is_filter(subgoal))
        return (subgoal->outlook.solutions - 1.01) / cost_for_each(self, subgoal);
    if (subgoal == self->opening)
        return 0;
    double growth = solutions_after(self, subgoal) / self->so_far.solutions;
    return growth + 0.25 * subgoal->outlook.solutions + 0.05 * cost_for_each(self, subgoal);
}

static bool recurs(const schedule *self, const fy_subgoal *subgoal) {
    const fy_relation *own = self->draft->procedure->relation;
    bool found = own && subgoal->goal->kind == FY_GOAL_CALL && subgoal->goal->relation->component == own->component;
    for (size_t i = 0; !found && subgoal->recursive && i < subgoal->part_count; i++)
        found = recurs(self, &subgoal->parts[i]);
    return found;
}

static fy_subgoal *choose(schedule *self) {
    fy_subgoal *best = NULL, *constraint = NULL;
    double best_rank = INFINITY;
    fy_blame blame = {0};
    for (fy_subgoal *subgoal = self->start; subgoal < self->end && !(best && subgoal >= self->start + WINDOW);
         subgoal++) {
        if (subgoal->placed || ((self->keeps_order || self->conjunction->impure) && is_held_back(self, subgoal)))
            continue;
        if (best && subgoal->impure)
            break;
        if (!assess_next(self, subgoal)) {
            blame = blame.rule ? blame : self->draft->blame;
            continue;
        }
        /* Prolog would suspend it. It waits for the goals that fill its holes, but not for a recursion that it may
         * bound. */
        if (fy_is_constraint(subgoal)) {
            constraint = constraint ? constraint : subgoal;
            continue;
        }
        if (constraint && recurs(self, subgoal))
            return constraint;
        if (self->keeps_order || subgoal->impure || (subgoal->callee && subgoal->callee->uses_holes))
            return best ? best : subgoal;
        double own_rank = rank(self, subgoal);
        if (!best || own_rank < best_rank) {
            best = subgoal;
            best_rank = own_rank;
        }
    }
    self->draft->blame = blame;
    return best ? best : constraint;
}

/* Merging is what splits a long body into projected joins. When grounding it always pays, since it also shares gates;
 * in play it pays only if it saves enough. */
static bool should_merge(schedule *self, const fy_subgoal *subgoal, size_t remaining) {
    const fy_subgoal *whole = self->conjunction;
    if (whole != &self->draft->body || self->keeps_order || remaining == 0 ||
        fy_within(subgoal->mentions, whole->setting.bound))
        return false;
    fy_variables live = live_after(self, subgoal);
    self->merged = fy_union(self->merged, fy_without(subgoal->outlook.bound, subgoal->setting.bound));
    if (fy_within(self->merged, live))
        return false;
    double unmerged = self->so_far.solutions * subgoal->outlook.solutions;
    if (!self->draft->planner->relaxed && remaining < 4 && unmerged < 2 * solutions_after(self, subgoal))
        return false;
    self->merged = fy_common(self->merged, live);
    return true;
}

static void place(schedule *self, fy_subgoal *subgoal, size_t remaining) {
    fy_outlook *so_far = &self->so_far;
    so_far->cost += so_far->solutions * cost_for_each(self, subgoal);
    subgoal->merges = should_merge(self, subgoal, remaining);
    double solutions =
        subgoal->merges ? solutions_after(self, subgoal) : so_far->solutions * subgoal->outlook.solutions;
    so_far->solutions = fmin(fmax(solutions, 1e-6), 1e15);
    so_far->bound = subgoal->outlook.bound;
    so_far->partial = subgoal->outlook.partial;
    so_far->blank = subgoal->outlook.blank;
    if (subgoal->outlook.certainty != FY_ALWAYS_HOLDS)
        so_far->certainty = subgoal->outlook.certainty;

    subgoal->placed = true;
    subgoal->following = NULL;
    *self->link = subgoal;
    self->link = &subgoal->following;
    self->surveyed = false;
    while (self->start < self->end && self->start->placed)
        self->start++;
}

/* Whether Prolog would end, and so what an aggregate counts, depends on the order too. */
static bool keeps_order(const fy_draft *draft, const fy_subgoal *conjunction) {
    return draft->open || conjunction->cuts || conjunction->setting.ordered ||
           conjunction->setting.counting != FY_UNCOUNTED;
}

static bool order_from(fy_draft *draft, fy_subgoal *conjunction, fy_subgoal *opening) {
    schedule self = {.draft = draft, .conjunction = conjunction, .link = &conjunction->first, .opening = opening};
    self.start = conjunction->parts;
    self.end = self.start + conjunction->part_count;
    self.so_far = fy_outlook_in(&conjunction->setting, FY_ALWAYS_HOLDS, 1, 0);
    self.keeps_order = keeps_order(draft, conjunction);
    conjunction->first = NULL;
    for (fy_subgoal *subgoal = self.start; subgoal < self.end; subgoal++)
        subgoal->placed = false;

    for (size_t remaining = conjunction->part_count; remaining > 0 && self.so_far.certainty != FY_NEVER_HOLDS;) {
        fy_subgoal *subgoal = choose(&self);
        if (!subgoal)
            return false;
        place(&self, subgoal, --remaining);
    }
    conjunction->outlook = self.so_far;
    return true;
}

bool fy_order_conjunction(fy_draft *draft, fy_subgoal *conjunction) {
    if (!order_from(draft, conjunction, NULL))
        return false;
    /* A greedy order goes wrong mostly at its first choice, so a costly body tries the others. */
    bool worth_exploring = conjunction == &draft->body && !conjunction->impure && !keeps_order(draft, conjunction) &&
                           conjunction->part_count <= LONGEST_EXPLORED && conjunction->outlook.cost > 30;
    if (!worth_exploring)
        return true;
    fy_subgoal *best = NULL;
    double least_cost = conjunction->outlook.cost;
    for (fy_subgoal *subgoal = conjunction->parts; subgoal < conjunction->parts + conjunction->part_count; subgoal++) {
        if (fy_within(subgoal->gives, conjunction->setting.bound) || !order_from(draft, conjunction, subgoal))
            continue;
        if (conjunction->outlook.cost < 0.8 * least_cost) {
            best = subgoal;
            least_cost = conjunction->outlook.cost;
        }
    }
    return order_from(draft, conjunction, best);
}
