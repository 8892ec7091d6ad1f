/* Gates are taken from the narrowest up. Each looks for the earlier ones with which it has the most inputs in common,
 * and those inputs become a gate that both use. The gates are edited as sets of wires, and built at the end. */
#include "circuit/passes/passes.h"
#include "circuit/passes/rewrite.h"

enum {
    RECENT_USERS = 16,  /* Of a wire, as many as are looked at. */
    WORK_PER_WIRE = 64, /* Past which the remaining gates stay as they are. */
    LEAST_NEW = 3,      /* Inputs of a new gate. Sharing two saves about what keeping the result costs. */
};

/* A node of the old circuit, or a new gate. */
typedef struct {
    uint32_t first, count; /* Its inputs, in `wires`. */
    uint32_t last_user[2]; /* By negation: a link, plus 1. */
    bool is_wanted[2];     /* By negation: it is an input of the current gate. */
    uint32_t overlap;      /* With the current gate, while that is counted. */
    fy_wire built;
    bool is_built;
} node;

/* A link may be out of date, so an overlap is only an estimate. */
typedef struct {
    uint32_t user, previous;
} user_link;

typedef struct {
    FY_VECTOR(node) nodes;
    FY_VECTOR(user_link) links;
    fy_u32_vector wires;
    fy_u64_vector candidates; /* The overlap in the high half and the gate in the low, so that they sort. */
    size_t work;
    bool failed;
} sharing;

static int compare_u64(const void *left, const void *right) {
    return (*(const uint64_t *)left > *(const uint64_t *)right) - (*(const uint64_t *)left < *(const uint64_t *)right);
}

static fy_wire *inputs_of(const sharing *self, uint32_t gate) {
    return self->wires.items + self->nodes.items[gate].first;
}

static bool *wanted(const sharing *self, fy_wire wire) {
    return &self->nodes.items[fy_wire_node(wire)].is_wanted[fy_wire_negated(wire)];
}

static void link_user(sharing *self, fy_wire wire, uint32_t user) {
    uint32_t *last = &self->nodes.items[fy_wire_node(wire)].last_user[fy_wire_negated(wire)];
    self->failed |= !FY_PUSH(&self->links, (user_link){user, *last});
    *last = self->failed ? 0 : (uint32_t)self->links.count;
}

static void link_inputs(sharing *self, uint32_t gate) {
    for (uint32_t i = 0; i < self->nodes.items[gate].count; i++)
        link_user(self, inputs_of(self, gate)[i], gate);
}

static void find_candidates(sharing *self, uint32_t gate) {
    node *nodes = self->nodes.items;
    fy_u64_vector *found = &self->candidates;
    found->count = 0;
    for (uint32_t i = 0; i < nodes[gate].count; i++) {
        fy_wire wire = inputs_of(self, gate)[i];
        uint32_t link = nodes[fy_wire_node(wire)].last_user[fy_wire_negated(wire)];
        for (int seen = 0; link && seen < RECENT_USERS; seen++, link = self->links.items[link - 1].previous) {
            uint32_t user = self->links.items[link - 1].user;
            if (nodes[user].overlap++ == 0)
                self->failed |= !FY_PUSH(found, user);
            self->work++;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        node *other = &nodes[found->items[i]];
        if (other->overlap >= FY_MIN(LEAST_NEW, other->count) && other->count > 1)
            found->items[kept++] = (uint64_t)other->overlap << 32 | found->items[i];
        other->overlap = 0;
    }
    found->count = kept;
    FY_SORT(found, compare_u64);
}

/* Moves the wanted inputs of a gate to the end, and returns how many there are. */
static uint32_t gather_wanted(sharing *self, uint32_t gate) {
    fy_wire *inputs = inputs_of(self, gate);
    uint32_t count = self->nodes.items[gate].count, others = 0;
    for (uint32_t i = 0; i < count; i++) {
        fy_wire input = inputs[i];
        if (!*wanted(self, input)) {
            inputs[i] = inputs[others];
            inputs[others++] = input;
        }
    }
    self->work += count;
    return count - others;
}

/* Makes the last `count` inputs of a gate a gate of their own, and returns it. */
static uint32_t split_off(sharing *self, uint32_t gate, uint32_t count) {
    uint32_t part = (uint32_t)self->nodes.count;
    if (!FY_RESERVE(&self->wires, self->wires.count + count) ||
        !FY_PUSH(&self->nodes, (node){.first = (uint32_t)self->wires.count, .count = count})) {
        self->failed = true;
        return gate;
    }
    uint32_t others = self->nodes.items[gate].count - count;
    for (uint32_t i = 0; i < count; i++)
        link_user(self, self->wires.items[self->wires.count++] = inputs_of(self, gate)[others + i], part);
    link_user(self, inputs_of(self, gate)[others] = fy_wire_of(part), gate);
    self->nodes.items[gate].count = others + 1;
    return part;
}

/* Takes what it can from the candidates, the best first. False if there was nothing. */
static bool share_once(sharing *self, uint32_t gate) {
    find_candidates(self, gate);
    uint32_t count = self->nodes.items[gate].count, kept = 0;
    for (uint32_t i = 0; i < count; i++)
        *wanted(self, inputs_of(self, gate)[i]) = true;
    uint64_t *candidates = self->candidates.items;
    size_t end = self->candidates.count, parts = end; /* The gates that were taken replace candidates, from the end. */
    for (size_t i = end; i-- > 0 && !self->failed;) {
        uint32_t other = (uint32_t)candidates[i], common = gather_wanted(self, other);
        bool whole = common == self->nodes.items[other].count;
        if (common < (whole ? 2 : LEAST_NEW))
            continue;
        uint32_t part = whole ? other : split_off(self, other, common);
        for (uint32_t j = 0; j < self->nodes.items[part].count; j++)
            *wanted(self, inputs_of(self, part)[j]) = false;
        candidates[--parts] = part;
    }
    fy_wire *inputs = inputs_of(self, gate);
    for (uint32_t i = 0; i < count; i++) {
        bool *is_left = wanted(self, inputs[i]);
        if (*is_left)
            inputs[kept++] = inputs[i];
        *is_left = false;
    }
    for (size_t i = parts; i < end && !self->failed; i++)
        inputs[kept++] = fy_wire_of(candidates[i]);
    self->nodes.items[gate].count = parts < end ? (uint32_t)fy_sort_unique_u32(inputs, kept) : kept;
    return parts < end && !self->failed;
}

static void share_all(sharing *self, const fy_rewrite *rewrite) {
    const fy_circuit *circuit = rewrite->old;
    fy_u64_vector order = {0}; /* The width in the high half and the gate in the low. */
    for (uint32_t gate = 0; gate < circuit->gates.count && !self->failed; gate++) {
        fy_gate old = circuit->gates.items[gate];
        self->nodes.items[gate] = (node){.first = old.index, .count = old.count};
        if (old.count > 2 && rewrite->uses[gate] > 0)
            self->failed = !FY_PUSH(&order, (uint64_t)old.count << 32 | gate);
        else if (rewrite->uses[gate] > 0) /* A pair has nothing to gain, but wider gates may use it. */
            link_inputs(self, gate);
    }
    FY_SORT(&order, compare_u64);
    for (size_t i = 0; i < order.count && !self->failed && self->work < WORK_PER_WIRE * circuit->inputs.count; i++) {
        uint32_t gate = (uint32_t)order.items[i];
        while (self->nodes.items[gate].count > 2 && share_once(self, gate))
            continue;
        link_inputs(self, gate);
    }
    free(order.items);
}

/* A gate may now use a later one, but only one that is made of its own old inputs, so the recursion is shallow. */
static fy_wire build(fy_rewrite *rewrite, uint32_t gate, void *context) {
    sharing *self = context;
    node *own = &self->nodes.items[gate];
    if (own->count == 0)
        return rewrite->wires[gate];
    if (!own->is_built) {
        size_t base = rewrite->builder.stack.count;
        for (uint32_t i = 0; i < own->count; i++) {
            fy_wire input = inputs_of(self, gate)[i];
            fy_push_wire(&rewrite->builder, build(rewrite, fy_wire_node(input), self) ^ fy_wire_negated(input));
        }
        own->is_built = true;
        own->built = fy_pop_and(&rewrite->builder, base);
    }
    return own->built;
}

bool fy_share(fy_circuit *circuit) {
    fy_rewrite rewrite;
    sharing self = {0};
    bool done = FY_RESIZE(&self.nodes, circuit->gates.count) && FY_ASSIGN(&self.wires, &circuit->inputs) &&
                fy_rewrite_start(&rewrite, circuit);
    if (done) {
        share_all(&self, &rewrite);
        rewrite.builder.failed |= self.failed;
        done = fy_rewrite_run(&rewrite, build, &self, circuit);
    }
    free(self.nodes.items);
    free(self.links.items);
    free(self.wires.items);
    free(self.candidates.items);
    return done;
}
