#include "search/symmetry/covers.h"

#include "base/hash.h"

/* Guesses, meant to keep an adder or a search for paths from taking long. */
enum {
    FEW_CUBES = 48, /* A product, or a round of a loop, may come to this many however few went in. */
    MOST_PAIRS = 512,
    MOST_CUBES = 4096,
    MOST_WORK = 1 << 24, /* In literals and comparisons of cubes. */
    FRAME_DEPTH = 3,     /* Of the gates in which a fact's frame rule is looked for. */
};

static const fy_cube empty_cube = {0};
static const fy_cover always = {&empty_cube, 1, FY_WHOLE_COVER}, never = {NULL, 0, FY_WHOLE_COVER}, unknown = {0};

static bool is_never(fy_cover cover) {
    return cover.count == 0 && cover.too_long == FY_WHOLE_COVER;
}

static bool is_always(fy_cover cover) {
    return cover.count > 0 && cover.cubes[0].length == 0;
}

fy_cover fy_shorter_than(fy_cover cover, uint32_t length) {
    cover.too_long = FY_MIN(cover.too_long, length);
    while (cover.count > 0 && cover.cubes[cover.count - 1].length >= length)
        cover.count--;
    return cover;
}

/* Adds the product of `self->literals` to the cubes, unless it is a contradiction. */
static void add_cube(fy_covers *self, uint32_t too_long) {
    fy_wire *literals = self->literals.items;
    self->work_left -= (int64_t)self->literals.count;
    fy_cube cube = {.length = (uint32_t)fy_sort_unique_u32(literals, self->literals.count)};
    self->literals.count = 0;
    for (uint32_t i = 0; i < cube.length; i++) {
        if (cube.length >= too_long || (i > 0 && literals[i] == fy_not(literals[i - 1])))
            return;
        cube.signature |= (uint64_t)1 << fy_hash_mix(0, literals[i]) % 64;
    }
    cube.literals = cube.length ? fy_arena_copy(&self->arena, literals, cube.length, sizeof *literals) : NULL;
    self->failed |= (cube.length && !cube.literals) || !FY_PUSH(&self->cubes, cube);
}

static void add_literals(fy_covers *self, fy_cube cube) {
    self->failed |= cube.length > 0 && !FY_APPEND(&self->literals, cube.literals, cube.length);
}

static bool is_within(fy_cube inner, fy_cube outer) {
    if (inner.signature & ~outer.signature)
        return false;
    uint32_t found = 0;
    for (uint32_t i = 0; i < outer.length && found < inner.length && outer.literals[i] <= inner.literals[found]; i++)
        found += outer.literals[i] == inner.literals[found];
    return found == inner.length;
}

static int compare_cubes(const void *left, const void *right) {
    const fy_cube *a = left, *b = right;
    if (a->length != b->length || a->length == 0)
        return (a->length > b->length) - (a->length < b->length);
    return memcmp(a->literals, b->literals, a->length * sizeof *a->literals);
}

/* Makes a cover of at most `most` of `self->cubes`, and empties those. */
static fy_cover absorb(fy_covers *self, uint32_t too_long, size_t most) {
    fy_cube *cubes = self->cubes.items;
    size_t count = self->failed ? 0 : self->cubes.count;
    uint32_t kept = 0, shorter = 0;
    self->cubes.count = 0;
    self->work_left -= 8 * (int64_t)count;
    fy_sort(cubes, count, sizeof *cubes, compare_cubes);
    for (size_t i = 0; i < count && cubes[i].length < too_long; i++) {
        while (shorter < kept && cubes[shorter].length < cubes[i].length)
            shorter++;
        bool absorbed = kept > 0 && compare_cubes(&cubes[kept - 1], &cubes[i]) == 0;
        for (uint32_t other = 0; !absorbed && other < shorter; other++)
            absorbed = is_within(cubes[other], cubes[i]);
        self->work_left -= shorter / 4;
        if (!absorbed && kept == most)
            too_long = cubes[i].length;
        else if (!absorbed)
            cubes[kept++] = cubes[i];
    }
    fy_cover cover = {kept ? fy_arena_copy(&self->arena, cubes, kept, sizeof *cubes) : NULL, kept, too_long};
    self->failed |= kept && !cover.cubes;
    return self->failed ? unknown : fy_shorter_than(cover, too_long);
}

static fy_cover multiply(fy_covers *self, fy_cover left, fy_cover right) {
    for (uint32_t too_long = FY_MIN(left.too_long, right.too_long);;) {
        left = fy_shorter_than(left, too_long);
        right = fy_shorter_than(right, too_long);
        if (left.count * right.count <= MOST_PAIRS + left.count + right.count)
            break;
        too_long = FY_MAX(left.cubes[left.count - 1].length, right.cubes[right.count - 1].length);
    }
    for (uint32_t i = 0; i < left.count; i++)
        for (uint32_t j = 0; j < right.count; j++) {
            add_literals(self, left.cubes[i]);
            add_literals(self, right.cubes[j]);
            add_cube(self, left.too_long);
        }
    return absorb(self, left.too_long, FY_MIN(FY_MAX(FEW_CUBES, left.count + right.count), MOST_CUBES));
}

/* Those of one cube go first, all at once, since a gate may have thousands. */
static fy_cover product(fy_covers *self, const fy_cover *factors, size_t count) {
    uint32_t too_long = FY_WHOLE_COVER;
    for (size_t i = 0; i < count; i++) {
        if (is_never(factors[i]))
            return never;
        too_long = FY_MIN(too_long, factors[i].too_long);
    }
    for (size_t i = 0; i < count; i++)
        if (factors[i].count == 1)
            add_literals(self, factors[i].cubes[0]);
    add_cube(self, too_long);
    fy_cover result = absorb(self, too_long, 1);
    for (size_t i = 0; i < count && result.count > 0; i++)
        if (factors[i].count != 1)
            result = self->work_left < 0 ? unknown : multiply(self, result, factors[i]);
    return result;
}

static fy_cover sum(fy_covers *self, const fy_cover *terms, size_t count) {
    uint32_t too_long = FY_WHOLE_COVER;
    for (size_t i = 0; i < count; i++) {
        if (is_always(terms[i]))
            return always;
        too_long = FY_MIN(too_long, terms[i].too_long);
    }
    for (size_t i = 0; i < count && self->work_left >= 0; i++) {
        fy_cover term = fy_shorter_than(terms[i], too_long);
        self->work_left -= term.count;
        self->failed |= term.count > 0 && !FY_APPEND(&self->cubes, term.cubes, term.count);
    }
    return absorb(self, self->work_left < 0 ? 0 : too_long, MOST_CUBES);
}

static void push(fy_covers *self, fy_cover operand) {
    self->failed |= !FY_PUSH(&self->operands, operand);
}

/* Takes the operands from `base` on off their stack. */
static fy_cover combine(fy_covers *self, size_t base, bool as_sum) {
    size_t count = self->operands.count - base;
    self->operands.count = base;
    self->work_left -= (int64_t)count;
    if (self->failed || self->work_left < 0)
        return unknown;
    return (as_sum ? sum : product)(self, self->operands.items + base, count);
}

/* Only the rise of a loop from nothing is followed, so what needs it to stay low is unknown. */
static bool feed_back(fy_covers *self, fy_wire wire, fy_wire source) {
    fy_cover old = self->by_wire[wire], new = fy_shorter_than(self->by_wire[source], old.too_long);
    if (new.count > FEW_CUBES)
        new = fy_shorter_than(new, new.cubes[FEW_CUBES].length);
    bool changed = new.count != old.count || new.too_long != old.too_long;
    for (uint32_t i = 0; !changed && i < new.count; i++)
        changed = compare_cubes(&new.cubes[i], &old.cubes[i]) != 0;
    self->by_wire[wire] = new;
    return changed;
}

static bool visit(void *context, fy_wire wire, bool in_loop) {
    fy_covers *self = context;
    const fy_circuit *circuit = self->walk.circuit;
    fy_gate gate = circuit->gates.items[fy_wire_node(wire)];
    bool negated = fy_wire_negated(wire);
    size_t base = self->operands.count;
    (void)in_loop;
    if (gate.kind == FY_GATE_FEEDBACK)
        return feed_back(self, wire, circuit->feedbacks.items[gate.index].source ^ negated);
    if (gate.kind == FY_GATE_AND) {
        for (uint32_t i = 0; i < gate.count; i++)
            push(self, self->by_wire[fy_gate_inputs(circuit, gate)[i] ^ negated]);
        self->by_wire[wire] = combine(self, base, negated);
    } else if (gate.kind != FY_GATE_FALSE) {
        add_literals(self, (fy_cube){&wire, .length = 1});
        add_cube(self, FY_WHOLE_COVER);
        self->by_wire[wire] = absorb(self, FY_WHOLE_COVER, 1);
    }
    return false;
}

static fy_cover look_up(fy_covers *self, fy_wire wire) {
    self->failed |= !fy_walk_to(&self->walk, wire);
    return self->failed ? unknown : self->by_wire[wire];
}

static bool reads(fy_covers *self, fy_wire wire, uint32_t node, unsigned depth) {
    fy_gate gate = self->walk.circuit->gates.items[fy_wire_node(wire)];
    bool found = fy_wire_node(wire) == node;
    for (uint32_t i = 0; !found && depth > 0 && i < gate.count && --self->work_left > 0; i++)
        found = reads(self, fy_gate_inputs(self->walk.circuit, gate)[i], node, depth - 1);
    return found;
}

/* Putting the fact's value in near the top spares multiplying out all the ways in which it may stay as it is. */
static fy_cover cofactor(fy_covers *self, fy_wire wire, fy_wire given, unsigned depth) {
    if (fy_wire_node(wire) == fy_wire_node(given))
        return wire == given ? always : never;
    if (!reads(self, wire, fy_wire_node(given), depth))
        return look_up(self, wire);
    const fy_circuit *circuit = self->walk.circuit;
    fy_gate gate = circuit->gates.items[fy_wire_node(wire)];
    bool negated = fy_wire_negated(wire), settled = false;
    size_t base = self->operands.count;
    for (uint32_t i = 0; !settled && i < gate.count; i++) {
        fy_cover operand = cofactor(self, fy_gate_inputs(circuit, gate)[i] ^ negated, given, depth - 1);
        settled = negated ? is_always(operand) : is_never(operand);
        push(self, operand);
    }
    return combine(self, base, negated);
}

fy_cover fy_cover_of(fy_covers *covers, fy_wire wire, fy_wire given) {
    if (given == FY_HIGH)
        return look_up(covers, wire);
    push(covers, cofactor(covers, wire, given, FRAME_DEPTH));
    push(covers, look_up(covers, given));
    return combine(covers, 0, false);
}

bool fy_covers_start(fy_covers *covers, const fy_circuit *circuit) {
    *covers = (fy_covers){.walk = {circuit, visit, covers, .signs = true},
                          .by_wire = FY_ALLOCATE(fy_cover, 2 * circuit->gates.count),
                          .work_left = MOST_WORK};
    if (!covers->by_wire)
        return false;
    for (size_t node = 0; node < circuit->gates.count; node++)
        covers->by_wire[fy_wire_of(node)] = never;
    covers->by_wire[FY_HIGH] = always;
    return true;
}

void fy_covers_free(fy_covers *covers) {
    fy_walk_free(&covers->walk);
    fy_arena_free(&covers->arena);
    free(covers->by_wire);
    free(covers->operands.items);
    free(covers->cubes.items);
    free(covers->literals.items);
}
