#include "batch/pieces.h"

#include "eval/places.h"

static const fy_term *blank(const void *terms, const fy_term *place) {
    (void)place;
    return fy_atom((fy_terms *)terms, "_");
}

static const fy_term *with_blanks(fy_terms *terms, const fy_term *piece) {
    return fy_fill_places(terms, piece, blank, terms);
}

static const fy_term *name_filling(fy_terms *terms, const fy_map *wholes, const fy_term *filling) {
    const fy_term *place = fy_filled_place(filling), *path = fy_nil(terms);
    for (; fy_is_place(place); place = fy_place_parent(place))
        path = fy_cons(terms, fy_integer(terms, (int64_t)place->args[1]->variable + 1), path);
    const fy_map_entry *whole = fy_map_find(wholes, FY_KEY(place));
    const fy_term *args[] = {whole ? whole->pointer : place, path, with_blanks(terms, fy_filled_symbol(filling))};
    return fy_compound(terms, fy_atom(terms, "part"), FY_COUNT(args), args);
}

bool fy_name_pieces(fy_terms *terms, const fy_term_vector *facts, fy_term_vector *names) {
    fy_map wholes = {0}; /* By the parent of their places. */
    bool room = FY_ASSIGN(names, facts);
    for (size_t i = 0; room && i < facts->count; i++) {
        if (facts->items[i]->ground || fy_is_filling_fact(facts->items[i]))
            continue;
        fy_map_entry *entry = fy_map_insert(&wholes, FY_KEY(fy_place_parent(fy_first_place(facts->items[i]))));
        names->items[i] = with_blanks(terms, facts->items[i]);
        room = entry && names->items[i];
        if (room)
            entry->pointer = (void *)names->items[i];
    }
    for (size_t i = 0; room && i < facts->count; i++) {
        if (fy_is_filling_fact(facts->items[i]))
            names->items[i] = name_filling(terms, &wholes, facts->items[i]);
        room = names->items[i] != NULL;
    }
    fy_map_free(&wholes);
    return room;
}
