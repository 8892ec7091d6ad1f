/* A row is one word that says something of 64 games, such as whether a fact is true: bit i belongs to game i. */
#ifndef FY_BATCH_ROWS_H
#define FY_BATCH_ROWS_H

#include "base/random.h"
#include "base/vector.h"

enum { FY_ROW_GAMES = 64 };

static inline unsigned fy_first_game(uint64_t row) {
    return (unsigned)__builtin_ctzll(row);
}

static inline uint64_t fy_game_bit(size_t game) {
    return (uint64_t)1 << game % FY_ROW_GAMES;
}

/* The row of the first `games` flags, which are all true if `flags` is NULL. */
uint64_t fy_row_of(const bool *flags, size_t games);

/* Writes `count` flags for each of the first `games` games. */
void fy_rows_to_flags(const uint64_t *rows, size_t count, size_t games, bool *flags);

/* Makes the rows of `games` those of `from`. */
void fy_rows_blend(uint64_t *rows, const uint64_t *from, size_t count, uint64_t games);

/* Between one game's bits of the rows and a packed state. */
void fy_rows_get_game(const uint64_t *rows, size_t count, unsigned game, uint64_t *packed);
void fy_rows_set_game(uint64_t *rows, size_t count, unsigned game, const uint64_t *packed);

/* For each of `games`, sets in `chosen` just one of the rows that are high, each with the same chance. The kernels do
 * this faster, but what they draw depends on their width. */
void fy_rows_choose(const uint64_t *rows, size_t count, uint64_t games, fy_random *random, uint64_t *chosen);

#endif
