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
static fy_status walk(fy_best_line *best_line, fy_position *position, const fy_term_vector *facts,
                      const fy_solution *solution, fy_error *error) {
    FY_TRY(fy_position_set(position, facts, error));
    for (size_t ply = 0; ply < solution->length; ply++) {
        fy_map_entry *entry = fy_map_insert(&best_line->moves, key_of(&position->facts));
        FY_NEED(entry, error);
        entry->index = solution->lines.items[ply]->id;
        FY_TRY(fy_position_play(position, solution->lines.items + ply, error));
    }
    return FY_OK;
}

fy_status fy_best_line_adopt(fy_best_line *best_line, const fy_game *game, const fy_term_vector *facts,
                             const fy_solution *solution, fy_error *error) {
    fy_map_clear(&best_line->moves);
    best_line->terms = game->terms;
    best_line->goal = solution->goals.items[0];
    best_line->proven = solution->proven;
    fy_position position;
    fy_status status = fy_position_start(&position, game) ? walk(best_line, &position, facts, solution, error)
                                                          : fy_out_of_memory(error);
    fy_position_free(&position);
    return status;
}

const fy_term *fy_best_line_move(const fy_best_line *best_line, const fy_term_vector *facts) {
    const fy_map_entry *entry = fy_map_find(&best_line->moves, key_of(facts));
    return entry ? fy_term_by_id(best_line->terms, (uint32_t)entry->index) : NULL;
}

void fy_best_line_free(fy_best_line *best_line) {
    fy_map_free(&best_line->moves);
}
