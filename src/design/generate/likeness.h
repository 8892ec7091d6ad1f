/* Which positions would seem the same level to a player. Nothing that is proven rests on this. */
#ifndef FY_DESIGN_GENERATE_LIKENESS_H
#define FY_DESIGN_GENERATE_LIKENESS_H

#include "base/hash.h"
#include "search/core/relevance.h"
#include "search/symmetry/symmetry.h"

/* It must stay where it is. */
typedef struct {
    fy_relevance relevance;
    const fy_term *counter; /* The name of the facts that only count the moves, or NULL. The owner sets it. */
    fy_map seen;
    fy_term_vector essence;

    /* Its own, since a search may replace the engine that it runs on. */
    fy_engine *engine;
    fy_symmetry symmetry;
    fy_reducer *reducer; /* NULL unless symmetries are told. */
    uint64_t *state;
    bool escaped; /* Some position lay beyond that engine, and so was not reduced. */
} fy_likeness;

/* Free *likeness whatever the result. */
fy_status fy_likeness_start(fy_likeness *likeness, const fy_game *game, fy_error *error);
/* From now on symmetric positions are alike too, if the game has a circuit. A spent budget is no failure. */
fy_status fy_likeness_add_symmetries(fy_likeness *likeness, const fy_game *game, fy_engine_options options,
                                     fy_error *error);
void fy_likeness_free(fy_likeness *likeness);

/* Sets *fresh to whether no position like this one, whose facts are in the standard order, has been seen yet. */
fy_status fy_likeness_see(fy_likeness *likeness, const fy_term_vector *facts, bool *fresh, fy_error *error);

/* For a map of the positions of one game. */
static inline uint64_t fy_position_key(const fy_term_vector *facts) {
    uint64_t hash = 0;
    for (size_t i = 0; i < facts->count; i++)
        hash = fy_hash_mix(hash, facts->items[i]->id);
    return hash | 1;
}

#endif
