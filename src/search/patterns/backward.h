/* Fills a pattern's database, breadth first from the wins. It works in brief steps, on every thread, and the result
 * does not depend on how many there are. */
#ifndef FY_SEARCH_PATTERNS_BACKWARD_H
#define FY_SEARCH_PATTERNS_BACKWARD_H

#include "base/parallel.h"
#include "search/patterns/projection.h"

#include <stdatomic.h>

enum { FY_MOST_FILLERS = 8 };

/* What one thread has found. The sets are of entries, a bit each. */
typedef struct {
    uint64_t *further; /* A move further from a win. */
    uint64_t *level;   /* No further, but outside the part of the table that it had in hand. */
    bool has_level, gathered;
    double work;
} fy_filler;

typedef struct {
    fy_pattern_projection projection;
    uint8_t *table; /* By entry: its distance plus 1, or 0 if it leads to no win. */
    size_t size, words;
    bool complete;
    double work;

    uint64_t *seen, *open;
    unsigned threads, distance;
    fy_thread_pool *pool;
    fy_filler fillers[FY_MOST_FILLERS];
    enum { FY_GATHER_FURTHER, FY_GATHER_LEVEL, FY_EXPAND } phase;
    atomic_size_t next_word;
} fy_backward_pass;

/* What a pass takes beside its table. */
size_t fy_backward_bytes(size_t size, unsigned threads);

/* `table` is zeroed, and borrowed. FY_LIMIT as from fy_pattern_project. Free *pass whatever the result. */
fy_status fy_backward_begin(fy_backward_pass *pass, const fy_operators *operators, const fy_pattern *pattern,
                            bool additive, uint8_t *table, unsigned threads, const fy_budget *budget, fy_error *error);
fy_status fy_backward_step(fy_backward_pass *pass, fy_error *error);
void fy_backward_free(fy_backward_pass *pass);

#endif
