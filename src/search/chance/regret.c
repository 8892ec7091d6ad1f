/* Discounted counterfactual regret minimisation (Brown and Sandholm), on the sequence form. Nothing that is claimed
 * rests on its convergence: the bounds come from a best reply to each player's strategy as it is handed out. */
#include "search/chance/sequences.h"

#include <math.h>

enum {
    ITERATIONS_A_CHECK = 16,
    MOST_ITERATIONS = 1 << 20,
    MOST_PARTIAL_ITERATIONS = 1024,
    /* Within the tolerance, it goes on for as long as that is hardly noticed. Odds then come out as round figures. */
    SPARE_WORK = 20000000,
    SPARE_ITERATIONS = 20000,
};

#define EXACT_ENOUGH 1e-7

/* The arrays are by sequence. */
typedef struct {
    fy_trial *trial;
    fy_sequence_form form;
    size_t size;
    double *regrets;
    double *current, *found; /* The probability of its last move: now, and in the average strategy. */
    double *reach;           /* The probability that its player plays all of it. */
    double *reach_sums;
    double *values;
} solver;

enum { ARRAYS = 6 };

static void find_reach(solver *self, int player, const double *strategy) {
    const fy_branching *branchings = self->form.branchings[player].items;
    self->reach[0] = 1;
    for (size_t i = 0; i < self->form.branchings[player].count; i++)
        for (uint32_t move = branchings[i].first; move < branchings[i].first + branchings[i].count; move++)
            self->reach[move] = self->reach[branchings[i].parent] * strategy[move];
}

/* What is paid to a player: for each point of an ending's payoff, for any ending, and on the frontier. */
typedef struct {
    double point, ending, frontier;
} tariff;

static tariff own_tariff(int player, double frontier) {
    return player == 0 ? (tariff){1, 0, frontier} : (tariff){-1, 0, -frontier};
}

/* Gives each of a player's sequences what it gains at once, against the other's reach. */
static void collect(solver *self, int player, tariff paid) {
    const fy_leaf_vector *endings = &self->form.endings, *frontier = &self->form.frontier;
    double *values = self->values;
    const double *reach = self->reach;
    memset(values, 0, self->size * sizeof *values);
    for (size_t i = 0; i < endings->count; i++) {
        const fy_leaf *leaf = &endings->items[i];
        values[leaf->sequences[player]] +=
            reach[leaf->sequences[!player]] * (paid.point * leaf->payoff + paid.ending * leaf->probability);
    }
    for (size_t i = 0; i < frontier->count; i++) {
        const fy_leaf *leaf = &frontier->items[i];
        values[leaf->sequences[player]] += reach[leaf->sequences[!player]] * paid.frontier * leaf->probability;
    }
}

/* Adds to each sequence what it gains later, by a strategy or, given NULL, by a best reply. Returns the whole. */
static double back_up(solver *self, int player, const double *strategy) {
    double *values = self->values;
    for (size_t i = self->form.branchings[player].count; i-- > 0;) {
        fy_branching at = self->form.branchings[player].items[i];
        double value = strategy ? 0 : -INFINITY;
        for (uint32_t move = at.first; move < at.first + at.count; move++)
            value = strategy ? value + strategy[move] * values[move] : FY_MAX(value, values[move]);
        values[at.parent] += value;
    }
    return values[0];
}

/* Makes each choice in proportion to the weights that are positive, or evenly if none is. */
static void match(const solver *self, int player, const double *weights, double *strategy) {
    for (size_t i = 0; i < self->form.branchings[player].count; i++) {
        fy_branching at = self->form.branchings[player].items[i];
        double total = 0;
        for (uint32_t move = at.first; move < at.first + at.count; move++)
            total += FY_MAX(weights[move], 0);
        for (uint32_t move = at.first; move < at.first + at.count; move++)
            strategy[move] = total > 0 ? FY_MAX(weights[move], 0) / total : 1.0 / at.count;
    }
}

static void learn(solver *self, int player, double frontier, double iteration) {
    double grown = iteration * sqrt(iteration), kept = grown / (grown + 1);
    collect(self, player, own_tariff(player, frontier));
    back_up(self, player, self->current);
    for (size_t i = 0; i < self->form.branchings[player].count; i++) {
        fy_branching at = self->form.branchings[player].items[i];
        double value = 0;
        for (uint32_t move = at.first; move < at.first + at.count; move++) {
            value += self->current[move] * self->values[move];
            self->reach_sums[move] += iteration * iteration * self->reach[move];
        }
        for (uint32_t move = at.first; at.count > 1 && move < at.first + at.count; move++) {
            double regret = self->regrets[move] + self->values[move] - value;
            /* Halving a regret for ever would end in subnormal numbers, which are slow. */
            self->regrets[move] = regret > 0 ? regret * kept : regret < -1e-200 ? regret / 2 : 0;
        }
    }
    match(self, player, self->regrets, self->current);
    find_reach(self, player, self->current);
}

/* The first player's payoff when `player` makes a best reply to the other's strategy in `found`. */
static double best_reply(solver *self, int player, double frontier) {
    find_reach(self, !player, self->found);
    collect(self, player, own_tariff(player, frontier));
    return player == 0 ? back_up(self, player, NULL) : -back_up(self, player, NULL);
}

static double expect(solver *self, int player, tariff paid) {
    find_reach(self, !player, self->found);
    collect(self, player, paid);
    return back_up(self, player, self->found);
}

static bool is_good_enough(solver *self, double frontier, size_t iterations) {
    const fy_trial *trial = self->trial;
    double gap = best_reply(self, 0, frontier) - best_reply(self, 1, frontier);
    if (self->form.frontier.count > 0) { /* Precision is wasted while the frontier leaves so much more in doubt. */
        double doubt = expect(self, 0, (tariff){0, 0, trial->range.most - trial->range.least});
        return gap <= trial->tolerance / 2 + doubt / 20 || iterations >= MOST_PARTIAL_ITERATIONS;
    }
    bool noticed = iterations >= SPARE_ITERATIONS || iterations * (self->size + self->form.endings.count) >= SPARE_WORK;
    return gap <= EXACT_ENOUGH || (gap <= trial->tolerance && noticed) || iterations >= MOST_ITERATIONS;
}

/* Leaves in `found` the best that it has for the game with that payoff on the frontier, whatever the result. */
static fy_status minimise_regret(solver *self, double frontier, fy_error *error) {
    memset(self->regrets, 0, self->size * sizeof *self->regrets);
    memset(self->reach_sums, 0, self->size * sizeof *self->reach_sums);
    for (int player = 0; player < 2; player++)
        match(self, player, self->regrets, self->current);
    for (size_t iterations = 0;;) {
        fy_status status = FY_OK;
        find_reach(self, 0, self->current);
        find_reach(self, 1, self->current);
        for (int i = 0; i < ITERATIONS_A_CHECK && (status = fy_model_afford(self->trial->model, 0, error)) == FY_OK;
             i++) {
            iterations++;
            learn(self, 0, frontier, (double)iterations);
            learn(self, 1, frontier, (double)iterations);
        }
        match(self, 0, self->reach_sums, self->found);
        match(self, 1, self->reach_sums, self->found);
        if (status != FY_OK || is_good_enough(self, frontier, iterations))
            return status;
    }
}

/* Copies one player's part of `found` to the trial's strategy, or back. */
static void exchange(solver *self, int player, bool back) {
    for (size_t i = 0; i < self->form.branchings[player].count; i++) {
        fy_branching at = self->form.branchings[player].items[i];
        for (uint32_t move = at.first; move < at.first + at.count; move++) {
            double *kept = &self->trial->strategy.moves.items[move - 1].probability;
            *kept = self->found[move] = back ? *kept : self->found[move];
        }
    }
}

static void find_utilities(solver *self, int player) {
    const fy_trial *trial = self->trial;
    double *likelihoods = self->regrets; /* Which are no longer needed. */
    expect(self, player, (tariff){0, 1, 0});
    memcpy(likelihoods, self->values, self->size * sizeof *likelihoods);
    expect(self, player, player == 0 ? (tariff){1, 0, 0} : (tariff){-1, trial->sum, 0});
    for (size_t i = 0; i < self->form.branchings[player].count; i++) {
        fy_branching at = self->form.branchings[player].items[i];
        for (uint32_t move = at.first; move < at.first + at.count; move++)
            trial->strategy.moves.items[move - 1].utility =
                likelihoods[move] > 0 ? self->values[move] / likelihoods[move] : trial->sum / 2;
    }
}

/* Each player assumes the worst of the frontier, so each has a game of its own to solve. */
static fy_status solve(solver *self, fy_error *error) {
    fy_trial *trial = self->trial;
    bool whole = self->form.frontier.count == 0;
    fy_status status = minimise_regret(self, trial->range.least, error);
    exchange(self, 0, false);
    if (status == FY_OK && !whole)
        status = minimise_regret(self, trial->range.most, error);
    exchange(self, 1, false);
    exchange(self, 0, true);
    trial->bounds = (fy_bounds){best_reply(self, 1, trial->range.least), best_reply(self, 0, trial->range.most)};
    trial->bounded = true;
    find_utilities(self, 0);
    find_utilities(self, 1);
    double value = expect(self, 0, own_tariff(0, 0));
    FY_NEED(!whole || (FY_PUSH(&trial->values, value) && FY_PUSH(&trial->values, trial->sum - value)), error);
    return status;
}

fy_status fy_solve_by_regret(fy_trial *trial, fy_error *error) {
    solver self = {.trial = trial};
    fy_status status = fy_sequence_form_build(&self.form, trial, error);
    if (status == FY_OK && !trial->confused) {
        self.size = trial->strategy.moves.count + 1;
        double *arrays = FY_ALLOCATE(double, (ARRAYS * self.size));
        double **parts[ARRAYS] = {&self.regrets, &self.current,    &self.found,
                                  &self.reach,   &self.reach_sums, &self.values};
        for (size_t i = 0; arrays && i < ARRAYS; i++)
            *parts[i] = arrays + i * self.size;
        status = arrays ? solve(&self, error) : fy_out_of_memory(error);
        free(arrays);
    }
    fy_sequence_form_free(&self.form);
    return status;
}
