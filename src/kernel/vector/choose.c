/* A uniform choice in every lane, without leaving the vectors: count the legal rows, draw a number below the count,
 * and find the row of that rank. Numbers are bit-sliced too: an array of vectors, the least significant first. */
#include "kernel/vector/vector.h"

enum { ROW_BITS = 4, MOST_BITS = 32 };
_Static_assert(1 << ROW_BITS == FY_BLOCK_ROWS, "a rank within a block has ROW_BITS bits");

/* Adds two bits to *sum, and returns the carry. */
static inline fy_vector add(fy_vector *sum, fy_vector first, fy_vector second) {
    fy_vector odd = first ^ second, carry = (first & second) | (*sum & odd);
    *sum ^= odd;
    return carry;
}

static inline fy_vector add_four(fy_vector *low, const fy_vector *rows) {
    fy_vector twos = add(&low[0], rows[0], rows[1]);
    return add(&low[1], twos, add(&low[0], rows[2], rows[3]));
}

static inline fy_vector add_eight(fy_vector *low, const fy_vector *rows) {
    fy_vector fours = add_four(low, rows);
    return add(&low[2], fours, add_four(low, rows + 4));
}

/* Adds a block to the low bits of a count with carry-save adders, and returns the carry out of them. */
static inline fy_vector add_block(fy_vector *low, const fy_vector *rows) {
    fy_vector eights = add_eight(low, rows);
    return add(&low[3], eights, add_eight(low, rows + 8));
}

/* Fills `totals` with a number for each block: how many rows are high up to its end. */
static void count_blocks(const fy_vector *rows, size_t blocks, unsigned bits, fy_vector *totals) {
    fy_vector low[ROW_BITS] = {0};
    for (size_t block = 0; block < blocks; block++, totals += bits) {
        fy_vector carry = add_block(low, rows + block * FY_BLOCK_ROWS);
        for (unsigned bit = 0; bit < ROW_BITS; bit++)
            totals[bit] = low[bit];
        for (unsigned bit = ROW_BITS; bit < bits; bit++) {
            fy_vector before = block > 0 ? (totals - bits)[bit] : (fy_vector){0};
            totals[bit] = before ^ carry;
            carry &= before;
        }
    }
}

static inline fy_vector is_less(const fy_vector *left, const fy_vector *right, unsigned bits) {
    fy_vector less = {0};
    for (unsigned bit = 0; bit < bits; bit++)
        less ^= (less ^ right[bit]) & (left[bit] ^ right[bit]);
    return less;
}

/* Draws `rank` below `total` by rejection. Each lane uses only as many bits as it needs, so half or more of the draws
 * are accepted. Returns the lanes where `total` is not zero. */
static inline fy_vector draw(fy_vector *rank, const fy_vector *total, unsigned bits, fy_vector active, fy_dice *dice) {
    fy_vector highest[MOST_BITS], needed[MOST_BITS], borrow = ~(fy_vector){0}, above = {0};
    for (unsigned bit = 0; bit < bits; bit++) {
        highest[bit] = total[bit] ^ borrow;
        borrow &= ~total[bit];
        rank[bit] = (fy_vector){0};
    }
    for (unsigned bit = bits; bit-- > 0;)
        needed[bit] = above |= highest[bit] & ~borrow;

    fy_dice local = *dice;
    for (fy_vector rejected = active & above; fy_any(rejected); rejected &= is_less(highest, rank, bits))
        for (unsigned bit = 0; bit < bits; bit++)
            rank[bit] ^= fy_roll(&local) & needed[bit] & rejected;
    *dice = local;
    return ~borrow;
}

/* Counts the rank down at each high row, and keeps the row where it passes zero, which cannot happen twice. */
static inline void keep_ranked(fy_vector *rows, size_t count, const fy_vector *rank) {
    fy_vector left[ROW_BITS] = {rank[0], rank[1], rank[2], rank[3]};
    for (size_t row = 0; row < count; row++) {
        fy_vector borrow = rows[row];
#pragma GCC unroll 4
        for (unsigned bit = 0; bit < ROW_BITS; bit++) {
            left[bit] ^= borrow;
            borrow &= left[bit];
        }
        rows[row] = borrow;
    }
}

static fy_vector choose_among_few(fy_vector *rows, size_t count, fy_vector active, fy_dice *dice) {
    fy_vector block[FY_BLOCK_ROWS], total[ROW_BITS + 1] = {0}, rank[ROW_BITS + 1] = {0};
    for (size_t row = 0; row < FY_BLOCK_ROWS; row++)
        block[row] = row < count ? rows[row] : (fy_vector){0};
    total[ROW_BITS] = add_block(total, block);
    fy_vector any = draw(rank, total, fy_bits_for(count), active, dice);
    keep_ranked(rows, count, rank);
    return any;
}

/* Replaces the first bit of each block's total by the lanes whose rank falls in that block. Makes the rank one within
 * the block, and gathers each lane's block in `gathered`. */
static inline void find_blocks(const fy_vector *rows, size_t blocks, fy_vector *totals, unsigned stride, unsigned bits,
                               fy_vector *rank, fy_vector *gathered) {
    fy_vector found = {0}, before[ROW_BITS] = {0}, borrow = {0};
    for (size_t block = 0; block < blocks; block++, totals += stride) {
        fy_vector reached = is_less(rank, totals, bits), here = reached & ~found;
        for (unsigned bit = 0; bit < ROW_BITS; bit++)
            before[bit] ^= (before[bit] ^ totals[bit]) & ~reached;
        found = reached;
        totals[0] = here;
#pragma GCC unroll 16
        for (size_t row = 0; row < FY_BLOCK_ROWS; row++)
            gathered[row] |= rows[block * FY_BLOCK_ROWS + row] & here;
    }
    for (unsigned bit = 0; bit < ROW_BITS; bit++) {
        fy_vector differs = rank[bit] ^ before[bit];
        rank[bit] = differs ^ borrow;
        borrow ^= (borrow ^ before[bit]) & differs;
    }
}

static fy_vector choose_among_many(fy_vector *rows, size_t count, fy_vector *totals, fy_vector active, fy_dice *dice) {
    size_t blocks = count / FY_BLOCK_ROWS;
    unsigned stride = fy_bits_for(count), bits = stride;
    count_blocks(rows, blocks, stride, totals);
    const fy_vector *total = totals + (blocks - 1) * stride;
    while (bits > ROW_BITS && !fy_any(total[bits - 1])) /* Few of the possible moves are legal at once. */
        bits--;

    fy_vector rank[MOST_BITS], gathered[FY_BLOCK_ROWS] = {0};
    fy_vector any = draw(rank, total, bits, active, dice);
    find_blocks(rows, blocks, totals, stride, bits, rank, gathered);
    keep_ranked(gathered, FY_BLOCK_ROWS, rank);
    for (size_t block = 0; block < blocks; block++) {
        fy_vector here = totals[block * stride];
#pragma GCC unroll 16
        for (size_t row = 0; row < FY_BLOCK_ROWS; row++)
            rows[block * FY_BLOCK_ROWS + row] = gathered[row] & here;
    }
    return any;
}

fy_vector fy_choose_row(fy_vector *rows, size_t count, fy_vector *counts, fy_vector active, fy_dice *dice) {
    if (count <= 1)
        return count ? rows[0] : (fy_vector){0};
    return count <= FY_BLOCK_ROWS ? choose_among_few(rows, count, active, dice)
                                  : choose_among_many(rows, count, counts, active, dice);
}
