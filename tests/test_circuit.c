/* What grounding covers, and what the passes make of it. Whether circuits play correctly is in test_engines.c. */
#include "circuit/builder.h"
#include "circuit/ground/ground.h"
#include "circuit/passes/passes.h"
#include "engines.h"

#include <string.h>

/* Facts a, b, c, d; and one role with five moves that are always legal. The gate under test is `terminal`. */
static void start_circuit(fy_circuit *circuit, fy_gate_builder *builder) {
    *circuit = (fy_circuit){.roles = 1};
    for (int i = 0; i < 4; i++)
        ck_assert(FY_PUSH(&circuit->facts, (fy_circuit_fact){.next = FY_LOW}));
    for (int i = 0; i < 5; i++)
        ck_assert(FY_PUSH(&circuit->moves, (fy_circuit_move){.legal = FY_HIGH}));
    fy_start_building(builder, circuit);
}

/* Reads a gate in prefix form: a to d are facts, 0 to 4 are moves, ! negates, and (...) is an AND. */
static fy_wire read_gate(fy_gate_builder *builder, const char **text) {
    char first = *(*text)++;
    if (first == '!')
        return fy_not(read_gate(builder, text));
    if (first != '(')
        return first >= 'a' ? fy_fact_wire((size_t)(first - 'a'))
                            : fy_move_wire(builder->circuit, (size_t)(first - '0'));
    size_t base = builder->stack.count;
    while (**text != ')')
        fy_push_wire(builder, read_gate(builder, text));
    (*text)++;
    return fy_pop_and(builder, base);
}

static const char *write_gate(const fy_circuit *circuit, fy_wire wire) {
    fy_gate gate = circuit->gates.items[fy_wire_node(wire)];
    const char *text = gate.kind == FY_GATE_FALSE ? "F" : "";
    if (gate.kind == FY_GATE_FACT || gate.kind == FY_GATE_MOVE)
        text = test_format("%c", (gate.kind == FY_GATE_FACT ? 'a' : '0') + gate.index);
    for (uint32_t i = 0; i < gate.count; i++)
        text = test_format("%s%s", text, write_gate(circuit, fy_gate_inputs(circuit, gate)[i]));
    return test_format(gate.count ? "%s(%s)" : "%s%s", fy_wire_negated(wire) ? "!" : "", text);
}

static const struct {
    bool (*pass)(fy_circuit *circuit);
    const char *before, *after;
} rewrites[] = {
    {fy_flatten, "(a(b(cd)))", "(abcd)"},
    {fy_flatten, "(a!(bc))", "(a!(bc))"},
    {fy_flatten, "(a(b!a))", "F"},
    {fy_flatten, "(!(a(bc))!(d(bc)))", "(!(a(bc))!(d(bc)))"},
    {fy_factor, "!(!(ab)!(ac))", "(a!(!b!c))"},
    {fy_factor, "!(!(abc)!(abd))", "(a(b!(!c!d)))"},
    {fy_factor, "!(!(ab)!(cd))", "!(!(ab)!(cd))"},
    {fy_factor, "!(!a!(ab)!(cd))", "!(!a!(cd))"},
    {fy_collapse, "(!(a(b!(cd)))!(c(b!(cd))))", "(!(ab!(cd))!(bc!(cd)))"},
    {fy_collapse, "(!(ab)!(ac))", "!(a!(!b!c))"},
    {fy_collapse, "(!(a(bc))!(d(bc))0)", "(0!(a(bc))!(d(bc)))"},
    {fy_share, "(!(abcd)!(abc0))", "(!(d(abc))!(0(abc)))"},
    {fy_share, "(!(abc)!(abd))", "(!(abc)!(abd))"},
    {fy_share, "(!(abc)!(ab))", "(!(ab)!(c(ab)))"},
    {fy_exclude_moves, "!(!0!1!2!3)", "!4"},
    {fy_exclude_moves, "!(!0!1!2!3!4)", "!F"},
    {fy_exclude_moves, "(a01)", "F"},
    {fy_exclude_moves, "(a0!1)", "(a0)"},
    {fy_exclude_moves, "(!0!1)", "(!0!1)"},
};

START_TEST(passes_rewrite) {
    fy_circuit circuit;
    fy_gate_builder builder;
    start_circuit(&circuit, &builder);
    const char *text = rewrites[_i].before;
    circuit.terminal = read_gate(&builder, &text);
    ck_assert(fy_finish_building(&builder) && rewrites[_i].pass(&circuit));
    ck_assert_str_eq(write_gate(&circuit, circuit.terminal), rewrites[_i].after);
    fy_circuit_free(&circuit);
}
END_TEST

static const struct {
    const char *file;
    size_t phases;
} cycles[] = {{"tic_tac_toe.gdl", 2}, {"three_in_a_row.gdl", 3}, {"peg_solitaire.gdl", 1}};

START_TEST(turns_become_phases) {
    fy_engine *engine = open_engine(load_bundled(cycles[_i].file), FY_ISA_PORTABLE);
    ck_assert_uint_eq(engine->report.phases, cycles[_i].phases);
    ck_assert_uint_eq(engine->report.horizon, 0);
    fy_engine_free(engine);
}
END_TEST

static fy_status walk(const fy_engine *engine, void *context, fy_error *error) {
    int64_t *goal = context;
    *goal = 0;
    fy_machine *machine = fy_machine_new(engine, 0, NULL);
    fy_status status = fy_machine_playouts(machine, &(fy_playouts){engine->start, 1, 1, .goal_sums = goal}, error);
    fy_machine_free(machine);
    return status;
}

static const struct {
    int length;
    fy_engine_kind asked;
    fy_status status;
    uint32_t horizon;
    const char *engine;
} walks[] = {
    {20, FY_ENGINE_CIRCUIT, FY_OK, 0, "circuit"},
    {100, FY_ENGINE_CIRCUIT, FY_OK, 0, "circuit"},
    {5000, FY_ENGINE_AUTO, FY_OK, 0, "rules"},
    {5000, FY_ENGINE_CIRCUIT, FY_LIMIT, 4096, "circuit"},
};

START_TEST(the_horizon_moves_on_as_needed) {
    const fy_game *game = load_rules(test_format("role(r). init(n(0)). legal(r, go). goal(r, N) :- true(n(N)).\n"
                                                 "next(n(M)) :- true(n(N)), M is N + 1. terminal :- true(n(%d)).",
                                                 walks[_i].length));
    fy_engine *engine;
    fy_error error;
    int64_t goal;
    ASSERT_OK(fy_engine_open(game, &(fy_engine_options){.kind = walks[_i].asked}, &engine, &error), error);
    ck_assert_uint_eq(engine->report.horizon, walks[_i].length > 32 ? 32 : 0);
    ck_assert_int_eq(fy_engine_run(&engine, walk, &goal, NULL, &error), walks[_i].status);
    ck_assert_int_eq(goal, walks[_i].status == FY_OK ? walks[_i].length : 0);
    ck_assert_str_eq(fy_engine_name(engine), walks[_i].engine);
    ck_assert_uint_eq(engine->report.horizon, walks[_i].horizon);
    fy_engine_free(engine);
}
END_TEST

START_TEST(grounding_gives_up_and_blames_a_rule) {
    const fy_game *game = load_rules("role(r). terminal :- true(on(0)). legal(r, flip(X)) :- between(1, 40, X).\n"
                                     "next(on(X)) :- does(r, flip(X)). next(on(X)) :- true(on(X)).\n"
                                     "goal(r, X) :- findall(Y, true(on(Y)), [X, _|_]).");
    fy_ground_request request = {
        &game->program, &game->statics, &game->roles, &game->initial, 32, {200000, 1 << 24}, NULL};
    fy_circuit circuit = {0};
    fy_error error;
    ck_assert_int_eq(fy_ground(&request, &circuit, &(fy_circuit_report){0}, &error), FY_LIMIT);
    ck_assert_uint_eq(fy_source_locate(game->source, error.span).line, 3);
    ASSERT_CONTAINS(error.message, "too many instances");
    fy_circuit_free(&circuit);
}
END_TEST

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, passes_rewrite, rewrites);
    ADD_TABLE_TEST(tests, turns_become_phases, cycles);
    ADD_TABLE_TEST(tests, the_horizon_moves_on_as_needed, walks);
    tcase_add_test(tests, grounding_gives_up_and_blames_a_rule);
}
