/* The code for random play is restructured far from the rules, and has only the moves of one phase. So along seeded
 * games, every choice that it offers is played, and the results are compared with the evaluator's. That is done on each
 * kernel, and again with executable memory forbidden, which leaves the interpreter. */
#define _DEFAULT_SOURCE /* NOLINT: the C library's switch for syscall. */
#include "base/hash.h"
#include "engines.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LONGEST = 40, MOST_ROLES = 2, MOST_WORDS = 16, MOST_ROWS = 512 };

static bool execution_is_forbidden;

/* Takes the place of the C library's, and refuses as a hardened system does. */
int mprotect(void *address, size_t bytes, int protection) { /* NOLINT: its parameters have reserved names there. */
    if (!execution_is_forbidden || !(protection & PROT_EXEC))
        return (int)syscall(SYS_mprotect, address, bytes, protection);
    errno = EACCES;
    return -1;
}

typedef struct {
    bool terminal;
    int goals[MOST_ROLES];
    size_t joint_moves;
    uint64_t children; /* The sum of their hashes, so that each counts as often as a joint move leads to it. */
} outlook;

typedef struct {
    fy_term_vector facts[LONGEST];
    outlook outlooks[LONGEST];
    size_t length;
} line;

static uint64_t hash_state(const fy_engine *engine, const uint64_t *state) {
    fy_term_vector facts = {0};
    fy_error error;
    uint64_t hash = 0;
    ASSERT_OK(fy_engine_unpack(engine, state, &facts, &error), error);
    for (size_t i = 0; i < facts.count; i++)
        hash = fy_hash_mix(hash, facts.items[i]->id);
    free((void *)facts.items);
    return hash;
}

/* Leaves one of the children, which `luck` picks, in `state`. */
static outlook ask_machine(const fy_engine *engine, fy_machine *machine, uint64_t *state, uint64_t luck) {
    fy_survey survey = {0};
    fy_error error;
    ASSERT_OK(fy_machine_survey(machine, state, 1, &survey, &error), error);
    const uint32_t *first = survey.first_move.items;
    outlook seen = {survey.terminal.items[0], .joint_moves = 1};
    for (size_t role = 0; role < engine->roles; role++) {
        seen.goals[role] = survey.goals.items[role];
        seen.joint_moves *= first[role + 1] - first[role];
    }
    uint64_t parent[MOST_WORDS], child[MOST_WORDS];
    memcpy(parent, state, engine->state_words * sizeof *state);
    for (size_t i = 0; i < seen.joint_moves; i++) {
        fy_move joint[MOST_ROLES];
        for (size_t role = 0, rest = i; role < engine->roles; rest /= first[role + 1] - first[role], role++)
            joint[role] = survey.moves.items[first[role] + rest % (first[role + 1] - first[role])];
        ASSERT_OK(fy_machine_advance(machine, parent, joint, 1, child, &error), error);
        seen.children += hash_state(engine, child);
        if (i == luck % seen.joint_moves)
            memcpy(state, child, engine->state_words * sizeof *state);
    }
    fy_survey_free(&survey);
    return seen;
}

static bool is_high(const fy_lanes *lanes, size_t slot) {
    return *fy_slot_words(lanes, slot) & 1;
}

static size_t high_rows(const fy_lanes *lanes, fy_choice choice, uint32_t *rows) {
    size_t count = 0;
    ck_assert_uint_le(choice.rows, MOST_ROWS);
    for (uint32_t row = 0; row < choice.rows; row++)
        if (is_high(lanes, choice.first_row + row))
            rows[count++] = row;
    return count;
}

static void pick(const fy_lanes *lanes, fy_choice choice, uint32_t row) {
    bool split = choice.rows > FY_BLOCK_ROWS;
    for (uint32_t i = 0; i < (split ? FY_BLOCK_ROWS + choice.rows / FY_BLOCK_ROWS : choice.rows); i++)
        *fy_slot_words(lanes, choice.first_pick + i) =
            i == row % FY_BLOCK_ROWS || i == FY_BLOCK_ROWS + row / FY_BLOCK_ROWS;
}

static outlook ask_phase(const fy_engine *engine, const fy_lanes *lanes, size_t ply, const uint64_t *state) {
    const fy_code *code = lanes->code;
    const fy_phase_code *phase = &code->phases[ply % code->phase_count],
                        *next = &code->phases[(ply + 1) % code->phase_count];
    fy_packing facts = {engine->state_words, 1, code->first_fact, (uint32_t)engine->circuit->facts.count};
    lanes->kernel->load(lanes, facts, state, NULL);
    lanes->kernel->run(lanes, phase->survey);
    outlook seen = {is_high(lanes, FY_SLOT_TERMINAL), .joint_moves = !is_high(lanes, FY_SLOT_TERMINAL)};
    uint32_t rows[MOST_ROLES][MOST_ROWS];
    size_t counts[MOST_ROLES];
    for (size_t role = 0; role < engine->roles; role++)
        seen.joint_moves *= counts[role] = high_rows(lanes, phase->choices[role], rows[role]);

    for (size_t i = 0; i < seen.joint_moves; i++) {
        lanes->kernel->load(lanes, facts, state, NULL);
        lanes->kernel->run(lanes, phase->survey);
        for (size_t role = 0, rest = i; role < engine->roles; rest /= counts[role++])
            /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): there is a joint move, so no count is 0. */
            pick(lanes, phase->choices[role], rows[role][rest % counts[role]]);
        lanes->kernel->run(lanes, phase->advance);
        uint64_t child[MOST_WORDS];
        lanes->kernel->store(lanes, facts, child);
        for (size_t word = 0; word < facts.words; word++)
            child[word] = (child[word] & ~next->fixed[word]) | next->fixed_high[word];
        seen.children += hash_state(engine, child);
    }
    if (!seen.terminal)
        return seen;
    *fy_slot_words(lanes, FY_SLOT_ENDING) = 1;
    lanes->kernel->run(lanes, phase->park);
    lanes->kernel->run(lanes, phase->advance); /* As in play, where the other lanes go on. */
    lanes->kernel->run(lanes, phase->score);
    for (size_t i = 0; i < engine->circuit->goals.count; i++)
        if (is_high(lanes, FY_SLOT_GOALS + i))
            seen.goals[engine->circuit->goals.items[i].role] = engine->circuit->goals.items[i].value;
    return seen;
}

static void play_on_evaluator(const fy_game *game, fy_random *random, line *played) {
    fy_engine *engine = open_engine(game, FY_ISA_NONE);
    fy_machine *machine = fy_machine_new(engine, 0, NULL);
    fy_error error;
    uint64_t state[MOST_WORDS] = {*engine->start};
    for (bool going = true; going && played->length < LONGEST; played->length++) {
        ASSERT_OK(fy_engine_unpack(engine, state, &played->facts[played->length], &error), error);
        played->outlooks[played->length] = ask_machine(engine, machine, state, fy_random_next(random));
        going = played->outlooks[played->length].joint_moves > 0;
    }
    fy_machine_free(machine);
    fy_engine_free(engine);
}

static void assert_same(outlook got, outlook expected, const char *what, const fy_engine *engine, size_t ply) {
    ck_assert_msg(got.terminal == expected.terminal && got.joint_moves == expected.joint_moves &&
                      got.children == expected.children && memcmp(got.goals, expected.goals, sizeof got.goals) == 0,
                  "the %s code differs at move %zu on %s%s:\n%.3000s", what, ply, fy_isa_name(engine->isa),
                  execution_is_forbidden ? ", interpreted" : "", engine->game->source->text);
}

/* Returns how many rows the first role chooses among in the first phase. */
static size_t compare_kernel(const fy_game *game, fy_isa isa, const line *played) {
    fy_engine *engine = open_engine(game, (int)isa);
    fy_error error;
    while (engine->report.horizon > 0 && engine->report.horizon < played->length)
        ASSERT_OK(fy_engine_widen(&engine, NULL, &error), error);
    fy_machine *machine = fy_machine_new(engine, 0, NULL);
    ck_assert_uint_le(engine->state_words, MOST_WORDS);
    ck_assert(engine->report.machine_code_bytes == 0 || !execution_is_forbidden);
    fy_phases phases;
    fy_code code;
    fy_lanes lanes;
    ck_assert(fy_find_phases(engine->circuit, &phases));
    ASSERT_OK(fy_code_build(&code, engine->circuit, &phases, isa, &(fy_circuit_report){0}, NULL, &error), error);
    ck_assert(fy_lanes_open(&lanes, &code, 0));
    for (size_t ply = 0; ply < played->length; ply++) {
        uint64_t state[MOST_WORDS];
        ASSERT_OK(fy_engine_pack(engine, played->facts[ply].items, played->facts[ply].count, state, &error), error);
        assert_same(ask_phase(engine, &lanes, ply, state), played->outlooks[ply], "playout", engine, ply);
        assert_same(ask_machine(engine, machine, state, 0), played->outlooks[ply], "general", engine, ply);
    }
    size_t rows = code.phases[0].choices[0].rows;
    fy_lanes_close(&lanes);
    fy_code_free(&code);
    fy_phases_free(&phases);
    fy_machine_free(machine);
    fy_engine_free(engine);
    return rows;
}

static size_t compare_kernels(const char *rules, fy_random *random) {
    const fy_game *game = load_rules(rules);
    line *played = test_keep(calloc(1, sizeof *played));
    size_t rows = 0;
    play_on_evaluator(game, random, played);
    for (int isa = FY_ISA_PORTABLE; isa < engine_kinds(); isa++) {
        for (int forbidden = 0; forbidden <= (isa != FY_ISA_PORTABLE); forbidden++) {
            execution_is_forbidden = forbidden;
            rows = compare_kernel(game, (fy_isa)isa, played);
        }
    }
    execution_is_forbidden = false;
    for (size_t ply = 0; ply < played->length; ply++)
        free((void *)played->facts[ply].items);
    return rows;
}

/* Two players take turns, for 36 moves at most. */
#define TURNS                                                                                                          \
    "role(a). role(b). other(a, b). other(b, a). init(turn(a)). next(turn(Q)) :- true(turn(P)), other(P, Q).\n"        \
    "legal(P, wait) :- other(P, Q), true(turn(Q)). after(N, M) :- between(0, 35, N), M is N + 1.\n"                    \
    "init(time(0)). next(time(M)) :- true(time(N)), after(N, M). terminal :- true(time(36)).\n"

/* Counters slide along a track of 12 cells, as far as `reach` allows: 132 moves, or 22 if one from each side merge. */
#define TRACK                                                                                                          \
    TURNS "init(at(1, a)). init(at(6, a)). init(at(4, b)). init(at(12, b)). full(X) :- true(at(X, _)).\n"              \
          "step(X, D, Y) :- between(1, 12, X), member(D, [-1, 1]), Y is X + D, between(1, 12, Y).\n"                   \
          "reach(X, D, Y) :- step(X, D, Y). reach(X, D, Z) :- step(X, D, Y), \\+ blocks(Y), reach(Y, D, Z).\n"         \
          "slide(P, X, Y) :- true(turn(P)), true(at(X, P)), reach(X, _, Y), \\+ full(Y).\n"                            \
          "legal(P, go(X, Y)) :- slide(P, X, Y). terminal :- true(turn(P)), \\+ slide(P, _, _).\n"                     \
          "next(at(Y, P)) :- does(P, go(_, Y)). next(at(X, P)) :- true(at(X, P)), \\+ does(P, go(X, _)).\n"            \
          "goal(P, X) :- true(at(X, P)).\n"

static const struct {
    const char *rules;
    size_t rows;
} games[] = {
    {TRACK "blocks(X) :- full(X).", 32},
    /* Moves that only look exclusive: counters pass their own side, or anything now and then. */
    {TRACK "blocks(X) :- true(turn(P)), other(P, Q), true(at(X, Q)).", 144},
    {TRACK "blocks(X) :- full(X), \\+ full(7).", 0},
    /* Facts that are fixed in every other phase, which shows only after more than 32 moves. */
    {TURNS
     "legal(P, put(X)) :- true(turn(P)), between(1, 5, X). next(log(N, X, P)) :- does(P, put(X)), true(time(N)).\n"
     "next(log(N, X, P)) :- true(log(N, X, P)), \\+ does(P, put(X)). goal(P, N) :- true(log(N, 3, P)).",
     8},
    /* Recursion in what is legal, in what comes next, and in the goals. */
    {TURNS
     "link(X, Y) :- between(1, 20, X), member(D, [1, 7, 18]), Y is (X + D) mod 20 + 1.\n"
     "lit(1). lit(Y) :- lit(X), link(X, Y), \\+ true(off(Y)). legal(P, flip(Y)) :- true(turn(P)), lit(X), link(X, Y).\n"
     "flipped(X) :- does(_, flip(X)). flipped(Y) :- flipped(X), link(X, Y), true(off(X)), true(off(Y)).\n"
     "next(off(X)) :- flipped(X), \\+ true(off(X)). next(off(X)) :- true(off(X)), \\+ flipped(X).\n"
     "far(20). far(X) :- far(Y), link(X, Y), \\+ lit(X). goal(a, X) :- lit(X). goal(b, N) :- far(X), N is 21 - X.",
     32},
};

START_TEST(playout_code_agrees) {
    size_t rows = compare_kernels(games[_i].rules, &(fy_random){(uint64_t)_i});
    if (games[_i].rows > 0)
        ck_assert_uint_eq(rows, games[_i].rows);
}
END_TEST

/* Literals over the first `facts` facts and the first `helpers` helpers. */
static void add_body(fy_text *rules, fy_random *random, unsigned literals, unsigned facts, unsigned helpers) {
    for (; literals > 0; literals--) {
        unsigned atom = fy_random_below(random, facts + helpers);
        bool negated = fy_random_below(random, 2);
        fy_text_add(rules, negated ? " (not" : "");
        if (atom < facts)
            fy_text_format(rules, " (true (f %u))", atom);
        else
            fy_text_format(rules, " (h%u)", atom - facts);
        fy_text_add(rules, negated ? ")" : "");
    }
    fy_text_add(rules, ")\n");
}

/* More values are alive than there are registers. Moves depend on few facts, so that many exclude each other. */
START_TEST(random_circuits_agree) {
    enum { FACTS = 40, HELPERS = 60 };
    fy_random random = {(uint64_t)_i};
    unsigned moves = 6 + 14 * (unsigned)_i;
    fy_text rules = {0};
    fy_text_add(
        &rules,
        "(role a) (role b) (legal a pass) (legal b pass) (init (f 0)) (init (t 0)) (<= terminal (true (t 7)))\n");
    for (unsigned i = 0; i < 7; i++)
        fy_text_format(&rules, "(<= (next (t %u)) (true (t %u)))\n", i + 1, i);
    for (unsigned i = 0; i < 2 * HELPERS; i++) {
        fy_text_format(&rules, "(<= (h%u)", i / 2);
        add_body(&rules, &random, 1 + fy_random_below(&random, 3), FACTS, i / 2);
    }
    for (unsigned move = 0; move < moves; move++) {
        fy_text_format(&rules, "(<= (legal %c (m %u))", move < 3 ? 'b' : 'a', move);
        add_body(&rules, &random, 4, move % 8 ? 3 : FACTS, move % 8 ? 0 : HELPERS);
        fy_text_format(&rules, "(<= (next (f %u)) (does ?r (m %u)))\n", move / 12, move);
        fy_text_format(&rules, "(<= (next (f %u)) (does ?r (m %u))", fy_random_below(&random, FACTS), move);
        add_body(&rules, &random, fy_random_below(&random, 2), FACTS, HELPERS);
    }
    for (unsigned i = 0; i < FACTS; i++) {
        fy_text_format(&rules, "(<= (next (f %u))", i);
        add_body(&rules, &random, 1 + fy_random_below(&random, 2), FACTS, i % 2 ? HELPERS : 0);
        fy_text_format(&rules, "(<= (goal %c %u)", "ab"[i % 2], i);
        add_body(&rules, &random, 3, FACTS, HELPERS);
    }
    compare_kernels(fy_text_string(&rules), &random);
    fy_text_free(&rules);
}
END_TEST

START_TEST(random_play_survives_without_machine_code) {
    execution_is_forbidden = true;
    fy_engine *engine = open_engine(load_bundled("tic_tac_toe.gdl"), _i);
    execution_is_forbidden = false;
    ck_assert_uint_eq(engine->report.machine_code_bytes, 0);
    int64_t sums[2] = {0};
    fy_playouts playouts = {engine->start, 1, 50000, .goal_sums = sums};
    fy_machine *machine = fy_machine_new(engine, 7, NULL);
    fy_error error;
    ASSERT_OK(fy_machine_playouts(machine, &playouts, &error), error);
    ck_assert_double_eq_tol((double)playouts.moves / 50000, 3203.0 / 420, 0.03);
    ck_assert_double_eq_tol((double)sums[0] / 50000, 100 * 737.0 / 1260 + 50 * 8.0 / 63, 1);
    fy_machine_free(machine);
    fy_engine_free(engine);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, playout_code_agrees, games);
    tcase_add_loop_test(tests, random_circuits_agree, 0, 8);
    tcase_add_loop_test(tests, random_play_survives_without_machine_code, FY_ISA_PORTABLE, engine_kinds());
}
