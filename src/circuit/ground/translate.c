/* Turns a formula into gates, depth first. An edge back to a node that is still being translated is recursion in the
 * rules: it becomes a feedback, and the feedbacks of one strongly connected component make one loop. */
#include "circuit/ground/wiring.h"

#define UNSEEN 0U
#define FINISHED UINT32_MAX
#define NO_WIRE UINT32_MAX

typedef struct {
    uint32_t order; /* Of discovery, until its component is finished. */
    fy_wire wire;   /* While it is being translated: its feedback, if it has one. */
} mark;

typedef struct {
    uint32_t node, oldest_reached;
    size_t first_input, next_input; /* On the builder's stack, where conditions turn into wires one by one. */
    size_t first_feedback;
} visit;

typedef struct {
    const fy_formula *formula;
    fy_gate_builder *builder;
    uint8_t *uses; /* By node, up to 2. */
    mark *marks;
    uint32_t discovered, loops;
    FY_VECTOR(visit) path;
    fy_u32_vector unfinished, open_feedbacks, waiting;
} translation;

static void push(translation *self, fy_u32_vector *vector, uint32_t item) {
    self->builder->failed |= !FY_PUSH(vector, item);
}

static void count_use(translation *self, fy_condition condition) {
    uint32_t node = condition / 2;
    if (self->uses[node] < 2 && self->uses[node]++ == 0 && node > self->formula->inputs)
        push(self, &self->waiting, node);
}

static void count_uses(translation *self, const fy_u32_vector *roots) {
    for (size_t i = 0; i < roots->count; i++)
        count_use(self, roots->items[i]);
    while (self->waiting.count > 0) {
        fy_conjunction node = self->formula->nodes.items[self->waiting.items[--self->waiting.count]];
        count_use(self, node.left);
        count_use(self, node.right);
    }
}

/* Lists the node's inputs, looking through the conjunctions that only it uses. */
static void enter(translation *self, uint32_t node) {
    size_t base = self->builder->stack.count;
    self->marks[node] = (mark){++self->discovered, NO_WIRE};
    push(self, &self->unfinished, node);
    self->builder->failed |=
        !FY_PUSH(&self->path, (visit){node, self->discovered, base, base, self->open_feedbacks.count});
    for (push(self, &self->waiting, node); self->waiting.count > 0;) {
        fy_conjunction inner = self->formula->nodes.items[self->waiting.items[--self->waiting.count]];
        const fy_condition sides[] = {inner.left, inner.right};
        for (size_t i = 0; i < FY_COUNT(sides); i++) {
            if (sides[i] % 2 == 0 && sides[i] / 2 > self->formula->inputs && self->uses[sides[i] / 2] == 1)
                push(self, &self->waiting, sides[i] / 2);
            else
                fy_push_wire(self->builder, sides[i]);
        }
    }
}

/* A feedback carries whichever of the node and its negation starts false. */
static bool is_inverted(const translation *self, uint32_t node) {
    return self->formula->nodes.items[node].gathers_ways;
}

static fy_wire wire_for(translation *self, fy_condition condition) {
    uint32_t node = condition / 2;
    if (self->marks[node].wire == NO_WIRE) {
        push(self, &self->open_feedbacks, (uint32_t)self->builder->circuit->feedbacks.count);
        self->marks[node].wire = fy_add_feedback(self->builder, (fy_circuit_feedback){0}) ^ is_inverted(self, node);
    }
    return self->marks[node].wire ^ (condition % 2);
}

static void leave(translation *self) {
    fy_circuit *circuit = self->builder->circuit;
    visit done = self->path.items[--self->path.count];
    mark *own = &self->marks[done.node];
    fy_wire wire = fy_pop_and(self->builder, done.first_input);
    if (own->wire != NO_WIRE)
        circuit->feedbacks.items[circuit->gates.items[fy_wire_node(own->wire)].index].source =
            wire ^ is_inverted(self, done.node);
    own->wire = wire;

    if (done.oldest_reached < own->order) {
        visit *parent = &self->path.items[self->path.count - 1];
        parent->oldest_reached = FY_MIN(parent->oldest_reached, done.oldest_reached);
        return;
    }
    while (own->order != FINISHED)
        self->marks[self->unfinished.items[--self->unfinished.count]].order = FINISHED;
    self->loops += self->open_feedbacks.count > done.first_feedback;
    while (self->open_feedbacks.count > done.first_feedback)
        circuit->feedbacks.items[self->open_feedbacks.items[--self->open_feedbacks.count]].loop = self->loops;
}

static void translate_from(translation *self, uint32_t root) {
    for (enter(self, root); self->path.count > 0 && !self->builder->failed;) {
        visit *current = &self->path.items[self->path.count - 1];
        if (current->next_input == self->builder->stack.count) {
            leave(self);
            continue;
        }
        fy_condition input = self->builder->stack.items[current->next_input];
        if (self->marks[input / 2].order == UNSEEN) {
            enter(self, input / 2);
            continue;
        }
        current->oldest_reached = FY_MIN(current->oldest_reached, self->marks[input / 2].order);
        self->builder->stack.items[current->next_input++] = wire_for(self, input);
    }
}

void fy_translate(const fy_formula *formula, const fy_wire *inputs, fy_u32_vector *conditions,
                  fy_gate_builder *builder) {
    translation self = {formula, builder, .uses = FY_ALLOCATE(uint8_t, formula->nodes.count),
                        .marks = FY_ALLOCATE(mark, formula->nodes.count)};
    builder->failed |= !self.uses || !self.marks;
    if (!builder->failed) {
        for (size_t node = 0; node <= formula->inputs; node++)
            self.marks[node] = (mark){FINISHED, node ? inputs[node - 1] : FY_LOW};
        count_uses(&self, conditions);
        for (size_t i = 0; i < conditions->count && !builder->failed; i++) {
            fy_wire *output = &conditions->items[i];
            if (self.marks[*output / 2].order == UNSEEN)
                translate_from(&self, *output / 2);
            *output = wire_for(&self, *output);
        }
    }
    free(self.uses);
    free(self.marks);
    free(self.path.items);
    free(self.unfinished.items);
    free(self.open_feedbacks.items);
    free(self.waiting.items);
}

bool fy_translate_alone(const fy_formula *formula, size_t facts, fy_u32_vector *conditions, fy_circuit *circuit) {
    fy_wire *inputs = FY_ALLOCATE(fy_wire, formula->inputs);
    bool built = inputs && FY_RESIZE(&circuit->facts, facts) && FY_RESIZE(&circuit->moves, formula->inputs - facts);
    if (built) {
        fy_gate_builder builder;
        for (size_t i = 0; i < formula->inputs; i++)
            inputs[i] = fy_wire_of(1 + i);
        fy_start_building(&builder, circuit);
        fy_translate(formula, inputs, conditions, &builder);
        built = fy_finish_building(&builder);
    }
    free(inputs);
    return built;
}
