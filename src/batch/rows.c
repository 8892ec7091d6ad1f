#include "batch/rows.h"

#include "kernel/code.h"

enum { BYTES = sizeof(uint64_t), MOST_BITS = 32 };
_Static_assert(sizeof(bool) == 1, "eight flags are written as one word");

uint64_t fy_row_of(const bool *flags, size_t games) {
    if (!flags)
        return games < FY_ROW_GAMES ? fy_game_bit(games) - 1 : UINT64_MAX;
    uint64_t row = 0;
    for (size_t game = 0; game < games; game++)
        row |= (uint64_t)flags[game] << game;
    return row;
}

/* Transposes an 8 by 8 matrix of bytes, by swapping ever smaller corners. */
static inline void transpose_bytes(uint64_t *matrix) {
    uint64_t low = UINT32_MAX;
#pragma GCC unroll 3
    for (unsigned half = BYTES / 2; half > 0; half /= 2) {
#pragma GCC unroll 4
        for (unsigned pair = 0; pair < BYTES / 2; pair++) {
            unsigned row = pair + (pair & -half);
            uint64_t differing = (matrix[row] >> 8 * half ^ matrix[row + half]) & low;
            matrix[row] ^= differing << 8 * half;
            matrix[row + half] ^= differing;
        }
        low ^= low << 4 * half;
    }
}

/* Writes eight flags for each of the 64 games, in their order and `stride` apart. Once a word has a byte of each row,
 * the flags of a game are the same bit of each of its bytes. */
static void write_eight(const uint64_t *rows, size_t stride, bool *flags) {
    uint64_t matrix[BYTES];
    for (unsigned row = 0; row < BYTES; row++)
        matrix[row] = rows[__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? BYTES - 1 - row : row];
    transpose_bytes(matrix);
    for (unsigned byte = 0; byte < BYTES; byte++) {
#pragma GCC unroll 8
        for (unsigned bit = 0; bit < 8; bit++, flags += stride) {
            uint64_t eight = matrix[byte] >> bit & 0x0101010101010101U;
            memcpy(flags, &eight, BYTES);
        }
    }
}

void fy_rows_to_flags(const uint64_t *rows, size_t count, size_t games, bool *flags) {
    if (games < FY_ROW_GAMES) {
        for (size_t game = 0; game < games; game++)
            for (size_t row = 0; row < count; row++)
                *flags++ = rows[row] >> game & 1;
    } else if (count >= BYTES) {
        for (size_t row = 0; row < count; row += BYTES) {
            size_t first = FY_MIN(row, count - BYTES);
            write_eight(rows + first, count, flags + first);
        }
    } else { /* Each game overwrites the surplus flags of the one before. */
        uint64_t padded[BYTES] = {0};
        bool written[FY_ROW_GAMES * BYTES];
        memcpy(padded, rows, count * sizeof *rows);
        write_eight(padded, count, written);
        memcpy(flags, written, FY_ROW_GAMES * count);
    }
}

void fy_rows_blend(uint64_t *rows, const uint64_t *from, size_t count, uint64_t games) {
    for (size_t row = 0; games && row < count; row++)
        rows[row] ^= (rows[row] ^ from[row]) & games;
}

void fy_rows_get_game(const uint64_t *rows, size_t count, unsigned game, uint64_t *packed) {
    memset(packed, 0, fy_words_for(count) * sizeof *packed);
    for (size_t row = 0; row < count; row++)
        packed[row / 64] |= (rows[row] >> game & 1) << row % 64;
}

void fy_rows_set_game(uint64_t *rows, size_t count, unsigned game, const uint64_t *packed) {
    for (size_t row = 0; row < count; row++)
        rows[row] = (rows[row] & ~fy_game_bit(game)) | (packed[row / 64] >> row % 64 & 1) << game;
}

/* A number for each game is an array of rows, the least significant first. This takes 1 from those of `games`, and
 * returns the ones that were 0. */
static uint64_t count_down(uint64_t *number, unsigned bits, uint64_t games) {
    for (unsigned bit = 0; bit < bits; bit++) {
        number[bit] ^= games;
        games &= number[bit];
    }
    return games;
}

/* Counts the high rows of each game, and returns how many bits the largest count has. */
static unsigned count_rows(const uint64_t *rows, size_t count, uint64_t games, uint64_t *total) {
    unsigned bits = 0;
    for (size_t row = 0; row < count; row++) {
        uint64_t carry = rows[row] & games;
        if (!carry)
            continue;
        for (unsigned bit = 0; bit < bits; bit++) {
            total[bit] ^= carry;
            carry &= ~total[bit];
        }
        if (carry)
            total[bits++] = carry;
    }
    return bits;
}

/* Draws `rank`, which is 0, up to `highest` by rejection. A game uses only the bits that it needs, so half or more of
 * the draws are accepted. */
static void draw(uint64_t *rank, const uint64_t *highest, unsigned bits, uint64_t games, fy_random *random) {
    uint64_t needed[MOST_BITS], above = 0;
    for (unsigned bit = bits; bit-- > 0;)
        needed[bit] = above |= highest[bit] & games;
    for (uint64_t rejected = above; rejected;) {
        uint64_t too_high = 0;
        for (unsigned bit = 0; bit < bits; bit++) {
            rank[bit] ^= fy_random_next(random) & needed[bit] & rejected;
            too_high ^= (too_high ^ rank[bit]) & (rank[bit] ^ highest[bit]);
        }
        rejected &= too_high;
    }
}

void fy_rows_choose(const uint64_t *rows, size_t count, uint64_t games, fy_random *random, uint64_t *chosen) {
    uint64_t highest[MOST_BITS], rank[MOST_BITS] = {0};
    unsigned bits = count_rows(rows, count, games, highest);
    games &= ~count_down(highest, bits, games);
    draw(rank, highest, bits, games, random);
    for (size_t row = 0; row < count; row++) {
        chosen[row] = rows[row] & games ? count_down(rank, bits, rows[row] & games) : 0;
        games &= ~chosen[row];
    }
}
