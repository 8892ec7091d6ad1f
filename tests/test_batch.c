/* Batches, through the public interface, beside the evaluator. */
#include "engines.h"
#include "samples.h"

#include "batch/batch.h"

#include <ferry/batch.h>

typedef struct {
    ferry_game *game;
    ferry_machine *machine;
    ferry_state *start;
    ferry_numbering *numbering;
    ferry_batch *batch;
    size_t games, roles;
    int32_t *moves;
} fixture;

static ferry_error error;

#define OK(call) ck_assert_msg((call) == FERRY_OK, "%s: %s", #call, error.message)
#define FAILS(call, status, text)                                                                                      \
    do {                                                                                                               \
        ck_assert_int_eq(call, status);                                                                                \
        ASSERT_CONTAINS(error.message, text);                                                                          \
    } while (0)
/* Check writes to a file at every assertion that passes, which is too slow for inner loops. */
#define EXPECT(condition)                                                                                              \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            ck_abort_msg("%s", #condition);                                                                            \
    } while (0)
#define ARRAY(type, count) ((type *)test_keep(FY_ALLOCATE(type, count)))

static void release(void *object) {
    fixture *self = object;
    ferry_batch_free(self->batch);
    ferry_numbering_free(self->numbering);
    ferry_state_free(self->start);
    ferry_machine_free(self->machine);
    ferry_game_free(self->game);
    free(self);
}

/* `rules` may name a bundled file. */
static fixture *load(const char *rules) {
    fixture *self = FY_ALLOCATE(fixture, 1);
    test_defer(release, self);
    rules = strchr(rules, '(') ? rules : read_text(source_path(test_format("games/%s", rules)));
    OK(ferry_game_load(rules, strlen(rules), FERRY_SYNTAX_DETECT, &self->game, NULL, &error));
    OK(ferry_machine_new(self->game, &self->machine, &error));
    OK(ferry_state_initial(self->game, &self->start, &error));
    self->roles = ferry_game_roles(self->game).count;
    return self;
}

static fixture *with(fixture *self, ferry_option option, uint64_t value) {
    OK(ferry_set_option(self->machine, option, value, &error));
    return self;
}

static fixture *open_batch(fixture *self, size_t games) {
    OK(ferry_numbering_new(self->machine, self->start, &self->numbering, &error));
    OK(ferry_batch_new(self->numbering, games, 7, &self->batch, &error));
    self->games = games;
    self->moves = ARRAY(int32_t, games * self->roles);
    return self;
}

static int32_t number_of(const fixture *self, size_t role, const char *move) {
    ferry_terms moves = ferry_numbered_moves(self->numbering, role);
    for (size_t i = 0; i < moves.count; i++)
        if (strcmp(ferry_term_text(self->game, moves.items[i]), move) == 0)
            return (int32_t)i;
    ck_abort_msg("%s has no number", move);
}

static void everywhere(fixture *self, size_t role, const char *move) {
    for (size_t game = 0; game < self->games; game++)
        self->moves[game * self->roles + role] = number_of(self, role, move);
}

static bool same_terms(ferry_terms left, ferry_terms right) {
    for (size_t i = 0; i < left.count && i < right.count; i++)
        if (left.items[i] != right.items[i])
            return false;
    return left.count == right.count;
}

static bool flags_are(const bool *flags, ferry_terms numbered, ferry_terms expected) {
    size_t found = 0;
    for (size_t i = 0; i < numbered.count; i++)
        if (flags[i] && (found == expected.count || expected.items[found++] != numbered.items[i]))
            return false;
    return found == expected.count;
}

static bool is_stuck(const fixture *self, const ferry_state *state) {
    bool terminal, able = true;
    EXPECT(ferry_is_terminal(self->machine, state, &terminal, &error) == FERRY_OK);
    for (size_t role = 0; role < self->roles; role++) {
        ferry_terms legal;
        EXPECT(ferry_legal_moves(self->machine, state, role, &legal, &error) == FERRY_OK);
        able &= legal.count > 0;
    }
    return !terminal && !able;
}

/* Compares the games that have a state. */
static void compare(const fixture *self, ferry_state *const *states, bool *over) {
    bool *stuck = ARRAY(bool, self->games), **masks = ARRAY(bool *, self->roles);
    int32_t *goals = ARRAY(int32_t, self->games * self->roles);
    ferry_batch_terminal(self->batch, over);
    ferry_batch_stuck(self->batch, stuck);
    ferry_batch_goals(self->batch, goals);
    for (size_t role = 0; role < self->roles; role++) {
        masks[role] = ARRAY(bool, ferry_numbered_moves(self->numbering, role).count *(self->games));
        OK(ferry_batch_legal(self->batch, role, masks[role], &error));
    }
    for (size_t game = 0; game < self->games; game++) {
        if (!states[game])
            continue;
        ferry_state *held;
        bool terminal;
        EXPECT(ferry_batch_state(self->batch, game, &held, &error) == FERRY_OK);
        EXPECT(same_terms(ferry_state_facts(held), ferry_state_facts(states[game])));
        ferry_state_free(held);
        EXPECT(ferry_is_terminal(self->machine, states[game], &terminal, &error) == FERRY_OK);
        EXPECT(stuck[game] == is_stuck(self, states[game]));
        EXPECT(over[game] == (terminal || stuck[game]));
        for (size_t role = 0; role < self->roles; role++) {
            ferry_terms numbered = ferry_numbered_moves(self->numbering, role), legal = {NULL, 0};
            int goal = 0;
            EXPECT((over[game] ? ferry_goal(self->machine, states[game], role, &goal, &error)
                               : ferry_legal_moves(self->machine, states[game], role, &legal, &error)) == FERRY_OK);
            EXPECT(flags_are(masks[role] + game * numbered.count, numbered, legal));
            EXPECT(goals[game * self->roles + role] == goal);
        }
    }
}

static void follow(const fixture *self, const int32_t *moves, ferry_state **state) {
    const ferry_term *joint_move[4];
    ferry_state *next;
    for (size_t role = 0; role < self->roles; role++)
        joint_move[role] = ferry_numbered_moves(self->numbering, role).items[moves[role]];
    EXPECT(ferry_next_state(self->machine, *state, joint_move, &next, &error) == FERRY_OK);
    ferry_state_free(*state);
    *state = next;
}

/* Its ledge has no way on, and goals that overlap. */
#define LEDGE                                                                                                          \
    "role(p). init(at(0)). legal(p, go(N)) :- true(at(M)), M < 3, between(1, 2, N).\n"                                 \
    "next(at(K)) :- true(at(M)), does(p, go(N)), K is M + N.\n"                                                        \
    "terminal :- true(at(4)). goal(p, 10). goal(p, G) :- true(at(K)), G is 20 * K.\n"

static const struct {
    const char *rules;
    size_t games;
    ferry_engine engine;
} samples[] = {
    {"connect_four.gdl", 600, FERRY_ENGINE_CIRCUIT},
    {"breakthrough.gdl", 129, FERRY_ENGINE_CIRCUIT},
    {"rock_paper_scissors.gdl", 64, FERRY_ENGINE_CIRCUIT},
    {"hanoi.gdl", 70, FERRY_ENGINE_CIRCUIT},
    {"wolf_goat_cabbage.gdl", 1, FERRY_ENGINE_CIRCUIT},
    {KITCHEN_INFIX, 65, FERRY_ENGINE_CIRCUIT},
    {LONG_WALK_PROLOG, 3, FERRY_ENGINE_CIRCUIT},
    {LEDGE, 100, FERRY_ENGINE_CIRCUIT},
    {"role(p). terminal. legal(p, a). goal(p, 40).", 65, FERRY_ENGINE_CIRCUIT},
    {DECLARED_TAKE_AWAY, 70, FERRY_ENGINE_RULES},
    {LEDGE "base(at(N)) :- between(0, 4, N). input(p, go(1)). input(p, go(2)).", 9, FERRY_ENGINE_RULES},
};

/* Some games sit out each step and some are reset, so that they drift apart. The evaluator follows about 24. */
START_TEST(agrees_with_the_evaluator) {
    fixture *self =
        open_batch(with(load(samples[_i].rules), FERRY_OPTION_ENGINE, samples[_i].engine), samples[_i].games);
    ck_assert_int_eq(ferry_numbering_engine(self->numbering), samples[_i].engine);
    ferry_state **states = ARRAY(ferry_state *, self->games);
    bool *over = ARRAY(bool, self->games), *which = ARRAY(bool, self->games);
    for (size_t game = 0; game < self->games; game += 1 + self->games / 24)
        OK(ferry_state_copy(self->start, &states[self->games - 1 - game], &error));
    fy_random random = {(uint64_t)_i};
    for (int step = 0; step < 90; step++) {
        compare(self, states, over);
        for (size_t game = 0; game < self->games; game++)
            which[game] = step % 2 == 0 || fy_random_below(&random, 4) > 0;
        ferry_batch_random_moves(self->batch, self->moves);
        OK(ferry_batch_step(self->batch, self->moves, step % 2 ? which : NULL, &error));
        for (size_t game = 0; game < self->games; game++) {
            if (states[game] && which[game] && !over[game])
                follow(self, self->moves + game * self->roles, &states[game]);
            which[game] = fy_random_below(&random, over[game] ? 3 : 200) == 0;
            if (states[game] && which[game]) {
                ferry_state_free(states[game]);
                EXPECT(ferry_state_copy(self->start, &states[game], &error) == FERRY_OK);
            }
        }
        ferry_batch_reset(self->batch, which);
    }
    for (size_t game = 0; game < self->games; game++)
        ferry_state_free(states[game]);
}
END_TEST

START_TEST(trajectories_replay_on_the_evaluator) {
    enum { GAMES = 70, ROOM = 12 };
    fixture *self = open_batch(load("tic_tac_toe.gdl"), GAMES);
    ferry_terms numbered = ferry_numbered_facts(self->numbering);
    bool *facts = ARRAY(bool, (numbered.count * GAMES * ROOM)), over[GAMES];
    int32_t *moves = ARRAY(int32_t, ROOM * GAMES * 2);
    size_t steps;
    OK(ferry_batch_play_out(self->batch, ROOM, facts, moves, &steps, &error));
    ck_assert_uint_eq(steps, 9);
    ferry_state *states[GAMES];
    for (size_t game = 0; game < GAMES; game++) {
        OK(ferry_state_copy(self->start, &states[game], &error));
        for (size_t place = game; place < steps * GAMES; place += GAMES) {
            EXPECT(flags_are(facts + place * numbered.count, numbered, ferry_state_facts(states[game])));
            if (moves[2 * place] != FERRY_NO_MOVE)
                follow(self, moves + 2 * place, &states[game]);
        }
    }
    compare(self, states, over);
    for (size_t game = 0; game < GAMES; game++) {
        ck_assert(over[game]);
        ferry_state_free(states[game]);
    }
    ferry_batch_reset(self->batch, NULL);
    OK(ferry_batch_play_out(self->batch, 2, NULL, NULL, &steps, &error));
    ck_assert_uint_eq(steps, 2);
}
END_TEST

static const struct {
    int32_t move;
    const char *message;
} bad_moves[] = {
    {0, "game 599: move 0, noop, is not legal for red"},
    {8, "game 599: red has no move 8: they go from 0 to 7"},
    {FERRY_NO_MOVE, "game 599: red has no move -1"},
    {INT32_MIN, "game 599: red has no move -2147483648"},
};

START_TEST(an_illegal_move_changes_nothing) {
    fixture *self = open_batch(load("connect_four.gdl"), 600);
    size_t size = self->games * ferry_numbered_facts(self->numbering).count;
    bool *before = ARRAY(bool, size), *after = ARRAY(bool, size);
    ferry_batch_facts(self->batch, before);
    ferry_batch_random_moves(self->batch, self->moves);
    self->moves[(size_t)2 * 599] = bad_moves[_i].move;
    FAILS(ferry_batch_step(self->batch, self->moves, NULL, &error), FERRY_ERR_INVALID, bad_moves[_i].message);
    ck_assert_uint_eq(ferry_batch_failed_game(self->batch), 599);
    ferry_batch_facts(self->batch, after);
    ck_assert_mem_eq(before, after, size);

    self->moves[(size_t)2 * 599] = 1;
    OK(ferry_batch_step(self->batch, self->moves, NULL, &error));
    ck_assert_uint_eq(ferry_batch_failed_game(self->batch), SIZE_MAX);
    int32_t *played = ARRAY(int32_t, 2 * self->games);
    ferry_batch_last_moves(self->batch, played);
    ck_assert_mem_eq(played, self->moves, 2 * self->games * sizeof *played);
}
END_TEST

#define ENDLESS_COUNT                                                                                                  \
    "role(p). init(n(0)). legal(p, up). legal(p, stop). goal(p, 0). terminal :- true(done).\n"                         \
    "next(n(N)) :- true(n(M)), does(p, up), N is M + 1. next(done) :- does(p, stop).\n"

START_TEST(play_beyond_the_numbers_is_an_error) {
    fixture *self = open_batch(with(load(ENDLESS_COUNT), FERRY_OPTION_DEPTH, 100), 2);
    everywhere(self, 0, "up");
    int steps = 0;
    while (ferry_batch_step(self->batch, self->moves, (bool[]){false, true}, &error) == FERRY_OK)
        EXPECT(++steps < 1000);
    ck_assert_int_ge(steps, 100);
    ck_assert_int_eq(error.status, FERRY_ERR_LIMIT);
    ASSERT_CONTAINS(error.message, test_format("game 1: play comes to the fact n(%d), which has no number", steps + 1));
    ferry_batch_reset(self->batch, (bool[]){false, true});
    OK(ferry_batch_step(self->batch, self->moves, NULL, &error));
}
END_TEST

static const struct {
    const char *rule;
    uint32_t column;
} faults[] = {
    {"next(odd) :- true(n(M)), 0 < 1 // (2 - M).", 26},
    {"legal(p, odd) :- true(n(M)), 0 > 1 // (3 - M).", 30},
    {"goal(p, G) :- true(n(M)), G is 1 // (3 - M). terminal :- true(n(3)).", 27},
};

START_TEST(an_error_in_the_rules_has_its_place) {
    fixture *self = open_batch(with(load(test_format(ENDLESS_COUNT "%s", faults[_i].rule)), FERRY_OPTION_DEPTH, 9), 70);
    bool which[70] = {[66] = true};
    everywhere(self, 0, "up");
    OK(ferry_batch_step(self->batch, self->moves, which, &error));
    OK(ferry_batch_step(self->batch, self->moves, which, &error));
    FAILS(ferry_batch_step(self->batch, self->moves, NULL, &error), FERRY_ERR_INVALID, "game 66: ");
    ASSERT_CONTAINS(error.message, "zero");
    ck_assert_uint_eq(error.line, 3);
    ck_assert_uint_eq(error.column, faults[_i].column);
}
END_TEST

START_TEST(says_what_it_cannot_do) {
    fixture *self = with(load(TAKE_AWAY_KIF), FERRY_OPTION_ENGINE, FERRY_ENGINE_RULES);
    FAILS(ferry_numbering_new(self->machine, self->start, &self->numbering, &error), FERRY_ERR_LIMIT, "have to list");
    ASSERT_CONTAINS(error.help, "base/1");

    const char *sloppy = LEDGE "base(at(N)) :- between(0, 4, N). input(p, go(1)).";
    self = with(load(sloppy), FERRY_OPTION_ENGINE, FERRY_ENGINE_RULES);
    OK(ferry_numbering_new(self->machine, self->start, &self->numbering, &error));
    FAILS(ferry_batch_new(self->numbering, 1, 0, &self->batch, &error), FERRY_ERR_LIMIT,
          "the move go(2), which has no");

    self = open_batch(load(TAKE_AWAY_KIF), 2);
    ferry_batch *other;
    ferry_state *state;
    FAILS(ferry_batch_new(self->numbering, 0, 0, &other, &error), FERRY_ERR_INVALID, "at least one game");
    FAILS(ferry_batch_new(self->numbering, SIZE_MAX, 0, &other, &error), FERRY_ERR_LIMIT, "there is memory for");
    FAILS(ferry_batch_legal(self->batch, 2, (bool[8]){0}, &error), FERRY_ERR_INVALID, "there is no role 2");
    FAILS(ferry_batch_observe(self->batch, 2, (bool[8]){0}, &error), FERRY_ERR_INVALID, "there is no role 2");
    FAILS(ferry_batch_state(self->batch, 2, &state, &error), FERRY_ERR_INVALID, "there is no game 2");
    ck_assert_uint_eq(ferry_numbered_moves(self->numbering, SIZE_MAX).count, 0);
}
END_TEST

static bool always(void *context) {
    (void)context;
    return true;
}

START_TEST(can_be_cancelled) {
    fixture *self = open_batch(load(ENDLESS_COUNT), 2);
    size_t steps;
    ferry_batch_set_cancel(self->batch, always, NULL);
    FAILS(ferry_batch_play_out(self->batch, SIZE_MAX, NULL, NULL, &steps, &error), FERRY_ERR_STOPPED, "stopped");
    ferry_batch_set_cancel(self->batch, NULL, NULL);
    OK(ferry_batch_play_out(self->batch, SIZE_MAX, NULL, NULL, &steps, &error));
    ck_assert_uint_gt(steps, 0);
}
END_TEST

static const char *spell_numbers(const fixture *self) {
    fy_text text = {0};
    for (size_t role = 0; role <= self->roles; role++) {
        ferry_terms terms =
            role < self->roles ? ferry_numbered_moves(self->numbering, role) : ferry_numbered_facts(self->numbering);
        for (size_t i = 0; i < terms.count; i++)
            fy_text_format(&text, "%s%s", ferry_term_text(self->game, terms.items[i]),
                           i + 1 < terms.count ? " " : "\n");
    }
    return test_keep(text.bytes);
}

START_TEST(numbers_depend_on_the_rules_alone) {
    ck_assert_str_eq(spell_numbers(open_batch(load(TAKE_AWAY_KIF), 1)),
                     "wait (take 1) (take 2)\nwait (take 1) (take 2)\n"
                     "(left 0) (left 1) (left 2) (left 3) (left 4) (turn ann) (turn bob)\n");
    fixture *used = with(load("sokoban.gdl"), FERRY_OPTION_SEED, 99);
    const ferry_solution *solution;
    OK(ferry_solve(used->machine, used->start, &solution, &error));
    ferry_set_budget(used->machine, 0, 1);
    ck_assert_str_eq(spell_numbers(open_batch(used, 1)), spell_numbers(open_batch(load("sokoban.gdl"), 1)));
}
END_TEST

static const bool *play_on(fy_isa isa, uint64_t seed, size_t *size) {
    enum { GAMES = 700 };
    fy_numbering numbering;
    fy_batch batch;
    fy_error cause;
    fy_engine_options options = {.isa = isa};
    ASSERT_OK(fy_numbering_build(&numbering, load_bundled("connect_four.gdl"), &options, 0, &cause), cause);
    ASSERT_OK(fy_batch_open(&batch, &numbering, GAMES, SIZE_MAX, &cause), cause);
    ck_assert_int_eq(numbering.engine->isa, isa);
    fy_batch_seed(&batch, seed);
    while (!fy_batch_is_over(&batch))
        ASSERT_OK(fy_batch_step(&batch, NULL, NULL, &cause), cause);
    *size = GAMES * numbering.facts.count;
    bool *facts = ARRAY(bool, *size);
    fy_batch_facts(&batch, facts);
    fy_batch_close(&batch);
    fy_numbering_free(&numbering);
    return facts;
}

START_TEST(a_seed_gives_the_same_games_on_every_kernel) {
    size_t size;
    const bool *portable = play_on(FY_ISA_PORTABLE, 1, &size);
    for (int isa = FY_ISA_PORTABLE; isa < engine_kinds(); isa++)
        ck_assert_int_eq(memcmp(portable, play_on((fy_isa)isa, 1, &size), size), 0);
    ck_assert_int_ne(memcmp(portable, play_on(FY_ISA_PORTABLE, 2, &size), size), 0);
}
END_TEST

/* Game g may choose among the first g of every third row. */
START_TEST(choices_are_uniform) {
    enum { ROWS = 3 * FY_ROW_GAMES, DRAWS = 6000 };
    static unsigned counts[FY_ROW_GAMES][ROWS];
    uint64_t rows[ROWS] = {0}, chosen[ROWS];
    for (size_t row = 0; row < ROWS; row += 3)
        rows[row] = UINT64_MAX << row / 3 << 1;
    fy_random random = {5};
    for (int draw = 0; draw < DRAWS; draw++) {
        fy_rows_choose(rows, ROWS, UINT64_MAX >> 1, &random, chosen);
        for (size_t row = 0; row < ROWS; row++)
            for (uint64_t games = chosen[row]; games; games &= games - 1)
                counts[fy_first_game(games)][row]++;
    }
    for (unsigned game = 0; game < FY_ROW_GAMES; game++) {
        unsigned choices = game % (FY_ROW_GAMES - 1), total = 0;
        double chi_square = 0;
        for (size_t row = 0; row < ROWS; row++) {
            double expected = row % 3 == 0 && row / 3 < choices ? (double)DRAWS / choices : 0;
            EXPECT(expected > 0 || counts[game][row] == 0);
            chi_square += expected > 0 ? (counts[game][row] - expected) * (counts[game][row] - expected) / expected : 0;
            total += counts[game][row];
        }
        ck_assert_uint_eq(total, choices ? DRAWS : 0);
        ck_assert_double_lt(chi_square, 1.5 * choices + 20);
    }
}
END_TEST

START_TEST(rows_become_flags_at_every_width) {
    fy_random random = {3};
    uint64_t rows[20];
    for (size_t count = 0; count <= FY_COUNT(rows); count++) {
        for (size_t row = 0; row < count; row++)
            rows[row] = fy_random_next(&random);
        for (size_t games = FY_ROW_GAMES - 1; games <= FY_ROW_GAMES; games++) {
            bool *flags = ARRAY(bool, (games * count));
            fy_rows_to_flags(rows, count, games, flags);
            for (size_t place = 0; place < games * count; place++)
                EXPECT(flags[place] == (rows[place % count] >> place / count & 1));
        }
    }
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, agrees_with_the_evaluator, samples);
    tcase_add_test(tests, trajectories_replay_on_the_evaluator);
    ADD_TABLE_TEST(tests, an_illegal_move_changes_nothing, bad_moves);
    tcase_add_test(tests, play_beyond_the_numbers_is_an_error);
    ADD_TABLE_TEST(tests, an_error_in_the_rules_has_its_place, faults);
    tcase_add_test(tests, says_what_it_cannot_do);
    tcase_add_test(tests, can_be_cancelled);
    tcase_add_test(tests, numbers_depend_on_the_rules_alone);
    tcase_add_test(tests, a_seed_gives_the_same_games_on_every_kernel);
    tcase_add_test(tests, choices_are_uniform);
    tcase_add_test(tests, rows_become_flags_at_every_width);
}
