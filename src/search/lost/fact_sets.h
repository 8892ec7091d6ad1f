/* Small sets of facts, in tries that say quickly whether a state has all the facts of any of them. */
#ifndef FY_SEARCH_LOST_FACT_SETS_H
#define FY_SEARCH_LOST_FACT_SETS_H

#include "base/vector.h"

/* A member is the number of a fact, plus FY_LAST_MEMBERS if it should come after the others. Sets that differ only in
 * their last member share a node. */
enum { FY_MOST_MEMBERS = 8, FY_LAST_MEMBERS = 1 << 15, FY_NO_MEMBER = UINT16_MAX };

typedef union {
    uint16_t members[FY_MOST_MEMBERS]; /* Ascending, and then FY_NO_MEMBER. */
    uint64_t words[2];
} fy_fact_set;

static inline size_t fy_member_fact(uint16_t member) {
    return member % FY_LAST_MEMBERS;
}

/* Set `words`, those of a state, in an otherwise zeroed one. Threads may share one that is not being changed. */
typedef struct {
    size_t words, count;
    fy_u64_vector nodes;
    struct {
        size_t node;
        bool used;
    } roots[FY_MOST_MEMBERS]; /* By size, less 1. */
} fy_fact_sets;

/* Adds all the sets of one size, and reorders them. False when memory runs out, and then adds none. */
bool fy_fact_sets_add(fy_fact_sets *sets, fy_fact_set *added, size_t count, size_t size);
bool fy_fact_sets_any_within(const fy_fact_sets *sets, const uint64_t *state);

#endif
