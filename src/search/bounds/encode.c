#include "search/bounds/encode.h"

static void mark(bool *marked, fy_u32_vector *nodes, fy_wire wire) {
    if (!marked[fy_wire_node(wire)])
        nodes->items[nodes->count++] = fy_wire_node(wire);
    marked[fy_wire_node(wire)] = true;
}

fy_status fy_ending_cone(const fy_circuit *circuit, int least, fy_u32_vector *nodes, fy_error *error) {
    FY_NEED(FY_RESERVE(nodes, circuit->gates.count), error);
    bool *marked = FY_ALLOCATE(bool, circuit->gates.count);
    FY_NEED(marked, error);
    nodes->count = 0;
    mark(marked, nodes, FY_LOW);
    mark(marked, nodes, circuit->terminal);
    for (size_t i = 0; i < circuit->goals.count; i++)
        if (circuit->goals.items[i].value >= least)
            mark(marked, nodes, circuit->goals.items[i].holds);
    for (size_t i = 0; i < nodes->count; i++) {
        fy_gate gate = circuit->gates.items[nodes->items[i]];
        if (gate.kind == FY_GATE_FEEDBACK)
            mark(marked, nodes, circuit->feedbacks.items[gate.index].source);
        for (uint32_t input = 0; gate.kind == FY_GATE_AND && input < gate.count; input++)
            mark(marked, nodes, circuit->inputs.items[gate.index + input]);
    }
    free(marked);
    fy_sort_unique_u32(nodes->items, nodes->count);
    return FY_OK;
}

fy_status fy_encode_circuit(fy_sat *sat, const fy_circuit *circuit, const fy_u32_vector *cone, fy_wire *literals,
                            fy_error *error) {
    fy_wire *inputs = FY_ALLOCATE(fy_wire, circuit->inputs.count);
    FY_NEED(inputs, error);
    size_t count = cone ? cone->count : circuit->gates.count;
    for (size_t at = 0; at < count; at++) {
        size_t node = cone ? cone->items[at] : at;
        fy_gate gate = circuit->gates.items[node];
        for (uint32_t i = 0; gate.kind == FY_GATE_AND && i < gate.count; i++)
            inputs[i] = fy_literal_of(literals, circuit->inputs.items[gate.index + i]);
        if (gate.kind == FY_GATE_AND)
            literals[node] = fy_sat_and(sat, inputs, gate.count);
        else if (gate.kind == FY_GATE_FEEDBACK || gate.kind == FY_GATE_MOVE)
            literals[node] = fy_sat_variable(sat);
    }
    free(inputs);
    for (size_t at = 0; at < count; at++) {
        size_t node = cone ? cone->items[at] : at;
        if (circuit->gates.items[node].kind != FY_GATE_FEEDBACK)
            continue;
        fy_wire source = fy_literal_of(literals, circuit->feedbacks.items[circuit->gates.items[node].index].source);
        FY_SAT_REQUIRE(sat, fy_not(literals[node]), source);
        FY_SAT_REQUIRE(sat, literals[node], fy_not(source));
    }
    return FY_OK;
}

fy_status fy_encode_any_state(fy_sat *sat, const fy_circuit *circuit, fy_wire *literals, fy_error *error) {
    literals[0] = FY_LOW;
    for (size_t fact = 0; fact < circuit->facts.count; fact++)
        literals[fy_wire_node(fy_fact_wire(fact))] = fy_sat_variable(sat);
    return fy_encode_circuit(sat, circuit, NULL, literals, error);
}

void fy_count_in(fy_sat *sat, fy_wire *more_than, size_t size, fy_wire literal) {
    for (size_t i = size; i-- > 0;) {
        fy_wire raised = fy_sat_both(sat, literal, i ? more_than[i - 1] : FY_HIGH);
        more_than[i] = fy_sat_either(sat, more_than[i], raised);
    }
}

fy_wire fy_encode_move(fy_sat *sat, const fy_circuit *circuit, const fy_wire *literals) {
    fy_wire made = fy_not(fy_literal_of(literals, circuit->terminal));
    for (size_t role = 0, move = 0; role < circuit->roles; role++) {
        fy_wire some = FY_LOW;
        for (; move < circuit->moves.count && circuit->moves.items[move].role == role; move++) {
            fy_wire played = fy_literal_of(literals, fy_move_wire(circuit, move));
            FY_SAT_REQUIRE(sat, fy_not(played), fy_literal_of(literals, circuit->moves.items[move].legal));
            FY_SAT_REQUIRE(sat, fy_not(played), fy_not(some));
            some = fy_sat_either(sat, some, played);
        }
        made = fy_sat_both(sat, made, some);
    }
    return made;
}

fy_status fy_require_ending(fy_sat *sat, const fy_circuit *circuit, int least, const fy_u32_vector *cone,
                            fy_wire *literals, fy_error *error) {
    FY_TRY(fy_encode_circuit(sat, circuit, cone, literals, error));
    fy_wire *goals = FY_ALLOCATE(fy_wire, circuit->goals.count);
    FY_NEED(goals, error);
    size_t count = 0;
    for (size_t i = 0; i < circuit->goals.count; i++)
        if (circuit->goals.items[i].value >= least)
            goals[count++] = fy_literal_of(literals, circuit->goals.items[i].holds);
    fy_sat_require(sat, goals, count);
    free(goals);
    FY_SAT_REQUIRE(sat, fy_literal_of(literals, circuit->terminal));
    return FY_OK;
}
