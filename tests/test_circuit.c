/* What the passes make of a circuit. Whether circuits play correctly is in test_engines.c. */
#include "circuit/builder.h"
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

void test_cases(TCase *tests) {
    ADD_TABLE_TEST(tests, passes_rewrite, rewrites);
    ADD_TABLE_TEST(tests, turns_become_phases, cycles);
}
