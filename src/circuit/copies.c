#include "circuit/copies.h"

#include "circuit/passes/rewrite.h"

enum { ENDLESS_GOAL = 50, UNKNOWN = FY_HIGH + 1 };

fy_wire *fy_new_copy(const fy_circuit *game) {
    fy_wire *copy = FY_ALLOCATE(fy_wire, game->gates.count);
    for (size_t node = 0; copy && node < game->gates.count; node++)
        copy[node] = fy_wire_of(node);
    return copy;
}

bool fy_start_copying(fy_copier *copier, const fy_circuit *game, const fy_circuit *base, fy_circuit *circuit) {
    *copier = (fy_copier){game, .builder.circuit = circuit};
    *circuit = (fy_circuit){.roles = base->roles, .terminal = base->terminal};
    memcpy(circuit->escapes, base->escapes, sizeof base->escapes);
    return FY_ASSIGN(&circuit->gates, &base->gates) && FY_ASSIGN(&circuit->inputs, &base->inputs) &&
           FY_ASSIGN(&circuit->facts, &base->facts) && FY_ASSIGN(&circuit->moves, &base->moves) &&
           FY_ASSIGN(&circuit->goals, &base->goals) && FY_ASSIGN(&circuit->feedbacks, &base->feedbacks);
}

bool fy_finish_copying(fy_copier *copier) {
    free(copier->known.items);
    return fy_finish_building(&copier->builder);
}

fy_wire fy_both(fy_copier *copier, fy_wire left, fy_wire right) {
    return fy_build_both(&copier->builder, left, right);
}

fy_wire fy_either(fy_copier *copier, fy_wire left, fy_wire right) {
    return fy_not(fy_both(copier, fy_not(left), fy_not(right)));
}

void fy_copy_gates(fy_copier *copier, fy_wire *copy) {
    const fy_circuit *game = copier->game;
    const fy_u32_vector *known = &copier->known;
    for (size_t node = 1 + game->facts.count + game->moves.count; node < game->gates.count; node++) {
        fy_gate gate = game->gates.items[node];
        if (gate.kind != FY_GATE_AND)
            continue;
        size_t base = copier->builder.stack.count;
        for (uint32_t i = 0; i < gate.count; i++)
            fy_push_wire(&copier->builder, fy_in_copy(copy, fy_gate_inputs(game, gate)[i]));
        fy_wire wire = fy_pop_and(&copier->builder, base);
        bool assumed = fy_wire_node(wire) < known->count && known->items[fy_wire_node(wire)] != UNKNOWN;
        copy[node] = assumed ? fy_in_copy(known->items, wire) : wire;
    }
}

/* Notes what follows from a wire's being high. */
static void assume(fy_copier *copier, fy_wire wire) {
    const fy_circuit *circuit = copier->builder.circuit;
    copier->builder.failed |= !FY_RESIZE(&copier->known, circuit->gates.count);
    if (copier->builder.failed)
        return;
    fy_wire *known = copier->known.items;
    for (size_t node = 0; node < circuit->gates.count; node++)
        known[node] = UNKNOWN;
    known[fy_wire_node(wire)] = !fy_wire_negated(wire);
    for (size_t node = circuit->gates.count; node-- > 0;) {
        fy_gate gate = circuit->gates.items[node];
        for (uint32_t i = 0; known[node] == FY_HIGH && i < gate.count; i++) {
            fy_wire input = fy_gate_inputs(circuit, gate)[i];
            known[fy_wire_node(input)] = !fy_wire_negated(input);
        }
    }
    known[0] = UNKNOWN;
}

void fy_copy_unended(fy_copier *copier, fy_wire *copy) {
    copier->known.count = 0;
    fy_copy_gates(copier, copy);
    assume(copier, fy_not(fy_in_copy(copy, copier->game->terminal)));
    fy_copy_gates(copier, copy);
}

/* High if the role's goal, which is its highest or else 0, is the most or the least that it could be. */
static fy_wire scores_extreme(fy_copier *copier, const fy_wire *copy, size_t role, bool most) {
    const fy_circuit_goal *goals = copier->game->goals.items;
    int extreme = most ? ENDLESS_GOAL : 0;
    for (size_t i = 0; i < copier->game->goals.count; i++)
        if (goals[i].role == role && goals[i].holds != FY_LOW)
            extreme = most ? FY_MAX(extreme, goals[i].value) : FY_MIN(extreme, goals[i].value);
    fy_wire scores = extreme == 0 ? FY_HIGH : FY_LOW;
    for (size_t i = 0; i < copier->game->goals.count; i++) {
        if (goals[i].role != role)
            continue;
        fy_wire holds = fy_in_copy(copy, goals[i].holds);
        scores = goals[i].value == extreme ? fy_either(copier, scores, holds) : fy_both(copier, scores, fy_not(holds));
    }
    return scores;
}

fy_wire fy_has_won(fy_copier *copier, const fy_wire *copy, size_t winner) {
    fy_wire won = fy_in_copy(copy, copier->game->terminal);
    for (size_t role = 0; role < copier->game->roles; role++)
        won = fy_both(copier, won, scores_extreme(copier, copy, role, role == winner));
    return won;
}
