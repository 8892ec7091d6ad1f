/* Engines for a player on the clock. The circuit is built on a thread of its own, for as many moves as that takes, and
 * the evaluator stands in until it is ready. */
#ifndef FY_GAME_ENGINE_CACHE_H
#define FY_GAME_ENGINE_CACHE_H

#include "game/engine.h"

typedef struct fy_engine_cache fy_engine_cache;

/* `start` may be NULL, and is copied. NULL when memory runs out. */
fy_engine_cache *fy_engine_cache_new(const fy_game *game, fy_engine_kind kind, const fy_term_vector *start);
void fy_engine_cache_free(fy_engine_cache *engines); /* Stops any building. */

/* Waits for the circuit until `patience` is spent, and gives the best engine there is, which the cache owns. FY_LIMIT
 * if a circuit was demanded and cannot be built. */
fy_status fy_engine_cache_get(fy_engine_cache *engines, const fy_budget *patience, fy_engine **engine, fy_error *error);

/* Takes back an engine that has no machines left, and will give another in its place: a circuit with a farther
 * horizon, or an evaluator that has forgotten its states. */
void fy_engine_cache_renew(fy_engine_cache *engines, const fy_engine *engine);

#endif
