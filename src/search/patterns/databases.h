/* The databases of a selection of patterns, and the lower bound that they give a state. */
#ifndef FY_SEARCH_PATTERNS_DATABASES_H
#define FY_SEARCH_PATTERNS_DATABASES_H

#include "search/core/wins.h"
#include "search/patterns/backward.h"

/* Threads may share one that is complete. A zeroed one holds nothing. */
typedef struct {
    fy_selection selection;
    uint32_t safe_moves; /* As of the operators. */
    bool complete;
    double work;

    size_t state_words;
    size_t width;      /* The patterns, rounded up to whole vectors. */
    uint32_t *bases;   /* By pattern. A state's entry is this plus the addends of its facts. */
    uint32_t *addends; /* By fact, then pattern. */
    uint8_t *tables[FY_MOST_PATTERNS];

    const fy_operators *operators;
    size_t filled;
    fy_backward_pass pass;
} fy_databases;

/* The most that they take, which is while they are being filled. */
size_t fy_databases_peak_bytes(const fy_selection *selection, unsigned threads);

/* It borrows the operators until it is complete. False when memory runs out. Free *databases whatever the result. */
bool fy_databases_open(fy_databases *databases, const fy_circuit *circuit, const fy_operators *operators,
                       const fy_selection *selection);
/* Fills a little more. FY_LIMIT as from fy_pattern_project. */
fy_status fy_databases_step(fy_databases *databases, unsigned threads, const fy_budget *budget, fy_error *error);
void fy_databases_free(fy_databases *databases);

/* Gives each state a number of moves that every win from it takes, or FY_NO_WIN. The states must be ones that play
 * reaches. Unless `sums` is NULL, it gets the total of the databases. Where they are not additive that is no bound, but
 * it tells states apart better than the highest does. */
void fy_estimate_moves(const fy_databases *databases, const uint64_t *states, size_t count, uint32_t *estimates,
                       uint32_t *sums);

#endif
