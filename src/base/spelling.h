/* "Did you mean": the candidate that a mistyped name is nearest to. */
#ifndef FY_BASE_SPELLING_H
#define FY_BASE_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

/* Start with `fy_spelling spelling = {.typed = name};`, and consider each candidate. */
typedef struct {
    const char *typed;
    const char *nearest; /* NULL while none is near enough to suggest. The first of equals stays. */
    size_t distance;
} fy_spelling;

/* True if `candidate`, which is borrowed, is the nearest so far. */
bool fy_spelling_consider(fy_spelling *spelling, const char *candidate);

#endif
