/* What the processes of a cluster do together. A NULL cluster is one process on its own. */
#ifndef FY_SEARCH_BREADTH_EXCHANGE_H
#define FY_SEARCH_BREADTH_EXCHANGE_H

#include "base/cluster.h"
#include "base/error.h"

static inline unsigned fy_cluster_rank(const fy_cluster *cluster) {
    return cluster ? cluster->rank : 0;
}

static inline unsigned fy_cluster_size(const fy_cluster *cluster) {
    return cluster ? cluster->size : 1;
}

static inline uint64_t fy_cluster_least(const fy_cluster *cluster, uint64_t value) {
    return cluster ? cluster->least(value) : value;
}

static inline uint64_t fy_cluster_most(const fy_cluster *cluster, uint64_t value) {
    return ~fy_cluster_least(cluster, ~value);
}

static inline void fy_cluster_broadcast(const fy_cluster *cluster, void *bytes, size_t count, unsigned from) {
    if (cluster)
        cluster->broadcast(bytes, count, from);
}

/* Gives every process the failure of the first that had one. None may return early from a failure of its own, since the
 * others would wait for it for ever. */
fy_status fy_cluster_agree(const fy_cluster *cluster, fy_status status, fy_error *error);
/* Likewise FY_NEED. */
fy_status fy_cluster_need(const fy_cluster *cluster, bool allocated, fy_error *error);

/* Vectors on their way from every process to every process, itself included. */
typedef struct {
    const fy_cluster *cluster;
    size_t each;
    fy_u64_vector *out, *in; /* By the other's rank, `each` to a rank. Without a cluster they are one array. */
    uint64_t *counts;
} fy_exchange;

/* False when memory runs out. Free *exchange whatever the result. */
bool fy_exchange_start(fy_exchange *exchange, const fy_cluster *cluster, size_t each);
void fy_exchange_free(fy_exchange *exchange);
/* Agrees on `status` and, if that is FY_OK, moves to `in` what the processes have in `out` for this one. */
fy_status fy_exchange_deliver(fy_exchange *exchange, fy_status status, fy_error *error);

#endif
