/* Between packed records, a game to each, and slots, a bit of every game to each. */
#include "kernel/vector/vector.h"

/* Transposes a 64 by 64 matrix of bits in each word of the vectors, by swapping ever smaller corners. */
static void transpose(fy_vector *matrix) {
    uint64_t low = UINT32_MAX;
#pragma GCC unroll 6
    for (unsigned half = 32; half > 0; half /= 2) {
        for (unsigned row = 0; row < 64; row = (row + half + 1) & ~half) {
            fy_vector differing = (matrix[row] >> half ^ matrix[row + half]) & low;
            matrix[row] ^= differing << half;
            matrix[row + half] ^= differing;
        }
        low ^= low << half / 2;
    }
}

typedef union {
    fy_vector vectors[64];
    uint64_t words[64][FY_WORDS];
} tile;

void fy_load_lanes(const fy_lanes *lanes, fy_packing packing, const uint64_t *records, const uint32_t *picks) {
    fy_vector *slots = fy_slots(lanes) + packing.first_slot;
    for (size_t word = 0; word * 64 < packing.bits; word++) {
        tile bits = {0};
        for (size_t lane = 0; lane < packing.count; lane++)
            bits.words[lane % 64][lane / 64] = records[(picks ? picks[lane] : lane) * packing.words + word];
        transpose(bits.vectors);
        for (size_t bit = 0; bit < FY_MIN(packing.bits - word * 64, 64); bit++)
            slots[word * 64 + bit] = bits.vectors[bit];
    }
}

void fy_store_lanes(const fy_lanes *lanes, fy_packing packing, uint64_t *records) {
    const fy_vector *slots = fy_slots(lanes) + packing.first_slot;
    for (size_t word = 0; word < packing.words; word++) {
        tile bits;
        for (size_t bit = 0; bit < 64; bit++)
            bits.vectors[bit] = word * 64 + bit < packing.bits ? slots[word * 64 + bit] : (fy_vector){0};
        transpose(bits.vectors);
        for (size_t lane = 0; lane < packing.count; lane++)
            records[lane * packing.words + word] = bits.words[lane % 64][lane / 64];
    }
}
