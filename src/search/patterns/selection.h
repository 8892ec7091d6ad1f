/* Divides the variables among patterns, so that those which get in each other's way are together. */
#ifndef FY_SEARCH_PATTERNS_SELECTION_H
#define FY_SEARCH_PATTERNS_SELECTION_H

#include "search/patterns/operators.h"

enum { FY_WIDEST_PATTERN = 31, FY_MOST_PATTERNS = 32 };
#define FY_LARGEST_PATTERN ((size_t)1 << 31)

/* An entry of its database is a number with a digit for each variable, the first the least significant. */
typedef struct {
    uint16_t variables[FY_WIDEST_PATTERN];
    uint16_t count;
    size_t size; /* In entries. */
} fy_pattern;

typedef struct {
    bool additive; /* Moves cost what they are charged, and no variable that pays is in two patterns. */
    size_t count, size;
    fy_pattern patterns[FY_MOST_PATTERNS];
} fy_selection;

typedef struct {
    bool additive;
    bool with_helpers; /* Patterns may share variables that do not pay, such as a gap. */
} fy_selection_policy;

/* How much the moves that bring one variable home ask of another, from 0 to 1, by the first and then the second. NULL
 * when memory runs out. */
float *fy_measure_needs(const fy_operators *operators);

/* No pattern has more than `limit` entries, which is at most FY_LARGEST_PATTERN. */
void fy_select_patterns(const fy_operators *operators, const float *needs, fy_selection_policy policy, size_t limit,
                        fy_selection *selection);

bool fy_same_selection(const fy_selection *left, const fy_selection *right);

#endif
