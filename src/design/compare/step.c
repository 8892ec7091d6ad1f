#include "design/compare/step.h"

#include "base/hash.h"
#include "search/bounds/encode.h"
#include "search/core/states.h"

#define NO_WIRE UINT32_MAX

static fy_status refuse(fy_error *error) {
    return fy_fail(error, FY_LIMIT, FY_NOWHERE, "the circuits cannot be compared");
}

fy_status fy_step_start(fy_step *step, fy_comparer *comparer, fy_error *error) {
    *step = (fy_step){0};
    for (size_t side = 0; side < FY_SIDES; side++) {
        const fy_engine *engine = comparer->engines[side];
        if (!engine->circuit || engine->game->has_percepts) /* A circuit has no gates for those. */
            return refuse(error);
        step->first[side] = step->count;
        step->count += engine->circuit->facts.count;
    }
    FY_TRY(fy_product_start(&step->product, comparer, error));
    uint32_t **arrays[] = {&step->classes, &step->initial,       &step->facts,
                           &step->changed, &step->class_changed, &step->offshoots};
    for (size_t i = 0; i < FY_COUNT(arrays); i++)
        FY_NEED(*arrays[i] = FY_ALLOCATE(uint32_t, step->count + 1), error);
    for (size_t side = 0; side < FY_SIDES; side++)
        for (size_t i = 0; i < step->product.circuits[side]->facts.count; i++)
            step->initial[step->first[side] + i] = fy_bit(comparer->engines[side]->start, i) ? FY_HIGH : FY_LOW;
    FY_TRY(fy_product_reset(&step->product, 0, error));
    FY_TRY(fy_product_copy(&step->product, step->initial, false, error));
    fy_wire disagreement = fy_product_disagreement(&step->product);
    FY_NEED(!step->product.builder.failed, error);
    return disagreement == FY_LOW ? FY_OK : refuse(error);
}

void fy_step_free(fy_step *step) {
    fy_product_free(&step->product);
    free(step->classes);
    free(step->initial);
    free(step->facts);
    free(step->changed);
    free(step->class_changed);
    free(step->offshoots);
}

/* Random play may not have run on this circuit. */
static uint64_t history_of(const fy_step *self, size_t side, size_t fact) {
    const fy_u64_vector *histories = &self->product.comparer->histories[side];
    return histories->count == self->product.circuits[side]->facts.count ? histories->items[fact] : 0;
}

/* `sides` gains a bit for each side that has a fact of some history and name. */
static fy_status key_facts(fy_step *self, bool by_name, fy_map *sides, uint64_t *keys, fy_error *error) {
    for (size_t side = 0; side < FY_SIDES; side++) {
        for (size_t i = 0; i < self->product.circuits[side]->facts.count; i++) {
            const fy_term *fact = self->product.circuits[side]->facts.items[i].term;
            const fy_term *name = fy_common_name(&self->product.comparer->names, side, fact);
            FY_NEED(name, error);
            uint64_t key = fy_hash_mix(history_of(self, side, i), name->id) | 1;
            fy_map_entry *entry = fy_map_insert(sides, key);
            FY_NEED(entry, error);
            entry->index |= (size_t)1 << side;
            keys[self->first[side] + i] = key;
        }
    }
    for (size_t side = 0; side < FY_SIDES; side++) {
        for (size_t i = 0; i < self->product.circuits[side]->facts.count; i++) {
            uint64_t *key = &keys[self->first[side] + i];
            if (!by_name || fy_map_find(sides, *key)->index != (1 << FY_SIDES) - 1)
                *key = history_of(self, side, i);
        }
    }
    return FY_OK;
}

static fy_status number_classes(fy_step *self, const uint64_t *keys, fy_map *numbers, fy_error *error) {
    self->class_count = 1;
    for (size_t fact = 0; fact < self->count; fact++) {
        self->classes[fact] = 0;
        if (keys[fact] == 0)
            continue;
        fy_map_entry *entry = fy_map_insert(numbers, keys[fact]);
        FY_NEED(entry, error);
        if (entry->index == 0)
            entry->index = self->class_count++;
        self->classes[fact] = (uint32_t)entry->index;
    }
    return FY_OK;
}

fy_status fy_step_guess_classes(fy_step *step, bool by_name, fy_error *error) {
    fy_map sides = {0}, numbers = {0};
    uint64_t *keys = FY_ALLOCATE(uint64_t, step->count);
    fy_status status = keys ? key_facts(step, by_name, &sides, keys, error) : fy_out_of_memory(error);
    if (status == FY_OK)
        status = number_classes(step, keys, &numbers, error);
    fy_map_free(&sides);
    fy_map_free(&numbers);
    free(keys);
    return status;
}

fy_wire fy_step_fact(const fy_step *step, size_t fact) {
    return (step->classes[fact] ? fy_fact_wire(step->classes[fact]) : FY_LOW) ^ step->initial[fact];
}

/* High if the move parts a class. A class's first fact speaks for it. */
static fy_wire parting(fy_step *self) {
    fy_product *product = &self->product;
    fy_wire any = FY_LOW;
    for (size_t i = 0; i < self->class_count; i++)
        self->class_changed[i] = i == 0 ? FY_LOW : NO_WIRE;
    for (size_t side = 0, fact = 0; side < FY_SIDES; side++) {
        const fy_circuit *circuit = product->circuits[side];
        for (size_t i = 0; i < circuit->facts.count; i++, fact++) {
            fy_wire *leader = &self->class_changed[self->classes[fact]];
            self->changed[fact] = fy_product_wire(product, side, circuit->facts.items[i].next) ^ self->initial[fact];
            if (*leader == NO_WIRE)
                *leader = self->changed[fact];
            any = fy_product_either(product, any, fy_product_differ(product, *leader, self->changed[fact]));
        }
    }
    return any;
}

fy_status fy_step_build(fy_step *step, fy_error *error) {
    fy_product *product = &step->product;
    const fy_circuit *older = product->circuits[FY_OLD_SIDE];
    FY_TRY(fy_product_reset(product, step->class_count, error));
    for (size_t fact = 0; fact < step->count; fact++)
        step->facts[fact] = fy_step_fact(step, fact);
    FY_TRY(fy_product_copy(product, step->facts, true, error));
    product->joint.terminal = fy_product_wire(product, FY_OLD_SIDE, older->terminal);
    for (size_t i = 0; i < older->moves.count; i++)
        product->joint.moves.items[i].legal = fy_product_wire(product, FY_OLD_SIDE, older->moves.items[i].legal);
    step->disagreement = fy_product_disagreement(product);
    step->escape = fy_product_escapes(product, FY_CONE_NEXT);
    step->failure = fy_product_either(product, step->escape, parting(step));
    if (step->disagreement != FY_LOW) { /* Otherwise they agree in any state that keeps the claim. */
        for (size_t fact = 0; fact < step->count; fact++)
            step->facts[fact] = step->class_changed[step->classes[fact]] ^ step->initial[fact];
        FY_TRY(fy_product_copy(product, step->facts, false, error));
        step->escape = fy_product_either(product, step->escape, fy_product_state_escapes(product));
        step->failure = fy_product_either(product, step->failure, fy_product_disagreement(product));
    }
    FY_NEED(!product->builder.failed, error);
    return FY_OK;
}

bool fy_step_split_classes(fy_step *step, const fy_sat *sat, const fy_wire *literals) {
    size_t before = step->class_count;
    memset(step->offshoots, 0, before * sizeof *step->offshoots);
    for (size_t fact = 0; fact < step->count; fact++) {
        uint32_t own = step->classes[fact];
        if (fy_sat_value(sat, fy_literal_of(literals, step->changed[fact])) ==
            fy_sat_value(sat, fy_literal_of(literals, step->class_changed[own])))
            continue;
        if (step->offshoots[own] == 0)
            step->offshoots[own] = (uint32_t)step->class_count++;
        step->classes[fact] = step->offshoots[own];
    }
    return step->class_count > before;
}
