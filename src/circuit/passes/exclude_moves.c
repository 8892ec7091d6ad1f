/* Frame rules say "some move was made that does not touch this cell", which lists nearly every move for every cell. */
#include "circuit/passes/passes.h"
#include "circuit/passes/rewrite.h"

typedef struct {
    fy_u32_vector possible; /* The wires of the moves that are ever legal, in order. */
    size_t *first_possible; /* By role, with one entry more. */
    fy_u32_vector inputs;
} exclusion;

static bool list_possible(exclusion *self, const fy_circuit *circuit) {
    self->first_possible = FY_ALLOCATE(size_t, circuit->roles + 1);
    if (!self->first_possible)
        return false;
    for (size_t role = 0, move = 0; role < circuit->roles; role++) {
        for (; move < circuit->moves.count && circuit->moves.items[move].role == role; move++)
            if (circuit->moves.items[move].legal != FY_LOW && !FY_PUSH(&self->possible, fy_move_wire(circuit, move)))
                return false;
        self->first_possible[role + 1] = self->possible.count;
    }
    return true;
}

static void fix_certain_moves(const exclusion *self, fy_rewrite *rewrite) {
    const fy_circuit *circuit = rewrite->old;
    for (size_t move = 0; move < circuit->moves.count; move++) {
        const size_t *first = &self->first_possible[circuit->moves.items[move].role];
        fy_wire *wire = &rewrite->wires[fy_wire_node(fy_move_wire(circuit, move))];
        if (circuit->moves.items[move].legal == FY_LOW)
            *wire = FY_LOW;
        else if (first[1] - first[0] == 1)
            *wire = FY_HIGH;
    }
}

/* Pushes what a run of inputs, all about the moves of one role, comes to. */
static void push_moves(const exclusion *self, fy_gate_builder *builder, size_t role, const fy_wire *run, size_t count) {
    size_t played = 0;
    for (size_t i = 0; i < count; i++) {
        bool contradicted = i + 1 < count && run[i + 1] == fy_not(run[i]);
        if (!fy_wire_negated(run[i]))
            fy_push_wire(builder, played++ > 0 || contradicted ? FY_LOW : run[i]);
    }
    if (played > 0)
        return;
    const size_t *first = &self->first_possible[role];
    if (2 * count <= first[1] - first[0] + 1 && count < first[1] - first[0]) {
        for (size_t i = 0; i < count; i++)
            fy_push_wire(builder, run[i]);
        return;
    }
    size_t base = builder->stack.count;
    for (size_t i = first[0], listed = 0; i < first[1]; i++) {
        if (listed < count && run[listed] == fy_not(self->possible.items[i]))
            listed++;
        else
            fy_push_wire(builder, fy_not(self->possible.items[i]));
    }
    fy_push_wire(builder, fy_not(fy_pop_and(builder, base)));
}

static size_t role_of(const fy_circuit *circuit, fy_wire wire) {
    fy_gate gate = circuit->gates.items[fy_wire_node(wire)];
    return gate.kind == FY_GATE_MOVE ? circuit->moves.items[gate.index].role : circuit->roles;
}

static fy_wire rewrite_gate(fy_rewrite *rewrite, uint32_t node, void *context) {
    exclusion *self = context;
    fy_gate_builder *builder = &rewrite->builder;
    fy_gate gate = rewrite->old->gates.items[node];
    builder->failed |= !FY_RESERVE(&self->inputs, gate.count);
    if (builder->failed)
        return FY_LOW;
    fy_wire *inputs = self->inputs.items;
    for (uint32_t i = 0; i < gate.count; i++)
        inputs[i] = fy_rewritten(rewrite, fy_gate_inputs(rewrite->old, gate)[i]);
    size_t count = fy_sort_unique_u32(inputs, gate.count), base = builder->stack.count;
    for (size_t i = 0, end; i < count; i = end) {
        size_t role = role_of(&rewrite->new, inputs[i]);
        for (end = i + 1; end < count && role < rewrite->new.roles &&role_of(&rewrite->new, inputs[end]) == role;)
            end++;
        if (role < rewrite->new.roles)
            push_moves(self, builder, role, inputs + i, end - i);
        else
            fy_push_wire(builder, inputs[i]);
    }
    return fy_pop_and(builder, base);
}

bool fy_exclude_moves(fy_circuit *circuit) {
    fy_rewrite rewrite;
    exclusion self = {0};
    bool done = list_possible(&self, circuit) && fy_rewrite_start(&rewrite, circuit);
    if (done) {
        fix_certain_moves(&self, &rewrite);
        done = fy_rewrite_run(&rewrite, rewrite_gate, &self, circuit);
    }
    free(self.possible.items);
    free(self.first_possible);
    free(self.inputs.items);
    return done;
}
