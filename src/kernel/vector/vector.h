/* What the kernel's sources share. The build defines FY_VECTOR_BYTES, and FY_KERNEL as the name of the width. */
#ifndef FY_KERNEL_VECTOR_VECTOR_H
#define FY_KERNEL_VECTOR_VECTOR_H

#include "kernel/kernel.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

/* Each width has its own copy of these functions. */
#define FY_JOIN(name, width) name##_##width
#define FY_FOR_WIDTH(name, width) FY_JOIN(name, width)
#define fy_run_routine FY_FOR_WIDTH(fy_run_routine, FY_KERNEL)
#define fy_load_lanes FY_FOR_WIDTH(fy_load_lanes, FY_KERNEL)
#define fy_store_lanes FY_FOR_WIDTH(fy_store_lanes, FY_KERNEL)
#define fy_gather_slots FY_FOR_WIDTH(fy_gather_slots, FY_KERNEL)
#define fy_order_slots FY_FOR_WIDTH(fy_order_slots, FY_KERNEL)
#define fy_encode_fields FY_FOR_WIDTH(fy_encode_fields, FY_KERNEL)
#define fy_decode_fields FY_FOR_WIDTH(fy_decode_fields, FY_KERNEL)
#define fy_choose_move FY_FOR_WIDTH(fy_choose_move, FY_KERNEL)
#define fy_play_lanes FY_FOR_WIDTH(fy_play_lanes, FY_KERNEL)

/* Exactly as wide as the hardware's: a wider type runs several times slower. */
typedef uint64_t fy_vector __attribute__((vector_size(FY_VECTOR_BYTES), may_alias));

enum { FY_WORDS = FY_VECTOR_BYTES / 8, FY_LANES = FY_VECTOR_BYTES * 8 };

static inline fy_vector *fy_slots(const fy_lanes *lanes) {
    return (fy_vector *)lanes->slots;
}

static inline bool fy_any(fy_vector bits) {
#if FY_VECTOR_BYTES == 64
    return _mm512_test_epi32_mask((__m512i)bits, (__m512i)bits) != 0;
#elif FY_VECTOR_BYTES == 32
    return !_mm256_testz_si256((__m256i)bits, (__m256i)bits);
#else
    return (bits[0] | bits[1]) != 0;
#endif
}

/* Applies a macro of three arguments: as one instruction if there is one, which compilers often fail to find. */
#if FY_VECTOR_BYTES == 64
#define FY_TERNARY(formula, x, y, z)                                                                                   \
    ((fy_vector)_mm512_ternarylogic_epi64((__m512i)(x), (__m512i)(y), (__m512i)(z),                                    \
                                          formula(FY_TABLE_Z, FY_TABLE_Y, FY_TABLE_X) & FY_TABLE_TRUE))
#else
#define FY_TERNARY(formula, x, y, z) formula(x, y, z)
#endif

#define FY_BORROW(borrow, x, y) ((borrow) ^ (((borrow) ^ (y)) & ((x) ^ (y)))) /* Of x - y - borrow. */
#define FY_SELECT(x, y, take_y) ((x) ^ (((x) ^ (y)) & (take_y)))

static inline unsigned fy_population(fy_vector bits) {
    unsigned count = 0;
    for (int i = 0; i < FY_WORDS; i++)
        count += (unsigned)__builtin_popcountll(bits[i]);
    return count;
}

/* An xorshift128+ generator in each word. */
typedef struct {
    fy_vector older, newer;
} fy_dice;

static inline fy_vector fy_roll(fy_dice *dice) {
    fy_vector mixed = dice->older ^ dice->older << 23, kept = dice->newer;
    dice->older = kept;
    dice->newer = mixed ^ kept ^ mixed >> 18 ^ kept >> 5;
    return dice->newer + kept;
}

void fy_run_routine(const fy_lanes *lanes, fy_routine routine);
void fy_load_lanes(const fy_lanes *lanes, fy_packing packing, const uint64_t *records, const uint32_t *picks);
void fy_store_lanes(const fy_lanes *lanes, fy_packing packing, uint64_t *records);
void fy_gather_slots(const fy_lanes *lanes, size_t to, size_t from, const uint32_t *picks, size_t count);
void fy_order_slots(const fy_lanes *lanes, const uint32_t *greater, const uint32_t *lesser, size_t count);
void fy_encode_fields(const fy_lanes *lanes, const fy_u32_vector *fields, size_t to);
void fy_decode_fields(const fy_lanes *lanes, const fy_u32_vector *fields, size_t from);
fy_status fy_play_lanes(fy_lanes *lanes, fy_playouts *playouts, const fy_budget *budget, fy_error *error);

/* Picks one of the rows that are high in each lane: for the `active` lanes, each with the same chance. Returns the
 * lanes that have any. */
fy_vector fy_choose_move(const fy_lanes *lanes, fy_choice choice, fy_vector active, fy_dice *dice);

#endif
