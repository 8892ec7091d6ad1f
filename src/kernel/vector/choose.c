/* A uniform choice in every lane, without leaving the vectors: count the legal rows, draw a number below the count,
 * and find the row of that rank. Numbers are bit-sliced too: an array of vectors, the least significant first. */
#include "kernel/vector/vector.h"

/* A count has low bits, within a block, and high ones. Few moves are legal at once, so few of those are ever set. */
enum { LOW_BITS = 4, USUAL_HIGH_BITS = 3, USUAL_BITS = LOW_BITS + USUAL_HIGH_BITS, MOST_BITS = 32 };
_Static_assert(1 << LOW_BITS == FY_BLOCK_ROWS, "a rank within a block has LOW_BITS bits");

/* With a constant size and its loops unrolled, a function keeps its numbers in registers. */
#define SPECIALISED static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

#define PARITY(x, y, z) ((x) ^ ((y) ^ (z)))
#define CARRY_TO(x, y, sum) (((x) & (y)) | (~(sum) & ((x) ^ (y)))) /* Of the addition that gave this sum. */
#define OR_BOTH(x, y, z) ((x) | ((y) & (z)))

/* What the count had come to at the end of a block. */
typedef struct {
    fy_vector low[LOW_BITS];
    fy_vector carry; /* Out of the low bits, in this block. */
} subtotal;
_Static_assert(sizeof(subtotal) == FY_SCRATCH_PER_BLOCK * sizeof(fy_vector), "subtotals fill the scratch slots");

/* Adds two bits to *sum, and returns the carry. */
SPECIALISED fy_vector add(fy_vector *sum, fy_vector first, fy_vector second) {
    *sum = FY_TERNARY(PARITY, *sum, first, second);
    return FY_TERNARY(CARRY_TO, first, second, *sum);
}

/* Left to itself, the compiler reads a row from memory again for each use. */
SPECIALISED fy_vector loaded(fy_vector row) {
#ifdef __AVX2__
    __asm__("" : "+v"(row));
#endif
    return row;
}

SPECIALISED fy_vector add_four(fy_vector *low, const fy_vector *rows) {
    fy_vector twos = add(&low[0], loaded(rows[0]), loaded(rows[1]));
    return add(&low[1], twos, add(&low[0], loaded(rows[2]), loaded(rows[3])));
}

SPECIALISED fy_vector add_eight(fy_vector *low, const fy_vector *rows) {
    fy_vector fours = add_four(low, rows);
    return add(&low[2], fours, add_four(low, rows + 4));
}

/* Adds a block to the low bits of a count with carry-save adders, and returns the carry out of them. */
SPECIALISED fy_vector add_block(fy_vector *low, const fy_vector *rows) {
    fy_vector eights = add_eight(low, rows);
    return add(&low[3], eights, add_eight(low, rows + 8));
}

/* These two change a number in the given lanes, and return those in which it wraps round. */
SPECIALISED fy_vector increment(fy_vector *number, unsigned bits, fy_vector lanes) {
    UNROLLED for (unsigned bit = 0; bit < bits; bit++) {
        number[bit] ^= lanes;
        lanes &= ~number[bit];
    }
    return lanes;
}

SPECIALISED fy_vector decrement(fy_vector *number, unsigned bits, fy_vector lanes) {
    UNROLLED for (unsigned bit = 0; bit < bits; bit++) {
        number[bit] ^= lanes;
        lanes &= number[bit];
    }
    return lanes;
}

SPECIALISED fy_vector is_less(const fy_vector *left, const fy_vector *right, unsigned bits) {
    fy_vector less = {0};
    UNROLLED for (unsigned bit = 0; bit < bits; bit++) less = FY_TERNARY(FY_BORROW, less, left[bit], right[bit]);
    return less;
}

/* Draws by rejection. Each lane uses only as many bits as it needs, so half or more of the draws are accepted. */
SPECIALISED fy_vector draw_bits(fy_vector *result, const fy_vector *total, unsigned bits, fy_vector active,
                                fy_dice *dice) {
    fy_vector highest[MOST_BITS], needed[MOST_BITS], rank[MOST_BITS], above = {0};
    UNROLLED for (unsigned bit = 0; bit < bits; bit++) {
        highest[bit] = total[bit];
        rank[bit] = (fy_vector){0};
    }
    fy_vector any = ~decrement(highest, bits, ~(fy_vector){0});
    UNROLLED for (unsigned i = 0; i < bits; i++) needed[bits - 1 - i] = above |= highest[bits - 1 - i] & any;

    fy_dice local = *dice;
    for (fy_vector rejected = active & above; fy_any(rejected); rejected &= is_less(highest, rank, bits)) {
        UNROLLED for (unsigned bit = 0; bit < bits; bit++) rank[bit] ^= fy_roll(&local) & needed[bit] & rejected;
    }
    *dice = local;
    UNROLLED for (unsigned bit = 0; bit < bits; bit++) result[bit] = rank[bit];
    return any;
}

/* Replaces `number` by a random one below it. Returns the lanes where it was not zero. */
static fy_vector draw(fy_vector *number, unsigned bits, fy_vector active, fy_dice *dice) {
    while (bits > 2 && !fy_any(number[bits - 1] & active))
        bits--;
    switch (bits) {
    case 2:
        return draw_bits(number, number, 2, active, dice);
    case 3:
        return draw_bits(number, number, 3, active, dice);
    case 4:
        return draw_bits(number, number, 4, active, dice);
    case 5:
        return draw_bits(number, number, 5, active, dice);
    case 6:
        return draw_bits(number, number, 6, active, dice);
    case 7:
        return draw_bits(number, number, 7, active, dice);
    default:
        return draw_bits(number, number, bits, active, dice);
    }
}

/* Counts the rank down at each high row, and picks the row where it passes zero, which cannot happen twice. */
SPECIALISED void pick_ranked(const fy_vector *rows, size_t count, const fy_vector *rank, fy_vector *picks) {
    fy_vector left[LOW_BITS] = {rank[0], rank[1], rank[2], rank[3]};
    UNROLLED for (size_t row = 0; row < count; row++) picks[row] = decrement(left, fy_bits_for(count - 1), rows[row]);
}

SPECIALISED fy_vector choose_among_few(const fy_vector *rows, size_t count, fy_vector *picks, fy_vector active,
                                       fy_dice *dice) {
    fy_vector total[LOW_BITS + 1] = {0};
    UNROLLED for (size_t row = 0; row < count; row += FY_GROUP_ROWS)
        increment(total + 2, fy_bits_for(count) - 2, add_four(total, rows + row));
    fy_vector any = draw(total, fy_bits_for(count), active, dice);
    pick_ranked(rows, count, total, picks);
    return any;
}

/* Fills `total`, which has room for `bits`, and returns how many of those it needs. */
static unsigned count_blocks(const fy_vector *rows, size_t blocks, subtotal *subtotals, fy_vector *total,
                             unsigned bits) {
    fy_vector usual[USUAL_BITS] = {0};
    unsigned used = USUAL_BITS;
    for (size_t block = 0; block < blocks; block++) {
        fy_vector carry = subtotals[block].carry = add_block(usual, rows + block * FY_BLOCK_ROWS);
        UNROLLED for (unsigned bit = 0; bit < LOW_BITS; bit++) subtotals[block].low[bit] = usual[bit];
        carry = increment(usual + LOW_BITS, USUAL_HIGH_BITS, carry);
        if (!fy_any(carry))
            continue;
        while (used < bits)
            total[used++] = (fy_vector){0};
        increment(total + USUAL_BITS, used - USUAL_BITS, carry);
    }
    UNROLLED for (unsigned bit = 0; bit < USUAL_BITS; bit++) total[bit] = usual[bit];
    return used;
}

/* Picks the first block whose subtotal exceeds the rank, and makes the rank one within that block. The subtotals' high
 * bits are not kept: the rank's are counted down at each carry instead. */
SPECIALISED void pick_block(const subtotal *subtotals, size_t blocks, fy_vector *rank, unsigned high_bits,
                            fy_vector *picks) {
    fy_vector low[LOW_BITS] = {rank[0], rank[1], rank[2], rank[3]}, high[MOST_BITS], before[LOW_BITS] = {0};
    UNROLLED for (unsigned bit = 0; bit < high_bits; bit++) high[bit] = rank[LOW_BITS + bit];
    fy_vector caught_up = decrement(high, high_bits, ~(fy_vector){0}); /* The subtotal's high bits, with the rank's. */
    fy_vector found = {0}, borrow = {0};
    for (size_t block = 0; block < blocks; block++) {
        const subtotal *here = &subtotals[block];
        fy_vector exceeds = FY_TERNARY(OR_BOTH, found, caught_up, here->carry);
        caught_up |= decrement(high, high_bits, here->carry);
        exceeds = FY_TERNARY(OR_BOTH, exceeds, caught_up, is_less(low, here->low, LOW_BITS));
        UNROLLED for (unsigned bit = 0; bit < LOW_BITS; bit++) before[bit] =
            FY_TERNARY(FY_SELECT, here->low[bit], before[bit], exceeds);
        picks[block] = exceeds & ~found;
        found = exceeds;
    }
    UNROLLED for (unsigned bit = 0; bit < LOW_BITS; bit++) {
        rank[bit] = FY_TERNARY(PARITY, borrow, low[bit], before[bit]);
        borrow = FY_TERNARY(FY_BORROW, borrow, low[bit], before[bit]);
    }
}

SPECIALISED void gather_four(fy_vector *gathered, const fy_vector *rows, fy_vector lanes) {
    UNROLLED for (size_t row = 0; row < 4; row++) gathered[row] = FY_TERNARY(OR_BOTH, gathered[row], lanes, rows[row]);
}

/* Gathers each lane's block, and picks the row of that rank in it. */
static void pick_place(const fy_vector *rows, size_t blocks, const fy_vector *block_picks, const fy_vector *rank,
                       fy_vector *picks) {
    fy_vector gathered[FY_BLOCK_ROWS] = {0};
    for (size_t block = blocks; block-- > 0;) { /* The last rows are the likeliest to be in the cache still. */
        const fy_vector *first = rows + block * FY_BLOCK_ROWS;
        gather_four(gathered, first, block_picks[block]);
        gather_four(gathered + 4, first + 4, block_picks[block]);
        gather_four(gathered + 8, first + 8, block_picks[block]);
        gather_four(gathered + 12, first + 12, block_picks[block]);
    }
    pick_ranked(gathered, FY_BLOCK_ROWS, rank, picks);
}

static fy_vector choose_among_many(const fy_vector *rows, size_t count, subtotal *subtotals, fy_vector *picks,
                                   fy_vector active, fy_dice *dice) {
    size_t blocks = count / FY_BLOCK_ROWS;
    fy_vector rank[MOST_BITS], *block_picks = picks + FY_BLOCK_ROWS;
    unsigned bits = count_blocks(rows, blocks, subtotals, rank, fy_bits_for(count));
    fy_vector any = draw(rank, bits, active, dice);
    if (bits == USUAL_BITS)
        pick_block(subtotals, blocks, rank, USUAL_HIGH_BITS, block_picks);
    else
        pick_block(subtotals, blocks, rank, bits - LOW_BITS, block_picks);

    pick_place(rows, blocks, block_picks, rank, picks);
    return any;
}

fy_vector fy_choose_move(const fy_lanes *lanes, fy_choice choice, fy_vector active, fy_dice *dice) {
    fy_vector *slots = fy_slots(lanes), *rows = slots + choice.first_row, *picks = slots + choice.first_pick;
    switch (choice.rows) {
    case 0:
        return (fy_vector){0};
    case FY_GROUP_ROWS:
        return choose_among_few(rows, FY_GROUP_ROWS, picks, active, dice);
    case 2 * FY_GROUP_ROWS:
        return choose_among_few(rows, 2 * FY_GROUP_ROWS, picks, active, dice);
    case 3 * FY_GROUP_ROWS:
        return choose_among_few(rows, 3 * FY_GROUP_ROWS, picks, active, dice);
    case FY_BLOCK_ROWS:
        return choose_among_few(rows, FY_BLOCK_ROWS, picks, active, dice);
    default:
        return choose_among_many(rows, choice.rows, (subtotal *)(slots + lanes->code->first_scratch), picks, active,
                                 dice);
    }
}
