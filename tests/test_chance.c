/* The solvers for chance and secrets, held to plain exhaustive computation on seeded random games. A value is proven
 * by trying every reply to the strategy that comes with it. */
#include "harness.h"

#include "base/random.h"
#include "base/text.h"
#include "search/chance/expectation.h"
#include "search/chance/matrix.h"

#include <math.h>

enum { STATES = 12, WIDTH = 3, STEPS = 3, MOVES = 2, ROLLS = 3, SIGNS = 2, LOOPING_STATES = 6 };

#define CLOSE 1e-6

/* A game as tables. Sides 0 and 1 are players, unless the second is absent; "side" 2 is chance. */
typedef struct {
    int players, sum;
    bool hides;
    int goals[STATES]; /* The first player's, or -1 if play goes on. */
    int moves[STATES][3];
    int next[STATES][MOVES][MOVES][ROLLS];
    int signs[STATES][MOVES][MOVES][ROLLS][2];

    const fy_game *game;
    fy_engine *engine;
    fy_model model;
    fy_expectation found;
} table;

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names that it declares. */
#define EACH_JOINT_MOVE(self, state, a, b, roll)                                                                       \
    for (int a = 0; (a) < (self)->moves[state][0]; (a)++)                                                              \
        for (int b = 0; (b) < (self)->moves[state][1]; (b)++)                                                          \
            for (int roll = 0; (roll) < (self)->moves[state][2]; (roll)++)
/* NOLINTEND(bugprone-macro-parentheses) */

static int draw(fy_random *random, int bound) {
    return (int)fy_random_below(random, (uint32_t)bound);
}

static void load(table *self, int states, int seed) {
    static const char *const orders[] = {"role(random). role(p(0)). %s\n", "role(p(0)). role(random). %s\n",
                                         "role(p(0)). %s role(random).\n"};
    fy_text rules = {0};
    const char *order = orders[seed % 3], *gap = strstr(order, "%s");
    fy_text_format(&rules, "%.*s%s%s", (int)(gap - order), order, self->players == 2 ? "role(p(1))." : "", gap + 2);
    fy_text_format(&rules,
                   "init(at(0)). terminal :- true(at(S)), pays(S, _).\n"
                   "legal(R, M) :- true(at(S)), has(S, R, M). played(A, B, C) :- does(p(0), A), %s, does(random, C).\n"
                   "next(at(T)) :- true(at(S)), played(A, B, C), leads(S, A, B, C, T, _, _).\n"
                   "goal(p(0), G) :- true(at(S)), pays(S, G). goal(p(1), G) :- true(at(S)), pays(S, H), G is %d - H.\n",
                   self->players == 2 ? "does(p(1), B)" : "B = 0", self->sum);
    if (self->hides)
        fy_text_add(&rules, "sees(p(0), X) :- true(at(S)), played(A, B, C), leads(S, A, B, C, _, X, _).\n"
                            "sees(p(1), X) :- true(at(S)), played(A, B, C), leads(S, A, B, C, _, _, X).\n");
    for (int state = 0; state < states; state++) {
        if (self->goals[state] >= 0) {
            fy_text_format(&rules, "pays(%d, %d).\n", state, self->goals[state]);
            continue;
        }
        for (int side = 0; side < 3; side++)
            for (int move = 0; move < self->moves[state][side]; move++)
                fy_text_format(&rules, "has(%d, %s, %d).\n", state,
                               side == 2 ? "random"
                               : side    ? "p(1)"
                                         : "p(0)",
                               move);
        EACH_JOINT_MOVE(self, state, a, b, roll)
        fy_text_format(&rules, "leads(%d, %d, %d, %d, %d, %d, %d).\n", state, a, b, roll, self->next[state][a][b][roll],
                       self->signs[state][a][b][roll][0], self->signs[state][a][b][roll][1]);
    }
    self->game = load_rules(test_format("%s", fy_text_string(&rules)));
    fy_text_free(&rules);
    fy_error error;
    fy_engine_options options = {.kind = seed % 8 == 0 ? FY_ENGINE_CIRCUIT : FY_ENGINE_RULES};
    ASSERT_OK(fy_engine_open(self->game, &options, &self->engine, &error), error);
}

static void solve(table *self, fy_expectation_options options) {
    fy_error error;
    fy_model_free(&self->model);
    ASSERT_OK(fy_model_start(&self->model, self->engine, &(fy_model_options){0}, &error), error);
    ASSERT_OK(fy_find_expectation(&self->model, &options, &self->found, &error), error);
    ck_assert_uint_eq(self->found.bounds.count, (size_t)self->players);
}

static void release(table *self) {
    fy_expectation_free(&self->found);
    fy_model_free(&self->model);
    fy_engine_free(self->engine);
}

/* A search that is cut short at any depth must still have the value within its bounds. */
static void check_partial_bounds(table *self, double least, double most, int seed) {
    for (uint32_t depth = 0; depth < 3; depth++) {
        solve(self, (fy_expectation_options){.limited = true, .depth = depth});
        fy_bounds bounds = self->found.bounds.items[0];
        if (self->model.has_ending || self->sum == FY_WIN)
            ck_assert_msg(bounds.least <= most + CLOSE && least <= bounds.most + CLOSE, "seed %d, depth %u", seed,
                          depth);
    }
}

static double probability_in(const table *self, uint32_t at, int move) {
    const fy_strategy *strategy = &self->found.strategy;
    ck_assert(at != FY_NONE);
    return strategy->moves.items[strategy->situations.items[at].first_move + (uint32_t)move].probability;
}

/* ---- Games with secrets, which end ---- */

/* Layers of states, in each of which a side has as many moves as in the others. */
static void make_layered(table *self, int seed) {
    fy_random random = {(uint64_t)seed};
    *self = (table){.players = 1 + (seed % 4 > 0), .sum = seed % 5 ? 100 : 130, .hides = true};
    for (int step = 0; step <= STEPS; step++) {
        int counts[] = {draw(&random, 4) ? MOVES : 1, self->players == 2 && draw(&random, 4) ? MOVES : 1};
        for (int state = step * WIDTH; state < (step + 1) * WIDTH; state++) {
            self->goals[state] = step == STEPS || (step > 0 && !draw(&random, 6)) ? draw(&random, 101) : -1;
            memcpy(self->moves[state], counts, sizeof counts);
            self->moves[state][2] = 1 + draw(&random, ROLLS);
            EACH_JOINT_MOVE(self, state, a, b, roll) {
                self->next[state][a][b][roll] = (step + 1) * WIDTH + draw(&random, WIDTH);
                for (int side = 0; side < 2; side++)
                    self->signs[state][a][b][roll][side] = draw(&random, SIGNS);
            }
        }
    }
    load(self, STATES, seed);
}

typedef struct {
    int state;
    double weight;
    fy_observation seen[2][STEPS];
} history;

typedef FY_VECTOR(history) histories;

static double probability_after(const table *self, history *past, int step, int side, int move) {
    if (side >= self->players)
        return 1;
    fy_knowledge knowledge = {past->seen[side], (size_t)step, 0};
    size_t role = fy_player_role(self->game, (size_t)side);
    return probability_in(self, fy_strategy_locate(&self->found.strategy, &self->model, role, &knowledge), move);
}

/* The first player's payoff from histories that a side cannot tell apart, if the other keeps to its strategy, and the
 * side does too or else replies as best it can. */
static double play_out(const table *self, histories *set, int step, int side, bool best) {
    fy_terms *terms = self->game->terms;
    double result = best ? (side ? INFINITY : -INFINITY) : 0;
    for (int own = 0; own < self->moves[set->items[0].state][side]; own++) {
        histories after[SIGNS] = {{0}};
        double payoff = 0;
        for (history *past = set->items; past < set->items + set->count; past++) {
            EACH_JOINT_MOVE(self, past->state, a, b, roll) {
                if ((side ? b : a) != own)
                    continue;
                history next = *past;
                const int *signs = self->signs[past->state][a][b][roll];
                next.state = self->next[past->state][a][b][roll];
                next.weight *= probability_after(self, past, step, !side, side ? a : b) / self->moves[past->state][2];
                for (int each = 0; each < 2; each++)
                    next.seen[each][step] = (fy_observation){
                        fy_integer(terms, each ? b : a), fy_cons(terms, fy_integer(terms, signs[each]), fy_nil(terms))};
                if (self->goals[next.state] >= 0)
                    payoff += next.weight * self->goals[next.state];
                else if (!FY_PUSH(&after[signs[side]], next))
                    abort();
            }
        }
        for (int sign = 0; sign < SIGNS; sign++) {
            payoff += after[sign].count > 0 ? play_out(self, &after[sign], step + 1, side, best) : 0;
            free(after[sign].items);
        }
        result = !best  ? result + payoff * probability_after(self, set->items, step, side, own)
                 : side ? fmin(result, payoff)
                        : fmax(result, payoff);
    }
    return result;
}

START_TEST(no_reply_beats_the_bounds_when_things_are_hidden) {
    for (int seed = 12 * _i; seed < 12 * (_i + 1); seed++) {
        table self;
        make_layered(&self, seed);
        solve(&self, (fy_expectation_options){0});
        histories start = {&(history){.weight = 1}, 1, 1};
        double least = play_out(&self, &start, 0, 1, true), most = play_out(&self, &start, 0, 0, true);
        double value = self.found.values.items[0], error = self.found.error;
        ck_assert_msg(fy_expectation_solved(&self.found), "seed %d", seed);
        ck_assert_msg(value - error <= least && most <= value + error, "seed %d: %.9f within %g, not %.9f to %.9f",
                      seed, value, error, least, most);
        ck_assert_double_eq_tol(play_out(&self, &start, 0, 0, false), value, CLOSE);
        if (self.players == 2)
            ck_assert_double_eq_tol(value + self.found.values.items[1], self.sum, CLOSE);
        check_partial_bounds(&self, least, most, seed);
        release(&self);
    }
}
END_TEST

/* ---- Games with nothing hidden, which need not end ---- */

/* Few rolls and many cycles, so that a side can often play on for ever. */
static void make_looping(table *self, int seed, bool at_once) {
    fy_random random = {(uint64_t)seed};
    *self = (table){.players = 1 + (at_once || seed % 4 > 0), .sum = 100};
    for (int state = 0; state < LOOPING_STATES + 3; state++) {
        int mover = draw(&random, self->players);
        self->goals[state] = state < LOOPING_STATES ? -1 : 10 * draw(&random, 11);
        self->moves[state][mover] = MOVES;
        self->moves[state][!mover] = at_once && draw(&random, 2) ? MOVES : 1;
        self->moves[state][2] = draw(&random, 3) ? 1 : 2;
        EACH_JOINT_MOVE(self, state, a, b, roll)
        self->next[state][a][b][roll] = draw(&random, LOOPING_STATES + 3);
    }
    load(self, LOOPING_STATES + 3, seed);
}

/* The first player's payoff when each side makes its first move in each state with these probabilities. It squares the
 * matrix of transitions, so that even a very rare way out of a cycle is taken. */
static double follow(const table *self, double first[2][LOOPING_STATES]) {
    enum { ALL = LOOPING_STATES + 3 };
    double steps[ALL][ALL] = {{0}};
    for (int state = 0; state < ALL; state++) {
        steps[state][state] = state >= LOOPING_STATES;
        if (state < LOOPING_STATES)
            EACH_JOINT_MOVE(self, state, a, b, roll)
        steps[state][self->next[state][a][b][roll]] +=
            fabs(a - first[0][state]) * fabs(b - first[1][state]) / self->moves[state][2];
    }
    for (int round = 0; round < 60; round++) {
        double twice[ALL][ALL] = {{0}}, totals[ALL] = {0};
        for (int i = 0; i < ALL * ALL; i++)
            for (int k = 0; steps[i / ALL][i % ALL] > 0 && k < ALL; k++)
                twice[i / ALL][k] += steps[i / ALL][i % ALL] * steps[i % ALL][k];
        for (int i = 0; i < ALL * ALL; i++)
            totals[i / ALL] += twice[i / ALL][i % ALL];
        for (int i = 0; i < ALL * ALL; i++)
            steps[i / ALL][i % ALL] = twice[i / ALL][i % ALL] / totals[i / ALL];
    }
    double payoff = 0;
    for (int state = 0; state < ALL; state++)
        payoff +=
            steps[0][state] * (state < LOOPING_STATES ? fy_stuck_utility((size_t)self->players) : self->goals[state]);
    return payoff;
}

/* Against a strategy by state, some best reply is by state too, and pure. */
static double best_reply(const table *self, int side) {
    fy_terms *terms = self->game->terms;
    double first[2][LOOPING_STATES], best = side ? INFINITY : -INFINITY;
    unsigned choices = 0;
    for (int state = 0; state < LOOPING_STATES; state++) {
        const fy_term *number = fy_integer(terms, state), *fact = fy_compound(terms, fy_atom(terms, "at"), 1, &number);
        uint64_t packed[4];
        fy_error error;
        bool known = fy_engine_pack(self->engine, &fact, 1, packed, &error) == FY_OK && 1 - side < self->players;
        uint32_t node = known ? fy_model_find(&self->model, packed) : FY_NONE;
        first[!side][state] = node == FY_NONE ? 1 : probability_in(self, node * (uint32_t)self->players + !side, 0);
        choices |= (unsigned)(self->moves[state][side] > 1) << state;
    }
    for (unsigned reply = 0; reply <= choices; reply++) {
        if (reply & ~choices)
            continue;
        for (int state = 0; state < LOOPING_STATES; state++)
            first[side][state] = !(reply >> state & 1);
        best = side ? fmin(best, follow(self, first)) : fmax(best, follow(self, first));
    }
    return best;
}

START_TEST(no_reply_beats_the_bounds_when_play_goes_round) {
    for (int seed = 25 * _i; seed < 25 * (_i + 1); seed++) {
        table self;
        bool at_once = seed % 5 == 0;
        make_looping(&self, seed, at_once);
        solve(&self, (fy_expectation_options){0});
        double least = best_reply(&self, 1), most = best_reply(&self, 0);
        fy_bounds bounds = self.found.bounds.items[0];
        ck_assert_msg(bounds.least <= least + 1e-9 && most <= bounds.most + 1e-9,
                      "seed %d: %.9f to %.9f, not %.9f to %.9f", seed, bounds.least, bounds.most, least, most);
        ck_assert_msg(at_once || bounds.most - bounds.least < 1e-5, "seed %d: %f to %f", seed, bounds.least,
                      bounds.most);
        check_partial_bounds(&self, least, most, seed);
        release(&self);
    }
}
END_TEST

START_TEST(mixes_of_a_matrix_game_hold_each_other) {
    fy_random random = {1};
    fy_matrix matrix = {0};
    for (int game = 0; game < 300; game++) {
        size_t rows = 1 + (size_t)draw(&random, 9), columns = 1 + (size_t)draw(&random, 9);
        ck_assert(fy_matrix_resize(&matrix, rows, columns));
        for (size_t i = 0; i < rows * columns; i++)
            matrix.payoffs.items[i] = draw(&random, game % 2 ? 3 : 101); /* Few values make ties. */
        ck_assert(fy_matrix_solve(&matrix, 0));
        for (size_t row = 0; row < rows; row++) {
            double gain = 0;
            for (size_t column = 0; column < columns; column++)
                gain += matrix.column_mix.items[column] * matrix.payoffs.items[row * columns + column];
            ck_assert_double_le(gain, matrix.guarantee + 1e-9);
        }
    }
    fy_matrix_free(&matrix);
}
END_TEST

void test_cases(TCase *tests) {
    tcase_add_loop_test(tests, no_reply_beats_the_bounds_when_things_are_hidden, 0, 5);
    tcase_add_loop_test(tests, no_reply_beats_the_bounds_when_play_goes_round, 0, 4);
    tcase_add_test(tests, mixes_of_a_matrix_game_hold_each_other);
}
