#include "search/player/best_line.h"

#include "base/hash.h"
#include "game/position.h"

static uint64_t key_of(const fy_term_vector *facts) {
    uint64_t hash = 0;
    for (size_t i = 0; i < facts->count; i++)
        hash = fy_hash_mix(hash, facts->items[i]->id);
    return hash | 1;
}

/* If the line passes a position twice, the later move stands, which cuts out the loop. */
static fy_status walk(fy_itinerary *itinerary, fy_position *position, const fy_term_vector *facts,
                      const fy_solution *solution, fy_error *error) {
    FY_TRY(fy_position_set(position, facts, error));
    for (size_t ply = 0; ply < solution->length; ply++) {
        fy_map_entry *entry = fy_map_insert(&itinerary->moves, key_of(&position->facts));
        if (!entry)
            return fy_out_of_memory(error);
        entry->index = solution->lines.items[ply]->id;
        FY_TRY(fy_position_play(position, solution->lines.items + ply, error));
    }
    return FY_OK;
}

fy_status fy_itinerary_adopt(fy_itinerary *itinerary, const fy_game *game, const fy_term_vector *facts,
                             const fy_solution *solution, fy_error *error) {
    fy_map_clear(&itinerary->moves);
    itinerary->terms = game->terms;
    itinerary->goal = solution->goals.items[0];
    itinerary->proven = solution->proven;
    fy_position position;
    fy_status status = fy_position_start(&position, game) ? walk(itinerary, &position, facts, solution, error)
                                                          : fy_out_of_memory(error);
    fy_position_free(&position);
    return status;
}

const fy_term *fy_itinerary_move(const fy_itinerary *itinerary, const fy_term_vector *facts) {
    const fy_map_entry *entry = fy_map_find(&itinerary->moves, key_of(facts));
    return entry ? fy_term_by_id(itinerary->terms, (uint32_t)entry->index) : NULL;
}

void fy_itinerary_free(fy_itinerary *itinerary) {
    fy_map_free(&itinerary->moves);
}
