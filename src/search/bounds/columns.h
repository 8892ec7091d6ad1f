/* A sample of random play on a circuit, by fact and by move. */
#ifndef FY_SEARCH_BOUNDS_COLUMNS_H
#define FY_SEARCH_BOUNDS_COLUMNS_H

#include "game/engine.h"

enum { FY_SAMPLE_GAMES = 64, FY_SAMPLE_PLIES = 64 };

/* The states of the sample in which something is so. Each game has a bit of each word. */
typedef struct {
    uint64_t plies[FY_SAMPLE_PLIES];
} fy_column;

static inline bool fy_is_always(const fy_column *states, bool so) {
    for (size_t ply = 0; ply < FY_SAMPLE_PLIES; ply++)
        if (states->plies[ply] != (so ? UINT64_MAX : 0))
            return false;
    return true;
}

/* Fills zeroed columns: where each fact is true, and after those, where each move is played. It is the same on every
 * run. */
fy_status fy_sample_columns(const fy_engine *engine, const uint64_t *root, const fy_budget *budget, fy_column *columns,
                            fy_error *error);

#endif
