/* A Boolean function of up to three slots, as a truth table. */
#ifndef FY_KERNEL_FUNCTION_H
#define FY_KERNEL_FUNCTION_H

#include <stdbool.h>
#include <stdint.h>

/* The tables of the three inputs themselves. Any other is a formula in these. */
enum { FY_TABLE_X = 0xAA, FY_TABLE_Y = 0xCC, FY_TABLE_Z = 0xF0, FY_TABLE_TRUE = 0xFF };

typedef struct {
    uint8_t table, count;
    uint32_t inputs[3]; /* All different. Those past `count` are 0, and the table does not depend on them. */
} fy_function;

static inline fy_function fy_identity(uint32_t slot) {
    return (fy_function){FY_TABLE_X, 1, {slot}};
}

static inline fy_function fy_negated_if(fy_function function, bool negated) {
    function.table ^= negated ? FY_TABLE_TRUE : 0;
    return function;
}

static inline fy_function fy_negated(fy_function function) {
    return fy_negated_if(function, true);
}

/* The function's table once input i has moved to `places[i]`. */
static inline uint8_t fy_rearranged(fy_function function, const unsigned *places) {
    static const uint8_t inputs[] = {FY_TABLE_X, FY_TABLE_Y, FY_TABLE_Z};
    unsigned table = 0;
    for (unsigned row = 0; row < 1U << function.count; row++) {
        unsigned term = function.table >> row & 1 ? FY_TABLE_TRUE : 0;
        for (unsigned i = 0; term && i < function.count; i++)
            term &= row >> i & 1 ? inputs[places[i]] : ~(unsigned)inputs[places[i]];
        table |= term;
    }
    return (uint8_t)table;
}

/* Makes the AND of two functions, unless it would have more than `most_inputs`. */
static inline bool fy_conjoin(fy_function left, fy_function right, unsigned most_inputs, fy_function *result) {
    unsigned places[3] = {0};
    for (unsigned i = 0; i < right.count; i++) {
        while (places[i] < left.count && left.inputs[places[i]] != right.inputs[i])
            places[i]++;
        if (places[i] >= most_inputs)
            return false;
        if (places[i] == left.count)
            left.inputs[left.count++] = right.inputs[i];
    }
    left.table &= fy_rearranged(right, places);
    *result = left;
    return true;
}

#endif
