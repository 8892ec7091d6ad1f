/* Between packed records, a game to each, and slots, a bit of every game to each. */
#include "kernel/vector/vector.h"

/* Three steps of the transposition, on eight rows that are `apart` and stay in registers meanwhile. */
static inline __attribute__((always_inline)) void swap_corners(const fy_vector *from, fy_vector *to, unsigned apart) {
    fy_vector rows[8];
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++)
        rows[i] = from[i * apart];
#pragma GCC unroll 3
    for (unsigned half = 4; half > 0; half /= 2) {
        unsigned shift = half * apart;
        uint64_t low = UINT64_MAX / (((uint64_t)1 << shift) + 1);
#pragma GCC unroll 4
        for (unsigned pair = 0; pair < 4; pair++) {
            unsigned row = pair / half * 2 * half + pair % half;
            fy_vector differing = (rows[row] >> shift ^ rows[row + half]) & low;
            rows[row] ^= differing << shift;
            rows[row + half] ^= differing;
        }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++)
        to[i * apart] = rows[i];
}

/* Transposes a 64 by 64 matrix of bits in each word of the vectors, by swapping ever smaller corners. The two arrays
 * may be the same. */
static void transpose(const fy_vector *from, fy_vector *to) {
    for (size_t row = 0; row < 8; row++)
        swap_corners(from + row, to + row, 8);
    for (size_t row = 0; row < 64; row += 8)
        swap_corners(to + row, to + row, 1);
}

typedef union {
    fy_vector vectors[64];
    uint64_t words[64][FY_WORDS];
} tile;

static inline __attribute__((always_inline)) void fill_tile(tile *bits, fy_packing packing, const uint64_t *records,
                                                            const uint32_t *picks) {
    if (packing.count < FY_LANES)
        *bits = (tile){0};
    for (size_t column = 0, lane = 0; lane < packing.count; column++) {
        size_t rows = FY_MIN(packing.count - lane, 64);
#pragma GCC unroll 4
        for (size_t row = 0; row < rows; row++, lane++)
            bits->words[row][column] = records[(picks ? picks[lane] : lane) * packing.words];
    }
}

void fy_load_lanes(const fy_lanes *lanes, fy_packing packing, const uint64_t *records, const uint32_t *picks) {
    fy_vector *slots = fy_slots(lanes) + packing.first_slot;
    for (size_t first = 0; first < packing.bits; first += 64) {
        tile bits;
        size_t width = packing.bits - first;
        if (picks)
            fill_tile(&bits, packing, records + first / 64, picks);
        else
            fill_tile(&bits, packing, records + first / 64, NULL);
        transpose(bits.vectors, width >= 64 ? slots + first : bits.vectors);
        if (width < 64)
            memcpy(slots + first, bits.vectors, width * sizeof *slots);
    }
}

void fy_store_lanes(const fy_lanes *lanes, fy_packing packing, uint64_t *records) {
    const fy_vector *slots = fy_slots(lanes) + packing.first_slot;
    for (size_t word = 0; word < packing.words; word++) {
        tile bits;
        bool whole = word * 64 + 64 <= packing.bits;
        for (size_t bit = 0; !whole && bit < 64; bit++)
            bits.vectors[bit] = word * 64 + bit < packing.bits ? slots[word * 64 + bit] : (fy_vector){0};
        transpose(whole ? slots + word * 64 : bits.vectors, bits.vectors);
        for (size_t column = 0, lane = 0; lane < packing.count; column++) {
            size_t rows = FY_MIN(packing.count - lane, 64);
#pragma GCC unroll 4
            for (size_t row = 0; row < rows; row++, lane++)
                records[lane * packing.words + word] = bits.words[row][column];
        }
    }
}
