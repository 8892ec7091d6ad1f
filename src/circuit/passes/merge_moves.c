/* Choosing takes time for every move that might be legal. But moves that are never legal together can be counted as
 * one: pieces that slide to a square from the same side, say, since the nearer blocks the farther. The choice stays
 * uniform, because each such group that can be played stands for exactly one legal move.
 *
 * Groups are looked for among the moves that one gate lists. Those have an effect in common, which then needs only the
 * group, and not which of its members was legal. */
#include "circuit/passes/passes.h"
#include "circuit/passes/rewrite.h"

enum {
    MOST_COMPARED = 64, /* Moves, a bit for each. */
    MOST_IMPLIED = 256, /* Wires that are followed from one move. */
};

typedef struct {
    uint32_t leader; /* The move that stands for its group, plus 1; or 0 if it is in none. */
    uint32_t size;   /* A leader's: of its group. */
    uint32_t listed; /* A leader's: how many of its group the current gate lists. */
    uint32_t next;   /* Another member, plus 1; or 0. */
    fy_wire legal;   /* A leader's: its group's, in the new circuit. */
} member;

typedef struct {
    const fy_circuit *circuit;
    member *members;      /* By move. */
    uint32_t *stands_for; /* By wire: the member, plus 1, that it says is not played or is not legal; or 0. */
    bool *is_early;       /* By node: it depends on no move and no loop, so it can be built before all that do. */
    uint64_t *implied_by; /* By wire: the compared moves that are legal only if it is high. */
    fy_u32_vector implied;
    bool merged;
} merging;

static void imply(merging *self, fy_wire wire, uint64_t move) {
    if (!(self->implied_by[wire] & move) && FY_PUSH(&self->implied, wire)) /* Knowing less only merges less. */
        self->implied_by[wire] |= move;
}

/* Two moves are exclusive if one needs a wire high that the other needs low. */
static void find_exclusive(merging *self, const uint32_t *moves, size_t count, uint64_t *exclusive) {
    const fy_circuit *circuit = self->circuit;
    size_t ends[MOST_COMPARED];
    for (size_t i = 0; i < count; ends[i++] = self->implied.count) {
        size_t first = self->implied.count;
        imply(self, circuit->moves.items[moves[i]].legal, (uint64_t)1 << i);
        for (size_t next = first; next < FY_MIN(self->implied.count, first + MOST_IMPLIED); next++) {
            fy_wire wire = self->implied.items[next];
            fy_gate gate = circuit->gates.items[fy_wire_node(wire)];
            for (uint32_t j = 0; !fy_wire_negated(wire) && j < FY_MIN(gate.count, MOST_IMPLIED); j++)
                imply(self, fy_gate_inputs(circuit, gate)[j], (uint64_t)1 << i);
        }
    }
    for (size_t i = 0, next = 0; i < count; i++)
        for (exclusive[i] = 0; next < ends[i]; next++)
            exclusive[i] |= self->implied_by[fy_not(self->implied.items[next])];
    while (self->implied.count > 0)
        self->implied_by[self->implied.items[--self->implied.count]] = 0;
}

/* Divides moves greedily into groups whose members all exclude each other, and returns how many there are. */
static size_t divide(const uint64_t *exclusive, size_t count, uint64_t *groups) {
    size_t found = 0;
    for (uint64_t left = UINT64_MAX >> (64 - count); left; left &= ~groups[found++]) {
        groups[found] = 0;
        for (uint64_t fitting = left; fitting; fitting &= ~groups[found]) {
            groups[found] |= fitting & -fitting;
            fitting &= exclusive[__builtin_ctzll(fitting)];
        }
    }
    return found;
}

static void record_group(merging *self, const uint32_t *moves, uint64_t group) {
    uint32_t leader = moves[__builtin_ctzll(group)];
    self->members[leader].size = (uint32_t)__builtin_popcountll(group);
    for (; group; group &= group - 1) {
        uint32_t move = moves[__builtin_ctzll(group)];
        uint64_t later = group & (group - 1);
        self->members[move].leader = leader + 1;
        self->members[move].next = later ? moves[__builtin_ctzll(later)] + 1 : 0;
        self->stands_for[fy_not(fy_move_wire(self->circuit, move))] = move + 1;
        self->stands_for[fy_not(self->circuit->moves.items[move].legal)] = move + 1;
    }
    self->merged = true;
}

static void group_moves_of(merging *self, fy_gate gate) {
    const fy_circuit *circuit = self->circuit;
    uint32_t moves[MOST_COMPARED];
    size_t count = 0;
    for (uint32_t i = 0; i < gate.count; i++) {
        fy_wire wire = fy_gate_inputs(circuit, gate)[i];
        fy_gate input = circuit->gates.items[fy_wire_node(wire)];
        if (input.kind != FY_GATE_MOVE || !fy_wire_negated(wire) || self->members[input.index].leader)
            continue;
        fy_circuit_move move = circuit->moves.items[input.index];
        if (!self->is_early[fy_wire_node(move.legal)] ||
            (count > 0 && move.role != circuit->moves.items[moves[0]].role))
            continue;
        if (count == MOST_COMPARED)
            return;
        moves[count++] = input.index;
    }
    if (count < 3)
        return;
    uint64_t exclusive[MOST_COMPARED], groups[MOST_COMPARED];
    find_exclusive(self, moves, count, exclusive);
    size_t found = divide(exclusive, count, groups);
    if (2 * found >= count) /* Pairs such as a move onto a square and one off it have too little in common. */
        return;
    for (size_t i = 0; i < found; i++)
        record_group(self, moves, groups[i]);
}

static void find_groups(merging *self) {
    const fy_circuit *circuit = self->circuit;
    for (size_t node = 0; node < circuit->gates.count; node++) {
        fy_gate gate = circuit->gates.items[node];
        self->is_early[node] = gate.kind != FY_GATE_MOVE && gate.kind != FY_GATE_FEEDBACK;
        for (uint32_t i = 0; i < gate.count; i++)
            self->is_early[node] &= self->is_early[fy_wire_node(fy_gate_inputs(circuit, gate)[i])];
    }
    for (size_t node = 0; node < circuit->gates.count; node++)
        if (!self->is_early[node])
            group_moves_of(self, circuit->gates.items[node]);
}

static fy_wire any_legal(const merging *self, fy_rewrite *rewrite, uint32_t leader) {
    size_t base = rewrite->builder.stack.count;
    for (uint32_t move = leader + 1; move; move = self->members[move - 1].next)
        fy_push_wire(&rewrite->builder, fy_not(fy_rewritten(rewrite, self->circuit->moves.items[move - 1].legal)));
    return fy_not(fy_pop_and(&rewrite->builder, base));
}

/* The leader of the group that an input is about, if that is in the sense that is asked for. */
static member *leader_for(const merging *self, fy_wire input, bool about_playing) {
    uint32_t move = self->stands_for[input];
    if (!move || (input == fy_not(fy_move_wire(self->circuit, move - 1))) != about_playing)
        return NULL;
    return &self->members[self->members[move - 1].leader - 1];
}

/* A gate that lists a whole group, as not played or as not legal, lists the group instead. */
static fy_wire rebuild(merging *self, fy_rewrite *rewrite, uint32_t node) {
    fy_gate gate = self->circuit->gates.items[node];
    const fy_wire *inputs = fy_gate_inputs(self->circuit, gate);
    bool about_playing = !self->is_early[node];
    size_t base = rewrite->builder.stack.count;
    member *leader;
    for (uint32_t i = 0; i < gate.count; i++)
        if ((leader = leader_for(self, inputs[i], about_playing)))
            leader->listed++;
    for (uint32_t i = 0; i < gate.count; i++) {
        leader = leader_for(self, inputs[i], about_playing);
        if (!leader || leader->listed < leader->size) {
            fy_push_wire(&rewrite->builder, fy_rewritten(rewrite, inputs[i]));
        } else if (self->stands_for[inputs[i]] == leader->leader) {
            uint32_t move = leader->leader - 1;
            fy_push_wire(&rewrite->builder,
                         fy_not(about_playing ? fy_move_wire(self->circuit, move) : any_legal(self, rewrite, move)));
        }
    }
    for (uint32_t i = 0; i < gate.count; i++)
        if ((leader = leader_for(self, inputs[i], about_playing)))
            leader->listed = 0;
    return fy_pop_and(&rewrite->builder, base);
}

static fy_wire rebuild_late(fy_rewrite *rewrite, uint32_t node, void *context) {
    merging *self = context;
    return self->is_early[node] ? rewrite->wires[node] : rebuild(self, rewrite, node);
}

static bool merge_groups(merging *self, fy_circuit *circuit) {
    fy_rewrite rewrite;
    if (!fy_rewrite_start(&rewrite, circuit))
        return false;
    for (uint32_t node = 0; node < circuit->gates.count; node++)
        if (self->is_early[node] && circuit->gates.items[node].kind == FY_GATE_AND && rewrite.uses[node] > 0)
            rewrite.wires[node] = rebuild(self, &rewrite, node);
    for (uint32_t move = 0; move < circuit->moves.count; move++) {
        member *own = &self->members[move];
        if (own->leader == move + 1)
            own->legal = any_legal(self, &rewrite, move);
        if (own->leader && self->members[own->leader - 1].size > 1)
            rewrite.wires[fy_wire_node(fy_move_wire(circuit, move))] =
                fy_build_both(&rewrite.builder, fy_move_wire(circuit, own->leader - 1),
                              fy_rewritten(&rewrite, circuit->moves.items[move].legal));
    }
    if (!fy_rewrite_run(&rewrite, rebuild_late, self, circuit))
        return false;
    for (size_t move = 0; move < circuit->moves.count; move++)
        if (self->members[move].leader)
            circuit->moves.items[move].legal = self->members[move].legal; /* FY_LOW but for the leader. */
    return true;
}

bool fy_merge_moves(fy_circuit *circuit) {
    merging self = {circuit, .members = FY_ALLOCATE(member, circuit->moves.count),
                    .stands_for = FY_ALLOCATE(uint32_t, 2 * circuit->gates.count),
                    .is_early = FY_ALLOCATE(bool, circuit->gates.count),
                    .implied_by = FY_ALLOCATE(uint64_t, 2 * circuit->gates.count)};
    bool done = self.members && self.stands_for && self.is_early && self.implied_by;
    if (done)
        find_groups(&self);
    done = done && (!self.merged || merge_groups(&self, circuit));
    free(self.members);
    free(self.stands_for);
    free(self.is_early);
    free(self.implied_by);
    free(self.implied.items);
    return done;
}
