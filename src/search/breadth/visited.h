/* The keys that a search has met, divided by hash among its threads and processes, so that each adds to a set of its
 * own. Keys are offered in rounds. Within one they count in order of process, then of worker, then of place, so which
 * of two equal keys is the fresh one never depends on timing. */
#ifndef FY_SEARCH_BREADTH_VISITED_H
#define FY_SEARCH_BREADTH_VISITED_H

#include "base/budget.h"
#include "base/parallel.h"
#include "search/breadth/exchange.h"

/* The two halves of a search from both ends share the sets. */
typedef enum { FY_FROM_ROOT, FY_FROM_WINS, FY_SIDES } fy_side;

static inline fy_side fy_other_side(fy_side side) {
    return side == FY_FROM_ROOT ? FY_FROM_WINS : FY_FROM_ROOT;
}

/* What a key turns out to be. The last is one of the other side's last layer, and so new to this side. */
typedef enum { FY_KEY_SEEN = 0, FY_KEY_FRESH = 1, FY_KEY_MET = 3 } fy_key_verdict;

typedef struct {
    const fy_cluster *cluster;
    unsigned threads; /* The same in every process. Each may be a worker that offers keys, and has a set. */
    size_t words;
    struct fy_visited_part *parts; /* By thread. */
    fy_exchange keys, answers;     /* By worker, then set. An answer is a byte for each key. */
    unsigned workers;              /* In this round. */
    fy_side side;                  /* That offers the keys. */
    const fy_budget *budget;
    size_t expected; /* The keys that each set makes room for. */
} fy_visited;

/* False when memory runs out. Free *visited whatever the result. */
bool fy_visited_start(fy_visited *visited, size_t words, unsigned threads, const fy_cluster *cluster);
void fy_visited_free(fy_visited *visited);
size_t fy_visited_bytes(const fy_visited *visited);

/* A round has three parts. Workers may do the first and last at the same time. The first borrows the keys until the
 * second is over, and is false when memory runs out. */
bool fy_visited_offer(fy_visited *visited, unsigned worker, const uint64_t *keys, size_t count);
/* For all the processes, which have as many workers as each other, and agree on `status`. FY_STOPPED if a process's
 * sets would take more than its budget's memory. */
fy_status fy_visited_admit(fy_visited *visited, fy_status status, unsigned workers, fy_thread_pool *pool,
                           const fy_budget *budget, fy_error *error);
/* By key that the worker offered: its fy_key_verdict. */
const uint8_t *fy_visited_verdicts(fy_visited *visited, unsigned worker);

/* Ends the layer of the side that has been offering keys. */
void fy_visited_turn_to(fy_visited *visited, fy_side side);

#endif
