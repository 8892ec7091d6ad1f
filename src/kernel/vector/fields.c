/* Between a slot for each fact and fields, each of which numbers the one true fact among its own. */
#include "kernel/vector/vector.h"

enum { LOW_BITS = 4, LOW_VALUES = 1 << LOW_BITS, MOST_BITS = 32 };

/* From the highest value down, `any` says that the field has this value or more. A Gray code changes in one bit from
 * each value to the next, so it is the sum of those. Returns the lanes that the field cannot describe. */
static fy_vector encode_field(const fy_vector *slots, const uint32_t *facts, uint32_t highest, fy_vector *bits) {
    unsigned width = fy_bits_for(highest);
    fy_vector gray[MOST_BITS], any = {0}, lowest = {0}, misfit = {0};
    for (unsigned bit = 0; bit < width; bit++)
        gray[bit] = (fy_vector){0};
    for (uint32_t value = highest; value > 0; value--) {
        misfit |= any & slots[facts[value]];
        any |= slots[facts[value]];
        if (value % 2)
            lowest ^= any;
        else
            gray[__builtin_ctz(value)] ^= any;
    }
    gray[0] = lowest;
    fy_vector sum = {0};
    for (unsigned bit = width; bit-- > 0;)
        bits[bit] = sum ^= gray[bit];
    if (facts[0] != FY_NO_FACT)
        misfit |= ~(any ^ slots[facts[0]]);
    return misfit;
}

void fy_encode_fields(const fy_lanes *lanes, const fy_u32_vector *fields, size_t to) {
    const fy_vector *facts = fy_slots(lanes) + lanes->code->first_fact;
    fy_vector *bits = fy_slots(lanes) + to, misfit = {0};
    for (const uint32_t *field = fields->items; field < FY_END(fields); field += 2 + field[0]) {
        if (field[0] == 1 && field[1] == FY_NO_FACT)
            *bits = facts[field[2]];
        else
            misfit |= encode_field(facts, field + 1, field[0], bits);
        bits += fy_bits_for(field[0]);
    }
    *bits = misfit;
}

/* A value is where a pattern of the low bits meets one of the rest. */
static void decode_field(fy_vector *slots, const uint32_t *facts, uint32_t highest, const fy_vector *bits) {
    unsigned width = fy_bits_for(highest);
    fy_vector low[LOW_VALUES];
    low[0] = ~(fy_vector){0};
    for (unsigned bit = 0; bit < FY_MIN(width, LOW_BITS); bit++)
        for (unsigned value = 0; value < 1U << bit; value++) {
            low[value + (1U << bit)] = low[value] & bits[bit];
            low[value] &= ~bits[bit];
        }
    for (uint32_t first = 0; first <= highest; first += LOW_VALUES) {
        fy_vector high = ~(fy_vector){0};
        for (unsigned bit = LOW_BITS; bit < width; bit++)
            high &= first >> bit & 1 ? bits[bit] : ~bits[bit];
        uint32_t last = FY_MIN(highest, first + LOW_VALUES - 1);
        for (uint32_t value = first + (facts[first] == FY_NO_FACT); value <= last; value++)
            slots[facts[value]] = high & low[value - first];
    }
}

void fy_decode_fields(const fy_lanes *lanes, const fy_u32_vector *fields, size_t from) {
    fy_vector *facts = fy_slots(lanes) + lanes->code->first_fact;
    const fy_vector *bits = fy_slots(lanes) + from;
    for (const uint32_t *field = fields->items; field < FY_END(fields); field += 2 + field[0]) {
        if (field[0] == 1 && field[1] == FY_NO_FACT)
            facts[field[2]] = *bits;
        else
            decode_field(facts, field + 1, field[0], bits);
        bits += fy_bits_for(field[0]);
    }
}
