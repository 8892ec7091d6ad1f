/* Sets of the variables of one rule and of the call that it answers. */
#ifndef FY_RULES_VARIABLES_H
#define FY_RULES_VARIABLES_H

#include "rules/program.h"

enum { FY_MAX_SLOTS = 2 * FY_MAX_VARIABLES, FY_VARIABLE_WORDS = FY_MAX_SLOTS / 64 };

typedef struct {
    uint64_t words[FY_VARIABLE_WORDS];
} fy_variables;

static inline bool fy_has(const fy_variables *set, uint32_t variable) {
    return set->words[variable / 64] >> (variable % 64) & 1;
}

static inline void fy_include(fy_variables *set, uint32_t variable) {
    set->words[variable / 64] |= (uint64_t)1 << (variable % 64);
}

static inline fy_variables fy_union(fy_variables left, fy_variables right) {
    for (int i = 0; i < FY_VARIABLE_WORDS; i++)
        left.words[i] |= right.words[i];
    return left;
}

static inline fy_variables fy_common(fy_variables left, fy_variables right) {
    for (int i = 0; i < FY_VARIABLE_WORDS; i++)
        left.words[i] &= right.words[i];
    return left;
}

static inline fy_variables fy_without(fy_variables left, fy_variables right) {
    for (int i = 0; i < FY_VARIABLE_WORDS; i++)
        left.words[i] &= ~right.words[i];
    return left;
}

static inline bool fy_within(fy_variables part, fy_variables whole) {
    uint64_t outside = 0;
    for (int i = 0; i < FY_VARIABLE_WORDS; i++)
        outside |= part.words[i] & ~whole.words[i];
    return outside == 0;
}

static inline bool fy_overlap(fy_variables left, fy_variables right) {
    return !fy_within(fy_common(left, right), (fy_variables){0});
}

/* The first member that is at least `from`, or FY_MAX_SLOTS. */
static inline uint32_t fy_next_variable(const fy_variables *set, uint32_t from) {
    for (; from < FY_MAX_SLOTS; from = (from | 63) + 1) {
        uint64_t rest = set->words[from / 64] >> (from % 64);
        if (rest)
            return from + (uint32_t)__builtin_ctzll(rest);
    }
    return FY_MAX_SLOTS;
}

#define FY_EACH_VARIABLE(name, set)                                                                                    \
    for (uint32_t name = fy_next_variable(set, 0); (name) < FY_MAX_SLOTS; (name) = fy_next_variable(set, (name) + 1))

/* Adds the variables of `term` to *seen, and to *repeated those that were there already. */
static inline void fy_tally_variables(const fy_term *term, fy_variables *seen, fy_variables *repeated) {
    for (; !term->ground && term->kind == FY_COMPOUND; term = term->args[term->arity - 1])
        for (uint32_t i = 0; i + 1 < term->arity; i++)
            fy_tally_variables(term->args[i], seen, repeated);
    if (term->kind == FY_VARIABLE)
        fy_include(fy_has(seen, term->variable) ? repeated : seen, term->variable);
}

static inline fy_variables fy_variables_of(const fy_term *term) {
    fy_variables seen = {0}, repeated = {0};
    fy_tally_variables(term, &seen, &repeated);
    return seen;
}

#endif
