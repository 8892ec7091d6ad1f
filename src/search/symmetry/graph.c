/* Each cube of each condition is a vertex, joined to the atoms in it and to what it is a condition for. */
#include "search/symmetry/graph.h"

#include "base/hash.h"
#include "base/map.h"
#include "search/symmetry/covers.h"

enum { MOST_EDGES = 1 << 19, MOST_VISITS = 1 << 25 };

/* What a condition is for. Each goal comes after these. */
typedef enum { LEGAL, GAINED, LOST, TERMINAL, FIRST_GOAL } purpose;

/* A condition is shown by its cubes, by those of its negation if they are too many, and at last by what it reads. */
typedef enum { WHEN, UNLESS, READS, VIEW_COUNT } view;

/* The colours. An atom's conditions are joined to its port, which tells them from those that read it. */
enum { FACT, PORT, NEGATIONS, FIRST_ROLE };

typedef struct {
    const fy_circuit *circuit;
    const uint64_t *mask;
    fy_rule_graph *graph;
    fy_covers covers;
    fy_map negations; /* A vertex for each set of negated atoms, since many cubes have the same. */
    FY_VECTOR(fy_cover) family;
    size_t visits; /* Of wires, in finding what conditions read. */
    bool failed;
} builder;

static uint32_t add_vertex(builder *self, size_t colour) {
    self->failed |= !FY_PUSH(&self->graph->colours, (uint32_t)colour);
    return (uint32_t)self->graph->colours.count - 1;
}

static void join(builder *self, size_t from, size_t to) {
    self->failed |= !FY_PUSH(&self->graph->ends, (uint32_t)from) || !FY_PUSH(&self->graph->ends, (uint32_t)to);
}

static bool is_full(const builder *self) {
    return self->failed || self->graph->ends.count / 2 > MOST_EDGES || self->visits > MOST_VISITS;
}

/* `item` is the atom that the condition is for, unless that is an ending. */
static uint32_t add_condition(builder *self, size_t what, view how, size_t item) {
    uint32_t vertex = add_vertex(self, FIRST_ROLE + self->circuit->roles + VIEW_COUNT * what + how);
    if (what < TERMINAL)
        join(self, vertex, self->graph->atoms + item);
    return vertex;
}

static void join_cube(builder *self, uint32_t vertex, fy_cube cube) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < cube.length; i++)
        if (fy_wire_negated(cube.literals[i]))
            hash = fy_hash_mix(hash, cube.literals[i]) | 1;
        else
            join(self, vertex, fy_wire_node(cube.literals[i]) - 1);
    fy_map_entry *entry = hash ? fy_map_insert(&self->negations, hash) : NULL;
    self->failed |= hash && !entry;
    if (entry && entry->index == 0) {
        entry->index = add_vertex(self, NEGATIONS);
        for (uint32_t i = 0; i < cube.length; i++)
            if (fy_wire_negated(cube.literals[i]))
                join(self, entry->index, fy_wire_node(cube.literals[i]) - 1);
    }
    if (entry)
        join(self, vertex, entry->index);
}

static void join_inputs(builder *self, uint32_t vertex, fy_wire wire) {
    uint32_t *uses = FY_ALLOCATE(uint32_t, self->circuit->gates.count);
    self->visits += self->circuit->gates.count;
    self->failed |= !uses || !fy_count_uses(self->circuit, &wire, 1, uses);
    for (size_t atom = 0; !self->failed && atom < self->graph->atoms; atom++)
        if (uses[1 + atom] > 0)
            join(self, vertex, atom);
    free(uses);
}

static fy_wire wire_for(const fy_circuit *circuit, size_t what, size_t item) {
    if (what >= TERMINAL)
        return what == TERMINAL ? circuit->terminal : circuit->goals.items[what - FIRST_GOAL].holds;
    return fy_output_of(circuit, item) ^ (what == LOST);
}

/* Where a cover is cut short depends on the gates, so all those of one family are cut alike. True if none had to be. */
static bool add_covers(builder *self, size_t what, view how, size_t first, size_t end) {
    uint32_t too_long = FY_WHOLE_COVER;
    self->family.count = 0;
    for (size_t item = first; too_long > 0 && item < end; item++) {
        fy_wire given = what == GAINED || what == LOST ? fy_fact_wire(item) ^ (what == GAINED) : FY_HIGH;
        fy_cover cover = fy_cover_of(&self->covers, wire_for(self->circuit, what, item) ^ (how == UNLESS), given);
        too_long = FY_MIN(too_long, cover.too_long);
        self->failed |= self->covers.failed || !FY_PUSH(&self->family, cover);
    }
    for (size_t i = 0; i < self->family.count && !is_full(self); i++) {
        fy_cover cover = fy_shorter_than(self->family.items[i], too_long);
        for (uint32_t cube = 0; cube < cover.count; cube++)
            join_cube(self, add_condition(self, what, how, first + i), cover.cubes[cube]);
    }
    return too_long == FY_WHOLE_COVER;
}

static void add_family(builder *self, size_t what, size_t first, size_t end) {
    if (is_full(self) || add_covers(self, what, WHEN, first, end) || add_covers(self, what, UNLESS, first, end))
        return;
    for (size_t item = first; item < end && !is_full(self); item++)
        join_inputs(self, add_condition(self, what, READS, item), wire_for(self->circuit, what, item));
}

/* A family is the atoms of one relation, which the standard order keeps together. */
static bool are_related(const builder *self, size_t atom, size_t other) {
    const fy_term *left = fy_term_of(self->circuit, atom), *right = fy_term_of(self->circuit, other);
    return fy_functor(left) == fy_functor(right) && left->arity == right->arity &&
           self->graph->colours.items[atom] == self->graph->colours.items[other];
}

static void add_conditions(builder *self) {
    const fy_circuit *circuit = self->circuit;
    for (size_t end = self->graph->atoms, first; end > 0; end = first) {
        for (first = end - 1; first > 0 && are_related(self, first - 1, first);)
            first--;
        if (first >= circuit->facts.count) {
            add_family(self, LEGAL, first, end);
        } else if (!fy_is_masked(self->mask, first)) {
            add_family(self, GAINED, first, end);
            add_family(self, LOST, first, end);
        }
    }
    for (size_t what = TERMINAL; what < FIRST_GOAL + circuit->goals.count; what++)
        add_family(self, what, 0, 1);
}

bool fy_rule_graph_build(fy_rule_graph *graph, const fy_circuit *circuit, const uint64_t *mask) {
    size_t facts = circuit->facts.count;
    *graph = (fy_rule_graph){.atoms = fy_atom_count(circuit)};
    builder self = {circuit, mask, .graph = graph};
    self.failed = !fy_covers_start(&self.covers, circuit);
    for (size_t atom = 0; atom < facts; atom++)
        add_vertex(&self, fy_is_masked(mask, atom) ? UINT32_MAX - atom : FACT);
    for (size_t move = 0; move < circuit->moves.count; move++)
        add_vertex(&self, FIRST_ROLE + circuit->moves.items[move].role);
    for (size_t atom = 0; atom < graph->atoms; atom++)
        join(&self, atom, add_vertex(&self, PORT));
    if (!self.failed)
        add_conditions(&self);
    if (is_full(&self))
        fy_rule_graph_free(graph);
    fy_covers_free(&self.covers);
    fy_map_free(&self.negations);
    free(self.family.items);
    return !self.failed;
}

void fy_rule_graph_free(fy_rule_graph *graph) {
    free(graph->colours.items);
    free(graph->ends.items);
    *graph = (fy_rule_graph){0};
}
