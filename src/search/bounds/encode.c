#include "search/bounds/encode.h"

static bool encode_gates(fy_sat *sat, const fy_circuit *circuit, const fy_u32_vector *cone, fy_wire *literals,
                         fy_u32_vector *scratch) {
    for (const uint32_t *node = cone->items; node < cone->items + cone->count; node++) {
        fy_gate gate = circuit->gates.items[*node];
        if (gate.kind == FY_GATE_FEEDBACK || gate.kind == FY_GATE_MOVE)
            literals[*node] = fy_sat_variable(sat);
        if (gate.kind != FY_GATE_AND)
            continue;
        if (!FY_RESERVE(scratch, (size_t)gate.count))
            return false;
        for (uint32_t i = 0; i < gate.count; i++)
            scratch->items[i] = fy_literal_of(literals, circuit->inputs.items[gate.index + i]);
        literals[*node] = fy_sat_and(sat, scratch->items, gate.count);
    }
    return true;
}

static void close_loops(fy_sat *sat, const fy_circuit *circuit, const fy_u32_vector *cone, const fy_wire *literals) {
    for (const uint32_t *node = cone->items; node < cone->items + cone->count; node++) {
        fy_gate gate = circuit->gates.items[*node];
        if (gate.kind != FY_GATE_FEEDBACK)
            continue;
        fy_wire source = fy_literal_of(literals, circuit->feedbacks.items[gate.index].source);
        FY_SAT_REQUIRE(sat, fy_not(literals[*node]), source);
        FY_SAT_REQUIRE(sat, literals[*node], fy_not(source));
    }
}

bool fy_encode_circuit(fy_sat *sat, const fy_circuit *circuit, fy_wire *literals) {
    fy_u32_vector nodes = {0}, scratch = {0};
    bool room = FY_RESIZE(&nodes, circuit->gates.count);
    for (uint32_t node = 0; room && node < nodes.count; node++)
        nodes.items[node] = node;
    room = room && encode_gates(sat, circuit, &nodes, literals, &scratch);
    if (room)
        close_loops(sat, circuit, &nodes, literals);
    free(nodes.items);
    free(scratch.items);
    return room;
}

bool fy_require_ending(fy_sat *sat, const fy_circuit *circuit, int least, const fy_u32_vector *cone,
                       fy_wire *literals) {
    fy_u32_vector scratch = {0};
    bool room = encode_gates(sat, circuit, cone, literals, &scratch) && FY_RESERVE(&scratch, circuit->goals.count);
    if (room) {
        close_loops(sat, circuit, cone, literals);
        for (size_t i = 0; i < circuit->goals.count; i++)
            if (circuit->goals.items[i].value >= least)
                scratch.items[scratch.count++] = fy_literal_of(literals, circuit->goals.items[i].holds);
        fy_sat_require(sat, scratch.items, scratch.count);
        FY_SAT_REQUIRE(sat, fy_literal_of(literals, circuit->terminal));
    }
    free(scratch.items);
    return room;
}
