#include "design/compare/product.h"

enum { MOST_WIRES = 4 << 20 };
#define NO_MOVE UINT32_MAX

static fy_status pair_moves(fy_product *self, fy_map *seen, fy_error *error) {
    fy_comparer *comparer = self->comparer;
    for (size_t side = 0; side < FY_SIDES; side++) {
        for (uint32_t i = 0; i < self->circuits[side]->moves.count; i++) {
            const fy_circuit_move *move = &self->circuits[side]->moves.items[i];
            const fy_term *name = fy_common_name(&comparer->names, side, move->term);
            FY_NEED(name, error);
            size_t role = side == FY_OLD_SIDE ? comparer->new_roles[move->role] : move->role;
            uint64_t key = (uint64_t)(role + 1) << 32 | name->id;
            fy_map_entry *own = fy_map_insert(&seen[side], key);
            FY_NEED(own, error);
            own->index = i;
            if (seen[side].count != (size_t)i + 1)
                return fy_fail(error, FY_LIMIT, FY_NOWHERE, "two moves differ only in case");
            const fy_map_entry *partner = fy_map_find(&seen[FY_OLD_SIDE], key);
            if (side == FY_NEW_SIDE)
                self->old_moves[i] = partner ? (uint32_t)partner->index : NO_MOVE;
        }
    }
    return FY_OK;
}

fy_status fy_product_start(fy_product *product, fy_comparer *comparer, fy_error *error) {
    *product = (fy_product){.comparer = comparer, .joint.roles = comparer->roles};
    for (size_t side = 0; side < FY_SIDES; side++) {
        product->circuits[side] = comparer->engines[side]->circuit;
        product->wires[side] = FY_ALLOCATE(fy_wire, product->circuits[side]->gates.count);
        FY_NEED(product->wires[side], error);
    }
    product->old_moves = FY_ALLOCATE(uint32_t, product->circuits[FY_NEW_SIDE]->moves.count);
    FY_NEED(product->old_moves && FY_ASSIGN(&product->joint.moves, &product->circuits[FY_OLD_SIDE]->moves), error);
    fy_map seen[FY_SIDES] = {0};
    fy_status status = pair_moves(product, seen, error);
    for (size_t side = 0; side < FY_SIDES; side++)
        fy_map_free(&seen[side]);
    return status;
}

void fy_product_free(fy_product *product) {
    fy_finish_building(&product->builder);
    fy_circuit_free(&product->joint);
    for (size_t side = 0; side < FY_SIDES; side++)
        free(product->wires[side]);
    free(product->old_moves);
}

fy_status fy_product_reset(fy_product *product, size_t facts, fy_error *error) {
    FY_NEED(FY_RESIZE(&product->joint.facts, facts), error);
    fy_finish_building(&product->builder);
    product->joint.gates.count = product->joint.inputs.count = 0;
    fy_start_building(&product->builder, &product->joint);
    return FY_OK;
}

static fy_status copy_gates(fy_product *self, size_t side, fy_error *error) {
    const fy_circuit *circuit = self->circuits[side];
    for (size_t node = 0; node < circuit->gates.count; node++) {
        fy_gate gate = circuit->gates.items[node];
        if (gate.kind != FY_GATE_AND)
            continue;
        size_t base = self->builder.stack.count;
        for (uint32_t i = 0; i < gate.count; i++)
            fy_push_wire(&self->builder, fy_product_wire(self, side, circuit->inputs.items[gate.index + i]));
        self->wires[side][node] = fy_pop_and(&self->builder, base);
    }
    FY_NEED(!self->builder.failed, error);
    if (self->joint.inputs.count > MOST_WIRES)
        return fy_fail(error, FY_LIMIT, FY_NOWHERE, "the circuits are too large to compare");
    return fy_budget_check(&self->comparer->budget, error);
}

/* Gives a loop's feedbacks the values of their sources, all at once. False if none changes. */
static bool feed_back(fy_product *self, size_t side, uint32_t loop, fy_wire *sources) {
    const fy_circuit *circuit = self->circuits[side];
    for (size_t i = 0; i < circuit->feedbacks.count; i++)
        sources[i] = fy_product_wire(self, side, circuit->feedbacks.items[i].source);
    bool changed = false;
    for (size_t node = 0; node < circuit->gates.count; node++) {
        fy_gate gate = circuit->gates.items[node];
        if (gate.kind == FY_GATE_FEEDBACK && circuit->feedbacks.items[gate.index].loop == loop) {
            changed |= self->wires[side][node] != sources[gate.index];
            self->wires[side][node] = sources[gate.index];
        }
    }
    return changed;
}

/* Left as constraints, the two copies of a loop could settle at different fixed points. So each loop is unrolled: every
 * round raises a feedback until the least fixed point is reached, and as many rounds as feedbacks are enough. */
static fy_status unroll(fy_product *self, size_t side, fy_wire *sources, fy_error *error) {
    const fy_circuit *circuit = self->circuits[side];
    uint32_t last_loop = 0;
    for (size_t i = 0; i < circuit->feedbacks.count; i++)
        last_loop = FY_MAX(last_loop, circuit->feedbacks.items[i].loop);
    FY_TRY(copy_gates(self, side, error));
    for (uint32_t loop = 1; loop <= last_loop; loop++)
        for (size_t i = 0; i < circuit->feedbacks.count; i++)
            if (circuit->feedbacks.items[i].loop == loop && feed_back(self, side, loop, sources))
                FY_TRY(copy_gates(self, side, error));
    return FY_OK;
}

/* A move that the old circuit lacks is never played while the games agree on what is legal. */
fy_status fy_product_copy(fy_product *product, const fy_wire *facts, bool moving, fy_error *error) {
    for (size_t side = 0; side < FY_SIDES; side++) {
        const fy_circuit *circuit = product->circuits[side];
        fy_wire *wires = product->wires[side];
        memset(wires, 0, circuit->gates.count * sizeof *wires);
        for (size_t i = 0; i < circuit->facts.count; i++)
            wires[fy_wire_node(fy_fact_wire(i))] = *facts++;
        for (uint32_t i = 0; moving && i < circuit->moves.count; i++) {
            uint32_t move = side == FY_OLD_SIDE ? i : product->old_moves[i];
            if (move != NO_MOVE)
                wires[fy_wire_node(fy_move_wire(circuit, i))] = fy_move_wire(&product->joint, move);
        }
        fy_wire *sources = FY_ALLOCATE(fy_wire, circuit->feedbacks.count);
        fy_status status = sources ? unroll(product, side, sources, error) : fy_out_of_memory(error);
        free(sources);
        FY_TRY(status);
    }
    return FY_OK;
}

static fy_wire both(fy_product *self, fy_wire left, fy_wire right) {
    size_t base = self->builder.stack.count;
    fy_push_wire(&self->builder, left);
    fy_push_wire(&self->builder, right);
    return fy_pop_and(&self->builder, base);
}

fy_wire fy_product_either(fy_product *product, fy_wire left, fy_wire right) {
    return fy_not(both(product, fy_not(left), fy_not(right)));
}

fy_wire fy_product_differ(fy_product *product, fy_wire left, fy_wire right) {
    fy_wire only_left = both(product, left, fy_not(right));
    return fy_product_either(product, only_left, both(product, fy_not(left), right));
}

static fy_wire moves_differ(fy_product *self) {
    const fy_circuit *older = self->circuits[FY_OLD_SIDE], *newer = self->circuits[FY_NEW_SIDE];
    bool *paired = FY_ALLOCATE(bool, older->moves.count);
    self->builder.failed |= !paired;
    fy_wire any = FY_LOW;
    for (size_t i = 0; paired && i < newer->moves.count; i++) {
        uint32_t partner = self->old_moves[i];
        fy_wire legal = fy_product_wire(self, FY_NEW_SIDE, newer->moves.items[i].legal);
        if (partner != NO_MOVE) {
            paired[partner] = true;
            legal =
                fy_product_differ(self, legal, fy_product_wire(self, FY_OLD_SIDE, older->moves.items[partner].legal));
        }
        any = fy_product_either(self, any, legal);
    }
    for (size_t i = 0; paired && i < older->moves.count; i++)
        if (!paired[i])
            any = fy_product_either(self, any, fy_product_wire(self, FY_OLD_SIDE, older->moves.items[i].legal));
    free(paired);
    return any;
}

/* `role` is the side's own number. */
static fy_wire has_goal(fy_product *self, size_t side, size_t role, int value) {
    const fy_circuit *circuit = self->circuits[side];
    bool is_default = value == 0 && self->comparer->options->games[side]->program.operator_style;
    fy_wire given = FY_LOW, some = FY_LOW;
    for (size_t i = 0; i < circuit->goals.count; i++) {
        fy_circuit_goal goal = circuit->goals.items[i];
        if (goal.role == role && goal.value == value)
            given = fy_product_wire(self, side, goal.holds);
        if (goal.role == role && is_default)
            some = fy_product_either(self, some, fy_product_wire(self, side, goal.holds));
    }
    return is_default ? fy_product_either(self, given, fy_not(some)) : given;
}

static fy_wire goal_differs(fy_product *self, size_t role, int value) {
    fy_wire older = has_goal(self, FY_OLD_SIDE, role, value);
    return fy_product_differ(self, older, has_goal(self, FY_NEW_SIDE, self->comparer->new_roles[role], value));
}

static fy_wire goals_differ(fy_product *self) {
    fy_wire any = FY_LOW;
    for (size_t role = 0; role < self->comparer->roles; role++) {
        any = fy_product_either(self, any, goal_differs(self, role, 0));
        for (size_t side = 0; side < FY_SIDES; side++) {
            const fy_circuit *circuit = self->circuits[side];
            for (size_t i = 0; i < circuit->goals.count; i++)
                if (circuit->goals.items[i].role == fy_role_on(self->comparer, side, role))
                    any = fy_product_either(self, any, goal_differs(self, role, circuit->goals.items[i].value));
        }
    }
    return any;
}

fy_wire fy_product_escapes(fy_product *product, fy_cone cone) {
    fy_wire older = fy_product_wire(product, FY_OLD_SIDE, product->circuits[FY_OLD_SIDE]->escapes[cone]);
    fy_wire newer = fy_product_wire(product, FY_NEW_SIDE, product->circuits[FY_NEW_SIDE]->escapes[cone]);
    return fy_product_either(product, older, newer);
}

static fy_wire terminal_on(const fy_product *self, size_t side) {
    return fy_product_wire(self, side, self->circuits[side]->terminal);
}

fy_wire fy_product_state_escapes(fy_product *product) {
    fy_wire of_goals = both(product, terminal_on(product, FY_OLD_SIDE), fy_product_escapes(product, FY_CONE_GOAL));
    return fy_product_either(product, of_goals, fy_product_escapes(product, FY_CONE_LEGAL));
}

fy_wire fy_product_disagreement(fy_product *product) {
    fy_wire terminal = terminal_on(product, FY_OLD_SIDE);
    fy_wire any = fy_product_differ(product, terminal, terminal_on(product, FY_NEW_SIDE));
    any = fy_product_either(product, any, both(product, fy_not(terminal), moves_differ(product)));
    any = fy_product_either(product, any, both(product, terminal, goals_differ(product)));
    return fy_product_either(product, any, fy_product_state_escapes(product));
}
