/* Runs code on as many games at once as a vector has bits. The sources in vector/ are built once for each width. */
#ifndef FY_KERNEL_KERNEL_H
#define FY_KERNEL_KERNEL_H

#include "base/random.h"
#include "kernel/code.h"
#include "kernel/playouts.h"

typedef struct fy_lanes fy_lanes;

/* Packed bits, `words` to a record: a state, say, or all that a survey found. */
typedef struct {
    size_t words, count;
    uint32_t first_slot, bits;
} fy_packing;

/* A field holds the number of the one true fact among its own, in fy_bits_for(highest) bits. A list of fields has, for
 * each, its highest value and then the fact for every value from 0 up. Value 0 may stand for none being true. */
#define FY_NO_FACT UINT32_MAX

typedef struct {
    size_t lanes;
    void (*run)(const fy_lanes *lanes, fy_routine routine);
    /* Record i, or record `picks[i]`, goes into lane i; and lane i comes out as record i. */
    void (*load)(const fy_lanes *lanes, fy_packing packing, const uint64_t *records, const uint32_t *picks);
    void (*store)(const fy_lanes *lanes, fy_packing packing, uint64_t *records);
    /* Copies slot `from + picks[i]` to slot `to + i`. */
    void (*gather)(const fy_lanes *lanes, size_t to, size_t from, const uint32_t *picks, size_t count);
    /* Reads two lists of slots as numbers, highest bit first, and swaps them in the lanes where `greater` is less. */
    void (*order)(const fy_lanes *lanes, const uint32_t *greater, const uint32_t *lesser, size_t count);
    /* Writes the facts as fields, from slot `to` on, and in one more slot the lanes whose facts do not fit them. */
    void (*encode)(const fy_lanes *lanes, const fy_u32_vector *fields, size_t to);
    void (*decode)(const fy_lanes *lanes, const fy_u32_vector *fields, size_t from);
    /* FY_HORIZON if a game escapes, and cannot be handed to `lanes->relief`. */
    fy_status (*play)(fy_lanes *lanes, fy_playouts *playouts, const fy_budget *budget, fy_error *error);
} fy_kernel;

/* Takes over a random game at a state that the circuit cannot answer for. */
typedef struct {
    /* Adds the rest of the game to the results. It has had `length` moves, if there is a longest length. */
    fy_status (*finish)(void *context, fy_playouts *playouts, size_t start, const uint64_t *state, uint64_t length,
                        fy_error *error);
    void *context;
    uint64_t *state; /* Room for one. */
} fy_relief;

/* One thread's slots. */
struct fy_lanes {
    const fy_code *code;
    const fy_kernel *kernel;
    uint64_t *slots;
    fy_random random;
    const fy_relief *relief; /* May be NULL. */
};

/* The instruction set must be available. */
const fy_kernel *fy_kernel_for(fy_isa isa);
fy_isa fy_widest_isa(void);

/* False when memory runs out. */
bool fy_lanes_open(fy_lanes *lanes, const fy_code *code, uint64_t seed);
void fy_lanes_close(fy_lanes *lanes);

/* A slot as words: lane i is bit i % 64 of word i / 64. */
static inline uint64_t *fy_slot_words(const fy_lanes *lanes, size_t slot) {
    return lanes->slots + slot * (lanes->kernel->lanes / 64);
}

fy_status fy_escaped(fy_error *error);

#endif
