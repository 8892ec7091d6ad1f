/* Processes that work on one job, each with its own memory. A program supplies the means, so the library needs no MPI.
 * Every process makes the same calls in the same order. */
#ifndef FY_BASE_CLUSTER_H
#define FY_BASE_CLUSTER_H

#include "base/vector.h"

typedef struct fy_cluster {
    unsigned rank, size; /* Rank 0 leads. */
    uint64_t (*least)(uint64_t value);
    void (*broadcast)(void *bytes, size_t count, unsigned from);
    /* Sends `each` words to every process, and receives as many from each, both in order of rank. */
    void (*transpose)(const uint64_t *out, uint64_t *in, size_t each);
    /* Sends one vector while it receives another, whose count is set. Either may be empty. */
    void (*trade)(const fy_u64_vector *out, unsigned to, fy_u64_vector *in, unsigned from);
} fy_cluster;

#endif
