#include "search/bounds/place_groups.h"

#include "eval/places.h"

typedef struct {
    const fy_circuit *circuit;
    fy_invariants *suggested;
    fy_map firsts; /* By place: its first filling, from 1. The standard order keeps the others after it. */
} lister;

/* The symbol that a fact puts in this place, or NULL. */
static const fy_term *symbol_in(const lister *self, const fy_term *place, size_t fact) {
    const fy_term *term = fact < self->circuit->facts.count ? self->circuit->facts.items[fact].term : NULL;
    return term && fy_is_filling_fact(term) && fy_filled_place(term) == place ? fy_filled_symbol(term) : NULL;
}

/* SIZE_MAX if there is none. */
static size_t first_filling(const lister *self, const fy_term *place) {
    const fy_map_entry *first = fy_map_find(&self->firsts, FY_KEY(place));
    return first ? first->index - 1 : SIZE_MAX;
}

/* Whether the circuit lacks the parts of one of a place's fillings. That is where a list is cut off. */
static bool is_cut_off(const lister *self, const fy_term *place) {
    const fy_term *symbol;
    for (size_t fact = first_filling(self, place); (symbol = symbol_in(self, place, fact)); fact++)
        if (symbol->arity > 0 && first_filling(self, symbol->args[0]) == SIZE_MAX)
            return true;
    return false;
}

static fy_u32_vector *add_group(lister *self) {
    bool room = FY_PUSH(&self->suggested->groups, (fy_fact_group){.least = 1, .most = 1});
    return room ? &self->suggested->groups.items[self->suggested->groups.count - 1].facts : NULL;
}

/* A place's fillings with at most so many arguments, and each way in which its fact ends before that place. */
static bool add_place(lister *self, const fy_term *place, uint32_t arity) {
    fy_u32_vector *facts = add_group(self);
    if (!facts)
        return false;
    for (const fy_term *symbol; fy_is_place(place); place = fy_place_parent(place)) {
        for (size_t fact = first_filling(self, place); (symbol = symbol_in(self, place, fact)); fact++)
            if (symbol->arity <= arity && !FY_PUSH(facts, (uint32_t)fact))
                return false;
        arity = place->args[1]->variable;
    }
    fy_sort_unique_u32(facts->items, facts->count);
    return true;
}

/* A split fact is always there, each place has one filling, and a list ends before it is cut off or a place sooner. */
static bool add_piece(lister *self, uint32_t fact) {
    const fy_term *piece = self->circuit->facts.items[fact].term;
    if (!fy_is_filling_fact(piece)) {
        fy_u32_vector *facts = add_group(self);
        return facts && FY_PUSH(facts, fact);
    }
    const fy_term *place = fy_filled_place(piece);
    if (first_filling(self, place) != fact)
        return true;
    if (!add_place(self, place, UINT32_MAX))
        return false;
    return !is_cut_off(self, place) || (add_place(self, place, 0) && add_place(self, fy_place_parent(place), 0));
}

bool fy_suggest_place_groups(const fy_circuit *circuit, fy_invariants *suggested) {
    lister self = {circuit, .suggested = suggested};
    bool room = true;
    for (size_t fact = circuit->facts.count; room && fact-- > 0;) {
        const fy_term *piece = circuit->facts.items[fact].term;
        if (!fy_is_filling_fact(piece))
            continue;
        fy_map_entry *first = fy_map_insert(&self.firsts, FY_KEY(fy_filled_place(piece)));
        if ((room = first != NULL))
            first->index = fact + 1;
    }
    for (uint32_t fact = 0; room && fact < circuit->facts.count; fact++)
        room = circuit->facts.items[fact].term->ground || add_piece(&self, fact);
    fy_map_free(&self.firsts);
    return room;
}
