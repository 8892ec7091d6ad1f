/* States from random play, for guesses about a game. */
#ifndef FY_SEARCH_CORE_SAMPLE_H
#define FY_SEARCH_CORE_SAMPLE_H

#include "game/engine.h"

/* Replaces *states by those of some games that are played side by side from the root: by ply, then game. A game that
 * ends begins again, as all do if one passes the horizon. They are the same on every run. */
fy_status fy_sample_states(const fy_engine *engine, const uint64_t *root, size_t games, size_t plies,
                           const fy_budget *budget, fy_u64_vector *states, fy_error *error);

#define FY_NOT_PLAYED UINT32_MAX

/* The same, and replaces *moves by those that are played in each state, by role. */
fy_status fy_sample_play(const fy_engine *engine, const uint64_t *root, size_t games, size_t plies,
                         const fy_budget *budget, fy_u64_vector *states, fy_u32_vector *moves, fy_error *error);

#endif
